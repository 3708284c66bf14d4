package lint

import (
	"slices"
	"strings"
	"sync"

	"botaudit/audit/check"
	"botaudit/audit/edit"
	"botaudit/internal/weburl"
	"botaudit/robots"
)

// lineChecks are about lines that do not do what their author meant.
var lineChecks = []*Check{
	{
		Description: check.Description{
			ID: "rule-outside-group", Severity: check.Warning,
			Exception: "A notice when the `*` group decides those paths in the same way.",
			Title:     say("A rule above the first User-agent", "规则位于第一个 User-agent 之前"),
			Why:       say("A rule that no User-agent line precedes is dropped.", "前面没有 User-agent 行的规则会被忽略。"),
			Fix:       say("Put a User-agent line above it.", "请在它前面加上 User-agent 行。"),
		},
		run: rulesOutsideGroup,
	},
	{
		Description: check.Description{
			ID: "unknown-agent", Severity: check.Warning,
			Exception: "A notice for a company's name, such as `Google`, when its bot has a group too.",
			Title:     say("Misspelt bot name", "爬虫名称拼写错误"),
			Why:       say("No known bot has this name, though one nearly does. Names must match whole, so that bot ignores the group.", "没有已知爬虫使用此名称，但有一个很相近。名称必须完全一致，因此该爬虫会忽略这个组。"),
			Fix:       say("Use the bot's exact token.", "请使用爬虫的准确名称。").Hint("`botaudit bots` lists them.", "`botaudit bots` 可列出全部名称。"),
		},
		run: eachLine(unknownAgent),
	},
	{
		Description: check.Description{
			ID: "agent-not-a-token", Severity: check.Warning,
			Exception: "A notice for a browser string that names no known bot, and for an empty line in a group that has other names or blocks nothing.",
			Title:     say("User-agent is not one bot's name", "User-agent 不是单个爬虫名称"),
			Why:       say("A User-agent line takes one name, or * alone. A browser string, a list or a pattern does not address the bots in it.", "User-agent 行只接受一个名称或单独的 *。浏览器标识串、列表或通配模式都不能指代其中的爬虫。"),
			Fix:       say("Write one User-agent line for each bot, with its token alone.", "请为每个爬虫单独写一行 User-agent，且只写其名称。"),
		},
		run: eachLine(agentNotAToken),
	},
	{
		Description: check.Description{
			ID: "full-width-colon", Severity: check.Warning,
			Title: say("Full-width colon", "使用了全角冒号"),
			Why:   say("The line has a full-width colon (：), so bots ignore it.", "这一行使用了全角冒号（：），爬虫会忽略它。"),
			Fix:   say("Type the colon in half-width, as in English.", "请改用半角冒号。"),
		},
		run: fullWidthColon,
	},
	{
		Description: check.Description{
			ID: "misspelled-field", Severity: check.Warning,
			Title: say("Misspelt field", "字段拼写错误"),
			Why:   say("The field's name or colon is wrong, so bots ignore the line.", "字段名称或冒号有误，爬虫会忽略这一行。"),
			Fix:   say("Write User-agent, Allow, Disallow or Sitemap, then a colon.", "请写 User-agent、Allow、Disallow 或 Sitemap，后接冒号。"),
		},
		run: misspelledFields,
	},
	{
		Description: check.Description{
			ID: "unsupported-field", Severity: check.Warning,
			Exception: "A notice for a retired field that does no harm, such as `Host`, for text that names no path, and for a `Noindex` whose URLs a `Disallow` blocks.",
			Title:     say("Unsupported field", "不受支持的字段"),
			Why:       say("Search engines do not act on this line.", "搜索引擎不会处理这一行。"),
			Fix:       say("Remove it, or start it with # to keep it as a comment.", "请删除，或在行首加 # 改为注释。"),
		},
		run: unsupportedFields,
	},
	{
		Description: check.Description{
			ID: "pattern-never-matches", Severity: check.Warning,
			Exception: "A notice when another rule blocks the paths that were meant, and for an `Allow` whose bot has no `Disallow`.",
			Title:     say("A rule that matches no URL", "规则匹配不到任何网址"),
			Why:       say("Rules are compared with the escaped path, from its first slash. No path can match this one.", "规则从第一个斜杠起与转义后的路径比较，没有任何路径能匹配这一条。"),
			Fix:       say("Start the path with /, leave out the host, escape spaces, and write one path a line.", "路径须以 / 开头、不含主机名、空格须转义，且每行只写一个路径。"),
		},
		run: eachLine(patternNeverMatches),
	},
	{
		Description: check.Description{
			ID: "sitemap-line-invalid", Severity: check.Warning,
			Exception: "A notice when the line is empty.",
			Title:     say("Sitemap line is not an absolute URL", "Sitemap 行不是绝对网址"),
			Why:       say("A Sitemap line needs one whole URL, with scheme and host, so bots ignore this one.", "Sitemap 行必须是包含协议和主机名的完整网址，因此爬虫会忽略这一行。"),
			Fix:       say("Write the sitemap's whole URL.", "请写出站点地图的完整网址。"),
		},
		run: eachLine(sitemapLineInvalid),
	},
	{
		Description: check.Description{
			ID: "fragile-syntax", Severity: check.Notice,
			Title: say("Leading space or trailing comment", "行首空格或行尾注释"),
			Why:   say("The standard and Google allow a leading space and a trailing comment, but simpler crawlers can misread the line.", "标准和 Google 允许行首空格和行尾注释，但较简单的爬虫可能误读这一行。"),
			Fix:   say("Start the line at its first column, and put comments on lines of their own.", "请顶格书写，并把注释单独放在一行。"),
		},
		Cosmetic: true, run: eachLine(fragileSyntax),
	},
}

