package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/audit/lang"
	"botaudit/crawler"
	"botaudit/internal/sitetest"
	"botaudit/site"
)

func inspecting(s *site.Settings) { s.Inspection = true }

func redirectBy(status int, to string) sitetest.Reply {
	return sitetest.Status(status).With("Location", to)
}

func inspectedRows(a *audit.Audit) (rows []audit.Inspected) {
	for row := range a.Inspected(a.AllBots()) {
		rows = append(rows, *row)
	}
	return rows
}

// mapPair is held to a map whose one row sends /old to the target.
type mapPair struct {
	target string
	pair
}

var mapPairs = []mapPair{
	{"/a", pair{"redirect-missing /old", routes{"/old": plain}, routes{"/old": redirect("/a")}, nil}},
	{"/a", pair{"redirect-missing /old", nil, routes{"/old": redirectBy(308, "/a")}, nil}},
	{"", pair{"redirect-missing /old", nil, routes{"/old": plain}, nil}},
	{"/old", pair{"redirect-missing /old", routes{"/old": status(500)}, routes{"/old": plain}, nil}},
	{"/a", pair{"redirect-wrong-target /old", routes{"/old": redirect("/a/"), "/a/": plain}, routes{"/old": redirect("/a#top")}, nil}},
	{"410", pair{"redirect-wrong-target /old", routes{"/old": plain}, routes{"/old": status(410)}, nil}},
	{"/new", pair{"redirect-to-broken /old", routes{"/old": redirect("/new")}, routes{"/new": plain}, nil}},
	{"/new", pair{"redirect-to-noindex /old", routes{"/old": redirect("/new"), "/new": noindex}, routes{"/new": tagged("nofollow")}, nil}},
	{"/a", pair{"redirect-blocked /old:2", routes{"/robots.txt": disallow("/old"), "/old": redirect("/a")}, routes{"/robots.txt": disallow("/older")}, nil}},
	{"/new", pair{"redirect-to-blocked /old:2", routes{"/robots.txt": disallow("/new"), "/old": redirect("/new"), "/new": plain}, routes{"/robots.txt": disallow("/news")}, nil}},
	{"/a", pair{"redirect-temporary /old", routes{"/old": redirectBy(307, "/a")}, routes{"/old": redirectBy(308, "/a")}, nil}},
	{"/a", pair{"redirect-temporary /old", routes{"/old": headed(`<meta http-equiv="refresh" content="0; url=/a">`)}, routes{"/old": redirect("/a")}, nil}},
	{"", pair{"redirect-to-home /old", routes{"/old": redirect("/")}, routes{"/old": redirect("/a")}, nil}},
	{"", pair{"redirect-to-home /old", routes{"/old": redirect("/index.php?from=old"), "/index.php?from=old": plain}, routes{"/old": redirect("/page1"), "/page1": plain}, nil}},
	{"", pair{"redirect-to-home /old", routes{"/old": redirect("/zh-Hans/"), "/zh-Hans/": plain}, routes{"/old": redirect("/on-sale/"), "/on-sale/": plain}, nil}},
	{"", pair{"redirect-missing /old", routes{"/old": status(301)}, routes{"/old": plain}, nil}},
	{"/a", pair{"redirect-chain /old", routes{"/old": redirect("/b"), "/b": redirect("/a")}, routes{"/old": redirect("/a")}, nil}},
	{"/a", pair{"redirect-loop /old", routes{"/old": redirect("/b"), "/b": redirect("/old")}, routes{"/old": redirect("/a")}, nil}},
	{"/new", pair{"redirect-to-canonicalized /old", routes{"/old": redirect("/new"), "/new": headed(canonical("/a"))}, routes{"/new": headed(canonical("/new"))}, nil}},
}

func TestEachFaultOfAMapIsOneFindingInACrawlAndInAnInspection(t *testing.T) {
	t.Parallel()
	for _, p := range mapPairs {
		for name, options := range map[string][]option{"crawl": nil, "inspection": {inspecting}} {
			t.Run(p.id()+" "+name, func(t *testing.T) {
				t.Parallel()
				f := serve(t, p.fires)
				f.redirects = []crawler.Redirect{{Old: "/old", New: p.target}}
				if p.target == "410" {
					f.redirects = []crawler.Redirect{{Old: "/old", Gone: true}}
				}
				a := f.audit(options...)
				assert.Equal(t, []string{p.want}, problems(a))
				assert.True(t, inspectedRows(a)[0].Action.Needed)
				assertWorded(t, a)

				f.Change(p.miss)
				f.previous = nil
				a = f.audit(options...)
				assert.Empty(t, problems(a), "the near miss")
				assert.False(t, inspectedRows(a)[0].Action.Needed)
				assert.True(t, a.Complete())
			})
		}
	}
}

