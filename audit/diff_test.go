package audit_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/audit/lang"
	"botaudit/internal/sitetest"
	"botaudit/site"
)

func compare(t *testing.T, before, after *audit.Audit) *diff.Diff {
	t.Helper()
	d, err := diff.Compare(crawlOf(before), after)
	require.NoError(t, err)
	return d
}

func changes(d *diff.Diff) (lines []string) {
	for _, kind := range []diff.Change{diff.New, diff.Fixed, diff.NotRechecked} {
		for _, f := range d.Findings[kind] {
			lines = append(lines, string(kind)+" "+brief(d.After, f))
		}
	}
	return lines
}

func flips(d *diff.Diff) (lines []string) {
	for _, flip := range d.Flips {
		lines = append(lines, flip.Message(lang.English))
	}
	return lines
}

func TestDiff(t *testing.T) {
	t.Parallel()
	blockedA := routes{"/robots.txt": disallow("/a"), "/a": noindex}
	for _, c := range []struct {
		name          string
		site, change  routes
		before, after []option
		want, flips   []string
	}{
		{
			name: "a new rule", change: routes{"/robots.txt": disallow("/a")},
			want:  []string{"new blocked-but-linked /a:2"},
			flips: []string{"robots.txt line 2 (Disallow: /a) now blocks 1 URL that was indexable"},
		},
		{
			name: "a lifted rule", site: blockedA, change: routes{"/robots.txt": nil}, before: with(probing), after: with(probing),
			want:  []string{"new noindex-page /a", "fixed noindex-behind-disallow /a:2", "fixed blocked-but-linked /a:2"},
			flips: []string{"1 URL that line 2 (Disallow: /a) used to block is now noindex"},
		},
		{
			name: "a lifted rule whose linking page is blocked now", site: routes{"/robots.txt": disallow("/b"), "/a": linking("/b"), "/b": plain},
			change: routes{"/robots.txt": disallow("/a"), "/sitemap.xml": sitemap("/b")},
			want:   []string{"new blocked-but-linked /a:2", "new sitemap-orphan /b", "fixed blocked-but-linked /b:2"},
			flips: []string{
				"robots.txt line 2 (Disallow: /a) now blocks 1 URL that was indexable", "1 URL that line 2 (Disallow: /b) used to block is now indexable",
			},
		},
		{
			name: "a lifted rule whose URL is past the cap", site: blockedA, change: routes{"/robots.txt": nil}, before: with(maxURLs(1)), after: with(maxURLs(1)),
			want:  []string{"not-rechecked blocked-but-linked /a:2"},
			flips: []string{"1 URL that line 2 (Disallow: /a) used to block is now open, and still needs a fetch"},
		},
		{name: "a removed link to a blocked URL", site: blockedA, change: routes{"/": plain}, want: []string{"fixed blocked-but-linked /a:2"}},
		{name: "a removed broken link", site: routes{"/a": status(404)}, change: routes{"/": plain}, want: []string{"fixed broken-link /a"}},
		{name: "a page that lost its links keeps its findings", site: routes{"/a": tagged("noindx")}, change: routes{"/": plain}},
		{
			name: "a page that fails", site: routes{"/a": sitetest.Page(sitetest.Meta("noindx"), sitetest.Links("/gone"))}, change: routes{"/a": status(501)},
			want:  []string{"new broken-link /a", "not-rechecked directive-invalid /a", "not-rechecked broken-link /gone"},
			flips: []string{"1 URL went from indexable to failing"},
		},
		{
			name: "a failed night", site: routes{"/robots.txt": text(anyBot + "Disalow: /a")}, change: routes{"/robots.txt": status(500)},
			want: []string{"new robots-unreachable /robots.txt", "not-rechecked blocked-but-linked /a:2", "not-rechecked misspelled-field /robots.txt:2"},
		},
		{
			name:   "an unreachable sitemap",
			site:   routes{"/robots.txt": disallow("/x"), "/sitemap.xml": sitemap("/x1/", "/b", "/gone"), "/b": linking("/x/2")},
			change: routes{"/sitemap.xml": status(501)},
			want: []string{
				"not-rechecked blocked-in-sitemap /x1/:2", "not-rechecked blocked-but-linked /x/2:2", "not-rechecked prefix-overreach /x1/:2",
				"not-rechecked broken-link /gone", "not-rechecked sitemap-orphan /b",
			},
		},
		{
			name:   "a fixed sitemap beside one that is always missing",
			site:   routes{"/robots.txt": text(anyBot + "Disallow: /x\nSitemap: {origin}/1.xml\nSitemap: {origin}/2.xml"), "/1.xml": sitemap("/x")},
			change: routes{"/1.xml": sitemap("/a")}, want: []string{"fixed blocked-in-sitemap /x:2"},
		},
		{
			name:   "comments and order",
			site:   routes{"/robots.txt": text(anyBot + "Allow: /a/b\nDisalow: /a\nUser-agent: GPTBot\nUser-agent: bingbot\nAllow: /")},
			change: routes{"/robots.txt": text("# \xd0\xc2\nUser-agent: bingbot\nUser-agent: GPTBot\nAllow: /\n\n" + anyBot + "Disalow: /a # old\n" + anyBot + " Allow: /a/b")},
		},
		{name: "other bots", site: routes{"/a": plain.With("X-Robots-Tag", "bingbot: noindex")}, before: with(bots("bingbot", "gptbot")), after: with(bots("gptbot", "googlebot"))},
		{name: "the same bots in another order", site: routes{"/a": plain.With("X-Robots-Tag", "bingbot: noindex")}, before: with(bots("bingbot", "gptbot")), after: with(bots("gptbot", "bingbot"))},
		{name: "a bot that opens a page to the audit", site: blockedA, after: with(bots("googlebot", "adsbot-google"))},
		{name: "probing", site: blockedA, after: with(probing)},
		{name: "a new intent", site: routes{"/a": noindex}, after: with(mustIndex("/a"))},
		{name: "a raised cap", site: routes{"/a": noindex, "/sitemap.xml": sitemap("/b"), "/b": plain}, before: with(maxURLs(2))},
		{name: "a new exclusion", site: blockedA, after: with(exclude("/a")), want: []string{"not-rechecked blocked-but-linked /a:2"}},
		{name: "a dropped exclusion", site: blockedA, before: with(exclude("/a"))},
		{name: "following nofollow", site: routes{"/": sitetest.Page("", nofollowToA), "/robots.txt": disallow("/a")}, after: with(following)},
		{name: "rendering", site: routes{"/a": headed(script(addNoindex))}, after: with(rendering)},
		{
			name: "no more rendering", site: routes{"/a": headed(script(addNoindex))}, before: with(rendering),
			want: []string{"not-rechecked js-adds-noindex /a", "not-rechecked noindex-page /a"},
		},
		{
			name: "one bot of two", change: routes{"/a": plain.With("X-Robots-Tag", "bingbot: noindex")}, before: with(bots("googlebot", "bingbot")), after: with(bots("googlebot", "bingbot")),
			want: []string{"new noindex-page /a bingbot"}, flips: []string{"1 URL went from indexable to noindex"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := serve(t, c.site)
			before := f.audit(c.before...)
			f.Change(c.change)
			d := compare(t, before, f.audit(c.after...))
			assert.Equal(t, c.want, changes(d))
			assert.Equal(t, c.flips, flips(d))
		})
	}
}