// eachLine makes a check that looks at one line at a time. It skips lines with a wrong or missing colon:
// their field and value are misread, and the colon is reported by another check.
func eachLine(judge func(*pass, *robots.Line) (Problem, bool)) func(*pass) {
	return func(p *pass) {
		for line := range p.Lines() {
			if hasFullWidthColon(line) || splitsAtLaterColon(line) {
				continue
			}
			if problem, found := judge(p, line); found {
				p.addLine(line, problem)
			}
		}
	}
}

func hasFullWidthColon(line *robots.Line) bool {
	name, _, found := strings.Cut(line.Text, "：")
	return found && name != "" && !strings.ContainsFunc(strings.TrimFunc(name, isInvisible), func(r rune) bool { return r == ':' || r == '/' || r > '~' })
}

// splitsAtLaterColon is true of "Sitemap https://example.com/s.xml", whose value bots take to start at "//".
func splitsAtLaterColon(line *robots.Line) bool {
	word, _, spaced := strings.Cut(line.Name, " ")
	return spaced && strings.EqualFold(word, fieldNames[line.Field])
}

var googleForgives = say("Google reads this line in spite of the mistake, but other bots may ignore it.", "Google 能容忍这个笔误并读取这一行，但其他爬虫可能会忽略它。")

// googleReads reports whether a field is one that Google acts on.
func googleReads(field robots.Field) bool {
	return fieldNames[field] != "" && field != robots.CrawlDelay
}

func fullWidthColon(p *pass) {
	for line := range p.Lines() {
		if !hasFullWidthColon(line) {
			continue
		}
		if field, _ := meantLine(line); fieldNames[field] != "" {
			p.addLine(line, p.misread(line))
			continue
		}
		name, value, _ := strings.Cut(line.Text, "：")
		p.addLine(line, Problem{Edit: p.rewrite(line, strings.TrimSpace(name)+": "+strings.TrimSpace(value), nil)})
	}
}

func misspelledFields(p *pass) {
	for line := range p.Lines() {
		field, _ := meantLine(line)
		name := fieldNames[field]
		isRight := strings.EqualFold(name, line.Name) && !line.MissingColon
		if name != "" && !isRight && !hasFullWidthColon(line) {
			p.addLine(line, p.misread(line))
		}
	}
}

// misread is the problem of a line whose field or colon is wrong.
func (p *pass) misread(line *robots.Line) Problem {
	field, value := meantLine(line)
	problem := Problem{Edit: p.correct(line, field, value)}
	if line.Field != field || line.Value != value || !googleReads(field) {
		// A sentence that starts with "Allow" or "Sitemap" is no rule.
		isProse := line.Field == robots.Unreadable && !hasFullWidthColon(line) && !strings.ContainsAny(value, "/*")
		problem.Edit.Optional = problem.Edit.Optional || isProse
		return problem
	}
	problem.Message = googleForgives.With()
	// Our verdicts are Google's, so no comparison of them shows that the correction would shut out a stricter bot.
	for _, bot := range searchBots() {
		policy := p.Parsed.For(bot)
		verdict := policy.Check("/")
		namesBot := field == robots.UserAgent && slices.Contains(robots.AgentNames(value), policy.Name)
		if !verdict.Allowed && bot.Token != "Googlebot" && (verdict.Rule == line || namesBot && verdict.Rule.Group == line.Group) {
			problem.Edit.Refusal = edit.ClosesStart(bot)
			break
		}
	}
	return problem
}

