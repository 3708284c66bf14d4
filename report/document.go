// Package report presents audits, comparisons and lists. Every format draws on
// one Document: an overview for people, and sheets of rows.
package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/audit/lang"
	"botaudit/site"
)

// Document is something to report, ready for any format. It is not safe for concurrent use.
type Document struct {
	Options
	main View // the rows that a CSV holds by default

	// These are nil for a plain list.
	audit    *audit.Audit
	diff     *diff.Diff
	bots     site.BotSet
	findings []*audit.Finding // after the filters; for a comparison, the new ones
	tasks    *audit.TaskList  // of those; nil for a comparison
	changes  map[diff.Change]changeSet
	visits   *audit.Visits // nil without access logs
	trend    []site.Run

	// These hold words, so an audit has them only in the copy that wordedIn makes.
	overview *overview // nil for a plain list
	sheets   []*sheet

	rowLimit  int // in place of Excel's, which is too many rows for a test
	pageLimit int // likewise, in place of maxPageBytes
}

// Write writes the document in a format. Only the terminal's has hints, such as which flag to add.
func (d *Document) Write(w io.Writer, format Format) error {
	entry, found := findFormat(func(f formatEntry) bool { return f.name == format })
	if !found {
		return fmt.Errorf("unknown format %q", format)
	}
	if d.audit == nil && (format == HTML || format == JUnit) {
		return fmt.Errorf("this list has no %s form: use table, csv, json, xlsx or markdown", format)
	}
	language := d.Lang
	if format != Table {
		language = language.ForClients()
	}
	worded := d.wordedIn(language)
	if worded.sheet(cmp.Or(d.View, d.main)) == nil {
		return fmt.Errorf("there is no %s view here; %s", d.View, viewNeeds[d.View])
	}
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := entry.write(buffered, worded); err != nil {
		return err
	}
	return buffered.Flush()
}

var viewNeeds = map[View]string{
	Inspected: "it needs --urls or --redirects", Links: "it needs a crawl", Visits: "it needs the report of a crawl with --logs",
	Changes: "changes and flips need a previous run or --robots-file", Flips: "changes and flips need a previous run or --robots-file",
}

// wordedIn returns a copy of the document that has its overview and sheets.
func (d *Document) wordedIn(language lang.Language) *Document {
	w := new(*d)
	w.Lang = language
	switch {
	case w.audit == nil:
	case w.main == Changes:
		w.overview = w.diffOverview()
		w.sheets = []*sheet{w.summarySheet(), w.changesSheet(), w.flipsSheet(), w.linksSheet()}
	default:
		w.overview = w.auditOverview()
		w.sheets = w.auditSheets()
	}
	return w
}

func (d *Document) auditSheets() []*sheet {
	sheets := []*sheet{d.summarySheet(), d.findingsSheet()}
	if !d.isInspection() {
		sheets = append(sheets, d.urlsSheet())
	}
	if d.hasOutcomes() {
		sheets = append(sheets, d.linksSheet())
	}
	if d.visits != nil {
		sheets = append(sheets, d.visitsSheet())
	}
	if d.audit.ListLength() > 0 || d.isInspection() {
		sheets = append(sheets, d.inspectedSheet(d.audit.Inspected(d.bots)))
	}
	if d.diff != nil {
		sheets = append(sheets, d.changesSheet(), d.flipsSheet())
	}
	return sheets
}

func (d *Document) sheet(view View) *sheet {
	if d.overview == nil {
		return d.sheets[0]
	}
	if view == Findings && d.main == Changes {
		view = Changes
	} else if view == URLs && d.main == Changes {
		view = Flips
	} else if view == URLs && d.main == Inspected {
		view = Inspected
	}
	if i := slices.IndexFunc(d.sheets, func(s *sheet) bool { return s.view == view }); i >= 0 {
		return d.sheets[i]
	}
	return nil
}

// screenView is what the formats for reading show by default.
func (d *Document) screenView() View {
	if d.overview == nil || d.audit.LintOnly {
		return cmp.Or(d.View, d.main)
	}
	return cmp.Or(d.View, Summary)
}

// maxRows is the most rows, with the header, in one CSV file or worksheet.
func (d *Document) maxRows() int { return cmp.Or(d.rowLimit, excelRows) }

func (d *Document) say(phrase *lang.Phrase, args ...any) string { return phrase.In(d.Lang, args...) }

// History is what a report may say about previous runs. Any part may be missing.
type History struct {
	Diff  *diff.Diff // with the baseline, or with the same run under its own robots.txt
	Trend []site.Run // those usable as a baseline, oldest first, up to this one
}

// OfAudit reports a run or a lint.
func OfAudit(a *audit.Audit, history History, options Options) (*Document, error) {
	d, err := newDocument(a, history, options)
	if err != nil {
		return nil, err
	}
	d.main, d.findings, d.visits = Findings, d.filter(a.Findings), a.Visits(d.bots)
	d.tasks = audit.NewTaskList(d.findings)
	if d.isInspection() {
		d.main = Inspected
	}
	return d, nil
}

// OfDiff reports what changed between two runs.
func OfDiff(history History, options Options) (*Document, error) {
	d, err := newDocument(history.Diff.After, history, options)
	if err != nil {
		return nil, err
	}
	d.main, d.findings = Changes, d.changes[diff.New].findings
	return d, nil
}

func newDocument(a *audit.Audit, history History, options Options) (*Document, error) {
	d := &Document{Options: options, audit: a, diff: history.Diff, trend: history.Trend, bots: a.AllBots()}
	d.FailOn = cmp.Or(d.FailOn, audit.Error)
	if len(options.Bots) > 0 {
		var err error
		d.bots, err = a.ChooseBots(options.Bots)
		if err != nil {
			return nil, err
		}
	}
	if d.diff != nil {
		d.changes = d.groupChanges()
	}
	return d, nil
}

func (d *Document) isFiltered() bool {
	return d.MinSeverity > audit.Notice || len(d.Checks) > 0 || d.bots != d.audit.AllBots()
}

func (d *Document) filter(findings []*audit.Finding) []*audit.Finding {
	if !d.isFiltered() {
		return findings
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f *audit.Finding) bool {
		return f.Severity < d.MinSeverity || len(d.Checks) > 0 && !slices.Contains(d.Checks, f.Check) || !f.Bots.IsEmpty() && !f.Bots.Overlaps(d.bots)
	})
}

// say declares a phrase in English and Chinese.
var say = lang.New
