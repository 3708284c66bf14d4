package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"botaudit/audit"
	"botaudit/internal/config"
	"botaudit/report"
	"botaudit/site"
)

// Exporter writes a document to standard output and to the files asked for.
type Exporter struct {
	report.Options
	Format  report.Format
	outputs []output
	logo    string
}

type output struct {
	path   string
	format report.Format
	view   report.View
}

// NewExporter checks the settings about output, and writes no file.
func NewExporter(s config.Settings) (*Exporter, error) {
	e := &Exporter{
		Options: report.Options{View: s.View, Lang: s.Lang, FailOn: s.FailOn, MinSeverity: s.Severity, Semicolon: s.Semicolon, Title: s.Title},
		Format:  s.Format, logo: s.Logo,
	}
	for _, id := range s.Findings {
		check, err := audit.FindCheck(strings.TrimSpace(id))
		if err != nil {
			return nil, err
		}
		e.Checks = append(e.Checks, check)
	}
	for _, value := range s.Outputs {
		view, path := config.SplitOutput(value)
		format, err := report.FormatOf(path)
		if err != nil && e.Format == report.Table {
			return nil, err
		}
		if slices.ContainsFunc([]string{s.DB, s.RobotsFile, s.URLsFile, s.RedirectsFile}, func(input string) bool { return sameFile(input, path) }) {
			return nil, fmt.Errorf("%s is an input too, and the report would replace it", path)
		}
		if slices.ContainsFunc(e.outputs, func(other output) bool { return sameFile(other.path, path) }) {
			return nil, fmt.Errorf("output names %s twice; give each view a file of its own", path)
		}
		e.outputs = append(e.outputs, output{path, cmp.Or(format, e.Format), cmp.Or(view, e.View)})
	}
	// With files to write, the terminal gets the summary rather than a second copy.
	if len(e.outputs) > 0 && (e.Format == report.Table || e.Format == report.XLSX || e.Format == report.HTML) {
		e.Format, e.View = report.Table, ""
	}
	return e, nil
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || err == nil && otherErr == nil && os.SameFile(first, second)
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN._-]+`)

// Paths returns the files' paths for a run, with {site} and {date} filled in.
func (e *Exporter) Paths(run site.Run) []string {
	name := strings.TrimPrefix(strings.TrimPrefix(run.Settings.Site(), "https://"), "http://")
	fill := strings.NewReplacer("{site}", strings.Trim(unsafeInName.ReplaceAllString(name, "-"), "-."), "{date}", run.Started.Format(time.DateOnly))
	paths := make([]string, len(e.outputs))
	for i, out := range e.outputs {
		paths[i] = fill.Replace(out.path)
	}
	return paths
}

// PrepareExporter returns a run's exporter, having made sure before any long work that each file can be written.
// It creates the folders of a path that has {site} or {date} in it.
func PrepareExporter(s config.Settings, run site.Run) (*Exporter, error) {
	e, err := NewExporter(s)
	if err != nil {
		return nil, err
	}
	if e.logo != "" {
		e.Logo, err = config.ReadLogo(e.logo)
		if err != nil {
			return nil, fmt.Errorf("logo: %w", err)
		}
	}
	for i, path := range e.Paths(run) {
		if path != e.outputs[i].path {
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return nil, fmt.Errorf("cannot write %s: %w", path, err)
			}
		}
		file, err := createPending(path)
		if err != nil {
			return nil, err
		}
		file.discard()
		e.outputs[i].path = path
	}
	return e, nil
}

// WriteFiles writes the files, after PrepareExporter, and returns their paths. One that fails does not stop the rest.
func (e *Exporter) WriteFiles(document *report.Document) (written []string, err error) {
	for _, out := range e.outputs {
		paths, failure := out.write(*document)
		written = append(written, paths...)
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", out.path, failure))
		}
	}
	return written, err
}

func (out output) write(document report.Document) (written []string, err error) {
	var parts []*pendingFile
	defer func() {
		for _, part := range parts {
			part.discard()
		}
	}()
	document.View, document.Color, document.Width = out.view, false, 0
	document.NextPart = func() (io.Writer, error) {
		path := out.path
		if extension := filepath.Ext(path); len(parts) > 0 {
			path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), len(parts)+1, extension)
		}
		part, err := createPending(path)
		if err == nil {
			parts = append(parts, part)
		}
		return part, err
	}
	first, err := document.NextPart()
	if err != nil {
		return nil, err
	}
	if err := document.Write(first, out.format); err != nil {
		return nil, err
	}
	for _, part := range parts {
		if err := part.commit(); err != nil {
			return written, err
		}
		written = append(written, part.path)
	}
	return written, nil
}
