package metatags

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"botaudit/internal/spell"
)

// The directives that change what a bot fetches or lists.
const (
	Noindex          = "noindex"
	Nofollow         = "nofollow"
	UnavailableAfter = "unavailable_after"
)

// unlimited is the level of a value that restricts nothing; lower levels are stricter.
const unlimited int64 = math.MaxInt64

// definition says what a word in a tag's content does.
type definition struct {
	sets     []string                   // the directives that it sets, if not its own name
	permits  []string                   // the directives that it turns off
	level    func(string) (int64, bool) // reads the value, if it takes one, and reports whether it is valid
	obsolete bool
}

var definitions = map[string]definition{
	Noindex: {}, Nofollow: {}, "noarchive": {}, "nocache": {}, "nosnippet": {}, "notranslate": {},
	"noimageindex": {}, "indexifembedded": {}, "noai": {}, "noimageai": {}, "nopagereadaloud": {}, "noyaca": {},
	"none":    {sets: []string{Noindex, Nofollow}},
	"all":     {permits: []string{Noindex, Nofollow}},
	"index":   {permits: []string{Noindex}},
	"follow":  {permits: []string{Nofollow}},
	"archive": {permits: []string{"noarchive"}},
	"snippet": {permits: []string{"nosnippet"}},

	"noodp": {obsolete: true}, "noydir": {obsolete: true}, "nositelinkssearchbox": {obsolete: true},

	"max-snippet":       {level: countLevel},
	"max-video-preview": {level: countLevel},
	"max-image-preview": {level: rankLevel("none", "standard", "large")},
	"ai-training":       {level: rankLevel("disallow", "allow")},
	"ai-grounding":      {level: rankLevel("disallow", "disallowextended", "allow")},
	UnavailableAfter:    {level: dateLevel},
}

var (
	directiveNames = slices.Sorted(maps.Keys(definitions))
	// continuesDate matches the text after a comma inside a date, as in "Fri, 25 Jun 2010".
	continuesDate = regexp.MustCompile(`^\s*(\d|[A-Za-z]{3,9}\.? \d)`)
)

func nearestDirective(word string) (string, bool) {
	if _, known := definitions[word]; known {
		return word, true
	}
	return spell.Meant(word, directiveNames)
}

func countLevel(value string) (int64, bool) {
	count, err := strconv.ParseInt(value, 10, 64)
	if count == -1 {
		return unlimited, true
	}
	return count, err == nil && count >= 0
}

// rankLevel takes the values from strictest to unrestricted.
func rankLevel(values ...string) func(string) (int64, bool) {
	return func(value string) (int64, bool) {
		rank := slices.Index(values, strings.ToLower(value))
		if rank == len(values)-1 {
			return unlimited, true
		}
		return int64(rank), rank >= 0
	}
}

func dateLevel(value string) (int64, bool) {
	date, valid := parseDate(value)
	return date.Unix(), valid
}

// word is one item of a tag's content.
type word struct {
	name, value string
	loose       bool // it follows a space or semicolon; bots document only the comma as a separator
}

func splitWords(content string) []word {
	var words []word
	for item := range strings.SplitSeq(content, ",") {
		last := len(words) - 1
		if last >= 0 && words[last].name == UnavailableAfter &&
			len(words[last].value) <= longestDate && continuesDate.MatchString(item) {
			words[last].value += "," + strings.TrimRight(item, " ")
			continue
		}
		words = append(words, splitItem(item)...)
	}
	return words
}

func isSeparator(r rune) bool { return r <= ' ' || r == ';' }

func splitItem(item string) []word {
	fields := strings.FieldsFunc(strings.ReplaceAll(item, ":", " : "), isSeparator)
	// "no index" is a misspelling of noindex, not the word "no" and a permission to index.
	if len(fields) == 2 && strings.EqualFold(fields[0], "no") {
		return []word{{name: strings.ToLower(strings.TrimSpace(item))}}
	}
	var words []word
	for len(fields) > 0 {
		next := word{name: strings.ToLower(fields[0]), loose: len(words) > 0}
		fields = fields[1:]
		if len(fields) > 1 && fields[0] == ":" {
			next.value, fields = fields[1], fields[2:]
			if next.name == UnavailableAfter {
				next.value = strings.ReplaceAll(strings.Join(append([]string{next.value}, fields...), " "), " : ", ":")
				fields = nil
			}
		}
		words = append(words, next)
	}
	return words
}
