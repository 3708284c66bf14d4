package report

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/robots"
)

// sheet is a table whose rows are made as they are read, so that a million take no memory.
type sheet struct {
	view    View
	title   *lang.Phrase
	columns []column
	rows    iter.Seq[[]cell] // a row holds only until the next
}

// column is a field of a sheet.
type column struct {
	key   string       // in JSON, and in CSV in English
	label *lang.Phrase // for people
	width int          // in a spreadsheet, in characters
	shown usage
}

// usage says which formats have a column. All of them are in CSV.
type usage uint8

const (
	inData   usage = 1 << iota // JSON
	inBook                     // XLSX
	onScreen                   // terminal and Markdown

	inFiles    = inData | inBook
	everywhere = inData | inBook | onScreen
	csvOnly    = usage(0)
)

// shown returns the positions of the columns that a kind of format has.
func (s *sheet) shown(use usage) (positions []int) {
	for i, c := range s.columns {
		if c.shown&use != 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

// field is a column and the way to fill it from a record.
type field[T any] struct {
	column
	value func(T) cell
}

func newSheet[T any](view View, title *lang.Phrase, records iter.Seq[T], fields []field[T]) *sheet {
	s := &sheet{view: view, title: title}
	for _, f := range fields {
		s.columns = append(s.columns, f.column)
	}
	s.rows = func(yield func([]cell) bool) {
		row := make([]cell, len(fields))
		for record := range records {
			for i := range fields {
				row[i] = fields[i].value(record)
			}
			if !yield(row) {
				return
			}
		}
	}
	return s
}

type cellKind uint8

const (
	nullCell cellKind = iota
	textCell
	numberCell
	flagCell
	listCell
)

// cell is a value. Its text is the site's own and may hold anything; see Plain.
type cell struct {
	kind     cellKind
	severity audit.Severity // colours the cell
	number   int
	text     string
	label    *lang.Phrase // for people, where text is a code
	list     []string
}

// text makes a cell that is null when empty.
func text(value string) cell {
	if value == "" {
		return cell{}
	}
	return cell{kind: textCell, text: value}
}

func number(value int) cell { return cell{kind: numberCell, number: value} }

// positive makes a cell that is null when zero.
func positive(value int) cell {
	if value == 0 {
		return cell{}
	}
	return number(value)
}

var yes, no = say("yes", "是"), say("no", "否")

func flag(value bool) cell {
	if value {
		return cell{kind: flagCell, text: "true", label: yes}
	}
	return cell{kind: flagCell, text: "false", label: no}
}

// code makes a cell that programs read by its id, and people by its label.
func code(id string, label *lang.Phrase) cell { return cell{kind: textCell, text: id, label: label} }

// list makes a cell that is null for a nil slice.
func list(values []string) cell {
	if values == nil {
		return cell{}
	}
	return cell{kind: listCell, list: values}
}

func lineNumber(line *robots.Line) cell {
	if line == nil {
		return cell{}
	}
	return number(line.Number)
}

func lineText(line *robots.Line) cell {
	if line == nil {
		return cell{}
	}
	return text(line.Text)
}

// raw gives the cell as text, which may hold anything.
func (c *cell) raw() string {
	switch c.kind {
	case numberCell:
		return strconv.Itoa(c.number)
	case listCell:
		return strings.Join(c.list, ", ")
	default:
		return c.text
	}
}

// String gives the cell as text that is safe to show.
func (c cell) String() string { return Plain(c.raw()) }

// rawWords gives the cell as a person should read it, once it has been made safe.
func (d *Document) rawWords(c *cell) string {
	if c.label != nil {
		return d.say(c.label)
	}
	return c.raw()
}

func (d *Document) worded(c cell) string { return Plain(d.rawWords(&c)) }

func isUnsafe(r rune) bool {
	return r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\uFFFE' || r == '\uFFFF'
}

// Plain makes text safe to show: valid UTF-8, with control characters but the
// line feed, and those that turn the direction of writing, spelt out as \uXXXX.
func Plain(value string) string {
	at := 0
	for at < len(value) && value[at]-' ' < 0x7f-' ' {
		at++
	}
	if rest := value[at:]; rest == "" || utf8.ValidString(rest) && !strings.ContainsFunc(rest, isUnsafe) {
		return value
	}
	var safe strings.Builder
	for _, r := range value {
		if isUnsafe(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Excel's limits.
const (
	excelRows      = 1 << 20
	excelCellChars = 32767
)

// clip shortens text to about a number of bytes, and shows how much is gone.
func clip(value string, limit int) string {
	if len(value) <= limit {
		return value
	}
	kept := strings.ToValidUTF8(value[:limit-len(" […+1234567890]")], "")
	return fmt.Sprintf("%s […+%d]", kept, utf8.RuneCountInString(value[len(kept):]))
}
