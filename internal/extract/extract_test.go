package extract

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"botaudit/metatags"
	"botaudit/site"
)

func extract(doc string) *Page { return new(Reader).Read([]byte(doc), "text/html; charset=utf-8") }

func hrefs(m *Page, kind site.LinkKind) (found []string) {
	for _, ref := range m.References {
		if ref.Kind == kind {
			found = append(found, string(ref.Href))
		}
	}
	return found
}

func TestLinksAreThoseABrowserHas(t *testing.T) {
	for doc, want := range map[string]string{
		`<A HREF=a href=b><a title=">" href='c'><a/href=d>`:                    "a c d",
		`<a href="?a=1&amp;b=2&copy=3&#x41;&lt;">`:                             "?a=1&b=2&copy=3A<",
		`<!--><a href=a><!-- <a href=x> --!><a href=b><?x <a href=x>`:          "a b",
		`<script><!--<script></script><a href=x></script><a href=a>`:           "a",
		`<script src=s /><a href=x></script ><a href=a>`:                       "a",
		`<svg><title/><style/><a href=a><![CDATA[><a href=x>]]></svg>`:         "a",
		`<template><template></template><a href=x></template><a href=a>`:       "a",
		`<p><template shadowrootmode=open><a href=a></template><a href=b>`:     "a b",
		`<noscript><a href=a></noscript><textarea><a href=x></textarea>`:       "a",
		`<iframe src=a><a href=x></iframe><area href=b><a name=x><a href="x`:   "a b",
		`<noscript><meta http-equiv=refresh content="0;url=a"></noscript>`:     "a",
		strings.Repeat("<div>", 5000) + `<a href=a><plaintext><a href=x>`:      "a",
		strings.Repeat("<noscript>", 5000) + `<a href=a><a href=b></noscript>`: "",
	} {
		assert.Equal(t, want, strings.Join(hrefs(extract(doc), site.Anchor), " "), "%.200s", doc)
	}
}

func TestOnlyTheHeadHasCanonicals(t *testing.T) {
	const link = `<link rel="Canonical" href=c>`
	for before, counts := range map[string]bool{
		"<!doctype html>\n<html><head><title>a<b></title>": true, "<noscript><img src=i></noscript>": true, "</head> ": true,
		"<template><p></template>": true, "<div></div>": false, "text": false, "<body>": false,
	} {
		page := extract(before + link)
		assert.Equal(t, counts, len(hrefs(page, site.Canonical)) == 1, before)
		assert.Equal(t, !counts, page.CanonicalInBody, before)
	}
}

func TestAnchorText(t *testing.T) {
	assert.Equal(t, "Tea & <cake> today", Label("\n <b>Tea</b> &amp;<img alt='&lt;cake>'><script>x</script>today</a> not this").Text())
	assert.Equal(t, strings.Repeat("茶", maxLabelBytes/3), Label(strings.Repeat("茶", 5000)).Text())
}

func TestTitleAndFingerprint(t *testing.T) {
	page := extract("<svg><title>icon</title></svg><title>\n Tea &amp; cake </title><title>second</title><p>Green <b>tea</b>")
	assert.Equal(t, "Tea & cake", page.Title())
	fingerprint := extract("<title>T</title><p>Green tea").Fingerprint()
	for doc, same := range map[string]bool{
		"<title>T</title><script nonce=1>x()</script>\n<div> Green tea </div><template>x</template><noscript>y</noscript>": true,
		"<title>T</title><p>Black tea": false, "<title>U</title><p>Green tea": false,
	} {
		assert.Equal(t, same, extract(doc).Fingerprint() == fingerprint, doc)
	}
	assert.Zero(t, extract("<p> </p>").Fingerprint())
}

func TestAppShell(t *testing.T) {
	for doc, want := range map[string]bool{
		`<div id=app></div><noscript>` + strings.Repeat("Enable JavaScript. ", 9) + `</noscript><script src=a></script>`: true,
		`<p>short`: false, `<a href=/>home</a><script></script>`: false, strings.Repeat("text ", 50) + `<script></script>`: false,
	} {
		assert.Equal(t, want, extract(doc).IsAppShell(), doc)
	}
}

