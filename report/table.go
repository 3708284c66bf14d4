package report

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"botaudit/audit"
)

// The summary is to fit a screen.
const (
	screenLines       = 48
	minBriefTasks     = 3
	maxBriefTasks     = 8
	maxScreenSamples  = 3
	maxScreenFixLines = 7
	maxScreenFurther  = 2
	maxScreenDiff     = 30
)

var (
	fixLabel   = say("Fix: ", "处理：")
	moreTasks  = say("and %d more", "另有 %d 项").Hint("--view findings lists everything", "用 --view findings 查看全部")
	toneStyles = map[tone]style{toneClean: green, toneWarning: yellow, toneError: red, toneIncomplete: red}
)

func writeTable(w io.Writer, d *Document) error {
	s, view := d.screen(), d.screenView()
	if d.overview != nil {
		var facts []string
		for _, f := range d.overview.Facts {
			facts = append(facts, cmp.Or(f.Brief, f.Value))
		}
		s.print(bold, "", facts[0])
		s.print(faint, "", strings.Join(facts[1:], " · "))
		s.WriteString("\n")
		s.leading(d)
	}
	var err error
	switch {
	case d.overview != nil && view == Summary:
		err = s.summary(w, d)
	case d.overview != nil && d.sheet(view).view == Findings:
		err = s.findings(w, d)
	case d.overview != nil && d.sheet(view).view == Changes:
		err = s.writeSheet(w, d, d.sheet(view).with(idColumn))
	case d.overview != nil && view == Visits:
		s.print(bold, "", d.visitsHeading())
		err = s.writeSheet(w, d, d.sheet(view))
	default:
		err = s.writeSheet(w, d, d.sheet(view))
	}
	if err != nil {
		return err
	}
	if d.overview != nil {
		s.closing(d)
	}
	_, err = s.WriteTo(w)
	return err
}

// leading puts what a draft would change above all else.
func (s *screen) leading(d *Document) {
	if d.audit.Settings.Draft != nil {
		s.print(bold, "", d.overview.Title)
	}
	for _, section := range d.overview.Leading {
		s.section(section)
	}
}

// closing ends with the verdict, which is then next to the prompt.
func (s *screen) closing(d *Document) {
	for _, section := range d.overview.Sections {
		s.section(section)
	}
	s.WriteString("\n")
	s.print(toneStyles[d.overview.Verdict.Tone], "", d.opening())
	if counts := d.counts(); counts != "" {
		s.print("", "", counts)
	}
}

func (s *screen) lines() int { return strings.Count(s.String(), "\n") }

// with returns the sheet with one more column on the screen.
func (s *sheet) with(c column) *sheet {
	wider := *s
	wider.columns = slices.Clone(s.columns)
	if i := slices.Index(s.columns, c); i >= 0 {
		wider.columns[i] = c.also(onScreen)
	}
	return &wider
}

func (s *screen) section(section section) {
	if len(section.Lines) > 0 {
		s.print(bold, "", section.Title)
	}
	for _, line := range section.Lines {
		s.print("", "  - ", line)
	}
}

func (s *screen) summary(w io.Writer, d *Document) error {
	bots := &screen{width: s.width, color: s.color}
	if d.hasOutcomes() {
		if err := bots.writeSheet(w, d, d.outcomesSheet()); err != nil {
			return err
		}
		bots.section(d.differences(maxScreenSamples))
	}
	if d.visits != nil {
		bots.print(bold, "", d.visitsHeading())
		if err := bots.writeSheet(w, d, d.visitsByBot()); err != nil {
			return err
		}
		bots.print("", "", d.sentences(d.absentBots(), d.say(bySection)))
	}
	closing := &screen{width: s.width}
	closing.closing(d)
	s.tasks(d, screenLines-s.lines()-bots.lines()-closing.lines())
	s.Write(bots.Bytes())
	if rows, note := d.inspectedSummary(); rows != nil {
		if err := s.writeSheet(w, d, rows); err != nil {
			return err
		}
		if note != "" {
			s.print(faint, "", note)
		}
	}
	for _, line := range d.firstLines(d.robotsDiff(), maxScreenDiff) {
		s.print(map[string]style{"+": green, "-": red}[line[:min(1, len(line))]], "", line)
	}
	return nil
}

