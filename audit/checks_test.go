package audit_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/audit/lint"
	"botaudit/internal/sitetest"
	"botaudit/robots"
	"botaudit/site"
)

// pair is a site on which a check fires once, and a small change after which it does not.
type pair struct {
	want        string // as brief writes it
	fires, miss routes
	options     []option
}

func with(options ...option) []option { return options }

const (
	anyBot      = "User-agent: *\n"
	german      = `<link rel="alternate" hreflang="de" href="{origin}/x/de">`
	nofollowToA = `<a rel="nofollow" href="/a">a</a>`
	addNoindex  = `document.head.insertAdjacentHTML("beforeend", '<meta name="robots" content="noindex">')`
	addLink     = `document.body.insertAdjacentHTML("beforeend", '<a href="/b">b</a>')`
)

var pairs = slices.Concat(corePairs, canonicalPairs, sitemapPairs, linkPairs, trapPairs, contentPairs)

var corePairs = []pair{
	{"auditor-refused /a", routes{"/a": status(403)}, routes{"/a": status(404)}, nil},
	{"bot-refused /a", routes{"/a": sitetest.ByAgent("Googlebot", status(403), plain)}, routes{"/a": status(403)}, nil},
	{"bot-refused /a", routes{"/a": sitetest.ByAgent("Googlebot", status(404), plain)}, routes{"/a": sitetest.ByAgent("Googlebot", status(403), redirect("/login"))}, nil},
	{"bot-refused /a gptbot", routes{"/a": sitetest.ByAgent("GPTBot", status(402), plain)}, routes{"/a": sitetest.ByAgent("GPTBot", status(429), plain)}, with(bots("googlebot", "gptbot"))},
	{"bot-refused /robots.txt", routes{"/robots.txt": sitetest.ByAgent("Googlebot", status(501), text(""))}, routes{"/robots.txt": status(501)}, nil},
	{"bot-refused /sitemap.xml gptbot", routes{"/sitemap.xml": sitetest.ByAgent("GPTBot", status(403), sitemap("/a"))}, routes{"/sitemap.xml": status(403)}, with(bots("googlebot", "gptbot"))},
	{"served-differently /a", routes{"/a": sitetest.ByAgent("Mobile", noindex, plain)}, routes{"/a": sitetest.ByAgent("Mobile", linking("/"), plain)}, with(bots("googlebot", "gptbot"))},
	{
		"served-differently /a gptbot", routes{"/a": sitetest.ByAgent("GPTBot", redirect("/"), plain)},
		routes{"/a": sitetest.ByAgent("GPTBot", redirect("/?state=1"), redirect("/?state=2"))}, with(bots("googlebot", "bingbot", "gptbot")),
	},
	{"served-differently /a", routes{"/a": sitetest.ByAgent("GPTBot", headed(canonical("/")), plain)}, routes{"/a": sitetest.ByAgent("GPTBot", headed(canonical("/a")), plain)}, with(bots("googlebot", "gptbot"))},
	{"served-differently /a", routes{"/a": sitetest.ByAgent("GPTBot", tagged("nosnippet"), noindex)}, routes{"/a": sitetest.ByAgent("GPTBot", sitetest.Page("", "<p>"+sitetest.Meta("noindex")), noindex)}, with(bots("googlebot", "gptbot"))},
	{
		"served-differently /robots.txt", routes{"/robots.txt": sitetest.ByAgent("GPTBot", disallow("/x"), disallow("/y"))},
		routes{"/robots.txt": sitetest.ByAgent("GPTBot", text("# hello\n"+disallow("/y").Body), disallow("/y"))}, with(bots("googlebot", "gptbot")),
	},
	{"site-blocked /:2", routes{"/robots.txt": disallow("/")}, routes{"/robots.txt": disallow("/a")}, nil},
	{"site-blocked /a:2", routes{"/robots.txt": disallow("/a"), "/": redirect("/a")}, routes{"/": redirect("/b"), "/b": plain}, nil},
	{"start-page-noindex /", routes{"/": plain.With("X-Robots-Tag", "googlebot: none")}, routes{"/": plain.With("X-Robots-Tag", "bingbot: none")}, nil},

	{"must-index-violated /a", routes{"/a": noindex}, routes{"/a": tagged("nofollow")}, with(mustIndex("/a"))},
	{"must-index-violated /a", routes{"/a": redirect("/b"), "/b": plain, "/a2": plain}, routes{"/a": redirect("/a2")}, with(mustIndex("/a"))},
	{"must-not-index-violated /a:2", routes{"/robots.txt": disallow("/a"), "/a": noindex}, routes{"/robots.txt": nil}, with(mustNotIndex("/a"), probing)},
	{"must-not-index-violated /a", nil, routes{"/a": status(401)}, with(mustNotIndex("/a"))},
	{"expectation-unmatched /", nil, routes{"/": linking("/b")}, with(mustIndex("/b"))},
	{"remove-at-launch /", routes{"/": plain.With("X-Robots-Tag", "noindex")}, routes{"/": noindex}, with(staging)},
	{"staging-url-leaked http://localhost:3000/a", routes{"/": linking("http://localhost:3000/a")}, routes{"/": linking("http://localhost.example/a")}, nil},

	{"noindex-behind-disallow /a:2", routes{"/robots.txt": disallow("/a"), "/a": noindex}, routes{"/a": tagged("nofollow")}, with(probing)},
	{"blocked-but-linked /a:2", routes{"/robots.txt": disallow("/a")}, routes{"/": sitetest.Page("", nofollowToA)}, nil},
	{"blocked-resource /x/s.js:2", routes{"/robots.txt": disallow("/x/"), "/a": headed(`<script src="/x/s.js"></script>`)}, routes{"/robots.txt": disallow("/x/", "/a")}, nil},
	{
		"blocked-resource /x/i.png:2", routes{"/robots.txt": disallow("/x/"), "/a": sitetest.Page("", `<img src="/x/i.png">`)},
		routes{"/robots.txt": text(anyBot + "Disallow: /x/\nUser-agent: Googlebot-Image\nAllow: /x/")}, nil,
	},

	{"hreflang-to-blocked /a:2", routes{"/robots.txt": disallow("/x/"), "/a": headed(german), "/x/de": plain}, routes{"/robots.txt": disallow("/x/fr")}, nil},
	{"hreflang-to-blocked /a:2", routes{
		"/robots.txt": disallow("/x/"), "/x/de": plain,
		"/sitemap.xml": text(`<urlset xmlns:x="h"><url><x:link rel="alternate" hreflang="de" href="{origin}/x/de"/><loc>{origin}/a</loc></url></urlset>`),
	}, routes{"/robots.txt": disallow("/x/fr")}, nil},
	{"hreflang-to-noindex /a", routes{"/a": headed(german), "/x/de": noindex}, routes{"/a": headed(german + sitetest.Meta("noindex"))}, nil},
	{"redirect-to-blocked /a:2", routes{"/robots.txt": disallow("/x"), "/a": redirect("/b"), "/b": redirect("/x")}, routes{"/b": redirect("/")}, nil},
	{
		"noindex-with-canonical /a", routes{"/a": headed(canonical("/") + sitetest.Meta("noindex"))},
		routes{"/a": headed(canonical("/") + sitetest.Meta("noindex") + `<meta http-equiv="refresh" content="0; url=/">`)}, nil,
	},

	{
		"exposed-by-named-group /a:2", routes{"/robots.txt": text(anyBot + "Disallow: /a\nUser-agent: Googlebot\nAllow: /")},
		routes{"/robots.txt": text(anyBot + "Disallow: /a\nUser-agent: Googlebot\nAllow: /a")}, nil,
	},
	{"prefix-overreach /about:2", routes{"/robots.txt": disallow("/a"), "/": linking("/about")}, routes{"/": linking("/a", "/a/b", "/a.html", "/a?b")}, nil},
	{"case-mismatch /A:2", routes{"/robots.txt": disallow("/a"), "/": linking("/A"), "/A": plain}, routes{"/A": redirect("/a")}, nil},

	{"conflicting-directives /a", routes{"/a": tagged("index").With("X-Robots-Tag", "noindex")}, routes{"/a": tagged("index").With("X-Robots-Tag", "googlebot: noindex")}, nil},
	{"conflicting-directives /a", routes{"/a": headed(canonical("/a") + canonical("/"))}, routes{"/a": headed(canonical("/") + canonical("{origin}/"))}, nil},
	{"page-expired /a", routes{"/a": tagged("unavailable_after: 2030-02-28")}, routes{"/a": tagged("unavailable_after: 2030-03-09")}, nil},
	{"directive-invalid /a", routes{"/a": tagged("no-index")}, routes{"/a": tagged("NOINDEX, max-snippet: -1")}, nil},
	{"directive-invalid /a", routes{"/a": headed(`<meta name="robot" content="noindex">`)}, routes{"/a": headed(`<meta name="googlebot-news" content="noindex">`)}, nil},
	{"directive-obsolete /a", routes{"/a": tagged("noodp")}, routes{"/a": tagged("noarchive")}, nil},
	{"directive-misplaced /a", routes{"/a": sitetest.Page("", sitetest.Meta("noindex"))}, routes{"/a": sitetest.Page("", "<!--"+sitetest.Meta("noindex")+"-->")}, nil},
	{"noindex-page /a", routes{"/a": noindex}, routes{"/robots.txt": disallow("/a")}, with(probing)},
	{"nofollow-page /a", routes{"/a": tagged("none")}, routes{"/a": noindex}, nil},

	{"js-adds-noindex /a", routes{"/a": headed(script(addNoindex))}, routes{"/a": headed(sitetest.Meta("noindex") + script(addNoindex))}, with(rendering)},
	{
		"js-removes-noindex /a", routes{"/a": headed(sitetest.Meta("noindex") + script(`document.querySelector("meta").remove()`))},
		routes{"/a": headed(sitetest.Meta("noindex") + script(`document.querySelector("meta").content = "none"`))}, with(rendering),
	},
	{
		"js-changes-canonical /a", routes{"/a": headed(canonical("/a") + script(`document.querySelector("link").href = "/"`))},
		routes{"/a": headed(script(`document.head.insertAdjacentHTML("beforeend", '` + canonical("/a") + `')`))}, with(rendering),
	},
	{"only-via-javascript /b", routes{"/": sitetest.Page("", script(addLink)), "/b": plain}, routes{"/sitemap.xml": sitemap("/b")}, with(rendering)},
	{
		"empty-after-rendering /a", routes{"/robots.txt": disallow("/api"), "/a": loadingPage, "/api": text("The product.")},
		routes{"/robots.txt": disallow("/other")}, with(rendering),
	},
	{"empty-without-javascript /a", routes{"/a": loadingPage}, routes{"/a": sitetest.Page("", menu+"Loading…"+script(""))}, with(bots("gptbot"))},
	{
		"resource-too-large /a", routes{"/a": headed(`<script src=/s.js></script>`), "/s.js": text(strings.Repeat(" ", robots.ShortPageLimit+1))},
		routes{"/s.js": text(strings.Repeat(" ", robots.ShortPageLimit))}, with(rendering),
	},

	{"broken-link /a", routes{"/a": status(410)}, routes{"/robots.txt": disallow("/a")}, with(probing)},
	{"redirect-loop /a", routes{"/a": redirect("/b"), "/b": redirect("/a")}, routes{"/b": redirect("/")}, nil},
	{"page-too-large /a", routes{"/a": text(strings.Repeat("x", robots.ShortPageLimit+1))}, routes{"/a": text(strings.Repeat("x", robots.ShortPageLimit))}, nil},

	{"only-via-blocked /b", routes{"/robots.txt": disallow("/a"), "/a": linking("/b"), "/b": plain}, routes{"/sitemap.xml": sitemap("/b")}, with(probing)},
	{"only-via-blocked /b", routes{"/robots.txt": disallow("/a"), "/a": linking("/b"), "/b": plain}, routes{"/b": noindex}, with(probing)},
	{"only-via-nofollow /a", routes{"/": sitetest.Page("", nofollowToA)}, routes{"/": sitetest.Page("", nofollowToA+sitetest.Links("/b")), "/b": linking("/a")}, nil},
	{"sitemap-orphan /b", routes{"/sitemap.xml": sitemap("/a", "/b"), "/b": plain}, routes{"/a": linking("/b")}, nil},

	{"robots-unreachable /robots.txt", routes{"/robots.txt": status(500)}, routes{"/robots.txt": status(403)}, nil},
}

