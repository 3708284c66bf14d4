package audit

import (
	"botaudit/audit/check"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// reachChecks find the pages that no followed link leads to.
var reachChecks = []*Check{
	{
		Description: check.Description{
			ID: "only-via-blocked", Severity: Notice,
			Title: say("Linked only from blocked pages", "只能经由被屏蔽的网页到达"),
			Why:   say("The bot may fetch this page, but every way to it leads through a blocked page.", "爬虫可以抓取该网页，但通往它的路径都要经过被屏蔽的网页。"),
			Fix:   say("If it should be found, link to it from an open page or list it in a sitemap.", "若希望它被发现，请从未被屏蔽的网页链接到它，或将其加入站点地图。"),
		},
		needs: needsAllLinks | needsHidden, sources: unseenLinks, run: onlyViaBlocked,
	},
	{
		Description: check.Description{
			ID: "only-via-nofollow", Severity: Notice,
			Title: say("Linked only with nofollow", "只有 nofollow 链接指向"),
			Why: say("Every link to this URL is nofollow, so the bot may never come to it. Google takes nofollow as a hint, and can still fetch and list the URL.",
				"指向该网址的链接都带有 nofollow，因此爬虫可能不会访问它。Google 只把 nofollow 当作提示，仍可能抓取并收录该网址。"),
			Fix: say("If it should be found, give it a plain link. If it must stay out, it needs a noindex.",
				"若希望它被发现，请添加普通链接；若不应被收录，则需要 noindex。").Hint("--follow-nofollow checks whether it has one.", "可用 --follow-nofollow 检查是否已有。"),
		},
		needs: needsAllLinks, sources: pageLinks, run: onlyViaNofollow,
	},
	{
		Description: check.Description{
			ID: "sitemap-orphan", Severity: Notice,
			Title: say("Only in the sitemap", "只出现在站点地图中"),
			Why:   say("A sitemap lists this page, but no links that the bot follows lead to it from the start page.", "站点地图列出了该网页，但从起始网页出发没有可跟踪的链接通向它。"),
			Fix:   say("Link to it from the site, or take it out of the sitemap if it is obsolete.", "请在站内添加指向它的链接；若已废弃，请将其从站点地图中移除。"),
		},
		needs: needsSitemaps | needsAllLinks | needsPage, run: sitemapOrphan,
	},
}

func onlyViaBlocked(p *pass) {
	admitted := p.All.Without(p.BlockedAtStart())
	var blockedPages []site.ID
	for id := range p.IDs() {
		if p.reach.At(id).And(p.Blocked(id)).Overlaps(admitted) && p.WasRequested(id) {
			blockedPages = append(blockedPages, id)
		}
	}
	if blockedPages == nil || !p.summary.Complete() || p.Inspection {
		return
	}
	beyond := p.NewReach()
	beyond.IgnoringRobots = admitted
	for id := range p.IDs() {
		beyond.Add(id, p.reach.At(id).And(admitted))
	}
	beyond.Spread(blockedPages, nil)
	for id := range p.pagesInScope() {
		if bots := beyond.At(id).Without(p.reach.At(id)).And(p.Allowed(id)); !bots.IsEmpty() {
			p.addFor(p.withContent(id, bots).Without(p.noindex(id)), Finding{id: id}) // a noindex page is not meant to be found
		}
	}
}

func onlyViaNofollow(p *pass) {
	if !p.summary.Complete() {
		return
	}
	for id, bots := range p.nofollowOnly {
		// A nofollow is just what a link to a search, a filter or an action should have.
		if p.isPageInScope(id) && !looksGenerated(weburl.Path(p.URL(id))) {
			p.addFor(bots.And(p.Allowed(id)), Finding{id: id})
		}
	}
}

func sitemapOrphan(p *pass) {
	if !p.sawAllLinks() {
		return
	}
	unsure := p.mayHaveMissedLinks()
	for id, bots := range p.orphans {
		p.addFor(p.withContent(id, bots.And(p.Allowed(id)).Without(unsure)), Finding{id: id})
	}
}

// mayHaveMissedLinks returns the bots that were kept from the start page or refused anywhere, and so did not see every link.
func (v *view) mayHaveMissedLinks() site.BotSet {
	unsure := v.BlockedAtStart().Or(v.keptOut)
	for _, bots := range v.singledOut {
		unsure = unsure.Or(bots)
	}
	return unsure
}
