package crawler

import (
	"context"
	"slices"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

const maxRedirects = 10

// resolveStart takes each bot along the start URL's redirects, which set its scope.
// It returns the bots that can go on: those that know their robots.txt and were not refused.
func (c *crawler) resolveStart(ctx context.Context, listed []site.ListEntry) (admitted site.BotSet) {
	var hops []site.Arrival
	c.shared.with(func(f *frontier) { hops = f.recordStarts(listed, c.client.mayRequest) })
	var visited []site.ID
	for count := 0; len(hops) > 0 && ctx.Err() == nil; count++ {
		for _, hop := range hops {
			c.visitStart(ctx, hop)
			visited = append(visited, hop.URL)
		}
		c.shared.with(func(f *frontier) { hops = f.nextHops(hops, count < maxRedirects, c.client.mayRequest) })
	}
	origins := map[string]site.BotSet{}
	c.shared.with(func(f *frontier) {
		admitted = f.admittedBots()
		for _, origin := range f.Origins() { // a resumed run reads each robots.txt again
			origins[origin] = f.CoveredFor(origin)
		}
		for _, id := range f.Starts() {
			origins[weburl.Origin(f.URL(id))] = f.CoveredFor(f.URL(id))
		}
		f.startSampling(admitted, visited)
		f.askBrowser(f.takeFailures())
	})
	c.workers.Wait()
	// The site's own origin goes first, since its address decides whether private addresses may be requested.
	home := weburl.Origin(c.settings.Start)
	c.loadRobots(ctx, home, origins[home])
	c.loadRobotsAt(ctx, origins)
	return admitted
}

// recordStarts returns the first hop of the start page, if the run has one.
func (f *frontier) recordStarts(listed []site.ListEntry, mayRequest func(url string) bool) (first []site.Arrival) {
	settings, batch := f.Run.Settings, site.Batch{List: listed}
	known := make([]bool, f.Len())
	for _, id := range f.Starts() {
		known[id] = true
	}
	addStart := func(id site.ID) {
		if !known[id] {
			known[id], batch.Starts = true, append(batch.Starts, id)
		}
	}
	if settings.HasStartPage() {
		first = []site.Arrival{{URL: f.Find(settings.Start), Bots: f.All}}
		addStart(first[0].URL)
	}
	if len(f.Starts()) == 0 {
		batch.Landings, batch.Hosts = first, []site.Host{{Key: weburl.Key(settings.Start), Bots: f.All}}
	}
	for _, entry := range listed {
		addStart(entry.URL)
	}
	batch.Hosts = append(batch.Hosts, f.listedHosts(listed, mayRequest)...)
	f.record(batch)
	return first
}

// visitStart has each bot make a request of its own. One goes first, so that the others can share its reading of the page.
func (c *crawler) visitStart(ctx context.Context, hop site.Arrival) {
	var url string
	var covered site.BotSet
	c.shared.with(func(f *frontier) { url, covered = f.URL(hop.URL), f.CoveredFor(f.URL(hop.URL)) })
	c.loadRobots(ctx, url, covered)
	var identities []identity
	c.shared.with(func(f *frontier) {
		bots := hop.Bots.And(f.MayFetch(hop.URL))
		f.requireOwnRequest(hop.URL, bots)
		identities = slices.Collect(f.agents.all(bots))
	})
	for _, turn := range [][]identity{identities[:min(1, len(identities))], identities[min(1, len(identities)):]} {
		c.shared.with(func(f *frontier) {
			for _, as := range turn {
				f.dispatch(task{id: hop.URL, bots: as.bots, kind: startTask})
			}
		})
		c.workers.Wait()
	}
}

// requireOwnRequest keeps the bots from taking another's answer at a URL.
func (f *frontier) requireOwnRequest(id site.ID, bots site.BotSet) {
	f.askAgain[id] = f.askAgain[id].Or(bots.Without(f.OwnRequests(id)))
}

// nextHops moves each bot that was redirected to its target, and records where the others have landed.
func (f *frontier) nextHops(hops []site.Arrival, mayGoOn bool, mayRequest func(url string) bool) (next []site.Arrival) {
	for _, hop := range hops {
		for to, bots := range site.GroupBots(hop.Bots, func(bot int) site.ID { return f.redirectFor(hop.URL, bot) }) {
			answer, _ := f.AnswerFor(hop.URL, bots.First())
			outside := bots.Without(f.CoveredFor(f.URL(to)))
			// Only a redirect by status widens the scope: a refresh or a script may lead anywhere.
			if to != 0 && !outside.IsEmpty() && answer.Status/100 == 3 && mayRequest(f.URL(to)) {
				f.record(site.Batch{Hosts: []site.Host{{Key: weburl.Key(f.URL(to)), Bots: outside}}})
				outside = site.BotSet{}
			}
			if to != 0 && outside.IsEmpty() && mayGoOn {
				next = append(next, site.Arrival{URL: to, Bots: bots})
			} else {
				f.record(site.Batch{Landings: []site.Arrival{{URL: hop.URL, Bots: bots}}})
			}
		}
	}
	return next
}

func (f *frontier) redirectFor(id site.ID, bot int) (to site.ID) {
	if answer, found := f.AnswerFor(id, bot); found && f.MayFetch(id).Has(bot) {
		to, _ = f.Target(answer, site.Redirect, bot)
	}
	return to
}

func (f *frontier) admittedBots() (admitted site.BotSet) {
	if !f.Run.Settings.HasStartPage() {
		return f.All
	}
	for _, landing := range f.Landings() {
		judged := landing.Bots.And(f.Allowed(landing.URL).Or(f.Blocked(landing.URL)))
		refused := f.BotsWhose(landing.URL, judged.And(f.Allowed(landing.URL)), func(a graph.Answer) bool { return a.Refused() })
		admitted = admitted.Or(judged.Without(refused))
	}
	return admitted
}
