package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"strings"
)

func writeCSV(w io.Writer, d *Document) error {
	s := d.sheet(cmp.Or(d.View, d.main))
	record := make([]string, len(s.columns))
	out, err := d.startCSV(w, s)
	written := 1
	for row := range s.rows {
		if err == nil && written == d.maxRows() && d.NextPart != nil {
			out, err = d.nextCSV(out, s)
			written = 1
		}
		if err != nil {
			return err
		}
		for i, c := range row {
			record[i] = spreadsheetText(c)
		}
		err = out.Write(record)
		written++
	}
	if err == nil && written == 1 && (s.view == Findings || s.view == Changes) && !d.audit.Complete() {
		err = out.Write(d.incompleteRecord(s))
	}
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

// incompleteRecord stands in an empty CSV of an incomplete run, which would else read as a clean one.
func (d *Document) incompleteRecord(s *sheet) []string {
	values := map[column]string{idColumn: "incomplete", problemColumn: d.opening(), messageColumn: strings.Join(d.word(d.audit.Gaps()), " ")}
	record := make([]string, len(s.columns))
	for i, c := range s.columns {
		record[i] = values[c]
	}
	return record
}

func (d *Document) nextCSV(full *csv.Writer, s *sheet) (*csv.Writer, error) {
	full.Flush()
	if err := full.Error(); err != nil {
		return nil, err
	}
	w, err := d.NextPart()
	if err != nil {
		return nil, err
	}
	return d.startCSV(w, s)
}

func (d *Document) startCSV(w io.Writer, s *sheet) (*csv.Writer, error) {
	// Without the byte order mark, Excel reads UTF-8 in the local code page.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return nil, err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	if d.Semicolon {
		out.Comma = ';'
	}
	header := make([]string, len(s.columns))
	for i, c := range s.columns {
		header[i] = c.key
		if d.Lang.IsChinese() {
			header[i] = d.say(c.label)
		}
	}
	return out, out.Write(header)
}

// spreadsheetText keeps text from running as a formula, and within a cell's size.
func spreadsheetText(c cell) string {
	value := clip(c.String(), excelCellChars-1)
	if start := strings.TrimLeft(value, " \n"); c.kind != numberCell && start != "" && strings.IndexByte("=+-@", start[0]) >= 0 {
		return "'" + value
	}
	return value
}
