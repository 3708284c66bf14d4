package site

import (
	"encoding/binary"
	"iter"

	"botaudit/internal/packed"
	"botaudit/metatags"
)

// responseRecords holds a crawl's responses. What many of them share is kept once, and known by its number.
type responseRecords struct {
	responses packed.List[responseRecord]

	properties       []*Properties
	propertyNumbers  map[string]uint32
	propertyKey      []byte // reused
	requesters       []*Requester
	requesterNumbers map[Requester]uint32
}

type responseRecord struct {
	title, links                   packed.Span
	fingerprint                    uint64
	template, checksum, properties uint32
}

// fetchRecord is an item in the linked list of a URL's fetches.
type fetchRecord struct {
	response        ResponseID
	at              Timestamp
	requester, next uint32
}

func newResponseRecords() responseRecords {
	r := responseRecords{properties: []*Properties{{}}, propertyNumbers: map[string]uint32{}, requesterNumbers: map[Requester]uint32{}}
	r.responses.Add(responseRecord{}) // so that the number zero is none
	return r
}

// Fetches yields the requests that stand for a URL, oldest first. No two are for the same bot.
func (c *Crawl) Fetches(id ID) iter.Seq[Fetch] {
	return func(yield func(Fetch) bool) {
		for at := c.url(id).firstFetch; at != 0; {
			record := c.fetches.At(at)
			if !yield(Fetch{c.requesters[record.requester], id, record.response, record.at}) {
				return
			}
			at = record.next
		}
	}
}

// Response returns the response with that ID.
func (c *Crawl) Response(id ResponseID) Response {
	r := c.responses.At(uint32(id))
	return Response{c.properties[r.properties], c.texts.Text(r.title), r.fingerprint, r.template, r.checksum, c.Links(id)}
}

// Properties returns a response's properties. Equal ones are the same pointer.
func (c *Crawl) Properties(id ResponseID) *Properties {
	return c.properties[c.responses.At(uint32(id)).properties]
}

// Links returns a response's links.
func (c *Crawl) Links(id ResponseID) Links {
	return Links{c.texts.Text(c.responses.At(uint32(id)).links)}
}

// AddResponse returns the ID of a response to a URL, adding it unless another request for the URL got the same.
func (c *Crawl) AddResponse(url ID, response Response) ResponseID {
	properties := c.propertiesNumber(response.Properties)
	response.Properties = c.properties[properties]
	for fetch := range c.Fetches(url) {
		known := c.Response(fetch.Response)
		known.Checksum = response.Checksum // bodies often differ in nothing but a token that is new on each request
		if known == response {
			return fetch.Response
		}
	}
	id := c.addResponse(response, properties)
	c.unsaved.Responses, c.changed = append(c.unsaved.Responses, c.Response(id)), true
	return id
}

func (c *Crawl) addResponse(response Response, properties uint32) ResponseID {
	return ResponseID(c.responses.Add(c.newResponseRecord(response, properties, responseRecord{})))
}

// newResponseRecord reuses the title and links of a similar record where they are equal.
func (c *Crawl) newResponseRecord(r Response, properties uint32, similar responseRecord) responseRecord {
	return responseRecord{
		c.keepText(r.Title, similar.title), c.keepText(r.Links.packed, similar.links), r.Fingerprint, r.Template, r.Checksum, properties,
	}
}

// addFetch takes the new fetch's bots away from the URL's older fetches, and drops those that are left with none.
func (c *Crawl) addFetch(fetch Fetch) {
	link := &c.url(fetch.URL).firstFetch
	for *link != 0 {
		record := c.fetches.At(*link)
		older := *c.requesters[record.requester]
		replaced := older.As == Browser && fetch.As == Browser
		if older.For.Overlaps(fetch.For) {
			older.For = older.For.Without(fetch.For)
			record.requester, replaced = c.requesterNumber(older), older.For.IsEmpty()
		}
		if replaced {
			*link = record.next
		} else {
			link = &record.next
		}
	}
	*link = c.fetches.Add(fetchRecord{response: fetch.Response, at: fetch.At, requester: c.requesterNumber(*fetch.Requester)})
}

func (r *responseRecords) requesterNumber(requester Requester) uint32 {
	number, known := r.requesterNumbers[requester]
	if !known {
		number = uint32(len(r.requesters))
		r.requesterNumbers[requester], r.requesters = number, append(r.requesters, new(requester))
	}
	return number
}

func (r *responseRecords) propertiesNumber(p *Properties) uint32 {
	r.propertyKey = p.appendKey(r.propertyKey[:0])
	number, known := r.propertyNumbers[string(r.propertyKey)]
	if !known {
		number = uint32(len(r.properties))
		r.propertyNumbers[string(r.propertyKey)], r.properties = number, append(r.properties, new(*p))
	}
	return number
}

// appendKey spells out every field, so that properties are equal if their keys are.
func (p *Properties) appendKey(key []byte) []byte {
	numbers := func(values ...uint64) {
		for _, value := range values {
			key = binary.AppendUvarint(key, value)
		}
	}
	texts := func(values ...string) {
		numbers(uint64(len(values)))
		for _, value := range values {
			numbers(uint64(len(value)))
			key = append(key, value...)
		}
	}
	numbers(uint64(p.Status), uint64(p.Barrier), uint64(p.Appearance), p.RenderedFor.low, p.RenderedFor.high)
	texts(p.Error, p.ContentType, p.RenderError, p.CanonicalQualifier)
	texts(p.Withheld...)
	texts(p.CutFiles...)
	for _, tags := range [][]metatags.Tag{p.Tags, p.LateTags, p.RenderedTags} {
		numbers(uint64(len(tags)))
		for _, tag := range tags {
			numbers(uint64(tag.Place))
			texts(tag.Name, tag.Content, tag.Attribute)
		}
	}
	for i, set := range []bool{p.Rendered, p.OverShortLimit, p.OverLimit, p.AppShell, p.CanonicalInBody, p.CharsetUndeclared, p.EmptyRaw, p.EmptyRendered} {
		if set {
			numbers(uint64(i))
		}
	}
	return key
}
