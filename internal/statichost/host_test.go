package statichost

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/site"
)

type table = map[string]string

func newHost(t *testing.T, prefix string, rules table) *Host {
	files := fstest.MapFS{"index.html": {}, "about.html": {}, "docs/index.html": {}, "50% off.html": {}, "a.css": {}}
	for name, content := range rules {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	host, err := New(files, Project{}, "https://example.com"+prefix)
	require.NoError(t, err)
	return host
}

// ask words an answer as its status, file or target, and X-Robots-Tag.
func ask(host *Host, target string) string {
	path, query, _ := strings.Cut(target, "?")
	answer, err := host.Answer(Request{"https", "example.com", path, query})
	if err != nil {
		return "proxied"
	}
	return strings.Join(strings.Fields(fmt.Sprintln(answer.Status, answer.File, answer.Header.Get("Location"), answer.Header.Get("X-Robots-Tag"))), " ")
}

func assertAnswers(t *testing.T, host *Host, want table) {
	t.Helper()
	for target, answer := range want {
		assert.Equal(t, answer, ask(host, target), target)
	}
}

func reasons(host *Host) (list []site.UnappliedReason) {
	for _, rule := range host.Unapplied {
		list = append(list, rule.Reason)
	}
	return list
}

func TestFilesWithoutRules(t *testing.T) {
	assertAnswers(t, newHost(t, "/", table{"_headers": "", "_redirects": ""}), table{
		"/": "200 index.html", "/about": "200 about.html", "/about/": "404", "/docs?a": "301 /docs/?a", "/docs/": "200 docs/index.html",
		"/50%%20off": "200 50% off.html", "/_headers": "404", "/_redirects": "404", "/%2E%2E/about": "404",
	})
}

func TestFolderBelowTheRoot(t *testing.T) {
	host := newHost(t, "/p/", table{"robots.txt": "", "_redirects": "/p/old /p/about\n/old /about", "_headers": "/docs/*\n X-Robots-Tag: none"})
	assertAnswers(t, host, table{"/robots.txt": "404", "/p/robots.txt": "200 robots.txt", "/p": "301 /p/", "/p/old": "301 /p/about", "/about": "404"})
	assert.Equal(t, []site.UnappliedReason{site.RuleOutsideBase, site.RuleOutsideBase}, reasons(host))
}

func TestRedirectsFile(t *testing.T) {
	host := newHost(t, "/", table{"_redirects": "\uFEFF# moved\r\n" + `/old /about # why
		/old /never
		/news/:year/:slug /blog/:slug?y=:year 302
		/blog/* https://blog.example:8443/:splat 308
		/产品 /docs/
		/about /docs/ 301
		/a.css /b.css 301!
		https://old.example/* https://example.com/:splat 301!
		/gone/* /about.html 410
		/app/* /index.html 200
		/api/* https://api.example/:splat 200
		/ /de 302 Country=de
		/store id=:id /item/:id
		/lonely
		/q?a=1 /about`})
	assertAnswers(t, host, table{
		"/old": "301 /about", "/old/?a=1": "301 /about?a=1", "/older": "404", "/news/2026/tea": "302 /blog/tea?y=2026", "/news/2026": "404",
		"/blog/a/b": "308 https://blog.example:8443/a/b", "/blog": "308 https://blog.example:8443/", "/blogs": "404", "/%E4%BA%A7%E5%93%81": "301 /docs/",
		"/about": "200 about.html", "/a.css": "301 /b.css", "/gone/a": "410 about.html", "/app/a": "200 index.html", "/api/a": "proxied", "/": "200 index.html",
	})
	assert.Equal(t, []site.UnappliedReason{site.RuleProxied, site.RuleConditional, site.RuleConditional, site.RuleInvalid, site.RuleUnsupported}, reasons(host))
	assert.Equal(t, site.UnappliedRule{File: "_redirects", Line: 13, Text: "/ /de 302 Country=de"}, host.Unapplied[1])
}

func TestWhereNetlifyAndCloudflareDiffer(t *testing.T) {
	const rules = "/about /docs/\n/old /docs/\n/docs /docs/"
	assertAnswers(t, newHost(t, "/", table{"_redirects": rules, "wrangler.toml": ""}), table{"/about": "302 /docs/", "/old/": "404", "/docs/": "200 docs/index.html"})
	onNetlify := newHost(t, "/", table{"_redirects": rules, "netlify.toml": "[build]"})
	assertAnswers(t, onNetlify, table{"/about": "200 about.html", "/old/": "301 /docs/", "/docs/": "200 docs/index.html"})
	assert.Empty(t, onNetlify.Unapplied)
	assert.Equal(t, []site.UnappliedRule{{File: "_redirects", Line: 1, Text: "/about /docs/", Reason: site.RuleShadowed}}, newHost(t, "/", table{"_redirects": rules}).Unapplied)
	for _, settings := range []string{"[[headers]]", `headers = [{for = "/*", values = {X-Robots-Tag = "noindex"}}]`} {
		assert.Equal(t, []site.UnappliedRule{{File: "netlify.toml", Reason: site.RuleUnsupported}}, newHost(t, "/", table{"netlify.toml": settings}).Unapplied)
	}
}

func TestHeadersFile(t *testing.T) {
	host := newHost(t, "/", table{"_headers": `/*
  X-Robots-Tag: noarchive
# previews
https://:project.pages.dev/*
  X-Robots-Tag: none
https://example.com/docs/*
  x-robots-tag: googlebot: noindex
/*.css
  ! X-Robots-Tag
about
  X-Robots-Tag: noindex
*.js
  Cache-Control: no-store
`})
	assertAnswers(t, host, table{"/": "200 index.html noarchive", "/docs/": "200 docs/index.html noarchive, googlebot: noindex", "/a.css": "200 a.css"})
	assert.Equal(t, []site.UnappliedRule{{File: "_headers", Line: 10, Text: "about", Reason: site.RuleUnsupported}}, host.Unapplied)
}

func TestVercelRules(t *testing.T) {
	host := newHost(t, "/", table{"vercel.json": `{
		"redirects": [
			{"source": "/about", "destination": "/docs", "permanent": false},
			{"source": "/blog/:path*", "destination": "/news/:path*"},
			{"source": "/post/:id(\\d+).:format?", "destination": "/p/:id", "statusCode": 301},
			{"source": "/v1/(.*)", "destination": "/v2/$1"},
			{"source": "/(.*)", "destination": "/de", "has": [{"type": "cookie", "key": "de"}]},
			{"source": "/((?!docs).*)", "destination": "/"}],
		"rewrites": [{"source": "/shop/:a+", "destination": "https://shop.example/:a+"}, {"source": "/app/(.*)", "destination": "/"}],
		"headers": [
			{"source": "/(.*)", "has": [{"type": "host", "value": ".*\\.vercel\\.app"}], "headers": [{"key": "X-Robots-Tag", "value": "none"}]},
			{"source": "/docs(.*)", "headers": [{"key": "X-Robots-Tag", "value": "all"}]},
			{"source": "/docs(.*)", "missing": [{"type": "host", "value": "a.example"}], "headers": [{"key": "X-Robots-Tag", "value": "noindex"}]}]}`})
	assertAnswers(t, host, table{
		"/about": "307 /docs", "/blog": "308 /news", "/blog/a/b?c": "308 /news/a/b?c", "/blogs": "404", "/post/12": "301 /p/12", "/post/12.html": "301 /p/12", "/post/a": "404",
		"/v1/a/b": "308 /v2/a/b", "/shop/a": "proxied", "/shop": "404", "/app/a": "200 index.html", "/docs": "200 docs/index.html noindex", "/": "200 index.html", "/vercel.json": "404",
	})
	assert.Equal(t, []site.UnappliedReason{site.RuleConditional, site.RuleUnsupported, site.RuleProxied}, reasons(host))
}

func TestAFileThatCannotBeReadIsListedWithTheCause(t *testing.T) {
	for _, c := range []struct {
		file, content string
		line          int
		cause         string
	}{
		{"_headers", "# all\r/*\r  X-Robots-Tag: noindex\r", 1, "(CR, not LF or CRLF, between lines)"},
		{"_redirects", "\xff\xfe/\x00a\x00 \x00/\x00\n\x00", 0, "(UTF-16, not UTF-8)"},
		{"vercel.json", "{\n\"cleanUrls\": true,\n}", 3, "(invalid character '}' looking for beginning of object key string)"},
		{"vercel.json", "{\n\"cleanUrls\": \"true\"\n}", 2, "(unexpected string)"},
	} {
		want := []site.UnappliedRule{{File: c.file, Line: c.line, Text: c.cause, Reason: site.RuleInvalid}}
		assert.Equal(t, want, newHost(t, "/", table{c.file: c.content}).Unapplied)
	}
}

func TestVercelURLStyles(t *testing.T) {
	assertAnswers(t, newHost(t, "/", table{"vercel.json": `{}`}), table{
		"/about": "404", "/about/": "404", "/about.html": "200 about.html", "/docs": "200 docs/index.html",
	})
	assertAnswers(t, newHost(t, "/", table{"vercel.json": `{}`, "_next/app.js": ""}), table{"/about": "200 about.html"})
	assertAnswers(t, newHost(t, "/", table{"vercel.json": `{"cleanUrls": true, "trailingSlash": false}`}), table{
		"/index.html": "308 /", "/about.html": "308 /about", "/about": "200 about.html", "/docs/": "308 /docs", "/docs": "200 docs/index.html",
	})
	assertAnswers(t, newHost(t, "/", table{"vercel.json": `{"cleanUrls": true, "trailingSlash": true}`}), table{
		"/about": "308 /about/", "/about/": "200 about.html", "/docs/index.html": "308 /docs/", "/a.css": "200 a.css", "/a.css/": "308 /a.css",
	})
}

func TestVercelSettingsAboveTheFolder(t *testing.T) {
	for _, c := range []struct{ folder, output, found string }{
		{"dist", "", "../vercel.json"}, {"docs/out", "./docs/out/", "../../vercel.json"}, {"dist", "build", ""}, {"docs/out", "", ""},
	} {
		project := t.TempDir()
		dir := filepath.Join(project, c.folder)
		require.NoError(t, os.MkdirAll(dir, 0o750))
		require.NoError(t, os.WriteFile(filepath.Join(project, vercelFile), fmt.Appendf(nil, `{"outputDirectory": %q}`, c.output), 0o600))
		_, found, err := FindProject(dir).read(os.DirFS(dir), vercelFile)
		require.NoError(t, err)
		assert.Equal(t, c.found, found, c)
	}
}

func FuzzRules(f *testing.F) {
	f.Add("/a/:b/* /:b/:splat 200!\nhttps://:x.com/* /_headers 404", "/*\n X-Robots-Tag: :splat\n ! Link", `/a/:b(\d+)?/(.*)`, "/a/1/c")
	f.Fuzz(func(t *testing.T, redirects, headers, source, path string) {
		vercel := fmt.Sprintf(`{"cleanUrls": true, "rewrites": [{"source": %q, "destination": "/:b*/$2"}]}`, source)
		host := newHost(t, "/", table{"_redirects": redirects, "_headers": headers, "vercel.json": vercel})
		answer, err := host.Answer(Request{"https", "example.com", "/" + path, ""})
		if err != nil {
			require.Contains(t, reasons(host), site.RuleProxied)
			return
		}
		require.True(t, answer.Status >= 200 && answer.Status < 600, answer.Status)
		require.NotContains(t, []string{"_redirects", "_headers", "vercel.json"}, answer.File)
		require.False(t, answer.Status == 200 && answer.File == "")
	})
}
