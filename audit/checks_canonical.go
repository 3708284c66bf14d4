package audit

import (
	"botaudit/audit/check"
	"botaudit/internal/graph"
	"botaudit/site"
)

// blockedOrNoindexTargetChecks follow canonicals, alternates and redirects to pages that are blocked or noindex.
var blockedOrNoindexTargetChecks = []*Check{
	{
		Description: check.Description{
			ID: "canonical-to-blocked", Severity: Error,
			Title: say("Canonical points to a blocked page", "规范网址指向被屏蔽的网页"),
			Why:   say("The page hands its place in results to a URL that the bot may not fetch, so both can drop out.", "该网页把收录资格交给了爬虫不能抓取的网址，两者都可能从搜索结果中消失。"),
			Fix:   say("Let the bot fetch the target, or point the canonical at a page that can be indexed.", "请解除对目标网址的屏蔽，或将规范网址指向可编入索引的网页。"),
		},
		needs: needsPage, run: checkLinkTargets(site.Canonical, (*pass).addBlocked),
	},
	{
		Description: check.Description{
			ID: "canonical-to-noindex", Severity: Error,
			Title: say("Canonical points to a noindex page", "规范网址指向 noindex 网页"),
			Why:   say("The page hands its place in results to a page that forbids listing, so both can drop out.", "该网页把收录资格交给了禁止收录的网页，两者都可能从搜索结果中消失。"),
			Fix:   say("Remove the target's noindex, or point the canonical at a page that can be indexed.", "请移除目标网页的 noindex，或将规范网址指向可编入索引的网页。"),
		},
		needs: needsPage, run: checkLinkTargets(site.Canonical, (*pass).addSeenNoindex),
	},
	{
		Description: check.Description{
			ID: "hreflang-to-blocked", Severity: Warning,
			Title: say("Language alternate is blocked", "hreflang 备用网页已被屏蔽"),
			Why:   say("The bot may not fetch this alternate, so it sees no return link and ignores the pair.", "爬虫不能抓取该备用网页，看不到返回链接，因而会忽略这组对应关系。"),
			Fix:   say("Let the bot fetch the alternate, or remove it from the hreflang set.", "请解除对备用网页的屏蔽，或将其从 hreflang 中移除。"),
		},
		needs: needsPage | needsSitemaps, run: checkAlternates((*pass).addBlocked),
	},
	{
		Description: check.Description{
			ID: "hreflang-to-noindex", Severity: Warning,
			Title: say("Language alternate is noindex", "hreflang 备用网页带有 noindex"),
			Why:   say("This alternate forbids listing, so it cannot be shown to readers of its language.", "该备用网页禁止收录，因此无法展示给使用该语言的用户。"),
			Fix:   say("Remove the alternate's noindex, or remove it from the hreflang set.", "请移除备用网页的 noindex，或将其从 hreflang 中移除。"),
		},
		needs: needsPage | needsSitemaps, run: checkAlternates((*pass).addSeenNoindex),
	},
	{
		Description: check.Description{
			ID: "redirect-to-blocked", Severity: Warning,
			Exception: "An error for a URL of --redirects.",
			Title:     say("Redirect leads to a blocked URL", "重定向到被屏蔽的网址"),
			Why:       say("The redirect chain reaches a URL that the bot may not fetch, so it never arrives.", "重定向链经过爬虫不能抓取的网址，爬虫无法到达终点。"),
			Fix:       say("Let the bot fetch the target, or redirect to a page that it may fetch.", "请解除对目标网址的屏蔽，或重定向到允许抓取的网页。"),
		},
		needs: needsPage, sources: pageLinks, run: redirectToBlocked,
	},
	{
		Description: check.Description{
			ID: "noindex-with-canonical", Severity: Warning,
			Title: say("noindex beside a canonical to another page", "noindex 与指向其他网页的规范网址并存"),
			Why:   say("noindex says to drop the page, and the canonical says to merge it with another. Which wins is not documented.", "noindex 要求不收录该网页，规范网址却要求与另一网页合并。哪个生效并无公开说明。"),
			Fix:   say("Keep one: the canonical for a duplicate, the noindex for a page that must stay out.", "请只保留一个：重复网页用规范网址，不应收录的网页用 noindex。"),
		},
		needs: needsPage, run: noindexWithCanonical,
	},
}

