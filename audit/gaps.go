package audit

import (
	"botaudit/audit/lang"
	"botaudit/site"
)

var incompleteNotes = map[site.IncompleteReason]*lang.Phrase{
	site.MaxURLs: say("The crawl stopped at its limit of URLs.", "抓取在达到网址数量上限后停止。").
		Hint("Raise --max-urls and add --resume to go on.", "可调高 --max-urls 并加上 --resume 继续。"),
	site.MaxKnownURLs: say("The site links to more URLs than a crawl can hold.", "网站链接的网址数量超出单次抓取的容量。").
		Hint("Narrow it with --include or --exclude.", "请用 --include 或 --exclude 缩小范围。"),
	site.Damaged: say("A part of the stored run is missing.", "已存储的运行记录有部分缺失。"),
	site.MaxDepth: say("Pages past the crawl's limit of depth were not checked.", "超过抓取深度上限的网页未被检查。").
		Hint("--max-depth sets it.", "该上限由 --max-depth 设置。"),
	site.Deadline: say("The crawl stopped at its time limit.", "抓取在达到时间上限后停止。").
		Hint("--deadline sets it; add --resume to go on.", "该上限由 --deadline 设置；加上 --resume 可继续。"),
	site.Interrupted: say("The crawl was interrupted.", "抓取被中断。").Hint("Run the same command with --resume to go on.", "在同一命令后加上 --resume 可继续。"),
	site.Throttled: say("The site kept throttling the crawl, so it stopped.", "网站持续限流，抓取已停止。").
		Hint("Go on later with --resume and a lower --rate.", "请稍后用 --resume 和更低的 --rate 继续。"),
	site.RobotsUnreachable:      say("robots.txt could not be fetched, so no page was requested.", "无法获取 robots.txt，因此没有请求任何网页。"),
	site.OtherRobotsUnreachable: say("The robots.txt of one of the site's other origins could not be fetched, so its pages were not requested.", "网站另一个源的 robots.txt 无法获取，因此未请求该源上的网页。"),
	site.StartPageFailed:        say("The start URL does not lead to a page.", "起始网址没有通向任何网页。"),
	site.StartPageRefused:       say("A login, firewall or throttle refused the start page.", "起始网页被登录页、防火墙或限流拦截。"),
	site.SetupFailed:            say("The audit could not start with its settings.", "审计无法按当前设置启动。"),
	site.LoginRedirects: say("Nearly all pages redirect to a login page.", "几乎所有网页都重定向到登录页。").
		Hint("Give or renew --cookie, --header or --basic-auth, or leave those URLs out with --exclude.", "请提供或更新 --cookie、--header 或 --basic-auth，或用 --exclude 排除这些网址。"),
	site.FailedPages: say("Too many pages failed for the result to stand for the site.", "失败的网页过多，结果不能代表整个网站。"),
	site.CredentialsMissing: say("The run was made with credentials, so it was not resumed without them.", "该次运行使用了凭据，缺少凭据时不会继续。").
		Hint("Add --resume and the same --cookie, --header or --basic-auth.", "请同时加上 --resume 和原来的 --cookie、--header 或 --basic-auth。"),
	site.StartPageNotHTML: say("The start URL does not answer with HTML, and no web page was found. Start from a page of the site.", "起始网址返回的不是 HTML，也没有发现任何网页。请从网站的某个网页开始。"),
	site.NothingIncluded: say("The patterns that narrow the audit leave none of the URLs that were found.", "限定审计范围的模式排除了所有已发现的网址。").
		Hint("Correct --include and --exclude, or start from a page that they cover.", "请更正 --include 和 --exclude，或从它们包含的网页开始。"),
	site.SiteWentDown: say("The site stopped answering part way: pages that it had served now fail or are refused.", "网站中途停止响应：此前正常的网页现在失败或被拒绝。").
		Hint("Add --resume once it is back.", "请在网站恢复后加上 --resume 继续。"),
	site.StandInPage: say("One page answered where the site's own pages were expected, as a maintenance, firewall or login page does. If it is the site's only page, answer 404 for other URLs, or list it alone in a sitemap.", "本应是网站各自网页的地方返回了同一个网页，维护页、防火墙页或登录页都会如此。若整个网站只有这一页，请对其他网址返回 404，或在站点地图中只列出这一页。").
		Hint("Add --resume once the site is back or lets the audit in.", "请在网站恢复或放行审计后加上 --resume 继续。"),
	site.UnrenderedShell: say("The site's pages are empty until their scripts run, so their links and tags were not seen.", "网站的网页在脚本执行前没有内容，因此未能看到其链接和标记。").
		Hint("Add --render.", "请加上 --render。"),
	site.ListUnchecked: say("Some of the given URLs could not be checked.", "部分给定网址未能检查。").
		Hint("Their rows in --view inspected say why; --exclude leaves a URL out.", "原因见 --view inspected 中的对应行；可用 --exclude 排除网址。"),
	site.LoginExpired: say("The login ran out part way: pages that had been served now ask for it.", "登录状态中途失效：此前正常的网页现在要求登录。").
		Hint("Renew --cookie, --header or --basic-auth, and add --resume.", "请更新 --cookie、--header 或 --basic-auth，并加上 --resume 继续。"),
}

// Gaps says why the run is incomplete. It is empty for a complete one.
func (a *Audit) Gaps() (gaps []lang.Text) {
	for _, reason := range a.Summary.Incomplete {
		gaps = append(gaps, incompleteNotes[reason].With())
	}
	return gaps
}
