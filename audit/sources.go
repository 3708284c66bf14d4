package audit

import (
	"slices"

	"botaudit/internal/graph"
	"botaudit/site"
)

// sourceKind says which links to a finding's URL are its evidence.
type sourceKind uint8

const (
	noSources sourceKind = iota
	followedAnchors
	pageLinks
	resourceLinks
	leakLinks
	unseenLinks // on pages that the bot does not read
)

// isResource reports whether a link is to a file that a page uses, rather than to another page.
func isResource(kind site.LinkKind) bool {
	return kind == site.Asset || kind == site.Image || kind == site.PreviewImage || kind == site.Feed
}

func (v *view) isSource(f *Finding, answer *graph.Answer, link site.Link) bool {
	seeing := v.Seeing(answer, link).And(f.Bots)
	readers := seeing.And(v.readers(answer.Fetch.URL))
	switch f.Check.sources {
	case followedAnchors:
		return link.Kind == site.Anchor && readers.Overlaps(v.Following(answer, link, v.StoppedByNofollow(*answer)))
	case pageLinks:
		return link.Kind.IsPage() && !readers.IsEmpty()
	case resourceLinks:
		return isResource(link.Kind) && !readers.IsEmpty()
	case leakLinks:
		return link.Kind == site.Leak && !readers.IsEmpty()
	default:
		return link.Kind.IsPage() && seeing != readers
	}
}

// findSources gives all findings their linking pages, in one pass over the links.
func (v *view) findSources(findings []*Finding) {
	byURL, wanted := map[site.ID][]*Finding{}, make([]bool, v.Len())
	for _, f := range findings {
		if f.Check.sources != noSources && f.id != 0 {
			f.Sources, byURL[f.id], wanted[f.id] = &Sources{}, append(byURL[f.id], f), true
		}
	}
	if len(byURL) == 0 {
		return
	}
	for from := range v.IDs() {
		for answer := range v.Answers(from, v.All) {
			v.addAsSource(answer, byURL, wanted)
		}
	}
}

func (v *view) addAsSource(answer graph.Answer, byURL map[site.ID][]*Finding, wanted []bool) {
	from, rank := answer.Fetch.URL, uint32(0)
	for link := range v.Links(answer).All() {
		if !wanted[link.To] || link.To == from {
			continue
		}
		for _, f := range byURL[link.To] {
			if f.Sources.last == from || !v.isSource(f, &answer, link) {
				continue
			}
			if rank == 0 {
				rank = site.SourceRank(v.URL(from))
			}
			f.Sources.last = from
			leads := f.Sources.add(v.URL(from), rank)
			if leads {
				f.Sources.Anchor = v.Anchor(from, link.To)
			}
		}
	}
}

// add counts a source, and reports whether it now leads the sample.
func (s *Sources) add(url string, rank uint32) bool {
	s.Count++
	at := len(s.Sample)
	for at > 0 && (rank < s.ranks[at-1] || rank == s.ranks[at-1] && url < s.Sample[at-1]) {
		at--
	}
	if at < maxSources {
		s.Sample = slices.Insert(s.Sample[:min(len(s.Sample), maxSources-1)], at, url)
		copy(s.ranks[at+1:], s.ranks[at:])
		s.ranks[at] = rank
	}
	return at == 0
}
