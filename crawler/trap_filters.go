package crawler

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"botaudit/internal/weburl"
	"botaudit/site"
)

const (
	// minFilterURLs is how many URLs must combine facets before any is taken for a filter.
	minFilterURLs = 5000
	// firstFilterBatch is small, since each page of a filter may link to thousands more.
	firstFilterBatch = 16
	filterSample     = 64 // pages whose links are looked at
	// maxStoppedByFilters is how many URLs may be stopped before pages with a single filter are stopped too.
	maxStoppedByFilters = 50_000
)

// mayBeFilter reports whether a link combines facets, may do so in its path, or gives its own page a query.
func mayBeFilter(source, url string) bool {
	base, facets := weburl.Facets(url, nil)
	if isCombination(facets) || len(facets) == 1 && !weburl.InPath(facets[0].Name) && weburl.WithoutQuery(source) == base {
		return true
	}
	if path := weburl.WithoutQuery(url); path != url {
		_, facets = weburl.Facets(path, nil)
	}
	return len(facets) > 1 || !goesFarDeeper(source, url) && weburl.HasFolderPairs(url)
}

// goesFarDeeper reports whether a link adds more folders than a step in a filter would, as those of a site's index do.
func goesFarDeeper(source, url string) bool {
	const filterStep = 3 // a pair, and a word such as /filter/ before it
	return strings.Count(weburl.WithoutQuery(url), "/")-strings.Count(weburl.WithoutQuery(source), "/") > filterStep
}

func isCombination(facets []weburl.Facet) bool {
	return len(facets) > 1 || len(facets) == 1 && facets[0].Items() > 1
}

// filterGuard lets URLs with facets through in growing batches, and looks between them for filters that multiply.
// It serves bots that have met the same URLs, and is split when they differ, so that no bot's result depends on another's.
type filterGuard struct {
	bots    site.BotSet
	waiting []waitingURL
	// combined is the URLs that combine facets, apart from those of the filters found. Of them, sample has the last let through.
	combined, sample []site.ID
	filters          [][]string // the names of each one's facets
	pathNames        []string   // the facets that the site is known to write in its paths

	passed, stopped int
	nextSearch      int // the value of passed at which to search for a filter again
}

// waitingURL is ordered by a hash of the URL, which spreads a batch over the site and is the same in each run.
type waitingURL struct {
	task
	order uint64
}

// passFilters adds tasks to those that wait, and returns the ones to request now.
func (c *crawler) passFilters(ctx context.Context, tasks []task) (passed []task) {
	var guards []*filterGuard
	c.shared.with(func(f *frontier) {
		tasks = mergeTasks(tasks)
		for _, t := range tasks {
			f.traps.splitFilters(t.bots)
		}
		guards = f.traps.filters
		for _, g := range guards {
			passed = append(passed, g.add(f, tasks)...)
		}
	})
	for _, g := range guards {
		c.searchForFilter(ctx, g)
	}
	c.shared.with(func(f *frontier) {
		for _, g := range guards {
			passed = append(passed, g.nextBatch(f)...)
		}
		slices.SortStableFunc(passed, func(a, b task) int { return cmp.Compare(f.URL(a.id), f.URL(b.id)) })
	})
	return mergeTasks(passed)
}

// splitFilters leaves no guard with bots both in and out of a set.
func (g *trapGuard) splitFilters(bots site.BotSet) {
	for _, old := range g.filters {
		if !old.bots.Overlaps(bots) || old.bots.Without(bots).IsEmpty() {
			continue
		}
		split := *old
		split.bots, old.bots = old.bots.And(bots), old.bots.Without(bots)
		split.waiting, split.sample, split.combined = slices.Clone(old.waiting), slices.Clone(old.sample), slices.Clone(old.combined)
		split.filters, split.pathNames = slices.Clone(old.filters), slices.Clone(old.pathNames)
		g.filters = append(g.filters, &split)
	}
}

func (g *filterGuard) facets(url string) (base string, facets []weburl.Facet) {
	return weburl.Facets(url, g.pathNames)
}

