package report

import (
	"iter"
	"slices"
	"strings"
	"time"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/audit/lang"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// Columns that several sheets have.
var (
	idColumn       = column{"id", say("Code", "代码"), 26, inFiles}
	severityColumn = column{"severity", say("Severity", "严重程度"), 10, inData}
	priorityColumn = column{"priority", say("Priority", "优先级"), 10, inBook | onScreen}
	problemColumn  = column{"problem", say("Problem", "问题"), 36, inFiles}
	urlColumn      = column{"url", say("URL", "网址"), 50, everywhere}
	readableColumn = column{"readable_url", say("Readable URL", "可读网址"), 50, inFiles}
	botColumn      = column{"bot", say("Bot", "爬虫"), 14, everywhere}
	crawlColumn    = column{"crawl", say("Crawl", "抓取"), 10, everywhere}
	groupColumn    = column{"group", say("Group", "规则组"), 14, inFiles}
	lineColumn     = column{"robots_line", say("Line", "行号"), 8, everywhere}
	ruleColumn     = column{"robots_rule", say("robots.txt rule", "robots.txt 规则"), 28, everywhere}
	statusColumn   = column{"status", say("Status", "状态码"), 9, inFiles}
	sitemapColumn  = column{"in_sitemap", say("In sitemap", "在站点地图中"), 13, inFiles}
	messageColumn  = column{"message", say("Why it matters", "说明"), 70, inFiles}
	fixColumn      = column{"fix", say("What to do", "处理建议"), 70, inFiles}
	acceptedColumn = column{"accepted", say("Accepted because", "接受理由"), 24, inFiles}
	newColumn      = column{"new", say("New", "新增"), 8, inBook}

	evidenceColumn    = column{"evidence", say("Evidence", "依据"), 40, inFiles}
	sourceCountColumn = column{"source_count", say("Linking pages", "链接来源数"), 14, inFiles}
	sourcesColumn     = column{"sources", say("Linked from", "链接来源示例"), 50, inFiles}
	anchorColumn      = column{"anchor", say("Link text", "链接文字"), 24, inFiles}
	siteColumn        = column{"site", say("Site", "网站"), 30, csvOnly}
	dateColumn        = column{"date", say("Date", "日期"), 12, csvOnly}
	coverageColumn    = column{"coverage", say("Coverage", "检查范围"), 40, csvOnly}

	indexColumn        = column{"index", say("Index", "索引状态"), 14, inData}
	outcomeColumn      = column{"outcome", say("Outcome", "结果"), 16, inBook | onScreen}
	directivesColumn   = column{"directives", say("Directives", "指令"), 24, everywhere}
	hiddenColumn       = column{"hidden_directives", say("Hidden directives", "被屏蔽的指令"), 20, inFiles}
	hiddenSeenColumn   = column{"hidden_checked", say("Hidden directives checked", "被屏蔽指令的检查日期"), 22, inBook}
	targetColumn       = column{"target", say("Redirect or canonical", "重定向或规范网址"), 40, inFiles}
	reachableColumn    = column{"reachable", say("Reachable", "可到达"), 12, inFiles}
	inlinksColumn      = column{"inlinks", say("Inlinks", "内链数"), 10, inFiles}
	fetchedAsColumn    = column{"fetched_as", say("Fetched as", "抓取身份"), 16, everywhere}
	titleColumn        = column{"title", say("Title", "标题"), 40, inFiles}
	depthColumn        = column{"depth", say("Depth", "深度"), 9, inFiles}
	hiddenStatusColumn = column{"hidden_status", say("Hidden status", "被屏蔽网址的状态码"), 14, inFiles}
	inListColumn       = column{"in_list", say("In the list", "在列表中"), 12, inFiles}
	noteColumn         = column{"note", say("Note", "备注"), 50, inFiles}

	changeColumn   = column{"change", say("Change", "变化"), 14, everywhere}
	beforeColumn   = column{"before", say("Before", "之前"), 14, everywhere}
	afterColumn    = column{"after", say("After", "之后"), 14, everywhere}
	countColumn    = column{"count", say("Count", "数量"), 9, everywhere}
	botsColumn     = column{"bots", say("Bots", "爬虫"), 18, inFiles}
	examplesColumn = column{"examples", say("Examples", "示例"), 50, inFiles}

	summaryTitle  = say("Summary", "摘要")
	findingsTitle = say("Findings", "问题明细")
	urlsTitle     = say("URLs", "网址")
	changesTitle  = say("Changes", "变化")
	flipsTitle    = say("Changed URLs", "状态变化的网址")

	severityLabels = map[audit.Severity]*lang.Phrase{audit.Error: say("error", "错误"), audit.Warning: say("warning", "警告"), audit.Notice: say("notice", "提示")}
	notChecked     = say("not checked", "未检查")
	newMark        = say("new", "新增")
)

func (c column) also(use usage) column {
	c.shown |= use
	return c
}

func (d *Document) priority(severity audit.Severity) cell {
	if severity == 0 {
		return cell{}
	}
	return cell{kind: textCell, text: d.say(severityLabels[severity]), severity: severity}
}

// findingRow is a finding for one bot, or for all when bot is negative.
type findingRow struct {
	*audit.Finding
	bot    int
	change diff.Change
}

// perBot yields a row for each bot of each finding, or one if it holds for all of several.
func (d *Document) perBot(findings []*audit.Finding, change diff.Change) iter.Seq[findingRow] {
	return func(yield func(findingRow) bool) {
		for _, f := range findings {
			if f.Bots.IsEmpty() || f.Bots == d.audit.AllBots() && d.bots.Len() > 1 {
				if !yield(findingRow{f, -1, change}) {
					return
				}
				continue
			}
			for bot := range f.Bots.And(d.bots).All() {
				if !yield(findingRow{f, bot, change}) {
					return
				}
			}
		}
	}
}

func (d *Document) botNames() func(bot int) cell {
	names := d.audit.BotNames(d.audit.AllBots())
	return func(bot int) cell {
		if bot < 0 {
			return cell{}
		}
		return text(names[bot])
	}
}

func (d *Document) findingFields() []field[findingRow] {
	botName := d.botNames()
	sources := func(r findingRow) *audit.Sources {
		if r.Sources == nil {
			return &audit.Sources{}
		}
		return r.Sources
	}
	return []field[findingRow]{
		{priorityColumn, func(r findingRow) cell { return d.priority(r.Severity) }},
		{problemColumn, func(r findingRow) cell { return text(d.say(r.Check.Title)) }},
		{urlColumn, func(r findingRow) cell { return text(r.URL) }},
		{readableColumn, func(r findingRow) cell { return text(weburl.Readable(r.URL)) }},
		{botColumn, func(r findingRow) cell { return botName(r.bot) }},
		{lineColumn, func(r findingRow) cell { return lineNumber(r.Rule) }},
		{ruleColumn, func(r findingRow) cell { return lineText(r.Rule) }},
		{evidenceColumn, func(r findingRow) cell { return text(r.Evidence) }},
		{sourceCountColumn, func(r findingRow) cell { return d.ofCrawl(number(sources(r).Count)) }},
		{sourcesColumn, func(r findingRow) cell { return cell{kind: listCell, list: sources(r).Sample} }},
		{anchorColumn, func(r findingRow) cell { return text(sources(r).Anchor) }},
		{messageColumn, func(r findingRow) cell { return text(r.Message(d.Lang)) }},
		{fixColumn, func(r findingRow) cell { return text(r.Fix(d.Lang)) }},
		{acceptedColumn, func(r findingRow) cell { return acceptance(r.Accepted) }},
		{idColumn, func(r findingRow) cell { return text(r.Check.ID) }},
		{severityColumn, func(r findingRow) cell { return text(r.Severity.String()) }},
	}
}

func acceptance(accepted *site.Acceptance) cell {
	if accepted == nil {
		return cell{}
	}
	return text(accepted.Reason)
}

func (d *Document) findingsSheet() *sheet {
	a := d.audit
	date, coverage := a.Started.Format(time.DateOnly), d.coverageLine()
	return newSheet(Findings, findingsTitle, d.perBot(d.findings, ""), append(d.findingFields(), []field[findingRow]{
		{statusColumn, func(r findingRow) cell { return positive(a.Status(r.Finding)) }},
		{sitemapColumn, func(r findingRow) cell { return d.ofCrawl(flag(a.InSitemap(r.Finding))) }},
		{newColumn, func(r findingRow) cell {
			if !r.New {
				return cell{}
			}
			return text(d.say(newMark))
		}},
		{siteColumn, func(findingRow) cell { return text(a.Settings.SiteName()) }},
		{dateColumn, func(findingRow) cell { return text(date) }},
		{coverageColumn, func(findingRow) cell { return text(coverage) }},
	}...))
}

var changeKinds = []diff.Change{diff.New, diff.Fixed, diff.NotRechecked}

func (d *Document) changesSheet() *sheet {
	rows := func(yield func(findingRow) bool) {
		for _, kind := range changeKinds {
			for row := range d.perBot(d.changed(kind), kind) {
				if !yield(row) {
					return
				}
			}
		}
	}
	change := field[findingRow]{changeColumn, func(r findingRow) cell { return code(string(r.change), changeLabels[r.change]) }}
	return newSheet(Changes, changesTitle, rows, slices.Insert(d.findingFields(), 0, change))
}

func (d *Document) outcomeLabels() (labels [audit.IndexStates]string) {
	for state := range labels {
		labels[state] = audit.IndexState(state).Label().In(d.Lang)
	}
	return labels
}

func (d *Document) urlsSheet() *sheet {
	return newSheet(URLs, urlsTitle, d.audit.URLs(d.bots), d.urlFields())
}

// ofCrawl gives a cell that only a crawl can fill, since an inspection sees no links and no sitemaps.
func (d *Document) ofCrawl(c cell) cell {
	if d.isInspection() {
		return cell{}
	}
	return c
}

func (d *Document) urlFields() []field[*audit.Verdict] {
	botName, outcomes := d.botNames(), d.outcomeLabels()
	today, unchecked := d.audit.Started.Format(time.DateOnly), d.say(notChecked)
	return append([]field[*audit.Verdict]{
		{urlColumn, func(v *audit.Verdict) cell { return text(v.URL) }},
		{readableColumn, func(v *audit.Verdict) cell { return text(weburl.Readable(v.URL)) }},
		{botColumn, func(v *audit.Verdict) cell { return botName(v.Bot) }},
		{outcomeColumn, func(v *audit.Verdict) cell { return text(outcomes[v.Index]) }},
		{column{crawlColumn.key, crawlColumn.label, 0, inData}, func(v *audit.Verdict) cell { return text(string(v.Crawl)) }},
		{groupColumn, func(v *audit.Verdict) cell { return text(v.Group) }},
		{lineColumn, func(v *audit.Verdict) cell { return lineNumber(v.Rule) }},
		{ruleColumn, func(v *audit.Verdict) cell { return lineText(v.Rule) }},
		{statusColumn.also(onScreen), func(v *audit.Verdict) cell { return positive(v.Status) }},
		{indexColumn, func(v *audit.Verdict) cell { return text(v.Index.String()) }},
		{directivesColumn, func(v *audit.Verdict) cell { return list(v.Directives) }},
		{hiddenColumn, func(v *audit.Verdict) cell { return list(v.Hidden) }},
		// A spreadsheet cannot tell an empty list from none, so this column does.
		{hiddenSeenColumn, func(v *audit.Verdict) cell {
			switch {
			case v.Crawl != audit.Blocked:
				return cell{}
			case v.Hidden == nil:
				return text(unchecked)
			case v.HiddenSeen.IsZero():
				return text(today)
			}
			return text(v.HiddenSeen.Format(time.DateOnly))
		}},
		{targetColumn, func(v *audit.Verdict) cell { return text(v.Target) }},
		{reachableColumn, func(v *audit.Verdict) cell { return d.ofCrawl(flag(v.Reachable)) }},
		{inlinksColumn, func(v *audit.Verdict) cell { return d.ofCrawl(number(v.Inlinks)) }},
		{sitemapColumn, func(v *audit.Verdict) cell { return d.ofCrawl(flag(v.InSitemap)) }},
		{noteColumn, func(v *audit.Verdict) cell { return text(v.Note.In(d.Lang)) }},
		{fetchedAsColumn, func(v *audit.Verdict) cell { return text(v.FetchedAs) }},
		{titleColumn, func(v *audit.Verdict) cell { return text(v.Title) }},
		{depthColumn, func(v *audit.Verdict) cell {
			if depth := d.audit.Depth(v.ID, v.Bot); depth != audit.NoDepth {
				return number(depth)
			}
			return cell{}
		}},
		{hiddenStatusColumn, func(v *audit.Verdict) cell { return positive(v.HiddenStatus) }},
		{inListColumn, func(v *audit.Verdict) cell { return flag(v.InList) }},
	}, d.hitFields()...)
}

type flipRow struct {
	*diff.Flip
	url string
	bot int
}

func (d *Document) flipsSheet() *sheet {
	botName := d.botNames()
	rows := func(yield func(flipRow) bool) {
		for _, flip := range d.diff.Flips {
			for _, url := range flip.URLs {
				for bot := range flip.Bots.And(d.bots).All() {
					if !yield(flipRow{flip, url, bot}) {
						return
					}
				}
			}
		}
	}
	return newSheet(Flips, flipsTitle, rows, []field[flipRow]{
		{urlColumn, func(r flipRow) cell { return text(r.url) }},
		{readableColumn, func(r flipRow) cell { return text(weburl.Readable(r.url)) }},
		{botColumn, func(r flipRow) cell { return botName(r.bot) }},
		{beforeColumn, func(r flipRow) cell { return code(r.From.String(), r.From.Label()) }},
		{afterColumn, func(r flipRow) cell { return code(r.To.String(), r.To.Label()) }},
		{lineColumn, func(r flipRow) cell { return lineNumber(r.Rule) }},
		{ruleColumn, func(r flipRow) cell { return lineText(r.Rule) }},
	})
}

// summarySheet has a row for each task, and then rows about the run, since a CSV has no other place for them.
func (d *Document) summarySheet() *sheet {
	o := d.overview
	rows := slices.Clone(o.Tasks)
	about := func(id, title string, messages ...string) {
		for _, message := range messages {
			rows = append(rows, task{ID: id, Title: title, Message: message})
		}
	}
	about("verdict", d.say(verdictLabel), o.Verdict)
	for _, fact := range o.Facts {
		about("run", fact.Label, fact.Value)
	}
	for _, section := range o.Sections {
		about(section.ID, section.Title, section.Lines...)
	}
	return newSheet(Summary, summaryTitle, slices.Values(rows), []field[task]{
		{priorityColumn, func(t task) cell {
			if t.Settled { // so that what is fixed does not look urgent
				return text(d.priority(t.Severity).text + " · " + t.Status)
			}
			return d.priority(t.Severity)
		}},
		{problemColumn.also(onScreen), func(t task) cell { return text(t.Title) }},
		{countColumn, func(t task) cell { return positive(t.Count) }},
		{botsColumn, func(t task) cell { return list(t.Bots) }},
		{lineColumn, func(t task) cell { return lineNumber(t.Rule) }},
		{ruleColumn, func(t task) cell { return lineText(t.Rule) }},
		{messageColumn, func(t task) cell { return text(joinFilled("\n", t.Message, t.Also)) }},
		{fixColumn, func(t task) cell { return text(t.Advice()) }},
		{examplesColumn, func(t task) cell { return text(strings.Join(t.Examples, "\n")) }},
		{changeColumn, func(t task) cell { return text(t.Status) }},
		{idColumn, func(t task) cell { return text(t.ID) }},
		{severityColumn, func(t task) cell { return text(t.Severity.String()) }},
	})
}