var searchBots = sync.OnceValue(func() []robots.Bot {
	return slices.DeleteFunc(robots.Bots(), func(b robots.Bot) bool { return b.Purpose != robots.Search })
})

// rulesOutsideGroup reports the first such rule, since one line above it brings in them all.
func rulesOutsideGroup(p *pass) {
	var rules []*robots.Line
	for line := range p.Lines() {
		// Below a User-agent line that bots skip, the mistake is in that line.
		if p.sections().of(line) != nil {
			break
		}
		if line.IsRule() {
			rules = append(rules, line)
		}
	}
	if rules == nil {
		return
	}
	problem := Problem{Edit: edit.Insert(p.Parsed, edit.AgentsNamed(robots.Wildcard), edit.Before, rules[0].Number, "User-agent: *")}
	canAllMatch := !slices.ContainsFunc(rules, func(rule *robots.Line) bool { return !canMatch(rule.Value) })
	if canAllMatch && decidesAlike(p.Parsed.Named(robots.Wildcard), rules) {
		problem.Severity = check.Notice
	}
	p.addLine(rules[0], problem)
}

func patternNeverMatches(p *pass, line *robots.Line) (Problem, bool) {
	if !line.IsRule() || canMatch(line.Value) {
		return Problem{}, false
	}
	meant, isElsewhere := meantPatterns(line.Value), p.isOnOtherHost(line.Value)
	if meant == nil && !isElsewhere {
		return Problem{Edit: &edit.Edit{File: p.Parsed, Refusal: unclearPattern.With()}}, true
	}
	problem := Problem{Edit: p.correct(line, line.Field, line.Value)}
	isOpen := func(pattern string) bool { return !p.isBlocked(line.Group, pattern) }
	if line.Field == robots.Allow && !p.hasDisallow(line.Group) || line.Field == robots.Disallow && !isElsewhere && !slices.ContainsFunc(meant, isOpen) {
		problem.Severity = check.Notice
	}
	return problem, true
}

// hasDisallow reports whether a group blocks anything, or may through another group of the same name.
func (p *pass) hasDisallow(group *robots.Group) bool {
	return group == nil || p.blocksAny(group) || len(p.Parsed.Named(AgentName(group.Agents[0])).Groups) > 1
}

var unclearPattern = say("No edit is offered, because it is not clear which paths are meant. Name each on a line of its own, or remove the line. A rule of / alone covers the whole site.",
	"不提供修改建议：无法确定这一行指的是哪些路径。请每行写一个路径，或删除这一行。注意，只写 / 的规则会涵盖整个网站。")

func isSitemapURL(value string) bool {
	_, absolute := weburl.Normalize(value)
	return absolute && strings.Contains(value, "://") && !strings.Contains(value, " http")
}

func sitemapLineInvalid(p *pass, line *robots.Line) (problem Problem, found bool) {
	if line.Field != robots.Sitemap || isSitemapURL(line.Value) {
		return problem, false
	}
	if line.Value == "" {
		problem.Severity = check.Notice
	}
	if bare := strings.TrimFunc(line.Value, isInvisible); bare != line.Value && isSitemapURL(bare) {
		return Problem{Edit: p.correct(line, robots.Sitemap, bare)}, true
	}
	isPath := strings.HasPrefix(line.Value, "/") || strings.HasSuffix(line.Value, ".xml") && !strings.Contains(line.Value, "/")
	if p.URL == "" || !isPath || strings.ContainsAny(line.Value, " \t") {
		return problem, true
	}
	if url, ok := weburl.NewBase(p.URL).Resolve(line.Value); ok {
		problem.Edit = p.correct(line, robots.Sitemap, url)
	}
	return problem, true
}

func fragileSyntax(p *pass, line *robots.Line) (Problem, bool) {
	if fieldNames[line.Field] == "" || !strings.ContainsAny(line.Raw[:1], " \t") && !strings.Contains(line.Raw, "#") {
		return Problem{}, false
	}
	text := strings.TrimSpace(edit.Comment(line) + "\n" + line.Text)
	e := &edit.Edit{File: p.Parsed, Changes: []edit.Change{{Op: edit.Replace, Line: line.Number, Text: text}}, Action: writeLine.With(text)}
	return Problem{Edit: e}, true
}