// add makes those of the tasks wait that are for the guard's bots and have facets. It returns those that have none.
func (g *filterGuard) add(f *frontier, tasks []task) (plain []task) {
	for _, t := range tasks {
		if t.bots.Overlaps(g.bots) {
			g.learnPathNames(weburl.FolderPairNames(f.URL(t.id), func(url string) bool { return f.hasMet(url, g.bots) }))
		}
	}
	for _, t := range tasks {
		if !t.bots.Overlaps(g.bots) {
			continue
		}
		t.bots = g.bots
		_, facets := g.facets(f.URL(t.id))
		if len(facets) == 0 || g.isLoneFolder(facets) {
			plain = append(plain, t)
			continue
		}
		g.waiting = append(g.waiting, waitingURL{t, xxhash.Sum64String(f.URL(t.id))})
		if g.isUnexplained(facets) {
			g.combined = append(g.combined, t.id)
		}
	}
	slices.SortFunc(g.waiting, func(a, b waitingURL) int { return cmp.Compare(a.order, b.order) })
	return plain
}

// isLoneFolder reports whether a URL's only facet is a folder such as /read-me/, which nothing has shown to be a filter.
func (g *filterGuard) isLoneFolder(facets []weburl.Facet) bool {
	return !isCombination(facets) && weburl.InPath(facets[0].Name) && !slices.Contains(g.pathNames, facets[0].Name)
}

// learnPathNames keeps the list sorted, as weburl.Facets needs it.
func (g *filterGuard) learnPathNames(names []string) {
	for _, name := range names {
		if at, known := slices.BinarySearch(g.pathNames, name); !known && weburl.InPath(name) {
			g.pathNames = slices.Insert(g.pathNames, at, name)
		}
	}
}

// hasMet reports whether a link has led any of the bots to a URL.
func (f *frontier) hasMet(url string, bots site.BotSet) bool {
	id := f.Find(url)
	return id != 0 && f.reach.At(id).Or(f.traps.suspected.Get(id)).Overlaps(bots)
}

// filterOf returns the known filter of which a URL makes the most choices.
func (g *filterGuard) filterOf(facets []weburl.Facet) (names []string, choices int) {
	for _, filter := range g.filters {
		if count := weburl.Choices(facets, filter); count > choices {
			names, choices = filter, count
		}
	}
	return names, choices
}

// isUnexplained reports whether facets are a combination that has no part in a known filter.
func (g *filterGuard) isUnexplained(facets []weburl.Facet) bool {
	_, choices := g.filterOf(facets)
	return choices == 0 && isCombination(facets)
}

// searchForFilter looks for one more filter, whenever a quarter more URLs have been let through.
// If the pages that were read show none, it explores the space behind one of the waiting URLs.
func (c *crawler) searchForFilter(ctx context.Context, g *filterGuard) {
	var names []string
	var unexplored string
	c.shared.with(func(f *frontier) {
		if len(g.combined) < minFilterURLs || g.passed < g.nextSearch {
			return
		}
		g.nextSearch = g.passed + g.passed/4
		names = g.findFilter(f.Access)
		if f.admitted[g.bots.First()] >= f.Run.Settings.MaxURLs {
			return // no more requests may be made
		}
		for _, t := range g.waiting {
			if _, facets := g.facets(f.URL(t.id)); g.isUnexplained(facets) {
				unexplored = f.URL(t.id)
				break
			}
		}
	})
	if names == nil && unexplored != "" {
		names = c.unboundedFacets(ctx, g, unexplored)
	}
	if names == nil {
		return
	}
	c.shared.with(func(f *frontier) {
		g.filters, g.sample = append(g.filters, names), nil
		g.learnPathNames(names)
		g.combined = slices.DeleteFunc(g.combined, func(id site.ID) bool {
			_, facets := g.facets(f.URL(id))
			return !g.isUnexplained(facets)
		})
	})
}

// nextBatch stops the waiting URLs that combine a filter's facets, and takes a share of the rest.
func (g *filterGuard) nextBatch(f *frontier) (batch []task) {
	size, full := max(firstFilterBatch, g.passed/2), g.stopped > maxStoppedByFilters
	singles := max(firstFilterBatch, g.passed/8) // fewer, since each is known to link to many more
	waiting := g.waiting
	g.waiting = nil
	for i, t := range waiting {
		if len(batch) == size && g.filters == nil {
			g.waiting = waiting[i:]
			break
		}
		t.bots = g.bots
		_, facets := g.facets(f.URL(t.id))
		names, choices := g.filterOf(facets)
		switch {
		case choices > 1 || choices == 1 && full:
			g.stopped++
			f.stopForParameters(t.id, names)
		case len(batch) == size || choices == 1 && singles == 0:
			g.waiting = append(g.waiting, t)
		default:
			batch = append(batch, t.task)
			singles -= choices
			if g.isUnexplained(facets) {
				g.sample = append(g.sample, t.id)
			}
		}
	}
	g.passed += len(batch)
	g.sample = g.sample[max(0, len(g.sample)-filterSample):]
	return batch
}
