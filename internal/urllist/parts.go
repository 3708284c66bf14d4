package urllist

import (
	"fmt"
	"slices"
	"strings"
)

// part is a text file, a file in a zip, or a worksheet as text.
type part struct {
	name, text string
	shape      layout
	head       []row // the first rows
}

func (k Kind) newPart(name, text string) part {
	if k == RedirectMap {
		text = tabsForSpaces(text)
		if shape, found := headlessMapLayout(text, separators); found {
			return partWith(name, text, shape)
		}
	}
	return partWith(name, text, findLayout(text))
}

// newSheet takes a worksheet as text with tabs.
func (k Kind) newSheet(name, text string) part {
	if shape, found := headlessMapLayout(text, "\t"); found && k == RedirectMap {
		return partWith(name, text, shape)
	}
	return partWith(name, text, layoutWith(text, '\t'))
}

func partWith(name, text string, shape layout) part {
	separator := shape.separator
	if separator == 0 {
		separator = commonestSeparator(text)
	}
	return part{name, text, shape, readHead(text, separator)}
}

// commonestSeparator goes by the first line, for a table in which no URL shows where the cells end.
func commonestSeparator(text string) rune {
	first, _, _ := strings.Cut(text, "\n")
	return slices.MaxFunc([]rune(separators), func(a, b rune) int { return strings.Count(first, string(a)) - strings.Count(first, string(b)) })
}

// The ranks of a part, from the least to the most likely to be the list.
const (
	hasNoURL = iota
	mentionsURL
	listsURLs
)

func (p part) rank() int {
	withURL := 0
	for _, r := range p.head {
		if r.hasURL() {
			withURL++
		}
	}
	switch {
	case withURL == 0:
		return hasNoURL
	case p.shape.named || 2*withURL >= len(p.head):
		return listsURLs
	}
	return mentionsURL
}

// readParts reads the one part that lists URLs. It chooses by content, since the parts' names are translated and often badly encoded.
func (k Kind) readParts(parts []part) ([]Entry, error) {
	var chosen, others []part
	best := mentionsURL
	for _, p := range parts {
		best = max(best, p.rank())
	}
	for _, p := range parts {
		if p.rank() == best {
			chosen = append(chosen, p)
		} else {
			others = append(others, p)
		}
	}
	switch {
	case len(chosen) == 0 && slices.ContainsFunc(parts, part.isOverview):
		return nil, errOverview
	case len(chosen) == 0 && len(parts) > 0:
		return nil, fmt.Errorf("found no URL in %s; from Search Console, export the page of one reason, and not the overview", partNames(parts))
	case len(chosen) == 0:
		return nil, errNoURLs
	case len(chosen) > 1:
		return nil, fmt.Errorf("there are URLs in %s: save the one to read as a file of its own", partNames(chosen))
	}
	entries, err := k.readPart(chosen[0])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", partNames(chosen), err)
	}
	if reported := strings.ToValidUTF8(reportedIn(others), ""); reported != "" && k == List {
		for i := range entries {
			entries[i].Reported = reported
		}
	}
	return entries, nil
}

func partNames(parts []part) string {
	const most = 6
	var names []string
	for _, p := range parts[:min(len(parts), most)] {
		names = append(names, fmt.Sprintf("%.60q", p.name))
	}
	if len(parts) > most {
		names = append(names, fmt.Sprintf("%d more", len(parts)-most))
	}
	return strings.Join(names, " and ")
}
