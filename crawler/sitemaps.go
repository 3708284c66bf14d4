package crawler

import (
	"context"
	"maps"
	"slices"

	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

const (
	maxSitemaps = 50_000
	// maxSitemapsAtOnce bounds memory, since each may have 50 MB.
	maxSitemapsAtOnce = 3
)

// sitemapList is the sitemaps that each bot has been led to.
type sitemapList struct {
	met  map[string]site.BotSet
	read map[string]site.BotSet // the bots that read it before the run was resumed
}

// crawlSitemaps reads the sitemaps while the pages are crawled, until both are exhausted.
// Pages may lead to other origins in scope, whose robots.txt names more sitemaps.
func (c *crawler) crawlSitemaps(ctx context.Context, bots site.BotSet) {
	list := &sitemapList{met: map[string]site.BotSet{}, read: map[string]site.BotSet{}}
	c.shared.with(func(f *frontier) {
		for sitemap := range f.Sitemaps() {
			f.seedFrom(sitemap, bots)
			if sitemap.Problem == site.SitemapUnreachable || sitemap.Problem == site.SitemapBlocked {
				continue
			}
			list.read[sitemap.URL] = list.read[sitemap.URL].Or(sitemap.For)
			if !sitemap.Entries.IsEmpty() { // an index is read again, since what it lists is not kept
				list.met[sitemap.URL] = list.met[sitemap.URL].Or(sitemap.For)
			}
		}
	})
	for first := true; ctx.Err() == nil; first = false {
		var level []site.Sitemap
		c.shared.with(func(f *frontier) { level = list.unmet(f.namedSitemaps(bots)) })
		if len(level) == 0 && !first {
			return
		}
		for len(level) > 0 && ctx.Err() == nil {
			level = list.unmet(c.readSitemaps(ctx, level, list))
		}
		c.drain(ctx)
	}
}

// namedSitemaps returns the sitemaps that the user or a robots.txt in scope names. For a bot with none, it guesses one.
func (f *frontier) namedSitemaps(bots site.BotSet) (sitemaps []site.Sitemap) {
	named := map[string]site.BotSet{}
	for _, url := range f.Run.Settings.Sitemaps {
		named[url] = bots
	}
	for _, origin := range f.Origins() {
		for _, rules := range f.Rules(origin) {
			for _, line := range rules.File.Lines {
				if line.Field != robots.Sitemap {
					continue
				}
				if url, ok := weburl.Normalize(line.Value); ok {
					url, _ = f.HostMap.Live(url)
					named[url] = named[url].Or(rules.For.And(f.CoveredFor(origin)).And(bots))
				}
			}
		}
	}
	for _, url := range slices.Sorted(maps.Keys(named)) {
		sitemaps, bots = append(sitemaps, site.Sitemap{URL: url, For: named[url]}), bots.Without(named[url])
	}
	for _, landing := range f.Landings() {
		url := weburl.Origin(f.URL(landing.URL)) + "/sitemap.xml"
		if f.Run.Settings.Folder != "" {
			url, _ = weburl.NewBase(f.Run.Settings.Start).Resolve("sitemap.xml")
		}
		sitemaps = append(sitemaps, site.Sitemap{URL: url, Guessed: true, For: bots.And(landing.Bots)})
	}
	return sitemaps
}

// unmet narrows each sitemap to the bots that were not led to it before, so that an index that loops is read once.
func (l *sitemapList) unmet(sitemaps []site.Sitemap) (unmet []site.Sitemap) {
	for _, sitemap := range sitemaps {
		sitemap.For = sitemap.For.Without(l.met[sitemap.URL])
		if sitemap.For.IsEmpty() || len(l.met) > maxSitemaps {
			continue
		}
		l.met[sitemap.URL] = l.met[sitemap.URL].Or(sitemap.For)
		if len(l.met) > maxSitemaps {
			sitemap.Problem = site.SitemapSkipped
		}
		unmet = append(unmet, sitemap)
	}
	return unmet
}

// readSitemaps reads some sitemaps, seeds the crawl with their pages, and returns the sitemaps that they list.
func (c *crawler) readSitemaps(ctx context.Context, level []site.Sitemap, list *sitemapList) []site.Sitemap {
	children := make([][]site.Sitemap, len(level))
	inParallel(min(c.options.Concurrency, maxSitemapsAtOnce), slices.All(level), func(i int, sitemap site.Sitemap) {
		for _, version := range c.fetchSitemap(ctx, sitemap) {
			if version.Problem == site.SitemapUnreachable {
				version.For = version.For.Without(list.read[version.URL]) // a failure does not replace what was read
			}
			children[i] = append(children[i], c.recordSitemap(ctx, version)...)
		}
	})
	return slices.Concat(children...)
}

func (c *crawler) recordSitemap(ctx context.Context, version sitemapVersion) (children []site.Sitemap) {
	var listed targets
	c.shared.with(func(f *frontier) { listed.reset(f.Scope) })
	sitemap, content, hosts := version.Sitemap, version.content, listed.scope.HostMap
	for _, url := range content.URLs {
		if content.IsIndex {
			url, _ = hosts.Live(url)
			children = append(children, site.Sitemap{URL: url, Parent: sitemap.URL, For: sitemap.For})
		} else {
			listed.addURL(url, target{listed: true})
		}
	}
	for _, link := range content.Alternates {
		listed.addURL(link.URL, target{Link: site.Link{Kind: site.Hreflang}})
	}
	for _, origin := range listed.origins {
		c.loadRobots(ctx, origin, listed.scope.CoveredFor(origin))
	}
	if ctx.Err() != nil || sitemap.For.IsEmpty() {
		return nil
	}
	if content.IsIndex && sitemap.Parent != "" && sitemap.Problem == site.SitemapOK {
		sitemap.Problem = site.SitemapNested
	}
	c.shared.with(func(f *frontier) {
		sitemap.Entries = listed.number(f.crawl)
		find := func(url string) site.ID {
			live, _ := hosts.Live(url)
			return f.Find(live)
		}
		for _, link := range content.Alternates {
			if to := find(link.URL); to != 0 {
				sitemap.Alternates = append(sitemap.Alternates, site.Alternate{Of: find(content.URLs[link.Entry]), To: to})
			}
		}
		f.crawl.Record(site.Batch{Sitemaps: []site.Sitemap{sitemap}})
		f.seedFrom(sitemap, sitemap.For)
	})
	return children
}

func (f *frontier) seedFrom(sitemap site.Sitemap, bots site.BotSet) {
	readers := f.SitemapReaders(sitemap).And(bots)
	for link := range sitemap.Entries.All() {
		if link.Kind.IsPage() {
			f.seed(link.To, readers)
		}
	}
}
