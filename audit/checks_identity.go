package audit

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/internal/graph"
	"botaudit/robots"
	"botaudit/site"
)

// identityChecks compare what one bot was served with what other bots, or a browser, were served.
var identityChecks = []*Check{
	{
		Description: check.Description{
			ID: "bot-refused", Severity: Error,
			Exception: "An error for a search bot, a notice for an AI-training bot or a tool, and a warning for any other. With --logs, a notice if hits in its name are served, and no finding if those are verified.",
			Title:     say("The server refuses this bot", "服务器拒绝了该爬虫"),
			Why: say("robots.txt lets the bot in, but the server refuses or fails it where it serves a browser or another bot.",
				"robots.txt 允许该爬虫抓取，但服务器拒绝了它或对它返回错误，而浏览器或其他爬虫可以正常访问。"),
			Fix: say("A CDN may admit the real bot by its address, so look for it in the access logs. If it is refused there too and should get in, lift the rule in the CDN, firewall, security plugin or web server. If it should stay out, say so in robots.txt as well.",
				"CDN 可能按 IP 地址放行真正的爬虫，请先在访问日志中查找它。若它同样被拒绝且本应放行，请在 CDN、防火墙、安全插件或 Web 服务器中解除相应规则；若确实要拒绝它，请同时在 robots.txt 中写明。").
				Hint("--logs reads the logs.", "可用 --logs 读取日志。"),
		},
		needs: needsPage | needsOwnRequest, sources: pageLinks, run: botRefused,
	},
	{
		Description: check.Description{
			ID: "served-differently", Severity: Warning,
			Title: say("Bots are served different instructions", "不同爬虫得到的指令不同"),
			Why: say("At this URL the server gives some bots another redirect, other robots tags or headers, another canonical or another robots.txt. The difference follows the User-Agent, so a visitor may never see it.",
				"在该网址上，服务器向部分爬虫返回了不同的重定向、robots 标记或响应头、规范网址或 robots.txt。这种差异取决于 User-Agent，访客可能永远看不到。"),
			Fix: say("Unless that is meant, send every bot the same. Look at the mobile theme, the page cache, and any rule that reads the User-Agent.",
				"若非有意为之，请向所有爬虫返回相同的内容。请检查移动版主题、网页缓存以及依据 User-Agent 的规则。"),
		},
		needs: needsPage | needsOwnRequest | needsSameBots, run: servedDifferently,
	},
}

// findSingledOut notes the bots that were refused or failed where a browser or another bot was served.
func (v *view) findSingledOut() {
	for id := range v.IDsWith(func(p *site.Properties) bool { return !p.Served() }) {
		browser, asked := v.BrowserAnswer(id)
		othersServed := asked && browser.Served() || !v.servedBots(id).IsEmpty()
		if !othersServed {
			continue
		}
		for answer := range v.Answers(id, v.MayFetch(id)) {
			if answer.Status == http.StatusTooManyRequests {
				answer.Bots = answer.Bots.And(v.LandedOn(id)) // on a later page, a 429 may only mean that the crawl is too fast
			}
			if !answer.Served() && answer.Fetch.IsOfCrawl() {
				v.singledOut.add(id, answer.Bots)
			}
		}
	}
}

// servedBots returns the bots whose own request for a URL got a page, or a redirect to anything but a login.
func (v *view) servedBots(id site.ID) site.BotSet {
	return v.BotsWhose(id, v.OwnRequests(id), func(a graph.Answer) bool {
		return a.Served() && !a.Fetch.CarriedOver && !v.redirectsToLogin(id, a.Bots.First())
	})
}

// botsServedRobots returns the bots that got an origin's real answer for robots.txt.
func (v *view) botsServedRobots(origin string) (bots site.BotSet) {
	for _, rules := range v.Rules(origin) {
		if !rules.KeptOut() {
			bots = bots.Or(rules.For)
		}
	}
	return bots
}

func browserGotRobots(file site.RobotsFile) bool {
	return file.BrowserStatus != 0 && !site.RobotsFile{Status: file.BrowserStatus}.KeptOut()
}

// isSingledOutAt reports whether a request for robots.txt was refused or failed, where a browser's or another bot's was not.
func (v *view) isSingledOutAt(rules *graph.Rules) bool {
	return rules.KeptOut() && (browserGotRobots(rules.RobotsFile) || !v.botsServedRobots(rules.Origin).IsEmpty())
}

