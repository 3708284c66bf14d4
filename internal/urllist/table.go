package urllist

import (
	"fmt"
	"slices"
	"strings"
	"unique"
)

func (k Kind) readTable(text string, shape layout) ([]Entry, error) {
	chosen, err := k.chooseColumns(text, shape)
	if err != nil {
		return nil, err
	}
	column := chosen.url
	var entries []Entry
	for r, err := range rows(text, shape.separator) {
		value := r.cell(column)
		if err != nil && hidesRows(r, shape) {
			return nil, err
		}
		// A data row may start with # too, as in "#1 seller".
		if err != nil || shape.isAboveData(r.line, value) || isComment(r.cells[0]) && !isURL(value) {
			continue
		}
		if startsDailyTable(value) {
			break
		}
		if isSummaryRow(r, value) {
			continue
		}
		hasNoTarget := k == RedirectMap && column == 0 && len(r.cells) == 1 && !cellBoundary.MatchString(value)
		if !hasNoTarget && isMisaligned(r, column, shape) {
			return nil, fmt.Errorf(`line %d: %.100q does not have the table's %d columns: put quotes around any cell that holds %q`,
				r.line, trim(r.raw), shape.width, shape.separator)
		}
		if value == "" || r.line > shape.firstLine && slices.Equal(r.cells, shape.header) {
			continue // an empty cell, or the header again where files were joined
		}
		// Without the clone, each URL would keep its whole row in memory.
		entry, err := newEntry(strings.Clone(value), r.line)
		if err != nil {
			return nil, err
		}
		entry.Reported = unique.Make(strings.ToValidUTF8(r.cell(chosen.reason), "")).Value()
		if err := entry.setTarget(strings.Clone(r.cell(chosen.target))); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// hidesRows reports whether a row with broken quotes may hold data, and is not just a title or a comment.
func hidesRows(r row, shape layout) bool {
	return strings.Contains(trim(r.raw), "\n") || r.line >= shape.firstLine && !isComment(trim(r.raw))
}

// isMisaligned reports a row whose URL may be cut at a separator or out of its column.
func isMisaligned(r row, column int, shape layout) bool {
	tooShort := len(r.cells) <= column || len(r.cells) == 1 && !shape.named
	return r.extent() > shape.width || tooShort && r.hasURL()
}
