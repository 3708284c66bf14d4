package audit_test

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/crawler"
	"botaudit/internal/sitetest"
	"botaudit/site"
)

var (
	backSoon  = sitetest.SamePage("", "<h1>Back soon</h1>")
	loginForm = sitetest.SamePage("", `<form>Name <input name=user> <input type="password"></form>`)
	appShell  = sitetest.SamePage("", `<div id=app></div>`+script(`app.innerHTML = "<p>" + location.pathname.replace(/\d/g, d => "abcdefghij"[d]).slice(3) + "</p>"`))
	withLogin = http.Header{"Cookie": {"session=abc"}}
)

func temporarily(location string) sitetest.Reply {
	return status(http.StatusFound).With("Location", location)
}

// firewall says nothing that gives it away, echoes the path, and has a new id for each request.
func firewall() http.Handler {
	var id atomic.Int32
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		echoing(fmt.Sprintf("%s<p>We looked at {path}. Quote ab%xf to support.</p>", article, 1000+id.Add(1))).ServeHTTP(w, r)
	})
}

// shop has a sitemap of sixty products, and gives one answer for every URL that the routes leave.
func shop(answer http.Handler, others routes) routes {
	pages := routes{"/robots.txt": text(""), "/sitemap.xml": sitemap(numbered("/p/", 60)...), "*": answer, sitetest.MadeUp: answer}
	maps.Copy(pages, others)
	return pages
}

// chain is a list in which each page links only to the next, so that an outage hides all the rest.
var chain = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	next := "/" + strings.Repeat("x", min(len(r.URL.Path), 40))
	linking(next).ServeHTTP(w, r)
})

func TestASiteThatWasNotSeenIsIncomplete(t *testing.T) {
	t.Parallel()
	missing := routes{sitetest.MadeUp: status(404)}
	photos := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sitetest.SamePage("", `Photo <img src="`+r.URL.Path+`.png">`).ServeHTTP(w, r)
	})
	onePage := sitetest.SamePage("", article)
	json := text(`{"status": "ok"}`).With("Content-Type", "application/json")
	for name, c := range map[string]struct {
		pages routes
		want  site.IncompleteReason
	}{
		"maintenance":                  {shop(backSoon, nil), site.StandInPage},
		"maintenance, no sitemap":      {routes{"*": backSoon, sitetest.MadeUp: backSoon}, site.StandInPage},
		"a holding page":               {routes{"/": backSoon}, site.StandInPage},
		"a firewall":                   {shop(firewall(), nil), site.StandInPage},
		"a firewall behind a cache":    {shop(firewall(), routes{"/": plain}), site.StandInPage},
		"one page for all that exist":  {shop(onePage, missing), site.StandInPage},
		"empty bodies":                 {shop(text(""), nil), site.StandInPage},
		"login forms":                  {shop(loginForm, routes{"/": plain}), site.StandInPage},
		"a 302 to a stand-in":          {shop(temporarily("/pause"), routes{"/pause": plain}), site.StandInPage},
		"a 301 to a stand-in":          {shop(redirect("/pause"), routes{"/pause": backSoon}), site.StandInPage},
		"app shells":                   {shop(appShell, nil), site.UnrenderedShell},
		"one app shell":                {routes{"/": appShell}, site.UnrenderedShell},
		"a firewall from half way":     {shop(after(40, plain, firewall()), missing), site.StandInPage},
		"the same behind a cache":      {shop(after(40, plain, firewall()), routes{"/": plain}), site.StandInPage},
		"maintenance within a list":    {shop(after(20, chain, backSoon), routes{"/sitemap.xml": status(404), sitetest.MadeUp: status(404)}), site.StandInPage},
		"an outage within a list":      {shop(after(20, chain, status(500)), routes{"/sitemap.xml": status(404), sitetest.MadeUp: status(404)}), site.SiteWentDown},
		"JSON":                         {routes{"/": json}, site.StartPageNotHTML},
		"plain text":                   {routes{"/": text("ok").With("Content-Type", "text/plain")}, site.StartPageNotHTML},
		"a start page that is missing": {routes{"/": sitetest.SamePage("", "Page not found")}, site.StartPageFailed},

		"one page":                      {routes{"/": sitetest.SamePage("", "Hello")}, ""},
		"one page that catches all":     {routes{"*": onePage, sitetest.MadeUp: onePage}, ""},
		"real pages for any URL":        {shop(plain, nil), ""},
		"a gallery":                     {shop(photos, routes{"/": plain, sitetest.MadeUp: status(404)}), ""},
		"pages that differ in a number": {shop(echoing("Order {name} now"), missing), ""},
		"a few members' pages":          {shop(plain, routes{"/p/1": loginForm, "/p/2": loginForm, "/p/3": temporarily("/login"), "/p/4": temporarily("/login")}), ""},
		"a few pages that fail":         {shop(plain, routes{"/p/58": status(500), "/p/59": status(500)}), ""},
		"a few shells":                  {shop(plain, routes{"/p/1": appShell, "/p/2": appShell}), ""},
		"many soft 404s":                {shop(echoing("<h1>Product not found</h1>"), routes{"/": plain}), ""},
		"many pages that moved":         {shop(redirect("/"), routes{"/": plain}), ""},
		"JSON beside real pages":        {shop(plain, routes{"/": json}), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := (&fixture{Site: sitetest.Serve(t, c.pages), t: t, concurrency: 1}).audit()
			assert.Equal(t, string(c.want), a.Summary.Reasons())
			assert.Equal(t, c.want == "", a.Summary.UsableAsBaseline())
			for id := range crawlOf(a).IDs() {
				assert.NotContains(t, a.URL(id), sitetest.MadeUp)
			}
		})
	}
}

