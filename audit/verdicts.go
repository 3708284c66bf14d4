package audit

import (
	"iter"
	"slices"
	"time"

	"botaudit/audit/lang"
	"botaudit/internal/graph"
	"botaudit/robots"
	"botaudit/site"
)

// CrawlState is robots.txt's answer for a URL.
type CrawlState string

// The answers.
const (
	Allowed      CrawlState = "allowed"
	Blocked      CrawlState = "blocked"
	CrawlUnknown CrawlState = "unknown"
)

// CrawlStateOf names a verdict.
func CrawlStateOf(verdict robots.Verdict) CrawlState {
	if verdict.Allowed {
		return Allowed
	}
	return Blocked
}

// IndexState is what a search engine can do with a URL.
type IndexState uint8

// The states, in the order in which reports show them.
const (
	Indexable IndexState = iota
	Noindex
	URLOnly // blocked: the bare URL can still be listed
	Redirected
	Canonicalized
	Failing
	Unknown
	IndexStates = iota // how many there are
)

var indexStates = [IndexStates]struct {
	id    string
	label *lang.Phrase
}{
	{"indexable", say("indexable", "可编入索引")},
	{"noindex", say("noindex", "被 noindex 排除")},
	{"url-only", say("blocked", "已被屏蔽")},
	{"redirect", say("redirected", "重定向")},
	{"canonicalized", say("canonicalized", "备用网页")},
	{"error", say("failing", "出错")},
	{"unknown", say("not checked", "未检查")},
}

// String gives the value used in data formats.
func (s IndexState) String() string { return indexStates[s].id }

// Label gives the words for people.
func (s IndexState) Label() *lang.Phrase { return indexStates[s].label }

// Index says what a bot can do with a URL.
func (a *Audit) Index(id site.ID, bot int) IndexState { return a.view.index(id, bot) }

func (v *view) index(id site.ID, bot int) IndexState {
	answer, _ := v.AnswerFor(id, bot)
	return v.indexBy(id, answer, bot)
}

// indexBy takes the zero answer for a bot that has none.
func (v *view) indexBy(id site.ID, answer graph.Answer, bot int) IndexState {
	switch {
	case v.Blocked(id).Has(bot):
		return URLOnly
	case answer.Properties == nil, answer.Fetch.CarriedOver, !v.Allowed(id).Has(bot):
		return Unknown
	case !answer.Served() && (answer.Refused() || v.singledOut[id].Has(bot) || answer.ServedElsewhere()):
		return Unknown
	case hasTags(answer.Properties) && v.Directives(answer.Properties).Excluded().Has(bot):
		return Noindex
	case v.redirect(id, bot) != 0:
		return Redirected
	case !answer.HasContent(), v.soft404s[id].Has(bot):
		return Failing
	case isNotRendered(answer, bot), v.shells[id].Has(bot):
		return Unknown
	case v.canonical(id, bot) != 0:
		return Canonicalized
	case v.BlanketMayHideNoindex(answer.Properties, bot):
		return Unknown
	}
	return Indexable
}

// Verdict is one URL as one bot meets it.
type Verdict struct {
	ID           site.ID
	URL          string
	Bot          int
	Crawl        CrawlState
	Group        string
	Rule         *robots.Line
	Status       int // 0 unless the bot may fetch the URL and it was fetched
	Index        IndexState
	Directives   []string
	Hidden       []string  // a blocked page's directives; nil when not checked
	HiddenSeen   time.Time // when, if that was in a previous run
	HiddenStatus int       // what the probe got for a blocked URL; 0 when not checked
	Title        string
	FetchedAs    string // the bot whose request gave this verdict; empty if there was none
	Target       string // of a redirect or canonical
	Reachable    bool
	Inlinks      int
	InSitemap    bool
	InList       bool      // the user named it, with --urls or --redirects
	Hits         *URLHits  // from the access logs; nil without them, and for a bot that they cannot show
	Note         lang.Text // why something was not checked, or what failed
}

// Status returns the HTTP status of a finding's URL, if one of its bots may fetch it and it was fetched.
func (a *Audit) Status(f *Finding) int {
	for answer := range a.view.Answers(f.id, f.Bots.And(a.view.Allowed(f.id))) {
		if !answer.Fetch.CarriedOver {
			return answer.Status
		}
	}
	return 0
}

// InSitemap reports whether a sitemap lists a finding's URL.
func (a *Audit) InSitemap(f *Finding) bool { return !a.view.listed.Get(f.id).IsEmpty() }

