package extract

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/site"
)

func TestDeclaredEncodingCounts(t *testing.T) {
	const utf8Link, gbkLink = "<a href=/中>", "<a href=/\xd6\xd0>"
	padding := "<!--" + strings.Repeat("x", 1100) + "-->"
	for name, c := range map[string]struct{ contentType, body string }{
		"late meta":            {"text/html", padding + `<meta charSet="UTF-8">` + utf8Link},
		"late pragma":          {"", padding + `<p><meta content="text/html; charset='gb2312'" http-equiv=Content-Type>` + gbkLink},
		"first valid meta":     {"", `<!--<meta charset=big5>--><meta content="charset=big5"><meta charset=no><meta charset=gbk><meta charset=big5>` + gbkLink},
		"meta says UTF-16":     {"", `<meta charset=utf-16>` + utf8Link},
		"header twice":         {"text/html; charset=utf-8; charset=UTF-8", padding + utf8Link},
		"first parameter":      {"text/html; charset=gbk; charset=utf-8", gbkLink},
		"last header line":     {"text/html; charset=big5, text/html; charset=gbk, text/html", gbkLink},
		"header over meta":     {`text/html; charset="gbk"`, `<meta charset=utf-8>` + gbkLink},
		"unknown in header":    {"text/html; charset=none", `<meta charset=gbk>` + gbkLink},
		"byte order mark":      {"text/html; charset=gbk", "\uFEFF" + utf8Link},
		"XML declaration":      {"text/html", `<?xml version="1.0" encoding="gbk"?>` + gbkLink},
		"the default of XHTML": {xhtmlType, padding + utf8Link},
	} {
		page := new(Reader).Read([]byte(c.body), c.contentType)
		require.Equal(t, []string{"/中"}, hrefs(page, site.Anchor), name)
		assert.False(t, page.References[0].CharsetGuessed, name)
	}
}

func TestLinksThatDependOnAnUndeclaredEncoding(t *testing.T) {
	for doc, depends := range map[string]bool{
		"<a href=/中>": true, "<a href=?q=&#20013;>": true, "<img srcset='/\xd6\xd0 2x'>": true, "<base href=/中/><a href=a>": true,
		"<a href=/a title=中>中": false, "<a href=/a#中>": false, "<a href=/&#20013;>": false, "<a href=/%E4%B8%AD>": false, "<base href=/中/><a href=/a>": false,
	} {
		assert.Equal(t, depends, new(Reader).Read([]byte(doc), "text/html").References[0].CharsetGuessed, doc)
	}
}

func TestSelfClosingTagsHideNothingInXHTML(t *testing.T) {
	for _, name := range []string{"script", "title", "style", "textarea", "iframe", "template"} {
		doc := []byte("<" + name + ` id="a"/><meta name="robots" content="noindex"/>`)
		page := new(Reader).Read(doc, xhtmlType)
		assert.Len(t, page.Tags, 1, name)
		assert.Len(t, extract(string(page.ForBrowser())).Tags, 1, name)
		assert.Empty(t, new(Reader).Read(doc, "text/html").Tags, name)
	}
}

func TestKindsOfReference(t *testing.T) {
	for doc, want := range map[string]site.LinkKind{
		`<link rel=canonical href=u title=t>`:                           site.Canonical,
		`<p><link rel=canonical href=u>`:                                site.BodyCanonical,
		`<link rel=canonical href=u media=print>`:                       site.QualifiedCanonical,
		`<link rel=alternate href=u hreflang=de type=text/html>`:        site.Hreflang,
		`<link rel=alternate href=u type="application/RSS+xml; a=b">`:   site.Feed,
		`<meta property=og:image content=u>`:                            site.PreviewImage,
		`<meta name=twitter:image content=u>`:                           site.PreviewImage,
		`<picture><source srcset=u>`:                                    site.Image,
		`<meta http-equiv=refresh content="1799.9; URL='u'">`:           site.Redirect,
		`<meta http-equiv=refresh content=".5,u">`:                      site.Redirect,
		`<meta http-equiv=refresh content="1800;url=u">`:                site.Anchor,
		`<meta http-equiv=refresh content="99999999999999999999999 u">`: site.Anchor,
	} {
		assert.Equal(t, []Reference{{Href: []byte("u"), Kind: want}}, extract(doc).References, doc)
	}
	for _, doc := range []string{
		`<link rel=alternate href=u type=application/json>`, `<p><link rel=alternate href=u type=application/rss+xml>`, `<source src=u>`,
		`<meta property=og:image:width content=1>`, `<meta property=og:image content="">`,
		`<meta http-equiv=refresh content=300>`, `<meta http-equiv=refresh content="url=u">`, `<meta http-equiv=refresh content="0; url=">`,
	} {
		assert.Empty(t, extract(doc).References, doc)
	}
}

func TestQualifiedCanonicalsInTagsAndHeaders(t *testing.T) {
	for _, name := range canonicalQualifiers {
		assert.Equal(t, name, extract("<link rel=canonical href=u "+name+"=x>").CanonicalQualifier)
		references, qualifier := HeaderReferences(http.Header{"Link": {`<u>; rel="canonical"; ` + name + `=x, <v>; rel=canonical`}, "Refresh": {"3600; url=w"}})
		assert.Equal(t, name, qualifier)
		assert.Equal(t, []Reference{
			{Href: []byte("u"), Kind: site.QualifiedCanonical}, {Href: []byte("v"), Kind: site.Canonical}, {Href: []byte("w"), Kind: site.Anchor},
		}, references)
	}
}

func TestSrcset(t *testing.T) {
	page := extract("<img src=a srcset=' b 1x,c 2x ,\n/w_1,h_2/d 640w, e, f,, '>")
	assert.Equal(t, []string{"a", "b", "c", "/w_1,h_2/d", "e", "f"}, hrefs(page, site.Image))
}

func BenchmarkReadingPages(b *testing.B) {
	names, _ := filepath.Glob(os.Getenv("BOTAUDIT_BENCH_PAGES"))
	if len(names) == 0 {
		b.Skip("set BOTAUDIT_BENCH_PAGES to a glob of HTML files")
	}
	var pages [][]byte
	var size int64
	for _, name := range names {
		page, err := os.ReadFile(name)
		require.NoError(b, err)
		pages, size = append(pages, page), size+int64(len(page))
	}
	b.SetBytes(size)
	reader := NewReader(nil, nil)
	for b.Loop() {
		for _, page := range pages {
			reader.Read(page, "text/html")
		}
	}
}
