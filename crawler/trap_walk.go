package crawler

import (
	"context"
	"maps"
	"slices"
	"strings"

	"botaudit/internal/weburl"
	"botaudit/site"
)

const (
	// endlessSize is the estimated number of URLs from which a space counts as endless. No default crawl could finish it.
	endlessSize = 3 * site.DefaultMaxURLs
	// minWalk is the depth at which even a tree with two branches a page has more URLs than that.
	minWalk = 24
	maxWalk = 100
	// enoughRepeats is how many repeated links give a usable estimate.
	enoughRepeats = 20
	// madeUpSuffix turns a value into one that no page offers.
	madeUpSuffix = "73916482"
)

// walk estimates the size of a space by following only links that are new, ever deeper.
// In a real catalogue it soon comes to a dead end, or meets URLs that are known: the smaller the catalogue, the sooner.
// Its requests are not recorded.
type walk struct {
	guard *filterGuard

	links          map[string]linkState
	fresh, repeats int
	values         map[string]string // each facet's first value
	varied         map[string]bool   // the facets that have had another
}

type linkState uint8

const (
	unseen linkState = iota
	seenOnce
	settled // it was visited or counted as a repeat, so one in every page's menu counts only once
)

// unboundedFacets returns the names of the facets that make a space endless, or nil if it is not.
func (c *crawler) unboundedFacets(ctx context.Context, g *filterGuard, start string) []string {
	w := &walk{guard: g, links: map[string]linkState{}, values: map[string]string{}, varied: map[string]bool{}}
	next := c.freshLinks(ctx, w, start)
	w.repeats = 0 // the known links on the first page may be the site's navigation
	for depth := 1; depth <= maxWalk && len(next) > 1; depth++ {
		// Two neighbours are asked, since on a grid or along a list their links overlap.
		last := next[0]
		first, second := c.freshLinks(ctx, w, next[0]), c.freshLinks(ctx, w, next[1])
		next = first
		if len(first) < 2 {
			next = second
		}
		// The size is estimated as in capture and recapture. Five repeats are added, so that a few lucky steps prove nothing.
		isVast := len(g.combined)*w.fresh/(w.repeats+5) > endlessSize
		if !isVast && w.repeats >= enoughRepeats {
			break
		}
		if isVast && depth >= minWalk && len(w.varied) > 1 {
			// A real catalogue, however large, has no page for values that were made up.
			if len(c.freshLinks(ctx, w, w.withMadeUpValues(last))) > 1 {
				return slices.Sorted(maps.Keys(w.varied))
			}
			break
		}
	}
	return nil
}

// freshLinks requests a page, and returns those of its links that combine facets and are new to both the crawl and the walk.
func (c *crawler) freshLinks(ctx context.Context, w *walk, url string) (fresh []string) {
	w.links[url] = settled
	page := c.peekAs(ctx, url, w.guard.bots)
	if !page.HasContent() {
		return nil
	}
	slices.Sort(page.links)
	c.shared.with(func(f *frontier) {
		for _, link := range slices.Compact(page.links) {
			_, facets := w.guard.facets(link)
			switch state := w.links[link]; {
			case state == settled || !w.guard.isUnexplained(facets) || weburl.Origin(link) != weburl.Origin(url):
			case state == seenOnce || f.hasMet(link, w.guard.bots):
				w.links[link] = settled
				w.repeats++
			default:
				w.links[link], fresh = seenOnce, append(fresh, link)
				w.noteValues(facets)
			}
		}
	})
	w.fresh += len(fresh)
	return fresh
}

func (w *walk) noteValues(facets []weburl.Facet) {
	for _, facet := range facets {
		first, known := w.values[facet.Name]
		if !known {
			w.values[facet.Name] = facet.Value
		} else if first != facet.Value {
			w.varied[facet.Name] = true
		}
	}
}

func (w *walk) withMadeUpValues(url string) string {
	_, facets := w.guard.facets(url)
	for _, facet := range facets {
		if w.varied[facet.Name] {
			text := weburl.Mark(facet.Name) + facet.Value
			url = strings.Replace(url, text, text+madeUpSuffix, 1)
		}
	}
	return url
}
