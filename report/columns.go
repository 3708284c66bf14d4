package report

import (
	"botaudit/audit"
	"botaudit/audit/lang"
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
	kindColumn         = column{"kind", say("Kind", "类型"), 9, inFiles}
	taskColumn         = column{"task", say("Task", "事项编号"), 8, inFiles}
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
	urlKinds       = [...]cell{
		audit.Page: code("page", say("page", "网页")), audit.BlockedFile: code("file", say("file", "文件")), audit.OnlyLogged: code("logged", say("only in the logs", "仅见于日志")),
	}
	notChecked = say("not checked", "未检查")
	newMark    = say("new", "新增")
)

func (c column) also(use usage) column {
	c.shown |= use
	return c
}
