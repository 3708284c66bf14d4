package crawler

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"botaudit/internal/extract"
	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

const (
	// maxMadeUpHops allows for a site that adds a language and a slash before it looks for the page.
	maxMadeUpHops = 3
	// maxSuspects is how many groups of lookalikes are asked for again, to see whether they were a passing fault.
	maxSuspects = 3
)

// spotChecker makes the requests that show whether the crawl saw the real site. It changes only while no worker runs.
type spotChecker struct {
	as        identity
	start     site.ID
	madeUpURL string
	opening   *site.SpotCheck
	templates extract.TemplateOptions
}

// acceptCredentials reports whether the crawl may go on: pages from behind a login and from before it do not add up to one site.
func (f *frontier) acceptCredentials() bool {
	if f.crawl.HadCredentials && !f.loggedIn {
		f.stop(site.CredentialsMissing)
		return false
	}
	if f.loggedIn {
		f.crawl.Record(site.Batch{HadCredentials: true})
	}
	return true
}

// forgetStandIns has a resumed run ask again wherever it got a stand-in, or a redirect to one.
func (f *frontier) forgetStandIns() {
	standIns := map[site.ID]bool{}
	forget := func(answer graph.Answer) {
		id := answer.Fetch.URL
		f.askAgain[id] = f.askAgain[id].Or(answer.Bots.And(f.OwnRequests(id)))
	}
	none := func(site.ID) bool { return false }
	for _, standIn := range f.Survey().StandIns(none, none) {
		for _, answer := range standIn.Answers {
			standIns[answer.Fetch.URL] = true
			forget(answer)
		}
	}
	for id := range f.IDsWith(func(p *site.Properties) bool { return p.Status/100 == 3 }) {
		for answer := range f.Answers(id, f.All) {
			if to, _ := f.Target(answer, site.Redirect, answer.Bots.First()); standIns[to] {
				forget(answer)
			}
		}
	}
}

// openSpotChecks learns how the site answers a URL that does not exist.
func (c *crawler) openSpotChecks(ctx context.Context, admitted site.BotSet) {
	spot := &c.spot
	c.shared.with(func(f *frontier) {
		inside := admitted.Without(f.BlockedAtStart())
		if inside.IsEmpty() {
			return
		}
		spot.as = f.agents.first(inside)
		spot.madeUpURL, _ = weburl.NewBase(c.settings.Start).Resolve(site.MadeUpName)
		for _, landing := range f.Landings() {
			if landing.Bots.Has(spot.as.bots.First()) {
				spot.start, spot.as.bots = landing.URL, spot.as.bots.And(landing.Bots)
				spot.madeUpURL, _ = weburl.NewBase(f.URL(landing.URL)).Resolve(site.MadeUpName)
				return
			}
		}
	})
	spot.opening = c.checkMadeUp(ctx)
	if spot.opening != nil && spot.opening.HasContent() {
		spot.templates = extract.TemplateOptions{Long: true, Missing: spot.opening.Template}
	}
	c.shared.with(func(f *frontier) { f.crawl.Record(site.Batch{SpotChecks: &site.SpotChecks{Opening: spot.opening}}) })
}

// checkMadeUp follows only the redirects that keep the made-up name. It returns nil if the URL may not be requested.
func (c *crawler) checkMadeUp(ctx context.Context) (check *site.SpotCheck) {
	url := c.spot.madeUpURL
	for range maxMadeUpHops {
		permitted := false
		c.shared.with(func(f *frontier) {
			permitted = url != "" && !f.Excludes(url) && f.Permission(url).MayFetch.And(f.CoveredFor(url)).Overlaps(c.spot.as.bots)
		})
		if !permitted {
			break
		}
		check = c.spotCheck(ctx, 0, url, c.spot.as)
		if check == nil || !strings.HasSuffix(strings.TrimSuffix(check.Location, "/"), site.MadeUpName) || strings.Contains(check.Location, "?") {
			break
		}
		url = check.Location
	}
	return check
}

// spotCheck requests a URL and records nothing. It returns nil if the answer is about our pace, or the crawl is being stopped.
func (c *crawler) spotCheck(ctx context.Context, id site.ID, url string, as identity) *site.SpotCheck {
	r := pageRequest{task: task{id: id}, url: url, as: as, isLong: id == 0 || id == c.spot.start}
	if id == 0 {
		r.kind = retried // one try, since many sites fail on a missing page
	}
	page := c.peek(ctx, r)
	if page.raw.status == http.StatusTooManyRequests || errors.Is(page.raw.err, errThrottled) || ctx.Err() != nil {
		return nil
	}
	check := &site.SpotCheck{URL: id, For: as.bots, Properties: *page.Properties, Template: page.Template}
	check.Withheld = nil // these may name the made-up URL
	if location, ok := c.client.location(url, page.raw); ok {
		check.Location = location
	}
	return check
}

