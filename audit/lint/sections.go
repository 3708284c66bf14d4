package lint

import (
	"slices"

	"botaudit/audit/edit"
	"botaudit/robots"
)

// section is a group as its author saw it. Bots may see another: they skip a User-agent line
// with a mistake in it, and join two groups that only a Crawl-delay or the like divides.
type section struct {
	values []string     // of its User-agent lines
	unread *robots.Line // a User-agent line that bots skip
	above  *section
	agents *edit.Agents // filled in by meantFor
}

// sections gives each line's section by its number less one; nil above the first User-agent line.
type sections []*section

func readSections(file *robots.File) sections {
	all := make(sections, len(file.Lines))
	var current *section
	ended := true
	for i, line := range file.Lines {
		switch field, value := meantLine(line); {
		case field == robots.UserAgent:
			if ended {
				current, ended = &section{above: current}, false
			}
			current.values = append(current.values, value)
			if line.Field != robots.UserAgent || line.Value != value {
				current.unread = line
			}
		case hasContent(line):
			ended = true
		}
		all[i] = current
	}
	return all
}

func (s sections) of(line *robots.Line) *section { return s[line.Number-1] }

// meantFor returns the bots that the section's author had in mind.
func (s *section) meantFor() *edit.Agents {
	if s == nil {
		return nil
	}
	if s.agents == nil {
		s.agents = edit.AgentsNamed(s.values...)
	}
	return s.agents
}

// isWildcardRule reports whether a line was written for *, and does not reach it by a mistake in the grouping.
func (s sections) isWildcardRule(line *robots.Line) bool {
	return s.of(line).meantFor().Has(robots.Wildcard)
}

// unreadAgent returns a User-agent line that bots skip in one of the groups, or nil.
func (s sections) unreadAgent(groups []*robots.Group) *robots.Line {
	for _, group := range groups {
		for _, line := range slices.Concat(group.Agents, group.Rules) {
			if unread := s.of(line).unread; unread != nil {
				return unread
			}
		}
	}
	return nil
}
