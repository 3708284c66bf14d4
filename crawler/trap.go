package crawler

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// The guards against endless URL spaces. Each is far above what a finite site needs.
const (
	maxSameBodies      = 3      // pages in a row with the same body, each linking to a longer URL
	maxChain           = 5000   // steps along URLs that differ only in their numbers
	maxFiniteChain     = 50_000 // the same, where the site shows that the chain has an end
	maxChainLinks      = 6      // a page with more such links is a list, not a chain
	maxRedirectChain   = 2 * maxRedirects
	maxRepeatedFolders = 8
	maxPathLength      = 2048
	yearsAhead         = 10
	yearsBack          = 60
)

// trail counts the signs of an endless space along the links that led to a URL. It is kept with the queued URL.
type trail struct {
	parentChecksum        uint32
	chain                 uint16
	sameBodies, redirects uint8
}

// suspect is a link that may lead into an endless space. It waits until nothing else is left to request
// and is then judged with the others, so that the outcome does not depend on the order of the answers.
type suspect struct {
	task
	source site.ID
}

// trapGuard tells the links that lead into an endless space.
type trapGuard struct {
	edgeYears [2][2]string   // the last year that is followed each way, and the one beyond
	suspected site.BotsByURL // the bots for which each URL has ever been a suspect
	suspects  []suspect
	sessions  sessionGuard
	filters   []*filterGuard
	series    map[seriesKey]*urlSeries
}

func newTrapGuard(year int, bots site.BotSet) *trapGuard {
	edge := func(last, step int) [2]string { return [2]string{strconv.Itoa(last), strconv.Itoa(last + step)} }
	return &trapGuard{
		edgeYears: [2][2]string{edge(year+yearsAhead, 1), edge(year-yearsBack, -1)},
		sessions:  newSessionGuard(), filters: []*filterGuard{{bots: bots}}, series: map[seriesKey]*urlSeries{},
	}
}

// step extends a page's trail by a link to a new URL, and reports whether the crawl should go on.
func (g *trapGuard) step(access *graph.Access, from trail, step graph.Step) (trail, bool) {
	page, source, url := access.Response(step.From), access.URL(step.From.Fetch.URL), access.URL(step.Link.To)
	next := trail{parentChecksum: page.Checksum}
	if step.Link.Kind == site.Redirect {
		next.redirects, next.chain = from.redirects+1, from.chain
	} else if sameShape(source, url) && isChainLink(access, source, page.Links) {
		next.chain = from.chain + 1
	}
	if page.Checksum != 0 && page.Checksum == from.parentChecksum && len(url) > len(source) && step.Link.View != site.RenderedOnly {
		next.sameBodies = from.sameBodies + 1
	}
	path := weburl.Path(url)
	endless := next.sameBodies >= maxSameBodies-1 || next.chain > maxFiniteChain || next.redirects > maxRedirectChain ||
		len(path) > maxPathLength && len(path) > len(weburl.Path(source)) && len(source) > maxPathLength/2 ||
		repeatsFolders(path) || g.leavesCalendar(source, url)
	return next, !endless
}

// outgrowsChain reports whether this is the link that takes a chain past maxChain.
func (t trail) outgrowsChain() bool { return t.chain == maxChain+1 && t.redirects == 0 }

func (f *frontier) isSuspect(s suspect) bool {
	if limit := f.Run.Settings.MaxDepth; limit >= 0 && int(s.depth) > limit {
		return false // it will not be requested anyway
	}
	source, url := f.URL(s.source), f.URL(s.id)
	_, _, hasSessionID := weburl.CutSessionID(url)
	_, inSeries := seriesParameter(source, url)
	return hasSessionID || inSeries || s.outgrowsChain() || mayBeFilter(source, url)
}

// stopAt ends the crawl at a link into an endless space, and names the parameter that the link changes, if there is one.
func (f *frontier) stopAt(s suspect) {
	f.skip(s.id, site.Trapped)
	if parameter, found := weburl.ChangedParameter(f.URL(s.source), f.URL(s.id)); found {
		f.recordTrap(site.EndlessParameter(s.id, parameter.Name))
	}
}

// isHeldAlready reports whether a link's target is a suspect already, as most links between a filter's pages are.
// It is false if this link may show the target to be a real page: it has a query and is linked from another path, or lies many folders deeper.
func (f *frontier) isHeldAlready(step graph.Step) bool {
	if !step.Bots.Without(f.traps.suspected.Get(step.Link.To)).IsEmpty() {
		return false
	}
	source := f.URL(step.From.Fetch.URL)
	path, _, hasQuery := strings.Cut(f.URL(step.Link.To), "?")
	return !hasQuery && !goesFarDeeper(source, path) || path == weburl.WithoutQuery(source)
}

func (g *trapGuard) hold(s suspect) {
	s.bots = g.suspected.Add(s.id, s.bots)
	if !s.bots.IsEmpty() {
		g.suspects = append(g.suspects, s)
	}
}

// waiting yields the links that are still to be judged.
func (g *trapGuard) waiting(yield func(task) bool) {
	for _, s := range g.suspects {
		if !yield(s.task) {
			return
		}
	}
	for _, filters := range g.filters {
		for _, t := range filters.waiting {
			if !yield(t.task) {
				return
			}
		}
	}
}

