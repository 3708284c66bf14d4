package crawler

import (
	"context"
	"net/http"
	"strings"

	"botaudit/internal/graph"
	"botaudit/site"
)

// startSampling lets the sampled bots share answers with all others that got the same start page.
func (f *frontier) startSampling(admitted site.BotSet, startURLs []site.ID) {
	alike := admitted
	if resumed := f.crawl.ServedAlike; !resumed.IsEmpty() {
		alike = alike.And(resumed)
	}
	if !alike.Overlaps(f.Where(func(b site.Bot) bool { return b.Sampled })) {
		alike = site.BotSet{}
	}
	f.record(site.Batch{ServedAlike: &alike})
	for f.separateDiffering(startURLs) {
	}
}

// compareSamples has each sampled bot fetch the sample itself. For those that were served differently in the previous run,
// that is every page, so that each finding is known to stand or to be fixed.
// It reports whether any bot was served differently, and so has to be crawled in full.
func (c *crawler) compareSamples(ctx context.Context, wereDifferent site.BotSet) (differ bool) {
	var sample []site.ID
	c.shared.with(func(f *frontier) {
		if f.Borrowers.IsEmpty() {
			return
		}
		chosen := f.chooseSample(c.settings.BotSample)
		for id := range f.IDs() {
			bots := wereDifferent
			if chosen[id] {
				bots = f.All
			}
			bots = bots.And(f.Borrowers).And(f.reach.At(id))
			if bots.IsEmpty() {
				continue
			}
			if _, found := f.borrowedAnswer(id); found {
				sample, bots = append(sample, id), bots.And(f.MayFetch(id))
				f.requireOwnRequest(id, bots)
				f.dispatch(task{id: id, bots: bots})
			}
		}
		for _, landing := range f.Landings() {
			sample = append(sample, landing.URL)
		}
	})
	c.drain(ctx)
	c.repeatRedirects(ctx)
	c.reviewFailures(ctx)
	c.shared.with(func(f *frontier) {
		for ctx.Err() == nil && f.separateDiffering(sample) {
			differ = true
		}
	})
	return differ
}

// separateDiffering takes out of ServedAlike the bots whose own answers differ from the shared
// ones, or else the bots that gave those, if they are the exception. It reports whether there were any.
func (f *frontier) separateDiffering(urls []site.ID) bool {
	if f.Borrowers.IsEmpty() {
		return false
	}
	c := comparison{frontier: f, linkGaps: map[int]*linkGaps{}}
	for _, id := range urls {
		c.compareAt(id)
	}
	c.compareLinks()
	leaving := c.differing
	if !c.refusedLenders.IsEmpty() {
		leaving = c.refusedLenders
	} else if 2*c.differing.And(f.Borrowers).Len() > c.compared.And(f.Borrowers).Len() {
		leaving = c.lenders
	}
	if leaving.IsEmpty() {
		return false
	}
	f.record(site.Batch{ServedAlike: new(f.crawl.ServedAlike.Without(leaving))})
	return true
}

// comparison holds the bots' own answers against the shared ones.
type comparison struct {
	*frontier
	compared, differing site.BotSet
	lenders             site.BotSet // whose shared answers were not those of other bots
	refusedLenders      site.BotSet // those that were refused or failed where another was served
	linkGaps            map[int]*linkGaps
}

// linkGaps counts, for one bot, the pages on which only it or only the lender had a link.
type linkGaps struct {
	pages    int // whose responses were not equal
	byTarget map[site.ID]int
	lenders  site.BotSet
}

func (c *comparison) compareAt(id site.ID) {
	shared, found := c.SharedAnswer(id)
	if !found {
		return
	}
	for own := range c.Answers(id, c.crawl.ServedAlike.And(c.OwnRequests(id)).And(c.MayFetch(id))) {
		c.compared = c.compared.Or(own.Bots)
		switch {
		case own.Fetch.Response == shared.Fetch.Response:
		case own.Status == http.StatusTooManyRequests || shared.Status == http.StatusTooManyRequests: // that is about our pace
		case own.Served() && !shared.Served():
			c.refusedLenders = c.refusedLenders.Or(shared.Bots)
		case own.Status != shared.Status || own.Served() != shared.Served() || c.Signals(own) != c.Signals(shared) || c.leadsElsewhere(own, shared):
			c.differ(own.Bots, shared.Bots)
		}
	}
}

func (c *comparison) differ(bots, lenders site.BotSet) {
	c.differing, c.lenders = c.differing.Or(bots), c.lenders.Or(lenders)
}

// leadsElsewhere reports whether a bot's page lacks most of the shared page's links, or links to a page that
// the lender never came to. Other gaps may be a list of random articles, so they are only counted.
func (c *comparison) leadsElsewhere(own, shared graph.Answer) bool {
	mine, theirs := c.plainLinks(own), c.plainLinks(shared)
	gaps := map[site.ID]int{}
	for to := range mine {
		if !theirs[to] {
			if c.reach != nil && !c.reach.At(to).Overlaps(shared.Bots) {
				return true
			}
			gaps[to]++
		}
	}
	for to := range theirs {
		if !mine[to] {
			gaps[to]--
		}
	}
	for bot := range own.Bots.All() {
		if c.linkGaps[bot] == nil {
			c.linkGaps[bot] = &linkGaps{byTarget: map[site.ID]int{}}
		}
		counted := c.linkGaps[bot]
		counted.pages++
		counted.lenders = counted.lenders.Or(shared.Bots)
		for to, gap := range gaps {
			counted.byTarget[to] += gap
		}
	}
	return 2*len(mine) < len(theirs)
}

// plainLinks leaves out URLs with a query, which often carry a token that is new on each request.
func (c *comparison) plainLinks(answer graph.Answer) map[site.ID]bool {
	targets := map[site.ID]bool{}
	for link := range c.Links(answer).All() {
		if link.Kind.IsPage() && !link.Nofollow && link.View != site.RenderedOnly && !strings.Contains(c.URL(link.To), "?") {
			targets[link.To] = true
		}
	}
	return targets
}

// minLinkGap is on how many pages a link must be missing before that is more than chance.
const minLinkGap = 3

// compareLinks finds the bots that get another menu: the same link is missing, or added, on most of the pages that differ.
func (c *comparison) compareLinks() {
	for bot, counted := range c.linkGaps {
		for _, gap := range counted.byTarget {
			if size := max(gap, -gap); size >= minLinkGap && 2*size >= counted.pages {
				c.differ(site.BotAt(bot), counted.lenders)
			}
		}
	}
}
