package store

import (
	"encoding/binary"
	"math"

	"botaudit/site"
)

// linksRecord is a set of links in order of target. Each is a varint of twice the step from
// the target before, plus one if a varint of traits follows. A plain <a> link has no traits.
type linksRecord string

// The layout of a link's traits. A new one takes the next bit.
const (
	traitKindMask  = 0x0f
	traitViewShift = 4
	traitViewMask  = 0x03
	traitNofollow  = 1 << 6
	traitLate      = 1 << 7
	traitCharset   = 1 << 8
	traitsEnd      = 1 << 9
)

func writeTraits(c *converter, link site.Link) uint64 {
	traits := uint64(linkKinds.write(c, link.Kind)) | uint64(linkViews.write(c, link.View))<<traitViewShift
	if link.Nofollow {
		traits |= traitNofollow
	}
	if link.Late {
		traits |= traitLate
	}
	if link.CharsetGuessed {
		traits |= traitCharset
	}
	return traits
}

func readTraits(c *converter, traits uint64) (link site.Link) {
	if traits >= traitsEnd {
		c.fail("unknown link traits: %#x", traits)
	}
	link.Kind = linkKinds.read(c, uint8(traits&traitKindMask))
	link.View = linkViews.read(c, uint8(traits>>traitViewShift&traitViewMask))
	link.Nofollow = traits&traitNofollow != 0
	link.Late = traits&traitLate != 0
	link.CharsetGuessed = traits&traitCharset != 0
	return link
}

func plainLink(to site.ID) site.Link { return site.Link{To: to, Kind: site.Anchor, View: site.InBoth} }

func links(c *converter, stored *linksRecord, value *site.Links) {
	if c.reading {
		*value = readLinks(c, *stored, readTraits)
	} else {
		*stored = writeLinks(c, *value)
	}
}

func writeLinks(c *converter, links site.Links) linksRecord {
	packed := c.packedLinks[:0]
	var previous site.ID
	for link := range links.All() {
		step := uint64(link.To-previous) << 1
		previous = link.To
		if link == plainLink(link.To) {
			packed = binary.AppendUvarint(packed, step)
		} else {
			packed = binary.AppendUvarint(binary.AppendUvarint(packed, step|1), writeTraits(c, link))
		}
	}
	c.packedLinks = packed
	return linksRecord(packed)
}

// readLinks serves both formats, which differ only in what the traits mean.
func readLinks(c *converter, stored linksRecord, withTraits func(*converter, uint64) site.Link) site.Links {
	packed, links := []byte(stored), c.links[:0]
	var to uint64
	for len(packed) > 0 {
		step, size := binary.Uvarint(packed)
		link := plainLink(0)
		if size > 0 && step&1 != 0 {
			packed = packed[size:]
			var traits uint64
			traits, size = binary.Uvarint(packed)
			link = withTraits(c, traits)
		}
		to += step >> 1
		if size <= 0 || to > math.MaxUint32 {
			c.fail("a list of links is malformed")
			return site.Links{}
		}
		packed, link.To = packed[size:], c.idOf(site.ID(to))
		links = append(links, link)
	}
	c.links = links
	return site.NewLinks(links)
}