func TestAnOldURLThatNeverArrivesFailsTheGate(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/robots.txt": disallow("/x"), "/1": redirect("/x"), "/2": redirect("/2b"), "/2b": redirect("/2")})
	f.redirects = []crawler.Redirect{{Old: "/1"}, {Old: "/2"}}
	assert.Equal(t, site.Tally{Errors: 2}, f.audit(inspecting).Summary.Tally)
}

func TestANotFoundPageDoesNotKeepAnOldURLAlive(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/old": sitetest.SamePage("<title>Page not found</title>"+sitetest.Meta("noindex"), "<h1>Page not found</h1>")})
	f.redirects = []crawler.Redirect{{Old: "/old"}}
	assert.Equal(t, []string{"redirect-missing /old"}, found(f.audit(inspecting), "redirect-missing"))
}

func TestAnOldURLThatWasNotCheckedIsNoPass(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/1": redirect("/a"), "/2": redirect("/closed"), "/closed": status(403)})
	f.redirects = []crawler.Redirect{{Old: "/1", New: "/a"}, {Old: "/2", New: "/a"}}
	a := f.audit(inspecting)
	assert.Equal(t, []site.IncompleteReason{site.ListUnchecked}, a.Summary.Incomplete)
	assert.Empty(t, found(a, "redirect-wrong-target"), "behind the refusal it may redirect again")
	assert.True(t, f.audit(inspecting, exclude("/2")).Complete())
}

func TestABlockedBotDoesNotMakeAnOldURLCountAsChecked(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/robots.txt": text("User-agent: GPTBot\nDisallow: /\n"), "/1": redirect("/a"), "/2": status(403)})
	f.redirects = []crawler.Redirect{{Old: "/1", New: "/a"}, {Old: "/2", New: "/a"}}
	both := bots("googlebot", "gptbot")
	assert.Equal(t, []site.IncompleteReason{site.ListUnchecked}, f.audit(inspecting, both).Summary.Incomplete)
	f.Change(routes{"/2": redirect("/a")})
	assert.True(t, f.audit(inspecting, both).Complete())
}

func TestOldURLsOnAnotherHostAreFollowedAndThatHostIsNotCrawled(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/new": noindex})
	old := sitetest.Serve(t, routes{"/robots.txt": disallow("/3"), "/1": redirect("/1/"), "/1/": redirect(f.URL + "/new"), "/2": linking("/linked")})
	f.redirects = []crawler.Redirect{{Old: old.URL + "/1", New: "/new"}, {Old: old.URL + "/2"}, {Old: old.URL + "/3"}}
	for _, options := range [][]option{nil, {inspecting}} {
		a := f.audit(options...)
		assert.ElementsMatch(t, []string{"redirect-to-noindex " + old.URL + "/1", "redirect-chain " + old.URL + "/1", "redirect-blocked " + old.URL + "/3:2"}, problems(a))
		assert.True(t, a.Complete())
	}
	for _, path := range []string{"/", "/3", "/linked", "/sitemap.xml"} {
		assert.Empty(t, old.Requests(path), path)
	}
}

func TestManyOldURLsSentHomeAreNoOutage(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/robots.txt": text(""), "/sitemap.xml": status(404), "*": redirectBy(302, "/"), sitetest.MadeUp: redirectBy(302, "/")})
	for i := range 30 {
		f.redirects = append(f.redirects, crawler.Redirect{Old: fmt.Sprint("/old/", i)})
	}
	for _, options := range [][]option{nil, {inspecting}} {
		a := f.audit(options...)
		assert.Len(t, found(a, "redirect-to-home"), 30)
		assert.True(t, a.Complete())
	}
}

func TestAFaultOfAMapIsNotFixedByLeavingTheMapOut(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/": linking("/old"), "/old": redirectBy(302, "/a")})
	f.redirects = []crawler.Redirect{{Old: "/old", New: "/a"}}
	before := f.audit()
	f.redirects = nil
	changes, err := diff.Compare(crawlOf(before), f.audit())
	require.NoError(t, err)
	assert.Empty(t, changes.Findings[diff.Fixed])
	assert.Len(t, changes.Findings[diff.NotRechecked], 1)
}

