package report

import (
	"slices"
	"time"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/internal/weburl"
	"botaudit/site"
)

var (
	hitsColumn          = column{"hits", say("Visits", "访问次数"), 10, everywhere}
	lastHitColumn       = column{"last_hit", say("Last visit", "最近访问"), 22, inFiles}
	lastHitStatusColumn = column{"last_hit_status", say("Last visit's status", "最近访问的状态码"), 12, inFiles}

	noHits   = say("none in the logs", "日志中没有记录")
	someHits = lang.Counted("%d in the logs:", "%d in the logs, most recently:", "日志中共 %d 次，最近的是：")
)

// hitFields are the columns that access logs add to a URL's row. They are null for a bot that no log can show.
func (d *Document) hitFields() []field[*audit.Verdict] {
	if !d.audit.HasLogs() {
		return nil
	}
	ofLastHit := func(value func(audit.Visit) cell) func(*audit.Verdict) cell {
		return func(v *audit.Verdict) cell {
			if v.Hits == nil || len(v.Hits.Latest) == 0 {
				return cell{}
			}
			return value(v.Hits.Latest[0])
		}
	}
	return []field[*audit.Verdict]{
		{hitsColumn, func(v *audit.Verdict) cell {
			if v.Hits == nil {
				return cell{}
			}
			return number(v.Hits.Count)
		}},
		{lastHitColumn, ofLastHit(func(hit audit.Visit) cell { return text(hit.At.Format(time.RFC3339)) })},
		{lastHitStatusColumn, ofLastHit(func(hit audit.Visit) cell { return number(hit.Status) })},
	}
}

// hitLines says how often a bot came to a URL, and how its last visits went.
func (d *Document) hitLines(hits *audit.URLHits) []string {
	if hits.Count == 0 {
		return []string{d.say(noHits)}
	}
	lines := []string{d.say(someHits, hits.Count)}
	for _, visit := range hits.Latest {
		lines = append(lines, visit.Text().In(d.Lang))
	}
	return lines
}

var (
	visitsTitle   = say("Bot visits", "爬虫访问")
	visitsHeading = say("Where the bots' visits went, %s", "爬虫访问的去向（%s）")
	wholeSite     = say("whole site", "全站")
	bySection     = say("These counts cover the whole site.", "以上为全站的数量。").Hint("--view visits gives each section.", "--view visits 可按栏目查看。")
	neverCame     = say("Never came: %s.", "没有来访：%s。")

	sectionColumn   = column{"section", say("Section", "栏目"), 28, everywhere}
	verifiedColumn  = column{"verified", say("Verified", "已验证"), 10, inFiles}
	claimedColumn   = column{"claimed", say("Not verified", "未验证"), 10, inFiles}
	impostorsColumn = column{"impostors", say("Impostors", "冒充者"), 10, inFiles}
	fromColumn      = column{"from", say("From", "起始时间"), 22, inFiles}
	toColumn        = column{"to", say("To", "结束时间"), 22, inFiles}
)

func (d *Document) visitsHeading() string { return d.say(visitsHeading, d.visits.Period()) }

// visitRow is a bot's visits to one section, or to the whole site if section is nil.
type visitRow struct {
	bot     *audit.BotVisits
	section *audit.SectionVisits
}

func (r visitRow) counts() audit.VisitCounts {
	if r.section == nil {
		return r.bot.VisitCounts
	}
	return r.section.VisitCounts
}

func sectionCell(section *audit.SectionVisits) cell {
	switch {
	case section == nil:
		return code("all", wholeSite)
	case section.Path == "":
		return code("other", audit.OtherSections)
	}
	return text(weburl.Readable(section.Path))
}

// visitFields leaves off the screen the kinds of visit that no bot made.
func (d *Document) visitFields() []field[visitRow] {
	fields := []field[visitRow]{
		{botColumn, func(r visitRow) cell { return text(r.bot.Name) }},
		{sectionColumn, func(r visitRow) cell { return sectionCell(r.section) }},
		{hitsColumn, func(r visitRow) cell { return number(r.counts().Total()) }},
	}
	ifAny := func(c column, count func(audit.BotVisits) int) column {
		if slices.ContainsFunc(d.visits.Bots, func(bot audit.BotVisits) bool { return count(bot) > 0 }) {
			return c.also(onScreen)
		}
		return c
	}
	for kind := range audit.VisitKind(audit.VisitKinds) {
		c := ifAny(column{kind.String(), kind.Label(), 12, inFiles}, func(bot audit.BotVisits) int { return bot.VisitCounts[kind] })
		fields = append(fields, field[visitRow]{c, func(r visitRow) cell { return number(r.counts()[kind]) }})
	}
	ofBot := func(c column, count func(audit.BotVisits) int) field[visitRow] {
		return field[visitRow]{c, func(r visitRow) cell {
			if r.section != nil {
				return cell{}
			}
			return number(count(*r.bot))
		}}
	}
	impostors := func(bot audit.BotVisits) int { return bot.Impostors }
	return append(fields,
		ofBot(verifiedColumn, func(bot audit.BotVisits) int { return bot.Verified }),
		ofBot(claimedColumn, func(bot audit.BotVisits) int { return bot.Claimed }),
		ofBot(ifAny(impostorsColumn, impostors), impostors),
		field[visitRow]{fromColumn, func(visitRow) cell { return text(d.visits.From.Format(time.RFC3339)) }},
		field[visitRow]{toColumn, func(visitRow) cell { return text(d.visits.To.Format(time.RFC3339)) }},
	)
}

// visitsSheet has, for each bot, a row for the whole site and then one for each section.
func (d *Document) visitsSheet() *sheet {
	var rows []visitRow
	for i := range d.visits.Bots {
		bot := &d.visits.Bots[i]
		rows = append(rows, visitRow{bot, nil})
		for j := range bot.Sections {
			rows = append(rows, visitRow{bot, &bot.Sections[j]})
		}
	}
	return newSheet(Visits, visitsTitle, slices.Values(rows), d.visitFields())
}

func isAbsent(bot audit.BotVisits) bool { return bot.Total()+bot.Impostors == 0 }

// visitors returns the bots whose name is in the logs.
func (d *Document) visitors() []audit.BotVisits {
	return slices.DeleteFunc(slices.Clone(d.visits.Bots), isAbsent)
}

// absentBots names the others. It is empty if there are none.
func (d *Document) absentBots() string {
	var absent site.BotSet
	for _, bot := range d.visits.Bots {
		if isAbsent(bot) {
			absent = absent.Or(bot.Bots)
		}
	}
	if absent.IsEmpty() {
		return ""
	}
	return d.say(neverCame, d.someBots(absent))
}

// visitsByBot is the summary's table, which has no sections.
func (d *Document) visitsByBot() *sheet {
	var rows []visitRow
	for _, bot := range d.visitors() {
		rows = append(rows, visitRow{bot: &bot})
	}
	return newSheet("", visitsTitle, slices.Values(rows), slices.DeleteFunc(d.visitFields(), func(f field[visitRow]) bool { return f.column == sectionColumn }))
}
