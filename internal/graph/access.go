// Package graph reads a crawl's facts as each bot would: what it may fetch, what it was served, which
// directives bind it, and where links lead it. The crawler steers by this and the audit judges by it,
// so the two cannot disagree. Nothing here changes a crawl.
package graph

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// Access is a read-only view of a crawl. It is not safe for concurrent use.
type Access struct {
	*Scope
	Run      site.Run
	All      site.BotSet
	Scripted site.BotSet // bots that run JavaScript
	Short    site.BotSet // bots that stop at robots.ShortPageLimit
	// Borrowers is the sampled bots that take another's answer where they made no request.
	Borrowers site.BotSet

	crawl      *site.Crawl
	controls   site.BotSet
	parsed     map[string]*robots.File // by text, since origins and bots often get the same one
	origins    map[string]*originRules
	verdicts   verdictCache
	directives map[*site.Properties]*Directives
	replaced   map[site.ResponseID]*site.Properties // see Replace
	ledByLogs  map[site.ID]site.BotSet
	ownTagSeen map[int]bool // by bot
}

// NewAccess checks a crawl's settings and prepares to apply them.
func NewAccess(crawl *site.Crawl) (*Access, error) {
	a := &Access{Run: crawl.Run, crawl: crawl, parsed: map[string]*robots.File{}}
	err := a.Run.ResolveBots()
	if err != nil {
		return nil, err
	}
	if a.Scope, err = newScope(a.Run); err != nil {
		return nil, err
	}
	a.All = a.Run.AllBots()
	a.Scripted = a.Where(func(b site.Bot) bool { return b.RunsScripts })
	a.Short = a.Where(func(b site.Bot) bool { return b.ShortPages })
	a.controls = a.Where(func(b site.Bot) bool { return b.ControlOnly })
	a.Refresh()
	return a, nil
}

// Refresh must be called when the crawl's hosts, landings, robots.txt files or ServedAlike have changed.
func (a *Access) Refresh() {
	a.Scope = a.withHosts(a.crawl.Hosts)
	a.Borrowers = a.crawl.ServedAlike.And(a.Where(func(b site.Bot) bool { return b.Sampled }))
	a.origins, a.verdicts, a.directives = map[string]*originRules{}, verdictCache{rare: map[site.ID]*Permission{}}, map[*site.Properties]*Directives{}
	a.ownTagSeen, a.ledByLogs = map[int]bool{}, nil
}

// Where returns the bots that pass a test.
func (a *Access) Where(test func(site.Bot) bool) site.BotSet { return site.BotsWhere(a.Run.Bots, test) }

// IDs yields every URL's ID.
func (a *Access) IDs() iter.Seq[site.ID] { return a.crawl.IDs() }

// Len is one more than the highest ID.
func (a *Access) Len() int { return a.crawl.Len() }

// URL returns the URL with that ID.
func (a *Access) URL(id site.ID) string { return a.crawl.URL(id) }

// Find returns a normalised URL's ID, or zero.
func (a *Access) Find(url string) site.ID { return a.crawl.Find(url) }

// SortByURL puts IDs in alphabetical order of their URLs. The order of the IDs themselves follows the crawl's timing.
func (a *Access) SortByURL(ids []site.ID) {
	slices.SortFunc(ids, func(x, y site.ID) int { return strings.Compare(a.URL(x), a.URL(y)) })
}

// Skipped says why the crawler did not request a URL, if there was a reason other than robots.txt.
func (a *Access) Skipped(id site.ID) site.SkipReason { return a.crawl.Skipped(id) }

// Anchor returns the text of the link between two URLs, if it was kept.
func (a *Access) Anchor(from, to site.ID) string { return a.crawl.Anchor(from, to) }

// List returns the rows of the user's list and redirect map.
func (a *Access) List() []site.ListEntry { return a.crawl.List }

// Starts returns the start URL if the run has a start page, and then those that the user listed.
func (a *Access) Starts() []site.ID { return a.crawl.Starts }

// Landings returns where the start URL's redirects ended, with the bots that ended there.
func (a *Access) Landings() []site.Arrival { return a.crawl.Landings }

// LandedOn returns the bots for which a URL is the start page.
func (a *Access) LandedOn(id site.ID) site.BotSet {
	for _, landing := range a.crawl.Landings {
		if landing.URL == id {
			return landing.Bots
		}
	}
	return site.BotSet{}
}

// Home returns the origin of the start page that most bots got.
func (a *Access) Home() string {
	if len(a.crawl.Landings) == 0 {
		return weburl.Origin(a.Run.Settings.Start)
	}
	commonest := slices.MinFunc(a.crawl.Landings, func(x, y site.Arrival) int {
		return cmp.Or(cmp.Compare(y.Bots.Len(), x.Bots.Len()), strings.Compare(a.URL(x.URL), a.URL(y.URL)))
	})
	return weburl.Origin(a.URL(commonest.URL))
}

// BlockedAtStart returns the bots that robots.txt keeps from the start page.
func (a *Access) BlockedAtStart() (bots site.BotSet) {
	if !a.Run.Settings.HasStartPage() {
		return a.Permission(a.Run.Settings.Start).Blocked
	}
	for _, landing := range a.crawl.Landings {
		bots = bots.Or(landing.Bots.And(a.Blocked(landing.URL)))
	}
	return bots
}

// Sitemaps yields each sitemap, with For narrowed to the bots for which its answer still holds.
func (a *Access) Sitemaps() iter.Seq[site.Sitemap] {
	return func(yield func(site.Sitemap) bool) {
		for _, sitemap := range a.crawl.Sitemaps {
			holders := sitemap.AskedBy
			if holders.Overlaps(a.crawl.ServedAlike) {
				holders = holders.Or(a.Borrowers)
			}
			sitemap.For = sitemap.For.And(holders)
			if !sitemap.For.IsEmpty() && !yield(sitemap) {
				return
			}
		}
	}
}

// SitemapReaders returns the bots that were led to a sitemap, and that robots.txt does not keep from it.
func (a *Access) SitemapReaders(sitemap site.Sitemap) site.BotSet {
	return sitemap.For.Without(a.Permission(sitemap.URL).Blocked)
}

// Hosting returns what a built folder's files say about how it is served.
func (a *Access) Hosting() site.Hosting { return a.crawl.Hosting }

// LedByLogs returns the bots that came to a URL by no link, if the access logs name it.
// Such old URLs are no sample of the site, so how they fare does not say whether it was seen.
func (a *Access) LedByLogs(id site.ID) site.BotSet {
	if a.ledByLogs == nil && a.crawl.Logs.Usable() {
		a.ledByLogs = map[site.ID]site.BotSet{}
		for _, recheck := range a.crawl.Rechecks {
			if !a.All.Where(func(bot int) bool { return a.crawl.Logs.HitsAt(recheck.URL, bot).Count > 0 }).IsEmpty() {
				a.ledByLogs[recheck.URL] = a.ledByLogs[recheck.URL].Or(recheck.Bots)
			}
		}
	}
	return a.ledByLogs[id]
}

// Traps returns the endless URL spaces that the crawler stopped in.
func (a *Access) Traps() []site.Trap { return a.crawl.Traps }
