package extract

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"botaudit/site"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

const (
	urlset   = `<urlset xmlns="` + sitemapNamespace + `">`
	oneEntry = urlset + `<url xmlns:image="i"><loc> http://x/a?b&amp;c </loc><image:image><image:loc>http://x/i</image:loc></image:image></url></urlset>`
)

func TestSitemapFormats(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + oneEntry)
	for name, text := range map[string]string{
		"xml": oneEntry, "gzip": gzipped(oneEntry), "byte order mark": "\uFEFF\n" + oneEntry, "utf-16": utf16,
		"prefixed":                   `<s:urlset xmlns:s="` + sitemapNamespace + `"><s:url><s:loc><![CDATA[http://x/a?b&c]]></s:loc></s:url></s:urlset>`,
		"prolog and comments":        "\n" + `<?xml version="1.1"?><?xml-stylesheet href="a"?><!DOCTYPE urlset><!-- a -->` + oneEntry + "\n<!-- cached -->\n",
		"extension without a prefix": urlset + `<url><image xmlns="i"><loc>http://x/i</loc></image><loc xml:lang="en">http://x/a?b&amp;c</loc></url></urlset>`,
		"text":                       "\uFEFF\r\nhttp://x/a?b&c\r\n\r\n",
		"rss":                        `<rss><channel><link>http://x/</link><item><link>http://x/a?b&amp;c</link></item></channel></rss>`,
		"atom":                       `<feed><link href="http://x/"/><entry><link rel="edit" href="http://x/e"/><link href="http://x/a?b&amp;c"/></entry></feed>`,
	} {
		content := ReadSitemap([]byte(text), nil)
		assert.Equal(t, Sitemap{URLs: []string{"http://x/a?b&c"}}, content, name)
	}
}

