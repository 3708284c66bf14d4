package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/xuri/excelize/v2"
)

const sheetNamespace = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`

// worksheet is the tab being streamed.
type worksheet struct {
	*book
	name      string
	out       io.Writer
	pending   []byte
	shown     []int // the positions of its columns in the sheet
	columns   []bookColumn
	rows      int
	rowNumber []byte // of the last row, in digits
}

type bookColumn struct {
	letters string
	width   int
	repeats bool // its values are few, so they are worth sharing
	// The cell above is often the same.
	lastText   string
	lastNumber int
}

// open starts a tab with a sheet's columns, none wider than widest. The task's number comes first.
func (b *book) open(name string, s *sheet, widest int) *worksheet {
	const filterButton = 4
	b.tabs++
	if b.tabs == 1 {
		b.ok(b.frame.SetSheetName(b.frame.GetSheetName(0), name))
	} else {
		_, err := b.frame.NewSheet(name)
		b.ok(err)
	}
	out, err := b.archive.Create(fmt.Sprintf("xl/worksheets/sheet%d.xml", b.tabs))
	b.ok(err)
	w := &worksheet{book: b, name: name, out: out, shown: s.shown(inBook)}
	if at := slices.IndexFunc(w.shown, func(at int) bool { return s.columns[at] == taskColumn }); at > 0 {
		w.shown = slices.Concat(w.shown[at:at+1], w.shown[:at], w.shown[at+1:])
	}
	view := `<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>`
	if s.view == Summary {
		view = `<sheetView showGridLines="0" tabSelected="1" workbookViewId="0"/>`
	}
	w.pending = fmt.Appendf(nil, `%s<worksheet %s><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetViews>%s</sheetViews><cols>`, xml.Header, sheetNamespace, view)
	for i, at := range w.shown {
		c := s.columns[at]
		letters, err := excelize.ColumnNumberToName(i + 1)
		b.ok(err)
		width := max(min(c.width, widest), twwidth.Width(b.say(c.label))+filterButton)
		w.columns = append(w.columns, bookColumn{letters: letters, width: width, repeats: !slices.Contains(uniqueColumns, c.key)})
		w.pending = fmt.Appendf(w.pending, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width)
	}
	w.pending = append(w.pending, `</cols><sheetData>`...)
	return w
}

// uniqueColumns mostly have another value in each row.
var uniqueColumns = []string{
	urlColumn.key, readableColumn.key, titleColumn.key, targetColumn.key, sourceColumn.key, sourcesColumn.key, anchorColumn.key,
	lastHitColumn.key, expectedColumn.key, finalURLColumn.key,
}

// close ends the tab, with filter buttons on the rows from a header, unless that is zero.
func (w *worksheet) close(header, last int) {
	w.pending = append(w.pending, `</sheetData>`...)
	if header > 0 {
		area := fmt.Sprintf("A%d:%s%d", header, w.columns[len(w.columns)-1].letters, last)
		w.ok(w.frame.AutoFilter(w.name, area, nil))
		w.pending = fmt.Appendf(w.pending, `<autoFilter ref="%s"/>`, area)
	}
	w.pending = append(w.pending, `<pageSetup orientation="landscape" fitToWidth="1" fitToHeight="0"/></worksheet>`...)
	w.flush()
}

func (w *worksheet) flush() {
	if w.err == nil {
		_, w.err = w.out.Write(w.pending)
	}
	w.pending = w.pending[:0]
}

// startRow takes a height of zero for the usual one.
func (w *worksheet) startRow(height int) {
	w.rows++
	w.rowNumber = strconv.AppendInt(w.rowNumber[:0], int64(w.rows), 10)
	w.pending = append(append(w.pending, `<row r="`...), w.rowNumber...)
	if height > 0 {
		w.pending = fmt.Appendf(w.pending, `" ht="%d" customHeight="1`, min(height, excelize.MaxRowHeight))
	}
	w.pending = append(w.pending, `">`...)
}

func (w *worksheet) endRow() {
	w.pending = append(w.pending, `</row>`...)
	if len(w.pending) > 64<<10 {
		w.flush()
	}
}

// startCell leaves the tag open.
func (w *worksheet) startCell(c *bookColumn, style int) {
	w.pending = append(append(append(append(w.pending, `<c r="`...), c.letters...), w.rowNumber...), '"')
	if style != 0 {
		w.pending = append(strconv.AppendInt(append(w.pending, ` s="`...), int64(style), 10), '"')
	}
}

func (w *worksheet) numberCell(c *bookColumn, style, value int) {
	w.startCell(c, style)
	w.pending = append(strconv.AppendInt(append(w.pending, `><v>`...), int64(value), 10), `</v></c>`...)
}

