package report

import (
	"net/http"
	"slices"
	"strings"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/site"
)

// hasOutcomes reports whether the document is about a crawl's pages, rather than a file, a list or a change.
func (d *Document) hasOutcomes() bool {
	return d.main != Changes && !d.audit.LintOnly && !d.isInspection()
}

// botGroup is some bots that fared alike.
type botGroup struct {
	bots site.BotSet
	audit.BotCoverage
}

func (d *Document) botGroups() (groups []botGroup) {
	byBot := d.audit.Coverage().ByBot
	for coverage, bots := range site.GroupBots(d.bots, func(bot int) audit.BotCoverage { return byBot[bot] }) {
		groups = append(groups, botGroup{bots, coverage})
	}
	return groups
}

var (
	robotsSaysColumn = column{"robots", say("robots.txt says", "robots.txt 的规定"), 30, everywhere}
	serverDidColumn  = column{"server", say("The server", "服务器的响应"), 30, everywhere}

	robotsAccessLabels = map[audit.RobotsAccess]*lang.Phrase{
		audit.RobotsAllowsAll:   say("allows all pages found", "允许已发现的全部网页"),
		audit.RobotsBlocksStart: say("blocks the start page", "屏蔽起始网页"),
		audit.RobotsMissing:     say("no file, so allows all", "没有该文件，全部允许"),
		audit.RobotsRefused:     say("not shown to this bot", "未提供给该爬虫"),
		audit.RobotsUnreachable: say("cannot be fetched", "无法获取"),
		audit.RobotsNotChecked:  say("the host's file was not checked", "未检查主机的该文件"),
	}
	blocksSome      = lang.Counted("blocks %d page", "blocks %d pages", "屏蔽 %d 个网页")
	byCloudflare    = say("%s (added by Cloudflare)", "%s（由 Cloudflare 添加）")
	serverNotAsked  = say("not asked", "未请求")
	serverRefuses   = say("refuses it (HTTP %d)", "拒绝（HTTP %d）")
	serverFails     = say("gives no answer", "没有响应")
	serverServes    = say("serves it", "正常响应")
	serverRefusesAt = lang.Counted("refuses it %d URL", "refuses it %d URLs", "在 %d 个网址上拒绝")
	serverDiffersAt = lang.Counted("serves %d URL differently", "serves %d URLs differently", "在 %d 个网址上返回不同指令")
	outcomeCount    = say("%d %s", "%[2]s %[1]d")
)

func (d *Document) robotsSays(g botGroup) string {
	words := blocksSome.With(g.Outcomes[audit.URLOnly])
	if label := robotsAccessLabels[g.Robots]; label != nil {
		words = label.With()
	}
	if g.BlockedByCloudflare {
		words = byCloudflare.With(words)
	}
	return words.In(d.Lang)
}

func (d *Document) serverDid(g botGroup) string {
	var parts []string
	switch {
	case g.KeptOut && g.StartStatus >= http.StatusBadRequest:
		return d.say(serverRefuses, g.StartStatus)
	case g.KeptOut:
		return d.say(serverFails)
	case g.Refused > 0:
		parts = append(parts, d.say(serverRefusesAt, g.Refused))
	}
	if g.ServedDifferently > 0 {
		parts = append(parts, d.say(serverDiffersAt, g.ServedDifferently))
	}
	switch {
	case parts != nil:
		return strings.Join(parts, d.say(listSeparator))
	case g.StartStatus == 0:
		return d.say(serverNotAsked)
	}
	return d.say(serverServes)
}

// countsByOutcome leaves out the zeros. A site's indexable pages are always given, so that a site with none cannot look clean.
func (d *Document) countsByOutcome(counts [audit.IndexStates]int, ofSite bool) string {
	var parts []string
	for state, label := range d.outcomeLabels() {
		if count := counts[state]; count > 0 || ofSite && audit.IndexState(state) == audit.Indexable {
			parts = append(parts, d.say(outcomeCount, count, label))
		}
	}
	return strings.Join(parts, d.say(listSeparator))
}

// outcomesSheet shows, for each group of bots, what robots.txt says, what the server did, and the pages by outcome.
func (d *Document) outcomesSheet() *sheet {
	fields := []field[botGroup]{
		{column{botColumn.key, botColumn.label, 50, everywhere}, func(g botGroup) cell { return text(d.someBots(g.bots)) }},
		{robotsSaysColumn, func(g botGroup) cell { return text(d.robotsSays(g)) }},
		{serverDidColumn, func(g botGroup) cell { return text(d.serverDid(g)) }},
		{column{"pages", pagesColumn.label, 0, onScreen}, func(g botGroup) cell { return text(d.countsByOutcome(g.Outcomes, true)) }},
	}
	for state := range audit.IndexState(audit.IndexStates) {
		fields = append(fields, field[botGroup]{column{state.String(), state.Label(), 14, inFiles}, func(g botGroup) cell { return number(g.Outcomes[state]) }})
	}
	return newSheet("", outcomeColumn.label, slices.Values(d.botGroups()), fields)
}

var (
	botsDiffer = lang.Counted("The bots differ on %d page", "The bots differ on %d pages", "各爬虫在 %d 个网页上结果不同")
	otherBots  = say("the others", "其他爬虫")
)

// differences shows some pages on which the bots that got into the site fare differently. It has no lines if they all agree,
// or if a filter hides some of the bots that were compared.
func (d *Document) differences(limit int) section {
	c, outcomes := d.audit.Coverage(), d.outcomeLabels()
	if d.bots.Len() < 2 || d.bots != d.audit.AllBots() {
		return section{}
	}
	s := section{ID: "differences", Title: d.say(botsDiffer, c.Differing)}
	for _, id := range c.DifferingSample[:min(limit, len(c.DifferingSample))] {
		var byState [audit.IndexStates]site.BotSet
		for bot := range c.Admitted.All() {
			state := d.audit.Index(id, bot)
			byState[state] = byState[state].Or(site.BotAt(bot))
		}
		var parts []string
		for state, bots := range byState {
			if bots.Len() > max(3, c.Admitted.Len()/2) && c.Admitted == d.bots {
				parts = append(parts, outcomes[state]+": "+d.say(otherBots))
			} else if !bots.IsEmpty() {
				parts = slices.Insert(parts, 0, outcomes[state]+": "+d.someBots(bots))
			}
		}
		s.Lines = append(s.Lines, oneLine(d.short(d.audit.URL(id)))+"  "+strings.Join(parts, "; "))
	}
	return s
}
