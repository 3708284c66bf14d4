package crawler

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// pageKind tells apart pages that a server or a template may well treat differently.
type pageKind struct {
	properties *site.Properties // status, type and directives
	mayFetch   site.BotSet
	depth      int
	hasQuery   bool
}

// stratum is a part of the site from which the sample takes a page. Fields that do not define it are zero.
type stratum struct {
	section, subsection string
	kind                pageKind
}

// candidate stands for its stratum: it is the page with the lowest hash, which stays the same from night to night.
type candidate struct {
	id    site.ID
	hash  uint64
	pages int // in the stratum
}

// chooseSample picks a page of each section and of each kind, then of each kind within a section
// and of each subsection, and then any others, until it has enough.
// Unless the user has set its size, it grows until it has every section and kind.
func (f *frontier) chooseSample(setting site.BotSample) map[site.ID]bool {
	size := setting.URLs()
	var strata [4]map[stratum]candidate
	for i := range strata {
		strata[i] = map[stratum]candidate{}
	}
	var lowest []candidate
	root := f.startFolder()
	for id := range f.IDs() {
		answer, found := f.borrowedAnswer(id)
		if !found {
			continue
		}
		page := candidate{id, xxhash.Sum64String(f.URL(id)), 1}
		place := placeOf(f.URL(id), root)
		place.kind.properties, place.kind.mayFetch = answer.Properties, f.MayFetch(id)
		for i, key := range [...]stratum{
			{section: place.section}, {kind: place.kind}, {section: place.section, kind: place.kind}, {section: place.section, subsection: place.subsection},
		} {
			strata[i][key] = strata[i][key].with(page)
		}
		if at, _ := slices.BinarySearchFunc(lowest, page, byHash); at < size {
			lowest = slices.Insert(lowest[:min(len(lowest), size-1)], at, page)
		}
	}
	chosen := map[site.ID]bool{}
	take := func(pages []candidate, most int) {
		for _, page := range pages {
			if len(chosen) < most {
				chosen[page.id] = true
			}
		}
	}
	sectionsAndKinds := alternate(strata[0], strata[1])
	if !setting.Given {
		take(sectionsAndKinds, maxDefaultSample)
	}
	take(slices.Concat(sectionsAndKinds, alternate(strata[2], strata[3]), lowest), size)
	return chosen
}

// maxDefaultSample keeps a site with a folder for each page from being crawled in full by every bot of a set.
const maxDefaultSample = 1000

// borrowedAnswer returns the answer that a sampled bot would take from another at a URL, if there is one.
func (f *frontier) borrowedAnswer(id site.ID) (graph.Answer, bool) {
	answer, found := f.SharedAnswer(id)
	return answer, found && !answer.Fetch.Probe && f.reach.At(id).And(f.Borrowers).Overlaps(f.MayFetch(id)) && f.LandedOn(id).IsEmpty()
}

// startFolder is the folder of the start URL. The folders in it are the site's sections.
func (f *frontier) startFolder() string {
	path := weburl.WithoutQuery(weburl.Path(f.Run.Settings.Start))
	return path[:strings.LastIndexByte(path, '/')+1]
}

// placeOf leaves out a URL's last segment, since that names the page rather than a section.
func placeOf(url, root string) (place stratum) {
	address, _, hasQuery := strings.Cut(url, "?")
	inside, isBelowRoot := strings.CutPrefix(weburl.Path(address), root)
	if !isBelowRoot {
		inside = weburl.Path(address)[1:]
	}
	place.section, place.kind.hasQuery = address[:len(address)-len(inside)], hasQuery
	inside = strings.TrimSuffix(inside, "/")
	place.kind.depth = strings.Count(inside, "/")
	if section, rest, found := strings.Cut(inside, "/"); found {
		place.section = address[:len(place.section)+len(section)]
		if subsection, _, found := strings.Cut(rest, "/"); found {
			place.subsection = subsection
		}
	}
	return place
}

func (c candidate) with(page candidate) candidate {
	page.pages += c.pages
	if c.id != 0 && c.hash < page.hash {
		page.id, page.hash = c.id, c.hash
	}
	return page
}

func byHash(a, b candidate) int { return cmp.Compare(a.hash, b.hash) }

// alternate takes turns between two ways to divide the site, largest strata first, so that neither crowds out the other.
func alternate(first, second map[stratum]candidate) (turns []candidate) {
	bySize := func(a, b candidate) int { return cmp.Or(cmp.Compare(b.pages, a.pages), byHash(a, b)) }
	lists := [][]candidate{slices.SortedFunc(maps.Values(first), bySize), slices.SortedFunc(maps.Values(second), bySize)}
	for i := range max(len(first), len(second)) {
		for _, list := range lists {
			if i < len(list) {
				turns = append(turns, list[i])
			}
		}
	}
	return turns
}
