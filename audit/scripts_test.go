package audit_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/internal/render"
	"botaudit/internal/sitetest"
	"botaudit/robots"
	"botaudit/site"
)

func TestOneCrawlKeepsTheRenderedAndTheRawView(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{
		"/robots.txt": disallow("/x/"),
		"/":           linking("/adds", "/blocked", "/moves", "/posts"),
		"/adds":       sitetest.Page("", script(addNoindex+";"+addLink)),
		"/blocked":    headed(`<script src="/x/s.js"></script>`),
		"/x/s.js":     text(addNoindex),
		"/moves":      headed(script(`location.replace("/")`)),
		"/posts":      headed(script(`fetch("/api", {method: "POST"})`)),
		"/b":          plain,
	})
	a := f.audit(rendering, bots("googlebot", "gptbot"))

	assert.Equal(t, []string{"blocked-resource /x/s.js:2", "js-adds-noindex /adds googlebot", "only-via-javascript /b googlebot"}, problems(a))
	for path, want := range map[string]audit.IndexState{"/adds": audit.Noindex, "/blocked": audit.Indexable, "/moves": audit.Redirected} {
		assert.Equal(t, want, f.verdict(a, path, 0).Index, path)
		assert.Equal(t, audit.Indexable, f.verdict(a, path, 1).Index, "%s for GPTBot", path)
	}
	assert.False(t, f.verdict(a, "/b", 1).Reachable)
	assert.Empty(t, f.Requests("/x/s.js"))
	assert.Empty(t, f.Requests("/api"))
	assert.Contains(t, english(a.Unchecked()), "POST "+f.URL+"/api")
}

const menu = `<nav><a href="/">Home</a></nav>`

func TestAWithheldPostLeavesTheOutcomeUnknownWhereItCanMatter(t *testing.T) {
	t.Parallel()
	const (
		post    = `fetch("/api", {method: "POST"})`
		read    = post + `.then(r => r.json())`
		counter = `const x = new XMLHttpRequest; x.open("POST", "/count"); x.onload = () => x.responseText; x.send();`
	)
	pages, want := routes{"/lib.js": javaScript(`function hide() {` + addNoindex + `}`)}, map[string]audit.IndexState{}
	for path, c := range map[string]struct {
		body  string
		index audit.IndexState
	}{
		"/gives-up":       {script(read + `.catch(() => {` + addNoindex + `})`), audit.Unknown},
		"/leaves":         {script(read + `.catch(() => location = "/")`), audit.Unknown},
		"/says-not-found": {script(read + `.catch(() => document.body.innerHTML = "<h1>Page not found</h1>")`), audit.Unknown},
		"/asks":           {script(read + `.then(item => { if (item.gone) {` + addNoindex + `} })`), audit.Unknown},
		"/asks-too":       {`<script src=/lib.js></script>` + script(read+`.then(item => item.gone && hide())`), audit.Unknown},
		"/asks-again":     {`<script src=/lib.js></script>` + script(read+`.then(item => item.gone && hide())`), audit.Unknown},
		"/submits":        {`<form method=post action=/api></form>` + script(`document.forms[0].submit()`), audit.Unknown},
		"/beacon":         {script(`navigator.sendBeacon("/api")`), audit.Indexable},
		"/only-sends":     {script(post + `.catch(() => {` + addNoindex + `})`), audit.Indexable},
		"/counts":         {script(counter), audit.Indexable},
		"/widget":         {`<script src=/lib.js></script>` + script(`fetch("https://widget.test/", {method: "POST"}).then(r => r.json())`), audit.Indexable},
		"/really-noindex": {script(post + `;` + addNoindex), audit.Noindex},
	} {
		pages[path], want[path] = sitetest.Page("", c.body), c.index
	}
	pages["/waits"], want["/waits"] = sitetest.SamePage("", menu+"Loading…"+script(read+`;`+addLink)), audit.Unknown
	pages["/stuck"], want["/stuck"] = sitetest.SamePage("", menu+"Loading…"+script(post)), audit.Unknown
	pages["/"], pages["/b"] = linking(slices.Collect(maps.Keys(want))...), plain
	f := serve(t, pages)
	f.concurrency = 1 // so that a page finds /lib.js in its tab
	a := f.audit(rendering, bots("googlebot", "gptbot"), mustIndex("/gives-up"))

	for path, index := range want {
		assert.Equal(t, index, f.verdict(a, path, 0).Index, path)
		assert.Equal(t, audit.Indexable, f.verdict(a, path, 1).Index, "%s for GPTBot", path)
	}
	assert.Contains(t, f.verdict(a, "/gives-up", 0).Note.In(lang.English), "POST "+f.URL+"/api")
	assert.Equal(t, []string{"js-adds-noindex /really-noindex googlebot"}, found(a, "js-adds-noindex"))
	assert.Equal(t, "unknown [/gives-up]", first(t, a, "must-index-violated").Evidence)
	assert.True(t, f.verdict(a, "/b", 0).Reachable)
	assert.Empty(t, f.Requests("/api"))
}

