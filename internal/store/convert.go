package store

import (
	"fmt"

	"botaudit/site"
)

// converter copies between stored records and site's types. Each record has one convert
// method for both directions, so that a field cannot be written and then not read.
// A converter serves one run, whose batches it must be given in order.
type converter struct {
	reading bool  // from the record to the value; otherwise the value is left as it is
	err     error // the first fault met

	// How many of each the run has so far. URLs and responses are counted only when reading.
	bots, urls, responses int

	// baseline, if set, takes the URLs that are read, and gives them the IDs in ids, by their stored numbers less one.
	baseline *site.Crawl
	ids      []site.ID

	// Buffers that are reused for each page.
	links       []site.Link
	packedLinks []byte
}

func (c *converter) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

// field converts a field that is stored as it is.
func field[T any](c *converter, stored, value *T) {
	if c.reading {
		*value = *stored
	} else {
		*stored = *value
	}
}

// number converts a field whose type in memory is a named integer.
func number[S, V ~uint32 | ~int64](c *converter, stored *S, value *V) {
	if c.reading {
		*value = V(*stored)
	} else {
		*stored = S(*value)
	}
}

// step converts a number that is stored as its difference from the one before, which compresses to almost nothing.
func step[V ~uint32](c *converter, stored *int32, value, previous *V) {
	if c.reading {
		*value = *previous + V(*stored)
	} else {
		*stored = int32(*value - *previous)
	}
	*previous = *value
}

// list converts each item of a list. An empty list becomes nil.
func list[S, V any](c *converter, stored *[]S, values *[]V, convert func(*converter, *S, *V)) {
	if c.reading {
		*values = newList[V](len(*stored))
	} else {
		*stored = newList[S](len(*values))
	}
	for i := range *stored {
		convert(c, &(*stored)[i], &(*values)[i])
	}
}

func newList[T any](length int) []T {
	if length == 0 {
		return nil
	}
	return make([]T, length)
}

// shared is a batch's table of the values that many of its records point to.
type shared[V any] struct {
	values    []V
	positions map[*V]int // when writing
}

// convert stores a pointer as a position in the table. Writing adds to the table; reading needs it to be filled.
func (t *shared[V]) convert(c *converter, position *int, pointer **V) {
	switch {
	case c.reading && *position >= 0 && *position < len(t.values):
		*pointer = &t.values[*position]
	case c.reading || *pointer == nil:
		c.fail("a record has no %T", *pointer)
	default:
		*position = t.add(*pointer)
	}
}

func (t *shared[V]) add(pointer *V) int {
	if t.positions == nil {
		t.positions = map[*V]int{}
	}
	position, known := t.positions[pointer]
	if !known {
		position = len(t.values)
		t.positions[pointer], t.values = position, append(t.values, *pointer)
	}
	return position
}

// addURLs counts a batch's new URLs.
func (c *converter) addURLs(urls []string) {
	for _, url := range urls {
		if url == "" {
			c.fail("a URL is empty")
		}
	}
	c.urls += len(urls)
	if c.baseline != nil && c.err == nil {
		c.ids = c.baseline.ReplayURLs(c.ids, urls)
		if len(c.ids) != c.urls {
			c.fail("%w", errRepeatedURL)
		}
	}
}

// idOf checks a URL's stored number, and returns the ID that it stands for.
func (c *converter) idOf(number site.ID) site.ID {
	if number == 0 || uint64(number) > uint64(c.urls) {
		c.fail("URL number %d is out of range", number)
	}
	if c.baseline == nil || c.err != nil {
		return number
	}
	return c.ids[number-1]
}

// renumber is idOf in place. What is being written is left as it is.
func (c *converter) renumber(id *site.ID) {
	if c.reading {
		*id = c.idOf(*id)
	}
}

func (c *converter) checkResponse(id site.ResponseID) {
	if c.reading && (id == 0 || uint64(id) > uint64(c.responses)) {
		c.fail("response number %d is out of range", id)
	}
}

// urlID converts the number of one of the run's URLs.
func urlID(c *converter, stored *uint32, id *site.ID) {
	number(c, stored, id)
	c.renumber(id)
}

// optionalURLID is urlID for a field in which zero stands for no URL.
func optionalURLID(c *converter, stored *uint32, id *site.ID) {
	if *stored != 0 || *id != 0 {
		urlID(c, stored, id)
	}
}

// botSet converts a set of bots, which is stored as their positions in the run's list.
func botSet(c *converter, positions *[]uint16, bots *site.BotSet) {
	if !c.reading {
		for position := range bots.All() {
			*positions = append(*positions, uint16(position))
		}
	}
	for _, position := range *positions {
		if int(position) >= c.bots {
			c.fail("bot number %d is out of range for a run of %d bots", position, c.bots)
		} else if c.reading {
			*bots = bots.Or(site.BotAt(int(position)))
		}
	}
}

// optional stores a value that may be absent as a list of none or one, since gob does not tell a zero value from none.
func optional[R, V any](c *converter, records *[]R, value **V, convert func(*converter, *R, *V)) {
	var values []V
	if *value != nil {
		values = []V{**value}
	}
	list(c, records, &values, convert)
	if c.reading && len(values) > 0 {
		*value = &values[0]
	}
}
