package audit

import (
	"iter"
	"slices"
	"sync"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// view is all that a check may read: the crawl's facts, and where its links lead each bot. It never changes the crawl.
type view struct {
	*graph.Access
	intentionalBlocks
	content
	listMarks
	logView
	files                   []RobotsFile
	requesters              []requester // by bot
	previewing              site.BotSet // the bots that make link previews
	mustIndex, mustNotIndex weburl.Patterns

	reach     *graph.Reach   // from a start URL or sitemap, by links that the bot follows
	known     site.BotsByURL // the bot was served a link, redirect or sitemap that names it as a page
	entries   site.BotsByURL // like known, but redirects do not count; a redirect chain starts at one of these
	linked    site.BotsByURL // by a followable <a> on a page that the bot reads
	listed    site.BotsByURL // in a sitemap that the bot reads
	rechecked site.BotsByURL // requested because a previous run knew it
	// pointsElsewhere marks the URLs with a redirect, or a canonical or alternate to another URL. Most pages have none.
	pointsElsewhere []bool

	orphans               botsByID // reached only thanks to a sitemap
	mentioned             botsByID // not reached, though a page that the bot visits refers to it
	nofollowOnly          botsByID // linked, but only with nofollow
	assets, images, leaks botsByID // for each such file, the bots that read a page that uses it
	displayed             botsByID // the assets and images of pages that can appear in results
	previewImages, feeds  botsByID // like assets, but only the bots that fetch such files
	blockedTargets        botsByID // blocked, and the canonical or alternate of a page that can appear in results
	singledOut            botsByID // refused or failed, where a browser or another bot was served

	// These three are worked out on first use, since they need the outcome of every page.
	faultyCanonicals func() []faultyCanonical
	faultyRedirects  func() []faultyRedirect
	blockedSpaces    func() map[ruleForBot]*blockedSpace

	listGaps listGaps
	isStart  map[site.ID]bool // the start URL, and those of the user's list

	keptOut site.BotSet // the server refused or failed their request for robots.txt or the start page
	summary site.Summary
}

// botsByID holds a set of bots for some URLs. It is smaller than site.BotsByURL when few URLs have one.
type botsByID map[site.ID]site.BotSet

func (m botsByID) add(id site.ID, bots site.BotSet) {
	if !bots.IsEmpty() {
		m[id] = m[id].Or(bots)
	}
}

func newView(crawl *site.Crawl) (*view, error) {
	access, err := graph.NewAccess(crawl)
	if err != nil {
		return nil, err
	}
	v := &view{
		Access: access, intentionalBlocks: newIntentionalBlocks(access), reach: access.NewReach(), pointsElsewhere: make([]bool, access.Len()),
		orphans: botsByID{}, nofollowOnly: botsByID{}, assets: botsByID{}, images: botsByID{}, leaks: botsByID{}, singledOut: botsByID{},
		previewImages: botsByID{}, feeds: botsByID{}, blockedTargets: botsByID{}, displayed: botsByID{}, mentioned: botsByID{}, isStart: map[site.ID]bool{},
	}
	v.faultyCanonicals = sync.OnceValue(v.findFaultyCanonicals)
	v.blockedSpaces = sync.OnceValue(v.findBlockedSpaces)
	v.listMarks, v.faultyRedirects = markList(access), sync.OnceValue(v.findFaultyRedirects)
	v.logView = newLogView(crawl.Logs, access.Run)
	v.previewing = v.Where(func(b site.Bot) bool { return b.Purpose == robots.Preview })
	v.mustIndex, err = weburl.ParsePatterns(crawl.Settings.MustIndex)
	if err != nil {
		return nil, err
	}
	v.mustNotIndex, err = weburl.ParsePatterns(crawl.Settings.MustNotIndex)
	if err != nil {
		return nil, err
	}
	for _, bot := range v.Run.Bots {
		v.requesters = append(v.requesters, requester{bot.Fetcher().Name(), bot.UserAgent})
	}
	for _, recheck := range crawl.Rechecks {
		v.rechecked.Add(recheck.URL, recheck.Bots)
		v.addEntry(recheck.URL, recheck.Bots)
	}
	v.trace()
	return v, nil
}

func (v *view) addEntry(id site.ID, bots site.BotSet) {
	v.known.Add(id, bots)
	v.entries.Add(id, bots)
}

// trace follows each bot from the start URLs and then from the sitemaps, and notes what refers to each URL.
func (v *view) trace() {
	for _, id := range v.Starts() {
		v.isStart[id] = true
		v.reach.Add(id, v.All)
		v.addEntry(id, v.All)
	}
	v.reach.Spread(v.Starts(), nil)
	var seeds []site.ID
	for sitemap := range v.Sitemaps() {
		readers := v.SitemapReaders(sitemap)
		for link := range sitemap.Entries.All() {
			if link.Kind == site.Leak {
				v.leaks.add(link.To, readers)
				continue
			}
			unreached := v.reach.Add(link.To, readers)
			if !unreached.IsEmpty() {
				v.orphans.add(link.To, unreached)
				seeds = append(seeds, link.To)
			}
			if link.Kind == site.Anchor {
				v.listed.Add(link.To, readers)
			}
			v.addEntry(link.To, sitemap.For)
		}
	}
	v.reach.Spread(seeds, nil)
	for id := range v.IDs() {
		for answer := range v.Answers(id, v.All) {
			v.noteLinks(id, answer)
		}
	}
}

func (v *view) noteLinks(id site.ID, answer graph.Answer) {
	readers, stopped := v.readers(id), v.StoppedByNofollow(answer)
	visitors, directives := v.visitors(id), v.Directives(answer.Properties)
	// The files of a noindex page do not matter, unless it takes a script to add that noindex.
	listing := readers.Without(directives.Noindex.Without(directives.ScriptAdded))
	for link := range v.Links(answer).All() {
		seeing := v.Seeing(&answer, link)
		switch link.Kind {
		case site.Anchor:
			followed := v.Following(&answer, link, stopped).And(readers)
			newlyLinked := v.linked.Add(link.To, followed)
			if followed == seeing && newlyLinked.IsEmpty() {
				continue // an earlier link to the same URL has recorded all of this
			}
			v.addEntry(link.To, seeing)
			v.mention(link.To, seeing.And(visitors))
			v.nofollowOnly.add(link.To, seeing.And(readers).Without(v.reach.At(link.To)))
		case site.Canonical, site.Hreflang:
			if link.To != id {
				v.blockedTargets.add(link.To, seeing.And(listing).And(v.Blocked(link.To)))
				v.mention(link.To, seeing.And(visitors))
				v.pointsElsewhere[id] = true
			}
			if link.To != id && !v.Inspection {
				v.addEntry(link.To, seeing)
			}
		case site.Redirect:
			v.known.Add(link.To, seeing)
			v.mention(link.To, seeing.And(visitors))
			v.pointsElsewhere[id] = true
		case site.Asset:
			v.assets.add(link.To, seeing.And(readers))
			v.displayed.add(link.To, seeing.And(listing))
		case site.Image:
			v.images.add(link.To, seeing.And(readers))
			v.displayed.add(link.To, seeing.And(listing))
		case site.PreviewImage:
			v.previewImages.add(link.To, seeing.And(readers).And(v.previewing))
		case site.Feed:
			// The feeds of pages that are kept out of results, such as a wiki's histories, are not meant for bots.
			v.feeds.add(link.To, seeing.And(readers).Without(v.optional).Without(directives.Noindex))
		case site.Leak:
			v.leaks.add(link.To, seeing.And(readers))
		}
	}
}

func (v *view) mention(id site.ID, bots site.BotSet) {
	v.mentioned.add(id, bots.Without(v.reach.At(id)))
}

// readers returns the bots that come to a URL and may fetch it.
func (v *view) readers(id site.ID) site.BotSet { return v.reach.At(id).And(v.MayFetch(id)) }

// visitors returns the readers of a URL, and the bots that know it only from a previous run.
func (v *view) visitors(id site.ID) site.BotSet {
	return v.reach.At(id).Or(v.rechecked.Get(id)).And(v.MayFetch(id))
}

// isPage reports whether a URL is referred to as a page, and not only as a script, image or the like.
func (v *view) isPage(id site.ID) bool { return !v.known.Get(id).IsEmpty() }

func (v *view) isPageInScope(id site.ID) bool {
	return v.isPage(id) && (v.WasRequested(id) || v.InScope(v.URL(id)) && !v.Excludes(v.URL(id)))
}

// pagesInScope yields the URLs that are named as pages, and that the user did not leave out.
func (v *view) pagesInScope() iter.Seq[site.ID] {
	return func(yield func(site.ID) bool) {
		for id := range v.IDs() {
			if v.isPageInScope(id) && !yield(id) {
				return
			}
		}
	}
}

// visits yields each answer that bots got in this run at a URL that they visit, with those bots.
func (v *view) visits(wanted func(*site.Properties) bool) iter.Seq2[site.ID, graph.Answer] {
	return func(yield func(site.ID, graph.Answer) bool) {
		for id := range v.IDsWith(wanted) {
			for answer := range v.Answers(id, v.visitors(id)) {
				if !answer.Fetch.CarriedOver && wanted(answer.Properties) && !yield(id, answer) {
					return
				}
			}
		}
	}
}

// contentPages yields each answer that is a page. A URL has several if bots were served differently.
func (v *view) contentPages() iter.Seq2[site.ID, graph.Answer] {
	return v.visits((*site.Properties).HasContent)
}

// pointingPages yields only those content pages that have a refresh, or a canonical or alternate to another URL.
func (v *view) pointingPages() iter.Seq2[site.ID, graph.Answer] {
	return func(yield func(site.ID, graph.Answer) bool) {
		for id := range v.IDs() {
			if !v.pointsElsewhere[id] {
				continue
			}
			for answer := range v.Answers(id, v.visitors(id)) {
				if answer.HasContent() && !yield(id, answer) {
					return
				}
			}
		}
	}
}

// withContent returns those of the bots that got a page at a URL in this run.
func (v *view) withContent(id site.ID, bots site.BotSet) site.BotSet {
	return v.BotsWhose(id, bots, func(a graph.Answer) bool { return a.HasContent() && !a.Fetch.CarriedOver })
}

// noindex returns the bots that a page tells not to list it, whether or not they may fetch it.
func (v *view) noindex(id site.ID) (bots site.BotSet) {
	for answer := range v.Answers(id, v.All) {
		if answer.HasContent() {
			bots = bots.Or(v.Directives(answer.Properties).Noindex.And(answer.Bots))
		}
	}
	return bots
}

// redirect returns where a URL sends a bot on to, or zero.
func (v *view) redirect(id site.ID, bot int) (to site.ID) {
	if v.pointsElsewhere[id] {
		if answer, found := v.AnswerFor(id, bot); found {
			to, _ = v.Target(answer, site.Redirect, bot)
		}
	}
	return to
}

func (v *view) redirectsToLogin(id site.ID, bot int) bool {
	to := v.redirect(id, bot)
	return to != 0 && weburl.LeadsToLogin(v.URL(id), v.URL(to))
}

// canonical returns the other page that a page names as its canonical, or zero. Engines ignore canonicals that disagree.
func (v *view) canonical(id site.ID, bot int) site.ID {
	if v.pointsElsewhere[id] {
		if answer, found := v.AnswerFor(id, bot); found {
			if to, count := v.Target(answer, site.Canonical, bot); count == 1 && to != id {
				return to
			}
		}
	}
	return 0
}

// maxHops is how many redirects Google follows.
const maxHops = 10

// destination follows a bot along redirects, to a URL that it may not fetch or that sends it no further.
// It returns zero for a loop or too long a chain.
func (v *view) destination(id site.ID, bot int) site.ID {
	for range maxHops + 1 {
		next := v.redirect(id, bot)
		if next == 0 || !v.Allowed(id).Has(bot) {
			return id
		}
		id = next
	}
	return 0
}

// hops returns the URLs that destination passes through, from the first to the last.
func (v *view) hops(id site.ID, bot int) []site.ID {
	hops := []site.ID{id}
	for len(hops) <= maxHops && v.Allowed(id).Has(bot) {
		id = v.redirect(id, bot)
		if id == 0 {
			break
		}
		hops = append(hops, id)
	}
	return hops
}

// destinations yields where a URL leads the given bots, with the bots that end up at each. Zero is a loop.
func (v *view) destinations(id site.ID, bots site.BotSet) iter.Seq2[site.ID, site.BotSet] {
	return site.GroupBots(bots, func(bot int) site.ID { return v.destination(id, bot) })
}

// names returns the names of some bots in alphabetical order, so that the order in which they were chosen does not show.
func (v *view) names(bots site.BotSet) []string {
	return slices.Sorted(slices.Values(v.Run.BotNames(bots)))
}