func (p pair) id() string { return strings.Fields(p.want)[0] }

func TestEachCheckFiresAndLetsANearMissPass(t *testing.T) {
	t.Parallel()
	for _, p := range pairs {
		t.Run(p.id(), func(t *testing.T) {
			t.Parallel()
			f := serve(t, p.fires)
			a := f.audit(p.options...)
			assert.Equal(t, []string{p.want}, found(a, p.id()))
			assertWorded(t, a)

			f.Change(p.miss)
			f.previous = nil
			assert.Empty(t, found(f.audit(p.options...), p.id()), "the near miss")
		})
	}
}

func assertWorded(t *testing.T, a *audit.Audit) {
	t.Helper()
	for _, f := range a.Findings {
		for _, l := range []lang.Language{lang.English, lang.Chinese} {
			assert.NotContains(t, f.Message(l)+f.Fix(l), "%!", f.Check.ID)
		}
	}
}

// testedAlone is the checks whose cases do not fit a pair, since they need a folder or fire on several pages at once.
var testedAlone = []string{"canonical-to-home", "robots-misplaced"}

func TestEachCheckHasAPair(t *testing.T) {
	for _, check := range audit.Checks() {
		if slices.ContainsFunc(lint.Checks(), func(c *lint.Check) bool { return c.ID == check.ID }) {
			continue // its cases are in package lint
		}
		if check.NeedsLogs() {
			continue // its cases are in logs_test.go
		}
		if slices.Contains(testedAlone, check.ID) || slices.ContainsFunc(mapPairs, func(p mapPair) bool { return p.id() == check.ID }) {
			continue
		}
		assert.True(t, slices.ContainsFunc(pairs, func(p pair) bool { return p.id() == check.ID }), "add %s to pairs", check.ID)
	}
}

