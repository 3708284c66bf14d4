package report

import (
	"cmp"
	"slices"
	"strings"

	"botaudit/audit/lang"
	"botaudit/internal/weburl"
)

// overview is a report in words, in the document's language. Its text is safe to show, but not escaped for any markup.
type overview struct {
	Title    string
	Facts    []fact
	Verdict  verdict
	Leading  []section // these come before the tasks
	Tasks    []task
	Sections []section
}

// fact is a line of a report's heading. Brief, if there is one, takes the place of Value in the terminal.
type fact struct{ Label, Value, Brief string }

// section is a list of remarks. Its ID is one of "list", "incomplete", "changes", "not-checked" and "conditions".
type section struct {
	ID, Title string
	Lines     []string
}

func (o *overview) allSections() []section { return slices.Concat(o.Leading, o.Sections) }

const timeLayout = "2006-01-02 15:04 -07:00"

var (
	auditTitle = say("Crawl and index audit", "抓取与索引审计")
	lintTitle  = say("robots.txt check", "robots.txt 检查")

	urlsFound          = lang.Counted("%d URL found", "%d URLs found", "发现 %d 个网址")
	pageCount          = lang.Counted("%d page", "%d pages", "%d 个网页")
	blockedFileCount   = lang.Counted("%d blocked file", "%d blocked files", "%d 个被屏蔽的文件")
	onlyLoggedCount    = say("%d only in the logs", "%d 个仅见于日志")
	coverageCounts     = say("%s, %d fetched, %d blocked", "%s，已抓取 %d 个，被屏蔽 %d 个")
	coverageForSome    = say("%s for some bot", "%s（对至少一个爬虫）")
	coverageUnprobed   = say("%s (%d not checked)", "%s（%d 个未检查）")
	coverageOfDraft    = say("%s; under a draft robots.txt", "%s；基于 robots.txt 草稿")
	coverageIncomplete = say("%s; incomplete", "%s；审计不完整")
	lineCount          = lang.Counted("%d line", "%d lines", "%d 行")
	chosenBots         = say("%s (%d bots)", "%s（%d 个爬虫）")

	incompleteTitle = say("Why it is incomplete", "不完整的原因")
	uncheckedTitle  = say("Not checked", "未检查的内容")
	conditionsTitle = say("About this run", "关于本次运行")
	filtered        = say("Filters hide some findings.", "筛选条件隐藏了部分问题。").Hint("The exit code counts them all.", "退出码仍按全部问题计算。")
)

func (d *Document) auditOverview() *overview {
	title := auditTitle
	switch {
	case d.audit.LintOnly:
		title = lintTitle
	case d.isInspection():
		title = inspectionTitle
	}
	o := d.frame(title)
	for _, whole := range d.tasks.Tasks {
		o.Tasks = append(o.Tasks, d.taskWithAll(whole))
	}
	if list := d.listSection(); list.Lines != nil {
		o.Sections = slices.Insert(o.Sections, 0, list)
	}
	o.Verdict = d.auditVerdict(o.Tasks)
	return o
}

// frame holds what every report states: the site, date, bots, coverage and what was not checked.
func (d *Document) frame(title *lang.Phrase) *overview {
	a := d.audit
	o := &overview{Title: Plain(d.titleWithDraft(cmp.Or(d.Title, d.say(title)))), Facts: []fact{
		{Label: d.say(siteColumn.label), Value: Plain(d.siteName())},
		{Label: d.say(dateColumn.label), Value: a.Started.Format(timeLayout)},
		{Label: d.say(botsColumn.label), Value: strings.Join(a.BotNames(d.bots), ", "), Brief: d.botsAsChosen()},
		{Label: d.say(coverageColumn.label), Value: d.coverageLine()},
	}}
	conditions, changes := a.Conditions(), d.changesSection()
	if d.isFiltered() {
		conditions = append(conditions, filtered.With())
	}
	if d.isWhatIf() {
		o.Leading, changes = []section{changes}, section{}
	}
	o.Sections = slices.DeleteFunc([]section{
		{"incomplete", d.say(incompleteTitle), d.word(a.Gaps())},
		changes,
		{"not-checked", d.say(uncheckedTitle), d.word(a.Unchecked())},
		{"conditions", d.say(conditionsTitle), d.word(conditions)},
	}, func(s section) bool { return len(s.Lines) == 0 })
	return o
}

// botsAsChosen gives the sets that the user named, where their bots are too many to list.
func (d *Document) botsAsChosen() string {
	const many = 7
	if d.bots.Len() < many || d.bots != d.audit.AllBots() || len(d.audit.Settings.Bots) >= d.bots.Len() {
		return ""
	}
	return Plain(d.say(chosenBots, strings.Join(d.audit.Settings.Bots, ", "), d.bots.Len()))
}

func (d *Document) siteName() string {
	settings := d.audit.Settings
	if settings.Name != "" && settings.Start != "" {
		return settings.Name + " (" + weburl.Readable(settings.Start) + ")"
	}
	return weburl.Readable(settings.SiteName())
}

func (d *Document) coverageLine() string {
	if d.audit.LintOnly {
		return d.say(lineCount, len(d.audit.Files[0].File.Lines))
	}
	c := d.audit.Coverage()
	line := urlsFound.With(c.URLs)
	if c.Pages() < c.URLs {
		line = withDetail.With(line, joinFilled(d.say(listSeparator), d.say(pageCount, c.Pages()), d.ifAny(blockedFileCount, c.Files), d.ifAny(onlyLoggedCount, c.OnlyLogged)))
	}
	line = coverageCounts.With(line, c.Fetched, c.Blocked)
	if len(d.audit.Bots) > 1 && c.Blocked > 0 {
		line = coverageForSome.With(line)
	}
	if c.BlockedNotProbed > 0 {
		line = coverageUnprobed.With(line, c.BlockedNotProbed)
	}
	if d.audit.Settings.Draft != nil {
		line = coverageOfDraft.With(line)
	}
	if !d.audit.Complete() {
		line = coverageIncomplete.With(line)
	}
	return line.In(d.Lang)
}
