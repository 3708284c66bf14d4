package report

import (
	"slices"

	"botaudit/audit/lang"
)

var (
	firstStep   = say("First, %s (task %d, %s).", "请先%s（第 %d 项，%s）。")
	dealWith    = say("deal with “%s”", "处理“%s”")
	correctFile = say("correct robots.txt", "更正 robots.txt")
)

// firstStep says what the most urgent task asks for. It is empty if no task is urgent.
func (d *Document) firstStep(tasks []task) string {
	at := slices.IndexFunc(tasks, task.isUrgent)
	if at < 0 {
		return ""
	}
	t := tasks[at]
	step := dealWith.With(t.Title)
	if phrase := stepsByCheck[t.ID]; phrase != nil {
		step = phrase.With()
	} else if t.cause.Check.AboutRobotsFile() && !d.audit.LintOnly {
		step = correctFile.With()
	}
	return d.say(firstStep, step, t.Number, t.Extent)
}

var (
	cleanSitemap      = say("make the sitemap list each page under its final address", "让站点地图只列出各网页的最终网址")
	correctCanonicals = say("correct the canonical tags that send search engines to the wrong page", "更正把搜索引擎引向错误网页的规范标记")
	correctAlternates = say("correct the links between language versions", "更正各语言版本之间的链接")
	correctOldURLs    = say("redirect each old URL permanently to its new page", "把每个旧网址永久重定向到对应的新网页")
	correctTags       = say("correct the robots tags that do not say what was meant", "更正未能表达本意的 robots 标记")
	correctScripts    = say("stop scripts from changing what search engines are told", "避免脚本改变给搜索引擎的指令")
	showContent       = say("put content in the pages that look empty to bots", "让爬虫看来是空白的网页带上内容")
	linkPages         = say("link to the pages that bots cannot find", "为爬虫找不到的网页添加链接")
	narrowRule        = say("check the robots.txt rule that does not block what it seems to", "检查实际效果与字面不符的 robots.txt 规则")
)

// stepsByCheck says in an owner's words what each check's errors and warnings ask for. The task has the whole advice.
var stepsByCheck = map[string]*lang.Phrase{
	"auditor-refused":    say("find out why the site refused the audit", "查明网站为何拒绝了审计请求"),
	"site-blocked":       say("check the robots.txt rule that closes the whole site", "检查屏蔽整个网站的 robots.txt 规则"),
	"start-page-noindex": say("check the noindex that keeps the start page out of search", "检查使起始网页无法被收录的 noindex"),
	"bot-refused":        say("find out why the server refuses a bot that robots.txt lets in", "查明服务器为何拒绝 robots.txt 允许的爬虫"),
	"served-differently": say("find out why bots are told different things", "查明各爬虫为何得到不同的指令"),
	"robots-unreachable": say("make robots.txt load", "让 robots.txt 能够正常访问"),
	"robots-misplaced":   say("move robots.txt to the root of the site", "把 robots.txt 移到网站根目录"),

	"must-index-violated":     say("open the pages that must be in search", "开放必须被收录的网页"),
	"must-not-index-violated": say("close the pages that must stay out of search", "排除不应被收录的网页"),
	"expectation-unmatched":   say("correct the list of pages that must or must not be in search", "更正必须收录或不应收录的网页清单"),
	"remove-at-launch":        say("plan to remove staging's noindex at launch", "安排在上线时移除预发布站点的 noindex"),
	"staging-url-leaked":      say("replace the addresses that still point to staging", "替换仍指向预发布站点的网址"),

	"redirect-missing": correctOldURLs, "redirect-wrong-target": correctOldURLs, "redirect-to-broken": correctOldURLs, "redirect-to-noindex": correctOldURLs,
	"redirect-temporary": correctOldURLs, "redirect-to-home": correctOldURLs, "redirect-to-canonicalized": correctOldURLs,
	"redirect-blocked": say("let bots see the redirects that robots.txt hides", "让爬虫看到被 robots.txt 挡住的重定向"),

	"noindex-behind-disallow": say("review the pages whose noindex is hidden by robots.txt", "处理 noindex 被 robots.txt 挡住的网页"),
	"blocked-but-linked":      say("decide whether the blocked pages that the site links to should be in search", "确定有链接指向却被屏蔽的网页是否应被收录"),
	"blocked-resource":        say("let bots fetch the files that pages need", "允许爬虫抓取网页所需的文件"),

	"blocked-in-sitemap":  say("open the blocked pages that the sitemap lists, or take them out of it", "开放站点地图中被屏蔽的网页，或将它们移出站点地图"),
	"noindex-in-sitemap":  say("decide whether the sitemap's noindex pages should be in search", "确定站点地图中带有 noindex 的网页是否应被收录"),
	"redirect-in-sitemap": cleanSitemap, "canonicalized-in-sitemap": cleanSitemap,
	"sitemap-invalid":     say("repair the sitemap", "修复站点地图"),
	"sitemap-foreign-url": say("correct the sitemap's addresses on other sites", "更正站点地图中属于其他网站的网址"),

	"canonical-to-home": correctCanonicals, "canonical-to-broken": correctCanonicals, "canonical-to-redirect": correctCanonicals, "canonical-chain": correctCanonicals,
	"canonical-to-other-site": correctCanonicals, "canonical-to-blocked": correctCanonicals, "canonical-to-noindex": correctCanonicals,
	"canonical-ignored":      say("correct the canonical tags that Google ignores", "更正被 Google 忽略的规范标记"),
	"noindex-with-canonical": say("choose between noindex and canonical where a page has both", "在同时带有 noindex 和规范标记的网页上二选一"),
	"hreflang-to-blocked":    correctAlternates, "hreflang-to-noindex": correctAlternates,
	"redirect-to-blocked": say("correct the redirects that end at a blocked page", "更正指向被屏蔽网页的重定向"),

	"exposed-by-named-group": narrowRule, "prefix-overreach": narrowRule, "case-mismatch": narrowRule,
	"conflicting-directives": correctTags, "directive-invalid": correctTags, "directive-misplaced": correctTags,
	"page-expired":    say("check the pages whose end date has passed", "检查已过期的网页"),
	"js-adds-noindex": correctScripts, "js-removes-noindex": correctScripts, "js-changes-canonical": correctScripts,
	"empty-after-rendering": showContent, "empty-without-javascript": showContent,
	"resource-too-large":  say("split the files that are too large for bots to load", "拆分大到爬虫无法加载的文件"),
	"only-via-javascript": linkPages, "only-via-blocked": linkPages, "only-via-nofollow": linkPages,

	"broken-link":        say("repair the broken links", "修复失效的链接"),
	"redirect-loop":      say("end the redirects that go round in a loop", "消除循环重定向"),
	"redirect-chain":     say("shorten the chains of redirects", "缩短重定向链"),
	"charset-undeclared": say("declare the pages' character encoding", "声明网页的字符编码"),
	"page-too-large":     say("shrink the pages that are too large for bots to read", "缩小大到爬虫读不完的网页"),
	"soft-404":           say("make missing pages answer that they are missing", "让不存在的网页返回 404"),
	"crawl-trap":         say("stop the links that make new URLs without end", "处理不断生成新网址的链接"),

	"bot-fetched-blocked": say("look into the bot that fetches what robots.txt forbids", "查看抓取了被屏蔽网址的爬虫"),
	"bot-stopped-coming":  say("find out why a search bot has stopped coming", "查明搜索爬虫为何不再来访"),
	"bot-got-errors":      say("find out why the real bot gets errors", "查明真实爬虫为何收到错误"),
}
