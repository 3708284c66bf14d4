package audit

import (
	"slices"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// RunBasis is what all the findings of a run rest on. With a finding's Basis, it is
// enough to ask any later run about that finding, even after this one has been pruned.
type RunBasis struct {
	Bots           []string
	FollowNofollow bool
	Complete       bool
	SawAllLinks    bool
	GivenSitemaps  []string
	SitemapReaders map[string][]string // the names of the bots that read each sitemap
}

// Basis is what a run saw of the URLs that one finding rests on.
type Basis struct {
	Page        PageBasis
	IsFile      bool        // the finding is about a robots.txt or a sitemap
	Targets     []PageBasis // where its redirects, canonicals or alternates lead
	HasSources  bool        // links are part of the evidence
	Sources     []PageBasis // a sample of the linking pages
	SourceCount int
	Compared    []string // the bots whose answers the finding compares
}

// PageBasis is how much a run knew of one URL.
type PageBasis struct {
	URL              string
	Covered          bool // it was in scope
	Reached          bool // by a link or a sitemap
	Requested        bool // in that run, and not carried over from a previous one
	HasAnswer        bool // from that run, or carried over
	HasContent       bool
	Blocked          bool
	DependsOnScripts bool
}

// Equal reports whether two bases say the same.
func (b Basis) Equal(c Basis) bool {
	return b.Page == c.Page && b.IsFile == c.IsFile && slices.Equal(b.Targets, c.Targets) && b.HasSources == c.HasSources &&
		slices.Equal(b.Sources, c.Sources) && b.SourceCount == c.SourceCount && slices.Equal(b.Compared, c.Compared)
}

// RunBasis returns what all of the audit's findings rest on.
func (a *Audit) RunBasis() RunBasis {
	v, readers := a.view, map[string][]string{}
	for s := range v.Sitemaps() {
		if !s.Entries.IsEmpty() || s.Problem == site.SitemapOK {
			readers[s.URL] = append(readers[s.URL], a.BotNames(v.SitemapReaders(s))...)
		}
	}
	return RunBasis{
		Bots: a.BotNames(v.All), FollowNofollow: a.Settings.FollowNofollow, Complete: v.summary.Complete(), SawAllLinks: v.sawAllLinks(),
		GivenSitemaps: a.Settings.Sitemaps, SitemapReaders: readers,
	}
}

// BasisOf returns what one of the audit's findings rests on for some bots. An empty set stands for all.
func (a *Audit) BasisOf(f *Finding, bots site.BotSet) Basis {
	v := a.view
	if bots.IsEmpty() {
		bots = v.All
	}
	b := Basis{Page: v.pageBasis(f.URL, bots), IsFile: f.id == 0, HasSources: f.Sources != nil}
	for _, id := range slices.Concat(f.via, []site.ID{f.target}) {
		if id != 0 {
			b.Targets = append(b.Targets, v.pageBasis(v.URL(id), bots))
		}
	}
	if f.Sources != nil {
		b.SourceCount = f.Sources.Count
		for _, url := range f.Sources.Sample {
			b.Sources = append(b.Sources, v.pageBasis(url, bots))
		}
	}
	if f.ComparesBots() {
		b.Compared = v.names(v.servedAt(f.URL, b.IsFile))
	}
	return b
}

func (v *view) pageBasis(url string, bots site.BotSet) PageBasis {
	id := v.Find(url)
	page := PageBasis{
		URL: url, Covered: v.covers(url), Reached: v.reach.At(id).Overlaps(bots), Requested: v.Requested(id).Overlaps(bots),
		Blocked: v.Blocked(id).Overlaps(bots), DependsOnScripts: v.dependsOnScripts(id),
	}
	for answer := range v.Answers(id, bots) {
		page.HasAnswer, page.HasContent = true, page.HasContent || answer.HasContent()
	}
	return page
}

// servedAt returns the bots whose own request for a page, a robots.txt or a sitemap succeeded.
func (v *view) servedAt(url string, isFile bool) (bots site.BotSet) {
	if !isFile {
		id := v.Find(url)
		return v.BotsWhose(id, v.OwnRequests(id), func(a graph.Answer) bool { return a.Served() && !a.Fetch.CarriedOver })
	}
	if origin := weburl.Origin(url); url == origin+"/robots.txt" {
		return v.botsServedRobots(origin)
	}
	for sitemap := range v.Sitemaps() {
		if sitemap.URL == url && !isUnread(sitemap) {
			bots = bots.Or(sitemap.AskedBy)
		}
	}
	return bots
}

// PastFinding is a finding of a previous run, in a form that outlives the run. It lacks the finding's own wording.
type PastFinding struct {
	Key      Key
	Bots     []string // empty when the finding is about a file, whoever reads it
	Severity Severity
	Rule     PastRule
	Evidence string
	Basis    Basis
}

// PastRule is a line of a previous run's robots.txt. The zero value is no line.
type PastRule struct {
	Number int
	Text   string
}

// PastRuleOf keeps what reports show of a line, which may be nil.
func PastRuleOf(line *robots.Line) PastRule {
	if line == nil {
		return PastRule{}
	}
	return PastRule{line.Number, line.Text}
}

// Restore turns a past finding into a Finding, under this audit's bots and acceptances. It returns false if the finding
// no longer applies, because its check, its bots or its declared pattern is gone. The caller sets the Rule.
func (a *Audit) Restore(past PastFinding) (*Finding, bool) {
	at := slices.IndexFunc(checks, func(c *Check) bool { return c.ID == past.Key.Check })
	bots := a.view.botsNamed(past.Bots)
	if at < 0 || bots.IsEmpty() && len(past.Bots) > 0 || !a.view.stillDeclares(past.Key) {
		return nil, false
	}
	f := &Finding{Check: checks[at], URL: past.Key.URL, Evidence: past.Evidence, Bots: bots, Severity: past.Severity, subject: past.Key.Subject}
	if past.Basis.HasSources {
		f.Sources = &Sources{Count: past.Basis.SourceCount}
		for _, source := range past.Basis.Sources {
			f.Sources.Sample = append(f.Sources.Sample, source.URL)
		}
	}
	return f, accept(a.Run, []*Finding{f}) == nil
}

// stillDeclares reports whether the pattern behind a finding about declared intent is still in the settings.
func (v *view) stillDeclares(key Key) bool {
	switch key.Check {
	case "must-index-violated":
		return v.mustIndex.Match(key.URL)
	case "must-not-index-violated":
		return v.mustNotIndex.Match(key.URL)
	case "expectation-unmatched":
		return slices.ContainsFunc(slices.Concat(v.mustIndex, v.mustNotIndex), func(p weburl.Pattern) bool { return p.Text == key.Subject })
	}
	return true
}

func (v *view) botsNamed(names []string) site.BotSet {
	return v.Where(func(b site.Bot) bool { return slices.Contains(names, b.Name()) })
}
