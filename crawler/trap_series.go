package crawler

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"botaudit/internal/weburl"
	"botaudit/site"
)

const (
	// minHeldPage spares the short lists of any site the wait for their turn.
	minHeldPage = 100
	// A series is first tested at this many URLs. Dates and numeric ids get more, since real pages may follow a long gap.
	minSeries, minSparseSeries = 100, 2000
)

// urlSeries is the URLs that differ in one query parameter, and link to each other: ?page=2, ?date=2030-01-31.
type urlSeries struct {
	urls     []site.ID     // that were let through, in that order
	nextTest int           // the length of urls at which it is due
	verdict  seriesVerdict // of the last test
}

type seriesVerdict uint8

const (
	notShownEndless seriesVerdict = iota
	realSoFar                     // made-up values get pages too, but the latest pages have content of their own
	endlessFiller                 // the latest pages are what any value gets
)

type seriesKey struct {
	withoutValue, name string
	bots               site.BotSet
}

// seriesParameter returns the parameter in which a link takes a series one step further.
func seriesParameter(source, url string) (weburl.Parameter, bool) {
	parameter, found := weburl.ChangedParameter(source, url)
	if !found {
		return parameter, false
	}
	n, err := strconv.Atoi(parameter.Value)
	return parameter, !parameter.IsPaging() || err != nil || max(n, -n) >= minHeldPage
}

// judgeSeries tests each series that has doubled since its last test, and returns the verdict for each suspect.
func (c *crawler) judgeSeries(ctx context.Context, suspects []suspect) []seriesVerdict {
	type test struct {
		*urlSeries
		key     seriesKey
		samples []string
	}
	var tests []test
	seriesOf := make([]*urlSeries, len(suspects))
	c.shared.with(func(f *frontier) {
		for i, link := range suspects {
			s, key := f.seriesOf(link)
			seriesOf[i] = s
			if s == nil || s.verdict == endlessFiller {
				continue
			}
			s.urls = append(s.urls, link.id)
			if len(s.urls) == s.nextTest {
				tests = append(tests, test{s, key, f.samplesOf(s, key.bots.First())})
			}
		}
		for _, t := range tests {
			t.nextTest = 2 * len(t.urls)
		}
	})
	for _, t := range tests {
		for _, url := range t.samples {
			t.verdict = c.testSeries(ctx, url, t.key)
			if t.verdict != endlessFiller {
				break
			}
		}
	}
	verdicts := make([]seriesVerdict, len(suspects))
	for i, s := range seriesOf {
		if s != nil {
			verdicts[i] = s.verdict
		}
	}
	return verdicts
}

// seriesOf returns nil for a link that is in no series. Session ids have a guard of their own.
func (f *frontier) seriesOf(link suspect) (*urlSeries, seriesKey) {
	url := f.URL(link.id)
	parameter, found := seriesParameter(f.URL(link.source), url)
	if _, session, _ := weburl.CutSessionID(url); !found || parameter.Name == session {
		return nil, seriesKey{}
	}
	key := seriesKey{parameter.With(""), parameter.Name, link.bots}
	if f.traps.series[key] == nil {
		f.traps.series[key] = &urlSeries{nextTest: minSeries}
		if _, err := strconv.Atoi(parameter.Value); err == nil && !parameter.IsPaging() || yearInDate.MatchString(parameter.Value) {
			f.traps.series[key].nextTest = minSparseSeries
		}
	}
	return f.traps.series[key], key
}

// samplesOf picks, from the later half of a series' requested pages, the one with the most links, the first and the last.
func (f *frontier) samplesOf(s *urlSeries, bot int) (urls []string) {
	requested := slices.DeleteFunc(slices.Clone(s.urls), func(id site.ID) bool { return !f.Requested(id).Has(bot) })
	recent := requested[len(requested)/2:]
	if len(recent) == 0 {
		return nil
	}
	richest, most := recent[0], 0
	for _, id := range recent {
		answer, found := f.AnswerFor(id, bot)
		if !found {
			continue
		}
		links := 0
		for range f.Links(answer).All() {
			links++
		}
		if links > most {
			richest, most = id, links
		}
	}
	return slices.Compact([]string{f.URL(richest), f.URL(recent[0]), f.URL(recent[len(recent)-1])})
}