func TestAnInspectionFetchesOnlyItsURLsAndKnowsNothingOfTheSite(t *testing.T) {
	t.Parallel()
	elsewhere := sitetest.Serve(t, routes{"/there": linking("/further")})
	f := serve(t, routes{
		"/robots.txt": text(anyBot + "Disallow: /x/\nAllow: /x/open\nSitemap: {origin}/sitemap.xml\n"), "/sitemap.xml": sitemap("/a"),
		"/z":   sitetest.Page(canonical("/a")+german, sitetest.Links("/x/linked", "/linked")+nofollowToA),
		"/out": redirect(elsewhere.URL + "/there"), "/x/go": redirect("/behind"), "/behind": linking("/linked"),
	})
	f.urls = []string{"/z", "/out", "/x/go", "/z"}
	a := f.audit(inspecting, probing)
	var asked []string
	for _, request := range append(f.Log(), elsewhere.Log()...) {
		if !strings.Contains(request.Target, site.MadeUpName) {
			asked = append(asked, request.Target)
		}
	}
	assert.Subset(t, []string{"/robots.txt", "/z", "/out", "/there", "/x/go", "/behind"}, asked)
	assert.Equal(t, []string{"hreflang-to-blocked /z:2"}, briefs(a, a.Findings, func(*audit.Finding) bool { return true }))
	assert.True(t, a.Complete())
	assert.False(t, a.Summary.UsableAsBaseline())

	rows := inspectedRows(a)
	require.Len(t, rows, 4)
	assert.Equal(t, audit.Canonicalized, rows[3].FinalIndex)
	assert.Equal(t, elsewhere.URL+"/there", rows[1].FinalURL)
	assert.Equal(t, audit.Indexable, rows[1].FinalIndex)
	assert.Equal(t, 301, rows[2].HiddenStatus)
	assert.Zero(t, rows[2].Hops, "the bot never sees that redirect")
}

func TestAnInspectionDoesNotTakeAMaintenancePageForTheSite(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/robots.txt": text(""), "/a": nil, "*": sitetest.SamePage("<title>Maintenance</title>", "We are down for maintenance. We will be back soon.")})
	f.urls = []string{"/a"}
	a := f.audit(inspecting)
	assert.Equal(t, audit.Unknown, inspectedRows(a)[0].FinalIndex)
	assert.False(t, a.Complete())
}

func TestWhetherGooglesReasonIsStillTrue(t *testing.T) {
	t.Parallel()
	const yes, no, unknown, fixed = "yes", "no", "cannot tell", "fixed"
	f := serve(t, routes{
		"/robots.txt": disallow("/x/"), "/noindex": noindex, "/500": status(500), "/400": status(400), "/401": status(401), "/403": status(403),
		"/moved": redirect("/a"), "/to-gone": redirect("/gone"), "/loop": redirect("/loop2"), "/loop2": redirect("/loop"),
		"/copy": headed(canonical("/a")), "/self": headed(canonical("/self")), "/soft": sitetest.SamePage("<title>Page not found</title>", "<h1>Page not found</h1>"),
		"/bots-only": sitetest.ByAgent("Googlebot", status(403), plain),
	})
	cases := []struct{ reported, path, want string }{
		{"Indexed, though blocked by robots.txt", "/x/1", yes}, {"已编入索引，尽管遭到 robots.txt 屏蔽", "/noindex", fixed},
		{"robots.txt によりブロックされましたが、インデックスに登録しました", "/noindex", fixed}, {"Blocked due to other 4xx issue", "/400", yes},
		{"Blocked by robots.txt", "/a", fixed}, {"已被 robots.txt 屏蔽", "/noindex", no},
		{"Excluded by ‘noindex’ tag", "/noindex", yes}, {"被“noindex”标记排除了", "/a", fixed}, {"Excluded by 'noindex' tag", "/x/1", unknown},
		{"Excluded by 'noindex' tag", "/500", unknown}, {"Excluded by 'noindex' tag", "/gone", no},
		{"Not found (404)", "/to-gone", yes}, {"未找到 (404)", "/moved", fixed}, {"Not found (404)", "/403", unknown}, {"Not found (404)", "/soft", no},
		{"Soft 404", "/soft", yes}, {"软 404", "/gone", fixed}, {"Soft 404", "/a", unknown},
		{"Server error (5xx)", "/500", yes}, {"服务器错误 (5xx)", "/a", fixed},
		{"Blocked due to unauthorized request (401)", "/401", yes}, {"Blocked due to access forbidden (403)", "/a", fixed},
		{"Blocked due to access forbidden (403)", "/bots-only", unknown},
		{"Page with redirect", "/moved", yes}, {"网页会自动重定向", "/a", fixed}, {"Redirect error", "/loop", yes}, {"重定向错误", "/moved", fixed},
		{"Alternate page with proper canonical tag", "/copy", yes}, {"备用网页（有适当的规范标记）", "/self", fixed},
		{"Duplicate without user-selected canonical", "/a", unknown}, {"重复网页，用户未选定规范网页", "/copy", fixed},
		{"Duplicate, Google chose different canonical than user", "/self", unknown},
		{"Crawled - currently not indexed", "/a", unknown}, {"已发现 - 尚未编入索引", "/gone", unknown}, {"", "/a", unknown},
	}
	for _, c := range cases {
		f.urls, f.reported = append(f.urls, c.path), append(f.reported, c.reported)
	}
	for i, row := range inspectedRows(f.audit(inspecting)) {
		got := map[audit.Truth]string{audit.StillTrue: yes, audit.NoLongerTrue: no, audit.CannotTell: unknown}[row.StillTrue]
		if row.Fixed {
			got = fixed
		}
		assert.Equal(t, cases[i].want, got, "%s at %s", cases[i].reported, cases[i].path)
	}
	for _, row := range inspectedRows(f.audit(inspecting, bots("bingbot"))) {
		assert.Equal(t, audit.CannotTell, row.StillTrue, "another bot cannot tell")
	}
}