// takeSuspects returns the new suspects, in alphabetical order, and whether any link is due to be judged.
// In a crawl by levels, a level's suspects come after its other URLs and before the next level.
func (f *frontier) takeSuspects() (suspects []suspect, due bool) {
	shallowest := math.MaxInt
	for t := range f.traps.waiting {
		shallowest = min(shallowest, int(t.depth))
	}
	if shallowest == math.MaxInt || slices.ContainsFunc(f.held, func(t task) bool { return int(t.depth) <= shallowest }) {
		return nil, false
	}
	all := f.traps.suspects
	f.traps.suspects = nil
	for _, s := range all {
		s.bots = s.bots.Without(f.reach.At(s.id)) // a sitemap or another link may have led there since
		if f.byLevel && int(s.depth) > shallowest {
			f.traps.suspects = append(f.traps.suspects, s)
		} else if !s.bots.IsEmpty() {
			suspects = append(suspects, s)
		}
	}
	slices.SortFunc(suspects, func(a, b suspect) int { return strings.Compare(f.URL(a.id), f.URL(b.id)) })
	return suspects, true
}

// judgeSuspects lets some of the waiting links through and stops others. It reports whether any were due.
func (c *crawler) judgeSuspects(ctx context.Context) (due bool) {
	var suspects []suspect
	var tests []sessionTest
	c.shared.with(func(f *frontier) {
		suspects, due = f.takeSuspects()
		tests = f.sessionTests(suspects)
	})
	if !due {
		return false
	}
	for _, test := range tests {
		c.testSession(ctx, test)
	}
	endless := make([]bool, len(suspects))
	for i, verdict := range c.judgeSeries(ctx, suspects) {
		endless[i] = verdict == endlessFiller || verdict == notShownEndless && suspects[i].outgrowsChain() && !c.chainEnds(ctx, suspects[i])
	}
	if ctx.Err() != nil {
		return false
	}
	var passed []task
	c.shared.with(func(f *frontier) {
		for i, s := range suspects {
			if endless[i] {
				f.stopAt(s)
			} else if t := f.withoutRepeatedSession(s.task); !t.bots.IsEmpty() {
				passed = append(passed, t)
			}
		}
	})
	passed = c.passFilters(ctx, passed)
	c.shared.with(func(f *frontier) {
		for _, t := range passed {
			t.bots = f.reach.Add(t.id, t.bots)
			f.admit(t)
		}
	})
	return true
}

// recordTrap keeps the first example of each trap.
func (f *frontier) recordTrap(trap site.Trap) {
	if !slices.ContainsFunc(f.Traps(), func(known site.Trap) bool { return known.Pattern == trap.Pattern }) {
		f.crawl.Record(site.Batch{Traps: []site.Trap{trap}})
	}
}

// stopForParameters ends the crawl at a URL whose filters or session id make a space endless.
func (f *frontier) stopForParameters(id site.ID, names []string) {
	f.skip(id, site.Trapped)
	f.recordTrap(site.Trap{Pattern: weburl.Origin(f.URL(id)) + "/*" + strings.Join(names, "*"), Example: id, Parameters: names})
}

// peekAs requests a URL, to test for a trap, as the first of the bots that may fetch it. If none may, the page has no answer.
func (c *crawler) peekAs(ctx context.Context, url string, bots site.BotSet) peeked {
	r, allowed := pageRequest{url: url}, false
	c.shared.with(func(f *frontier) {
		bots = bots.And(f.Permission(url).MayFetch)
		allowed = !bots.IsEmpty() && !f.Excludes(url) && !f.isAction(url)
		if allowed {
			r.as = f.agents.first(bots)
		}
	})
	if !allowed {
		return peeked{}
	}
	return c.peek(ctx, r)
}

func repeatsFolders(path string) bool {
	if strings.Count(path, "/") <= maxRepeatedFolders {
		return false
	}
	// Sharded paths such as /0/0/1/0/ repeat by design, so numbers do not count.
	folders := slices.DeleteFunc(strings.Split(path, "/"), func(name string) bool { return name != "" && isDigit(name[0]) })
	total := len(folders)
	slices.Sort(folders)
	return total-len(slices.Compact(folders)) >= maxRepeatedFolders
}

var datedURL = regexp.MustCompile(`(?i)[/=_-](\d{4})[/-](?:0?[1-9]|1[0-2])(?:\D|$)|[?&](?:y|yr|year)=(\d{4})(?:\D|$)`)

// leavesCalendar reports whether a link turns a calendar past the years that anyone looks at.
func (g *trapGuard) leavesCalendar(source, url string) bool {
	isOfYear := func(url, year string) bool {
		if !strings.Contains(url, year) {
			return false
		}
		match := datedURL.FindStringSubmatch(weburl.Path(url))
		return match != nil && match[1]+match[2] == year
	}
	return slices.ContainsFunc(g.edgeYears[:], func(edge [2]string) bool { return isOfYear(source, edge[0]) && isOfYear(url, edge[1]) })
}
