package lint

import (
	"regexp"
	"slices"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/edit"
	"botaudit/robots"
)

// renameAgent returns the edit that replaces a User-agent line with one for each name.
func (p *pass) renameAgent(line *robots.Line, names ...string) *edit.Edit {
	e := p.rewrite(line, "User-agent: "+strings.Join(names, "\nUser-agent: "), edit.AgentsNamed(append(names, line.Value)...))
	// A group that blocks nothing would free the bots from the * rules, which its author may not have foreseen.
	e.Optional = p.wildcard() != nil && !p.blocksAny(line.Group)
	return e
}

func unknownAgent(p *pass, line *robots.Line) (Problem, bool) {
	if line.Field != robots.UserAgent || IsKnownAgent(AgentName(line)) {
		return Problem{}, false
	}
	meant := meantAgent(AgentName(line))
	if meant == "" || p.isCovered(groupAndName{line.Group, meant}) {
		return Problem{}, false
	}
	problem := Problem{Edit: p.renameAgent(line, meant)}
	// Where the real bot has rules of its own, this name may be another bot's.
	if len(p.Parsed.Named(strings.ToLower(meant)).Groups) > 0 {
		problem.Edit.Optional = true
		if brandNames[AgentName(line)] != "" {
			problem.Severity = check.Notice
		}
	}
	return problem, true
}

type groupAndName struct {
	group *robots.Group
	name  string
}

// isCoveredIn reports whether a bot's own group has this group's rules too, or blocks the bot altogether.
// A wrong name for the bot is then listed only to be safe.
func (g groupAndName) isCoveredIn(file *robots.File) bool {
	policy := file.Named(strings.ToLower(g.name))
	return len(policy.Groups) > 0 && (!policy.Check("/").Allowed || decidesAlike(policy, g.group.Rules))
}

// decidesAlike reports whether a policy decides as some rules do for the path that each of them names.
func decidesAlike(policy *robots.Policy, rules []*robots.Line) bool {
	return !slices.ContainsFunc(rules, func(rule *robots.Line) bool {
		if rule.Value == "" || !canMatch(rule.Value) {
			return false
		}
		verdict := policy.Check(robots.NewPattern(rule.Value).Example())
		inSameGroup := verdict.Rule != nil && verdict.Rule.Group == rule.Group
		return !inSameGroup && verdict.Allowed != (rule.Field == robots.Allow)
	})
}

var (
	addressesOnly   = say("Bots read a name only up to its first space, digit or sign, so this line addresses only %q.", "爬虫只读取到第一个空格、数字或符号为止，因此这一行只对 %q 生效。")
	addressesNobody = say("This is no bot's name, so the group binds no bot.", "这不是任何爬虫的名称，因此该组对所有爬虫都无效。")
	twoFields       = say("A line holds one field, so bots do not see the rule that follows the name.", "每行只能有一个字段，因此爬虫看不到名称后面的规则。")

	// agentComment is what follows a name to describe the bot: a version, or a remark in brackets.
	agentComment = regexp.MustCompile(`/[^\s,]*|[(\[].*?([)\]]|$)`)
	// comparison is the "like Googlebot" by which one bot asks to be treated as another.
	comparison  = regexp.MustCompile(`(?i)\b(like|not|similar to|based on)\s+[^;)]*`)
	plainName   = regexp.MustCompile(`^[\w-]+( [\w-]+)?$`)
	secondField = regexp.MustCompile(`(?i)\s+((dis)?allow|user-agent|sitemap|crawl-delay)\s*:`)
)

func splitAt(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

func agentNotAToken(p *pass, line *robots.Line) (Problem, bool) {
	if line.Field != robots.UserAgent {
		return Problem{}, false
	}
	if secondField.MatchString(line.Value) {
		e := p.rewrite(line, "User-agent: "+secondField.ReplaceAllString(line.Value, "\n$1:"), edit.AgentsNamed(secondField.Split(line.Value, 2)[0], line.Value))
		return Problem{Message: twoFields.With(), Edit: e}, true
	}
	token := robots.AgentNames(line.Value)[0]
	problem := Problem{Message: addressesOnly.With(token)}
	if token == "" {
		problem.Message = addressesNobody.With()
	}
	names, works := meantAgents(line.Value)
	switch {
	case names != nil:
		problem.Edit = p.renameAgent(line, names...)
		hitsOther := IsKnownAgent(token) && !edit.AgentsNamed(names...).Has(token)
		works = !hitsOther && !slices.ContainsFunc(names, func(name string) bool { return !p.isCovered(groupAndName{line.Group, name}) })
	case token == "mozilla": // copied from an old list of unwanted clients, none of which reads robots.txt
		problem.Severity = check.Notice
	case line.Value == "" && (len(line.Group.Agents) > 1 || !p.blocksAny(line.Group)):
		problem.Severity = check.Notice
	}
	return problem, !works
}

// meantAgents reports whether a User-agent value does what it seems to and, if not, returns the names that it was meant to be.
// It never takes a bot's name from a remark about another bot.
func meantAgents(value string) (names []string, works bool) {
	addressed := robots.AgentNames(value)
	token := addressed[0]
	if token == "mozilla" {
		for _, word := range splitAt(strings.ToLower(comparison.ReplaceAllString(value, "")), " \t,;()") {
			name, _, _ := strings.Cut(word, "/")
			if known := tokens()[name]; known != "" {
				return []string{known}, false
			}
		}
		return nil, !strings.Contains(value, "(")
	}
	if token == robots.Wildcard || token != "" && len(token) == len(value) {
		return nil, true
	}
	var words []string
	items := splitAt(agentComment.ReplaceAllString(comparison.ReplaceAllString(value, ""), ""), ",|，、")
	for _, item := range items {
		words = splitAt(item, " \t*+;\"'“”")
		if len(words) > 0 {
			names = append(names, namesIn(words)...)
		}
	}
	isKnown := func(name string) bool { return tokens()[strings.ToLower(name)] != "" }
	isRemark := func(name string) bool { return !isKnown(name) && !plainName.MatchString(name) }
	switch {
	case len(names) == 0:
		return nil, false
	case len(names) > 1:
		// A comma may also be part of a remark, which is no list of names.
		if !slices.ContainsFunc(names, isKnown) && slices.ContainsFunc(names, isRemark) {
			return nil, true
		}
		return slices.DeleteFunc(names, isRemark), false
	case isKnown(names[0]):
		reachesBot := slices.Contains(addressed, strings.ToLower(names[0])) || knownBots()[token].Token == names[0]
		isMisspelt := !IsKnownAgent(token) && meantAgent(addressed[len(addressed)-1]) != "" // which unknown-agent reports
		if reachesBot || isMisspelt {
			return nil, true
		}
		return names, false
	}
	// Names with spaces or digits are common in lists of unwanted bots, and such bots look for their whole name.
	return nil, !strings.ContainsAny(value[:1], "*\"'") && (!IsKnownAgent(token) || len(words) == 1)
}

// namesIn reads some words as one name, or as several if each is a known bot's.
func namesIn(words []string) (names []string) {
	whole := strings.Join(words, " ")
	// "Googlebot Images" is meant for Googlebot-Image, not for Googlebot.
	if meant := meantAgent(strings.ToLower(whole)); meant != "" && len(words) > 1 {
		return []string{meant}
	}
	for _, word := range words {
		known := tokens()[strings.ToLower(word)]
		if known == "" {
			return []string{whole}
		}
		names = append(names, known)
	}
	return names
}