var (
	likelyCause     = say("%s %s", "%s%s")
	causeChallenge  = say("Likely cause: a firewall's bot protection, which answered with a test for a human.", "可能的原因：防火墙的爬虫防护返回了人机验证。")
	causePayment    = say("Likely cause: a pay-per-crawl or licensing gate, which asks the bot to pay.", "可能的原因：按次付费抓取或内容授权网关要求爬虫付费。")
	causeRateLimit  = say("Likely cause: a rate limit on this bot's name, which met its very first requests.", "可能的原因：针对该爬虫名称的限流规则，它的第一批请求就被拦截了。")
	causeFailure    = say("Likely cause: a rule that drops this User-Agent, or code that fails on it.", "可能的原因：某条规则丢弃了该 User-Agent 的请求，或程序在处理它时出错。")
	causeThisBot    = say("Likely cause: a rule against this bot's name, since other bots are served.", "可能的原因：存在针对该爬虫名称的规则，因为其他爬虫可以正常访问。")
	causeAnyBot     = say("Likely cause: a rule against bots' names, or a CDN that refuses the name from any address but the vendor's.", "可能的原因：存在针对爬虫名称的规则，或 CDN 拒绝来自非厂商 IP 地址的该名称。")
	robotsNotServed = say("The bot is not given robots.txt, so it cannot obey the rules in it. %s", "该爬虫拿不到 robots.txt，因此无法遵守其中的规则。%s")
)

// refusal is what one request got, beside what others got for the same URL.
type refusal struct {
	got           string
	status        int
	challenge     bool
	browserStatus int // zero unless a browser was served
	servedBots    site.BotSet
}

func (r refusal) cause() *lang.Phrase {
	switch {
	case r.challenge:
		return causeChallenge
	case r.status == http.StatusPaymentRequired:
		return causePayment
	case r.status == http.StatusTooManyRequests:
		return causeRateLimit
	case r.status == 0 || r.status >= http.StatusInternalServerError:
		return causeFailure
	case !r.servedBots.IsEmpty():
		return causeThisBot
	}
	return causeAnyBot
}

// addRefusal adds a finding for each severity that the bots' purposes call for.
func (p *pass) addRefusal(bots site.BotSet, r refusal, f Finding) {
	f.Evidence = r.got
	if r.browserStatus != 0 {
		f.Evidence += " | browser: " + httpStatus(r.browserStatus)
	} else {
		f.Evidence += " | " + p.fewNames(r.servedBots) + ": OK"
	}
	f.fix = likelyCause.With(r.cause().With(), p.check.Fix.With())
	for severity, sharing := range site.GroupBots(bots, func(bot int) Severity { return refusalSeverity(p.Run.Bots[bot].Purpose) }) {
		f.Severity = severity
		p.addUnlessCleared(sharing, f)
	}
}

func refusalSeverity(purpose robots.Purpose) Severity {
	switch purpose {
	case robots.Search:
		return Error
	case robots.AITraining, robots.Tool:
		return Notice
	default:
		return Warning
	}
}

func botRefused(p *pass) {
	for id, bots := range p.singledOut {
		for answer := range p.Answers(id, bots) {
			r := refusal{got: describeAnswer(answer.Properties), status: answer.Status, challenge: answer.Barrier == site.Challenge, servedBots: p.servedBots(id)}
			if browser, asked := p.BrowserAnswer(id); asked && browser.Served() {
				r.browserStatus = browser.Status
			}
			p.addRefusal(answer.Bots, r, Finding{id: id})
		}
	}
	// Where the start page is refused too, that finding says it all.
	var refusedAtStart site.BotSet
	for _, landing := range p.Landings() {
		refusedAtStart = refusedAtStart.Or(p.singledOut[landing.URL])
	}
	for _, file := range p.files {
		if rules := p.RulesFor(file.Origin, file.For.First()); rules != nil && p.isSingledOutAt(rules) {
			r := refusal{got: file.Detail, status: file.Status, challenge: file.Challenge, servedBots: p.botsServedRobots(file.Origin)}
			if browserGotRobots(file.RobotsFile) {
				r.browserStatus = file.BrowserStatus
			}
			message := robotsNotServed.With(p.check.Why.With())
			p.addRefusal(file.For.Without(refusedAtStart), r, Finding{URL: file.Location, message: message})
		}
	}
	p.refusedSitemaps()
}