func TestSeverityExceptions(t *testing.T) {
	t.Parallel()
	named := func(bot string) routes { return routes{"/robots.txt": text("User-agent: " + bot + "\nDisallow: /")} }
	for _, c := range []struct {
		name, id, bot string
		pages         routes
		want          audit.Severity
	}{
		{"one members' page", "auditor-refused", "googlebot", routes{"/a": status(401)}, audit.Warning},
		{"a refused start page", "auditor-refused", "googlebot", routes{"/": status(401)}, audit.Error},
		{"a firewall", "auditor-refused", "googlebot", routes{"/a": status(403).With("Cf-Mitigated", "challenge")}, audit.Error},
		{"search bot by name", "site-blocked", "baiduspider", named("Baiduspider"), audit.Error},
		{"AI search bot by name", "site-blocked", "perplexitybot", named("PerplexityBot"), audit.Notice},
		{"AI search bot by *", "site-blocked", "perplexitybot", named("*"), audit.Error},
		{"AI training bot by *", "site-blocked", "gptbot", named("*"), audit.Notice},
		{"noindex for an AI training bot", "start-page-noindex", "gptbot", routes{"/": noindex}, audit.Notice},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := first(t, serve(t, c.pages).audit(bots(c.bot)), c.id)
			assert.Equal(t, c.want, f.Severity)
			assert.NotEmpty(t, f.Check.Exception, "the docs say so")
		})
	}
}

