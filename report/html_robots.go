package report

import (
	"html/template"
	"slices"
	"strconv"
	"strings"

	"botaudit/audit"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// annotatedFile is a robots.txt with what each line does and what is wrong with it.
type annotatedFile struct {
	Name    string
	Notes   []lintNote // about the file as a whole
	Lines   []annotatedLine
	Skipped int // lines after the last one shown
}

type annotatedLine struct {
	Number  int
	Text    string
	Class   string
	Skipped int      // lines before this one
	List    listLink // of the URLs that it decides; it has no text unless the line is a rule
	Notes   []lintNote
}

type lintNote struct {
	Severity               audit.Severity
	Priority, Message, Fix string
}

// Past maxPlainLines, only lines that decide a URL or have a finding are shown, and past maxRobotsBytes none are.
const (
	maxPlainLines, maxLineBytes = 1000, 2000
	maxRobotsBytes              = 3_000_000
)

func escapedLength(text string) int {
	return len(template.HTMLEscapeString(text)) + 4*strings.Count(text, "+")
}

func (l annotatedLine) size() int {
	const markup = 150
	size := markup + escapedLength(l.Text) + escapedLength(l.List.Label)
	for _, note := range l.Notes {
		size += markup + escapedLength(note.Message) + escapedLength(note.Fix)
	}
	return size
}

func (d *Document) annotatedFiles() (files []annotatedFile) {
	counts, keys, room := d.countByRule(), d.ruleKeys(), maxRobotsBytes
	for _, file := range d.audit.Files {
		notes := d.lintNotes(file.Location)
		annotated := annotatedFile{Name: d.fileName(file), Notes: notes[nil]}
		lines := file.File.Lines
		if file.Availability() != robots.Served {
			lines = nil // an error page's text is not the site's rules
		}
		for _, line := range lines {
			if room < 0 || line.Number > maxPlainLines && counts[line] == 0 && notes[line] == nil {
				annotated.Skipped++
				continue
			}
			shown := annotatedLine{
				Number: line.Number, Text: Plain(clip(strings.ReplaceAll(line.Raw, "\t", "    "), maxLineBytes)), Class: lineClass(line),
				Skipped: annotated.Skipped, Notes: notes[line],
			}
			if line.IsRule() && !d.audit.LintOnly {
				shown.List = d.linkToList(keys[line], counts[line], d.say(urlCount, counts[line]), "robots.txt "+d.line(line))
			}
			annotated.Lines, annotated.Skipped, room = append(annotated.Lines, shown), 0, room-shown.size()
		}
		files = append(files, annotated)
	}
	return files
}

var fileAsServed = say("%s, as served to %s (%s)", "%s（%s 得到的版本，%s）")

// fileName tells a draft from the live file, and one bot's version from another's.
func (d *Document) fileName(file audit.RobotsFile) string {
	name := Plain(weburl.Readable(file.Location))
	hasOtherVersion := slices.ContainsFunc(d.audit.Files, func(other audit.RobotsFile) bool { return other.Location == file.Location && other.For != file.For })
	switch {
	case d.audit.IsDraft(file):
		return d.say(draftFile, name)
	case hasOtherVersion:
		return Plain(d.say(fileAsServed, name, strings.Join(d.audit.BotNames(file.For), ", "), audit.WordFailure(file.Detail)))
	}
	return name
}

// ruleKeys names each rule, for the table's address.
func (d *Document) ruleKeys() map[*robots.Line]string {
	keys := map[*robots.Line]string{}
	for i, file := range d.audit.Files {
		prefix := "line-"
		if i > 0 {
			prefix = "file-" + strconv.Itoa(i+1) + "-line-"
		}
		for _, line := range file.File.Lines {
			if line.IsRule() && keys[line] == "" {
				keys[line] = prefix + strconv.Itoa(line.Number)
			}
		}
	}
	return keys
}

// countByRule counts the rows that each rule decides for any of the bots, whether or not the table has room for them.
func (d *Document) countByRule() map[*robots.Line]int {
	counts := map[*robots.Line]int{}
	var seen []*robots.Line
	count := func(url string) {
		seen = seen[:0]
		for _, verdict := range d.audit.RobotsVerdicts(url, d.bots) {
			if verdict.Rule != nil && !slices.Contains(seen, verdict.Rule) {
				seen = append(seen, verdict.Rule)
				counts[verdict.Rule]++
			}
		}
	}
	if d.isInspection() {
		for row := range d.audit.Inspected(site.BotAt(d.bots.First())) {
			count(row.URL)
		}
		return counts
	}
	for id := range site.ID(d.audit.IDLimit()) {
		if d.audit.IsListed(id) {
			count(d.audit.URL(id))
		}
	}
	return counts
}

// lintNotes returns the findings about a file, by line.
func (d *Document) lintNotes(location string) map[*robots.Line][]lintNote {
	notes := map[*robots.Line][]lintNote{}
	for _, f := range d.findings {
		if f.Check.AboutRobotsFile() && f.URL == location {
			notes[f.Rule] = append(notes[f.Rule], lintNote{f.Severity, d.priority(f.Severity).text, Plain(f.Message(d.Lang)), Plain(f.Fix(d.Lang))})
		}
	}
	return notes
}

func lineClass(line *robots.Line) string {
	switch line.Field {
	case robots.Blank:
		return "comment"
	case robots.UserAgent:
		return "agent"
	}
	return ""
}

type diffLine struct{ Class, Text string }

// diffLines leaves out the file names and line ranges of a unified diff, which mean nothing to a site's owner.
func (d *Document) diffLines() (lines []diffLine) {
	const header = 3
	diff := d.robotsDiff()
	classes := map[string]string{"+": "added", "-": "removed"}
	for _, line := range d.firstLines(diff[min(header, len(diff)):], maxPlainLines) {
		if strings.HasPrefix(line, "@") {
			line = " …"
		}
		lines = append(lines, diffLine{classes[line[:min(1, len(line))]], clip(line, maxExampleBytes)})
	}
	return lines
}
