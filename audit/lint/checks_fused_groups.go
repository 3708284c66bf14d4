package lint

import (
	"slices"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/edit"
	"botaudit/robots"
)

var joinsGroup = say("Only Allow or Disallow ends a run of User-agent lines. For Google this line joins the group of line %d (%s), whose bots get its rules too.",
	"只有 Allow 或 Disallow 才能结束连续的 User-agent 行。对 Google 而言，这一行并入了第 %d 行的组（%s），该组的爬虫也会受其规则约束。")

// agentGaps visits each two successive User-agent lines of a group, with the lines between them.
func (p *pass) agentGaps(visit func(above, agent *robots.Line, between []*robots.Line)) {
	for _, group := range p.Parsed.Groups {
		for i, agent := range group.Agents[1:] {
			visit(group.Agents[i], agent, p.Parsed.Lines[group.Agents[i].Number:agent.Number-1])
		}
	}
}

func groupsFused(p *pass) {
	hasRules, shutsOut := map[*section]bool{}, map[*section]bool{}
	for line := range p.Lines() {
		if field, value := meantLine(line); isRule(field) && value != "" {
			in := p.sections().of(line)
			hasRules[in] = true
			shutsOut[in] = shutsOut[in] || field == robots.Disallow && edit.CoversSite(value)
		}
	}
	ender := groupEnder{pass: p}
	p.agentGaps(func(above, agent *robots.Line, between []*robots.Line) {
		// The section that ends the group has the rules. They do no harm if there are none, or if they name the bots above too.
		last := agent.Group.Agents[len(agent.Group.Agents)-1]
		upper, lower := p.sections().of(above), p.sections().of(last)
		if upper == p.sections().of(agent) || !hasRules[lower] || lower.meantFor().AddressesAll(upper.values) {
			return
		}
		problem := Problem{Message: joinsGroup.With(above.Number, above.Text), Edit: ender.end(above, between)}
		// With no blank line to set them apart, the two may be meant to share rules for parts of the site.
		if problem.Edit != nil && !shutsOut[lower] && !slices.ContainsFunc(between, func(l *robots.Line) bool { return !hasContent(l) }) {
			problem.Edit.Optional = true
		}
		// Without a group of their own, the bots above would get the same rules.
		if p.wildcard() != nil && p.sections().isWildcardRule(last) && !ignoresWildcard(above) {
			problem.Severity = check.Notice
		}
		p.addLine(agent, problem)
	})
}

// groupEnder writes the rules that end a group which has none.
type groupEnder struct {
	*pass
	general []string // the * rules, ready to be copied
	copied  int
}

func ignoresWildcard(agent *robots.Line) bool {
	return knownBots()[AgentName(agent)].IgnoresWildcard
}

// end returns the edit that ends the group of a User-agent line, in the lines that follow it.
// A named group gets the * rules, since an empty rule would open to its bots all that * blocks.
func (g *groupEnder) end(agent *robots.Line, following []*robots.Line) *edit.Edit {
	at := agent.Number
	for _, line := range following {
		switch field, _ := meantLine(line); {
		case field == robots.UserAgent:
			return &edit.Edit{File: g.Parsed, Refusal: edit.CorrectFirst(line.Number)}
		case hasContent(line) && field != robots.Sitemap:
			at = line.Number
		}
	}
	lines := []string{"Disallow:"}
	if g.wildcard() != nil && !g.sections().isWildcardRule(agent) && !ignoresWildcard(agent) {
		if g.general == nil {
			none := &robots.Policy{}
			g.general = append([]string{}, g.wildcard().toCopy(g.wildcard().dropped(none), none)...)
		}
		g.copied += len(g.general)
		if g.copied > robots.MaxSize/len("Disallow: /a") {
			return nil // the copies could not fit in a file
		}
		if len(g.general) > 0 {
			lines = g.general
		}
	}
	return edit.Insert(g.Parsed, g.agentsOf(agent.Group), edit.After, at, lines...)
}

var takesNextRules = say("This group has no rules of its own, and a blank line does not end it, so its bot gets the rules of line %d's group.", "该组没有自己的规则，而空行并不能结束一个组，因此该爬虫会受第 %d 行所在组的规则约束。")

func emptyGroup(p *pass) {
	ender := groupEnder{pass: p}
	isEmpty := func(line *robots.Line) bool { return strings.TrimSpace(line.Raw) == "" }
	p.agentGaps(func(above, agent *robots.Line, between []*robots.Line) {
		if !slices.ContainsFunc(between, isEmpty) || slices.ContainsFunc(between, hasContent) {
			return
		}
		// Rules that block nothing do no harm, and in a double-spaced file a blank line means nothing.
		if !p.blocksAny(agent.Group) || isEmpty(p.Parsed.Lines[agent.Group.Rules[0].Number-2]) {
			return
		}
		// Lists of unwanted bots use blank lines to divide sections, so report only * and a lone search bot.
		standsAlone := above.Number == 1 || p.Parsed.Lines[above.Number-2].Field != robots.UserAgent
		isSearch := standsAlone && knownBots()[AgentName(above)].Purpose == robots.Search
		// A bot that joins * gets the rules that it would get anyway, unless those shut it out.
		if AgentName(agent) == robots.Wildcard && p.wildcard() != nil || AgentName(agent) == AgentName(above) {
			return
		}
		if AgentName(above) == robots.Wildcard || AgentName(agent) == robots.Wildcard || isSearch {
			problem := Problem{Message: takesNextRules.With(agent.Number), Edit: ender.end(above, nil)}
			if problem.Edit != nil {
				problem.Edit.Optional = true // the two may be meant to share their rules
			}
			p.addLine(above, problem)
		}
	})
	// A last group with no rules matters only if it frees a bot from those of *.
	group := bareGroup(p.Parsed)
	if group != nil && !p.agentsOf(group).Has(robots.Wildcard) && slices.ContainsFunc(p.Parsed.Named(robots.Wildcard).Rules(), restricts) {
		e := edit.Insert(p.Parsed, nil, edit.After, group.Agents[len(group.Agents)-1].Number, "Disallow:")
		e.Action, e.Optional = p.check.Fix.With(), true
		p.addLine(group.Agents[0], Problem{Edit: e})
	}
}

// bareGroup returns the last group if nothing follows its User-agent lines.
// A group that sets only Crawl-delay or the like is deliberate, and is left to group-drops-wildcard-rules.
func bareGroup(file *robots.File) *robots.Group {
	if len(file.Groups) == 0 || file.Truncated {
		return nil
	}
	group := file.Groups[len(file.Groups)-1]
	if len(group.Rules) > 0 || slices.ContainsFunc(file.Lines[group.Agents[0].Number:], func(l *robots.Line) bool {
		return hasContent(l) && l.Field != robots.UserAgent && l.Field != robots.Sitemap
	}) {
		return nil
	}
	return group
}