// closeSpotChecks finds out whether the site is still the one that the crawl began with.
func (c *crawler) closeSpotChecks(ctx context.Context) {
	if c.spot.madeUpURL == "" || c.settings.Folder != "" {
		return
	}
	checks := &site.SpotChecks{Opening: c.spot.opening}
	madeUp := c.checkMadeUp(ctx)
	if madeUp != nil {
		checks.Closing = append(checks.Closing, *madeUp)
	}
	var served []pageRequest
	c.shared.with(func(f *frontier) {
		survey := f.currentSurvey()
		if suspect := f.chooseSuspect(survey); suspect != 0 || madeUp == nil && f.probing || madeUp != nil && survey.Changed(madeUp) {
			served = f.servedBefore(survey, suspect, c.spot)
		}
	})
	for _, page := range served {
		if check := c.spotCheck(ctx, page.id, page.url, page.as); check != nil {
			checks.Closing = append(checks.Closing, *check)
		}
	}
	c.shared.with(func(f *frontier) { f.crawl.Record(site.Batch{SpotChecks: checks}) })
}

// currentSurvey reads all answers again only if there are new ones.
func (f *frontier) currentSurvey() *graph.Survey {
	if f.survey == nil {
		f.survey = f.Survey()
	}
	return f.survey
}

// chooseSuspect returns a URL of the commonest doubtful kind: a group of lookalikes, or the failed and brief pages. It is zero if there is none.
func (f *frontier) chooseSuspect(survey *graph.Survey) site.ID {
	isDoubtful := func(p *site.Properties) bool { return !p.Answered() || p.Appearance == site.Brief }
	isSuspect := func(a graph.Answer) bool { return a.Fetch.IsOfCrawl() && isDoubtful(a.Properties) }
	var lost []site.ID
	for id := range f.IDsWith(isDoubtful) {
		if f.LandedOn(id).IsEmpty() && !f.BotsWhose(id, f.All, isSuspect).IsEmpty() {
			lost = append(lost, id)
		}
	}
	for _, group := range survey.Groups {
		if group.IsSuspicious() && group.Size >= len(lost) {
			return group.First.Fetch.URL
		}
	}
	if len(lost) == 0 {
		return 0
	}
	return lost[len(lost)-1]
}

// servedBefore picks the start page, the last page that was served, and the one nearest to the suspect,
// since a cache may hold the first, and a login may cover only a part of the site.
func (f *frontier) servedBefore(survey *graph.Survey, suspect site.ID, spot spotChecker) (pages []pageRequest) {
	var last, nearest graph.Answer
	nearness, bot := -1, spot.as.bots.First()
	for id := range f.IDs() {
		answer, found := f.AnswerFor(id, bot)
		if !found || id == suspect || id == spot.start || answer.Fetch.CarriedOver || !f.MayFetch(id).Has(bot) || !survey.IsUnique(answer) {
			continue
		}
		if answer.Fetch.Response > last.Fetch.Response {
			last = answer
		}
		if shared := sharedPrefix(f.URL(id), f.URL(suspect)); shared > nearness {
			nearest, nearness = answer, shared
		}
	}
	for _, id := range slices.Compact([]site.ID{spot.start, last.Fetch.URL, nearest.Fetch.URL}) {
		if answer, found := f.AnswerFor(id, bot); found && answer.HasContent() {
			pages = append(pages, pageRequest{task: task{id: id}, url: f.URL(id), as: spot.as})
		}
	}
	return pages
}

func sharedPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// retryLookalikes asks again for one URL of each suspicious group. If that is served otherwise now,
// the group was a passing fault, such as a minute of maintenance, and all of it is requested again.
func (c *crawler) retryLookalikes(ctx context.Context) {
	if c.settings.Folder != "" {
		return
	}
	var survey *graph.Survey
	c.shared.with(func(f *frontier) { survey = f.currentSurvey() })
	groups := slices.DeleteFunc(slices.Clone(survey.Groups), func(g *graph.Lookalikes) bool { return !g.IsSuspicious() })
	for _, group := range groups[:min(len(groups), maxSuspects)] {
		sample, url := group.Last, ""
		c.shared.with(func(f *frontier) {
			url, sample.Bots = f.URL(sample.Fetch.URL), f.wanting(sample.Fetch.URL, sample.Bots)
		})
		if sample.Bots.IsEmpty() {
			continue
		}
		check := c.spotCheck(ctx, sample.Fetch.URL, url, c.agents.first(sample.Bots))
		c.shared.with(func(f *frontier) {
			if check != nil && check.HasContent() && survey.Changed(check) && survey.IsNew(check) {
				f.requestAgain(slices.Collect(survey.Members(group, f.All))...)
			}
		})
		c.drain(ctx)
	}
}

func (f *frontier) requestAgain(answers ...graph.Answer) {
	for _, answer := range answers {
		t := task{id: answer.Fetch.URL, bots: f.wanting(answer.Fetch.URL, answer.Bots)}
		if !f.reach.At(t.id).Overlaps(t.bots) {
			t.kind = recheckTask
		}
		f.askAgain[t.id] = f.askAgain[t.id].Or(t.bots.And(f.OwnRequests(t.id)))
		f.dispatch(t)
	}
}
