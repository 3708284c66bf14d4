package site

import (
	"strconv"
	"time"
)

// Settings are the choices that shape a run. They are stored with it, and hold no secret.
type Settings struct {
	Start          string
	Name           string
	Bots           []string // names and sets, as robots.Choose reads them
	BotSample      BotSample
	UserAgent      string
	Draft          []byte // replaces the site's robots.txt unless nil
	Sitemaps       []string
	AllowHosts     []string
	Include        []string
	Exclude        []string
	FollowNofollow bool
	ProbeBlocked   bool
	ProbeLimit     int
	MaxURLs        int
	MaxDepth       int // negative for no limit
	Render         bool
	MapHosts       []string // each LIVE=STAGING
	Folder         string
	StagingNoindex Blanket
	MustIndex      []string
	MustNotIndex   []string
	Accept         []Acceptance
	// Inspection says to fetch only the listed URLs and their redirects. Start then merely names the site.
	Inspection bool
}

// DefaultMaxURLs is the most URLs that a crawl requests unless told otherwise.
const DefaultMaxURLs = 1_000_000

// NewSettings returns the defaults for a crawl from start, as Googlebot.
func NewSettings(start string) Settings {
	return Settings{Start: start, Bots: []string{"googlebot"}, ProbeLimit: 1000, MaxURLs: DefaultMaxURLs, MaxDepth: -1}
}

// HasStartPage is false for an inspection, unless it needs that page to see staging's blanket noindex.
func (s Settings) HasStartPage() bool { return !s.Inspection || s.StagingNoindex != "" }

// IsLive reports whether pages come from the site itself, rather than from staging or a built folder.
func (s Settings) IsLive() bool { return len(s.MapHosts) == 0 && s.Folder == "" }

// Site is the name under which runs are kept and compared. A site's inspections are kept apart from its crawls.
func (s Settings) Site() string {
	if s.Inspection {
		return s.SiteName() + " (inspections)"
	}
	return s.SiteName()
}

// SiteName is the name that was given, or else the start URL.
func (s Settings) SiteName() string {
	if s.Name != "" {
		return s.Name
	}
	return s.Start
}

// Blanket is where a staging site puts the noindex that covers all of it.
type Blanket string

// The places.
const (
	BlanketHeader Blanket = "header"
	BlanketMeta   Blanket = "meta"
	BlanketBoth   Blanket = "header,meta"
)

// Acceptance declares known findings. They stay listed and do not fail the gate.
type Acceptance struct {
	ID      string
	URL     string // a pattern; empty for all
	Reason  string
	Expires time.Time
}

// BotSample is how many URLs a bot fetches itself before the rest is taken from a bot that was served alike.
// With the zero value, that is all for a bot named on its own, and DefaultBotSample for one that a set brings in.
type BotSample struct {
	Given bool // the size applies to every bot, in place of the defaults
	Size  int  // negative for all
}

// DefaultBotSample is the size of the sample for a bot that a set brings in.
const DefaultBotSample = 100

// URLs returns the size of the sample for the bots that are sampled.
func (s BotSample) URLs() int {
	if s.Given {
		return s.Size
	}
	return DefaultBotSample
}

// String gives the form that --bot-sample takes. It is empty for the defaults.
func (s BotSample) String() string {
	switch {
	case !s.Given:
		return ""
	case s.Size < 0:
		return "all"
	}
	return strconv.Itoa(s.Size)
}
