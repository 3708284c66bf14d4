package lint

import (
	"slices"

	"botaudit/audit/check"
	"botaudit/audit/edit"
	"botaudit/robots"
)

// groupChecks are about which rules apply to which bot.
var groupChecks = []*Check{
	{
		Description: check.Description{
			ID: "group-drops-wildcard-rules", Severity: check.Warning,
			Exception: "A notice when the group names only SEO tools, link previews, control tokens, bots that obey another group and bots that `botaudit bots` does not list, when it repeats most of the `*` rules, or when it opens everything to an image, video, news or advertising bot.",
			Title:     say("A named group drops the * rules", "专属组丢掉了 * 组的规则"),
			Why:       say("A bot obeys one group only. This group replaces *, and leaves open paths that * blocks.", "爬虫只遵守一个组。该组取代了 * 组，使 * 组屏蔽的路径对它开放。"),
			Fix: say("Copy the * rules that the bot should obey into this group.", "请把该爬虫应当遵守的 * 组规则复制到该组中。").
				Hint("`botaudit fix` copies those that are safe.", "`botaudit fix` 会复制其中可以安全复制的规则。"),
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
		if set.Groups[0] == bare || !work.take(set, set.size) {
			continue
		}
		if !set.Check(edit.AnyPage).Allowed || !work.take(set, len(wildcard.deciding())) {
			continue
		}
		dropped := wildcard.droppedByAccident(set)
		if len(dropped) == 0 {
			continue
		}
		problem := Problem{Subject: set.subject, Edit: wildcard.Copy(dropped, set.Policy, set.values...)}
		// Whoever repeated most of the * rules knows that a group replaces them, and may have left out the rest on purpose.
		if !set.important || !set.forPages && opensAll(set.Policy) || wildcard.isMostlyRepeatedIn(set.Policy) {
			problem.Severity = check.Notice
		}
		p.addLine(set.agent, problem)
	}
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
