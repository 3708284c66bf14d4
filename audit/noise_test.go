package audit_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/internal/sitetest"
)

func robotsFile(t *testing.T, name string) sitetest.Reply {
	t.Helper()
	body, err := os.ReadFile("testdata/" + name + ".txt")
	require.NoError(t, err)
	return text(string(body))
}

func TestOrdinarySitesRaiseNoFalseAlarm(t *testing.T) {
	t.Parallel()
	post := sitetest.Meta("index, follow, max-image-preview:large, max-snippet:-1") + sitetest.Meta("max-image-preview:large") + canonical("/post/")
	for name, c := range map[string]struct {
		pages routes
		want  []string
	}{
		"wordpress": {routes{
			"/": sitetest.Page(`<script src="/wp-admin/admin-ajax.php"></script><link rel="stylesheet" href="/wp-content/s.css">`,
				sitetest.Links("/post/", "/post", "/tag/tea/", "/wp-login.php")+`<a rel="nofollow" href="/?add-to-cart=1">buy</a>`),
			"/post/": sitetest.Page(post, `<a rel="nofollow" href="?replytocom=1">reply</a>`), "/post": redirect("/post/"),
			"/tag/tea/": tagged("noindex, follow"), "/wp-login.php": tagged("noindex, noarchive"),
			"/sitemap.xml": sitemap("/", "/post/").With("X-Robots-Tag", "noindex, follow"),
		}, nil},
		"shop": {routes{
			"/":                             linking("/cart", "/collections/all", "/collections/all/products/tea"),
			"/cart":                         plain,
			"/collections/all":              linking("/products/tea"),
			"/collections/all/products/tea": headed(canonical("/products/tea")),
			"/products/tea":                 headed(canonical("/products/tea") + `<link rel="alternate" hreflang="x-default" href="{origin}/products/tea">`),
			"/sitemap.xml":                  sitemap("/", "/products/tea"),
		}, []string{"blocked-but-linked /cart:3", "blocked-but-linked /cart:16 adsbot-google"}},
		"chinese-cms": {routes{
			"/": sitetest.Page(sitetest.Meta("all")+`<meta name="Baiduspider" content="noarchive"><meta name="baidu-site-verification" content="x">`+
				`<meta name="google" content="notranslate">`, sitetest.Links("/新闻/1.html", "/plus/list.php?tid=1")),
			"*": plain, "/sitemap.xml": sitemap("/"),
		}, nil},
		"unwanted-bots": {routes{"/": linking("/a", "/thanks", "/articles/1"), "/thanks": noindex, "/articles/1": plain, "/sitemap.xml": sitemap("/a", "/articles/1")}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.pages["/robots.txt"] = robotsFile(t, name)
			a := serve(t, c.pages).audit(probing, bots("search", "ai", "adsbot-google"))
			require.True(t, a.Complete())
			var got []string
			for _, f := range a.Findings {
				if f.Fails(audit.Warning) {
					line, _, _ := strings.Cut(brief(a, f), " googlebot,")
					got = append(got, line)
				}
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestWhatHoldsForAllBotsIsOneFinding(t *testing.T) {
	t.Parallel()
	a := serve(t, routes{
		"/robots.txt":  text("User-agent: Googlebot\nUser-agent: GPTBot\n" + anyBot + "Disallow: /x/"),
		"/":            sitetest.Page(`<script src="/x/s.js"></script>`, `<img src="/x/i.png">`+sitetest.Links("/a", "/x/1")),
		"/a":           tagged("noindx"),
		"/x/1":         noindex,
		"/sitemap.xml": sitemap("/x/1"),
	}).audit(probing, bots("googlebot", "bingbot", "baiduspider", "gptbot"))
	assert.Equal(t, []string{
		"noindex-behind-disallow /x/1:4", "blocked-in-sitemap /x/1:4", "blocked-but-linked /x/1:4",
		"blocked-resource /x/s.js:4", "directive-invalid /a", "blocked-resource /x/i.png:4",
	}, briefs(a, a.Findings, func(*audit.Finding) bool { return true }))
}

func TestEachRuleIsOneCause(t *testing.T) {
	t.Parallel()
	var hrefs []string
	for i := range 40 {
		hrefs = append(hrefs, fmt.Sprint("/x/", i))
	}
	a := serve(t, routes{
		"/robots.txt": text(anyBot + "Disallow: /x/\nUser-agent: bingbot\nDisallow: /x/"), "/": linking(hrefs...),
	}).audit(bots("googlebot", "bingbot", "yandexbot"))
	var causes []string
	for _, cause := range audit.Causes(a.Findings) {
		causes = append(causes, fmt.Sprint(cause.Check.ID, " line ", cause.Rule.Number, a.BotNames(cause.Bots), len(cause.Findings)))
	}
	assert.ElementsMatch(t, []string{"blocked-but-linked line 2 [googlebot yandexbot] 40", "blocked-but-linked line 4 [bingbot] 40"}, causes)
}

func TestIntentIsJudgedForEachBot(t *testing.T) {
	t.Parallel()
	a := serve(t, routes{"/a": redirect("/a2"), "/a2": plain.With("X-Robots-Tag", "bingbot: noindex")}).audit(mustIndex("/a"), bots("googlebot", "bingbot"))
	assert.Equal(t, []string{"must-index-violated /a bingbot", "must-index-violated /a2 bingbot"}, problems(a))
}

func TestARuleThatShouldStayIsNotTheFirstTask(t *testing.T) {
	t.Parallel()
	s := serve(t, routes{
		"/robots.txt": text(anyBot + "Disallow: /w/\nDisallow: /cart\nUser-agent: GPTBot\nDisallow: /cart\n"),
		"/":           linking("/w/?action=history", "/cart", "/gone"), "/w/": noindex, "/w/?action=history": noindex, "/cart": plain, "/gone": status(404),
	})
	tasks := func(a *audit.Audit) (got []string) {
		for _, task := range audit.NewTaskList(a.Findings).Tasks {
			if task.Rule != nil && !task.Check.AboutRobotsFile() || task.Check.ID == "broken-link" {
				got = append(got, fmt.Sprint(task.Severity, " ", task.Check.ID, " ", strings.TrimPrefix(task.Findings[0].URL, s.URL)))
			}
		}
		return got
	}
	assert.Equal(t, []string{"warning blocked-but-linked /cart", "warning broken-link /gone", "notice blocked-but-linked /w/?action=history"}, tasks(s.audit()))
	assert.Equal(t, []string{"warning blocked-but-linked /cart", "warning broken-link /gone", "warning noindex-behind-disallow /w/?action=history"}, tasks(s.audit(probing)))
	assert.Contains(t, tasks(s.audit(bots("gptbot"))), "notice blocked-but-linked /cart")
}
