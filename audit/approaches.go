package audit

import (
	"cmp"
	"net/http"

	"botaudit/audit/lang"
	"botaudit/internal/graph"
	"botaudit/site"
)

// approach is what to do about a blocked URL. It follows from all that is known of the URL,
// so the findings of several checks there give the same advice.
type approach struct {
	lead  *lang.Phrase // the advice, which the edit of robots.txt follows
	opens extent
	files bool // it is for scripts, images and the like
}

// extent is how much of what a rule blocks an approach may unblock.
type extent uint8

const (
	opensNothing extent = iota
	opensExample        // the rule should stay, so one URL shows how to make an exception
	opensURLs
	opensRule // the whole rule, if it blocks nothing else that is known
)

var (
	enterSite  = &approach{opens: opensRule, lead: say("Unless this bot is meant to stay out, let it in.", "除非确实要拒绝该爬虫，否则请放行。")}
	keepBotOut = &approach{lead: say("Nothing, if this bot is meant to stay out. To let it in, give it the rules that other bots have.",
		"若本就要拒绝该爬虫，则无需处理。若要放行，请让它使用其他爬虫的规则。").Hint("`botaudit fix --allow BOT` does that.", "可运行 `botaudit fix --allow BOT`。")}
	keepBotAway  = &approach{lead: say("Nothing, if this bot is meant to stay away from these URLs: the rule names it.", "这条规则专门针对该爬虫；若本就不希望它抓取这些网址，则无需处理。")}
	narrowPrefix = &approach{} // its edit is that of prefix-overreach

	showNoindex       = &approach{opens: opensRule, lead: say("Keep the noindex, let the bot fetch the page, and wait for it to recrawl.", "请保留 noindex，允许爬虫抓取该网页，并等待它重新抓取。")}
	showListedNoindex = &approach{opens: opensRule, lead: say(
		"Let the bot fetch the page. Then, if it should stay out of results, keep the noindex and take the URL out of the sitemap; if it should be found, remove the noindex.",
		"请允许爬虫抓取该网页。若不希望被收录，请保留 noindex 并从站点地图中移除该网址；若希望被收录，请移除 noindex。")}
	keepEndlessNoindex = &approach{opens: opensExample, lead: say(
		"Keep the rule: it guards an endless space. Only if Search Console lists a URL as indexed, open that one alone, so that the bot sees its noindex.",
		"请保留这条规则：它挡住的是无限网址空间。只有当 Search Console 显示某个网址已编入索引时，才单独开放该网址，让爬虫看到它的 noindex。")}
	keepEndless = &approach{opens: opensExample, lead: say(
		"Keep the rule: it guards an endless space. Only if Search Console lists a URL as indexed, make sure that it has a noindex, and open that one alone.",
		"请保留这条规则：它挡住的是无限网址空间。只有当 Search Console 显示某个网址已编入索引时，才在确认它带有 noindex 后单独开放。")}

	openWanted        = &approach{opens: opensRule, lead: say("The page must be in search, so let the bot fetch it.", "该网页必须被收录，请允许爬虫抓取。")}
	openWantedNoindex = &approach{opens: opensRule, lead: say("The page must be in search, so remove its noindex and let the bot fetch it.", "该网页必须被收录，请移除它的 noindex 并允许爬虫抓取。")}
	hideUnwanted      = &approach{opens: opensURLs, lead: say(
		"Put the page behind a login, or remove it. Or make sure that it has a noindex, and only then let the bot fetch it.",
		"请为该网页加上登录限制，或将其删除；也可以先确认它带有 noindex，再允许爬虫抓取。")}
	openListed = &approach{opens: opensRule, lead: say("If the URL should not be found, take it out of the sitemap. Otherwise let the bot fetch it.",
		"若不希望该网址被收录，请从站点地图中移除；否则请允许爬虫抓取。")}
	dropMissing = &approach{lead: say("The page is gone, so remove the links and sitemap entries that name it.", "该网页已不存在，请删除指向它的链接和站点地图条目。")}
	keepPrivate = &approach{lead: say("Keep the rule: the page is behind a login, so the bot has nothing to read there. Remove the links to it from public pages, or mark them nofollow.",
		"请保留这条规则：该网页需要登录，爬虫在那里读不到任何内容。请从公开网页中删除指向它的链接，或为这些链接加上 nofollow。")}
	decideLinked = &approach{opens: opensExample, lead: say(
		"If the block only saves crawling, keep it. If a page must stay out of results, give it a noindex and then open it; if it should be found, just open it.",
		"若屏蔽只为节省抓取量，请保留规则。若某个网页不应被收录，请先给它加上 noindex 再开放；若希望被收录，直接开放即可。").
		Hint("Accept the finding in the configuration file if it is intended.", "若属有意为之，可在配置文件中接受此问题。")}
	decideUnchecked = &approach{opens: opensExample, lead: say(
		"If the block only saves crawling, keep it. Open a page only if it should be found, or has a noindex for the bot to see, which was not checked.",
		"若屏蔽只为节省抓取量，请保留规则。只有希望被收录，或带有 noindex（本次未检查）的网页才需要开放。").
		Hint("Accept the finding in the configuration file if it is intended.", "若属有意为之，可在配置文件中接受此问题。")}

	openCanonical = &approach{opens: opensURLs, lead: say("Point the canonical at a page that can be indexed or, if the target should be found, let the bot fetch it.",
		"请将规范网址指向可编入索引的网页；若希望目标网址被收录，请允许爬虫抓取它。")}
	openAlternate = &approach{opens: opensURLs, lead: say("Remove the alternate from the hreflang set or, if it should be found, let the bot fetch it.",
		"请将该备用网页从 hreflang 中移除；若希望它被收录，请允许爬虫抓取。")}
	openRedirected = &approach{opens: opensExample, lead: say(
		"Nothing, if the target is meant to be blocked, as a login is. Otherwise redirect to a page that the bot may fetch, or open the target.",
		"若目标网址本就应被屏蔽（如登录页），则无需处理；否则请重定向到允许抓取的网页，或开放目标网址。")}
	retarget = &approach{lead: say("Keep the rule, and point to a page that can be indexed: the target is noindex, gone, or part of an endless space.",
		"请保留这条规则，改为指向可编入索引的网页：目标网址带有 noindex、已不存在，或属于无限网址空间。")}
	openSitemap = &approach{opens: opensURLs, lead: say("Let the bot fetch the sitemap.", "请允许爬虫抓取站点地图。")}

	// resourceApproaches are by the subject of a blocked-resource finding.
	resourceApproaches = map[string]*approach{
		"":        {opens: opensRule, files: true, lead: say("Let the bot fetch the files that pages need.", "请允许爬虫抓取网页所需的文件。")},
		"preview": {opens: opensURLs, files: true, lead: say("Let the bot fetch the pictures for link previews.", "请允许爬虫抓取链接预览所用的图片。")},
		"image": {opens: opensURLs, files: true, lead: say("Nothing, if the images should stay out of image search. Otherwise open them.",
			"若不希望这些图片出现在图片搜索中，则无需处理；否则请将其开放。")},
		"feed": {opens: opensExample, files: true, lead: say("Nothing, if a sitemap or links lead to new pages. Otherwise open the feed.",
			"若站点地图或链接已能引向新网页，则无需处理；否则请开放该订阅源。")},
	}
	targetApproaches = map[string]*approach{"canonical-to-blocked": openCanonical, "hreflang-to-blocked": openAlternate, "redirect-to-blocked": openRedirected}
)

