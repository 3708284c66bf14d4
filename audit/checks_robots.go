package audit

import (
	"cmp"
	"slices"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/audit/lint"
	"botaudit/robots"
	"botaudit/site"
)

// robotsResponseChecks come before the checks of declared intent, which all fail if robots.txt cannot be fetched.
var robotsResponseChecks = []*Check{
	{
		Description: check.Description{
			ID: "robots-unreachable", Severity: Error,
			Title: say("robots.txt cannot be fetched", "无法获取 robots.txt"),
			Why: say("robots.txt answered with a server error, a 429 or not at all, so nothing on the host was checked. Google pauses crawling for 12 hours, then goes by its last good copy for up to 30 days, or by no rules if it has none. Other bots may stay away, or take everything as allowed.",
				"robots.txt 返回了服务器错误、429 或没有响应，因此该主机上的网址均未被检查。Google 会暂停抓取 12 小时，之后最多 30 天内沿用上一份有效的副本；若没有副本，则视为没有任何限制。其他爬虫可能停止抓取，也可能视为全部允许。"),
			Fix: say("Make it answer 200, or 404 if there are no rules.", "请使其返回 200；若没有规则则返回 404。"),
		},
		needs: needsRobots, run: robotsUnreachable,
	},
}

// robotsChecks returns lint's checks of the text of robots.txt.
func robotsChecks() (all []*Check) {
	for _, c := range lint.Checks() {
		all = append(all, &Check{Description: c.Description, needs: needsRobots, run: func(p *pass) { p.runLint(c) }})
	}
	return all
}

// connectionFixes has the advice for failures of the connection, where robots.txt is not to blame. Each key is a part of the error's text.
var connectionFixes = []struct {
	key string
	fix *lang.Phrase
}{
	{"no such host", say("Check the spelling of the site's address, and its DNS records.", "请检查网站地址的拼写及其 DNS 记录。")},
	{"connection refused", say("Check the site's address, its port and whether it is http or https, and that the server is running.",
		"请检查网站地址、端口以及应使用 http 还是 https，并确认服务器正在运行。")},
	{"HTTPS client", say("The server does not speak HTTPS at this address. Use http://, or set up HTTPS there.", "该地址上的服务器不支持 HTTPS。请改用 http://，或为其配置 HTTPS。")},
	{"certificate", say("Give the site a valid certificate for this host name.", "请为该主机名配置有效的证书。").
		Hint("For a private certificate, give --ca-file.", "若使用私有证书，请提供 --ca-file。")},
}

// connectionFix is zero where the check's own advice applies.
func connectionFix(failure string) lang.Text {
	for _, known := range connectionFixes {
		if strings.Contains(failure, known.key) {
			return known.fix.With()
		}
	}
	return lang.Text{}
}

func robotsUnreachable(p *pass) {
	for _, file := range p.files {
		// Where others got the file, bot-refused reports it, unless the file is all that is checked.
		isSingledOut := len(p.Starts()) > 0 && !p.botsServedRobots(file.Origin).IsEmpty()
		if file.Availability() == robots.Unreachable && !isSingledOut {
			p.add(Finding{URL: file.Location, Evidence: file.Detail, Bots: p.unlessAll(file.For), fix: connectionFix(file.Detail)})
		}
	}
}

func (v *view) lintFile(file RobotsFile) lint.File {
	input := lint.File{Body: file.Body, Parsed: file.File, Site: file.Site}
	if file.Location == file.URL() { // a file on disk has no address
		input.URL = file.Location
	}
	for i := range file.For.All() {
		bot := v.Run.Bots[i].Bot
		// lint advises on the bots that were named, or chosen with "ads". Wider sets hold many that the owner never heard of.
		if slices.ContainsFunc(v.Run.Settings.Bots, func(name string) bool {
			return strings.EqualFold(name, bot.Token) || bot.Purpose == robots.Ads && strings.EqualFold(name, string(robots.Ads))
		}) {
			input.Bots = append(input.Bots, bot)
		}
	}
	return input
}

// runLint turns the problems that one of lint's checks finds in each file into findings.
func (p *pass) runLint(c *lint.Check) {
	for _, file := range p.files {
		var readers site.BotSet
		if file.For != p.botsServedRobots(file.Origin) && file.For != p.All {
			readers = file.For // other bots got another file
		}
		for _, problem := range c.Run(p.lintFile(file)) {
			p.add(Finding{
				URL: file.Location, Rule: problem.Line, Severity: problem.Severity, Evidence: problem.Evidence, Edit: problem.Edit,
				Bots:    cmp.Or(p.Where(func(bot site.Bot) bool { return slices.Contains(problem.Bots, bot.Name()) }), readers),
				subject: problem.Subject, message: problem.Message, fix: problem.Fix, Cosmetic: problem.Cosmetic,
			})
		}
	}
}
