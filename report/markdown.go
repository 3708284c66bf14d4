package report

import (
	"fmt"
	"io"
	"strings"
)

// Pull requests and chats limit a message's length.
const maxMarkdownTasks, maxMarkdownSamples, maxMarkdownDiff = 30, 10, 200

// markdownEscaper keeps a site's text from becoming markup, a mention or a table's edge.
var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@&#8203;", "\n", "<br>",
)

// errWriter remembers the first failed write, so that a format need not check each one.
type errWriter struct {
	io.Writer
	err error
}

func (w *errWriter) printf(format string, args ...any) {
	if w.err == nil {
		_, w.err = fmt.Fprintf(w.Writer, format, args...)
	}
}

func writeMarkdown(out io.Writer, d *Document) error {
	w, escape, o := &errWriter{Writer: out}, markdownEscaper.Replace, d.overview
	if o == nil {
		d.markdownSheet(w, d.sheets[0])
		return w.err
	}
	w.printf("## %s\n\n**%s**\n\n", escape(o.Title), escape(d.opening()))
	if counts := d.counts(); counts != "" {
		w.printf("%s\n\n", escape(counts))
	}
	for _, f := range o.Facts {
		w.printf("- %s: %s\n", f.Label, escape(f.Value))
	}
	for _, s := range o.Leading {
		markdownSection(w, s)
	}
	if view := d.screenView(); view == Summary {
		d.markdownSummary(w)
	} else {
		w.printf("\n")
		d.markdownSheet(w, d.sheet(view).with(idColumn).with(fixColumn))
	}
	for _, s := range o.Sections {
		markdownSection(w, s)
	}
	return w.err
}

func (d *Document) markdownSummary(w *errWriter) {
	escape, tasks := markdownEscaper.Replace, d.overview.Tasks
	for i, t := range tasks[:min(len(tasks), maxMarkdownTasks)] {
		w.printf("\n### %d. %s: %s (%s)\n\n`%s`", t.Number, d.priority(t.Severity).text, escape(t.Title), t.Extent, t.ID)
		if t.Rule != nil {
			w.printf(" · robots.txt %s", escape(d.line(t.Rule)))
		}
		if t.Bots != nil {
			w.printf(" · %s", escape(t.For))
		}
		if t.Status != "" {
			w.printf(" · %s", escape(t.Status))
		}
		w.printf("\n\n")
		if !t.Settled && (i == 0 || !t.sharesAdvice(tasks[i-1])) {
			w.printf("%s\n\n", escape(t.Message))
		}
		if !t.Settled {
			w.printf("%s%s\n\n", d.say(fixLabel), escape(d.withoutRepeats(t, tasks[:i]).Advice()))
		}
		for _, example := range t.Examples {
			w.printf("- %s\n", escape(example))
		}
		if rest := t.Count - len(t.Examples); rest > 0 {
			w.printf("- %s\n", d.say(moreThanThis, rest))
		}
		if t.Also != "" {
			w.printf("\n%s\n", escape(t.Also))
		}
	}
	if len(tasks) > maxMarkdownTasks {
		w.printf("\n%s\n", d.say(moreTasks, len(tasks)-maxMarkdownTasks))
	}
	if rows, note := d.inspectedSummary(); rows != nil {
		w.printf("\n")
		d.markdownSheet(w, rows)
		w.printf("\n%s\n", escape(note))
	}
	if d.hasOutcomes() {
		w.printf("\n")
		d.markdownSheet(w, d.outcomesSheet())
		markdownSection(w, d.differences(maxMarkdownSamples))
	}
	if d.visits != nil {
		w.printf("\n### %s\n\n", escape(d.visitsHeading()))
		d.markdownSheet(w, d.visitsByBot())
		w.printf("\n%s\n", escape(d.absentBots()))
	}
	if diff := d.robotsDiff(); diff != nil {
		// Backticks in the file must not close the fence.
		w.printf("\n```diff\n%s\n```\n", strings.ReplaceAll(strings.Join(d.firstLines(diff, maxMarkdownDiff), "\n"), "```", "` ` `"))
	}
}

func markdownSection(w *errWriter, s section) {
	if len(s.Lines) > 0 {
		w.printf("\n### %s\n\n", s.Title)
	}
	for _, line := range s.Lines {
		w.printf("- %s\n", markdownEscaper.Replace(line))
	}
}

func (d *Document) markdownSheet(w *errWriter, s *sheet) {
	shown := s.shown(onScreen)
	values := make([]string, len(shown))
	for i, at := range shown {
		values[i] = d.say(s.columns[at].label)
	}
	w.printf("| %s |\n%s|\n", strings.Join(values, " | "), strings.Repeat("|---", len(shown)))
	for row := range s.rows {
		for i, at := range shown {
			values[i] = markdownEscaper.Replace(d.worded(row[at]))
		}
		w.printf("| %s |\n", strings.Join(values, " | "))
	}
}
