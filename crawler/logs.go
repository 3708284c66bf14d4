package crawler

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"botaudit/internal/weburl"
	"botaudit/site"
)

// maxLoggedPages is how many of the pages that only the logs name are requested, busiest first.
const maxLoggedPages = 5000

// followLogs records the bots' hits, and fetches the pages that they reveal. The links on those are not followed.
func (c *crawler) followLogs(ctx context.Context, admitted site.BotSet) {
	if c.options.Logs == nil {
		return
	}
	// No worker runs now, so a copy that shares the crawl's records can be read without the lock.
	var readOnly site.Crawl
	c.shared.with(func(f *frontier) { readOnly = *f.crawl })
	readOnly.Finished = time.Now()
	logs := c.options.Logs(ctx, &readOnly)
	var pages []site.Arrival
	c.shared.with(func(f *frontier) {
		f.crawl.RecordLogs(logs)
		if !admitted.IsEmpty() {
			pages = f.loggedPages(admitted)
		}
	})
	c.loadRobotsOf(ctx, pages)
	c.shared.with(func(f *frontier) {
		for _, page := range pages {
			// Anyone can put a URL into a log, so actions are skipped even in a crawl without credentials.
			if weburl.LooksLikeAction(f.URL(page.URL)) {
				f.skip(page.URL, site.Action)
			} else if ctx.Err() == nil {
				f.recheck(page.URL, page.Bots)
			}
		}
	})
	c.drain(ctx)
}

// loggedPages returns the pages in scope that some bots fetched, though no link that they follow leads there.
func (f *frontier) loggedPages(admitted site.BotSet) (pages []site.Arrival) {
	counts, trapped := map[site.ID]uint32{}, map[string]bool{}
	for id := range f.IDs() {
		if f.Skipped(id) == site.Trapped {
			trapped[weburl.Shape(f.URL(id))] = true
		}
	}
	spot := f.crawl.SpotChecks
	servesAnyURL := spot != nil && spot.Opening != nil && spot.Opening.HasContent()
	for _, hits := range f.crawl.Logs.Hits {
		url, last := f.URL(hits.URL), hits.Latest[0]
		// Vulnerability scanners use bots' names too, and repeating their requests could get the audit banned.
		isWorthAsking := last.Served() && (last.Verified || !servesAnyURL)
		if hits.URL == 0 || !isWorthAsking || weburl.LooksLikeFile(url) || f.Excludes(url) {
			continue
		}
		bots := admitted.And(f.CoveredFor(url)).Without(f.reach.At(hits.URL))
		if !bots.Has(hits.Bot) || len(trapped) > 0 && trapped[weburl.Shape(url)] {
			continue
		}
		if counts[hits.URL] == 0 {
			pages = append(pages, site.Arrival{URL: hits.URL, Bots: bots})
		}
		counts[hits.URL] += hits.Count
	}
	slices.SortFunc(pages, func(a, b site.Arrival) int {
		return cmp.Or(cmp.Compare(counts[b.URL], counts[a.URL]), strings.Compare(f.URL(a.URL), f.URL(b.URL)))
	})
	return pages[:min(len(pages), maxLoggedPages)]
}
