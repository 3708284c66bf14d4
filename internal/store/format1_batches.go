package store

import (
	"bytes"
	"cmp"
	"encoding/gob"

	"botaudit/metatags"
	"botaudit/site"
)

// format1Reader converts the batches of a format-1 run. Each fetched page becomes one response.
// The format-2 batches of a resumed run rely on those response numbers, so that must not change.
type format1Reader struct {
	*converter
	run     site.Run
	all     site.BotSet
	senders *format1Senders

	// The batches that one process wrote form one gob stream.
	stream  bytes.Reader
	decoder *gob.Decoder

	facts      []format1Facts
	properties map[format1Page]*site.Properties // by all of a page but its links and digest
	requesters map[format1Requester]*site.Requester
	skipped    map[site.ID]bool
	landing    uint32
	pages      int // at least as many as the run counted, if no batch is missing
}

type format1Requester struct {
	sender             int
	probe, carriedOver bool
}

func newFormat1Reader(c *converter, run site.Run) *format1Reader {
	return &format1Reader{
		converter: c, run: run, all: run.AllBots(), senders: newFormat1Senders(run), facts: []format1Facts{{}},
		properties: map[format1Page]*site.Properties{}, requesters: map[format1Requester]*site.Requester{}, skipped: map[site.ID]bool{},
	}
}

func (r *format1Reader) read(data []byte, opensStream bool) (site.Batch, error) {
	r.stream.Reset(data)
	if opensStream || r.decoder == nil {
		r.decoder = gob.NewDecoder(&r.stream)
	}
	var old format1Batch
	if err := r.decoder.Decode(&old); err != nil {
		return site.Batch{}, err
	}
	if r.all.IsEmpty() {
		r.fail("the run's bots are unknown")
	}
	r.addURLs(old.URLs)
	if r.err != nil {
		return site.Batch{}, r.err
	}
	r.senders.add(&old)
	r.facts = append(r.facts, old.Facts...)
	batch := r.convert(&old)
	return batch, r.err
}

func (r *format1Reader) convert(old *format1Batch) site.Batch {
	batch := site.Batch{URLs: old.URLs, Anchors: newList[site.AnchorText](len(old.Anchors))}
	for _, visit := range old.Visits {
		r.addVisit(&batch, r.id(visit.ID), visit.Page)
	}
	for i, anchor := range old.Anchors {
		batch.Anchors[i] = site.AnchorText{From: r.id(anchor.From), To: r.id(anchor.To), Rank: anchor.Rank, Text: anchor.Text}
	}
	for _, key := range old.Hosts {
		batch.Hosts = append(batch.Hosts, site.Host{Key: key, Bots: r.all})
	}
	list(r.converter, &old.Starts, &batch.Starts, urlID)
	if old.Landing != 0 && old.Landing != r.landing {
		r.landing = old.Landing
		batch.Landings = []site.Arrival{{URL: r.id(old.Landing), Bots: r.all}}
	}
	for _, id := range old.Rechecked {
		batch.Rechecks = append(batch.Rechecks, site.Arrival{URL: r.id(id), Bots: r.all})
	}
	for _, f := range old.Robots {
		batch.Robots = append(batch.Robots, site.RobotsFile{
			Origin: f.Origin, For: r.all, Status: f.Status, Body: f.Body, Detail: f.Detail, Challenge: f.Challenge,
		})
	}
	for _, sitemap := range old.Sitemaps {
		batch.Sitemaps = append(batch.Sitemaps, r.sitemap(sitemap))
	}
	return batch
}

func (r *format1Reader) id(stored uint32) site.ID { return r.idOf(site.ID(stored)) }

var format1SkipReasons = newConstants("page outcome", map[uint8]site.SkipReason{
	format1Trapped: site.Trapped, format1Action: site.Action, format1OverProbeLimit: site.OverProbeLimit,
})

func (r *format1Reader) addVisit(batch *site.Batch, id site.ID, page format1Page) {
	if uint64(page.Facts) >= uint64(len(r.facts)) {
		r.fail("page details number %d is out of range", page.Facts)
	}
	if r.err != nil {
		return
	}
	switch page.Outcome {
	case format1Fetched, format1Failed, format1Refused, format1Remembered:
		r.addFetch(batch, id, page)
		r.clearSkip(batch, id)
	case format1Unvisited, format1Excluded: // the run's settings say what is excluded
		r.clearSkip(batch, id)
	default:
		r.skipped[id] = true
		batch.Skips = append(batch.Skips, site.Skip{URL: id, Reason: format1SkipReasons.read(r.converter, page.Outcome)})
	}
}

// clearSkip takes back a URL's skip, since a format-1 visit replaces the one before it.
func (r *format1Reader) clearSkip(batch *site.Batch, id site.ID) {
	if r.skipped[id] {
		delete(r.skipped, id)
		batch.Skips = append(batch.Skips, site.Skip{URL: id, Reason: site.NotSkipped})
	}
}

