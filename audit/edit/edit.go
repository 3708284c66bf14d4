// Package edit describes changes to a robots.txt as data, and proves them before they are offered:
// it applies them, parses the result, and compares the verdicts for every known bot.
package edit

import (
	"cmp"
	"slices"
	"strings"

	"botaudit/audit/lang"
	"botaudit/robots"
)

// Op is where a change puts its text.
type Op uint8

// The operations.
const (
	Replace Op = iota // in place of the line; with no text, it removes the line
	Before
	After
	Append // at the end of the file
)

// Change writes lines at one place in a file.
type Change struct {
	Op   Op
	Line int    // in the file as it was; zero for Append
	Text string // lines divided by "\n", which Apply turns into the file's own line ends
}

// Edit is the changes that carry out one piece of advice.
type Edit struct {
	File     *robots.File
	Changes  []Change
	For      *Agents   // whose rules it may change; nil if it must change nobody's
	Action   lang.Text // the changes in words
	Optional bool      // it rests on a guess at what the owner wants, so only a person may apply it

	// Prove fills in the rest.

	Effect    *Effect   // nil unless the edit is offered
	Refusal   lang.Text // why it is not offered
	Dependent bool      // it is safe only together with the other edits that are offered
	batchSize int       // how many edits share Effect
}

// Offered reports whether Prove found the edit safe.
func (e *Edit) Offered() bool { return e != nil && e.Effect != nil }

// Untried reports whether Prove reached its limit of work before it came to the edit.
func (e *Edit) Untried() bool { return e.Refusal.Equal(notProved.With()) }

// Rewrite returns the change that gives a line another text, and keeps its indent and its comment.
// With no text it removes all but the comment.
func Rewrite(line *robots.Line, text string) Change {
	indent, rest, _ := strings.Cut(line.Raw, line.Text)
	if text == "" {
		return Change{Replace, line.Number, Comment(line)}
	}
	return Change{Replace, line.Number, indent + text + rest}
}

// Comment returns a line's comment with its "#", if it has one.
func Comment(line *robots.Line) string {
	if at := strings.IndexByte(line.Raw, '#'); at >= 0 {
		return line.Raw[at:]
	}
	return ""
}

// Apply returns the file's text after the edits. All else is kept byte for byte, and a change
// that several edits share is made once. Of two that replace one line, the first wins.
func Apply(file *robots.File, edits ...*Edit) string {
	seen, byLine := map[Change]bool{}, map[int][]Change{}
	for _, e := range edits {
		for _, change := range e.Changes {
			if !seen[change] {
				seen[change] = true
				byLine[change.Line] = append(byLine[change.Line], change)
			}
		}
	}
	w := writer{end: "\n"}
	w.WriteString(file.BOM)
	for _, line := range file.Lines {
		w.end = cmp.Or(line.End, w.end)
		changes := byLine[line.Number]
		w.insert(changes, Before)
		if at := slices.IndexFunc(changes, func(c Change) bool { return c.Op == Replace }); at < 0 {
			w.write(line.Raw, line.End)
		} else if changes[at].Text != "" {
			w.write(strings.ReplaceAll(changes[at].Text, "\n", w.end), line.End)
		}
		w.insert(changes, After)
	}
	w.insert(byLine[0], Append)
	return w.String()
}

// writer writes lines with the line end that the file has at that place.
type writer struct {
	strings.Builder
	end     string
	unended bool // the last line written has no line end
}

func (w *writer) write(text, end string) {
	if w.unended {
		w.WriteString(w.end)
	}
	w.WriteString(text)
	w.WriteString(end)
	w.unended = end == ""
}

func (w *writer) insert(changes []Change, op Op) {
	for _, change := range changes {
		if change.Op == op {
			w.write(strings.ReplaceAll(change.Text, "\n", w.end), w.end)
		}
	}
}
