package audit

import (
	"strconv"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// hostingChecks are about what the site's host adds or expects.
var hostingChecks = []*Check{
	{
		Description: check.Description{
			ID: "robots-misplaced", Severity: Warning,
			Title: say("robots.txt is not at the root", "robots.txt 不在根目录"),
			Why: say("Bots read robots.txt only at the root of a host, so none of this file's rules and sitemaps count.",
				"爬虫只读取主机根目录下的 robots.txt，因此该文件中的规则和站点地图都不起作用。"),
			Fix: say("Move its lines into the host's /robots.txt. If you cannot change that file, keep pages out of results with noindex.",
				"请把其中的内容移到该主机的 /robots.txt。若无法修改那个文件，请用 noindex 阻止网页被收录。"),
		},
		run: robotsMisplaced,
	},
	{
		Description: check.Description{
			ID: "email-obfuscation", Severity: Notice,
			Title: say("Cloudflare's Email Address Obfuscation", "Cloudflare 的电子邮件地址混淆"),
			Why: say("Cloudflare's Email Address Obfuscation replaces email links with this URL, and a script restores them. It is no page of the site, and does not affect indexing.",
				"Cloudflare 的电子邮件地址混淆（Email Address Obfuscation）会把邮件链接替换为该网址，再由脚本还原。它不是网站的网页，不影响收录。"),
			Fix: say("Nothing. If bots should read the addresses, turn the feature off in Cloudflare.", "无需处理。若希望爬虫读到邮件地址，请在 Cloudflare 中关闭该功能。"),
		},
		sources: pageLinks, run: emailObfuscation,
	},
}

func robotsMisplaced(p *pass) {
	if url := p.Hosting().MisplacedRobots; url != "" {
		p.add(Finding{URL: url})
	}
}

func emailObfuscation(p *pass) {
	for _, origin := range p.Origins() {
		if id := p.Find(origin + emailProtectionPath); id != 0 {
			p.addFor(p.linked.Get(id), Finding{id: id})
		}
	}
}

const emailProtectionPath = "/cdn-cgi/l/email-protection"

// isEmailObfuscation reports whether a URL is the link or the script that Cloudflare puts in place of email addresses.
func (v *view) isEmailObfuscation(id site.ID) bool {
	path := weburl.Path(v.URL(id))
	return path == emailProtectionPath || strings.HasPrefix(path, "/cdn-cgi/scripts/") && strings.HasSuffix(path, "/email-decode.min.js")
}

var (
	usedFolder       = say("Pages were read from the folder %s. Of the response headers, only those that its _headers or vercel.json sets were checked.", "网页读取自目录 %s。响应头只检查了其中 _headers 或 vercel.json 所设置的部分。")
	rootRobotsUnread = say("The folder is published below the root, so %s/robots.txt, which decides what bots may fetch, was not checked.",
		"该目录发布在根目录之下，因此决定爬虫可抓取内容的 %s/robots.txt 未被检查。").Hint("--robots-file supplies a copy.", "可用 --robots-file 提供其副本。")
	unappliedReasons = map[site.UnappliedReason]*lang.Phrase{
		site.RuleConditional: say("Not checked, since it depends on the visitor's country, language, cookies, headers or query: %s", "未检查，因为它取决于访客的国家、语言、Cookie、请求头或查询参数：%s"),
		site.RuleProxied:     say("Not checked, since another server or a function answers for it: %s", "未检查，因为它由其他服务器或函数响应：%s"),
		site.RuleUnsupported: say("Not checked, since rules of this kind are not read: %s", "未检查，因为不支持读取此类规则：%s"),
		site.RuleInvalid:     say("Not checked, since it is not valid: %s", "未检查，因为它无效：%s"),
		site.RuleOutsideBase: say("Not checked, since its path is not under the base URL: %s", "未检查，因为其路径不在基础网址之下：%s"),
		site.RuleShadowed: say("Not checked, since a file has the same URL; Netlify serves the file, as this audit did, and Cloudflare Pages redirects: %s",
			"未检查，因为有文件使用同一网址；Netlify 会返回该文件（本次审计亦然），Cloudflare Pages 则会重定向：%s"),
	}
	servedElsewhere = lang.Counted("%d URL is outside the base URL or is passed to another server, and was not checked.",
		"%d URLs are outside the base URL or are passed to another server, and were not checked.", "%d 个网址不在基础网址之下或被转交给其他服务器，未被检查。")
	moreUnapplied = lang.Counted("%d more rule of the host was not checked.", "%d more rules of the host were not checked.", "另有 %d 条主机规则未被检查。")
)

// lacksRootRobots reports whether the run is of a folder that cannot hold its origin's robots.txt, and no draft stands in.
func (a *Audit) lacksRootRobots() bool {
	if a.Settings.Folder == "" || a.Settings.Draft != nil {
		return false
	}
	base, _ := weburl.NewBase(a.Settings.Start).Resolve("./")
	return weburl.Path(base) != "/"
}

func (v *view) countServedElsewhere() (count int) {
	for id := range v.IDsWith((*site.Properties).ServedElsewhere) {
		if v.isPage(id) {
			count++
		}
	}
	return count
}

// maxUnappliedRules is how many rules are shown for each reason.
const maxUnappliedRules = 3

// unappliedHosting lists what the crawl of a folder could not know of its host.
func (a *Audit) unappliedHosting() (notes noteList) {
	notes.addIf(a.lacksRootRobots(), rootRobotsUnread, weburl.Origin(a.Settings.Start))
	notes.addCount(servedElsewhere, a.view.countServedElsewhere())
	counts, more := map[site.UnappliedReason]int{}, 0
	for _, rule := range a.view.Hosting().UnappliedRules {
		counts[rule.Reason]++
		if counts[rule.Reason] > maxUnappliedRules {
			more++
			continue
		}
		place := rule.File
		if rule.Line != 0 {
			place += ":" + strconv.Itoa(rule.Line)
		}
		notes = append(notes, unappliedReasons[rule.Reason].With(strings.TrimSpace(place+" "+rule.Text)))
	}
	notes.addCount(moreUnapplied, more)
	return notes
}
