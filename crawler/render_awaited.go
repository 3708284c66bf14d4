package crawler

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"botaudit/internal/extract"
	"botaudit/internal/weburl"
	"botaudit/metatags"
	"botaudit/site"
)

var (
	inlineScript = regexp.MustCompile(`(?is)<script[^>]*>.*?</script`)
	// setsDirectives matches the code that a script needs to write a robots tag or a canonical.
	setsDirectives = regexp.MustCompile("noindex|[\"'`=](?:robots|canonical)\\b")
)

// Counters and widgets read the answers to their requests too, on pages that are complete without them.
// So a withheld request makes a page's outcome unknown only where one of the next two functions says so.

// looksUnfinished reports whether a rendered page may be waiting still, or have given up.
func looksUnfinished(url string, rawTags []metatags.Tag, rendered *extract.Page, links *targets) bool {
	addsNoindex := func(tag metatags.Tag) bool {
		return !slices.Contains(rawTags, tag) && metatags.Merge([]metatags.Tag{tag}, tag.Name).Has(metatags.Noindex)
	}
	leadsAway := func(link target) bool {
		return link.View == site.RenderedOnly && (link.Kind == site.Canonical || link.Kind == site.Redirect) && string(links.url(&link)) != url
	}
	return rendered.Appearance() != site.Ordinary || rendered.Body(true).IsMissing() ||
		slices.ContainsFunc(rendered.Tags, addsNoindex) || slices.ContainsFunc(links.list, leadsAway)
}

// mayActOnAnswer reports whether a page awaits an answer of its own site, and has scripts that can write a directive.
func (p *pageLoads) mayActOnAnswer(url string, document []byte, rendering site.Rendering) bool {
	toOwnSite := func(request string) bool {
		_, to, _ := strings.Cut(request, " ")
		return isSameSite(url, p.liveURL(to))
	}
	mayActOnIt := func(file string) bool {
		file = p.liveURL(file)
		code, _ := p.assets.find(p.as.name + " " + file)
		return bytes.Contains(code.Body, []byte("noindex")) || isSameSite(url, file) && setsDirectives.Match(code.Body)
	}
	return slices.ContainsFunc(rendering.Awaited, toOwnSite) &&
		(slices.ContainsFunc(inlineScript.FindAll(document, -1), setsDirectives.Match) || slices.ContainsFunc(rendering.Files, mayActOnIt))
}

func isSameSite(a, b string) bool {
	domain := func(url string) string {
		registered, _ := publicsuffix.EffectiveTLDPlusOne(weburl.Hostname(url))
		return cmp.Or(registered, weburl.Hostname(url))
	}
	return b != "" && domain(a) == domain(b)
}
