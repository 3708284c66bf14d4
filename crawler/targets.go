package crawler

import (
	"slices"

	"botaudit/internal/extract"
	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// target is a resolved link, waiting to be given an ID.
type target struct {
	site.Link
	start, end int // in targets.urls
	label      extract.Label
	listed     bool // in a sitemap
}

// targets gathers the links of a page or sitemap outside the lock, in memory that is reused.
type targets struct {
	scope       *graph.Scope
	urls        []byte
	list        []target
	fromHeaders int      // how many at the start of the list came from headers
	origins     []string // in scope, each with a slash; their robots.txt is needed
	outside     []string // some origins that are neither in scope nor a leak, each with a slash
	links       []site.Link
	batch       [64][]byte // of the URLs that are being numbered
}

func (t *targets) reset(scope *graph.Scope) {
	clear(t.list) // a label would keep its page in memory
	if scope != t.scope {
		t.outside = nil
	}
	t.scope, t.urls, t.list, t.origins = scope, t.urls[:0], t.list[:0], t.origins[:0]
}

func (t *targets) url(entry *target) []byte { return t.urls[entry.start:entry.end] }

// number gives each target its ID.
func (t *targets) number(crawl *site.Crawl) site.Links {
	t.links = t.links[:0]
	for some := range slices.Chunk(t.list, len(t.batch)) {
		for i := range some {
			t.batch[i] = t.url(&some[i])
		}
		crawl.AddURLs(t.batch[:len(some)], func(i int, id site.ID) {
			some[i].To = id
			t.links = append(t.links, some[i].Link)
		})
	}
	return site.NewLinks(t.links)
}

// resolve adds a page's references.
func (t *targets) resolve(page string, base *weburl.Base, references []extract.Reference) {
	for i := range references {
		ref := &references[i]
		extended, ok := base.Append(t.urls, ref.Href)
		if ok && (ref.Kind.IsCanonical() || string(extended[len(t.urls):]) != page) {
			t.add(extended, target{Link: site.Link{Kind: ref.Kind, LinkTraits: ref.LinkTraits}, label: ref.Label})
		}
	}
}

func (t *targets) addURL(url string, entry target) { t.add(append(t.urls, url...), entry) }

// add takes the URL by which extended is longer than t.urls, if the audit has a use for it.
func (t *targets) add(extended []byte, entry target) {
	added := extended[len(t.urls):]
	isWanted := !t.scope.Inspection || entry.Kind != site.Anchor
	isKeptOutside := entry.listed || entry.Kind == site.Redirect || entry.Kind.IsCanonical()
	if isOnAny(added, t.origins) {
		if isWanted {
			t.keep(extended, entry)
		}
		return
	}
	if !isKeptOutside && isOnAny(added, t.outside) {
		return
	}
	url := string(added)
	isLeak := t.scope.IsLeak(url)
	if isLeak {
		leak := entry
		leak.Kind = site.Leak
		t.keep(extended, leak)
	}
	if !isWanted {
		return
	}
	live, _ := t.scope.HostMap.Live(url)
	if !t.scope.InScope(live) {
		if !isKeptOutside {
			if !isLeak && len(t.outside) < maxOutside {
				t.outside = append(t.outside, weburl.Origin(url)+"/")
			}
			return
		}
	} else if origin := weburl.Origin(live) + "/"; !slices.Contains(t.origins, origin) {
		t.origins = append(t.origins, origin)
	}
	t.keep(append(t.urls, live...), entry)
}

// maxOutside is enough for the other sites that a menu and a footer link to.
const maxOutside = 12

func isOnAny(url []byte, origins []string) bool {
	for _, origin := range origins {
		if len(url) >= len(origin) && string(url[:len(origin)]) == origin {
			return true
		}
	}
	return false
}

func (t *targets) keep(extended []byte, entry target) {
	entry.start, entry.end = len(t.urls), len(extended)
	t.urls, t.list = extended, append(t.list, entry)
}
