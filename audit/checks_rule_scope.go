package audit

import (
	"fmt"
	"iter"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/edit"
	"botaudit/audit/lint"
	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// ruleScopeChecks find the URLs that a rule hits or misses by accident.
var ruleScopeChecks = []*Check{
	{
		Description: check.Description{
			ID: "exposed-by-named-group", Severity: Warning,
			Title: say("Open because a named group replaces *", "因专属组取代了 * 组而未被屏蔽"),
			Why:   say("The * group blocks this URL, but the bot obeys only its own group, which does not mention it.", "* 组屏蔽了该网址，但爬虫只遵守自己的专属组，而该组没有提到它。"),
			Fix:   say("Copy the rule into the bot's own group.", "请把这条规则复制到该爬虫的专属组中。"),
		},
		sources: pageLinks, run: exposedByNamedGroup,
	},
	{
		Description: check.Description{
			ID: "prefix-overreach", Severity: Warning,
			Title: say("A rule catches longer names too", "规则误伤了名称更长的网址"),
			Why:   say("A rule is a prefix, so it also blocks this URL, whose name only starts the same way.", "规则按前缀匹配，因此也屏蔽了这个只是开头相同的网址。"),
			Fix:   say("End the rule with / for a folder, or with $ for one URL.", "屏蔽目录请以 / 结尾，屏蔽单个网址请以 $ 结尾。"),
		},
		sources: pageLinks, run: prefixOverreach,
	},
	{
		Description: check.Description{
			ID: "case-mismatch", Severity: Warning,
			Title: say("A URL escapes a rule by letter case", "网址因大小写不同而绕过了规则"),
			Why:   say("Paths are case-sensitive, so the rule does not block this URL, which differs from it only in letter case.", "路径区分大小写；该网址与规则只有大小写不同，因此未被屏蔽。"),
			Fix:   say("Add a rule in the URL's own spelling, or redirect it to the spelling that the rule has.", "请按该网址的大小写再添加一条规则，或将其重定向到规则中的写法。"),
		},
		sources: pageLinks, run: caseMismatch,
	},
}

// openPages yields each page with a policy that lets some of the bots that reach it in.
func (p *pass) openPages() iter.Seq2[site.ID, graph.Policy] {
	return func(yield func(site.ID, graph.Policy) bool) {
		for id := range p.IDs() {
			readers := p.readers(id)
			if readers.IsEmpty() {
				continue
			}
			for _, policy := range p.Policies(p.URL(id)) {
				policy.Bots = policy.Bots.And(readers)
				if !policy.Bots.IsEmpty() && len(policy.Groups) > 0 && p.isPageInScope(id) && !yield(id, policy) {
					return
				}
			}
		}
	}
}

func exposedByNamedGroup(p *pass) {
	obeyingWildcard := p.Where(func(b site.Bot) bool { return !b.IgnoresWildcard })
	wildcards, edits := map[*robots.File]*lint.WildcardRules{}, editsByRule{}
	for id, policy := range p.openPages() {
		if policy.Name == robots.Wildcard {
			continue
		}
		file := policy.From.File
		wildcard, prepared := wildcards[file]
		if !prepared {
			wildcard = lint.NewWildcardRules(lint.File{Body: policy.From.Body, Parsed: file, Site: p.siteOf(file)})
			wildcards[file] = wildcard
		}
		if wildcard == nil {
			continue
		}
		if rule := wildcard.Overlooked(policy.Policy, weburl.Path(p.URL(id))); rule != nil {
			agent := lint.AgentLine(policy.Policy)
			e := edits.once(editKey{rule: rule, policy: policy.Policy}, func() *edit.Edit { return wildcard.Copy([]*robots.Line{rule}, policy.Policy, agent.Value) })
			p.addFor(policy.Bots.And(obeyingWildcard), Finding{id: id, Rule: rule, Evidence: policy.Groups[0].Agents[0].Text, Edit: e})
		}
	}
}

// editsByRule lets all the URLs under one rule share an edit, which is then proved once.
type editsByRule map[editKey]*edit.Edit

type editKey struct {
	rule    *robots.Line
	policy  *robots.Policy
	pattern string
}

func (m editsByRule) once(key editKey, build func() *edit.Edit) *edit.Edit {
	if m[key] == nil {
		m[key] = build()
		m[key].Optional = true // only the owner knows which URLs the rule was meant for
	}
	return m[key]
}

var narrowRule = say("If only %s and what is below it were meant, write:\n%s", "若只想屏蔽 %s 及其下级网址，请写成：\n%s")

func isWordByte(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 }

// overreaches reports whether a rule that blocks a path ends in the middle of one of its names.
func overreaches(rule *robots.Line, path string) bool {
	prefix := robots.Escape(rule.Value)
	rest, literal := strings.CutPrefix(path, prefix)
	return literal && rest != "" && !strings.Contains(prefix, "?") && isWordByte(prefix[len(prefix)-1]) &&
		(isWordByte(rest[0]) || strings.Contains("-_%", rest[:1]))
}

func prefixOverreach(p *pass) {
	edits := editsByRule{}
	for id := range p.pagesInScope() {
		blocked := p.reach.At(id).And(p.Blocked(id))
		if blocked.IsEmpty() {
			continue
		}
		for _, policy := range p.Policies(p.URL(id)) {
			if !policy.Bots.Overlaps(blocked) {
				continue
			}
			rule := policy.Check(weburl.Path(p.URL(id))).Rule
			if overreaches(rule, weburl.Path(p.URL(id))) {
				e := edits.once(editKey{rule: rule}, func() *edit.Edit { return narrow(policy.From.File, rule) })
				p.addFor(policy.Bots.And(blocked), Finding{id: id, Rule: rule, Edit: e})
			}
		}
	}
}

// narrow rewrites a rule so that it ends at its name. The name with a query stays blocked, since those URLs may be endless, as /search?q= is.
func narrow(file *robots.File, rule *robots.Line) *edit.Edit {
	text := fmt.Sprintf("Disallow: %[1]s/\nDisallow: %[1]s$\nDisallow: %[1]s?", rule.Value)
	return &edit.Edit{File: file, Changes: []edit.Change{edit.Rewrite(rule, text)}, For: edit.AgentsOf(rule.Group), Action: narrowRule.With(rule.Value, text)}
}

func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] |= 0x20
		}
	}
	return string(lower)
}

