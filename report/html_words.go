package report

import "botaudit/audit/lang"

// pageWords are the phrases that the templates ask for by name.
var pageWords = map[string]*lang.Phrase{
	"number": say("%d", "%d"), "fix": fixColumn.label, "why": messageColumn.label, "changes": changesTitle, "urls": urlsTitle,
	"date": dateColumn.label, "findings": say("Findings", "问题"), "pagesRead": say("Pages read", "已读取的网页"), "errors": errorsColumn.label, "warnings": warningsColumn.label,
	"outcome": outcomeColumn.label, "bot": botColumn.label, "more": moreThanThis, "visits": visitsTitle, "section": sectionColumn.label,
	"hits": hitsColumn.label, "about": conditionsTitle,
	"tasks":       say("What to do, by priority", "按优先级排列的处理事项"),
	"inAll":       say("In all:", "共计："),
	"moreAlike":   lang.Counted("%d more task of this kind", "%d more tasks of this kind", "另有 %d 项同类事项"),
	"briefTasks":  say("The remaining tasks, in brief. The XLSX and CSV reports have the advice for each.", "其余事项从简列出。XLSX 和 CSV 报告包含每一项的处理建议。"),
	"tasksLeft":   lang.Counted("%d more task is only in those reports.", "%d more tasks are only in those reports.", "另有 %d 项仅见于这些报告。"),
	"seeFile":     say("See it in robots.txt", "在 robots.txt 中查看"),
	"outcomes":    say("Pages by outcome", "各结果的网页数"),
	"bySection":   say("By section", "按栏目查看"),
	"trend":       say("Trend", "趋势"),
	"contents":    say("Contents", "目录"),
	"robotsDiff":  say("The change to robots.txt", "robots.txt 的改动"),
	"robotsHelp":  say("Beside each rule: the URLs found in this run that it decides, for any of the bots.", "每条规则旁列出本次运行中由它决定的网址数（针对任一爬虫）。"),
	"emptyFile":   say("There are no lines to show.", "没有可显示的内容。"),
	"skipped":     lang.Counted("%d line left out", "%d lines left out", "省略 %d 行"),
	"search":      say("Search", "搜索"),
	"searchHint":  say("An address, or any word below", "网址或下表中的任意文字"),
	"show":        say("Task or rule", "事项或规则"),
	"all":         say("All", "全部"),
	"botsDiffer":  say("Bots differ", "各爬虫结果不同"),
	"previous":    say("Previous", "上一页"),
	"next":        say("Next", "下一页"),
	"close":       say("Close", "关闭"),
	"needsScript": say("This table needs JavaScript. The CSV and XLSX reports hold the same rows.", "此表格需要 JavaScript。CSV 和 XLSX 报告包含相同的数据。"),
}

func (d *Document) sayByName(name string, args ...any) string { return d.say(pageWords[name], args...) }

// scriptWords are those that the page's script asks for. It puts values in place of {0}, {1} and {2}.
var scriptWords = map[string]*lang.Phrase{
	"url": urlColumn.label, "inlinks": inlinksColumn.label, "sitemap": sitemapColumn.label, "depth": depthColumn.label,
	"visits": hitsColumn.label, "yes": yes, "no": no, "fix": fixColumn.label, "noHits": noHits,
	"q": pageWords["search"], "bot": botColumn.label, "outcome": outcomeColumn.label, "kind": kindColumn.label,
	"given":       fromListLabel,
	"page":        say("pages only", "仅网页"),
	"filter":      say("{0}: {1}", "{0}：{1}"),
	"remove":      say("Remove this filter", "移除此筛选条件"),
	"reset":       say("Show all", "显示全部"),
	"range":       say("{0}–{1} of {2}", "第 {0}–{1} 行，共 {2} 行"),
	"rangeOfCut":  say("{0} in this file; {1} in all", "{0}（本文件）；总计 {1} 行"),
	"noMatch":     say("No URL matches.", "没有符合条件的网址。"),
	"noneInFile":  say("None", "没有记录"),
	"printCut":    say("This list shows {0} of {1}. The XLSX and CSV reports have them all.", "此列表只列出 {1} 项中的 {0} 项。XLSX 和 CSV 报告包含全部内容。"),
	"linkedFrom":  say("linked from {0}", "链接来源：{0}"),
	"andMore":     say("and {0} more", "另有 {0} 项"),
	"openPage":    say("Open the page", "打开该网页"),
	"notInFile":   say("This URL is not in this file.", "本文件中没有该网址。"),
	"problems":    say("Problems", "问题"),
	"forBots":     say("for {0}", "爬虫：{0}"),
	"task":        say("Task {0}", "第 {0} 项"),
	"served":      say("What each bot was served", "各爬虫得到的响应"),
	"logs":        say("Visits in the access logs", "访问日志中的记录"),
	"linking":     say("Pages that link to it ({0})", "链接到它的网页（{0}）"),
	"referring":   say("Other pages that name it ({0})", "提到它的其他网页（{0}）"),
	"linksCut":    say("Not in this file: {0}.", "另有 {0} 个未列入本文件。"),
	"linksExport": say("The links sheet of the XLSX report has them all.", "XLSX 报告的“链接”工作表包含全部内容。"),
	"unread":      say("on a page that the bots do not read", "位于爬虫不会读取的网页上"),
	"showAll":     say("Show all {0}", "显示全部 {0} 个"),
}
