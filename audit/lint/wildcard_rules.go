package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"botaudit/audit/edit"
	"botaudit/robots"
)

// WildcardRules is a file's * group, to be compared with the groups that replace it.
type WildcardRules struct {
	*robots.Policy
	file     File
	sections sections
	deciding func() []exampleRule
	harmful  func() map[*robots.Line]bool
}

// NewWildcardRules prepares the comparison. It returns nil if there is nothing that a named group could lack:
// the * group has no rules, or it blocks the whole site, which makes the named groups a list of the bots that may come in.
func NewWildcardRules(file File) *WildcardRules {
	return newWildcardRules(file, func() sections { return readSections(file.Parsed) })
}

func newWildcardRules(file File, read func() sections) *WildcardRules {
	policy := file.Parsed.Named(robots.Wildcard)
	if len(policy.Rules()) == 0 {
		return nil
	}
	w := &WildcardRules{Policy: policy, file: file, sections: read()}
	if verdict := policy.Check(edit.AnyPage); !verdict.Allowed && w.sections.isWildcardRule(verdict.Rule) {
		return nil
	}
	w.harmful = sync.OnceValue(func() map[*robots.Line]bool { return file.Site.Harmful(policy) })
	w.deciding = sync.OnceValue(func() []exampleRule {
		return slices.DeleteFunc(decidingRules(policy, policy.Rules()), func(r exampleRule) bool { return !w.sections.isWildcardRule(r.Line) })
	})
	return w
}

// Overlooked returns the * rule that blocks a path, if the path is open under a named policy only because that does not mention it.
func (w *WildcardRules) Overlooked(named *robots.Policy, path string) *robots.Line {
	general := w.Check(path)
	if general.Allowed || !w.sections.isWildcardRule(general.Rule) || !overlooks(named, path) {
		return nil
	}
	return general.Rule
}

// overlooks reports whether a policy has no rule for a path, or only one that allows everything.
func overlooks(named *robots.Policy, path string) bool {
	verdict := named.Check(path)
	return verdict.Rule == nil || verdict.Allowed && edit.CoversSite(verdict.Rule.Value)
}

// dropped returns the Disallow lines that a named policy lacks.
func (w *WildcardRules) dropped(named *robots.Policy) (lines []*robots.Line) {
	for _, rule := range w.deciding() {
		if rule.Field == robots.Disallow && overlooks(named, rule.path) {
			lines = append(lines, rule.Line)
		}
	}
	return lines
}

// droppedByAccident leaves out the rules that a group seems to lack on purpose: one that it has in a narrower form,
// and, for a bot that renders pages, one that blocks scripts, styles or images.
func (w *WildcardRules) droppedByAccident(set *ruleSet) []*robots.Line {
	narrowed := map[*robots.Line]bool{}
	for _, rule := range set.Rules() {
		if restricts(rule) {
			prefix, _, _ := strings.Cut(rule.Value, "*")
			general := w.Check(robots.Escape(prefix)).Rule
			narrowed[general] = narrowed[general] || general != nil && strings.HasSuffix(general.Value, "/")
		}
	}
	return slices.DeleteFunc(w.dropped(set.Policy), func(rule *robots.Line) bool { return narrowed[rule] || set.renders && isForAssets(rule) })
}

// isMostlyRepeatedIn reports whether a named policy blocks what more than half of the * group's Disallow lines do.
func (w *WildcardRules) isMostlyRepeatedIn(named *robots.Policy) bool {
	repeated := 0
	for _, rule := range w.deciding() {
		if rule.Field == robots.Disallow && !named.Check(rule.path).Allowed {
			repeated++
		}
	}
	return repeated > len(w.dropped(named))
}

// assetPath matches the usual names for files and folders of scripts, styles and images.
var assetPath = regexp.MustCompile(`(?i)[/.](css|js|(java)?scripts?|styles?|stylesheets?|themes?|templates|assets|static|fonts|images?|img|wp-includes|wp-content(/plugins)?)[/*$?]*$`)

func isForAssets(rule *robots.Line) bool { return assetPath.MatchString(rule.Value) }

// toCopy returns the text of Disallow lines, after the Allow lines that make exceptions to them.
// It leaves out those that block what search bots need, and the exceptions that would undo a rule of the named policy.
func (w *WildcardRules) toCopy(lines []*robots.Line, named *robots.Policy) []string {
	var exceptions, rules []string
	copied := map[*robots.Line]bool{}
	for _, line := range lines {
		if !w.harmful()[line] {
			copied[line] = true
			rules = append(rules, corrected(line.Field, line.Value))
		}
	}
	for _, rule := range w.deciding() {
		if rule.Field == robots.Allow && named.Check(rule.path).Allowed &&
			slices.ContainsFunc(w.Matches(rule.path), func(l *robots.Line) bool { return copied[l] }) {
			exceptions = append(exceptions, corrected(rule.Field, rule.Value))
		}
	}
	return append(exceptions, rules...)
}

var leaveUncopied = say("Leave this group as it is. Line %d (%s) blocks URLs that search bots need to fetch, so that rule is not one to copy.",
	"请保持该组不变。第 %d 行（%s）屏蔽了搜索爬虫需要抓取的网址，不应复制这条规则。")

// Copy returns the edit that adds some of the * group's Disallow lines to a named policy, for these User-agent values.
func (w *WildcardRules) Copy(lines []*robots.Line, named *robots.Policy, agents ...string) *edit.Edit {
	if unread := w.sections.unreadAgent(named.Groups); unread != nil {
		return &edit.Edit{File: w.file.Parsed, Refusal: edit.CorrectFirst(unread.Number)}
	}
	texts := w.toCopy(lines, named)
	if len(texts) == 0 {
		return &edit.Edit{File: w.file.Parsed, Refusal: leaveUncopied.With(lines[0].Number, lines[0].Text)}
	}
	e := edit.AddRules(w.file.Parsed, named.Groups, agents, texts...)
	// Images and videos are often kept in folders that * blocks, and their bots let in on purpose.
	// A copied rule could also outweigh a short exception such as Allow: /*.css.
	allowsAssets := func(rule *robots.Line) bool {
		return rule.Field == robots.Allow && isForAssets(rule) && strings.Contains(rule.Value, "*.")
	}
	e.Optional = opensAll(named) || knownBots()[named.Name].Purpose == robots.Media || slices.ContainsFunc(named.Rules(), allowsAssets)
	return e
}

// opensAll reports whether a policy says that everything is allowed, and blocks nothing. Its author may mean that.
func opensAll(policy *robots.Policy) bool {
	rules := policy.Rules()
	return slices.ContainsFunc(rules, func(r *robots.Line) bool { return r.Value == "" || edit.CoversSite(r.Value) }) && !slices.ContainsFunc(rules, restricts)
}

func restricts(rule *robots.Line) bool { return rule.Field == robots.Disallow && rule.Value != "" }
