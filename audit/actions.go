package audit

import (
	"botaudit/audit/lang"
	"botaudit/site"
)

// Action is what to do about a listed URL. Equal ones are the same pointer.
type Action struct {
	*lang.Phrase
	Needed bool // false if nothing is wrong
}

func todo(english, chinese string) *Action        { return &Action{say(english, chinese), true} }
func nothingToDo(english, chinese string) *Action { return &Action{say(english, chinese), false} }

func (a *Action) hint(english, chinese string) *Action {
	a.Hint(english, chinese)
	return a
}

var (
	doNothing        = nothingToDo("Nothing: the page can be indexed.", "无需处理：该网页可编入索引。")
	doNothingMoved   = nothingToDo("Nothing: it redirects permanently to a page that can be indexed.", "无需处理：它永久重定向到可编入索引的网页。")
	doNothingGone    = nothingToDo("Nothing: it is gone, as the map says.", "无需处理：该网页已删除，与映射表一致。")
	doNothingBlocked = nothingToDo("Nothing, if this bot is meant to stay out.", "若确实要拒绝该爬虫，则无需处理。")
	doValidate       = nothingToDo("Fixed already: start Validate fix in Search Console.", "已修复：请在 Search Console 中点击“验证修正情况”。")

	doCheckAgain = todo("Not checked: remove the cause that the note gives, and inspect it again.", "未检查：请排除备注中的原因后重新检查。")
	doRender     = todo("The page is empty until its scripts run, and they may add a noindex. It needs a check that runs them.", "该网页在脚本执行前没有内容，而脚本可能会添加 noindex。需要执行脚本后再检查。").
			hint("Add --render.", "请加上 --render。")
	doLetBotIn      = todo("Unless it is meant, let this bot in at the firewall or CDN. A CDN may refuse only this address: its logs tell.", "除非有意为之，否则请在防火墙或 CDN 上放行该爬虫。CDN 也可能只拒绝本机地址，请查看其日志。")
	doOpenOrLeave   = todo("The server refused the request. If the page should be in search, open it to the bot; if it is private, leave it.", "服务器拒绝了请求。若该网页应被收录，请对爬虫开放；若是私有网页，则保持不变。")
	doRepairServer  = todo("Repair the server error; engines drop a page that keeps failing.", "请修复服务器错误；持续出错的网页会被搜索引擎移除。")
	doRestoreOrGone = todo("If it has a replacement, redirect to that with a 301. If it is gone for good, leave it and remove the links to it.", "若有替代网页，请用 301 重定向过去；若已永久删除，请保持不变并移除指向它的链接。")
	doEndSoft404    = todo("Restore the page's content, or answer 404 or 410 if it is gone.", "请恢复网页内容；若已不存在，请返回 404 或 410。")
	doFillPage      = todo("The page is empty for this bot. Send its content in the HTML, or let the bot fetch the files that fill it.", "该网页对这个爬虫而言没有内容。请把内容直接写入 HTML，或允许爬虫抓取用于填充内容的文件。")
	doRemoveNoindex = todo("If it should be in search, remove the noindex. If not, leave it.", "若它应被收录，请移除 noindex；否则保持不变。")
	doOwnCanonical  = todo("If it is a duplicate, leave it. If it should be in search itself, make it its own canonical.", "若它是重复网页，请保持不变；若它本身应被收录，请把规范网址指向自身。")
	doIfMoved       = todo("If the move is for good, make the redirect a 301 or 308.", "若是永久迁移，请把重定向改为 301 或 308。")
	doNameCanonical = todo("Name the preferred URL as the canonical on this page and its duplicates.", "请在该网页及其重复网页上把首选网址指定为规范网址。")
	doAskGoogle     = todo("Nothing technical keeps it out now. The rest is Google's judgement: check its content and links, and use URL Inspection.", "目前没有技术原因阻止收录，其余取决于 Google 的判断：请检查内容和链接，并使用“网址检查”工具。")

	doLeaveBlocked = todo("If it should be in search, unblock it. If not, leave it: Google does not list it.", "若它应被收录，请解除对它的屏蔽；否则保持不变，Google 并未收录它。")
	doProbe        = todo("If it should be in search, unblock it. If not, check what is behind the rule.", "若它应被收录，请解除对它的屏蔽；否则请检查被屏蔽的内容。").
			hint("--probe-blocked does that.", "可用 --probe-blocked 检查。")
	doLookBehindRule = todo("If it should be in search, unblock it. What is behind the rule was not checked; the note says why.", "若它应被收录，请解除对它的屏蔽。被屏蔽的内容未被检查，原因见备注。")
	doUnblockLive    = todo("If it should be in search, unblock it. If not, leave it, unless the bare URL shows in results.", "若它应被收录，请解除对它的屏蔽；否则保持不变，除非该网址本身出现在搜索结果中。")
	doUnblockIndexed = todo("If it should be in search, unblock it. If not, add a noindex and then unblock it, so that Google can see it.", "若它应被收录，请解除对它的屏蔽；否则请先添加 noindex，再解除屏蔽，让 Google 能够看到。")
	doShowNoindex    = todo("To get it out of results, unblock it, so that the bot sees the page's noindex.", "若要让它退出搜索结果，请解除对它的屏蔽，让爬虫看到网页上的 noindex。")
	doShowGone       = todo("The page is gone. To get it out of results, unblock it, so that the bot sees that.", "该网页已不存在。若要让它退出搜索结果，请解除对它的屏蔽，让爬虫得知这一点。")
	doShowRedirect   = todo("It redirects. To have its target listed in its place, unblock it, so that the bot sees the redirect.", "它会重定向。若要让目标网页取代它，请解除对它的屏蔽，让爬虫看到该重定向。")

	faultActions = map[redirectFault]*Action{
		oldBlocked:          todo("Unblock it in robots.txt, so that the bot can see the redirect.", "请在 robots.txt 中解除对它的屏蔽，让爬虫能够看到重定向。"),
		notRedirected:       todo("Add a 301 redirect to the new page.", "请添加指向新网页的 301 重定向。"),
		endless:             todo("End the redirect loop: redirect straight to the final page.", "请消除重定向循环：直接重定向到最终网页。"),
		wrongTarget:         todo("Make it end where the map says, or correct the map.", "请让它到达映射表指定的位置，或更正映射表。"),
		targetBroken:        todo("Publish the page that it redirects to, or redirect to one that exists.", "请发布重定向的目标网页，或重定向到存在的网页。"),
		targetBlocked:       todo("Unless the page that it redirects to is meant to be blocked, as a login is, unblock that page or redirect elsewhere.", "除非目标网页本就应被屏蔽（如登录页），否则请解除对它的屏蔽，或重定向到其他网页。"),
		targetNoindex:       todo("If the page that it redirects to should be in search, remove the noindex there.", "若重定向的目标网页应被收录，请移除其 noindex。"),
		landsOnHome:         todo("Redirect to the page that replaces it rather than the home page, or answer 410.", "请重定向到取代它的网页而非首页，或返回 410。"),
		targetCanonicalized: todo("Correct the canonical of the page that it redirects to, or redirect straight to that canonical.", "请更正目标网页的规范网址，或直接重定向到该规范网址。"),
		notPermanent:        todo("Make the redirect a 301 or 308.", "请把重定向改为 301 或 308。"),
		chained:             todo("Redirect straight to the final URL, in one hop.", "请一步直接重定向到最终网址。"),
	}
)

