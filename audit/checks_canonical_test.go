package audit_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/internal/sitetest"
	"botaudit/site"
)

func canonicalTo(href string) sitetest.Reply { return headed(canonical(href)) }

func titled(title, head string) sitetest.Reply {
	return text("<!doctype html><title>" + title + "</title>" + head + "<p>All about " + title)
}

var canonicalPairs = []pair{
	{"canonical-to-blocked /a:2", routes{"/robots.txt": disallow("/x"), "/a": canonicalTo("/b"), "/b": redirect("/x")}, routes{"/b": plain}, nil},
	{"canonical-to-noindex /a", routes{"/a": canonicalTo("/b"), "/b": noindex}, routes{"/a": headed(canonical("/b") + sitetest.Meta("noindex"))}, nil},
	{"canonical-to-redirect /a", routes{"/a": canonicalTo("/b"), "/b": redirect("/c"), "/c": plain}, routes{"/a": canonicalTo("/c")}, nil},
	{"canonical-to-broken /a", routes{"/a": canonicalTo("/b")}, routes{"/b": status(403)}, nil},
	{
		"canonical-to-broken /a gptbot", routes{"/a": sitetest.ByAgent("GPTBot", canonicalTo("/b"), plain)},
		routes{"/b": plain}, with(bots("googlebot", "gptbot")),
	},
	{"canonical-chain /a", routes{"/a": canonicalTo("/b"), "/b": canonicalTo("/c"), "/c": plain}, routes{"/b": canonicalTo("/b")}, nil},
	{"canonical-to-other-site /a", routes{"/a": canonicalTo("https://preview.example/a")}, routes{"/a": canonicalTo("{origin}/a")}, nil},
	{"canonical-ignored /a", routes{"/a": sitetest.Page("", "<p>"+canonical("/"))}, routes{"/a": sitetest.Page(canonical("/"), "<p>"+canonical("/"))}, nil},
	{"canonical-ignored /a", routes{"/a": headed(`<link rel="canonical" media="print" href="/">`)}, routes{"/a": headed(`<link rel="canonical" id="c" href="/">`)}, nil},
}

// severities gives the errors and warnings, each with its severity.
func severities(a *audit.Audit) (lines []string) {
	for _, f := range a.Findings {
		if f.Fails(audit.Warning) {
			lines = append(lines, f.Severity.String()+" "+brief(a, f))
		}
	}
	return lines
}

func TestOneFaultyCanonicalIsOneFinding(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		pages routes
		want  []string
	}{
		"back by a trailing slash": {routes{"/a": canonicalTo("/a/"), "/a/": redirect("/a")}, []string{"error canonical-to-redirect /a"}},
		"a variant of such a page": {
			routes{"/": linking("/a", "/a?b"), "/a": canonicalTo("/a/"), "/a?b": canonicalTo("/a"), "/a/": redirect("/a")},
			[]string{"error canonical-to-redirect /a"},
		},
		"a redirect to nothing":     {routes{"/a": canonicalTo("/b"), "/b": redirect("/c")}, []string{"error canonical-to-broken /a"}},
		"a target that is linked":   {routes{"/": linking("/a", "/b"), "/a": canonicalTo("/b")}, []string{"error canonical-to-broken /a", "warning broken-link /b"}},
		"a redirect to a noindex":   {routes{"/a": canonicalTo("/b"), "/b": redirect("/c"), "/c": noindex}, []string{"error canonical-to-noindex /a"}},
		"a redirect into a chain":   {routes{"/a": canonicalTo("/b"), "/b": redirect("/c"), "/c": canonicalTo("/")}, []string{"warning canonical-to-redirect /a"}},
		"a loop through a redirect": {routes{"/a": canonicalTo("/b"), "/b": redirect("/c"), "/c": canonicalTo("/a")}, []string{"error canonical-chain /a", "error canonical-chain /c"}},
		"in a sitemap too":          {routes{"/a": canonicalTo("https://other.example/"), "/sitemap.xml": sitemap("/a")}, []string{"warning canonical-to-other-site /a"}},
		"on the start page":         {routes{"/": canonicalTo("https://other.example/")}, []string{"error canonical-to-other-site /"}},
		"beside a noindex":          {routes{"/a": headed(canonical("https://other.example/") + sitetest.Meta("noindex"))}, []string{"warning noindex-with-canonical /a"}},
		"on a stub that redirects":  {routes{"/a": headed(canonical("https://other.example/") + `<meta http-equiv="refresh" content="0; url=https://other.example/">`)}, nil},
		"one that is ignored":       {routes{"/a": headed(`<link rel="canonical" hreflang="de" href="/gone">`), "/sitemap.xml": sitemap("/a")}, []string{"warning canonical-ignored /a"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := serve(t, c.pages).audit()
			assert.Equal(t, c.want, severities(a))
			assertWorded(t, a)
		})
	}
}

