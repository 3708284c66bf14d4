package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"botaudit/audit"
)

// Format is a kind of output.
type Format string

// The formats.
const (
	Table    Format = "table"
	CSV      Format = "csv"
	JSON     Format = "json"
	XLSX     Format = "xlsx"
	HTML     Format = "html"
	Markdown Format = "markdown"
	JUnit    Format = "junit"
)

type formatEntry struct {
	name       Format
	extensions []string
	write      func(io.Writer, *Document) error
}

var formats = []formatEntry{
	{Table, []string{".txt"}, writeTable},
	{CSV, []string{".csv"}, writeCSV},
	{JSON, []string{".json"}, writeJSON},
	{XLSX, []string{".xlsx"}, writeXLSX},
	{HTML, []string{".html", ".htm"}, writeHTML},
	{Markdown, []string{".md", ".markdown"}, writeMarkdown},
	{JUnit, []string{".xml"}, writeJUnit},
}

func findFormat(matches func(formatEntry) bool) (formatEntry, bool) {
	if i := slices.IndexFunc(formats, matches); i >= 0 {
		return formats[i], true
	}
	return formatEntry{}, false
}

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	lower := strings.ToLower(name)
	if format, found := findFormat(func(f formatEntry) bool { return string(f.name) == lower || f.extensions[0] == "."+lower }); found {
		return format.name, nil
	}
	return "", fmt.Errorf("unknown format %q: use table, csv, json, xlsx, html, markdown or junit", name)
}

// FormatOf tells a file's format from its extension.
func FormatOf(path string) (Format, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if format, found := findFormat(func(f formatEntry) bool { return slices.Contains(f.extensions, extension) }); found {
		return format.name, nil
	}
	return "", fmt.Errorf("cannot tell the format of %q: end it in .csv, .json, .xlsx, .html, .md, .xml or .txt", path)
}

// View chooses the rows for a format that holds one table.
type View string

// The views. Visits needs access logs, and Inspected a list or a redirect map. Changes and Flips need a run to compare with.
const (
	Summary   View = "summary"
	Findings  View = "findings"
	URLs      View = "urls"
	Links     View = "links"
	Visits    View = "visits"
	Inspected View = "inspected"
	Changes   View = "changes"
	Flips     View = "flips"
)

// ParseView reads a view's name. The empty one leaves the choice to the format.
func ParseView(name string) (View, error) {
	view := View(strings.ToLower(name))
	if !slices.Contains([]View{"", Summary, Findings, URLs, Links, Visits, Inspected, Changes, Flips}, view) {
		return "", fmt.Errorf("unknown view %q: use summary, findings, urls, links, visits, inspected, changes or flips", name)
	}
	return view, nil
}

// Options say how a report looks. The zero value is a plain English one.
type Options struct {
	Lang audit.Language
	View View

	// Filters. They narrow what is shown, never the gate.
	MinSeverity audit.Severity
	Checks      []*audit.Check
	Bots        []string

	FailOn    audit.Severity // what JUnit counts as a failure; by default, errors
	Semicolon bool           // for CSV
	// NextPart, if set, opens the file in which a CSV goes on when it has more rows than Excel takes.
	NextPart func() (io.Writer, error)
	Title    string // of the agency or client
	Logo     []byte // PNG, JPEG, GIF, WebP or SVG, for HTML
	Color    bool   // for the terminal
	Width    int
}
