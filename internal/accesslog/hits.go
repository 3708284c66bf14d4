package accesslog

import (
	"slices"
	"sync"

	"botaudit/internal/graph"
	"botaudit/internal/packed"
	"botaudit/site"
)

// hitTable counts hits by URL and bot. It has a goroutine of its own, since its look-ups mostly miss the CPU's cache.
type hitTable struct {
	pending []request
	batches chan []request
	working sync.WaitGroup

	// The rest is the worker's until finish returns.
	access    *graph.Access
	rules     *robotsHistory
	masker    masker
	hits      packed.List[site.Hits]
	links     []hitsLink // one for each of hits
	firstHits []uint32   // the first record of each URL: by ID, and after the IDs by the masker's number
	unjudged  int
}

// hitsLink chains the records of one URL, which are numbered from 1.
type hitsLink struct{ bot, next uint32 }

type request struct {
	url      string
	position int // of the bot in the run
	site.Hit
}

const batchSize = 1024

func newHitTable(access *graph.Access, rules *robotsHistory) *hitTable {
	t := &hitTable{batches: make(chan []request, 4), access: access, rules: rules, masker: masker{addresses: packed.NewTable(), masked: map[string]uint32{}}}
	t.working.Go(func() {
		for batch := range t.batches {
			for _, r := range batch {
				t.count(r)
			}
		}
	})
	return t
}

func (t *hitTable) add(r request) {
	t.pending = append(t.pending, r)
	if len(t.pending) == batchSize {
		t.batches <- t.pending
		t.pending = make([]request, 0, batchSize)
	}
}

func (t *hitTable) finish() {
	t.batches <- t.pending
	close(t.batches)
	t.working.Wait()
}

func (t *hitTable) all() []site.Hits {
	all := make([]site.Hits, t.hits.Len())
	for i := range all {
		all[i] = *t.hits.At(uint32(i))
	}
	return all
}

// hitsOn finds or makes the record of a bot at a URL.
func (t *hitTable) hitsOn(r request) *site.Hits {
	wanted := site.Hits{URL: t.access.Find(r.url), Bot: r.position}
	place := uint32(wanted.URL)
	if wanted.URL == 0 {
		number := t.masker.number(r.url, t.access.Run.Bots[r.position].Purpose)
		wanted.Address, place = t.masker.addresses.Text(number), uint32(t.access.Len())+number
	}
	if missing := int(place) + 1 - len(t.firstHits); missing > 0 {
		t.firstHits = append(t.firstHits, make([]uint32, missing)...)
	}
	for at := t.firstHits[place]; at != 0; at = t.links[at-1].next {
		if int(t.links[at-1].bot) == wanted.Bot {
			return t.hits.At(at - 1)
		}
	}
	t.links = append(t.links, hitsLink{uint32(wanted.Bot), t.firstHits[place]})
	t.firstHits[place] = uint32(len(t.links))
	return t.hits.At(t.hits.Add(wanted))
}

func (t *hitTable) count(r request) {
	hits, hit := t.hitsOn(r), r.Hit
	hits.Count++
	// Of two hits in one second, the one that is further down a file is the later.
	if at := slices.IndexFunc(hits.Latest[:], func(h site.Hit) bool { return h.At <= hit.At }); at >= 0 {
		copy(hits.Latest[at+1:], hits.Latest[at:])
		hits.Latest[at] = hit
	}
	blocked, judged := t.rules.judge(r.url, r.position, hit)
	if !judged {
		t.unjudged++
	}
	switch last := hits.LastBlocked; {
	case blocked != nil:
		hits.Blocked++
		if last == nil || blocked.Certain && !last.Certain || blocked.Certain == last.Certain && blocked.At >= last.At {
			hits.LastBlocked = blocked
		}
	case hit.Served():
	case hit.Status/100 == 3:
		hits.Redirected++
	default:
		hits.Errors++
	}
}