// addSeenNoindex is addNoindex for the bots that may fetch the target, and so see its noindex.
func (p *pass) addSeenNoindex(bots site.BotSet, target site.ID, f Finding) {
	p.addNoindex(p.withContent(target, bots.And(p.Allowed(target))), target, f)
}

// targetTest adds a finding for those of the bots for which the target of a link is blocked, or for which it is noindex.
type targetTest func(p *pass, bots site.BotSet, target site.ID, f Finding)

func checkLinkTargets(kind site.LinkKind, test targetTest) func(*pass) {
	return func(p *pass) {
		for _, answer := range p.pointingPages() {
			p.checkTargets(answer, kind, test)
		}
	}
}

// checkTargets is a function of its own so that the compiler inlines its loop, which then allocates nothing.
func (p *pass) checkTargets(answer graph.Answer, kind site.LinkKind, test targetTest) {
	for link := range p.Links(answer).All() {
		if link.Kind == kind {
			p.checkTarget(answer.Fetch.URL, link.To, p.Seeing(&answer, link), test)
		}
	}
}

// checkAlternates reads hreflang from pages and from sitemaps.
func checkAlternates(test targetTest) func(*pass) {
	return func(p *pass) {
		checkLinkTargets(site.Hreflang, test)(p)
		for sitemap := range p.Sitemaps() {
			readers := p.SitemapReaders(sitemap)
			for _, alternate := range sitemap.Alternates {
				p.checkTarget(alternate.Of, alternate.To, p.withContent(alternate.Of, readers.And(p.Allowed(alternate.Of))), test)
			}
		}
	}
}

func (p *pass) checkTarget(id, to site.ID, bots site.BotSet, test targetTest) {
	bots = bots.Without(p.noindex(id)) // a page that is noindex itself has no place in results to lose
	if to == id || !bots.Overlaps(p.Blocked(to).Or(p.noindex(to))) && !p.pointsElsewhere[to] {
		return
	}
	for end, sharing := range p.destinations(to, bots) {
		if end != 0 && end != id {
			test(p, sharing, end, Finding{id: id, target: end, Evidence: p.URL(end), subject: p.URL(end)})
		}
	}
}

// redirectChains calls visit for each URL at which a chain of redirects begins. The end is zero for a loop.
func (p *pass) redirectChains(visit func(start, end site.ID, bots site.BotSet)) {
	for id := range p.IDs() {
		if !p.pointsElsewhere[id] {
			continue
		}
		for end, bots := range p.destinations(id, p.visitors(id).And(p.entries.Get(id))) {
			if end != id {
				visit(id, end, bots)
			}
		}
	}
}

func redirectToBlocked(p *pass) {
	p.redirectChains(func(start, end site.ID, bots site.BotSet) {
		p.addBlocked(bots, end, Finding{id: start, target: end, Evidence: p.URL(end), Severity: p.severityForOld(start)})
	})
}

func noindexWithCanonical(p *pass) {
	for id, answer := range p.pointingPages() {
		noindexed := answer.Bots.And(p.Directives(answer.Properties).Noindex)
		for to, bots := range site.GroupBots(noindexed, func(bot int) site.ID { return p.canonical(id, bot) }) {
			// Static site generators put both on the stub pages that stand in for redirects.
			if to != 0 && p.redirect(id, bots.First()) != to && !isCommentReply(p.URL(id)) {
				p.addNoindex(bots, id, Finding{id: id, Evidence: p.URL(to)})
			}
		}
	}
}
