package crawler

import (
	"maps"
	"slices"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

const (
	// maxVariants is how many versions of each page a site may have, as in ?id=5&tab=reviews.
	maxVariants = 50
	// minCombinations is more than the colours and sizes of one product make.
	minCombinations = 100
	// maxURLsPerValue is more than two numbers make in a real series, as in ?book=5&chapter=7.
	maxURLsPerValue = 200
	minFilterPages  = 4
)

// facetCounts describes a set of URLs.
type facetCounts struct {
	values, urls map[string]int // by the facet's name
	distinct     int            // values of all facets, and paths
	nameSets     int
}

func (g *filterGuard) countFacets(access *graph.Access, ids []site.ID) facetCounts {
	counts := facetCounts{values: map[string]int{}, urls: map[string]int{}}
	seen, nameSets := map[weburl.Facet]bool{}, map[string]bool{}
	for _, id := range ids {
		base, facets := g.facets(access.URL(id))
		seen[weburl.Facet{Value: base}] = true
		names := ""
		for _, facet := range facets {
			names += facet.Name + "&"
			counts.urls[facet.Name]++
			if !seen[facet] {
				seen[facet] = true
				counts.values[facet.Name]++
			}
		}
		nameSets[names] = true
	}
	counts.distinct, counts.nameSets = len(seen), len(nameSets)
	return counts
}

// findFilter returns the names of the facets that multiply, going by the URLs known and the sample's links, or nil.
func (g *filterGuard) findFilter(access *graph.Access) []string {
	counts := g.countFacets(access, g.combined)
	var pages []site.ID
	names, hasList := map[string]bool{}, false
	for _, id := range g.sample {
		if menu := g.readMenu(access, id); menu.multiplies(counts) {
			pages, hasList = append(pages, id), hasList || menu.growsList
			for name := range menu.options {
				names[name] = true
			}
		}
	}
	// Two facets must vary among those pages. A first chapter may link to that of every other book, but no later chapter does.
	varied, onPages := 0, g.countFacets(access, pages)
	for name := range names {
		if onPages.values[name] > 1 || onPages.urls[name] > 0 && onPages.urls[name] < len(pages) {
			varied++
		}
	}
	if len(pages) >= max(minFilterPages, len(g.sample)/3) && (varied > 1 || hasList) {
		return slices.Sorted(maps.Keys(names))
	}
	return counts.freelyCombined(len(g.combined))
}

// freelyCombined finds filters whose pages show no menu: a few values make very many URLs.
func (c facetCounts) freelyCombined(urls int) (names []string) {
	if urls <= maxURLsPerValue*c.distinct {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(c.values)) {
		isConstant := c.values[name] == 1 && c.urls[name] == urls
		if !isConstant && c.urls[name] > maxVariants*c.values[name] {
			names = append(names, name)
		}
	}
	// Three levels of a tree also make many URLs from few values. But a level needs those above it, so they make few sets of names.
	if len(names) > 2 && c.nameSets <= len(c.values) {
		return nil
	}
	return names
}

// menu is those of a page's links that change one facet and keep the others.
type menu struct {
	chosen    []weburl.Facet // by the page itself
	options   map[string]int // links, by the name of the facet that they change
	growsList bool           // one adds an item, as from color=red to color=red,blue
}

func (g *filterGuard) readMenu(access *graph.Access, id site.ID) menu {
	base, chosen := g.facets(access.URL(id))
	m := menu{chosen: chosen, options: map[string]int{}}
	answer, found := access.AnswerFor(id, g.bots.First())
	if !found {
		return m
	}
	for link := range access.Links(answer).All() {
		linkBase, facets := g.facets(access.URL(link.To))
		if linkBase != base || link.Kind != site.Anchor {
			continue
		}
		if old, changed, isOne := soleChange(chosen, facets); isOne {
			m.options[changed.Name]++
			m.growsList = m.growsList || !weburl.InPath(changed.Name) && old.Value != "" && changed.Items() == old.Items()+1 && sharesItems(old, changed)
		}
	}
	return m
}

// sharesItems tells a list that has grown from a search for other words.
func sharesItems(old, grown weburl.Facet) bool {
	return !slices.ContainsFunc(old.List(), func(item string) bool { return !slices.Contains(grown.List(), item) })
}

// soleChange finds the facet that a link adds or gives another value, if the link leaves all others as they are.
func soleChange(from, to []weburl.Facet) (old, changed weburl.Facet, isOne bool) {
	lost := slices.DeleteFunc(slices.Clone(from), func(f weburl.Facet) bool { return slices.Contains(to, f) })
	gained := slices.DeleteFunc(to, func(f weburl.Facet) bool { return slices.Contains(from, f) })
	switch {
	case len(gained) != 1 || len(lost) > 1:
		return old, changed, false
	case len(lost) == 0:
		return old, gained[0], true
	}
	return lost[0], gained[0], lost[0].Name == gained[0].Name
}

// multiplies reports whether the page lets two of its facets be changed apart from each other, over many values.
func (m menu) multiplies(counts facetCounts) bool {
	if m.growsList {
		return true
	}
	offered := 1.0
	for _, options := range m.options {
		offered *= float64(options + 1)
	}
	free, widest, combinations := 0, "", 1.0
	for _, facet := range m.chosen {
		if m.options[facet.Name] == 0 {
			continue
		}
		free++
		combinations *= float64(counts.values[facet.Name])
		if counts.values[facet.Name] > counts.values[widest] {
			widest = facet.Name
		}
	}
	// The facet with the most values may be the pages' id, so it does not count unless this page offers half of its values.
	listsAll := 2*m.options[widest] >= counts.values[widest] && offered >= minCombinations
	return free > 1 && (listsAll || combinations > maxVariants*float64(counts.values[widest]))
}
