package crawler

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"

	"botaudit/internal/extract"
	"botaudit/internal/weburl"
	"botaudit/site"
)

var (
	// activeMarkup is what, beside scripts and event handlers, can load a document or a stylesheet, or change the page.
	activeMarkup = []string{"<iframe", "<frame", "<object", "<embed", "<template", "@import"}
	dataScript   = regexp.MustCompile(`^<script(?:\s+(?:id|class|nonce|data-[\w-]+)=(?:"[^"]*"|'[^']*'|[\w-]+))*\s+type=["']?application/(?:ld\+)?json["'\s>]`)
	refreshTag   = regexp.MustCompile(`^http-equiv\s*=\s*["']?\s*(?:refresh|\w*&)`)
	eventHandler = regexp.MustCompile(`^on[a-z]{3,}\s*=`)
)

// canRun reports whether a browser might do more with a page than load its stylesheets.
// It searches the bytes rather than the tags, so that it errs only toward yes.
func canRun(document site.Resource) bool {
	if hasScript(document.Body) { // this spares nearly every such page the change of case
		return true
	}
	doc := bytes.ToLower(document.Body)
	return document.Header.Get("Refresh") != "" ||
		slices.ContainsFunc(activeMarkup, func(markup string) bool { return bytes.Contains(doc, []byte(markup)) }) ||
		hasScript(doc) ||
		occurs(doc, "http-equiv", func(at int) bool { return refreshTag.Match(doc[at:]) }) ||
		occurs(doc, "on", func(at int) bool {
			return at > 0 && bytes.IndexByte([]byte(" \t\n\f\r/\"'"), doc[at-1]) >= 0 && eventHandler.Match(doc[at:])
		})
}

func hasScript(doc []byte) bool {
	return occurs(doc, "<script", func(at int) bool { return !dataScript.Match(doc[at:]) })
}

// occurs reports whether a word is in a text at a place that passes a test.
func occurs(text []byte, word string, test func(at int) bool) bool {
	for at := 0; ; at++ {
		skip := bytes.Index(text[at:], []byte(word))
		if skip < 0 {
			return false
		}
		at += skip
		if test(at) {
			return true
		}
	}
}

// nextImport matches the first @import rule of a stylesheet, after all that may come before one.
var nextImport = regexp.MustCompile(`(?i)^(?:[\s\x{FEFF}]|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/|@(?:charset|layer)[^;{]*;)*` +
	`@import\s*(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s)]+))[^;]*;?`)

const maxStylesheets = 100

// loadStylesheets makes the requests that a browser would make for a page in which nothing can run.
func (p *pageLoads) loadStylesheets(ctx context.Context, url string, page *extract.Page) {
	var sheets []string
	add := func(base *weburl.Base, href string) {
		if to, ok := base.Resolve(href); ok && len(sheets) < maxStylesheets && !slices.Contains(sheets, to) {
			sheets = append(sheets, to)
		}
	}
	base := page.Base(url)
	for _, reference := range page.References {
		if reference.Kind == site.Asset {
			add(base, string(reference.Href))
		}
	}
	for i := 0; i < len(sheets); i++ {
		sheet, _ := p.load(ctx, sheets[i], http.Header{"Accept": {"text/css,*/*;q=0.1"}, "Referer": {weburl.Origin(url) + "/"}})
		if sheet.Status/100 == 3 {
			add(weburl.NewBase(sheets[i]), sheet.Header.Get("Location"))
		}
		for rule := nextImport.FindSubmatch(sheet.Body); rule != nil; rule = nextImport.FindSubmatch(sheet.Body) {
			add(weburl.NewBase(sheets[i]), cmp.Or(string(rule[1]), string(rule[2]), string(rule[3])))
			sheet.Body = sheet.Body[len(rule[0]):]
		}
	}
	p.failure = nil // no stylesheet can change such a page
}
