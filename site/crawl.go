// Package site holds the facts of a crawl: its settings, and what each bot was served at each URL.
// It does no I/O and makes no judgement.
package site

import (
	"hash/crc32"
	"iter"
	"math"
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
	urls       packed.Table
	numbers    []uint32 // reused
	byURL      packed.List[urlRecord]
	texts      packed.Arena
	sitemapsAt map[string][]int // positions in Crawl.Sitemaps, by URL
	responseRecords
}

type urlRecord struct {
	firstFetch uint32
	anchorRank uint32
	anchorFrom ID
	skipped    SkipReason
	anchorText packed.Span
}

// NewCrawl starts an empty crawl.
func NewCrawl(settings Settings, started time.Time) *Crawl {
	c := &Crawl{
		Run:     Run{Settings: settings, Started: started},
		records: &records{urls: packed.NewTable(), sitemapsAt: map[string][]int{}, responseRecords: newResponseRecords()},
	}
	c.byURL.Add(urlRecord{}) // for the ID zero
	return c
}

func (c *Crawl) url(id ID) *urlRecord { return c.byURL.At(uint32(id)) }

// Len is one more than the highest ID.
func (c *Crawl) Len() int { return c.byURL.Len() }

// IDs yields every URL's ID.
func (c *Crawl) IDs() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for id := 1; id < c.byURL.Len(); id++ {
			if !yield(ID(id)) {
				return
			}
		}
	}
}

// URL returns the URL with that ID.
func (c *Crawl) URL(id ID) string { return c.urls.Text(uint32(id)) }

// Find returns the ID of a URL in the form that URL gives, or zero.
func (c *Crawl) Find(url string) ID { return ID(c.urls.Find(url)) }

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
	for c.byURL.Len() < c.urls.Len() {
		c.unsaved.URLs, c.changed = append(c.unsaved.URLs, c.URL(c.addURLRecord())), true
	}
}

func (c *Crawl) addURLRecord() ID { return ID(c.byURL.Add(urlRecord{anchorRank: math.MaxUint32})) }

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

// SourceRank orders the pages that link to a URL, lowest first, whatever order they were fetched in.
// Short URLs come first, since they are the pages that people know.
func SourceRank(url string) uint32 {
	return uint32(min(len(url), 1<<10-1))<<20 | crc32.ChecksumIEEE([]byte(url))>>12
}

// Outranks reports whether a source of this rank is the best yet for a URL.
func (c *Crawl) Outranks(rank uint32, to ID) bool { return rank < c.url(to).anchorRank }

// Anchor returns the text of the link between two URLs, if from is the best-ranked source of to.
func (c *Crawl) Anchor(from, to ID) string {
	if record := c.url(to); record.anchorFrom == from {
		return c.texts.Text(record.anchorText)
	}
	return ""
}

func (c *Crawl) setAnchor(anchor AnchorText) {
	record := c.url(anchor.To)
	record.anchorRank, record.anchorFrom = anchor.Rank, anchor.From
	if c.texts.Text(record.anchorText) != anchor.Text {
		record.anchorText = c.texts.Add(anchor.Text)
	}
}
