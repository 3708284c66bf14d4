package audit

import (
	"slices"

	"botaudit/internal/graph"
	"botaudit/robots"
	"botaudit/site"
)

// Recheck asks one run about the findings of another. A finding that this run lacks
// counts as fixed only if this run saw the pages and files that the finding rests on.
type Recheck struct {
	*view
	other       RunBasis
	sameBots    bool
	lostSitemap site.BotSet // bots that did not read a sitemap that they read in the other run
}

// Recheck prepares to ask this audit about the findings of another run.
func (a *Audit) Recheck(other RunBasis) *Recheck {
	v := a.view
	r := &Recheck{view: v, other: other, sameBots: len(other.Bots) == len(a.Bots) && v.botsNamed(other.Bots) == v.All}
	met := map[string]bool{}
	for s := range v.Sitemaps() {
		met[s.URL] = true
		unread := s.For
		if !isUnread(s) && !isWrongGuess(s) {
			unread = unread.Without(v.SitemapReaders(s))
		}
		r.lostSitemap = r.lostSitemap.Or(unread.And(v.botsNamed(other.SitemapReaders[s.URL])))
	}
	if slices.ContainsFunc(other.GivenSitemaps, func(url string) bool { return !met[url] }) {
		r.lostSitemap = v.All
	}
	return r
}

// HasEvidenceFor reports whether this run saw all that a finding of the other run rests on.
// The bots are given by their positions in this run, and an empty set stands for all that the two runs share.
func (r *Recheck) HasEvidenceFor(check *Check, basis Basis, bots site.BotSet) bool {
	if bots.IsEmpty() {
		bots = r.botsNamed(r.other.Bots)
	}
	e := evidence{r, check, basis, bots}
	if check.AboutRobotsFile() {
		return e.hasRules(basis.Page.URL)
	}
	e.bots = bots.Without(r.keptOut).Without(e.hiddenByBlock())
	return !e.bots.IsEmpty() && e.meetsNeeds() && e.sawSources()
}

// Missed reports whether some of the bots come to a page, but this run did not get round to it.
func (r *Recheck) Missed(url string, bots site.BotSet) bool {
	id := r.Find(url)
	return r.isPageInScope(id) && !r.readers(id).And(bots).Without(r.Requested(id)).IsEmpty()
}

// DependsOnBots reports whether choosing other bots can make a finding appear for the same bot.
func (f *Finding) DependsOnBots() bool { return f.Check.needs&(needsHidden|needsOwnRequest) != 0 }

// ComparesBots reports whether a finding is that bots differ. Which of them it names then depends on which others were served.
func (f *Finding) ComparesBots() bool { return f.Check.needs&needsSameBots != 0 }

// IsAboutOwnRequest reports whether a finding is about how the server treats a bot's User-Agent.
func (f *Finding) IsAboutOwnRequest() bool { return f.Check.needs&needsOwnRequest != 0 }

// evidence is a Recheck of one finding for some bots.
type evidence struct {
	*Recheck
	check *Check
	basis Basis
	bots  site.BotSet
}

func (e evidence) needs(what needs) bool { return e.check.needs&what != 0 }

// hiddenByBlock returns the bots for which a Disallow hides the finding without fixing it. Either they are shut out
// of the whole site, or the fault is one that visitors still meet, such as a broken link.
func (e evidence) hiddenByBlock() site.BotSet {
	blocked := e.Permission(e.basis.Page.URL).Blocked
	if slices.Contains(faultsForVisitors, e.check.ID) {
		return blocked
	}
	return blocked.And(e.BlockedAtStart())
}

var faultsForVisitors = []string{"broken-link", "soft-404", "redirect-loop", "redirect-chain"}

func (e evidence) meetsNeeds() bool {
	page := e.basis.Page
	followsAlike := e.Run.Settings.FollowNofollow == e.other.FollowNofollow
	switch {
	case e.needs(needsSitemaps) && e.lostSitemap.Overlaps(e.bots),
		e.needs(needsRendering) && !e.Run.Settings.Render,
		e.needs(needsAllLinks) && (!followsAlike || !e.summary.Complete() || e.other.SawAllLinks && !e.sawAllLinks()),
		e.needs(needsSameBots) && !e.sameBots,
		e.needs(needsMap) && !e.isOld(e.Find(page.URL)),
		e.needs(needsLogs) && !e.logsShow(),
		e.needs(needsOwnRequest) && !e.ownRequestsSucceeded(),
		e.check.sources == followedAnchors && !followsAlike,
		e.needs(needsPage) && !e.stillVisits(page),
		slices.ContainsFunc(e.basis.Targets, func(target PageBasis) bool { return !e.sawAsMuch(target) && !e.isDropped(target.URL) }):
		return false
	}
	// If a finding is only about the links to a URL and no bot follows one now, the URL need not have been fetched.
	// sawSources checks the linking pages instead.
	if e.basis.HasSources && !e.needs(needsPage|needsHidden) && !e.reach.At(e.Find(page.URL)).Overlaps(e.bots) {
		page.HasAnswer = false
	}
	return e.sawAsMuch(page)
}

// isDropped reports whether nothing names a finding's target any more, so that there is no need to fetch it.
func (e evidence) isDropped(target string) bool {
	return e.covers(target) && !e.lostSitemap.Overlaps(e.bots) && !e.isPage(e.Find(target))
}

