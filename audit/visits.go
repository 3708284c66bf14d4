package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"botaudit/audit/lang"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// URLHits is what the access logs show of one bot at one URL.
type URLHits struct {
	Count  int
	Latest []Visit // up to three, newest first; the first gives last_hit and last_hit_status
}

// Visit is one request of a bot.
type Visit struct {
	At       time.Time // in UTC
	Status   int
	Verified bool // by its address; otherwise the bot's name is only claimed
}

var (
	visitVerified = say("%s, HTTP %d, verified", "%s，HTTP %d，已验证")
	visitClaimed  = say("%s, HTTP %d, not verified", "%s，HTTP %d，未验证")
)

// Text words a visit, as explain shows it.
func (v Visit) Text() lang.Text {
	if v.Verified {
		return visitVerified.With(minute(v.At), v.Status)
	}
	return visitClaimed.With(minute(v.At), v.Status)
}

func minute(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// HasLogs reports whether access logs were read for the run.
func (a *Audit) HasLogs() bool { return a.view.logs.Usable() }

// LogProblem says why the access logs that were given could not be used. It is zero otherwise.
func (a *Audit) LogProblem() lang.Text {
	if logs := a.view.logs; logs != nil && !logs.Usable() {
		return describeLogProblem(logs)
	}
	return lang.Text{}
}

// hitsAt returns nil without logs, for a bot that sends another's name, and for a host that the logs do not cover.
func (v *view) hitsAt(id site.ID, bot int) *URLHits {
	if !v.logs.Usable() || v.loggedAs[bot] < 0 || !v.logsCover(id) {
		return nil
	}
	hits := v.logs.HitsAt(id, v.loggedAs[bot])
	found := &URLHits{Count: int(hits.Count)}
	for _, hit := range hits.Latest[:min(found.Count, len(hits.Latest))] {
		found.Latest = append(found.Latest, Visit{hit.At.Time().UTC(), int(hit.Status), hit.Verified})
	}
	return found
}

// VisitKind is where a hit went. Each hit is of one kind.
type VisitKind uint8

// The kinds, in the order in which reports show them.
const (
	VisitIndexable  VisitKind = iota
	VisitNoindex              // the page has a noindex now
	VisitBlocked              // by the robots.txt of the hit's time
	VisitRedirect             // by the status in the log
	VisitError                // likewise, or a soft 404
	VisitParameters           // a URL with a query that no sitemap lists and that does not name one page
	VisitFile                 // robots.txt, a sitemap, a script, an image or the like
	VisitOther                // a canonicalized page, or one that was not checked
	VisitKinds      = iota    // how many there are
)

var visitKinds = [VisitKinds]struct {
	id    string
	label *lang.Phrase
}{
	{"indexable", Indexable.Label()},
	{"noindex", Noindex.Label()},
	{"blocked", URLOnly.Label()},
	{"redirects", say("redirects", "重定向")},
	{"errors", say("errors", "出错")},
	{"parameters", say("parameters", "带参数")},
	{"files", say("files", "资源文件")},
	{"other", say("other", "其他")},
}

// String gives the value used in data formats.
func (k VisitKind) String() string { return visitKinds[k].id }

// Label gives the words for people.
func (k VisitKind) Label() *lang.Phrase { return visitKinds[k].label }

// VisitCounts is hits by kind.
type VisitCounts [VisitKinds]int

// Total adds up the kinds.
func (c VisitCounts) Total() (total int) {
	for _, count := range c {
		total += count
	}
	return total
}

func (c *VisitCounts) add(other VisitCounts) {
	for kind, count := range other {
		c[kind] += count
	}
}

// Visits is where the bots' visits went, by the access logs.
type Visits struct {
	From, To time.Time   // the logs' first and last line, in UTC
	Bots     []BotVisits // most hits first, with the bots that never came
}

// Period words the time that the logs cover.
func (v *Visits) Period() lang.Text { return logPeriod.With(minute(v.From), minute(v.To)) }

var logPeriod = say("%s to %s", "%s 至 %s")

// BotVisits is the hits under one bot's name. Variants, such as googlebot-desktop, are counted with their main bot.
type BotVisits struct {
	Name string
	Bots site.BotSet // the run's bots that go by that name
	VisitCounts
	Verified, Claimed int // these add up to Total
	Impostors         int // hits from addresses that are not the vendor's, which count nowhere else
	Sections          []SectionVisits
}

// SectionVisits is the hits in one folder at the top of the site. The busiest come first.
type SectionVisits struct {
	// Path is such as "/blog/", with the host in front if that is not the site's own. "/" has the pages that are in no folder.
	// It is empty for the last row, if that adds up the sections after the first maxSections; OtherSections labels it.
	Path string
	VisitCounts
}

// maxSections is how many sections are named for each bot.
const maxSections = 20

// OtherSections labels the row that adds up the smaller sections.
var OtherSections = say("other sections", "其他栏目")

// Visits returns the table of visits for some of the run's bots, or nil if no logs were read.
func (a *Audit) Visits(bots site.BotSet) *Visits {
	v, logs := a.view, a.view.logs
	if !logs.Usable() {
		return nil
	}
	visits := &Visits{From: logs.From.Time().UTC(), To: logs.To.Time().UTC()}
	for bot, sharing := range v.loggedBots(bots) {
		sums := logs.Of(a.Bots[bot])
		row := BotVisits{Name: sums.Name, Bots: sharing, Verified: sums.Verified, Claimed: sums.Claimed, Impostors: sums.Impostors, Sections: v.sectionsVisited(bot)}
		for _, section := range row.Sections {
			row.add(section.VisitCounts)
		}
		visits.Bots = append(visits.Bots, row)
	}
	slices.SortStableFunc(visits.Bots, func(x, y BotVisits) int { return y.Total() - x.Total() })
	return visits
}

func (v *view) sectionsVisited(bot int) []SectionVisits {
	home, byPath := v.Home(), map[string]SectionVisits{}
	for hits := range v.hitsOf(bot) {
		url := v.urlOf(hits)
		path := sectionOf(url, home)
		section := byPath[path]
		section.Path = path
		section.add(VisitCounts{VisitBlocked: int(hits.Blocked), VisitRedirect: int(hits.Redirected), VisitError: int(hits.Errors)})
		section.VisitCounts[v.kindOfServed(url, hits.URL, bot)] += int(hits.Count - hits.Blocked - hits.Redirected - hits.Errors)
		byPath[path] = section
	}
	sections := slices.SortedFunc(maps.Values(byPath), func(x, y SectionVisits) int {
		return cmp.Or(y.Total()-x.Total(), strings.Compare(x.Path, y.Path))
	})
	if len(sections) <= maxSections {
		return sections
	}
	var rest SectionVisits
	for _, section := range sections[maxSections:] {
		rest.add(section.VisitCounts)
	}
	return append(sections[:maxSections], rest)
}

// sectionOf returns a URL's section, with its host in front if that is not the site's own.
func sectionOf(url, home string) string {
	if weburl.Key(url) != weburl.Key(home) {
		return weburl.Host(url) + weburl.Section(url)
	}
	return weburl.Section(url)
}

func (v *view) urlOf(hits *site.Hits) string { return cmp.Or(v.URL(hits.URL), hits.Address) }

// kindOfServed returns the kind of the hits on a URL that the server answered with content.
func (v *view) kindOfServed(url string, id site.ID, bot int) VisitKind {
	state := Unknown
	if id != 0 {
		state = v.index(id, bot)
	}
	_, query, _ := strings.Cut(url, "?")
	switch {
	case state == Noindex:
		return VisitNoindex
	case v.soft404s[id].Has(bot):
		return VisitError
	case !v.isPage(id) && (weburl.LooksLikeFile(url) || !v.usingResource(id).IsEmpty()):
		return VisitFile
	case query != "" && (id == 0 || !namesOnePage(query)) && v.listed.Get(id).IsEmpty():
		return VisitParameters
	case state == Indexable:
		return VisitIndexable
	}
	return VisitOther
}
