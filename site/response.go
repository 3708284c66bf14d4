package site

import (
	"net/http"
	"strings"
	"time"

	"botaudit/metatags"
)

// ResponseID numbers the responses of one crawl from 1, in the order in which they were added.
type ResponseID uint32

// Response is what came back for a URL. It is kept once, however many bots got it.
type Response struct {
	*Properties
	Title       string
	Fingerprint uint64 // of the visible text; zero if there is none
	Template    uint32 // like Fingerprint, but without paths, ids and numbers, unless the text is long
	Checksum    uint32 // of the body and the headers that were read; zero if there was no content
	Links       Links
}

// Properties is the part of a response that many pages share. Those of a crawl must not be changed.
type Properties struct {
	Status      int    // zero if no headers arrived
	Error       string // why there is no usable answer, as after a timeout
	ContentType string
	Barrier     Barrier
	Appearance  Appearance
	RawDirectives

	OverShortLimit    bool // longer than robots.ShortPageLimit
	OverLimit         bool // longer than robots.PageLimit
	AppShell          bool // scripts, but hardly any text or links
	EmptyRaw          bool // it has next to no content until its scripts run
	EmptyRendered     bool // it has next to none after they have run
	CanonicalInBody   bool
	CharsetUndeclared bool // some of its links are CharsetGuessed
	// CanonicalQualifier is the attribute that its first QualifiedCanonical has: hreflang, lang, media or type.
	CanonicalQualifier string

	// RenderedFor is the bots whose view of the page is the rendered one. Their
	// robots.txt rules agree on every file that the page's scripts asked for.
	RenderedFor BotSet
	RenderError string
	Withheld    []string // requests of the rendered page that were not sent
	CutFiles    []string // files of the rendered page that are longer than its bots read
}

// RawDirectives is a response's robots meta tags and X-Robots-Tag headers, as written.
type RawDirectives struct {
	Tags         []metatags.Tag // in the headers and the raw HTML
	LateTags     []metatags.Tag // past robots.ShortPageLimit
	Rendered     bool           // RenderedTags is known
	RenderedTags []metatags.Tag
}

// Barrier is something that was seen to answer in a page's place, whatever the status.
type Barrier uint8

// The barriers.
const (
	NoBarrier Barrier = iota
	Challenge         // a firewall's test for a human
	Login             // a login form, or a redirect to one, in place of the start page
	StandIn           // one page that many URLs got, such as a maintenance page; only the audit can tell
)

// IsRefusal reports whether a status is about who asks, rather than about the URL.
func IsRefusal(status int) bool {
	switch status {
	case http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone,
		http.StatusRequestURITooLong, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity:
		return false
	}
	return status/100 == 4
}

// Refused reports whether a login, firewall or throttle answered in the page's place.
func (p *Properties) Refused() bool {
	return p.Error == "" && (p.Barrier != NoBarrier || IsRefusal(p.Status))
}

// Failed reports whether the request ended in a network or server error.
func (p *Properties) Failed() bool {
	return p.Error != "" || p.Barrier == NoBarrier && p.Status >= http.StatusInternalServerError
}

// Answered reports whether the site gave its real answer, which may be "not found".
func (p *Properties) Answered() bool { return !p.Failed() && !p.Refused() }

// Served reports whether the answer is a page or a redirect.
func (p *Properties) Served() bool {
	return p.Error == "" && p.Barrier == NoBarrier && p.Status < http.StatusBadRequest
}

// IsTemporaryRedirect reports whether the answer is a redirect other than a 301 or 308.
func (p *Properties) IsTemporaryRedirect() bool {
	return p.Served() && p.Status/100 == 3 && p.Status != http.StatusMovedPermanently && p.Status != http.StatusPermanentRedirect
}

// HasContent reports whether the answer is a page, whose directives count.
func (p *Properties) HasContent() bool {
	return p.Served() && p.Status/100 == 2 && p.Status != http.StatusNoContent
}

// NeedsLogin reports whether the page is refused to anyone without an account.
func (p *Properties) NeedsLogin() bool {
	byStatus := p.Status == http.StatusUnauthorized || p.Status == http.StatusForbidden || p.Status == http.StatusProxyAuthRequired
	return p.Barrier == Login || p.Barrier == NoBarrier && p.Error == "" && byStatus
}

// Fetch is one request for a URL: who asked, when, and what came back.
type Fetch struct {
	*Requester
	URL      ID
	Response ResponseID
	At       Timestamp
}

// Requester says in whose name a request was made. Those of a crawl must not be changed.
type Requester struct {
	As          string // the name of the bot whose User-Agent was sent, or Browser
	For         BotSet // the bots whose own request it is, since they send that User-Agent
	Probe       bool   // made for the site's owner; no bot would have
	CarriedOver bool   // made by a previous run; the URL is blocked now
}

// IsOfCrawl reports whether a request is from the bots' own crawl, rather than the probe or a previous run.
func (r *Requester) IsOfCrawl() bool { return !r.Probe && !r.CarriedOver }

// Browser is the Requester.As of a request that was sent as an ordinary browser, for no bot.
const Browser = "(browser)"

// Timestamp is a time in seconds since 1970.
type Timestamp uint32

// TimestampOf drops the fractions of a second from a time.
func TimestampOf(t time.Time) Timestamp { return Timestamp(t.Unix()) }

// Time returns the time in the local zone.
func (t Timestamp) Time() time.Time { return time.Unix(int64(t), 0) }

// SkipReason is why the crawler did not request a URL that a bot or the probe came to.
type SkipReason uint8

// The reasons.
const (
	NotSkipped     SkipReason = iota
	Trapped                   // part of an endless URL space
	Action                    // a GET might change something
	OverProbeLimit            // its rule has had its share of probes
)

// Page is all that was recorded about one URL.
type Page struct {
	Fetches []Fetch
	Skipped SkipReason
}

// Requested reports whether a request for the URL was made in this run.
func (p Page) Requested() bool {
	for _, fetch := range p.Fetches {
		if !fetch.CarriedOver {
			return true
		}
	}
	return false
}

// IsHTML takes a page of no stated type for HTML, so that its tags are not missed.
func IsHTML(contentType string) bool {
	media, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	return media == "" || strings.Contains(media, "text/html") || strings.Contains(media, "application/xhtml+xml")
}