func TestAFindingThatGrowsGraverIsNew(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/": linking("/a", "/c"), "/a": headed(canonical("/b")), "/b": redirect("/c"), "/c": plain})
	warned := f.audit()
	f.Change(routes{"/b": redirect("/a")})
	looping := f.audit()
	assert.Contains(t, changes(compare(t, warned, looping)), "new canonical-to-redirect /a")
	assert.Empty(t, compare(t, looping, warned).Findings[diff.New])
}

func TestASideOriginWithoutRulesFixesNothing(t *testing.T) {
	t.Parallel()
	side := sitetest.Serve(t, routes{"/robots.txt": disallow("/x")})
	f := serve(t, routes{"/": linking(side.URL + "/x")})
	allow := func(s *site.Settings) { s.AllowHosts = []string{side.URL} }
	before := f.audit(allow)
	side.Change(routes{"/robots.txt": status(500)})
	assert.Equal(t, []string{"new robots-unreachable " + side.URL + "/robots.txt", "not-rechecked blocked-but-linked " + side.URL + "/x:2"},
		changes(compare(t, before, f.audit(allow))))
}

func TestADraftIsJudgedWithoutARequest(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/robots.txt": disallow("/x/"), "/": linking("/a", "/b", "/x/1", "/x/2"), "/a": noindex, "/b": linking("/gone")})
	before := f.audit()
	requests, drafted := len(f.Log()), *crawlOf(before)
	drafted.Settings.Draft = []byte(disallow("/a", "/b").Body)
	d := compare(t, before, judge(t, &drafted))

	assert.Len(t, f.Log(), requests)
	assert.Equal(t, []string{
		"new noindex-behind-disallow /a:2", "new blocked-but-linked /a:2", "new blocked-but-linked /b:3",
		"fixed blocked-but-linked /x/1:2", "fixed blocked-but-linked /x/2:2", "not-rechecked broken-link /gone", "not-rechecked noindex-page /a",
	}, changes(d))
	assert.Equal(t, []string{
		"robots.txt line 3 (Disallow: /b) now blocks 1 URL that was indexable",
		"2 URLs that line 2 (Disallow: /x/) used to block are now open, and still need a fetch",
		"robots.txt line 2 (Disallow: /a) now blocks 1 URL that was noindex",
	}, flips(d))
	assert.Contains(t, d.RobotsDiff, "-Disallow: /x/\n+Disallow: /a\n")
	assert.Contains(t, english(d.After.Unchecked()), "2 URLs that the bot can reach were not fetched")
	assert.Contains(t, english(d.After.Conditions()), "A draft robots.txt")
}

