package audit

import (
	"cmp"
	"slices"

	"botaudit/site"
)

// Referrer is a page that refers to a URL.
type Referrer struct {
	From     site.ID
	Kind     site.LinkKind // a link or a use of the file, if the page has one besides other references
	Nofollow bool          // every such link on the page is
	Inlink   bool          // it is a link or a use, on a page that one of the bots reads
}

// Referrers is the pages that refer to each URL, for some bots. Counting is done at once, and Collect finds the pages.
type Referrers struct {
	view            *view
	bots            site.BotSet
	inlinks, others []int32 // by URL

	starts, ends []uint32 // by URL, in found
	found        []Referrer
}

// Referrers counts the references to every URL, on the pages that were fetched for the bots.
func (a *Audit) Referrers(bots site.BotSet) *Referrers {
	v := a.view
	r := &Referrers{view: v, bots: bots, inlinks: make([]int32, v.Len()), others: make([]int32, v.Len())}
	var references []reference
	for from := range v.IDs() {
		references = v.appendReferences(references[:0], from, bots, func(site.ID) bool { return true })
		for _, ref := range references {
			if ref.Inlink {
				r.inlinks[ref.to]++
			} else {
				r.others[ref.to]++
			}
		}
	}
	return r
}

// Count returns how many pages have an inlink to a URL, and how many refer to it only in other ways.
func (r *Referrers) Count(id site.ID) (inlinks, others int) {
	return int(r.inlinks[id]), int(r.others[id])
}

// Collect keeps, for each URL, as many of its referrers as limit says. Those with short URLs come first, and the first is always kept.
func (r *Referrers) Collect(limit func(site.ID) int) {
	v, total := r.view, 0
	r.starts = make([]uint32, v.Len()+1)
	for id := range v.IDs() {
		total += min(limit(id), int(r.inlinks[id]+r.others[id]))
		r.starts[id+1] = uint32(total)
	}
	r.found, r.ends = make([]Referrer, total), slices.Clone(r.starts)
	ranks, wanted := make([]uint32, v.Len()), func(to site.ID) bool { return r.starts[to] < r.starts[to+1] }
	var references []reference
	for from := range v.IDs() {
		references = v.appendReferences(references[:0], from, r.bots, wanted)
		if len(references) > 0 {
			ranks[from] = site.SourceRank(v.URL(from))
		}
		for _, ref := range references {
			first, isEmpty := &r.found[r.starts[ref.to]], r.ends[ref.to] == r.starts[ref.to]
			if !isEmpty && ranks[from] < ranks[first.From] {
				*first, ref.Referrer = ref.Referrer, *first
			}
			if r.ends[ref.to] < r.starts[ref.to+1] {
				r.found[r.ends[ref.to]] = ref.Referrer
				r.ends[ref.to]++
			}
		}
	}
	for id := range v.IDs() {
		slices.SortFunc(r.Of(id), func(a, b Referrer) int { return cmp.Compare(ranks[a.From], ranks[b.From]) })
	}
}

// Of returns the referrers that Collect kept for a URL.
func (r *Referrers) Of(id site.ID) []Referrer { return r.found[r.starts[id]:r.ends[id]] }

// LinkText returns the text of the link between two URLs. A crawl keeps it only for a URL's first referrer.
func (a *Audit) LinkText(from, to site.ID) string { return a.view.Anchor(from, to) }

type reference struct {
	Referrer
	to site.ID
}

// appendReferences appends one reference for each wanted URL, other than its own, that a page names to any of the bots.
func (v *view) appendReferences(references []reference, from site.ID, bots site.BotSet, wanted func(site.ID) bool) []reference {
	readers, answers := v.readers(from), 0
	for answer := range v.Answers(from, bots) {
		answers++
		for link := range v.Links(answer).All() {
			if link.To == from || !wanted(link.To) {
				continue
			}
			if seeing := v.Seeing(&answer, link); !seeing.IsEmpty() {
				references = append(references, reference{Referrer{from, link.Kind, link.Nofollow, isInlink(answer, link) && seeing.Overlaps(readers)}, link.To})
			}
		}
	}
	if answers > 1 {
		slices.SortStableFunc(references, func(a, b reference) int { return int(a.to) - int(b.to) })
	}
	merged := references[:0]
	for _, ref := range references {
		last := len(merged) - 1
		switch {
		case last < 0 || merged[last].to != ref.to:
			merged = append(merged, ref)
		case ref.Inlink && !merged[last].Inlink, ref.Inlink == merged[last].Inlink && ref.Kind == merged[last].Kind && !ref.Nofollow:
			merged[last] = ref
		}
	}
	return merged
}