func (p *pass) refusedSitemaps() {
	read := map[string]site.BotSet{}
	for sitemap := range p.Sitemaps() {
		if sitemap.Problem == site.SitemapOK {
			read[sitemap.URL] = read[sitemap.URL].Or(sitemap.AskedBy)
		}
	}
	for sitemap := range p.Sitemaps() {
		if served := read[sitemap.URL]; !served.IsEmpty() && (sitemap.Problem == site.SitemapUnreachable || sitemap.Problem == site.SitemapMissing) {
			r := refusal{got: sitemap.Detail, status: http.StatusForbidden, servedBots: served}
			p.addRefusal(sitemap.For.And(p.Permission(sitemap.URL).MayFetch), r, Finding{URL: sitemap.URL})
		}
	}
}

// fewNames names some bots in a few words, for evidence.
func (v *view) fewNames(bots site.BotSet) string {
	const most = 3
	names := v.names(bots)
	if len(names) > most {
		return fmt.Sprintf("%s +%d", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// version is what some bots were served at a URL, in the words of evidence.
type version struct {
	bots site.BotSet
	text string
}

func servedDifferently(p *pass) {
	for id := range p.IDs() {
		if !p.HasSeveralResponses(id) {
			continue
		}
		bySignals := map[graph.Signals]site.BotSet{}
		for answer := range p.Answers(id, p.visitors(id)) {
			if answer.Served() && answer.Fetch.IsOfCrawl() {
				signals := p.Signals(answer)
				bySignals[signals] = bySignals[signals].Or(answer.Bots)
			}
		}
		p.addVersions(describeDifferences(bySignals), Finding{id: id})
	}
	for _, origin := range p.Origins() {
		if p.InScope(origin) {
			p.addVersions(p.robotsVersions(origin), Finding{URL: origin + "/robots.txt"})
		}
	}
}

// describeDifferences describes each version of a page by the signals in which the versions differ.
func describeDifferences(bySignals map[graph.Signals]site.BotSet) (versions []version) {
	for signals, bots := range bySignals {
		var parts []string
		for _, part := range []struct {
			label string
			of    func(graph.Signals) string
		}{
			{"redirect ", func(s graph.Signals) string { return s.Redirect }},
			{"", func(s graph.Signals) string { return s.Tags }},
			{"canonical ", func(s graph.Signals) string { return s.Canonical }},
		} {
			differs := false
			for other := range bySignals {
				differs = differs || part.of(other) != part.of(signals)
			}
			if differs && part.of(signals) != "" {
				parts = append(parts, part.label+part.of(signals))
			}
		}
		versions = append(versions, version{bots, strings.Join(parts, " ")})
	}
	return versions
}

// robotsVersions returns the different files that an origin served, ignoring comments. Each is described by a line that another lacks.
func (p *pass) robotsVersions(origin string) (versions []version) {
	byText, holders := map[string]site.BotSet{}, map[string]int{}
	for _, rules := range p.Rules(origin) {
		if !rules.KeptOut() {
			var text strings.Builder
			for line := range p.lintFile(RobotsFile{RobotsFile: rules.RobotsFile, File: rules.File}).Lines() {
				text.WriteString(line.Text + "\n")
			}
			byText[text.String()] = byText[text.String()].Or(rules.For)
		}
	}
	for text := range byText {
		for _, line := range slices.Compact(slices.Sorted(strings.Lines(text))) {
			holders[line]++
		}
	}
	for text, bots := range byText {
		own := version{bots: bots}
		for line := range strings.Lines(text) {
			if holders[line] < len(byText) {
				own.text = strings.TrimSpace(line)
				break
			}
		}
		versions = append(versions, own)
	}
	return versions
}

// addVersions reports the bots that did not get the commonest version. If there is a tie, it reports them all.
func (p *pass) addVersions(versions []version, f Finding) {
	if len(versions) < 2 {
		return
	}
	var parts []string
	var bots site.BotSet
	for _, v := range versions {
		if v.text == "" {
			v.text = "–"
		}
		parts, bots = append(parts, p.fewNames(v.bots)+": "+v.text), bots.Or(v.bots)
	}
	slices.Sort(parts)
	slices.SortFunc(versions, func(a, b version) int { return b.bots.Len() - a.bots.Len() })
	if versions[0].bots.Len() > versions[1].bots.Len() {
		bots = bots.Without(versions[0].bots)
	}
	f.Evidence = strings.Join(parts, " | ")
	p.addFor(bots, f)
}
