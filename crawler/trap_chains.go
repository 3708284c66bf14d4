package crawler

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"botaudit/internal/graph"
	"botaudit/site"
)

const digits = "0123456789"

// chainEnds asks for the page that would be step maxFiniteChain of a numbered chain.
// A real series has ended by then, while a counter still links to the next number.
func (c *crawler) chainEnds(ctx context.Context, s suspect) bool {
	var source, url string
	c.shared.with(func(f *frontier) { source, url = f.URL(s.source), f.URL(s.id) })
	before, after := cutDifferingNumber(source, url)
	number := func(url string) (int, bool) {
		text, starts := strings.CutPrefix(url, before)
		text, ends := strings.CutSuffix(text, after)
		n, err := strconv.Atoi(text)
		return n, starts && ends && err == nil && !yearInDate.MatchString(text)
	}
	last, lastIsNumber := number(source)
	next, nextIsNumber := number(url)
	if !lastIsNumber || !nextIsNumber || datedURL.MatchString(url) {
		return false // a made-up date would be missing from an endless calendar too
	}
	step := next - last
	far := next + step*(maxFiniteChain-maxChain)
	if far < 0 {
		return true
	}
	page := c.peekAs(ctx, before+strconv.Itoa(far)+after, s.bots)
	return page.Answered() && !slices.ContainsFunc(page.links, func(link string) bool {
		n, isNumber := number(link)
		return isNumber && n == far+step
	})
}

// cutDifferingNumber returns what comes before and after the first number in which a URL differs from another.
func cutDifferingNumber(other, url string) (before, after string) {
	same := sharedPrefix(other, url)
	return strings.TrimRight(url[:same], digits), skipDigits(url[same:])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func skipDigits(text string) string {
	for text != "" && isDigit(text[0]) {
		text = text[1:]
	}
	return text
}

// sameShape reports whether two URLs differ only in their numbers.
func sameShape(a, b string) bool {
	for a != "" && b != "" {
		if isDigit(a[0]) && isDigit(b[0]) {
			a, b = skipDigits(a), skipDigits(b)
		} else if a[0] != b[0] {
			return false
		} else {
			a, b = a[1:], b[1:]
		}
	}
	return a == b
}

// isChainLink tells a page in a chain from a list, by how many of its links differ from its URL only in their numbers.
func isChainLink(access *graph.Access, url string, links site.Links) bool {
	alike := 0
	for link := range links.All() {
		if sameShape(url, access.URL(link.To)) {
			alike++
		}
		if alike > maxChainLinks {
			return false
		}
	}
	return true
}
