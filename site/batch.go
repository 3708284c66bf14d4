package site

import (
	"cmp"
	"slices"
)

// Batch is what a crawl has learnt since the batch before. Replaying a run's batches in order rebuilds it.
// A later fetch, robots.txt, sitemap or landing takes the place of an earlier one for the same URL and bot.
type Batch struct {
	URLs      []string   // these take the next IDs
	Responses []Response // these take the next ResponseIDs
	Fetches   []Fetch
	Skips     []Skip
	Anchors   []AnchorText
	Hosts     []Host
	Starts    []ID
	Landings  []Arrival
	Rechecks  []Arrival
	Robots    []RobotsFile
	Sitemaps  []Sitemap
	Traps     []Trap // each takes the place of an earlier one with its pattern
	// ServedAlike, if there is one, is the new Crawl.ServedAlike.
	ServedAlike *BotSet
	// Hosting, if there is one, is the new Crawl.Hosting.
	Hosting *Hosting
	// SpotChecks, if there are any, are the new Crawl.SpotChecks.
	SpotChecks     *SpotChecks
	HadCredentials bool
	// List, if there is one, is the new Crawl.List.
	List []ListEntry
	// Logs, if there are any, are the new Crawl.Logs.
	Logs *Logs
}

// Skip is a URL that was not requested, and why.
type Skip struct {
	URL    ID
	Reason SkipReason
}

// AnchorText is the text of a link from a URL's best-ranked source so far. See SourceRank.
type AnchorText struct {
	From, To ID
	Rank     uint32
	Text     string
}

// Host is a site that the start URL is on, or to which it redirects some of the bots.
type Host struct {
	Key  string // the host and port, without "www."
	Bots BotSet
}

// Arrival is some bots at a URL.
type Arrival struct {
	URL  ID
	Bots BotSet
}

// Record adds a batch to the crawl and keeps it for TakeBatch.
// Its URLs and responses must be empty: AddURL and AddResponse add those.
func (c *Crawl) Record(b Batch) {
	c.apply(b)
	u := &c.unsaved
	u.Fetches, u.Skips, u.Anchors = append(u.Fetches, b.Fetches...), append(u.Skips, b.Skips...), append(u.Anchors, b.Anchors...)
	u.Hosts, u.Starts = append(u.Hosts, b.Hosts...), append(u.Starts, b.Starts...)
	u.Landings, u.Rechecks = append(u.Landings, b.Landings...), append(u.Rechecks, b.Rechecks...)
	u.Robots, u.Sitemaps, u.Traps = append(u.Robots, b.Robots...), append(u.Sitemaps, b.Sitemaps...), append(u.Traps, b.Traps...)
	if b.ServedAlike != nil {
		u.ServedAlike = b.ServedAlike
	}
	if b.Hosting != nil {
		u.Hosting = b.Hosting
	}
	u.SpotChecks, u.HadCredentials = cmp.Or(b.SpotChecks, u.SpotChecks), u.HadCredentials || b.HadCredentials
	if len(b.List) > 0 {
		u.List = b.List
	}
	u.Logs = cmp.Or(b.Logs, u.Logs)
	c.changed = true
}

// TakeBatch hands over what was added since the last call, and reports whether there is anything.
func (c *Crawl) TakeBatch() (Batch, bool) {
	batch, changed := c.unsaved, c.changed
	c.unsaved, c.changed = Batch{}, false
	return batch, changed
}

// Replay adds a batch that TakeBatch gave.
func (c *Crawl) Replay(b Batch) {
	c.ReplayURLs(nil, b.URLs)
	if c.sharing != nil {
		b.Fetches = c.shareResponses(b)
	} else {
		for _, response := range b.Responses {
			c.addResponse(response, c.propertiesNumber(response.Properties))
		}
	}
	c.apply(b)
}

func (c *Crawl) apply(b Batch) {
	for _, fetch := range b.Fetches {
		c.addFetch(fetch)
	}
	for _, skip := range b.Skips {
		c.url(skip.URL).skipped = skip.Reason
	}
	for _, anchor := range b.Anchors {
		c.setAnchor(anchor)
	}
	c.Hosts, c.Starts, c.Rechecks = append(c.Hosts, b.Hosts...), append(c.Starts, b.Starts...), append(c.Rechecks, b.Rechecks...)
	for _, landing := range b.Landings {
		c.setLanding(landing)
	}
	for _, file := range b.Robots {
		c.setRobots(file)
	}
	for _, sitemap := range b.Sitemaps {
		c.setSitemap(sitemap)
	}
	for _, trap := range b.Traps {
		c.Traps = append(slices.DeleteFunc(c.Traps, func(old Trap) bool { return old.Pattern == trap.Pattern }), trap)
	}
	if b.ServedAlike != nil {
		c.ServedAlike = *b.ServedAlike
	}
	if b.Hosting != nil {
		c.Hosting = *b.Hosting
	}
	c.SpotChecks, c.HadCredentials = cmp.Or(b.SpotChecks, c.SpotChecks), c.HadCredentials || b.HadCredentials
	if len(b.List) > 0 {
		c.List = b.List
	}
	if b.Logs != nil {
		c.Logs = b.Logs
		slices.SortFunc(c.Logs.Hits, CompareHits) // a baseline's URLs have other IDs than were stored
	}
}

func (c *Crawl) setLanding(landing Arrival) {
	for i := range c.Landings {
		if old := &c.Landings[i]; old.URL == landing.URL {
			landing.Bots, old.Bots = landing.Bots.Or(old.Bots), BotSet{}
		} else {
			old.Bots = old.Bots.Without(landing.Bots)
		}
	}
	c.Landings = append(slices.DeleteFunc(c.Landings, func(l Arrival) bool { return l.Bots.IsEmpty() }), landing)
}

func (c *Crawl) setRobots(file RobotsFile) {
	if file.For.IsEmpty() {
		file.For = c.AllBots()
	}
	for i := range c.Robots {
		if old := &c.Robots[i]; old.Origin == file.Origin {
			old.For = old.For.Without(file.For)
		}
	}
	c.Robots = append(slices.DeleteFunc(c.Robots, func(f RobotsFile) bool { return f.For.IsEmpty() }), file)
}

// setSitemap looks the URL up in an index, since a site may have 50,000 sitemaps.
func (c *Crawl) setSitemap(sitemap Sitemap) {
	free := -1
	for _, i := range c.sitemapsAt[sitemap.URL] {
		old := &c.Sitemaps[i]
		old.For, old.AskedBy = old.For.Without(sitemap.For), old.AskedBy.Without(sitemap.For)
		if old.For.IsEmpty() {
			free = i
		}
	}
	if free >= 0 {
		c.Sitemaps[free] = sitemap
		return
	}
	c.sitemapsAt[sitemap.URL] = append(c.sitemapsAt[sitemap.URL], len(c.Sitemaps))
	c.Sitemaps = append(c.Sitemaps, sitemap)
}