func TestAStandInSatisfiesNoIntent(t *testing.T) {
	t.Parallel()
	for _, answer := range []http.Handler{backSoon, appShell, temporarily("/pause")} {
		f := &fixture{Site: sitetest.Serve(t, shop(answer, routes{"/pause": plain})), t: t}
		a := f.audit(mustIndex("/"))
		assert.Len(t, found(a, "must-index-violated"), 61)
		assert.Len(t, problems(a), 61, "nothing else is concluded")
		row := f.verdict(a, "/p/7", 0)
		assert.Equal(t, audit.Unknown, row.Index)
		assert.Contains(t, row.Note.In(lang.English), "not checked")
	}
}

func TestAStandInThatBeginsDuringTheProbe(t *testing.T) {
	t.Parallel()
	for _, rules := range []sitetest.Reply{disallow("/p/"), disallow("/p/", "/botaudit")} {
		var probed atomic.Int32
		guarded := func(page http.Handler) http.Handler {
			wall := firewall()
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if strings.HasPrefix(r.URL.Path, "/p/") && probed.Add(1) > 10 || probed.Load() > 10 {
					wall.ServeHTTP(w, r)
				} else {
					page.ServeHTTP(w, r)
				}
			})
		}
		pages := shop(guarded(noindex), routes{"/robots.txt": rules, "/": guarded(linking("/a")), "/a": guarded(plain), sitetest.MadeUp: guarded(status(404))})
		a := (&fixture{Site: sitetest.Serve(t, pages), t: t, concurrency: 1}).audit(probing)
		assert.Equal(t, string(site.StandInPage), a.Summary.Reasons())
		assert.Equal(t, 50, a.Coverage().BlockedNotProbed)
	}

	// Blocked pages may all be one login form.
	pages := shop(loginForm, routes{"/robots.txt": disallow("/p/"), "/": linking("/a"), "/a": plain})
	assert.Empty(t, serve(t, pages).audit(probing).Summary.Reasons())
}

func TestARenderedAppIsComplete(t *testing.T) {
	t.Parallel()
	f := &fixture{Site: sitetest.Serve(t, shop(appShell, routes{"/sitemap.xml": sitemap(numbered("/p/", 6)...)})), t: t}
	a := f.audit(rendering, bots("googlebot", "gptbot"))
	assert.Empty(t, a.Summary.Reasons())
	assert.Equal(t, audit.Indexable, f.verdict(a, "/p/3", 0).Index)
}

func TestAStandInForOneBotIsAFinding(t *testing.T) {
	t.Parallel()
	a := (&fixture{Site: sitetest.Serve(t, shop(sitetest.ByAgent("GPTBot", backSoon, plain), nil)), t: t}).audit(bots("googlebot", "gptbot"))
	assert.Empty(t, a.Summary.Reasons())
	assert.Contains(t, found(a, "bot-refused"), "bot-refused / gptbot")
}

func TestPagesFromAPassingOutageAreRequestedAgain(t *testing.T) {
	t.Parallel()
	f := &fixture{Site: sitetest.Serve(t, shop(after(10, noindex, after(20, firewall(), noindex)), routes{"/": plain, sitetest.MadeUp: status(404)})), t: t}
	a := f.audit()
	assert.True(t, a.Complete())
	assert.Equal(t, 60, a.Coverage().ByBot[0].Outcomes[audit.Noindex])
}

