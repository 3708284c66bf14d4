package site

import (
	"hash/crc32"
	"math"

	"botaudit/internal/packed"
)

// anchorRecord is the link to a URL from its best-ranked source.
type anchorRecord struct {
	text packed.Span
	from ID
	rank uint32
}

var noAnchor = anchorRecord{rank: math.MaxUint32}

// SourceRank orders the pages that link to a URL, lowest first, whatever order they were fetched in.
// Short URLs come first, since they are the pages that people know.
func SourceRank(url string) uint32 {
	return uint32(min(len(url), 1<<10-1))<<20 | crc32.ChecksumIEEE([]byte(url))>>12
}

// Outranks reports whether a source of this rank is the best yet for a URL.
func (c *Crawl) Outranks(rank uint32, to ID) bool { return rank < c.anchor(to).rank }

// Anchor returns the text of the link between two URLs, if from is the best-ranked source of to.
func (c *Crawl) Anchor(from, to ID) string {
	if record := c.anchor(to); record.from == from {
		return c.texts.Text(record.text)
	}
	return ""
}

func (c *Crawl) anchor(to ID) anchorRecord {
	switch {
	case c.sharing != nil:
		return c.sharing.later.anchor(to)
	case int(to) < c.anchors.Len():
		return *c.anchors.At(uint32(to))
	}
	return noAnchor
}

func (c *Crawl) setAnchor(anchor AnchorText) {
	if c.sharing != nil {
		return
	}
	for c.anchors.Len() <= int(anchor.To) {
		c.anchors.Add(noAnchor)
	}
	record := c.anchors.At(uint32(anchor.To))
	*record = anchorRecord{c.keepText(anchor.Text, record.text), anchor.From, anchor.Rank}
}
