package audit

import (
	"slices"

	"botaudit/audit/edit"
	"botaudit/audit/lint"
	"botaudit/robots"
	"botaudit/site"
)

// These are the approaches to a rule that closes the whole site, where removing it would open more than is meant.
var (
	keepStagingClosed = &approach{lead: say(
		"If this is a staging site, keep the rule there, and audit it with the robots.txt that will go live. If it is the live site, remove the rule.",
		"若这是预发布站点，请保留这条规则，并改用上线时的 robots.txt 进行审计；若这是正式网站，请删除这条规则。").
		Hint("--robots-file takes that file.", "可用 --robots-file 指定该文件。")}
	// Its edit is that of groups-fused or empty-group.
	separateGroups = &approach{lead: say("Two groups are read as one, so a rule for other bots shuts this one out. Keep that rule, and end the upper group.",
		"两个组被当成了一个，因此针对其他爬虫的规则也屏蔽了这个爬虫。请保留那条规则，并结束上面的组。")}
	leaveGroup = &approach{lead: say(
		"Unless this bot is meant to stay out, give it a group of its own. Keep the rule, since it also keeps out the other bots that its group names.",
		"除非确实要拒绝该爬虫，否则请为它单独建一个组。请保留这条规则，因为它还屏蔽着该组列出的其他爬虫。").
		Hint("`botaudit fix --allow BOT` does that.", "可运行 `botaudit fix --allow BOT`。")}
)

// siteBlock is what to do about a rule that closes the whole site. All findings under the rule share it.
type siteBlock struct {
	*approach
	edit *edit.Edit // that of another finding, if it fixes this one too
}

// planSiteBlocks picks the advice for each rule that closes the whole site to a bot that should get in.
func (v *view) planSiteBlocks(findings []*Finding) map[*robots.Line]siteBlock {
	shutOut := map[*robots.Line][]*robots.Line{}
	for _, f := range findings {
		if f.Check.ID == "site-blocked" && f.Accepted == nil && f.Rule != nil && f.Severity > Notice && edit.CoversSite(f.Rule.Value) {
			shutOut[f.Rule] = append(shutOut[f.Rule], v.agentLines(f.Rule.Group, v.URL(f.id), f.Bots)...)
		}
	}
	blocks := map[*robots.Line]siteBlock{}
	for rule, agents := range shutOut {
		blocks[rule] = v.planSiteBlock(rule.Group, agents, findings)
	}
	return blocks
}

// planSiteBlock takes the rule's group, and its User-agent lines for the bots that should get in.
func (v *view) planSiteBlock(group *robots.Group, shutOut []*robots.Line, findings []*Finding) siteBlock {
	if settings := v.Run.Settings; settings.Draft == nil && (v.HadCredentials() || len(settings.MapHosts) > 0) {
		return siteBlock{approach: keepStagingClosed}
	}
	for _, f := range findings {
		endsGroup := (f.Check.ID == "groups-fused" || f.Check.ID == "empty-group") && f.Rule != nil && f.Rule.Group == group
		if endsGroup && f.Severity > Notice && f.Edit != nil && endsGroupBelow(f.Edit, shutOut) {
			f.Edit.Action = twoLines.With(separateGroups.lead.With(), f.Edit.Action)
			return siteBlock{separateGroups, f.Edit}
		}
	}
	// A rule for * is about all bots, whichever others its group names.
	isGeneral := slices.ContainsFunc(shutOut, func(agent *robots.Line) bool { return lint.AgentName(agent) == robots.Wildcard })
	namesOthers := slices.ContainsFunc(group.Agents, func(agent *robots.Line) bool {
		return !slices.ContainsFunc(shutOut, func(ours *robots.Line) bool { return lint.AgentName(ours) == lint.AgentName(agent) })
	})
	if namesOthers && !isGeneral {
		return siteBlock{approach: leaveGroup}
	}
	return siteBlock{approach: enterSite}
}

// agentLines returns those of a group's User-agent lines that name some bots.
func (v *view) agentLines(group *robots.Group, url string, bots site.BotSet) (lines []*robots.Line) {
	for bot := range bots.All() {
		name := v.RulesFor(url, bot).File.For(v.Run.Bots[bot].Bot).Name
		for _, agent := range group.Agents {
			if slices.Contains(robots.AgentNames(agent.Value), name) {
				lines = append(lines, agent)
			}
		}
	}
	return lines
}

// endsGroupBelow reports whether an edit that splits a group leaves all of these User-agent lines in the upper part.
func endsGroupBelow(e *edit.Edit, agents []*robots.Line) bool {
	return len(e.Changes) > 0 && !slices.ContainsFunc(agents, func(agent *robots.Line) bool { return agent.Number > e.Changes[0].Line })
}
