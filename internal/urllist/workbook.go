package urllist

import (
	"bytes"
	"encoding/csv"
	"errors"
	"strings"

	"github.com/xuri/excelize/v2"
)

// worksheets turns each visible sheet into text with tabs, a line for each row, so that it is read like any export.
func (k Kind) worksheets(data []byte, maxBytes int) (parts []part, err error) {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: int64(maxBytes), UnzipXMLSizeLimit: min(int64(maxBytes), 1<<20)})
	if err != nil {
		return nil, damaged(err)
	}
	defer func() { err = errors.Join(err, book.Close()) }()
	names, room := book.GetSheetList(), maxBytes
	if len(names) > maxParts {
		return nil, errTooManyParts
	}
	for _, name := range names {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		text, err := sheetText(book, name, room)
		if err != nil {
			return nil, err
		}
		room -= len(text)
		if room < 0 { // many cells can share one long string
			return nil, tooLarge(maxBytes)
		}
		parts = append(parts, k.newSheet(name, text))
	}
	return parts, nil
}

// sheetText stops once it has more than maxBytes.
func sheetText(book *excelize.File, name string, maxBytes int) (string, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return "", damaged(err)
	}
	defer func() { _ = rows.Close() }()
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.Comma = '\t'
	width := 0
	for line := 1; line <= excelize.TotalRows && text.Len() <= maxBytes && rows.Next(); line++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return "", damaged(err)
		}
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(trim(cell), "\n", " ")
		}
		if len(cells) > 0 { // a row ends at its last filled cell
			width = max(width, len(cells))
			cells = append(cells, make([]string, width-len(cells))...)
		}
		_ = writer.Write(cells) // a strings.Builder never fails
	}
	writer.Flush()
	if err := rows.Error(); err != nil {
		return "", damaged(err)
	}
	return text.String(), nil
}