func TestExtractionAgreesWithAFullParse(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	parts := []string{
		`<a href="/N">`, `<A title='>' HREF=/N&amp;b&copy=1>`, `<a href = '/N' rel=nofollow/>`, `<area href=/N>`, `<a`, ` href=/N>`, `</a>`,
		`<meta name=robots content=N>`, `<link rel=canonical href=/N>`, `<p>`, `</p>`, `<div class="a">`, `</div>`, `<table>`, `<td>`, `</table>`, `<b>`, `<br/>`,
		`<script>`, `</script>`, `</script `, `<style>`, `</style>`, `<title>`, `</title>`, `<textarea>`, `</textarea>`, `<xmp>`, `</xmp>`, `<iframe>`, `</iframe>`,
		`<template>`, `</template>`, `<!--`, `-->`, `--!>`, `<!doctype html>`, `<?`, `</`, `<`, `>`, `"`, `'`, `=`, ` `, "\n", `text`,
		`<head>`, `</head>`, `<body>`, `</body>`, `</html>`, `</br>`, `<svg><title/><path d=""/></svg>`,
	}
	for range 10_000 {
		var doc string
		for i := range random.IntN(14) {
			doc += strings.ReplaceAll(parts[random.IntN(len(parts))], "N", fmt.Sprint(i))
		}
		tree, err := goquery.NewDocumentFromReader(strings.NewReader(doc))
		require.NoError(t, err)
		tree.Find("template").Remove()
		values := func(selector, attribute string) []string {
			return distinct(tree.Find(selector).Map(func(_ int, s *goquery.Selection) string { return s.AttrOr(attribute, "") }))
		}
		page := extract(doc)
		require.Equal(t, values("a[href], area[href]", "href"), distinct(hrefs(page, site.Anchor)), doc)
		require.Equal(t, values("head link[rel=canonical]", "href"), distinct(hrefs(page, site.Canonical)), doc)
		contents := map[metatags.Place][]string{}
		for _, tag := range page.Tags {
			contents[tag.Place] = append(contents[tag.Place], tag.Content)
		}
		require.Equal(t, values("head meta[name=robots]", "content"), distinct(contents[metatags.Head]), doc)
		require.Equal(t, values("body meta[name=robots]", "content"), distinct(contents[metatags.Body]), doc)
	}
}

func TestRepeatedLinksAreReadOnceUnlessTheyDiffer(t *testing.T) {
	page := extract(`<a href="/a#1"></a><a href="/a#2"></a><a href="/a#3" rel=nofollow></a><img src="/a#">`)
	assert.Equal(t, []string{"/a#", "/a#"}, hrefs(page, site.Anchor))
	assert.Equal(t, []string{"/a#"}, hrefs(page, site.Image))
	assert.Equal(t, 3, page.Anchors)
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

// tokenizedHrefs is the library's answer to what the scanner finds.
func tokenizedHrefs(doc []byte) (found []string) {
	for tokenizer := html.NewTokenizer(bytes.NewReader(doc)); ; {
		switch tokenizer.Next() {
		case html.ErrorToken:
			return found
		case html.StartTagToken, html.SelfClosingTagToken:
			for name, more := tokenizer.TagName(); more && string(name) == "a"; {
				var key, value []byte
				key, value, more = tokenizer.TagAttr()
				if string(key) == "href" {
					found, more = append(found, string(value)), false
				}
			}
		default:
		}
	}
}

func scannedHrefs(doc []byte) (found []string) {
	for s := (scanner{doc: doc}); s.next(); {
		if s.element == anchorElement && !s.closing {
			if href, has := s.attribute("href"); has {
				found = append(found, string(href))
			}
		}
	}
	return found
}

func TestOnlyAWholeNameMakesAnElement(t *testing.T) {
	elementOf := func(name string) element {
		s := scanner{doc: []byte("<" + name + " x>")}
		require.True(t, s.next())
		return s.element
	}
	for name, want := range elementsByName {
		assert.Equal(t, want, elementOf(name), name)
		assert.Equal(t, want, elementOf(strings.ToUpper(name)), name)
		for _, other := range []string{name + "z", name + "\x00", name + "-", "z" + name, "bbbbbbbbbb" + name, name[:1] + "\x11", name[:1] + "\xb1"} {
			assert.Equal(t, otherElement, elementOf(other), "%q", other)
		}
	}
}

func FuzzScanner(f *testing.F) {
	f.Add([]byte(`<a href="a&amp;b"><script><!--<script></script>--></script><!-- --!><a title=x href='&lt'/><title></title ><a href=c>`))
	f.Add([]byte("<a href=\x00><a href=?a&copy=1&amp;lt;&ltx=2&=>"))
	f.Add([]byte(`<noscript><meta name=robots content=x></noscript><base href=b><template><meta http-equiv=refresh content="0;x">`))
	f.Fuzz(func(t *testing.T, doc []byte) {
		for _, ref := range new(Reader).readText(text{doc: doc, lateFrom: len(doc) / 2, xml: len(doc)%2 == 0, pageEncoding: pageEncoding{undeclared: true}}).References {
			require.LessOrEqual(t, len(ref.Label.Text()), maxLabelBytes)
		}
		// The bare tokenizer knows nothing of SVG and MathML, and turns CR into LF, both of which URLs drop.
		if lower := bytes.ToLower(doc); !bytes.Contains(lower, []byte("<svg")) && !bytes.Contains(lower, []byte("<math")) {
			doc = bytes.ReplaceAll(doc, []byte("\r"), []byte("\n"))
			require.Equal(t, tokenizedHrefs(doc), scannedHrefs(doc))
		}
	})
}

func BenchmarkFindingLinks(b *testing.B) {
	doc := []byte(strings.Repeat(`<div class="col-first"><code><a href="../lang/Text.html#length()" title="class in lang">Text</a>&nbsp;</code></div>
<div class="block">Returns the length of this <i>text</i>, in the units that it was made with.</div>`, 500))
	for name, find := range map[string]func([]byte) []string{"scanner": scannedHrefs, "x-net-html": tokenizedHrefs} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(doc)))
			for b.Loop() {
				find(doc)
			}
		})
	}
}