// isListed reports whether a URL has rows: any page in scope or in the logs, and a script, style or image if it is blocked.
func (v *view) isListed(id site.ID) bool {
	if v.isPage(id) {
		return v.WasRequested(id) || v.isOld(id) || v.InScope(v.URL(id))
	}
	return !v.Blocked(id).IsEmpty() && !v.usingResource(id).IsEmpty() || v.isOnlyLogged(id)
}

// usingResource returns the bots that read a page that uses a script, style or image.
func (v *view) usingResource(id site.ID) site.BotSet {
	return v.assets[id].Or(v.images[id]).Or(v.previewImages[id]).Or(v.feeds[id])
}

// IsPage reports whether a URL is a page in scope that the user did not leave out.
func (a *Audit) IsPage(id site.ID) bool { return a.view.isPageInScope(id) }

// Pages yields the URLs for which IsPage holds.
func (a *Audit) Pages() iter.Seq[site.ID] { return a.view.pagesInScope() }

// Listed returns the URLs that have verdicts, in alphabetical order.
func (a *Audit) Listed() []site.ID {
	ids := make([]site.ID, 0, a.view.Len())
	for id := range a.view.IDs() {
		if a.view.isListed(id) {
			ids = append(ids, id)
		}
	}
	a.view.SortByURL(ids)
	return ids
}

// URLs yields a verdict for each listed URL and each of the given bots.
// A verdict holds only until the next.
func (a *Audit) URLs(bots site.BotSet) iter.Seq[*Verdict] {
	return func(yield func(*Verdict) bool) {
		var verdict Verdict
		for _, id := range a.Listed() {
			for bot := range bots.All() {
				verdict = a.Verdict(id, bot)
				if !yield(&verdict) {
					return
				}
			}
		}
	}
}

// Verdict gathers what is known of a URL for a bot.
func (a *Audit) Verdict(id site.ID, bot int) Verdict {
	if a.inlinks == nil {
		a.inlinks = a.view.countInlinks()
	}
	v := a.view
	answer, answered := v.AnswerFor(id, bot)
	row := Verdict{
		ID: id, URL: v.URL(id), Bot: bot, Crawl: CrawlUnknown, Index: v.indexBy(id, answer, bot), Directives: []string{},
		Reachable: v.reach.At(id).Has(bot), Inlinks: a.inlinks.of(id, bot), InSitemap: v.listed.Get(id).Has(bot), InList: v.inList(id),
		Hits: v.hitsAt(id, bot),
	}
	if !v.isPage(id) {
		row.Reachable = v.usingResource(id).Has(bot)
	}
	if verdict, known := v.VerdictFor(row.URL, bot); known {
		row.Crawl, row.Group, row.Rule = CrawlStateOf(verdict), verdict.Group, verdict.Rule
	}
	if answered {
		v.addAnswer(&row, answer)
	}
	switch row.Index {
	case Redirected, Noindex: // a page with a refresh may carry noindex too
		row.Target = v.URL(v.redirect(id, bot))
	case Canonicalized:
		row.Target = v.URL(v.canonical(id, bot))
	}
	row.Note = v.noteOn(row, answer)
	return row
}

func (v *view) addAnswer(row *Verdict, answer graph.Answer) {
	directives := row.Directives
	if hasTags(answer.Properties) {
		directives = v.Directives(answer.Properties).Effective[row.Bot].Strings()
	}
	switch {
	case row.Crawl == Allowed && !answer.Fetch.CarriedOver:
		row.Status, row.Directives = answer.Status, directives
	case row.Crawl != Blocked:
		return
	case answer.Fetch.CarriedOver:
		row.Hidden, row.HiddenSeen = directives, answer.Fetch.At.Time()
	case answer.Answered():
		row.Hidden = directives
	}
	if row.Crawl == Blocked && !answer.Fetch.CarriedOver {
		row.HiddenStatus = answer.Status
	}
	if answer.HasContent() {
		row.Title = v.Response(answer).Title
	}
	row.FetchedAs = v.fetchedAs(answer.Fetch, row.Bot)
}

// fetchedAs names the bot itself, or a control token's crawler, if the request was sent with its User-Agent.
func (v *view) fetchedAs(fetch site.Fetch, bot int) string {
	self, settings := &v.requesters[bot], &v.Run.Settings
	if fetch.As == self.name || !fetch.For.Has(bot) {
		return fetch.As
	}
	sendsTheSame := func(other requester) bool { return other.name == fetch.As && other.userAgent == self.userAgent }
	if settings.UserAgent != "" || settings.Folder != "" || slices.ContainsFunc(v.requesters, sendsTheSame) {
		return self.name
	}
	return fetch.As
}

// requester is the name and User-Agent under which a bot's own requests are made.
type requester struct{ name, userAgent string }

func day(t time.Time) string { return t.Format(time.DateOnly) }
