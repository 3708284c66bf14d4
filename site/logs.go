package site

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"botaudit/internal/weburl"
)

// Logs is what a site's access logs say about bots. It holds counts, and nothing about any visitor.
type Logs struct {
	// Problem says why the logs could not be used. The other fields are then empty.
	Problem  string
	From, To Timestamp // the first and the last line
	Days     []Day     // those with lines, here or in the logs of previous runs, in order

	Files, Lines int
	Unread       int  // lines of no known format
	OtherHosts   int  // lines for hosts that are out of scope
	Own          int  // botaudit's own requests in a bot's name
	Repeated     int  // bots' hits that another file has too
	Unjudged     int  // hits on an origin whose live robots.txt no run has seen
	BehindProxy  bool // the addresses are a CDN's or a proxy's, so none can be verified

	Bots []LoggedBot // every known bot that the logs name, whether or not it is one of the run's
	Hits []Hits      // of the run's bots, in order of URL
	// NewNoindex is the pages whose noindex a previous run did not show to the bots.
	NewNoindex []NewNoindex
	// NewlyRefused is the bots that the server refuses in this run where it served them in the previous one.
	NewlyRefused BotSet
}

// Day counts days since 1970, in UTC.
type Day uint32

// Day returns the day that a time is in.
func (t Timestamp) Day() Day { return Day(t / Timestamp(24*time.Hour/time.Second)) }

// LoggedBot sums up the hits under one bot's name.
type LoggedBot struct {
	Name                         string // its token, in lower case
	Verified, Claimed, Impostors int
	Days                         []Day // those of Logs.Days on which it came
}

// Hits is the requests of one bot for one URL, without those of impostors.
type Hits struct {
	URL ID
	// Address stands in where URL is zero: for a file that is no page, or with * in place of what may be personal.
	Address string
	Bot     int // see Run.LoggedAs

	Count                       uint32
	Blocked, Redirected, Errors uint32 // parts of Count; a blocked hit counts as nothing else
	Latest                      [3]Hit // newest first; the rest are zero if there were fewer
	LastBlocked                 *BlockedHit
}

// Hit is one request in a log.
type Hit struct {
	At       Timestamp
	Status   uint16
	Verified bool // it came from the vendor's address
}

// statusClientClosed is nginx's status for a client that did not wait for the answer.
const statusClientClosed = 499

// Served reports whether the bot got the page, or was told that its copy is current.
func (h Hit) Served() bool { return h.Status/100 == 2 || h.Status == http.StatusNotModified }

// KeptOut reports whether the server refused or failed the request.
func (h Hit) KeptOut() bool {
	gaveUp := h.Status == statusClientClosed || h.Status == http.StatusRequestTimeout
	return !gaveUp && IsRefusal(int(h.Status)) || h.Status >= http.StatusInternalServerError
}

// BlockedHit is a hit that the robots.txt of its time did not allow.
type BlockedHit struct {
	Hit
	Rule string
	// Certain says that runs saw the rule both after the hit and at least a day before it.
	Certain bool
}

// NewNoindex is a page whose noindex some bots could first see at a known time.
type NewNoindex struct {
	Arrival
	Since Timestamp
}

// RecordLogs replaces the crawl's logs, and gives an ID to each page that only they name.
func (c *Crawl) RecordLogs(logs *Logs) {
	for i := range logs.Hits {
		if hits := &logs.Hits[i]; hits.URL == 0 && !strings.Contains(hits.Address, "*") && !weburl.LooksLikeFile(hits.Address) {
			hits.URL, hits.Address = c.AddURL([]byte(hits.Address)), ""
		}
	}
	c.Record(Batch{Logs: logs})
}

// Usable reports whether logs were given and read.
func (l *Logs) Usable() bool { return l != nil && l.Problem == "" }

// HitsAt returns a bot's hits on a URL, which are zero if there were none.
func (l *Logs) HitsAt(id ID, bot int) Hits {
	at, found := slices.BinarySearchFunc(l.Hits, Hits{URL: id, Bot: bot}, CompareHits)
	if !found || id == 0 {
		return Hits{}
	}
	return l.Hits[at]
}

// CameSince reports whether a bot has been served a URL since some time.
func (l *Logs) CameSince(id ID, bot int, since Timestamp) bool {
	latest := l.HitsAt(id, bot).Latest
	return slices.ContainsFunc(latest[:], func(hit Hit) bool { return hit.Served() && hit.At >= since })
}

// CompareHits gives the order of Logs.Hits.
func CompareHits(a, b Hits) int {
	switch {
	case a.URL != b.URL:
		return int(a.URL) - int(b.URL)
	case a.Address != b.Address:
		return strings.Compare(a.Address, b.Address)
	}
	return a.Bot - b.Bot
}

// Of returns the sums for a bot.
func (l *Logs) Of(bot Bot) LoggedBot {
	name := strings.ToLower(bot.Token)
	if at := slices.IndexFunc(l.Bots, func(b LoggedBot) bool { return b.Name == name }); at >= 0 {
		return l.Bots[at]
	}
	return LoggedBot{Name: name}
}

// LoggedAs returns the position under which a bot's hits are counted: that of the run's first bot with its token.
// It is -1 for a bot that no log can show, since its requests carry another's name.
func (r Run) LoggedAs(bot int) int {
	if !r.Bots[bot].NamesItself() {
		return -1
	}
	return slices.IndexFunc(r.Bots, func(b Bot) bool { return strings.EqualFold(b.Token, r.Bots[bot].Token) })
}

// IsStaleAt reports whether the logs had ended more than two days before some time.
func (l *Logs) IsStaleAt(t time.Time) bool { return t.Sub(l.To.Time()) > 48*time.Hour }
