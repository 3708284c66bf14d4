package urllist

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// maxReservedEntries keeps a file of blank lines from reserving gigabytes.
const maxReservedEntries = 1 << 21

// cellBoundary matches a separator in a place where a URL would hardly have one: after a slash
// (but not in /;jsessionid), before another URL, or at the end.
var cellBoundary = regexp.MustCompile(`/[,;|][^a-z]|[,;|] ?("|/|https?://|$)`)

// readList takes each line as one URL, whatever separators it holds.
func readList(text string, shape layout) ([]Entry, error) {
	entries := make([]Entry, 0, min(strings.Count(text, "\n")+1, maxReservedEntries))
	for line, value := range filledLines(text) {
		value = unquote(value)
		if shape.isAboveData(line, value) || isPlaceholder(value) {
			continue
		}
		if isSpacedPair(value) {
			return nil, fmt.Errorf("line %d: %.100q holds two URLs: put each on a line of its own, or give a redirect map with --redirects", line, value)
		}
		entry, err := newEntry(value, line)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	if !shape.named && looksLikeRows(entries) {
		return nil, fmt.Errorf(`line %d: %.100q could be one URL or several columns: add a header row with the URL column named "URL", `+
			`or just "URL" if each line is one`, entries[0].Line, entries[0].URL)
	}
	return entries, nil
}

// filledLines yields numbered, trimmed lines, without empty rows and comments.
func filledLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			line = trim(line)
			if strings.TrimLeft(line, separators+`" `) != "" && !isComment(line) && !yield(number, line) {
				return
			}
		}
	}
}

// unquote undoes the quoting of a spreadsheet that has a single column.
func unquote(line string) string {
	if !strings.HasPrefix(line, `"`) {
		return line
	}
	if cells, err := splitRow(line, ',', strictQuotes); err == nil && len(cells) == 1 {
		return trim(cells[0])
	}
	return line
}

// looksLikeRows spots a table that starts with its URL column and has no header.
func looksLikeRows(entries []Entry) bool {
	if len(entries) < 2 {
		return false
	}
	for _, separator := range strings.Split(separators, "") {
		count := strings.Count(entries[0].URL, separator)
		differs := func(e Entry) bool { return strings.Count(e.URL, separator) != count }
		if count > 0 && !slices.ContainsFunc(entries, differs) {
			return slices.ContainsFunc(entries[:min(len(entries), headRows)], func(e Entry) bool {
				return cellBoundary.MatchString(e.URL)
			})
		}
	}
	return false
}
