package audit_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/internal/sitetest"
	"botaudit/site"
)

const (
	previewImage   = `<meta property="og:image" content="{origin}/x/og.png">`
	feed           = `<link rel="alternate" type="application/rss+xml" href="/x/feed">`
	protectedEmail = "/cdn-cgi/l/email-protection"
)

// undeclared is a page that is served with no charset.
func undeclared(head, body string) sitetest.Reply {
	return sitetest.SamePage(head, body).With("Content-Type", "text/html")
}

var linkPairs = []pair{
	{"redirect-chain /a", routes{"/a": redirect("/b"), "/b": redirect("/c"), "/c": redirect("/")}, routes{"/b": redirect("/")}, nil},
	{"charset-undeclared /a", routes{"/a": undeclared("", sitetest.Links("/é"))}, routes{"/a": undeclared("", sitetest.Links("/%C3%A9")+"é")}, nil},
	{"email-obfuscation " + protectedEmail, routes{"/a": linking(protectedEmail + "#0a1b")}, routes{"/a": linking("/email-protection")}, nil},
	{"blocked-resource /x/og.png:2 twitterbot", routes{"/robots.txt": disallow("/x/"), "/a": headed(previewImage)}, routes{"/robots.txt": disallow("/x/a")}, with(bots("googlebot", "twitterbot"))},
	{"blocked-resource /x/feed:2", routes{"/robots.txt": disallow("/x/"), "/a": headed(feed)}, routes{"/a": headed(feed + sitetest.Meta("noindex"))}, nil},
	{"blocked-resource /x/2.png:2", routes{"/robots.txt": disallow("/x/"), "/a": sitetest.Page("", `<img srcset="/1.png 1x, /x/2.png 2x">`)}, routes{"/robots.txt": disallow("/x/1")}, nil},
	{"blocked-resource /x/feed:2 googlebot", routes{"/robots.txt": disallow("/x/"), "/a": headed(feed)}, routes{"/robots.txt": disallow("/x/a")}, with(bots("googlebot", "twitterbot"))},
}

func TestAGuessedLinkIsNotCalledBroken(t *testing.T) {
	t.Parallel()
	const late = "/%C3%83%C2%A9"
	padding := "<!--" + strings.Repeat("x", 1100) + "-->" // so that the bytes of é are read as windows-1252
	for name, page := range map[string]sitetest.Reply{
		"link":      undeclared(padding, sitetest.Links("/é")),
		"canonical": undeclared(padding+canonical("/é"), "text"),
		"refresh":   undeclared(padding+`<meta http-equiv="refresh" content="0; url=/é">`, "text"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := serve(t, routes{"/a": page, late: redirect("/gone")})
			assert.Equal(t, []string{"charset-undeclared /a"}, problems(f.audit()))
			f.Change(routes{"/": linking("/a", late)})
			assert.Equal(t, []string{"broken-link /gone", "charset-undeclared /a"}, problems(f.audit()), "another link is certain")
		})
	}
}

func TestEmailObfuscationIsOnlyANotice(t *testing.T) {
	t.Parallel()
	page := sitetest.Page(`<script src="/cdn-cgi/scripts/5c5dd728/cloudflare-static/email-decode.min.js"></script>`, sitetest.Links(protectedEmail+"#0a1b"))
	for _, pages := range []routes{{}, {protectedEmail: status(403)}, {protectedEmail: noindex, "/robots.txt": disallow("/cdn-cgi/")}} {
		pages["/a"] = page
		a := serve(t, pages).audit(probing)
		assert.Empty(t, problems(a))
		assert.Contains(t, first(t, a, "email-obfuscation").Message(lang.English), "Email Address Obfuscation")
	}
}

func TestABlockedFeedAndImageKeepTheirOwnAdvice(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/robots.txt": disallow("/x/"), "/a": sitetest.Page(feed, `<img src="/x/i.png">`)})
	a := f.audit()
	causes := audit.Causes(a.Findings)
	require.Len(t, causes, 2)
	assert.Contains(t, causes[0].Message(lang.English), "feed")
	assert.Equal(t, []string{f.URL + "/a"}, causes[0].Findings[0].Sources.Sample)
	assert.Equal(t, 1, f.verdict(a, "/x/feed", 0).Inlinks)
	assert.Empty(t, problems(a))
}

// folder makes the crawl one of built files that are published at a URL.
func folder(t *testing.T, base string, files map[string]string) option {
	dir := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return func(s *site.Settings) { s.Start, s.Folder = base, dir }
}

func TestARobotsFileBelowTheRootIsMisplaced(t *testing.T) {
	t.Parallel()
	files := map[string]string{"index.html": canonical("https://example.com/project/") + "Home", "robots.txt": anyBot + "Disallow: /x"}
	below := serve(t, nil).audit(folder(t, "https://example.com/project/", files))
	assert.Equal(t, []string{"robots-misplaced /project/robots.txt"}, problems(below))
	assert.Contains(t, english(below.Unchecked()), "https://example.com/robots.txt, which decides what bots may fetch, was not checked")
	assert.NotContains(t, english(below.Conditions()), "everything may be fetched")

	atRoot := serve(t, nil).audit(folder(t, "https://example.com/", files))
	assert.Empty(t, found(atRoot, "robots-misplaced"))
	assert.NotContains(t, english(atRoot.Unchecked()), "robots.txt")
}

func TestURLsOutsideAFoldersBaseAreNotChecked(t *testing.T) {
	t.Parallel()
	a := serve(t, nil).audit(folder(t, "https://example.com/project/", map[string]string{
		"index.html": sitetest.Links("/", "/b/", "/c/", "/d/", "/e/", "/a.html"), "a.html": "A",
	}))
	assert.Equal(t, []string{"broken-link /a.html"}, problems(a), "only the link that lacks the base path")
	assert.True(t, a.Complete())
	assert.Equal(t, audit.Unknown, a.Index(a.Find("https://example.com/b/"), 0))
	assert.Contains(t, english(a.Unchecked()), "5 URLs are outside the base URL")
	assert.NotContains(t, english(a.Unchecked()), "failed")
}

func TestWhatAHostsRulesHideIsNotChecked(t *testing.T) {
	t.Parallel()
	a := serve(t, nil).audit(folder(t, "https://example.com/", map[string]string{
		"index.html": sitetest.Links("/api/a", "/api/c", "/api/d", "/api/e", "/a.html"), "a.html": canonical("/api/b") + "A",
		"_redirects": "/api/* https://api.example/:splat 200\n" + strings.Repeat("/shop /de 302 Country=de\n", 50),
	}))
	assert.Empty(t, problems(a))
	assert.Empty(t, a.Summary.Reasons(), "those URLs did not fail")
	row := a.Verdict(a.Find("https://example.com/api/a"), 0)
	assert.Equal(t, audit.Unknown, row.Index)
	assert.Contains(t, row.Note.In(lang.Chinese), "未检查")
	notes := english(a.Unchecked())
	assert.Contains(t, notes, "another server or a function answers for it: _redirects:1 /api/*")
	assert.Equal(t, 3, strings.Count(notes, "visitor's country"))
	assert.Contains(t, notes, "47 more rules")
}