// tasks draws as many of the most urgent tasks in full as there are lines for, and the next ones in a line each.
// The first is always drawn in full.
func (s *screen) tasks(d *Document, room int) {
	tasks := d.overview.Tasks
	if len(tasks) == 0 {
		return
	}
	header := []string{d.say(priorityColumn.label), d.say(problemColumn.label), d.say(countColumn.label)}
	width := s.width - len("|  |  |  |") - twwidth.Width(header[0]) - len("1000000")
	var rows [][]string
	var brief [3][]string
	const headerLines = 3
	room -= headerLines
	for i, t := range tasks {
		look := severityStyles[t.Severity]
		if t.Settled {
			look = faint
		}
		priority, count := s.paint(look, d.priority(t.Severity).text), strconv.Itoa(t.Count)
		if brief[0] == nil && !t.Settled && (t.Severity > audit.Notice || i == 0) {
			most := room - 2 - min(len(tasks)-i-1, minBriefTasks+1) // the rest need their lines, and the table its rules
			detail := s.taskDetail(d, d.withoutRepeats(t, tasks[:i]), width, most)
			if lines := strings.Count(detail, "\n") + 1; i == 0 || lines <= most {
				rows, room = append(rows, []string{priority, detail, count}), room-lines-1
				continue
			}
		}
		isLast := len(brief[0]) >= max(minBriefTasks, min(maxBriefTasks, room-2))
		row := [3]string{priority, shorten(d.taskHeading(t, true), width), count}
		if isLast && i < len(tasks)-1 {
			row = [3]string{" ", d.say(moreTasks, len(tasks)-i), " "}
		}
		for column, value := range row {
			brief[column] = append(brief[column], value)
		}
		if isLast {
			break
		}
	}
	if brief[0] != nil {
		rows = append(rows, []string{strings.Join(brief[0], "\n"), strings.Join(brief[1], "\n"), strings.Join(brief[2], "\n")})
	}
	s.table(header, rows, []bool{false, false, true}, true)
}

// taskHeading names a task; the brief form has to stand alone.
func (d *Document) taskHeading(t task, brief bool) string {
	parts := []string{t.Title + " [" + t.ID + "]"}
	if brief {
		parts[0] = t.ID
	}
	parts[0] = strconv.Itoa(t.Number) + ". " + parts[0]
	if t.Status != "" {
		parts = append(parts, t.Status)
	}
	if brief && t.Rule != nil {
		parts = append(parts, d.line(t.Rule))
	} else if brief {
		parts = append(parts, t.Examples[0])
	}
	if t.Bots != nil {
		parts = append(parts, t.For)
	}
	// One rule can be behind several tasks of one check, such as its scripts and its images.
	if brief && t.Rule != nil && !t.cause.Check.AboutRobotsFile() {
		parts = append(parts, t.Examples[0])
	}
	return strings.Join(parts, " · ")
}

// taskDetail gives fewer examples if the task would take more than so many lines.
func (s *screen) taskDetail(d *Document, t task, width, most int) string {
	detail := s.fullDetail(d, t, width)
	for len(t.Examples) > 1 && strings.Count(detail, "\n") >= most {
		t.Examples = t.Examples[:len(t.Examples)-1]
		detail = s.fullDetail(d, t, width)
	}
	return detail
}

func (s *screen) fullDetail(d *Document, t task, width int) string {
	lines := []string{s.paint(bold, wrap(d.taskHeading(t, false), width))}
	if t.Rule != nil {
		lines = append(lines, wrap("robots.txt "+d.line(t.Rule), width))
	}
	for _, example := range t.Examples {
		lines = append(lines, s.paint(faint, hang("- ", example, width)))
	}
	if t.Also != "" {
		lines = append(lines, s.paint(faint, wrap(t.Also, width)))
	}
	advice := []string{d.abridge(t.Fix)}
	for _, further := range t.Further[:min(len(t.Further), maxScreenFurther)] {
		advice = append(advice, d.abridge(further))
	}
	return strings.Join(append(lines, hang(d.say(fixLabel), strings.Join(advice, "\n"), width)), "\n")
}

// abridge leaves out the middle of long advice, whose end says what an edit opens and closes, and where to make it.
func (d *Document) abridge(advice string) string {
	const ending = 2
	lines := strings.Split(advice, "\n")
	if len(lines) <= maxScreenFixLines {
		return advice
	}
	end := len(lines) - ending
	return strings.Join(append(d.firstLines(lines[:end], maxScreenFixLines-ending), lines[end:]...), "\n")
}

// findings lists each finding in full.
func (s *screen) findings(w io.Writer, d *Document) error {
	for _, f := range d.findings {
		s.finding(d, f, true)
		s.WriteString("\n")
		if _, err := s.WriteTo(w); err != nil {
			return err
		}
	}
	return nil
}

func (s *screen) finding(d *Document, f *audit.Finding, withURL bool) {
	const indent = "  "
	heading := s.paint(severityStyles[f.Severity], d.priority(f.Severity).text) + " " + s.paint(bold, f.Check.ID)
	if withURL && !d.audit.LintOnly {
		heading += "  " + Plain(f.URL)
	}
	s.WriteString(heading + "\n")
	var details []string
	if !f.Bots.IsEmpty() && f.Bots.And(d.bots) != d.bots && withURL {
		details = append(details, d.say(botsLabel, d.someBots(f.Bots.And(d.bots))))
	}
	if f.Rule != nil && withURL {
		details = append(details, d.line(f.Rule))
	}
	if f.Evidence != "" {
		details = append(details, oneLine(f.EvidenceIn(d.Lang)))
	}
	if from := d.linkedFrom(f.Sources); from != "" {
		details = append(details, from)
	}
	if f.Accepted != nil {
		details = append(details, oneLine(d.say(acceptedFor, f.Accepted.Reason)))
	}
	for _, detail := range details {
		s.print(faint, indent, detail)
	}
	s.print("", indent, Plain(f.Message(d.Lang)))
	s.print("", indent+d.say(fixLabel), Plain(f.Fix(d.Lang)))
}