func (e evidence) ownRequestsSucceeded() bool {
	served := e.servedAt(e.basis.Page.URL, e.basis.IsFile)
	return served.Overlaps(e.bots) && e.botsNamed(e.basis.Compared).Without(served).IsEmpty()
}

// sawSources reports whether this run saw the pages that linked to the finding's URL, where those matter.
func (e evidence) sawSources() bool {
	page, id := e.basis.Page, e.Find(e.basis.Page.URL)
	switch {
	case !e.basis.HasSources, e.needs(needsOwnRequest):
		return true
	// The linking pages do not matter if the bots still come to the URL, or if it was broken and has a page now.
	case e.check.sources == pageLinks && page.Requested && (e.readers(id).Overlaps(e.bots) || !page.HasContent && e.isWorkingPage(id)):
		return true
	// Nor do they if it was blocked, and has been fetched in the open since.
	case e.check.sources == followedAnchors && page.Blocked && e.gotAnswer(id) && !e.Blocked(id).Overlaps(e.bots):
		return true
	case e.basis.SourceCount > len(e.basis.Sources) && e.other.Complete && !e.summary.Complete():
		return false
	}
	return !slices.ContainsFunc(e.basis.Sources, func(source PageBasis) bool {
		return !e.sawAsMuch(source) || e.check.sources != unseenLinks && (!e.stillVisits(source) || e.hasUnfollowedLink(e.Find(source.URL), id))
	})
}

// hasUnfollowedLink reports whether a link is still on a page, though the bots no longer follow it.
func (e evidence) hasUnfollowedLink(from, to site.ID) bool {
	isResource := e.check.sources == resourceLinks || e.check.sources == leakLinks
	for answer := range e.Answers(from, e.bots) {
		unfollowed := answer.Bots.Without(e.readers(from))
		if !isResource {
			unfollowed = unfollowed.Or(e.StoppedByNofollow(answer))
		}
		// A rel=nofollow fixes a link to a blocked URL, but a broken link is still broken.
		if e.check.sources == pageLinks && e.basis.Page.Requested {
			unfollowed = unfollowed.Or(answer.Bots.Without(e.reach.At(to)))
		}
		for link := range e.Links(answer).All() {
			if link.To == to && e.Seeing(&answer, link).Overlaps(unfollowed) {
				return true
			}
		}
	}
	return false
}

func (e evidence) hasRules(url string) bool {
	return slices.ContainsFunc(e.Rules(url), func(rules *graph.Rules) bool {
		return rules.For.Overlaps(e.bots) && rules.Availability() != robots.Unreachable && !e.isSingledOutAt(rules)
	})
}

func (e evidence) lacksRules(url string) bool {
	permission := e.Permission(url)
	return len(e.Rules(url)) > 0 && !permission.Allowed.Or(permission.Blocked).Overlaps(e.bots)
}

// gotAnswer reports whether the site gave one of the bots its real answer at a URL in this run.
func (e evidence) gotAnswer(id site.ID) bool {
	return !e.BotsWhose(id, e.bots.Without(e.singledOut[id]), func(a graph.Answer) bool {
		bot := a.Bots.First()
		isStandIn := e.Allowed(id).Has(bot) && e.indexBy(id, a, bot) == Unknown
		return a.Answered() && !a.Fetch.CarriedOver && !isNotRendered(a, bot) && !isStandIn
	}).IsEmpty()
}

func (e evidence) failing(id site.ID) site.BotSet {
	return e.bots.Where(func(bot int) bool { return e.index(id, bot) == Failing })
}

func (e evidence) isWorkingPage(id site.ID) bool {
	return !e.withContent(id, e.bots.Without(e.failing(id))).IsEmpty()
}

// sawAsMuch reports whether this run knows as much of a URL as the other did.
func (e evidence) sawAsMuch(page PageBasis) bool {
	id := e.Find(page.URL)
	switch {
	case e.lacksRules(page.URL),
		page.Covered && !e.covers(page.URL) && !e.WasRequested(id),
		e.lostSitemap.Overlaps(e.bots) && page.Reached && !e.reach.At(id).Overlaps(e.bots):
		return false
	case !page.HasAnswer:
		return true
	}
	return e.gotAnswer(id) && (e.Run.Settings.Render || !page.DependsOnScripts)
}

// stillVisits reports whether the bots still visit a page that the other run read. A page that has
// gone missing while links still lead to it is broken rather than removed, and may come back as it was.
func (e evidence) stillVisits(page PageBasis) bool {
	id := e.Find(page.URL)
	if page.HasContent && e.failing(id).Overlaps(e.reach.At(id)) {
		return false
	}
	return !page.HasAnswer || e.bots.Without(e.visitors(id)).IsEmpty()
}

func (v *view) covers(url string) bool { return v.InScope(url) && !v.Excludes(url) }

// Excludes reports whether the user's include and exclude patterns leave a URL out.
func (a *Audit) Excludes(url string) bool { return a.view.Excludes(url) }

// DependsOnScripts reports whether rendering filled a page, or changed its noindex or its links.
func (a *Audit) DependsOnScripts(id site.ID) bool { return a.view.dependsOnScripts(id) }

func (v *view) dependsOnScripts(id site.ID) bool {
	return v.Run.Settings.Render && !v.BotsWhose(id, v.All, func(answer graph.Answer) bool {
		for link := range v.Links(answer).All() {
			if link.View != site.InBoth {
				return true
			}
		}
		return answer.Rendered && answer.EmptyRaw || !v.Directives(answer.Properties).ScriptAdded.IsEmpty()
	}).IsEmpty()
}
