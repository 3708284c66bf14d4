package urllist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	oldHeader = regexp.MustCompile(`(?i)(^|[^\pL])(old|from|source|src|origin|original|previous|legacy|current|existing|before|alte?|von|quelle|ancien|ancienne|antigua|origen)([^\pL]|url|$)|旧|舊|原|源|前`)
	newHeader = regexp.MustCompile(`(?i)(^|[^\pL])(new|to|target|destination|dest|final|expected|after|neue?|nach|ziel|nouveau|nouvelle|nueva|destino)([^\pL]|url|$)|^redirect(s|ion)?.?(url)?$|新|目标|目標|后|到`)

	// spacedPair is a line such as "/old /new 301" or "/old -> /new".
	spacedPair = regexp.MustCompile(`(?m)^ *([^\s#,;|"]\S*[^\s,;|]|/) +(?:(?:->|=>|→) +)?((?:/|https?://)\S*)(?: +\d{3}!?)? *$`)
	// wildcard matches a wildcard or placeholder of a server's redirect rule.
	wildcard = regexp.MustCompile(`/\*$|\(\.[*+]\)|/:splat|/:[a-z_]+[*+?]?(/|$)|/\$\d`)
)

// tabsForSpaces makes a table of a map that has spaces or an arrow between its URLs. The first row with a target decides.
func tabsForSpaces(text string) string {
	for _, line := range filledLines(text) {
		if isSpacedPair(line) {
			return spacedPair.ReplaceAllString(text, "$1\t$2")
		}
		if !isURL(line) || strings.ContainsAny(line, separators) {
			break
		}
	}
	return text
}

func isSpacedPair(line string) bool {
	if !strings.Contains(line, " ") { // spares a long list the expression
		return false
	}
	pair := spacedPair.FindStringSubmatch(line)
	return pair != nil && isURL(pair[1])
}

// headlessMapLayout finds the columns of a map that starts with a URL, which a list would take for a single column.
func headlessMapLayout(text, separators string) (layout, bool) {
	for _, separator := range separators {
		head := slices.DeleteFunc(readHead(text, separator), func(r row) bool { return isComment(r.cells[0]) })
		if len(head) == 0 || !isURL(head[0].cells[0]) {
			continue
		}
		shape := layout{separator: separator, firstLine: head[0].line}
		for _, r := range head {
			if isURL(r.cell(0)) && isURL(r.cell(1)) {
				shape.width = max(shape.width, len(r.cells))
			}
		}
		if shape.width > 0 {
			return shape, true
		}
	}
	return layout{}, false
}

// mapColumns goes by the header's names. Two columns of URLs without such names are old and new, in that order.
func mapColumns(text string, shape layout) (columns, error) {
	filled := columnsWithURLs(text, shape)
	olds, news := namedColumns(shape, filled, oldHeader, newHeader), namedColumns(shape, filled, newHeader, oldHeader)
	unnamed := slices.DeleteFunc(slices.Clone(filled), func(column int) bool { return slices.Contains(olds, column) || slices.Contains(news, column) })
	if len(olds) == 0 && len(unnamed) > 0 && (len(news) == 0 || len(unnamed) == 1) {
		olds, unnamed = unnamed[:1], unnamed[1:]
	}
	if len(news) == 0 {
		news = unnamed
	}
	switch {
	case len(filled) == 0:
		return columns{}, errNoURLs
	case len(olds) != 1 || len(news) > 1:
		return columns{}, fmt.Errorf(`there are URLs in %s: in a header row, name one "Old URL" and the one with the targets "New URL", and rename or delete the others`,
			describeColumns(filled, shape))
	case len(news) == 0:
		return columns{olds[0], noColumn, noColumn}, nil
	}
	return columns{olds[0], news[0], noColumn}, nil
}

// namedColumns returns the columns whose header matches name and not opposite. If any of them holds URLs, others such as "Old title" are left out.
// A column without any URL counts if its name says "URL" or the table has only two, so that its values get an error and are not ignored.
func namedColumns(shape layout, filled []int, name, opposite *regexp.Regexp) []int {
	var withURLs, without []int
	for column, cell := range shape.header {
		switch {
		case !name.MatchString(cell) || opposite.MatchString(cell):
		case slices.Contains(filled, column):
			withURLs = append(withURLs, column)
		case shape.width == 2 || strings.Contains(strings.ToLower(cell), "url") || strings.Contains(cell, "址"):
			without = append(without, column)
		}
	}
	if withURLs != nil {
		return withURLs
	}
	return without
}

func (e *Entry) setTarget(value string) error {
	switch {
	case value == "":
	case isURL(value):
		target, err := newEntry(value, e.Line)
		e.Target = target.URL
		return err
	case isOneOf(value, "410", "404", "gone", "410gone", "delete", "deleted", "remove", "removed", "删除", "已删除"):
		e.Gone = true
	case !isOneOf(value, "", "n/a", "–", "—", "无"):
		return fmt.Errorf("line %d: the target %.100q is not a URL: write it as https://example.com/page or /page, as 410 for a deleted page, or leave it empty", e.Line, value)
	}
	return nil
}

func refusePatterns(entries []Entry) error {
	for _, e := range entries {
		for _, url := range []string{e.URL, e.Target} {
			mayMatch := strings.ContainsAny(strings.TrimPrefix(url, "https:"), "*(:$") // spares a long map the expression
			if mayMatch && wildcard.MatchString(url) {
				return fmt.Errorf("line %d: %.100q is a pattern, which cannot be requested: list the URLs that it stands for", e.Line, url)
			}
		}
	}
	return nil
}
