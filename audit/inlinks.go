package audit

import (
	"slices"

	"botaudit/internal/graph"
	"botaudit/site"
)

// inlinkCounts is, for each URL, the other pages that link to it or use it. Bots that read the same pages share their counts.
type inlinkCounts struct {
	shared []sharedInlinks
	rare   map[site.ID][]rareInlinks // for sets of bots past maxSharedCounts
}

type sharedInlinks struct {
	bots   site.BotSet
	counts []int32 // by URL
}

type rareInlinks struct {
	bots  site.BotSet
	count int32
}

// maxSharedCounts bounds memory, since each takes four bytes for every URL of the site.
const maxSharedCounts = 8

func (c *inlinkCounts) of(id site.ID, bot int) (count int) {
	for _, shared := range c.shared {
		if shared.bots.Has(bot) {
			count += int(shared.counts[id])
		}
	}
	for _, rare := range c.rare[id] {
		if rare.bots.Has(bot) {
			count += int(rare.count)
		}
	}
	return count
}

// isInlink reports whether a page links to or uses another URL, as opposed to redirecting to it or naming it in its head.
func isInlink(answer graph.Answer, link site.Link) bool {
	return (link.Kind == site.Anchor || isResource(link.Kind)) && link.To != answer.Fetch.URL
}

func (v *view) countInlinks() *inlinkCounts {
	c := &inlinkCounts{rare: map[site.ID][]rareInlinks{}}
	for from := range v.IDs() {
		for answer := range v.Answers(from, v.readers(from)) {
			v.countInlinksOf(answer, c)
		}
	}
	return c
}

func (v *view) countInlinksOf(answer graph.Answer, c *inlinkCounts) {
	var last site.ID
	var counted site.BotSet
	usual := c.sharedBy(answer.Bots, v.Len())
	for link := range v.Links(answer).All() {
		if link.To != last {
			last, counted = link.To, site.BotSet{}
		}
		if !isInlink(answer, link) {
			continue
		}
		fresh := v.Seeing(&answer, link).Without(counted)
		counted = counted.Or(fresh)
		if fresh == answer.Bots && usual != nil {
			usual[link.To]++
		} else if !fresh.IsEmpty() {
			c.add(link.To, fresh, v.Len())
		}
	}
}

func (c *inlinkCounts) add(id site.ID, bots site.BotSet, urls int) {
	if counts := c.sharedBy(bots, urls); counts != nil {
		counts[id]++
	} else if at := slices.IndexFunc(c.rare[id], func(r rareInlinks) bool { return r.bots == bots }); at >= 0 {
		c.rare[id][at].count++
	} else {
		c.rare[id] = append(c.rare[id], rareInlinks{bots, 1})
	}
}

// sharedBy returns nil when there is no room for the counts of one more set of bots.
func (c *inlinkCounts) sharedBy(bots site.BotSet, urls int) []int32 {
	for _, shared := range c.shared {
		if shared.bots == bots {
			return shared.counts
		}
	}
	if len(c.shared) == maxSharedCounts {
		return nil
	}
	c.shared = append(c.shared, sharedInlinks{bots, make([]int32, urls)})
	return c.shared[len(c.shared)-1].counts
}