// approachTo picks the approach for a finding that has a rule. It returns nil if the finding is not about a blocked URL.
func (v *view) approachTo(f *Finding) *approach {
	switch f.Check.ID {
	case "site-blocked":
		if f.Severity == Notice {
			return keepBotOut
		}
		return enterSite
	case "noindex-behind-disallow":
		if f.Severity == Notice {
			return nil
		}
		return v.approachToPage(f.id, f.Bots)
	case "blocked-but-linked", "blocked-in-sitemap", "must-index-violated", "must-not-index-violated":
		return v.approachToPage(f.id, f.Bots)
	case "blocked-resource":
		return resourceApproaches[f.subject]
	case "sitemap-invalid":
		return openSitemap
	}
	how := targetApproaches[f.Check.ID]
	if how != nil && how != openRedirected && !v.isWorthOpening(f.target, f.Bots) {
		return retarget
	}
	return how
}

// isWorthOpening reports whether a blocked URL could serve as a canonical or alternate.
func (v *view) isWorthOpening(id site.ID, bots site.BotSet) bool {
	return !bots.IsEmpty() && !v.noindex(id).Overlaps(bots) && !v.isGone(id, bots) && v.inEndlessSpace(id, bots).IsEmpty()
}

func (v *view) approachToPage(id site.ID, bots site.BotSet) *approach {
	url := v.URL(id)
	isNoindex, isListed, isEndless := v.noindex(id).Overlaps(bots), v.listed.Get(id).Overlaps(bots), !v.inEndlessSpace(id, bots).IsEmpty()
	either := func(withNoindex, without *approach) *approach {
		if isNoindex {
			return withNoindex
		}
		return without
	}
	switch {
	case v.mustIndex.Match(url):
		return either(openWantedNoindex, openWanted)
	case v.mustNotIndex.Match(url) && !isListed:
		return either(showNoindex, hideUnwanted)
	case v.blockedOnPurpose(url, bots) == bots:
		return keepBotAway
	case v.isGone(id, bots):
		return dropMissing
	case isListed && v.mustNotIndex.Match(url):
		return either(showListedNoindex, hideUnwanted)
	case isListed:
		return either(showListedNoindex, openListed)
	case isEndless:
		return either(keepEndlessNoindex, keepEndless)
	case v.isBehindLogin(id, bots):
		return keepPrivate
	case v.BotsWhose(id, bots, func(a graph.Answer) bool { return a.Answered() }).IsEmpty():
		return decideUnchecked
	}
	return either(showNoindex, decideLinked)
}

func (v *view) isGone(id site.ID, bots site.BotSet) bool {
	return v.BotsWhose(id, bots, isGone) == bots
}

// isBehindLogin does not count a 403, which may be a firewall's answer to a public page.
func (v *view) isBehindLogin(id site.ID, bots site.BotSet) bool {
	return v.BotsWhose(id, bots, func(a graph.Answer) bool {
		return a.Status == http.StatusUnauthorized || v.redirectsToLogin(id, a.Bots.First())
	}) == bots
}

// blockedURL is the URL that a finding's rule blocks.
func (v *view) blockedURL(f *Finding) string {
	if id := cmp.Or(f.target, f.id); id != 0 {
		return v.URL(id)
	}
	return f.URL
}
