package lint

import (
	"slices"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/robots"
)

// groupChecks are about which rules apply to which bot.
var groupChecks = []*Check{
	{
		Description: check.Description{
			ID: "group-drops-wildcard-rules", Severity: check.Warning,
			Exception: "A notice when the group names only SEO tools, link previews and bots that `botaudit bots` does not list, or when it opens everything to an image, video, news or advertising bot.",
			Title:     say("A named group drops the * rules", "专属组丢掉了 * 组的规则"),
			Why:       say("A bot obeys one group only. This group replaces *, and leaves open paths that * blocks.", "爬虫只遵守一个组。该组取代了 * 组，使 * 组屏蔽的路径对它开放。"),
			Fix:       say("Copy the * rules that the bot should obey into this group. `botaudit fix` copies those that are safe.", "请把该爬虫应当遵守的 * 组规则复制到该组中。`botaudit fix` 会复制其中可以安全复制的规则。"),
		},
		run: groupDropsWildcardRules,
	},
	{
		Description: check.Description{
			ID: "groups-fused", Severity: check.Warning,
			Exception: "A notice when the group joins `*`, whose rules its bots would get anyway.",
			Title:     say("Two groups read as one", "两个组被当作一个组"),
			Why: say("Only Allow or Disallow ends a run of User-agent lines. For Google this line joins the group above, whose bots get its rules too.",
				"只有 Allow 或 Disallow 才能结束连续的 User-agent 行。对 Google 而言，这一行并入了上面的组，上面的爬虫也会受其规则约束。"),
			Fix: say("End the group above with the rules that its bots should obey or, if there are none, with an empty one:\nDisallow:", "请在上一个组的末尾写上其爬虫应当遵守的规则；若没有，则加一条空规则：\nDisallow:"),
		},
		run: groupsFused,
	},
	{
		Description: check.Description{
			ID: "empty-group", Severity: check.Warning,
			Title: say("A group has no rules", "组内没有规则"),
			Why:   say("This group has no Allow or Disallow. At the end of the file it opens everything to its bot, whatever * says.", "该组没有 Allow 或 Disallow。位于文件末尾时，无论 * 组如何规定，该爬虫都可以抓取全部内容。"),
			Fix:   say("Give it the rules that were meant, or remove it. To open everything, say so:\nDisallow:", "请补上规则或删除该组。若要全部开放，请明确写出：\nDisallow:"),
		},
		run: emptyGroup,
	},
	{
		Description: check.Description{
			ID: "duplicate-group", Severity: check.Notice,
			Title: say("A second group of the same name", "同名的组重复出现"),
			Why:   say("Google merges groups of the same name, but some crawlers read only the first.", "Google 会合并同名的组，但有些爬虫只读取第一个。"),
			Fix:   say("Give the bot one group that has all of its rules, without changing those of the bots that share a group with it.", "请为该爬虫只保留一个组并写入它的全部规则，同时不要改变与它同组的其他爬虫的规则。"),
		},
		Cosmetic: true, run: duplicateGroup,
	},
	{
		Description: check.Description{
			ID: "order-dependent-rules", Severity: check.Notice,
			Title: say("The result depends on the order of rules", "结果取决于规则的顺序"),
			Why:   say("For Google the longest rule wins. Crawlers that take the first match, as Baidu may, decide otherwise.", "Google 以最长的规则为准；以第一条匹配为准的爬虫（百度可能如此）会得出相反的结果。"),
			Fix:   say("Put the more specific rule first.", "请把更具体的规则放在前面。"),
		},
		Cosmetic: true, run: orderDependentRules,
	},
	{
		Description: check.Description{
			ID: "wildcard-ignored-by-bot", Severity: check.Notice,
			Title: say("* does not bind this bot", "* 组对该爬虫无效"),
			Why:   say("This bot ignores the * group and has no group of its own, so it may fetch everything.", "该爬虫会忽略 * 组，且没有专属组，因此可以抓取全部内容。"),
			Fix:   say("To restrict it, name it in a User-agent line.", "如需限制它，请在 User-agent 行中写明其名称。"),
		},
		run: wildcardIgnoredByBot,
	},
}

func groupDropsWildcardRules(p *pass) {
	wildcard := p.wildcard()
	if wildcard == nil {
		return
	}
	work, bare := newBudget(p.Parsed), bareGroup(p.Parsed)
	for _, set := range ruleSets(p.Parsed, func(name string) bool {
		return name != robots.Wildcard && name != "" && !knownBots()[name].IgnoresWildcard
	}) {
		if set.Groups[0] == bare || !work.covers(set, set.size) {
			continue
		}
		work.spend(set, set.size)
		if !set.Check(edit.AnyPage).Allowed || !work.covers(set, len(wildcard.deciding())) {
			continue
		}
		work.spend(set, len(wildcard.deciding()))
		dropped := wildcard.droppedByAccident(set)
		if len(dropped) == 0 {
			continue
		}
		problem := Problem{Subject: set.subject, Edit: wildcard.Copy(dropped, set.Policy, set.values...)}
		if !set.important || !set.forPages && opensAll(set.Policy) {
			problem.Severity = check.Notice
		}
		p.addLine(set.agent, problem)
	}
}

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
		if field, value := meantLine(line); (field == robots.Allow || field == robots.Disallow) && value != "" {
			in := p.sections().of(line)
			hasRules[in] = true
			shutsOut[in] = shutsOut[in] || field == robots.Disallow && robots.NewPattern(value).Match(edit.AnyPage)
		}
	}
	ender := groupEnder{pass: p}
	p.agentGaps(func(above, agent *robots.Line, between []*robots.Line) {
		// The section that ends the group has the rules. They do no harm if there are none, or if they name the bots above too.
		last := agent.Group.Agents[len(agent.Group.Agents)-1]
		upper, lower := p.sections().of(above), p.sections().of(last)
		if upper == p.sections().of(agent) || !hasRules[lower] || lower.includes(upper) {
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
		if rules := agent.Group.Rules; !slices.ContainsFunc(rules, restricts) || isEmpty(p.Parsed.Lines[rules[0].Number-2]) {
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
		if !work.covers(set, set.size) {
			continue
		}
		work.spend(set, set.size)
		if !slices.ContainsFunc(set.Rules(), func(r *robots.Line) bool { return r.Field == robots.Allow }) {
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

var toRestrict = say("To restrict it as * does: %s", "如需像 * 组那样限制它：%s")

func wildcardIgnoredByBot(p *pass) {
	wildcard := p.Parsed.Named(robots.Wildcard)
	if !slices.ContainsFunc(wildcard.Rules(), restricts) {
		return
	}
	var names, values, lines []string
	for _, bot := range p.Bots {
		// A control token fetches nothing: the rules of its crawler decide what is fetched.
		if bot.IgnoresWildcard && !bot.ControlOnly && p.Parsed.For(bot).Name == "" {
			names, values, lines = append(names, bot.Name()), append(values, bot.Token), append(lines, "User-agent: "+bot.Token)
		}
	}
	if len(names) > 0 {
		agent := AgentLine(wildcard)
		e := edit.Insert(p.Parsed, edit.AgentsNamed(values...), edit.Before, agent.Number, lines...)
		e.Action = toRestrict.With(e.Action)
		p.addLine(agent, Problem{Bots: names, Subject: robots.Wildcard, Edit: e})
	}
}