func TestSitemapFaults(t *testing.T) {
	const entry, end = "<url><loc>http://x/</loc></url>\n", "</urlset>"
	around := func(fault string) string { return urlset + entry + fault + entry + end }
	good := around("")
	for name, c := range map[string]struct {
		text    string
		problem site.SitemapProblem
		urls    int
		detail  string
	}{
		"no namespace":        {"<urlset>" + entry + end, site.SitemapWrongNamespace, 1, "line 1: <urlset> lacks xmlns="},
		"https namespace":     {strings.Replace(good, "http://www", "https://www", 1), site.SitemapWrongNamespace, 2, `line 1: the namespace is "https:`},
		"older namespace":     {strings.Replace(good, sitemapNamespace, googleNamespace, 1), site.SitemapOK, 2, ""},
		"bare &":              {around("<url><loc>http://x/?a&b</loc></url>"), site.SitemapNotWellFormed, 3, "line 2: invalid character entity &b"},
		"misspelt end tag":    {around("<url><loc>http://x/</lco></url>"), site.SitemapNotWellFormed, 3, "line 2: <loc> is closed by </lco>"},
		"unclosed entry":      {around("<url><loc>http://x/</loc>"), site.SitemapNotWellFormed, 3, "line 3: <url> is closed by </urlset>"},
		"extra end tag":       {around("</p></url>"), site.SitemapNotWellFormed, 2, "line 2:"},
		"control character":   {around("<url><loc>http://x/</loc><title>\x01</title></url>"), site.SitemapNotWellFormed, 3, "line 2: illegal character"},
		"undeclared prefix":   {around("<url><loc>http://x/</loc><image:image/></url>"), site.SitemapUndeclaredPrefix, 3, `line 2: the prefix "image"`},
		"prefix out of scope": {around(`<a xmlns:i="i"/><a i:b="c"/>`), site.SitemapUndeclaredPrefix, 2, `line 2: the prefix "i"`},
		"no loc":              {around("<url>\n<lastmod>2026</lastmod></url>"), site.SitemapMissingLoc, 2, "line 2: <url> has no <loc>"},
		"empty loc":           {around("<url><loc> </loc></url>"), site.SitemapMissingLoc, 2, "line 2:"},
		"no entries":          {urlset + end, site.SitemapNoEntries, 0, "line 1: <urlset> has no <url>"},
		"PHP warning":         {"<br />\n<b>Warning</b>: a & b < c\n<?xml version=\"1.0\"?>" + good, site.SitemapStrayText, 2, `line 1: "<br /> <b>Warning`},
		"plain text before":   {"\nNotice: x\n" + good, site.SitemapStrayText, 2, `line 2: "Notice: x`},
		"text after":          {good + "\n0.2s", site.SitemapStrayText, 2, `line 4: "0.2s" is after`},
		"twice":               {good + good, site.SitemapStrayText, 4, "line 3:"},
		"closed early":        {good + entry + end, site.SitemapStrayText, 3, "line 3:"},
		"in a layout":         {"<!doctype html><html><body>" + good + "</body></html>", site.SitemapStrayText, 2, "line 1:"},
		"loc without url":     {around("<loc>http://x/</loc>"), site.SitemapBadEntries, 3, "line 2: <loc> is outside <url>"},
		"relative":            {"http://x/\n/a\n", site.SitemapBadEntries, 1, `line 2: "/a"`},

		"cut short":        {"<urlset>" + entry + "<url><loc>http://x/hal", site.SitemapMalformed, 1, "line 2: the file ends before </urlset>"},
		"unreadable URL":   {around("<url><loc>http://x/\xff</loc></url>"), site.SitemapMalformed, 2, "line 2: invalid UTF-8"},
		"broken start tag": {around("<url>loc>http://x/</loc></url>"), site.SitemapMalformed, 2, "line 2:"},
		"unclosed comment": {around("<!--"), site.SitemapMalformed, 2, "line 2:"},
		"endless faults":   {urlset + entry + strings.Repeat("<![CDATA[", 100_000), site.SitemapMalformed, 1, "line 2:"},
		"misspelt root":    {"<urlSet>" + entry + "</urlSet>", site.SitemapMalformed, 0, "the file has no <urlset>"},
		"bad gzip":         {"\x1f\x8bx", site.SitemapMalformed, 0, "the gzip data"},

		"a web page": {"<!doctype html><html><feed>\nhttp://x/\n</html>", site.SitemapUnrecognized, 0, "the file is a web page"},
		"a fragment": {"<h1>Not found</h1>", site.SitemapUnrecognized, 0, ""},
		"words":      {"Not found", site.SitemapUnrecognized, 0, ""},
		"empty":      {" ", site.SitemapUnrecognized, 0, "the file is empty"},

		"at the limit":  {strings.Repeat("http://x/\n", maxSitemapURLs), site.SitemapOK, maxSitemapURLs, ""},
		"too many":      {strings.Repeat("http://x/\n", maxSitemapURLs+1), site.SitemapTooManyURLs, maxSitemapURLs, ""},
		"gzip bomb":     {gzipped("http://x/\n") + strings.Repeat(gzipped(strings.Repeat(strings.Repeat(" ", 1023)+"\n", 1024)), 500), site.SitemapTooLarge, 1, ""},
		"deep and fine": {around(strings.Repeat("<a>", 50_000) + strings.Repeat("</a>", 50_000)), site.SitemapOK, 2, ""},
	} {
		content := ReadSitemap([]byte(c.text), nil)
		assert.Equal(t, c.problem, content.Problem, "%s: %s", name, content.Detail)
		assert.Len(t, content.URLs, c.urls, name)
		assert.True(t, strings.HasPrefix(content.Detail, c.detail), "%s: %s", name, content.Detail)
	}
}

func TestSitemapKeepsURLsAsMeant(t *testing.T) {
	content := ReadSitemap([]byte(`<?xml version="1.0" encoding="gbk"?>`+urlset+"<url><loc>http://x/\xd6\xd0?a&copy=1&amp;b</loc>"+
		`<xhtml:link rel="alternate" hreflang="de" href="http://x/de?a&b"/></url></urlset>`), nil)
	assert.Equal(t, []string{"http://x/%E4%B8%AD?a&copy=1&b"}, content.URLs)
	assert.Equal(t, []Alternate{{0, "http://x/de?a&b"}}, content.Alternates)
}

func FuzzSitemap(f *testing.F) {
	for _, seed := range []string{oneEntry, gzipped(oneEntry), "http://x/\n", "<b>x" + urlset + "<url><loc>a&b</lco><![CDATA[<!--", `<?xml version="1.0" encoding="gbk"?><feed><entry><link href="http://x/"/></entry></feed>`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		content := ReadSitemap(data, nil)
		for _, url := range content.URLs {
			require.Regexp(t, `^https?://[!-~]+/[!-~]*$`, url)
		}
	})
}

func BenchmarkFullSitemap(b *testing.B) {
	text := []byte(urlset)
	for i := range maxSitemapURLs {
		text = fmt.Appendf(text, "<url><loc>https://example.com/products/item-%d</loc><lastmod>2026-01-01</lastmod></url>\n", i)
	}
	text = append(text, "</urlset>"...)
	for b.Loop() {
		content := ReadSitemap(text, nil)
		require.Len(b, content.URLs, maxSitemapURLs)
	}
}