func TestAFindingCarriesItsEvidence(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{
		"/robots.txt": disallow("/x"), "/x": noindex, "*": linking("/x", "/x"),
		"/": sitetest.Page("", `<a href="/x">Old prices</a>`+sitetest.Links("/1", "/22", "/333", "/4444", "/55555", "/666666")),
	})
	finding := first(t, f.audit(probing), "noindex-behind-disallow")
	assert.Equal(t, "Disallow: /x", finding.Rule.Text)
	assert.Equal(t, sitetest.Meta("noindex"), finding.Evidence)
	assert.Equal(t, 7, finding.Sources.Count)
	assert.Equal(t, []string{f.URL + "/", f.URL + "/1", f.URL + "/22", f.URL + "/333", f.URL + "/4444"}, finding.Sources.Sample)
	assert.Equal(t, "Old prices", finding.Sources.Anchor)
}

func TestAnUncheckedPageSatisfiesNoIntent(t *testing.T) {
	t.Parallel()
	a := serve(t, routes{"/a": noindex}).audit(mustNotIndex("/a"), maxURLs(1))
	assert.Contains(t, first(t, a, "must-not-index-violated").Message(lang.English), "was not checked")
}

func TestAcceptances(t *testing.T) {
	t.Parallel()
	crawl := crawlOf(serve(t, routes{"/": linking("/old/1", "/new"), "*": status(http.StatusGone)}).audit())
	for _, c := range []struct {
		name       string
		acceptance site.Acceptance
		open       []string
		lapsed     bool
	}{
		{"by id", site.Acceptance{ID: "Broken-Link"}, nil, false},
		{"by pattern", site.Acceptance{ID: "broken-link", URL: "/old/"}, []string{"broken-link /new"}, false},
		{"of another id", site.Acceptance{ID: "crawl-trap"}, []string{"broken-link /new", "broken-link /old/1"}, false},
		{"until later", site.Acceptance{ID: "broken-link", Expires: firstNight.Add(1)}, nil, false},
		{"expired", site.Acceptance{ID: "broken-link", Expires: firstNight}, []string{"broken-link /new", "broken-link /old/1"}, true},
	} {
		crawl.Settings.Accept = []site.Acceptance{c.acceptance}
		a := judge(t, crawl)
		assert.Len(t, a.Findings, 2, "accepted findings stay listed")
		assert.Equal(t, c.open, problems(a), c.name)
		assert.Equal(t, site.Tally{Warnings: len(c.open)}, audit.Count(a.Findings), c.name)
		assert.Equal(t, c.lapsed, strings.Contains(english(a.Conditions()), "broken-link expired on 2030-03-01"), c.name)
	}

	settings := crawl.Settings
	settings.Accept = []site.Acceptance{{ID: "broken-links"}}
	assert.ErrorContains(t, audit.Validate(settings), "did you mean broken-link?")
	settings.Accept = []site.Acceptance{{ID: "broken-link", URL: "old/"}}
	assert.ErrorContains(t, audit.Validate(settings), "can match no URL")
}