func TestResumingAfterTheSiteOrTheLoginIsBack(t *testing.T) {
	t.Parallel()
	for want, outages := range map[site.IncompleteReason][]http.Handler{
		site.LoginExpired: {temporarily("/login"), loginForm, status(401)},
		site.StandInPage:  {firewall(), temporarily("/pause"), redirect("/pause")},
	} {
		for _, outage := range outages {
			f := sitetest.Serve(t, shop(after(57, noindex, outage), routes{"/": plain, "/login": loginForm, "/pause": plain, sitetest.MadeUp: status(404)}))
			crawl := site.NewCrawl(site.NewSettings(f.URL), firstNight)
			run := func(credentials http.Header) *audit.Audit {
				require.NoError(t, crawler.Run(t.Context(), crawl, crawler.Options{Credentials: credentials, Concurrency: 1}))
				return judge(t, crawl)
			}
			assert.Equal(t, string(want), run(withLogin).Summary.Reasons())

			f.Change(routes{"*": noindex})
			asked := len(f.Log())
			assert.Contains(t, run(nil).Summary.Incomplete, site.CredentialsMissing)
			assert.Len(t, f.Log(), asked, "nothing is requested without the login")

			a := run(withLogin)
			assert.Empty(t, a.Summary.Reasons())
			assert.Equal(t, 60, a.Coverage().ByBot[0].Outcomes[audit.Noindex])
			assert.Less(t, len(f.Log()), asked+15)
		}
	}
}

func TestResumingAfterMaintenanceFromTheStart(t *testing.T) {
	t.Parallel()
	for _, outage := range []http.Handler{backSoon, temporarily("/pause"), redirect("/pause")} {
		f := sitetest.Serve(t, routes{"*": outage, sitetest.MadeUp: outage, "/pause": backSoon})
		crawl := site.NewCrawl(site.NewSettings(f.URL), firstNight)
		require.NoError(t, crawler.Run(t.Context(), crawl, crawler.Options{}))
		assert.Equal(t, string(site.StandInPage), judge(t, crawl).Summary.Reasons())

		f.Change(shop(plain, routes{sitetest.MadeUp: status(404)}))
		require.NoError(t, crawler.Run(t.Context(), crawl, crawler.Options{}))
		a := judge(t, crawl)
		assert.Empty(t, a.Summary.Reasons())
		assert.Empty(t, problems(a))
		assert.Equal(t, 61, a.Coverage().ByBot[0].Outcomes[audit.Indexable])
	}
}

func TestPatternsThatLeaveNothing(t *testing.T) {
	t.Parallel()
	including := func(pattern string) option { return func(s *site.Settings) { s.Include = []string{pattern} } }
	assert.Equal(t, string(site.NothingIncluded), serve(t, nil).audit(including("/blog/")).Summary.Reasons())
	assert.True(t, serve(t, nil).audit(including("/a")).Complete())
}

func TestTheMadeUpURLObeysRobots(t *testing.T) {
	t.Parallel()
	for rule, want := range map[string]int32{"/botaudit": 0, "/other": 2} {
		var asked atomic.Int32
		counting := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			asked.Add(1)
			http.NotFound(w, r)
		})
		serve(t, routes{"/robots.txt": disallow(rule), sitetest.MadeUp: counting}).audit()
		assert.Equal(t, want, asked.Load(), rule)
	}
}

func TestPagesThatDifferOnlyInNumbersAndLinksAreReal(t *testing.T) {
	t.Parallel()
	catalogue := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(path.Base(r.URL.Path))
		sitetest.SamePage("", fmt.Sprintf(`<p>Item %d</p><a href="/p/%d">next</a>`, n, (n+1)%60)).ServeHTTP(w, r)
	})
	a := serve(t, shop(catalogue, routes{"/": linking("/p/0")})).audit()
	assert.True(t, a.Complete(), a.Summary.Reasons())
	assert.Empty(t, found(a, "soft-404"))

	var folders []string
	for _, url := range numbered("/p/", 60) {
		folders = append(folders, url+"/")
	}
	withRelativeLogo := sitetest.SamePage("", article+`<img src="logo.png">`)
	a = serve(t, shop(withRelativeLogo, routes{"/": withRelativeLogo, "/sitemap.xml": sitemap(folders...)})).audit()
	assert.Equal(t, []site.IncompleteReason{site.StandInPage}, a.Summary.Incomplete)
}