// testSeries asks whether a page is one that the site would make for any value: a made-up value gets a page that
// links further still, and this page differs from that one not much more than two made-up pages differ from each other.
func (c *crawler) testSeries(ctx context.Context, url string, key seriesKey) seriesVerdict {
	parameter, _ := weburl.FindParameter(url, key.name)
	value, otherValue := madeUpValues(key.name, parameter.Value)
	madeUp := c.peekAs(ctx, parameter.With(value), key.bots)
	if !madeUp.HasContent() || !c.linksFurther(madeUp, value, key) {
		return notShownEndless
	}
	other, page := c.peekAs(ctx, parameter.With(otherValue), key.bots), c.peekAs(ctx, url, key.bots)
	if !other.HasContent() || !page.HasContent() {
		return notShownEndless
	}
	known := map[string]bool{}
	addWords(known, madeUp.raw.body)
	noise := addWords(known, other.raw.body)
	if addWords(known, page.raw.body) > 2*noise || len(page.links) > max(len(madeUp.links), len(other.links)) {
		return realSoFar
	}
	return endlessFiller
}

// linksFurther reports whether a made-up page links to a new URL of its series. If that has a number, it must be further out.
func (c *crawler) linksFurther(page peeked, value string, key seriesKey) (further bool) {
	from, err := strconv.Atoi(value)
	c.shared.with(func(f *frontier) {
		further = slices.ContainsFunc(page.links, func(link string) bool {
			next, found := weburl.FindParameter(link, key.name)
			if !found || next.With("") != key.withoutValue || next.Value == value || f.Find(link) != 0 {
				return false
			}
			to, _ := strconv.Atoi(next.Value)
			return err != nil || from > 0 && to > from || from < 0 && to < from
		})
	})
	return further
}

const (
	// calendarCycle is the years after which dates fall on the same weekdays, so that a calendar's page reads the same.
	calendarCycle = 400
	cycleDays     = 146_097
	cycleSeconds  = cycleDays * 24 * 60 * 60
	// Numbers from these on are taken for Unix times, in seconds and in milliseconds.
	minSeconds, minMilliseconds = 100_000_000, 100_000_000_000
	// farStep is past any real id, keeps a number within 32 bits, and is a multiple of the usual sizes of a list's page.
	farStep = 504_000_000
)

// yearInDate finds the year in 2030-01-31, 20300131, 31.01.2030 and 01%2F2030.
var yearInDate = regexp.MustCompile(`^((?:19|20)\d\d)(?:[-/.%_]|(?:0[1-9]|1[0-2])(?:[0-3]\d)?(?:$|T))|(?:[-/._]|%2F)((?:19|20)\d\d)$`)

// madeUpValues returns two values of the same form as a real one, but far beyond it.
func madeUpValues(name, value string) (first, second string) {
	if at := yearInDate.FindStringSubmatchIndex(value); at != nil {
		start := max(at[2], at[4])
		year, _ := strconv.Atoi(value[start : start+4])
		inYear := func(year int) string { return value[:start] + strconv.Itoa(year) + value[start+4:] }
		return inYear(year + calendarCycle), inYear(year + 2*calendarCycle)
	}
	n, err := strconv.Atoi(value)
	if err != nil {
		return value + madeUpSuffix, value + madeUpSuffix + "0"
	}
	step := stepBeyond(strings.ToLower(name), n)
	if n < 0 {
		step = -step
	}
	return strconv.Itoa(n + step), strconv.Itoa(n + 2*step)
}

// stepBeyond returns what to add to a number. One that counts time moves by a calendar cycle, since a far step would give no valid date.
func stepBeyond(name string, n int) int {
	switch {
	case n >= minMilliseconds:
		return 1000 * cycleSeconds
	case n >= minSeconds:
		return cycleSeconds
	case strings.HasPrefix(name, "month"):
		return 12 * calendarCycle
	case strings.HasPrefix(name, "week"):
		return cycleDays / 7
	case strings.HasPrefix(name, "day"):
		return cycleDays
	}
	return farStep
}

// wordPattern ends a word where ASCII does, so that a number within Chinese text is a word of its own.
var wordPattern = regexp.MustCompile(`[0-9A-Za-z]+|[^\x00-\x7f]+`)

// addWords adds the words of a page's markup and text to a set, and counts the new ones. Numbers and ids are no words.
func addWords(known map[string]bool, body []byte) (added int) {
	for _, word := range wordPattern.FindAll(body, -1) {
		if !known[string(word)] && !bytes.ContainsAny(word, digits) {
			known[string(word)] = true
			added++
		}
	}
	return added
}
