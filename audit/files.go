package audit

import (
	"slices"
	"strings"

	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/audit/lint"
	"botaudit/robots"
	"botaudit/site"
)

// RobotsFile is a robots.txt in scope, as the bots in For got it. A text that several origins serve is listed once.
type RobotsFile struct {
	site.RobotsFile
	File     *robots.File
	Location string
	Site     *edit.Site // the URLs that it governs, for proving an edit
}

func (v *view) listFiles() {
	for _, origin := range v.Origins() {
		if !v.InScope(origin) {
			continue
		}
		first := len(v.files)
		for _, rules := range v.Rules(origin) {
			at := slices.IndexFunc(v.files, func(f RobotsFile) bool {
				return f.File == rules.File && f.Availability() == robots.Served && rules.Availability() == robots.Served
			})
			if at >= 0 {
				v.files[at].For = v.files[at].For.Or(rules.For)
			} else {
				v.files = append(v.files, v.newFile(rules, rules.URL()))
			}
		}
		// Reports show an origin's first version, so that is the one that most bots were served.
		slices.SortStableFunc(v.files[first:], func(a, b RobotsFile) int { return b.botsServed() - a.botsServed() })
	}
}

// botsServed is zero for an answer that is a refusal or a failure.
func (f RobotsFile) botsServed() int {
	if f.KeptOut() {
		return 0
	}
	return f.For.Len()
}

// IsWithheld reports whether one of an origin's answers for robots.txt is a refusal that hides a file, and so does not mean "no rules".
// That is so if it is a firewall's challenge, or if a browser or another bot was served the file.
func IsWithheld(file site.RobotsFile, versions []site.RobotsFile) bool {
	isServed := func(f site.RobotsFile) bool { return f.Availability() == robots.Served && !f.KeptOut() }
	exists := robots.AvailabilityOf(file.BrowserStatus) == robots.Served || slices.ContainsFunc(versions, isServed)
	return file.KeptOut() && file.Availability() != robots.Unreachable && (file.Challenge || exists)
}

var robotsWithheld = say("%s was not checked for %s: a firewall or a rule on the User-Agent answered in its place (%s). The real bot may be let in by its address.",
	"未能以 %[2]s 的身份检查 %[1]s：防火墙或针对 User-Agent 的规则代替它作出了响应（%[3]s）。真正的爬虫可能会按 IP 地址被放行。").
	Hint("--user-agent sends another User-Agent, and keeps the bot's rules.", "可用 --user-agent 发送其他标识（仍按该爬虫的规则判断）。")

// DescribeWithheld says that a file for which IsWithheld holds was not checked for the named bots.
func DescribeWithheld(file site.RobotsFile, bots []string) lang.Text {
	return robotsWithheld.With(file.URL(), strings.Join(bots, ", "), file.Detail)
}

// RobotsVerdict returns a bot's robots.txt verdict on any normalised URL, and whether the run knows that file.
func (a *Audit) RobotsVerdict(url string, bot int) (robots.Verdict, bool) {
	return a.view.VerdictFor(url, bot)
}

// unlessAll returns the bots for a finding about a file: none if it holds for all.
func (v *view) unlessAll(bots site.BotSet) site.BotSet {
	if bots == v.All {
		return site.BotSet{}
	}
	return bots
}

// AddedByCloudflare reports whether a line of one of the audit's files is in the part that Cloudflare manages.
func (a *Audit) AddedByCloudflare(line *robots.Line) bool { return a.cloudflare[line] }

var (
	cloudflarePart = say("Lines %d to %d of %s are added by Cloudflare's managed robots.txt. They are not in the site's own file.",
		"%[3]s 的第 %[1]d 至 %[2]d 行由 Cloudflare 的托管 robots.txt 功能添加，并不在网站自己的文件中。")
	fixInCloudflare = say("Cloudflare adds this line, so you will not find it in the site's own robots.txt. To change it, turn off the managed robots.txt in the Cloudflare dashboard's bot settings, and write the rules that you want in your own file.",
		"这一行由 Cloudflare 添加，在网站自己的 robots.txt 中找不到。如需更改，请在 Cloudflare 控制台的自动程序设置中关闭托管 robots.txt，并把需要的规则写进自己的文件。")
)

// markCloudflare notes the lines that Cloudflare adds, and sends the owner there for the findings that rest on them.
func (a *Audit) markCloudflare() {
	a.cloudflare = map[*robots.Line]bool{}
	for _, file := range a.Files {
		if first, last := lint.CloudflareLines(file.File); first != 0 {
			for _, line := range file.File.Lines[first-1 : last] {
				a.cloudflare[line] = true
			}
		}
	}
	for _, f := range a.Findings {
		if a.cloudflare[f.Rule] {
			f.fix, f.Edit = fixInCloudflare.With(), nil
		}
	}
}
