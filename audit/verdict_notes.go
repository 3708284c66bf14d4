package audit

import (
	"botaudit/audit/lang"
	"botaudit/internal/graph"
	"botaudit/site"
)

var (
	noteFailed        = say("request failed: %s", "请求失败：%s")
	noteRefused       = say("not checked: a login, firewall or throttle answered", "未检查：请求被登录页、防火墙或限流拦截")
	noteStandIn       = say("not checked: another page, such as a maintenance or login page, answered in its place", "未检查：维护页、登录页等其他网页代替它作出了响应")
	noteShell         = say("not checked: an empty app shell", "未检查：空的应用外壳").Hint("--render runs its scripts", "可用 --render 执行其脚本")
	noteEmpty         = say("the page has next to no content for this bot", "该网页对此爬虫几乎没有内容")
	noteUnfilled      = say("empty until its scripts run, and they were not run", "脚本执行前网页为空，而本次未执行脚本")
	noteSoft404       = say("soft 404: the page is missing or empty in spite of its status", "软 404：状态码表示成功，但网页不存在或为空")
	noteSingledOut    = say("not checked: the server refuses this bot, but serves others", "未检查：服务器拒绝该爬虫，但允许其他访问者")
	noteOutsideFolder = say("not checked: not under the folder's base URL", "未检查：不在该目录的基础网址之下")
	noteProxied       = say("not checked: a rule of the host passes this URL to another server", "未检查：主机的规则将该网址转交给其他服务器")
	noteCarriedOver   = say("not requested; directives as seen on %s", "未请求；指令取自 %s 的记录")
	noteExcluded      = say("not checked: left out on purpose", "未检查：被有意排除").Hint("see --include and --exclude", "参见 --include 和 --exclude")
	noteNotRendered   = say("not rendered: %s", "未渲染：%s")
	noteNoRobots      = say("not checked: robots.txt could not be read", "未检查：无法读取 robots.txt")
	noteOtherHost     = say("not checked: only other bots were sent to this host", "未检查：只有其他爬虫被重定向到该主机")
	noteOffLimits     = say("not checked: on a host that this run may not request", "未检查：位于本次运行不能请求的主机上")
	noteResource      = say("a script, stylesheet, image or feed; not requested", "脚本、样式表、图片或订阅源；未请求")
	noteBehindRule    = say("not checked for a hidden noindex", "未检查是否藏有 noindex").Hint("--probe-blocked checks it", "可用 --probe-blocked 检查")
	noteKeptOut       = say("not checked: the server kept this bot out at the start", "未检查：服务器在起始处就拒绝了该爬虫")
	noteNoFetcher     = say("not checked: the crawler that fetches for this token is blocked", "未检查：为该令牌抓取网页的爬虫已被屏蔽")
	noteUnreached     = say("not checked: no link that the bot follows leads here", "未检查：没有可跟踪的链接指向此网址")
	noteNeedsFetch    = say("not checked: not fetched in this run", "未检查：本次运行未抓取")
	noteBlanket       = say("not checked: a noindex of its own would be part of staging's blanket tag", "未检查：该网页自身的 noindex 可能已并入预发布站点的全站标记")
	skipNotes         = map[site.SkipReason]*lang.Phrase{
		site.Trapped: say("not checked: part of an endless URL space", "未检查：属于无限网址空间"),
		site.Action:  say("not checked: looks like an action, such as logging out", "未检查：疑似操作类网址（如退出登录）"),
		site.OverProbeLimit: say("not checked: past the limit on looking behind the rules", "未检查：超出查看被屏蔽内容的上限").
			Hint("--probe-limit sets it", "该上限由 --probe-limit 设置"),
	}
)

// noteOn says why something was not checked, or what failed. It takes the zero answer for a bot that has none.
func (v *view) noteOn(row Verdict, answer graph.Answer) lang.Text {
	switch {
	case answer.Properties == nil || answer.Fetch.CarriedOver && row.Crawl != Blocked:
		return v.whyNotRequested(row).With()
	case answer.Fetch.CarriedOver:
		return noteCarriedOver.With(day(answer.Fetch.At.Time()))
	case isNotRendered(answer, row.Bot):
		return noteNotRendered.With(WordFailure(answer.RenderError))
	case answer.Barrier == site.StandIn:
		return noteStandIn.With()
	case row.Index == Unknown && v.shells[row.ID].Has(row.Bot):
		return noteShell.With()
	case v.soft404s[row.ID].Has(row.Bot):
		return noteSoft404.With()
	case row.Index == Unknown && row.Crawl == Allowed && answer.HasContent() && v.BlanketMayHideNoindex(answer.Properties, row.Bot):
		return noteBlanket.With()
	case (answer.EmptyRaw || answer.EmptyRendered) && v.emptyFor(row.ID, answer).Has(row.Bot):
		return noteEmpty.With()
	case answer.EmptyRaw && row.Index == Indexable && !v.Run.Settings.Render:
		return noteUnfilled.With()
	case answer.Served():
		return lang.Text{}
	case v.singledOut[row.ID].Has(row.Bot):
		return noteSingledOut.With()
	case answer.Refused():
		return noteRefused.With()
	case answer.Error == site.ErrorOutsideFolder:
		return noteOutsideFolder.With()
	case answer.Error == site.ErrorProxied:
		return noteProxied.With()
	case answer.Error != "", answer.Failed() && row.Crawl == Blocked:
		return noteFailed.With(WordFailure(describeAnswer(answer.Properties)))
	}
	return lang.Text{}
}

func (v *view) whyNotRequested(row Verdict) *lang.Phrase {
	skipped := v.Skipped(row.ID)
	switch {
	case v.isPage(row.ID) && v.Excludes(row.URL):
		return noteExcluded
	case skipped != site.NotSkipped && (v.known.Get(row.ID).Has(row.Bot) && (skipped != site.OverProbeLimit || row.Crawl == Blocked)):
		return skipNotes[skipped]
	case v.isOnlyLogged(row.ID):
		return noteOnlyLogged
	case row.Crawl == CrawlUnknown && v.InScope(row.URL) && !v.CoveredFor(row.URL).Has(row.Bot):
		return noteOtherHost
	case row.Crawl == CrawlUnknown && v.isOffLimits(row.URL):
		return noteOffLimits
	case row.Crawl == CrawlUnknown:
		return noteNoRobots
	case !v.isPage(row.ID):
		return noteResource
	case v.keptOut.Has(row.Bot):
		return noteKeptOut
	case row.Crawl == Blocked:
		return noteBehindRule
	case !v.MayFetch(row.ID).Has(row.Bot):
		return noteNoFetcher
	case !row.Reachable:
		return noteUnreached
	}
	return noteNeedsFetch
}