func (v *view) actionFor(entry site.ListEntry, why reason, row *Inspected, r route) *Action {
	bot := row.Bot
	if row.Fixed {
		return doValidate
	}
	if entry.Old {
		if faults := v.faultsOf(entry, r, bot); len(faults) > 0 {
			return faultActions[faults[0]]
		}
	}
	switch {
	case r.state == URLOnly && v.optional.And(v.BlockedAtStart()).Has(bot):
		return doNothingBlocked
	case row.Crawl == Blocked && why == reasonBlocked:
		return doLeaveBlocked
	case row.Crawl == Blocked:
		return v.actionBehindRule(why, row)
	case v.singledOut[r.end].Has(bot):
		return doLetBotIn
	case r.answer.NeedsLogin() && !entry.Old:
		return doOpenOrLeave
	case r.isUnchecked():
		return doCheckAgain
	case r.state == Indexable && r.isUnrenderedShell() && v.Scripted.Has(bot):
		return doRender
	case entry.Gone:
		return doNothingGone
	case r.redirects() > 0:
		return v.actionForRedirect(entry, why, r, bot)
	}
	return v.actionForPage(why, row, r)
}

func (v *view) actionForRedirect(entry site.ListEntry, why reason, r route, bot int) *Action {
	if entry.Old {
		return doNothingMoved
	}
	// Without a map, a redirect to the home page or by two hops may be just what the site means.
	for _, fault := range v.faultsOf(site.ListEntry{URL: entry.URL}, r, bot) {
		switch {
		case fault == landsOnHome && why != reasonSoft404, fault == chained && r.redirects() < longChain:
		case fault == notPermanent:
			return doIfMoved
		default:
			return faultActions[fault]
		}
	}
	return doNothingMoved
}

func (v *view) actionForPage(why reason, row *Inspected, r route) *Action {
	switch {
	case v.soft404s[r.end].Has(row.Bot): // even with a noindex, whose removal would not bring the page back
		return doEndSoft404
	case r.state == Indexable && v.emptyFor(r.end, r.answer).Has(row.Bot):
		return doFillPage
	case r.state == Noindex:
		return doRemoveNoindex
	case r.state == Canonicalized:
		return doOwnCanonical
	case r.answer.Failed():
		return doRepairServer
	case r.isSoft404():
		return doEndSoft404
	case r.state == Failing:
		return doRestoreOrGone
	case row.Reported == "" || !v.isGoogle(row.Bot):
		return doNothing
	case why == reasonDuplicate:
		return doNameCanonical
	}
	return doAskGoogle
}

// actionBehindRule goes by what the probe found at a blocked URL, which is what the bot would find once it is unblocked.
func (v *view) actionBehindRule(why reason, row *Inspected) *Action {
	answer, found := v.AnswerFor(row.ID, row.Bot)
	switch {
	case !found && !v.Run.Settings.ProbeBlocked:
		return doProbe
	case !found, !answer.Answered():
		return doLookBehindRule
	case hasTags(answer.Properties) && v.Directives(answer.Properties).Excluded().Has(row.Bot):
		return doShowNoindex
	case v.redirect(row.ID, row.Bot) != 0:
		return doShowRedirect
	case !answer.HasContent(), answer.Appearance == site.SaysNotFound:
		return doShowGone
	case why == reasonIndexedThoughBlocked:
		return doUnblockIndexed
	}
	return doUnblockLive
}