func TestTheCureForABlockedURLDependsOnWhatIsBehindTheRule(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/robots.txt": disallow("/x/"), "/x/live": plain, "/x/hidden": noindex, "/x/moved": redirect("/a"), "/x/logout": plain})
	advice := []string{"add a noindex and then unblock it", "sees the page's noindex", "The page is gone", "sees the redirect", "was not checked"}
	f.urls = []string{"/x/live", "/x/hidden", "/x/gone", "/x/moved", "/x/logout"}
	for range f.urls {
		f.reported = append(f.reported, "Indexed, though blocked by robots.txt")
	}
	for _, row := range inspectedRows(f.audit(inspecting)) {
		assert.Contains(t, row.Action.In(lang.English), "--probe-blocked")
	}
	for i, row := range inspectedRows(f.audit(inspecting, probing)) {
		assert.Contains(t, row.Action.In(lang.English), advice[i])
		assert.Equal(t, []int{200, 200, 404, 301, 0}[i], row.HiddenStatus)
	}
	assert.Empty(t, f.Requests("/x/logout"))
}

func TestAnInspectionOpensNoMoreThanItsURLs(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/robots.txt": disallow("/x/"), "/x/a/1": noindex, "/x/a/2": noindex, "/x/a/3": noindex})
	f.urls = []string{"/x/a/1", "/x/a/2", "/x/a/3"}
	assert.Contains(t, first(t, f.audit(inspecting, probing), "noindex-behind-disallow").Fix(lang.English), "Allow: /x/a/1$\nAllow: /x/a/2$\nAllow: /x/a/3$")
}

func TestDepthCountsLinksFromTheStartPageForEachBot(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{
		"/robots.txt": text("User-agent: bingbot\nDisallow: /short\n"), "/": redirect("/home"), "/home": linking("/a", "/short", "/moved"),
		"/moved": redirect("/b"), "/a": linking("/b", "/c"), "/b": plain, "/c": linking("/goal"), "/short": linking("/goal"), "/goal": plain, "/listed": plain,
	})
	f.urls = []string{"/listed"}
	a := f.audit(bots("googlebot", "bingbot"))
	for path, want := range map[string][2]int{"/home": {0, 0}, "/b": {1, 1}, "/goal": {2, 3}, "/listed": {audit.NoDepth, audit.NoDepth}} {
		id := a.Find(f.URL + path)
		assert.Equal(t, want, [2]int{a.Depth(id, a.BotPosition("googlebot")), a.Depth(id, a.BotPosition("bingbot"))}, path)
		assert.Equal(t, path == "/listed", a.Verdict(id, 0).InList, path)
	}
}

func TestAMissingPageWithANoindexIsToldToAnswer404(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/gone": sitetest.SamePage("<title>404: This page could not be found.</title>", "<h1>Page not found</h1>"+sitetest.Meta("noindex"))})
	f.urls = []string{f.URL + "/gone"}
	a := f.audit(inspecting)
	assert.Contains(t, inspectedRows(a)[0].Action.In(lang.English), "answer 404")
	assert.Empty(t, found(a, "directive-misplaced"))
}