// textCell stores text as text: a spreadsheet runs only what is stored as a formula.
func (w *worksheet) textCell(c *bookColumn, style int, value string) {
	if value == "" && style == 0 {
		return
	}
	w.startCell(c, style)
	if value == "" {
		w.pending = append(w.pending, `/>`...)
		return
	}
	if c.repeats && value != c.lastText {
		c.lastText, c.lastNumber = value, w.shared.number(value)
	}
	if c.repeats && c.lastNumber >= 0 {
		w.pending = append(strconv.AppendInt(append(w.pending, ` t="s"><v>`...), int64(c.lastNumber), 10), `</v></c>`...)
	} else {
		w.pending = append(appendBookText(append(w.pending, ` t="inlineStr"><is>`...), value), `</is></c>`...)
	}
}

// line adds a row of one cell.
func (w *worksheet) line(height, style int, value string) {
	w.startRow(height)
	w.textCell(&w.columns[0], style, value)
	w.endRow()
}

func (w *worksheet) sections(sections []section) {
	for _, section := range sections {
		w.line(0, 0, "")
		w.line(0, w.styles.label, section.Title)
		for _, line := range section.Lines {
			w.line(0, 0, line)
		}
	}
}

func (w *worksheet) header(s *sheet) {
	w.startRow(0)
	for i, at := range w.shown {
		w.textCell(&w.columns[i], w.styles.header, w.say(s.columns[at].label))
	}
	w.endRow()
}

// record adds a sheet's row. Its text wraps if asked to, or if it has line breaks.
func (w *worksheet) record(row []cell, wraps bool) {
	textStyle, numberStyle, height := 0, w.styles.number, 0
	if wraps || slices.ContainsFunc(row, func(c cell) bool { return strings.Contains(c.text, "\n") }) {
		textStyle, numberStyle, height = w.styles.wrapped, w.styles.wrapped, w.heightOf(row)
	}
	w.startRow(height)
	for i, at := range w.shown {
		switch c := &row[at]; {
		case c.severity != 0:
			w.textCell(&w.columns[i], w.styles.severity[c.severity], c.text)
		case c.kind == numberCell:
			w.numberCell(&w.columns[i], numberStyle, c.number)
		default:
			w.textCell(&w.columns[i], textStyle, w.rawWords(c))
		}
	}
	w.endRow()
}

// heightOf estimates a row's height, since not every program fits a row to its text on opening.
func (w *worksheet) heightOf(row []cell) int {
	const lineHeight, padding = 15, 4
	most := 1
	for i, at := range w.shown {
		lines, width := 0, w.columns[i].width
		for line := range strings.SplitSeq(w.rawWords(&row[at]), "\n") {
			// A Chinese character has three bytes and the width of two letters.
			letters := (len(line) + utf8.RuneCountInString(line)) / 2
			lines += 1 + letters/width
		}
		most = max(most, lines)
	}
	return most*lineHeight + padding
}

// A spreadsheet reads _xHHHH_ as a character, unless its underscore is spelt in that way too.
var bookEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "_x", "_x005F_x")

// isBare reports whether text can go into a workbook as it is, as most URLs can.
func isBare(value string) bool {
	for i := range len(value) {
		if c := value[i]; c <= ' ' || c > '~' || c == '&' || c == '<' || c == '>' || c == '_' {
			return false
		}
	}
	return len(value) <= excelCellChars
}

func appendBookText(out []byte, value string) []byte {
	if isBare(value) {
		return append(append(append(out, `<t>`...), value...), `</t>`...)
	}
	return append(append(append(out, `<t xml:space="preserve">`...), bookEscaper.Replace(clip(Plain(value), excelCellChars))...), `</t>`...)
}

// sharedStrings is the texts that cells refer to by number, so that advice on a million rows is stored once.
type sharedStrings struct {
	numbers map[string]int
	items   []byte
}

// number returns -1 for a new text once the table is full.
func (s *sharedStrings) number(value string) int {
	const maxBytes = 2 << 20
	if n, known := s.numbers[value]; known {
		return n
	}
	if len(s.items) > maxBytes {
		return -1
	}
	if s.numbers == nil {
		s.numbers = map[string]int{}
	}
	n := len(s.numbers)
	s.numbers[value], s.items = n, append(appendBookText(append(s.items, `<si>`...), value), `</si>`...)
	return n
}

func (s *sharedStrings) write(w io.Writer) error {
	_, err := fmt.Fprintf(w, `%s<sst %s uniqueCount="%d">%s</sst>`, xml.Header, sheetNamespace, len(s.numbers), s.items)
	return err
}