func TestADraftThatHidesABrokenLinkDoesNotFixIt(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/robots.txt": disallow("/x/"), "/": linking("/gone", "/x/1")})
	before := f.audit(bots("googlebot", "gptbot"))
	under := func(draft string) []string {
		drafted := *crawlOf(before)
		drafted.Settings.Draft = []byte(draft)
		return changes(compare(t, before, judge(t, &drafted)))
	}
	assert.Equal(t, []string{"new site-blocked /:4 gptbot", "not-rechecked blocked-but-linked /x/1:2 gptbot", "not-rechecked broken-link /gone gptbot"},
		under(anyBot+"Disallow: /x/\nUser-agent: GPTBot\nDisallow: /\n"))
	assert.Equal(t, []string{"new blocked-but-linked /gone:2", "fixed blocked-but-linked /x/1:2", "not-rechecked broken-link /gone"}, under(disallow("/gone").Body))
}

func TestCarriedOverEvidenceKeepsItsDateNightAfterNight(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/a": noindex})
	last := f.audit()
	f.Change(routes{"/robots.txt": disallow("/a")})
	for night := range 3 {
		a := f.audit()
		assert.Contains(t, first(t, a, "noindex-behind-disallow").Message(lang.English), "last seen on 2030-03-01")
		assert.Equal(t, night == 0, slices.Contains(changes(compare(t, last, a)), "new noindex-behind-disallow /a:2"))
		assert.Equal(t, []string{"noindex"}, f.verdict(a, "/a", 0).Hidden)
		last = a
		if night == 1 {
			f.Change(routes{"/": plain})
		}
	}
	assert.Len(t, f.Requests("/a"), 1)

	f.Change(routes{"/robots.txt": nil})
	assert.Contains(t, changes(compare(t, last, f.audit())), "fixed noindex-behind-disallow /a:2")
}

// A format-1 run holds the first bot's answers for all bots, so the baseline here is crawled before the site tells them apart.
func TestTheRunAfterAFormat1BaselineReportsOnlyChangesOfTheSite(t *testing.T) {
	t.Parallel()
	forBing := func(reply, others sitetest.Reply) http.Handler { return sitetest.ByAgent("bingbot", reply, others) }
	home := linking("/a", "/b")
	for name, c := range map[string]struct {
		change      routes
		want, flips []string
	}{
		"a refused bot":               {change: routes{"/": forBing(status(403), home)}},
		"a refused robots.txt":        {change: routes{"/robots.txt": forBing(status(403), disallow("/x"))}},
		"a bot's own noindex":         {change: routes{"/a": forBing(noindex, plain)}},
		"a bot's own links":           {change: routes{"/a": forBing(linking("/gone"), plain)}},
		"a canonical's lang":          {change: routes{"/b": headed(`<link rel="canonical" lang="en" href="/a">`)}},
		"a blocked srcset image":      {change: routes{"/a": sitetest.Page("", `<img srcset="/x.png 2x">`)}},
		"a blocked feed":              {change: routes{"/a": headed(`<link rel="alternate" type="application/atom+xml" href="/x.atom">`)}},
		"a new blocked script":        {routes{"/a": headed(`<script src="/x.js"></script>`)}, []string{"new blocked-resource /x.js:2"}, nil},
		"a newly blocked image":       {routes{"/robots.txt": disallow("/x", "/y"), "/a": sitetest.Page("", `<img src="/y.png">`)}, []string{"new blocked-resource /y.png:3"}, nil},
		"a new noindex for all":       {routes{"/a": noindex}, []string{"new noindex-page /a", "new canonical-to-noindex /b"}, []string{"1 URL went from indexable to noindex"}},
		"a new link beside a refusal": {routes{"/": forBing(status(403), home), "/a": linking("/gone")}, []string{"new broken-link /gone googlebot"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := serve(t, routes{"/": home, "/b": headed(canonical("/a")), "/robots.txt": disallow("/x")})
			baseline := diff.Baseline{Crawl: crawlOf(f.audit(bots("googlebot", "bingbot"))), Format1: true}
			f.Change(c.change)
			d, err := baseline.Compare(f.audit(bots("googlebot", "bingbot")))
			require.NoError(t, err)
			assert.ElementsMatch(t, c.want, changes(d))
			assert.Equal(t, c.flips, flips(d))
		})
	}
}
