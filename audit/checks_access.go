package audit

import (
	"cmp"
	"net/http"
	"strconv"

	"botaudit/audit/check"
	"botaudit/site"
)

// accessChecks ask whether the bot, and the audit, get into the site at all.
var accessChecks = []*Check{
	{
		Description: check.Description{
			ID: "auditor-refused", Severity: Error,
			Exception: "A warning for a lone closed page (a refusal that is no throttle and no firewall's challenge) in an otherwise complete run.",
			Title:     say("The audit was kept out", "审计请求被拒绝"),
			Why: say("A login, firewall or throttle answered in the page's place, so the page was not checked. This says nothing about what the real bot gets.",
				"登录页、防火墙或限流代替网页作出了响应，因此该网页未被检查。这并不说明真实爬虫会遇到同样的情况。"),
			Fix: say("Let the audit in. CDNs refuse a bot's User-Agent from other addresses, so allow the address that the audit ran from.",
				"请放行审计请求。CDN 会拒绝来自其他地址的爬虫 User-Agent，请将运行审计的地址加入白名单。").
				Hint("Or send another with --user-agent, which keeps the bot's rules.", "也可用 --user-agent 发送其他标识（仍按该爬虫的规则判断）。"),
		},
		needs: needsPage, sources: pageLinks, run: auditorRefused,
	},
	{
		Description: check.Description{
			ID: "site-blocked", Severity: Error,
			Exception: "A notice for AI-training, AI-user, link-preview and SEO-tool bots, and for an AI-search or media bot that is shut out by name.",
			Title:     say("The start page is blocked", "起始网页已被 robots.txt 屏蔽"),
			Why: say("robots.txt disallows the start URL, so the bot cannot enter the site here.",
				"robots.txt 屏蔽了起始网址，爬虫无法由此进入网站。"),
			Fix: say("Unless this bot is meant to stay out, remove the rule or narrow it to the paths that must stay closed.",
				"除非确实要拒绝该爬虫，否则请删除这条规则，或将其缩小到必须屏蔽的路径。"),
		},
		run: siteBlocked,
	},
	{
		Description: check.Description{
			ID: "start-page-noindex", Severity: Error,
			Exception: "A notice for AI-training, AI-user, link-preview and SEO-tool bots.",
			Title:     say("The start page is noindex", "起始网页带有 noindex"),
			Why:       say("The start page tells the bot not to list it (Excluded by 'noindex' tag).", "起始网页要求爬虫不要收录（被“noindex”标记排除了）。"),
			Fix: say("Remove the noindex, unless this is a staging site.",
				"除非这是预发布站点，否则请移除 noindex。").Hint("There, declare it with --staging-noindex.", "预发布站点请用 --staging-noindex 声明。"),
		},
		needs: needsPage, run: startPageNoindex,
	},
}

var (
	refusedLogin = say("A login answered in the page's place, so the page was not checked.", "该网页需要登录，因此未被检查。")
	fixLogin     = say("If the page is meant to be public, remove the login.",
		"若该网页应公开，请取消登录限制。").
		Hint("To audit behind it, give or correct --basic-auth, --header or --cookie; if a firewall refuses the bot's name, try --user-agent.", "如需审计登录后的内容，请提供或更正 --basic-auth、--header 或 --cookie；若是防火墙拒绝爬虫名称，请尝试 --user-agent。")
	refusedToAll    = say("The server refuses an ordinary browser here too, so this is not aimed at the bot. The page was not checked.", "服务器在此同样拒绝普通浏览器，因此这并非针对该爬虫。该网页未被检查。")
	fixRefusedToAll = say("If the page is meant to be public, open it, or allow this address if a firewall refuses it. If not, remove the links to it.",
		"若该网页应公开，请将其开放；若是防火墙拒绝了本机地址，请加入白名单。否则请移除指向它的链接。").
		Hint("--must-not-index declares a page that is closed on purpose.", "有意关闭的网页可用 --must-not-index 声明。")
	refusedThrottle = say("The site throttled the audit, so the page was not checked.", "网站对审计请求限流，因此该网页未被检查。")
	fixThrottle     = say("The audit has to go on more slowly.", "需要降低速度后继续审计。").Hint("Lower --rate, and add --resume.", "请调低 --rate，并加上 --resume。")
)

func httpStatus(status int) string { return "HTTP " + strconv.Itoa(status) }

// describeAnswer gives the status or the failure, for evidence.
func describeAnswer(p *site.Properties) string { return cmp.Or(p.Error, httpStatus(p.Status)) }

func auditorRefused(p *pass) {
	for _, file := range p.files {
		if bots := file.For.Without(p.keptOut); file.Challenge && !bots.IsEmpty() && !p.isSingledOutAt(p.RulesFor(file.Origin, bots.First())) {
			p.add(Finding{URL: file.Location, Evidence: file.Detail, Bots: p.unlessAll(bots)})
		}
	}
	for id, answer := range p.visits((*site.Properties).Refused) {
		if answer.Barrier == site.StandIn || answer.NeedsLogin() && p.LandedOn(id).IsEmpty() && p.mustNotIndex.Match(p.URL(id)) || p.isEmailObfuscation(id) {
			continue
		}
		f := Finding{id: id, Evidence: httpStatus(answer.Status)}
		isThrottle := answer.Status == http.StatusTooManyRequests
		if isThrottle {
			f.message, f.fix = refusedThrottle.With(), fixThrottle.With()
		} else if answer.NeedsLogin() && answer.Status != http.StatusForbidden {
			f.message, f.fix = refusedLogin.With(), fixLogin.With()
		} else if browser, asked := p.BrowserAnswer(id); asked && !browser.Served() && answer.Barrier != site.Challenge {
			f.message, f.fix = refusedToAll.With(), fixRefusedToAll.With()
		}
		// Most sites have a few members' pages, and the rest of the audit stands.
		if !isThrottle && answer.Barrier != site.Challenge && p.summary.Complete() {
			f.Severity = Warning
		}
		p.addFor(answer.Bots.Without(p.singledOut[id]), f)
	}
}

// atStart calls report with the page that the start URL leads each bot to. The severity is
// a notice for the bots that sites commonly shut out on purpose, and an error for the rest.
func (p *pass) atStart(report func(id site.ID, bots site.BotSet, severity Severity)) {
	if len(p.Starts()) == 0 || !p.Run.Settings.HasStartPage() {
		return
	}
	for id, bots := range p.destinations(p.Starts()[0], p.All) {
		mayStayOut := p.optional.Or(p.blockedOnPurpose(p.URL(id), bots))
		report(id, bots.Without(mayStayOut), Error)
		report(id, bots.And(mayStayOut), Notice)
	}
}

func siteBlocked(p *pass) {
	p.atStart(func(id site.ID, bots site.BotSet, severity Severity) {
		p.addByRule(bots, id, Finding{id: id, Severity: severity})
	})
}

func startPageNoindex(p *pass) {
	p.atStart(func(id site.ID, bots site.BotSet, severity Severity) {
		p.addNoindex(bots.And(p.Allowed(id)), id, Finding{id: id, Severity: severity})
	})
}
