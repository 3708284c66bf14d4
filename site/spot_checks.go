package site

// MadeUpName is the last segment of the URL by which a crawl learns how a site says "not found".
const MadeUpName = "botaudit-missing-7f3a9c1e"

// SpotChecks is the requests that show whether a crawl saw the real site. They are in no report and no count.
type SpotChecks struct {
	// Opening is the answer to the made-up URL before the crawl. It is nil if that URL may not be requested.
	Opening *SpotCheck
	// Closing is the answers after the crawl: to the made-up URL and, if anything was suspicious, to pages that had been served.
	Closing []SpotCheck
}

// SpotCheck is one such request and its answer.
type SpotCheck struct {
	URL ID // zero for the made-up URL
	For BotSet
	Properties
	Template uint32 // as in Response
	Location string // of a redirect
}

// Appearance is what a page looks like to a reader, if that is anything but an ordinary page.
type Appearance uint8

// The appearances.
const (
	Ordinary        Appearance = iota
	Brief                      // a few sentences at most; of a start page, that it may be a notice
	Empty                      // no text, link, image or script
	SaysNotFound               // little more than "page not found"
	SaysUnavailable            // little more than "back soon" or "access denied"
	AsksForPassword            // little more than a login form
)
