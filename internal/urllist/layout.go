package urllist

import (
	"regexp"
	"slices"
	"strings"
)

const (
	separators = "\t,;|"
	// headRows is how many filled rows are searched for the header.
	headRows = 100
)

var separatorLine = regexp.MustCompile(`^(?i)"?sep=([` + separators + `])`)

// layout says where the data starts and how it is split. A width of 0 or 1 is a plain list.
type layout struct {
	separator rune
	width     int
	header    []string
	named     bool // the header has a known name for a URL column
	firstLine int
}

// isAboveData reports whether a line is a title or a header. Where no known header marks
// the start of the data, a mistyped first URL counts as data, so that it gets an error.
func (l layout) isAboveData(line int, value string) bool {
	return line < l.firstLine && (l.named || !mistypedURL.MatchString(value))
}

func findLayout(text string) layout {
	if declared := separatorLine.FindStringSubmatch(strings.TrimLeft(text, " \n")); declared != nil {
		return layoutWith(text, rune(declared[1][0]))
	}
	if startsWithURL(text) {
		return layout{}
	}
	var best layout
	for _, separator := range separators {
		candidate := layoutWith(text, separator)
		if candidate.splitsAURL(text) {
			candidate.width = 1
		}
		if slices.Compare(candidate.rank(), best.rank()) > 0 {
			best = candidate
		}
	}
	return best
}

func startsWithURL(text string) bool {
	for _, line := range filledLines(text) {
		return isURL(line)
	}
	return false
}

// splitsAURL reports whether the layout has no header, and would split a first row that is one URL as it stands.
func (l layout) splitsAURL(text string) bool {
	for number, line := range filledLines(text) {
		if number >= l.firstLine {
			return l.header == nil && isURL(line)
		}
	}
	return false
}

// rank is highest with a known header and lowest with none. Among equals, the wider layout wins.
func (l layout) rank() []int {
	switch {
	case l.named:
		return []int{2, l.width}
	case l.header != nil:
		return []int{1, l.width}
	default:
		return []int{0, l.width}
	}
}

func layoutWith(text string, separator rune) layout {
	head := readHead(text, separator)
	if header, found := namedHeader(head); found {
		return layout{separator: separator, width: len(header.cells), header: header.cells, named: true, firstLine: header.line + 1}
	}
	head = slices.DeleteFunc(head, func(r row) bool { return isComment(r.cells[0]) })
	i := slices.IndexFunc(head, row.hasURL)
	if i < 0 {
		return layout{}
	}
	first := head[i]
	if i > 0 && len(first.cells) > 1 && len(head[i-1].cells) > 1 {
		header := head[i-1]
		return layout{separator: separator, width: len(header.cells), header: header.cells, firstLine: header.line + 1}
	}
	return layout{separator: separator, width: len(first.cells), firstLine: first.line}
}

func readHead(text string, separator rune) []row {
	var head []row
	for r, err := range rows(text, separator) {
		if err == nil && !separatorLine.MatchString(r.raw) {
			head = append(head, r)
		}
		if len(head) == headRows {
			break
		}
	}
	return head
}

// namedHeader finds the widest row above the data with a known column name,
// as a title such as "Pages" can look like a header too.
func namedHeader(head []row) (header row, found bool) {
	for _, r := range head {
		if r.hasURL() {
			isCaption := r.extent() == 2 && !isURL(r.cells[0]) // as in "Site,https://example.com"
			if found || !isCaption {
				break
			}
		} else if slices.ContainsFunc(r.cells, isURLHeader) && (!found || r.cells[0] != "" && r.extent() >= header.extent()) {
			header, found = r, true
		}
	}
	return header, found
}