func (r *format1Reader) addFetch(batch *site.Batch, id site.ID, page format1Page) {
	properties := r.sharedProperties(page)
	batch.Responses = append(batch.Responses, site.Response{Properties: properties, Checksum: page.Digest, Links: r.readLinks(page.Links)})
	r.responses++
	who := format1Requester{r.senders.of(id), page.Flags&format1Probed != 0, page.Outcome == format1Remembered}
	at := r.run.Started
	if who.carriedOver {
		at = r.facts[page.Facts].SeenAt
	}
	if r.requesters[who] == nil {
		r.requesters[who] = &site.Requester{As: r.run.Bots[who.sender].Fetcher().Name(), For: r.all, Probe: who.probe, CarriedOver: who.carriedOver}
	}
	batch.Fetches = append(batch.Fetches, site.Fetch{
		Requester: r.requesters[who], URL: id, Response: site.ResponseID(r.responses), At: site.TimestampOf(at),
	})
	if page.Outcome == format1Fetched && page.hasContent() && page.Flags&(format1Probed|format1NotRendered) == 0 {
		r.pages++
	}
}

func (p format1Page) hasContent() bool {
	return (p.Outcome == format1Fetched || p.Outcome == format1Remembered) && p.Status/100 == 2 && p.Status != 204
}

func (r *format1Reader) sharedProperties(page format1Page) *site.Properties {
	page.Links, page.Digest = "", 0
	properties := r.properties[page]
	if properties == nil {
		properties = r.newProperties(page, r.facts[page.Facts])
		r.properties[page] = properties
	}
	return properties
}

func (r *format1Reader) newProperties(page format1Page, facts format1Facts) *site.Properties {
	if page.Flags >= format1FlagsEnd {
		r.fail("unknown page flags: %#x", page.Flags)
	}
	has := func(flag uint8) bool { return page.Flags&flag != 0 }
	p := &site.Properties{
		Status: int(page.Status),
		RawDirectives: site.RawDirectives{
			Tags: r.tags(facts.Tags), LateTags: r.tags(facts.LateTags), Rendered: facts.Rendered, RenderedTags: r.tags(facts.RenderedTags),
		},
		OverShortLimit: has(format1PastShortLimit), OverLimit: has(format1PastLimit),
		AppShell: has(format1AppShell), CanonicalInBody: has(format1StrayCanonical),
		Withheld: facts.Withheld,
	}
	switch {
	case page.Outcome == format1Failed:
		p.Error = cmp.Or(facts.Detail, "the request failed")
	case page.Outcome == format1Refused && has(format1Challenge):
		p.Barrier = site.Challenge
	case page.Outcome == format1Refused && page.Status < 400:
		p.Barrier = site.Login
	}
	if has(format1NotRendered) {
		p.RenderError = cmp.Or(facts.Detail, "the browser failed")
	}
	if r.run.Settings.Render && page.hasContent() {
		p.RenderedFor = site.BotsWhere(r.run.Bots, func(b site.Bot) bool { return b.RunsScripts })
	}
	return p
}

func (r *format1Reader) tags(old []format1Tag) (tags []metatags.Tag) {
	for _, t := range old {
		tags = append(tags, metatags.Tag{Place: tagPlaces.read(r.converter, t.Place), Name: t.Name, Content: t.Content, Attribute: t.Attribute})
	}
	return tags
}

func (r *format1Reader) readLinks(stored linksRecord) site.Links {
	return readLinks(r.converter, stored, readFormat1Traits)
}

func readFormat1Traits(c *converter, traits uint64) site.Link {
	if traits >= format1TraitsEnd {
		c.fail("unknown link traits: %#x", traits)
	}
	link := site.Link{Kind: linkKinds.read(c, uint8(traits&format1KindMask)), View: site.InBoth}
	link.Nofollow, link.Late = traits&format1Nofollow != 0, traits&format1Late != 0
	if traits&format1Scripted != 0 {
		link.View = site.RenderedOnly
	} else if traits&format1Removed != 0 {
		link.View = site.RawOnly
	}
	return link
}

func (r *format1Reader) sitemap(old format1Sitemap) site.Sitemap {
	if old.Readers>>r.bots != 0 {
		r.fail("a sitemap's bots are out of range for a run of %d bots", r.bots)
	}
	readers := r.all.Where(func(bot int) bool { return old.Readers>>bot&1 != 0 })
	if readers.IsEmpty() && old.Entries == "" {
		readers = r.all
	}
	sitemap := site.Sitemap{
		URL: old.URL, Parent: old.Parent, Guessed: old.Guessed, For: readers, AskedBy: readers,
		Entries: r.readLinks(old.Entries), Problem: sitemapProblems.read(r.converter, old.Problem), Detail: old.Detail,
	}
	list(r.converter, &old.Alternates, &sitemap.Alternates, func(c *converter, a *format1Alternate, v *site.Alternate) {
		optionalURLID(c, &a.Of, &v.Of)
		urlID(c, &a.To, &v.To)
	})
	return sitemap
}
