package lint

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/robots"
)

var (
	// vendorFields are not standard, but are no mistake: some bot reads them, or they state how content may be used.
	vendorFields = []string{"clean-param", "content-signal", "content-usage", "request-rate", "indexpage", "license", "schemamap"}
	// retiredFields were once proposed or read, and do no harm. So were those that start with "ACAP-".
	retiredFields  = []string{"host", "visit-time", "revisit-after", "robot-version", "comment"}
	pageDirectives = []string{"noindex", "nofollow", "noarchive", "nosnippet"}
)

var (
	pageDirective  = say("%s is a page directive. In robots.txt it does nothing, so these URLs stay open.", "%s 是网页级指令，写在 robots.txt 中不起作用，这些网址仍然开放。")
	alreadyBlocked = say("%s is a page directive, and does nothing in robots.txt. A Disallow blocks these URLs, which stops crawling but not indexing.",
		"%s 是网页级指令，写在 robots.txt 中不起作用。这些网址已被 Disallow 屏蔽，这只能阻止抓取，不能阻止收录。")
	moveToPages = say("Remove the line, and put this on the pages, which must not be blocked:\n<meta name=\"robots\" content=\"%s\">", "请删除这一行，并在相应网页（不得被屏蔽）中加入：\n<meta name=\"robots\" content=\"%s\">")
	removeLine  = say("Remove the line.", "请删除这一行。")
	moreAlike   = lang.Counted("%[2]s The same goes for %[1]d more line.", "%[2]s The same goes for %[1]d more lines.", "%[2]s另有 %[1]d 行也是如此。")

	badDelay     = say("Crawl-delay takes a number of seconds, so bots ignore this line.", "Crawl-delay 的取值必须是秒数，因此爬虫会忽略这一行。")
	delayIgnored = say("Google ignores Crawl-delay, and this group is for Google alone.", "Google 会忽略 Crawl-delay，而该组只针对 Google。")
	withUnit     = regexp.MustCompile(`(?i)^(\d+)\s*(s|secs?|seconds?|秒)$`)
)

// unsupportedFields reports each kind of line once, at the first of them.
func unsupportedFields(p *pass) {
	var problems []*Problem
	bySubject := map[string]*Problem{}
	for line := range p.Lines() {
		problem, found := unsupportedField(p, line)
		switch first := bySubject[problem.Subject]; {
		case !found:
		case problem.Edit != nil:
			p.addLine(line, problem)
		case first != nil:
			first.Edit.Changes = append(first.Edit.Changes, edit.Rewrite(line, ""))
		default:
			problem.Line, problem.Edit = line, p.removal(line)
			if !problem.Fix.IsZero() {
				problem.Edit.Action, problem.Fix = problem.Fix, lang.Text{}
			}
			bySubject[problem.Subject], problems = &problem, append(problems, &problem)
		}
	}
	for _, problem := range problems {
		if more := len(problem.Edit.Changes) - 1; more > 0 {
			problem.Message = moreAlike.With(more, cmp.Or(problem.Message, p.check.Why.With()))
		}
		p.addLine(problem.Line, *problem)
	}
}

func unsupportedField(p *pass, line *robots.Line) (Problem, bool) {
	name := strings.ToLower(line.Name)
	switch field, _ := meantLine(line); {
	case hasFullWidthColon(line) || field != line.Field:
		return Problem{}, false
	case field == robots.CrawlDelay:
		return unsupportedDelay(p, line)
	case field != robots.Other && field != robots.Unreadable, slices.Contains(vendorFields, name):
		return Problem{}, false
	case slices.Contains(pageDirectives, name) && p.isBlocked(line.Group, line.Value):
		return Problem{Subject: name + " blocked", Severity: check.Notice, Message: alreadyBlocked.With(line.Name)}, true
	case slices.Contains(pageDirectives, name):
		return Problem{Subject: name, Message: pageDirective.With(line.Name), Fix: moveToPages.With(name)}, true
	case strings.HasPrefix(name, "acap-"):
		return Problem{Subject: "acap", Severity: check.Notice}, true
	case slices.Contains(retiredFields, name):
		return Problem{Subject: name, Severity: check.Notice}, true
	case !strings.ContainsAny(line.Text, "/*"):
		return Problem{Subject: "remark", Severity: check.Notice}, true
	case line.Field == robots.Unreadable || line.MissingColon:
		return Problem{Subject: "text"}, true
	}
	return Problem{Subject: name}, true
}

// isBlocked reports whether a pattern is blocked for the bots of a group or, with no group, for *.
func (p *pass) isBlocked(group *robots.Group, pattern string) bool {
	name := robots.Wildcard
	if group != nil {
		name = AgentName(group.Agents[0])
	}
	return pattern != "" && !p.Parsed.Named(name).Check(robots.NewPattern(pattern).Example()).Allowed
}

// removal returns the edit that takes out a line which does nothing. Its author may want to rewrite it instead.
func (p *pass) removal(line *robots.Line) *edit.Edit {
	return &edit.Edit{File: p.Parsed, Changes: []edit.Change{edit.Rewrite(line, "")}, Action: removeLine.With(), Optional: true}
}

func unsupportedDelay(p *pass, line *robots.Line) (Problem, bool) {
	if seconds := withUnit.FindStringSubmatch(line.Value); seconds != nil {
		return Problem{Message: badDelay.With(), Edit: p.correct(line, robots.CrawlDelay, seconds[1])}, true
	}
	if _, err := strconv.ParseFloat(line.Value, 64); err != nil {
		return Problem{Subject: "crawl-delay", Message: badDelay.With()}, true
	}
	forGoogle := line.Group != nil && len(line.Group.Agents) == 1 && AgentName(line.Group.Agents[0]) == "googlebot"
	return Problem{Message: delayIgnored.With(), Edit: p.removal(line)}, forGoogle
}
