package audit

import (
	"fmt"
	"slices"
	"time"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// logChecks judge what the real bots did. They find nothing without access logs.
var logChecks = []*Check{
	{
		Description: check.Description{
			ID: "bot-got-errors", Severity: Warning,
			Title: say("The real bot got errors", "真正的爬虫遇到了错误"),
			Why: say("The logs show that the bot's latest requests for this URL were refused or failed, though it serves the audit.",
				"日志显示，该爬虫对此网址的最近几次请求被拒绝或失败，而审计可以正常访问。"),
			Fix: say("Look for a firewall rule or rate limit on the bot's addresses, and in the server's error log at that time.",
				"请检查针对该爬虫 IP 地址的防火墙规则或限流设置，以及服务器当时的错误日志。"),
		},
		needs: needsLogs | needsHit, run: botGotErrors,
	},
	{
		Description: check.Description{
			ID: "bot-stopped-coming", Severity: Warning,
			Title: say("A search bot has stopped coming", "搜索爬虫不再来访"),
			Why:   say("This search bot used to come daily, and the logs show no hit for two whole days or more.", "该搜索爬虫此前每天来访，但日志中已连续两整天或更久没有它的请求。"),
			Fix: say("Look for a block in the CDN or firewall, whose refusals never reach the server's logs, and at the crawl statistics in the engine's webmaster tools.",
				"请检查 CDN 或防火墙是否拦截了它（这类拒绝不会出现在源站日志中），并查看该搜索引擎站长工具中的抓取统计信息。"),
		},
		needs: needsLogs, run: botStoppedComing,
	},
	{
		Description: check.Description{
			ID: "bot-fetched-blocked", Severity: Warning,
			Exception: "A notice unless stored runs saw the rule both a day before the hit and after it.",
			Title:     say("A bot fetched a blocked URL", "爬虫抓取了被屏蔽的网址"),
			Why: say("The logs show the bot on a URL that robots.txt kept from it at the time, even allowing a day for its cached copy.",
				"日志显示该爬虫访问了当时被 robots.txt 屏蔽的网址，即使考虑到它可缓存该文件一天也是如此。"),
			Fix: say("If the bot must stay away from these URLs, refuse it those URLs alone at the server or CDN, since robots.txt only asks.",
				"若必须阻止该爬虫访问这些网址，请在服务器或 CDN 上仅针对这些网址拒绝它，因为 robots.txt 只是请求而非强制。"),
		},
		needs: needsLogs, run: botFetchedBlocked,
	},
	{
		Description: check.Description{
			ID: "noindex-not-seen-yet", Severity: Notice,
			Title: say("The bot has not seen the noindex yet", "爬虫尚未看到 noindex"),
			Why: say("The noindex was added, or the rule that hid it was lifted, and the bot has not fetched the page since. The URL can stay in results until it does.",
				"该网页新增了 noindex，或遮挡它的规则已被解除，但爬虫此后尚未抓取该网页。在此之前，该网址仍可能出现在搜索结果中。"),
			Fix: say("Keep the page open and wait, or ask for a recrawl in the engine's webmaster tools.", "请保持网页可抓取并等待，或在搜索引擎的站长工具中请求重新抓取。"),
		},
		needs: needsLogs | needsHit, run: noindexNotSeenYet,
	},
	{
		Description: check.Description{
			ID: "log-orphan", Severity: Notice,
			Title: say("Only in the logs", "只出现在日志中"),
			Why:   say("The bot fetches this indexable page, but no sitemap and no page that it reaches links to it.", "爬虫会抓取这个可编入索引的网页，但站点地图和它能到达的网页都没有链接到它。"),
			Fix:   say("If it should be found, link to it. If it is obsolete, redirect it or answer 410.", "若希望它被发现，请添加指向它的链接；若已废弃，请将其重定向或返回 410。"),
		},
		needs: needsLogs | needsSitemaps | needsAllLinks, run: logOrphan,
	},
	{
		Description: check.Description{
			ID: "sitemap-url-not-visited", Severity: Notice,
			Title: say("In the sitemap, but not visited", "已列入站点地图但未被访问"),
			Why: say("A sitemap lists this indexable page, and the search bot did not request it in the time that the logs cover.",
				"站点地图列出了这个可编入索引的网页，但在日志覆盖的时段内，该搜索爬虫没有请求过它。"),
			Fix: say("Unless the page is new or a CDN answers for it, link to it from pages that the bot visits often.", "除非该网页是新发布的或由 CDN 代为响应，否则请从爬虫常访问的网页链接到它。"),
		},
		needs: needsLogs | needsHit, run: sitemapURLNotVisited,
	},
}

// hitEvidence is in English, like all evidence; see Finding.EvidenceIn.
func hitEvidence(hit site.Hit) string {
	trust := "claimed"
	if hit.Verified {
		trust = "verified"
	}
	return fmt.Sprintf("%s HTTP %d (%s)", minute(hit.At.Time()), hit.Status, trust)
}

var verifyFirst = say("%s\nBut first verify that the requests are the real bot's, since anyone can send its name.",
	"%s\n但请先验证这些请求确实来自该爬虫，因为任何人都可以冒用它的名称。").
	Hint("--verify-bots does that.", "可用 --verify-bots 验证。")

// fixFor returns the check's advice, with a caution if the hit that it rests on may be an impostor's.
func (p *pass) fixFor(hit site.Hit) lang.Text {
	if hit.Verified {
		return p.check.Fix.With()
	}
	return verifyFirst.With(p.check.Fix.With())
}

// wholeSite is the subject of a finding that is about every page.
const wholeSite = "site"

var refusedEverywhere = say("The logs show that all of the bot's latest requests for pages were refused or failed, though the site serves the audit.",
	"日志显示，该爬虫最近对网页的请求全部被拒绝或失败，而审计可以正常访问该网站。")

// IsAboutWholeSite reports whether a finding from the logs is that a bot no longer gets in anywhere.
func (f *Finding) IsAboutWholeSite() bool { return f.subject == wholeSite && f.Check.NeedsLogs() }

func botGotErrors(p *pass) {
	for bot, bots := range p.loggedBots(p.All) {
		if latest, found := p.keptOutEverywhere(bot); found && !p.Inspection {
			p.addFor(bots, Finding{id: p.startPageOf(bot), subject: wholeSite, Evidence: hitEvidence(latest), message: refusedEverywhere.With(), fix: p.fixFor(latest)})
			continue
		}
		for hits := range p.hitsOf(bot) {
			// It takes two in a row, since one failure may be chance, and one unverified refusal may be an impostor's.
			last := hits.Latest[0]
			isRefusal := last.Verified && last.Status/100 == 4
			if last.KeptOut() && (isRefusal || hits.Latest[1].KeptOut()) && p.servesUs(hits) {
				p.addFor(bots, Finding{id: hits.URL, URL: hits.Address, Evidence: hitEvidence(last), fix: p.fixFor(last)})
			}
		}
	}
}

// servesUs reports whether the audit's own request for the URL of some hits succeeded.
func (v *view) servesUs(hits *site.Hits) bool {
	if rules := v.RulesFor(v.urlOf(hits), hits.Bot); rules != nil && hits.Address == rules.URL() {
		return !rules.KeptOut()
	}
	answer, found := v.AnswerFor(hits.URL, hits.Bot)
	return found && answer.Served() && answer.Fetch.IsOfCrawl() && !weburl.LooksLikeAction(v.URL(hits.URL))
}

// keptOutEverywhere reports whether a bot has had nothing but errors, on several pages, since it was last served one.
func (v *view) keptOutEverywhere(bot int) (latest site.Hit, found bool) {
	const enoughHits = 5
	var served site.Timestamp
	for hits := range v.hitsOf(bot) {
		for _, hit := range hits.Latest {
			if hit.Served() && v.isPage(hits.URL) {
				served = max(served, hit.At)
			}
		}
	}
	failures := 0
	for hits := range v.hitsOf(bot) {
		for _, hit := range hits.Latest {
			if hit.At > served && hit.KeptOut() && hits.URL != 0 && v.servesUs(hits) {
				failures, latest = failures+1, later(latest, hit)
			}
		}
	}
	return latest, failures >= enoughHits
}

func later(a, b site.Hit) site.Hit {
	if b.At > a.At || b.At == a.At && b.Status > a.Status {
		return b
	}
	return a
}

func botStoppedComing(p *pass) {
	const week, fewestVisits, silence = 7, 3, 2
	for bot, bots := range p.loggedBots(p.All.Without(p.BlockedAtStart())) {
		came := p.logs.Of(p.Run.Bots[bot]).Days
		if p.Run.Bots[bot].Purpose != robots.Search || len(came) == 0 || p.Inspection {
			continue
		}
		last := came[len(came)-1]
		visits, covered := daysIn(came, last-week+1, last), daysIn(p.logs.Days, last-week+1, last)
		if visits >= max(fewestVisits, covered-1) && daysIn(p.logs.Days, last+1, p.logs.To.Day()-1) >= silence {
			lastDay := time.Unix(0, 0).UTC().AddDate(0, 0, int(last))
			p.addFor(bots, Finding{id: p.startPageOf(bot), subject: wholeSite, Evidence: "last hit " + day(lastDay)})
		}
	}
}

func daysIn(days []site.Day, first, last site.Day) int {
	from, _ := slices.BinarySearch(days, first)
	to, _ := slices.BinarySearch(days, last+1)
	return max(0, to-from)
}

var (
	ruleMayBeNewer = say("The logs show the bot on a URL that robots.txt keeps from it, but the stored runs do not prove that the rule had been there for a day, the time for which bots cache the file.",
		"日志显示该爬虫访问了被 robots.txt 屏蔽的网址，但已存储的运行记录不能证明该规则当时已存在一天以上（爬虫可将该文件缓存一天）。")
	mayDisobey = say("%s Its vendor does not promise that this bot obeys robots.txt.", "%s其厂商并未承诺该爬虫会遵守 robots.txt。")
)

func botFetchedBlocked(p *pass) {
	for bot, bots := range p.loggedBots(p.All) {
		for hits := range p.hitsOf(bot) {
			blocked, url := hits.LastBlocked, p.urlOf(hits)
			if blocked == nil || p.Excludes(url) {
				continue
			}
			f := Finding{id: hits.URL, URL: url, Evidence: hitEvidence(blocked.Hit), message: p.check.Why.With(), fix: p.fixFor(blocked.Hit)}
			if verdict, _ := p.VerdictFor(url, bot); verdict.Rule != nil && verdict.Rule.Text == blocked.Rule {
				f.Rule = verdict.Rule
			} else {
				f.Evidence += " | " + blocked.Rule
			}
			if !blocked.Certain {
				f.Severity, f.message = Notice, ruleMayBeNewer.With()
			}
			if p.Run.Bots[bot].Obeys != robots.Obeys {
				f.message = mayDisobey.With(f.message)
			}
			p.addFor(bots, f)
		}
	}
}

// visitingSearchBots yields the search bots that appear in the logs, if nearly all lines were read.
// Only for those does the lack of a hit show that a page was not visited.
func (v *view) visitingSearchBots(yield func(int, site.BotSet) bool) {
	for bot, bots := range v.loggedBots(v.All) {
		purpose := v.Run.Bots[bot].Purpose
		if (purpose == robots.Search || purpose == robots.AISearch) && v.came(bot) && !v.hasManyUnreadLines() && !yield(bot, bots) {
			return
		}
	}
}

func noindexNotSeenYet(p *pass) {
	for bot, bots := range p.visitingSearchBots {
		for _, change := range p.logs.NewNoindex {
			couldShow := p.logsCover(change.URL) && !p.logs.IsStaleAt(p.Run.Started)
			if couldShow && !p.logs.CameSince(change.URL, bot, change.Since) && p.isPageInScope(change.URL) {
				p.addFor(bots.And(change.Bots).And(p.Allowed(change.URL)), Finding{id: change.URL, Evidence: "no hit since " + minute(change.Since.Time())})
			}
		}
	}
}

func logOrphan(p *pass) {
	if !p.sawAllLinks() || p.hasUnreadSitemap() {
		return
	}
	for bot, bots := range p.loggedBots(p.All.Without(p.mayHaveMissedLinks())) {
		for hits := range p.hitsOf(bot) {
			id := hits.URL
			if id == 0 || !hits.Latest[0].Served() || p.reach.At(id).Has(bot) || p.index(id, bot) != Indexable || looksGenerated(weburl.Path(p.URL(id))) {
				continue
			}
			unlinked := bots.Without(p.reach.At(id)).Without(p.nofollowOnly[id]).Without(p.usingResource(id))
			p.addFor(unlinked, Finding{id: id, Evidence: hitEvidence(hits.Latest[0])})
		}
	}
}

// unvisited returns the indexable pages of the sitemaps that a bot did not request.
// It sets tooShort if those are many and the logs cover less than a week, since the bot may just not have got to them.
func (v *view) unvisited(bot int) (ids []site.ID, tooShort bool) {
	const week, few = 7, 3
	listed := 0
	for id := range v.IDs() {
		if v.listed.Get(id).Has(bot) && v.logsCover(id) && v.index(id, bot) == Indexable {
			listed++
			if v.logs.HitsAt(id, bot).Count == 0 {
				ids = append(ids, id)
			}
		}
	}
	areMany := 2*len(ids) > listed || len(ids) > max(few, listed/10)
	return ids, areMany && daysIn(v.logs.Days, v.logs.From.Day(), v.logs.To.Day()) < week
}

func sitemapURLNotVisited(p *pass) {
	for bot, bots := range p.visitingSearchBots {
		ids, tooShort := p.unvisited(bot)
		if tooShort {
			continue
		}
		period := logPeriod.In(lang.English, minute(p.logs.From.Time()), minute(p.logs.To.Time()))
		for _, id := range ids {
			p.addFor(bots.And(p.listed.Get(id)), Finding{id: id, Evidence: "no hit from " + period})
		}
	}
}