func javaScript(code string) sitetest.Reply {
	reply := text(code)
	reply.Header = http.Header{"Content-Type": {"text/javascript"}}
	return reply
}

func TestAFileNeverPassesToABotThatMayNotLoadIt(t *testing.T) {
	t.Parallel()
	paths, page := []string{"/a", "/b", "/c"}, headed(`<script src="/s.js"></script>`)
	for _, names := range [][]string{{"googlebot", "bingbot"}, {"bingbot", "googlebot"}} {
		f := serve(t, routes{"/robots.txt": text("User-agent: bingbot\nDisallow: /s.js"), "/": linking(paths...), "/s.js": javaScript(addNoindex), "/a": page, "/b": page, "/c": page})
		f.concurrency = 1
		a := f.audit(rendering, bots(names...), func(s *site.Settings) { s.UserAgent = "the same for both" })
		for _, path := range paths {
			assert.Equal(t, audit.Noindex, f.verdict(a, path, slices.Index(names, "googlebot")).Index, path)
			assert.Equal(t, audit.Indexable, f.verdict(a, path, slices.Index(names, "bingbot")).Index, path)
		}
	}
}

func TestGooglebotRunsOnlyTheFirstTwoMegabytes(t *testing.T) {
	t.Parallel()
	padded := func(length int) sitetest.Reply {
		return javaScript(strings.Repeat(" ", length-len(addNoindex)) + addNoindex)
	}
	f := serve(t, routes{
		"/": linking("/over", "/at", "/long"), "/over.js": padded(robots.ShortPageLimit + len(addNoindex)), "/at.js": padded(robots.ShortPageLimit),
		"/over": headed(`<script src="/over.js"></script>`), "/at": headed(`<script src="/at.js"></script>`),
		"/long": headed(strings.Repeat(" ", robots.ShortPageLimit) + script(addNoindex)),
	})
	a := f.audit(rendering, bots("googlebot", "bingbot"))

	assert.Equal(t, []string{"js-adds-noindex /at", "js-adds-noindex /long bingbot", "js-adds-noindex /over bingbot"}, found(a, "js-adds-noindex"))
	assert.Equal(t, []string{"resource-too-large /over googlebot"}, found(a, "resource-too-large"))
}

var loadingPage = sitetest.SamePage("", menu+"<main>Loading…</main>"+
	script(`fetch("/api").then(r => r.text()).then(text => document.querySelector("main").textContent = text)`))

func TestAnEmptyPageIsReportedForTheBotsThatSeeItSo(t *testing.T) {
	t.Parallel()
	const fill = `document.querySelector("div").textContent = "A sentence about the product. ".repeat(9)`
	f := serve(t, routes{
		"/robots.txt": disallow("/api"), "/": linking("/blocked", "/fails", "/filled", "/closed", "/short"), "/blocked": loadingPage,
		"/fails":  sitetest.SamePage("", menu+"<div>Shoes</div>"+script(`fetch("/api").catch(() => document.querySelector("div").textContent = "Something went wrong")`)),
		"/filled": sitetest.SamePage("", menu+"<h1>Hats</h1><div></div>"+script(fill)),
		"/closed": sitetest.SamePage(sitetest.Meta("noindex"), menu+"Loading…"+script("")),
		"/short":  sitetest.SamePage("", menu+"<p>Call us on weekdays.</p>"+script(`fetch("/api")`)),
	})
	a := f.audit(rendering, bots("googlebot", "gptbot"))

	assert.Equal(t, []string{"empty-after-rendering /blocked googlebot", "empty-after-rendering /fails googlebot"}, found(a, "empty-after-rendering"))
	assert.Equal(t, f.URL+"/api", first(t, a, "empty-after-rendering").Evidence)
	assert.Equal(t, []string{"empty-without-javascript /blocked gptbot", "empty-without-javascript /filled gptbot"}, found(a, "empty-without-javascript"))
	assert.Contains(t, f.verdict(a, "/blocked", 0).Note.In(lang.English), "no content")
	assert.True(t, f.verdict(a, "/filled", 0).Note.IsZero())

	raw := f.audit()
	assert.Contains(t, f.verdict(raw, "/blocked", 0).Note.In(lang.English), "empty until its scripts run")
	assert.Contains(t, english(raw.Unchecked()), "app shell")
}