func caseMismatch(p *pass) {
	folded, edits := map[*robots.File]*robots.File{}, editsByRule{}
	for id, policy := range p.openPages() {
		rules := policy.From
		if folded[rules.File] == nil {
			folded[rules.File] = robots.Parse(lowerASCII(rules.Body))
		}
		ignoringCase := folded[rules.File].Named(policy.Name).Check(robots.Escape(strings.ToLower(weburl.Path(p.URL(id)))))
		if !ignoringCase.Allowed {
			// A redirect or a 404 lets nothing escape.
			noPage := p.BotsWhose(id, policy.Bots, func(a graph.Answer) bool { return a.Answered() && !a.HasContent() })
			rule := rules.File.Lines[ignoringCase.Rule.Number-1]
			pattern := respell(rule.Value, weburl.Path(p.URL(id)))
			e := edits.once(editKey{rule: rule, pattern: pattern}, func() *edit.Edit {
				e := edit.Insert(rules.File, edit.AgentsOf(rule.Group), edit.After, rule.Number, "Disallow: "+pattern)
				e.Action = redirectOr.With(e.Action)
				return e
			})
			p.addFor(policy.Bots.Without(noPage), Finding{id: id, Rule: rule, Edit: e})
		}
	}
}

var redirectOr = say("Redirect the URL to the spelling that the rule has, or block it too. %s", "请将该网址重定向到规则中的写法，或将它一并屏蔽。%s")

// respell rewrites a pattern in the letter case of a path that it matches if case is ignored.
func respell(pattern, path string) string {
	pieces := strings.Split(robots.Escape(pattern), "*")
	for i, piece := range pieces {
		literal := strings.TrimSuffix(piece, "$")
		if at := strings.Index(lowerASCII(path), lowerASCII(literal)); at >= 0 {
			pieces[i], path = path[at:at+len(literal)]+piece[len(literal):], path[at+len(literal):]
		}
	}
	return strings.Join(pieces, "*")
}
