package edit

import (
	"strings"

	"botaudit/audit/lang"
	"botaudit/robots"
)

// maxShown is how many lines a piece of advice spells out.
const maxShown = 50

var (
	addAbove  = lang.New("Add above line %d:\n%s", "请在第 %d 行之前添加：\n%s")
	addBelow  = lang.New("Add below line %d:\n%s", "请在第 %d 行之后添加：\n%s")
	addAtEnd  = lang.New("Add at the end of the file:\n%s", "请在文件末尾添加：\n%s")
	moreLines = lang.Counted("%[2]s\n(and %[1]d more line)", "%[2]s\n(and %[1]d more lines)", "%[2]s\n（另有 %[1]d 行）")
)

// AddRules returns the edit that adds lines for some User-agent values.
// They go into one of the given groups or, if other bots share each of those, into a new one.
func AddRules(file *robots.File, groups []*robots.Group, agents []string, lines ...string) *Edit {
	meant := AgentsNamed(agents...)
	for _, group := range groups {
		if meant.hasAll(group) {
			return Insert(file, meant, After, endOfAgents(file, group), lines...)
		}
	}
	changes := NewGroup(file, agents, lines)
	var added string
	for _, change := range changes {
		added += change.Text + "\n"
	}
	return &Edit{File: file, For: meant, Changes: changes, Action: addAtEnd.With(shown(strings.Split(strings.TrimSpace(added), "\n")))}
}

// endOfAgents returns the line below which a group's rules start, leaving a comment with the rule that follows it.
func endOfAgents(file *robots.File, group *robots.Group) int {
	end := group.Agents[len(group.Agents)-1].Number
	for end < len(file.Lines) && file.Lines[end].Field == robots.CrawlDelay {
		end++
	}
	return end
}

// Insert returns the edit that adds lines Before or After a line.
func Insert(file *robots.File, meant *Agents, op Op, at int, lines ...string) *Edit {
	e := &Edit{File: file, For: meant, Action: addBelow.With(at, shown(lines))}
	if op == Before {
		e.Action = addAbove.With(at, shown(lines))
	}
	// With a change for each line, a line that two edits add is written once.
	for _, line := range lines {
		e.Changes = append(e.Changes, Change{op, at, line})
	}
	return e
}

// NewGroup returns the changes that add a group at the end of a file.
func NewGroup(file *robots.File, agents, lines []string) (changes []Change) {
	if last := len(file.Groups) - 1; last >= 0 && len(file.Groups[last].Rules) == 0 {
		changes = append(changes, Change{Op: Append, Text: "Disallow:"}) // or the two groups would be read as one
	}
	text := "User-agent: " + strings.Join(agents, "\nUser-agent: ") + "\n" + strings.Join(lines, "\n")
	if len(file.Lines) > 0 {
		text = "\n" + text
	}
	return append(changes, Change{Op: Append, Text: text})
}

func shown(lines []string) lang.Text {
	if len(lines) <= maxShown {
		return verbatim.With(strings.Join(lines, "\n"))
	}
	return moreLines.With(len(lines)-maxShown, strings.Join(lines[:maxShown], "\n"))
}
