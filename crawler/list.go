package crawler

import (
	"context"
	"iter"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"botaudit/internal/weburl"
	"botaudit/site"
)

// Redirect is a row of a redirect map. A path is taken to be on the start URL's origin.
type Redirect struct {
	Old  string `json:"old"`
	New  string `json:"new,omitempty"`  // where it must land; without one, it must answer or redirect
	Gone bool   `json:"gone,omitempty"` // it was deleted on purpose
}

// readList gives the user's URLs their IDs. A resumed run keeps its stored list or map, unless a new one is given.
func (c *crawler) readList(crawl *site.Crawl) (list []site.ListEntry, err error) {
	add := func(typed string) (id site.ID) {
		if typed == "" || err != nil {
			return 0
		}
		var url string
		url, err = resolveTyped(typed, c.settings.Start, c.client.hosts)
		if err != nil {
			return 0
		}
		return crawl.AddURL([]byte(url))
	}
	keep := func(old bool) []site.ListEntry {
		return slices.DeleteFunc(slices.Clone(crawl.List), func(e site.ListEntry) bool { return e.Old != old })
	}
	if c.settings.HasStartPage() {
		add(c.settings.Start)
	}
	if len(c.options.URLs) == 0 {
		list = keep(false)
	}
	for i, typed := range c.options.URLs {
		entry := site.ListEntry{URL: add(typed)}
		if i < len(c.options.Reported) {
			entry.Reported = c.options.Reported[i]
		}
		list = append(list, entry)
	}
	if len(c.options.Redirects) == 0 {
		list = append(list, keep(true)...)
	}
	for _, redirect := range c.options.Redirects {
		list = append(list, site.ListEntry{URL: add(redirect.Old), Old: true, Expected: add(redirect.New), Gone: redirect.Gone})
	}
	return slices.DeleteFunc(list, func(e site.ListEntry) bool { return e.URL == 0 }), err
}

// listedHosts returns the hosts that an inspection covers besides the site's own, since the user named URLs on them.
func (f *frontier) listedHosts(list []site.ListEntry, mayRequest func(url string) bool) (hosts []site.Host) {
	if !f.Run.Settings.Inspection {
		return nil
	}
	met := map[string]bool{weburl.Key(f.Run.Settings.Start): true}
	for _, entry := range list {
		url := f.URL(entry.URL)
		if key := weburl.Key(url); !met[key] {
			met[key] = true
			if mayRequest(url) && !f.InScope(url) {
				hosts = append(hosts, site.Host{Key: key, Bots: f.All})
			}
		}
	}
	return hosts
}

// followList takes the bots along the redirects of an inspection's URLs, and of a map's, to their end on whatever host.
// The crawl has fetched the hops that are in scope already, except those that it took for a crawl trap.
func (c *crawler) followList(ctx context.Context, admitted site.BotSet) {
	var hops []site.Arrival
	var met site.BotsByURL
	arrive := func(id site.ID, bots site.BotSet) {
		if added := met.Add(id, bots); id != 0 && !added.IsEmpty() {
			hops = append(hops, site.Arrival{URL: id, Bots: added})
		}
	}
	c.shared.with(func(f *frontier) {
		for _, entry := range f.List() {
			if entry.Old || c.settings.Inspection {
				arrive(entry.URL, admitted)
			}
		}
	})
	for count := 0; len(hops) > 0 && count <= maxRedirects && ctx.Err() == nil; count++ {
		level := hops
		hops = nil
		c.loadRobotsOf(ctx, level)
		c.shared.with(func(f *frontier) {
			for _, hop := range level {
				f.visitListed(hop)
			}
		})
		c.drain(ctx)
		c.shared.with(func(f *frontier) {
			for _, hop := range level {
				for to, bots := range site.GroupBots(hop.Bots, func(bot int) site.ID { return f.redirectFor(hop.URL, bot) }) {
					arrive(to, bots)
				}
			}
		})
	}
}

func (c *crawler) loadRobotsOf(ctx context.Context, hops []site.Arrival) {
	origins := map[string]site.BotSet{}
	c.shared.with(func(f *frontier) {
		for _, hop := range hops {
			if url := f.URL(hop.URL); !f.Excludes(url) {
				origins[weburl.Origin(url)] = origins[weburl.Origin(url)].Or(hop.Bots)
			}
		}
	})
	maps.DeleteFunc(origins, func(origin string, _ site.BotSet) bool { return !c.client.mayRequest(origin) })
	c.loadRobotsAt(ctx, origins)
}

// loadRobotsAt asks several origins at once, since a list may name many that no longer answer.
func (c *crawler) loadRobotsAt(ctx context.Context, origins map[string]site.BotSet) {
	inParallel(c.options.Concurrency, maps.All(origins), func(origin string, bots site.BotSet) { c.loadRobots(ctx, origin, bots) })
}

// inParallel does some work for each item, for at most limit items at once, and waits for all of it.
func inParallel[K, V any](limit int, items iter.Seq2[K, V], work func(K, V)) {
	var group errgroup.Group
	group.SetLimit(limit)
	for key, value := range items {
		group.Go(func() error {
			work(key, value)
			return nil
		})
	}
	_ = group.Wait()
}

// visitListed is like seed, but also queues a URL that is out of scope. For a host that may not be requested
// no robots.txt has been loaded, so MayFetch keeps every bot from it.
func (f *frontier) visitListed(hop site.Arrival) {
	url := f.URL(hop.URL)
	outside := hop.Bots.Without(f.CoveredFor(url)).And(f.MayFetch(hop.URL))
	f.seed(hop.URL, hop.Bots)
	if !outside.IsEmpty() && !f.Excludes(url) {
		f.enqueue(task{id: hop.URL, bots: outside})
	}
}
