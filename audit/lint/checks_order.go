package lint

import (
	"slices"
	"strings"

	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/robots"
)

var mergeInto = say("Move these rules into the group at line %d, and remove this group.", "请把这些规则移到第 %d 行的组中，并删除该组。")

func duplicateGroup(p *pass) {
	first := map[string]*robots.Line{}
	for _, group := range p.Parsed.Groups {
		for _, agent := range group.Agents {
			if previous := first[AgentName(agent)]; previous == nil {
				first[AgentName(agent)] = agent
			} else if previous.Group != group {
				p.addLine(agent, Problem{Edit: p.merge(group, previous.Group)})
			}
		}
	}
}

// merge returns the edit that moves a group's lines to an earlier one, or nil if other bots share either.
func (p *pass) merge(group, into *robots.Group) *edit.Edit {
	if len(group.Agents) > 1 || len(into.Agents) > 1 {
		return nil
	}
	agent := group.Agents[0]
	e := &edit.Edit{File: p.Parsed, Changes: []edit.Change{edit.Rewrite(agent, "")}, Action: mergeInto.With(into.Agents[0].Number)}
	for _, line := range p.Parsed.Lines[agent.Number:] {
		if line.Group != group {
			break
		}
		if hasContent(line) && line.Field != robots.Sitemap {
			e.Changes = append(e.Changes, move(line, into.Rules[len(into.Rules)-1])...)
		}
	}
	return e
}

func move(line, below *robots.Line) []edit.Change {
	return []edit.Change{{Op: edit.Replace, Line: line.Number}, {Op: edit.After, Line: below.Number, Text: line.Raw}}
}

var (
	moveBelow = say("Move line %d (%s) below line %d.", "请把第 %d 行（%s）移到第 %d 行之后。")
	alsoRules = lang.Counted("%[2]s The same goes for %[1]d more rule.", "%[2]s The same goes for %[1]d more rules.", "%[2]s另有 %[1]d 条规则也是如此。")
)

// orderDependentRules reports one problem for each general rule that stands above more specific ones.
func orderDependentRules(p *pass) {
	var generals []*robots.Line
	specifics, reported, work := map[*robots.Line][]*robots.Line{}, map[*robots.Line]bool{}, newBudget(p.Parsed)
	for _, set := range ruleSets(p.Parsed, func(string) bool { return true }) {
		if !work.take(set, set.size) || !slices.ContainsFunc(set.Rules(), func(r *robots.Line) bool { return r.Field == robots.Allow }) {
			continue
		}
		for _, rule := range decidingRules(set.Policy, orderToCheck(set.Rules())) {
			first := set.Matches(rule.path)[0]
			if first.Field == rule.Field || reported[rule.Line] {
				continue
			}
			if specifics[first] == nil {
				generals = append(generals, first)
			}
			reported[rule.Line], specifics[first] = true, append(specifics[first], rule.Line)
		}
	}
	for _, general := range generals {
		rules := specifics[general]
		last := slices.MaxFunc(rules, func(a, b *robots.Line) int { return a.Number - b.Number })
		problem := Problem{Subject: general.Text}
		problem.Edit = &edit.Edit{File: p.Parsed, Changes: move(general, last), Action: moveBelow.With(general.Number, general.Text, last.Number)}
		if len(rules) > 1 {
			problem.Message = alsoRules.With(len(rules)-1, p.check.Why.With())
		}
		p.addLine(rules[0], problem)
	}
}

// maxStarredRules keeps the work in step with the file's size: no index tells apart thousands of rules like /*1*2*3.
const maxStarredRules = 500

// orderToCheck returns the rules whose place in the order matters, and can be checked in good time.
func orderToCheck(rules []*robots.Line) []*robots.Line {
	starred := 0
	return slices.DeleteFunc(rules, func(rule *robots.Line) bool {
		if strings.Count(strings.TrimRight(rule.Value, "*"), "*") > 1 {
			starred++
			return starred > maxStarredRules
		}
		// WordPress writes this exception itself, below its rule, and it opens no page.
		return rule.Field == robots.Allow && strings.HasSuffix(rule.Value, "/wp-admin/admin-ajax.php")
	})
}
