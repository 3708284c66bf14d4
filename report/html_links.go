package report

import (
	"sort"
	"strconv"

	"botaudit/site"
)

// collectReferrers shares out maxPageLinks among the URLs with findings, which alone have rows so far, and as many among the others.
func (b *tableBuilder) collectReferrers() {
	hasFindings := func(id site.ID) bool { return b.rowByID[id] != 0 }
	share := func(withFindings bool) int {
		urlsByCount := map[int]int{}
		for id := range site.ID(len(b.rowByID)) {
			if hasFindings(id) == withFindings {
				inlinks, others := b.referrers.Count(id)
				urlsByCount[inlinks+others]++
			}
		}
		return fairShare(urlsByCount, maxPageLinks)
	}
	withFindings, without := share(true), share(false)
	b.referrers.Collect(func(id site.ID) int {
		if hasFindings(id) {
			return withFindings
		}
		return without
	})
}

// fairShare returns the most links that each URL may keep for all to fit in a total. Each keeps at least one.
func fairShare(urlsByCount map[int]int, total int) int {
	return max(1, sort.Search(total, func(share int) bool {
		sum := 0
		for count, urls := range urlsByCount {
			sum += urls * min(count, share+1)
		}
		return sum > total
	}))
}

// addSources gives rows to the first pages that refer to some URLs.
func (b *tableBuilder) addSources(ids []site.ID, most, percent int) {
	for _, id := range ids {
		referrers := b.referrers.Of(id)
		for _, referrer := range referrers[:min(most, len(referrers))] {
			if !b.hasRoom(percent) {
				return
			}
			b.rowOf(referrer.From, false)
		}
	}
}

// addLinks writes a URL's row, the text of its first link, and then the row of each referrer. Unless that is a plain link, a dot and its traits follow.
func (b *tableBuilder) addLinks(id site.ID) {
	referrers := b.referrers.Of(id)
	if len(referrers) == 0 || !b.hasRoom(100) {
		return
	}
	var linkText string
	if first := referrers[0].From; b.rowByID[first] != 0 {
		linkText = oneLine(b.d.audit.LinkText(first, id))
	}
	item := strconv.AppendInt(append(b.scratch[:0], '['), int64(b.rowByID[id]-1), 10)
	item = append(appendQuoted(append(item, ','), linkText), `,"`...)
	for _, referrer := range referrers {
		from := b.rowByID[referrer.From]
		if from == 0 || b.size+len(item) > b.room {
			continue
		}
		item = strconv.AppendInt(item, int64(from-1), 36)
		traits := int(referrer.Kind) << 2
		if referrer.Nofollow {
			traits |= 1
		}
		if !referrer.Inlink {
			traits |= 2
		}
		if traits != 0 {
			item = strconv.AppendInt(append(item, '.'), int64(traits), 36)
		}
		item = append(item, ' ')
	}
	b.add(&b.links, append(item, `"]`...))
}