func TestAnAppWhoseAPIIsBlockedIsEmptyOnEveryPage(t *testing.T) {
	t.Parallel()
	paths := []string{"/a", "/b", "/c", "/d", "/e", "/f", "/g", "/h", "/i", "/j", "/k"}
	f := serve(t, routes{"/robots.txt": disallow("/api"), "/sitemap.xml": sitemap(paths...), "/": loadingPage, "/a": loadingPage, "*": loadingPage})
	a := f.audit(rendering, bots("googlebot", "gptbot"))

	assert.Len(t, found(a, "empty-after-rendering"), len(paths)+1)
	assert.Len(t, found(a, "empty-without-javascript"), len(paths)+1)
	assert.Empty(t, found(a, "soft-404"))
	assert.Empty(t, found(a, "duplicate-without-canonical"))
	assert.Equal(t, audit.Error, first(t, a, "empty-after-rendering").Severity)

	a = f.audit(bots("googlebot", "gptbot"))
	assert.Equal(t, []site.IncompleteReason{site.UnrenderedShell}, a.Summary.Incomplete)
	assert.Len(t, found(a, "empty-without-javascript"), len(paths)+1)
}

func TestBlockedStylesAreFoundWithoutTheBrowser(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{
		"/robots.txt": disallow("/x/"), "/a": headed(`<link rel=stylesheet href=/old.css>`), "/old.css": redirect("/css/a.css"),
		"/css/a.css": text(`@charset "utf-8"; /* @import "/x/comment.css"; */ @import url(b.css); p { color: red } @import "/x/late.css";`),
		"/css/b.css": text(`@import 'a.css'; @IMPORT url( "../x/c.css" ) screen;`),
	})
	assert.Equal(t, []string{"blocked-resource /x/c.css:2"}, problems(f.audit(rendering)))
}

func TestAnEndlessScriptLeavesItsPageUnknown(t *testing.T) {
	t.Parallel()
	needBrowser(t)
	f := serve(t, routes{"/": headed(script("for (;;) {}"))})
	var err error
	f.browser, err = render.Start(t.Context(), render.Options{Timeout: time.Second})
	require.NoError(t, err)
	defer func() { assert.NoError(t, f.browser.Close()) }()
	a := f.audit(rendering, bots("googlebot", "gptbot"))

	assert.Equal(t, audit.Unknown, f.verdict(a, "/", 0).Index)
	assert.Contains(t, f.verdict(a, "/", 0).Note.In(lang.English), "not rendered")
	assert.Equal(t, audit.Indexable, f.verdict(a, "/", 1).Index)
	assert.Contains(t, english(a.Unchecked()), "1 page was not rendered")
}

func TestAnAppShellSuggestsRendering(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/": sitetest.SamePage("", `<div id="root"></div><script src="/app.js"></script>`), "/app.js": text("")})
	assert.Contains(t, english(f.audit().Unchecked()), "1 page looks like an empty app shell")
	assert.Empty(t, f.audit(rendering).Unchecked())
}

func TestAnEmptyPageIsNeverInspectedAsFine(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/a": loadingPage})
	f.urls = []string{f.URL + "/a"}
	a := f.audit(inspecting, bots("googlebot", "gptbot"))
	rows := inspectedRows(a)
	assert.Contains(t, rows[0].Action.In(lang.English), "--render")
	assert.Contains(t, rows[1].Action.In(lang.English), "empty for this bot")

	explained := a.Explain(f.URL+"/a", a.AllBots())
	require.Len(t, explained, 2, "only one of the bots has the finding")
	assert.Empty(t, explained[0].Findings)
	assert.Len(t, explained[1].Findings, 1)
}
