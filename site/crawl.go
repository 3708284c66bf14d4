// Package site holds the facts of a crawl: its settings, and what each bot was served at each URL.
// It does no I/O and makes no judgement.
package site

import (
	"iter"
	"time"

	"botaudit/internal/packed"
	"botaudit/internal/weburl"
)

// Crawl is everything that a run has learnt. Its lists change only through Record and Replay.
// It is not safe for concurrent use.
type Crawl struct {
	Run
	Hosts    []Host
	Starts   []ID        // the start URL if the run has a start page, and then those that the user listed
	List     []ListEntry // in the order given, with repeats
	Landings []Arrival   // where the start URL's redirects end
	Rechecks []Arrival   // URLs that no link leads these bots to, but that a previous run knew
	Robots   []RobotsFile
	Sitemaps []Sitemap
	Traps    []Trap
	// ServedAlike is the bots whose answers did not differ. A sampled bot among
	// them takes the answer of another wherever it made no request of its own.
	ServedAlike BotSet
	Hosting     Hosting // of a built folder
	// SpotChecks is nil for a run that was stored in format 1, or that did not get past its start page.
	SpotChecks *SpotChecks
	// HadCredentials says that requests carried a login or another secret, which is itself never kept.
	HadCredentials bool
	// Logs is nil unless access logs were given.
	Logs *Logs

	*records
	unsaved Batch
	changed bool
}

// records is the part of a crawl that grows with the site.
type records struct {
	*contents
	byURL      packed.List[urlRecord]
	fetches    packed.List[fetchRecord]
	anchors    packed.List[anchorRecord] // by URL
	sitemapsAt map[string][]int          // positions in Crawl.Sitemaps, by URL
	sharing    *sharing                  // nil unless the crawl is a baseline
}

// contents is the records that are only ever added to, so that a crawl and its baseline can share them.
type contents struct {
	urls    packed.Table
	numbers []uint32 // reused
	texts   packed.Arena
	responseRecords
}

type urlRecord struct {
	firstFetch uint32
	skipped    SkipReason
	present    bool // a baseline lacks some of the later crawl's URLs
}

// NewCrawl starts an empty crawl.
func NewCrawl(settings Settings, started time.Time) *Crawl {
	c := &Crawl{
		Run:     Run{Settings: settings, Started: started},
		records: &records{contents: &contents{urls: packed.NewTable(), responseRecords: newResponseRecords()}, sitemapsAt: map[string][]int{}},
	}
	c.byURL.Add(urlRecord{}) // so that the number zero is none
	c.fetches.Add(fetchRecord{})
	return c
}

func (c *Crawl) url(id ID) *urlRecord { return c.byURL.At(uint32(id)) }

func (c *Crawl) has(id ID) bool { return int(id) < c.byURL.Len() && c.url(id).present }

// Len is one more than the highest ID.
func (c *Crawl) Len() int { return c.byURL.Len() }

// IDs yields every URL's ID.
func (c *Crawl) IDs() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for id := 1; id < c.byURL.Len(); id++ {
			if c.url(ID(id)).present && !yield(ID(id)) {
				return
			}
		}
	}
}

// URL returns the URL with that ID.
func (c *Crawl) URL(id ID) string { return c.urls.Text(uint32(id)) }

// Find returns the ID of a URL in the form that URL gives, or zero.
func (c *Crawl) Find(url string) ID {
	if id := ID(c.urls.Find(url)); c.has(id) {
		return id
	}
	return 0
}

// Path returns the path and query of one of a crawl's URLs: the text that robots.txt matches.
func Path(url string) string { return weburl.Path(url) }

// AddURL returns the ID of a normalised URL, adding it if it is new.
func (c *Crawl) AddURL(url []byte) ID {
	id := ID(c.urls.Add(url))
	c.noteNewURLs()
	return id
}

// AddURLs calls found with the position and ID of each URL. For many, it is quicker than AddURL.
func (c *Crawl) AddURLs(urls [][]byte, found func(int, ID)) {
	c.numbers = c.urls.AddAll(c.numbers[:0], urls)
	c.noteNewURLs()
	for i, number := range c.numbers {
		found(i, ID(number))
	}
}

func (c *Crawl) noteNewURLs() {
	for id := ID(c.byURL.Len()); int(id) < c.urls.Len(); id++ {
		c.addURLRecord(id)
		c.unsaved.URLs, c.changed = append(c.unsaved.URLs, c.URL(id)), true
	}
}

func (c *Crawl) addURLRecord(id ID) {
	for c.byURL.Len() <= int(id) {
		c.byURL.Add(urlRecord{})
	}
	c.url(id).present = true
}

// ReplayURLs adds the URLs of a batch, and appends their IDs. It stops at a URL that the crawl has already.
func (c *Crawl) ReplayURLs(ids []ID, urls []string) []ID {
	for _, url := range urls {
		id := ID(c.urls.Add([]byte(url)))
		if c.has(id) {
			break
		}
		c.addURLRecord(id)
		ids = append(ids, id)
	}
	return ids
}

// Page returns what was recorded about a URL.
func (c *Crawl) Page(id ID) Page {
	page := Page{Skipped: c.Skipped(id)}
	for fetch := range c.Fetches(id) {
		page.Fetches = append(page.Fetches, fetch)
	}
	return page
}

// Skipped says why a URL was not requested for some bot, if there was a reason other than robots.txt.
func (c *Crawl) Skipped(id ID) SkipReason { return c.url(id).skipped }

// keepText adds a text, unless it is the one at a known span.
func (c *contents) keepText(text string, known packed.Span) packed.Span {
	if c.texts.Text(known) == text {
		return known
	}
	return c.texts.Add(text)
}
