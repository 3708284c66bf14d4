package audit_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/internal/sitetest"
)

func hrefsLike(format string, count int) (hrefs []string) {
	for i := range count {
		hrefs = append(hrefs, fmt.Sprintf(format, i))
	}
	return hrefs
}

func at(t *testing.T, a *audit.Audit, id, path string) *audit.Finding {
	t.Helper()
	for _, f := range a.Findings {
		if f.Check.ID == id && f.URL == a.Home()+path {
			return f
		}
	}
	require.FailNow(t, "no such finding", "%s %s", id, path)
	return nil
}

func TestAHiddenNoindexIsWeighedByItsExposure(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, rule, path string
		pages            routes // by default the start page links to the path
		want             audit.Severity
	}{
		{"a linked page", "/old/", "/old/a", nil, audit.Error},
		{"a page with an id", "/old/", "/old/item?id=0", routes{"/": linking(hrefsLike("/old/item?id=%d", 8)...)}, audit.Error},
		{"a rule for one id", "/?page_id=7", "/?page_id=7", nil, audit.Error},
		{"a word that only holds search", "/research/", "/research/a", nil, audit.Error},
		{"a nofollow link", "/a", "/a", routes{"/": sitetest.Page("", nofollowToA)}, audit.Error},
		{"a redirect", "/old/", "/old/a", routes{"/": linking("/b"), "/b": redirect("/old/a")}, audit.Error},
		{"a page beside a search", "/old/", "/old/a", routes{"/": linking("/old/a", "/old/list?sort=1")}, audit.Error},
		{"a search in a sitemap", "/search/", "/search/tea", routes{"/sitemap.xml": sitemap("/search/tea")}, audit.Error},
		{"a search", "/?s=", "/?s=tea", nil, audit.Warning},
		{"a search by path", "/search/", "/search/tea", nil, audit.Warning},
		{"a history", "/w/", "/w/index?title=A&action=history", nil, audit.Warning},
		{"a rule for any query", "/*?", "/shoes?farbe=rot", nil, audit.Warning},
		{"many queries of one path", "/shop/", "/shop/?farbe=0", routes{"/": linking(hrefsLike("/shop/?farbe=%d", 5)...)}, audit.Warning},
		{"behind another blocked page", "/old/", "/old/b", routes{"/": linking("/old/a"), "/old/a": linking("/old/b")}, audit.Notice},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := serve(t, routes{"/robots.txt": disallow(c.rule), "/": linking(c.path), c.path: noindex, "*": noindex})
			f.Change(c.pages)
			finding := at(t, f.audit(probing), "noindex-behind-disallow", c.path)
			assert.Equal(t, c.want, finding.Severity)
			assert.Equal(t, c.want == audit.Warning, strings.HasPrefix(finding.Fix(lang.English), "Keep the rule"))
		})
	}
}

func TestAPageBehindALoginStaysBlocked(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		reply     sitetest.Reply
		isPrivate bool
	}{
		"a redirect to a login": {redirect("/wp-login.php?reauth=1"), true},
		"a password":            {sitetest.Reply{Status: http.StatusUnauthorized}, true},
		"a refusal":             {sitetest.Reply{Status: http.StatusForbidden}, false},
		"another redirect":      {redirect("/news"), false},
		"a public page":         {linking("/"), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := serve(t, routes{"/robots.txt": disallow("/wp-admin/"), "/": linking("/wp-admin/"), "/wp-admin/": c.reply, "/wp-login.php?reauth=1": noindex, "/news": noindex})
			finding := at(t, f.audit(probing), "blocked-but-linked", "/wp-admin/")
			assert.Equal(t, c.isPrivate, strings.HasPrefix(finding.Fix(lang.English), "Keep the rule: the page is behind a login"))
			assert.Equal(t, c.isPrivate, finding.Edit == nil)
		})
	}
}

func TestAPageThatTheBotFetchedBeforeStaysExposed(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/a": linking("/a/b"), "/a/b": noindex})
	before := f.audit()
	crawlOf(before).Settings.Draft = []byte(disallow("/a").Body)
	assert.Equal(t, audit.Error, first(t, judge(t, crawlOf(before)), "noindex-behind-disallow").Severity, "under a draft")

	f.Change(routes{"/robots.txt": disallow("/a")})
	assert.Equal(t, audit.Error, first(t, f.audit(probing), "noindex-behind-disallow").Severity, "the next night")
}

func TestAHiddenNoindexThatGrowsGraverIsNew(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/robots.txt": disallow("/x/"), "/": linking("/x/1"), "/x/1": linking("/x/2"), "/x/2": noindex})
	unlinked := f.audit(probing)
	f.Change(routes{"/": linking("/x/1", "/x/2")})
	linked := f.audit(probing)
	assert.Equal(t, []string{"new noindex-behind-disallow /x/2:2", "new blocked-but-linked /x/2:2"}, changes(compare(t, unlinked, linked)))
	assert.Empty(t, changes(compare(t, linked, f.audit(probing))))
}

func TestFilesThatOnlyANoindexPageUsesNeedNoTask(t *testing.T) {
	t.Parallel()
	a := serve(t, routes{
		"/robots.txt": disallow("/x/"), "/": sitetest.Page(`<script src="/x/both.js"></script>`, sitetest.Links("/login")),
		"/login": sitetest.Page(sitetest.Meta("noindex")+`<script src="/x/both.js"></script><script src="/x/login.js"></script>`, `<img src="/x/logo.png">`),
	}).audit()
	assert.Equal(t, []string{"blocked-resource /x/both.js:2"}, found(a, "blocked-resource"))
}

func TestCommentRepliesAreLeftInPeace(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{
		"/a":              sitetest.Page("", `<a rel="nofollow" href="?replytocom=4">Reply</a><a rel="nofollow" href="?id=4">More</a>`),
		"/a?replytocom=4": headed(sitetest.Meta("noindex") + canonical("/a")), "/a?id=4": headed(sitetest.Meta("noindex") + canonical("/a")),
	})
	assert.Equal(t, []string{"only-via-nofollow /a?id=4"}, found(f.audit(), "only-via-nofollow"))
	assert.Equal(t, []string{"noindex-with-canonical /a?id=4"}, problems(f.audit(following)))
}

func TestAWrongSiteAddressIsOneFinding(t *testing.T) {
	t.Parallel()
	leaks := hrefsLike("http://localhost:3000/%d", 12)
	a := serve(t, routes{
		"/robots.txt": text("Sitemap: http://localhost:3000/sitemap.xml"), "/": linking(append(leaks, "http://localhost:4000/")...),
	}).audit()
	assert.Equal(t, []string{"staging-url-leaked http://localhost:3000/0", "staging-url-leaked http://localhost:4000/"}, found(a, "staging-url-leaked"))
	assert.Contains(t, first(t, a, "staging-url-leaked").Message(lang.English), "takes http://localhost:3000 for its own address, and names 12 URLs")

	assert.Len(t, found(serve(t, routes{"/a": linking(leaks...)}).audit(), "staging-url-leaked"), 12, "links in one article")
}