func TestOnlyPagesOfTheirOwnCountAsCanonicalizedToHome(t *testing.T) {
	t.Parallel()
	toHome := canonical("/")
	own, same := headed(toHome), sitetest.SamePage(toHome, "The same words")
	each := func(reply sitetest.Reply, paths ...string) map[string]sitetest.Reply {
		pages := map[string]sitetest.Reply{}
		for _, path := range paths {
			pages[path] = reply
		}
		return pages
	}
	for name, c := range map[string]struct {
		pages map[string]sitetest.Reply
		want  int
	}{
		"posts":                {each(own, "/a", "/b", "/c", "/?utm_source=a", "/index.html"), 3},
		"only two":             {each(own, "/a", "/b"), 0},
		"tracking and sorting": {each(own, "/?utm_source=a", "/?ref=b", "/?sort=price", "/?p=2", "/?p=3", "/?p=4"), 0},
		"other names":          {each(own, "/index.html", "/index.php", "/home", "/Default.aspx", "/amp/", "/;jsessionid=1"), 0},
		"pagination":           {each(own, "/page/2/", "/page/3/", "/page/4/", "/page5", "/index_6.html", "/index_7.html", "/index_8.html"), 0},
		"variants of one page": {each(own, "/a", "/a?b", "/a/"), 0},
		"copies":               {each(same, "/a", "/b", "/c"), 0},
		"posts by number":      {map[string]sitetest.Reply{"/?p=1": titled("tea", toHome), "/?p=2": titled("rice", toHome), "/?page_id=3": titled("us", toHome)}, 3},
		"searches":             {map[string]sitetest.Reply{"/?s=tea": titled("tea", toHome), "/?s=rice": titled("rice", toHome), "/?s=us": titled("us", toHome)}, 0},
		"to a language's home": {each(canonicalTo("/de/"), "/de/a", "/de/b", "/de/c"), 3},
		"to a listing":         {each(canonicalTo("/on-sale/"), "/on-sale/new", "/on-sale/cheap", "/on-sale/best"), 0},
		"to a product":         {each(canonicalTo("/shoe/"), "/shoe/red", "/shoe/blue", "/shoe/green"), 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pages, paths := routes{"/de/": plain, "/shoe/": plain, "/on-sale/": plain}, []string{}
			for path, reply := range c.pages {
				pages[path], paths = reply, append(paths, path)
			}
			pages["/"] = linking(paths...)
			a := serve(t, pages).audit()
			assert.Len(t, found(a, "canonical-to-home"), c.want)
			assert.Len(t, problems(a), c.want)
		})
	}
}

func TestAnUncheckedCanonicalTargetIsNeitherFineNorBroken(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/a": canonicalTo("/b"), "/b": redirect("/c")})
	before := f.audit()
	baseline := f.previous
	broken := first(t, before, "canonical-to-broken")
	assert.Equal(t, f.URL+"/b → "+f.URL+"/c", broken.Evidence)

	for _, path := range []string{"/b", "/c"} {
		after := f.audit(exclude(path))
		assert.Empty(t, found(after, "canonical-to-broken"))
		assert.Contains(t, english(after.Unchecked()), "1 URL was left out")
		assert.False(t, after.Recheck(before.RunBasis()).HasEvidenceFor(broken.Check, before.BasisOf(broken, broken.Bots), broken.Bots), path)
	}
	f.Change(routes{"/a": plain})
	f.previous = baseline
	assert.True(t, f.audit().Recheck(before.RunBasis()).HasEvidenceFor(broken.Check, before.BasisOf(broken, broken.Bots), broken.Bots))
}

func TestStagingMayNameTheLiveHostAsCanonical(t *testing.T) {
	t.Parallel()
	const live = "https://www.example.test"
	f := serve(t, routes{"/": sitetest.Page(canonical(live+"/"), sitetest.Links("/a")), "/a": canonicalTo(live + "/a")})
	direct := f.audit()
	assert.Len(t, found(direct, "canonical-to-other-site"), 2)
	assert.Contains(t, first(t, direct, "canonical-to-other-site").Fix(lang.English), "--map-host")

	f.previous = nil
	assert.Empty(t, problems(f.audit(func(s *site.Settings) { s.Start, s.MapHosts = live+"/", []string{live + "=" + f.URL} })))
}

func TestCanonicalsAreJudgedUnderStagingsBlanketTag(t *testing.T) {
	t.Parallel()
	blanket := sitetest.Meta("noindex")
	a := serve(t, routes{
		"/": sitetest.Page(blanket, sitetest.Links("/a")), "/a": headed(blanket + canonical("/b")), "/b": headed(blanket + canonical("/")),
	}).audit(func(s *site.Settings) { s.StagingNoindex = site.BlanketMeta })
	assert.Equal(t, []string{"canonical-chain /a"}, found(a, "canonical-chain"))
}

func TestSeparateMobileURLsAreInOrder(t *testing.T) {
	t.Parallel()
	const desktop, mobile = "https://www.example.test", "https://m.example.test"
	phones := sitetest.Serve(t, routes{"/": canonicalTo(desktop + "/")})
	f := serve(t, routes{"/": redirect(mobile + "/"), "/sitemap.xml": sitemap(desktop + "/")})
	a := f.audit(func(s *site.Settings) {
		s.Start, s.Sitemaps = desktop+"/", []string{desktop + "/sitemap.xml"}
		s.MapHosts = []string{desktop + "=" + f.URL, mobile + "=" + phones.URL}
	})
	require.Equal(t, audit.Canonicalized, a.Index(a.Find(mobile+"/"), 0))
	assert.Empty(t, problems(a))
}

func TestEachPageOfALongCanonicalChainIsJudged(t *testing.T) {
	t.Parallel()
	const length = 300
	pages := routes{"/": linking("/a", "/0x"), fmt.Sprintf("/%dx", length): plain}
	for i := range length {
		pages[fmt.Sprintf("/%dx", i)] = canonicalTo(fmt.Sprintf("/%dx", i+1))
	}
	f := serve(t, pages)
	assert.Equal(t, site.Tally{Warnings: length - 1}, audit.Count(f.audit().Findings))
	f.Change(routes{fmt.Sprintf("/%dx", length): canonicalTo("/100x")})
	assert.Equal(t, site.Tally{Errors: length + 1}, audit.Count(f.audit().Findings))
}
