package report

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/xuri/excelize/v2"
)

// book is a workbook being written. Excelize makes its frame: the styles, the list of tabs and their names.
// The tabs go straight into the archive, since Excelize would hold the whole file in memory.
type book struct {
	*Document
	frame   *excelize.File
	archive *zip.Writer
	styles  bookStyles
	shared  sharedStrings
	tabs    int
	err     error // the first failure, so that a row need not check
}

func writeXLSX(w io.Writer, d *Document) (err error) {
	const quickly = 1
	b := &book{Document: d, frame: excelize.NewFile(), archive: zip.NewWriter(w)}
	defer func() { err = errors.Join(err, b.frame.Close()) }()
	b.archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, quickly) })
	b.styles = b.newStyles()
	for _, s := range d.sheets {
		switch {
		case s.view == Summary:
			b.summary(s)
		case s.view != URLs || !d.audit.LintOnly:
			b.table(s)
		}
	}
	if d.overview != nil && d.hasOutcomes() {
		b.table(d.outcomesSheet())
	}
	b.addFrame()
	if b.err != nil {
		return b.err
	}
	return b.archive.Close()
}

func (b *book) ok(err error) bool {
	if b.err == nil {
		b.err = err
	}
	return b.err == nil
}

// addFrame copies all but the frame's own empty tabs and strings into the archive.
func (b *book) addFrame() {
	const stringsPart = "xl/sharedStrings.xml"
	// With one string in it, the frame declares the table of shared strings.
	b.ok(b.frame.SetCellStr(b.frame.GetSheetName(0), "A1", "-"))
	packed, err := b.frame.WriteToBuffer()
	if !b.ok(err) {
		return
	}
	parts, err := zip.NewReader(strings.NewReader(packed.String()), int64(packed.Len()))
	if !b.ok(err) {
		return
	}
	for _, part := range parts.File {
		if part.Name != stringsPart && !strings.HasPrefix(part.Name, "xl/worksheets/") {
			b.ok(b.archive.Copy(part))
		}
	}
	if part, err := b.archive.Create(stringsPart); b.ok(err) {
		b.ok(b.shared.write(part))
	}
}

// table writes a sheet under a frozen header, on as many tabs as its rows need.
func (b *book) table(s *sheet) {
	start := func(name string) *worksheet {
		w := b.open(name, s, excelize.MaxColumnWidth)
		w.header(s)
		return w
	}
	w, part := start(b.say(s.title)), 1
	for row := range s.rows {
		if b.err != nil {
			return
		}
		if w.rows == b.maxRows() {
			w.close(1, w.rows)
			part++
			w = start(fmt.Sprintf("%s %d", b.say(s.title), part))
		}
		w.record(row, false)
	}
	w.close(1, w.rows)
}

// summary lays the overview out as a page: the verdict and facts, the tasks, and then the remarks.
func (b *book) summary(s *sheet) {
	const widest, titleHeight, verdictHeight = 48, 30, 24
	o, w := b.overview, b.open(b.say(s.title), s, widest)
	b.ok(b.frame.SetDocProps(&excelize.DocProperties{Title: o.Title, Creator: "botaudit"}))
	w.line(titleHeight, b.styles.title, o.Title)
	w.line(verdictHeight, b.styles.tone[o.Verdict.Tone], b.opening())
	w.line(0, 0, b.counts())
	for _, f := range o.Facts {
		w.line(0, 0, b.say(labelled, f.Label, f.Value))
	}
	w.sections(o.Leading)
	header := 0
	if len(o.Tasks) > 0 {
		w.line(0, 0, "")
		w.header(s)
		header = w.rows
		for row := range s.rows {
			w.record(row, true)
			if w.rows == header+len(o.Tasks) {
				break
			}
		}
	}
	sections := o.Sections
	if diff := b.robotsDiff(); diff != nil {
		sections = append(slices.Clip(sections), section{Title: "robots.txt", Lines: diff})
	}
	w.sections(sections)
	w.close(header, header+len(o.Tasks))
}
