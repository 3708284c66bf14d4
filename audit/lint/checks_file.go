package lint

import (
	"unicode/utf8"

	"botaudit/audit/check"
	"botaudit/robots"
)

// fileChecks are about a robots.txt as a whole.
var fileChecks = []*Check{
	{
		Description: check.Description{
			ID: "robots-is-html", Severity: check.Error,
			Title: say("robots.txt is a web page", "robots.txt 返回的是网页"),
			Why:   say("A web page is served in place of robots.txt, so the rules that were meant for it do not reach bots.", "robots.txt 的位置返回了一个网页，原本的规则无法传达给爬虫。"),
			Fix:   say("Serve a plain text file there, ahead of any catch-all route, or answer 404.", "请在该位置提供纯文本文件（优先于通配路由），或返回 404。"),
		},
		anyBody: true, run: robotsIsHTML,
	},
	{
		Description: check.Description{
			ID: "robots-too-large", Severity: check.Error,
			Title: say("robots.txt is over 500 KiB", "robots.txt 超过 500 KiB"),
			Why:   say("Bots read the first 500 KiB. This line is cut short, and all below it is ignored.", "爬虫只读取前 500 KiB。这一行被截断，其后的内容全部被忽略。"),
			Fix:   say("Shorten the file: one rule for a folder or with * can replace many.", "请精简文件：一条目录规则或带 * 的规则可以代替许多条。"),
		},
		run: robotsTooLarge,
	},
	{
		Description: check.Description{
			ID: "robots-encoding", Severity: check.Error,
			Exception: "A notice when only a comment, or the name of a bot that `botaudit bots` does not list, is in another encoding.",
			Title:     say("robots.txt is not UTF-8", "robots.txt 不是 UTF-8 编码"),
			Why:       say("Bots read robots.txt as UTF-8. In UTF-16 no line works, and in GBK or Latin-1 a rule with other letters misses its URLs.", "爬虫按 UTF-8 读取 robots.txt。若为 UTF-16，所有行都无效；若为 GBK 或 Latin-1，含非 ASCII 字符的规则会匹配不到网址。"),
			Fix:       say("Save the file as UTF-8.", "请将文件另存为 UTF-8。"),
		},
		anyBody: true, run: robotsEncoding,
	},
}

func robotsIsHTML(p *pass) {
	if p.isHTML() {
		p.add(Problem{})
	}
}

func robotsTooLarge(p *pass) {
	if p.Parsed.Truncated {
		p.addLine(p.Parsed.Lines[len(p.Parsed.Lines)-1], Problem{Subject: "size"})
	}
}

var commentEncoding = say("Only a comment or the name of an unlisted bot is in another encoding, so the rules work, but the next rule with such letters will not.", "只有注释或未收录爬虫的名称使用了其他编码，现有规则不受影响，但今后含非 ASCII 字符的规则会失效。")

func namesUnlistedBot(line *robots.Line) bool {
	if line.Field != robots.UserAgent {
		return false
	}
	token := robots.AgentNames(line.Value)[0]
	return token != "" && !IsKnownAgent(token)
}

func robotsEncoding(p *pass) {
	if p.isUTF16() {
		p.add(Problem{Evidence: "UTF-16"})
		return
	}
	for line := range p.Lines() {
		if !utf8.ValidString(line.Text) && !namesUnlistedBot(line) {
			p.addLine(line, Problem{Subject: "rule"})
			return
		}
	}
	// The size limit may cut a valid character in two.
	if p.IsText() && !p.Parsed.Truncated && !utf8.ValidString(p.Body) {
		p.add(Problem{Severity: check.Notice, Message: commentEncoding.With(), Cosmetic: true})
	}
}
