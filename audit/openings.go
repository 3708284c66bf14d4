package audit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// opening is the findings about URLs that one rule blocks, and that call for the same advice. One edit serves them all.
type opening struct {
	*approach
	rule     *robots.Line
	findings []*Finding
	urls     []string // that the rule blocks, sorted
}

// planOpenings gives each finding about a blocked URL its advice, with the edit that opens no more than it must.
func (v *view) planOpenings(findings []*Finding) {
	openings := v.groupOpenings(findings)
	if len(openings) == 0 {
		return
	}
	p := planner{view: v, removed: map[*robots.Line]bool{}, accepted: map[site.ID]bool{}}
	for _, f := range findings {
		if f.Accepted != nil && f.Rule != nil {
			p.accepted[f.id] = true
		}
	}
	for _, o := range openings {
		e, instead := p.plan(o)
		if e != nil {
			e.Action, e.Optional = twoLines.With(o.lead.With(), e.Action), true // only the owner knows what should be found
		}
		for _, f := range o.findings {
			f.Edit, f.fix = e, instead
		}
	}
}

// groupOpenings returns the openings in the order of their rules.
func (v *view) groupOpenings(findings []*Finding) (openings []*opening) {
	type place struct {
		rule *robots.Line
		url  string
	}
	siteBlocks, narrowing := v.planSiteBlocks(findings), map[place]*edit.Edit{}
	for _, f := range findings {
		if f.Accepted == nil && f.Rule != nil && f.Check.ID == "prefix-overreach" {
			narrowing[place{f.Rule, f.URL}] = f.Edit
		}
	}
	type key struct {
		*approach
		rule *robots.Line
	}
	known := map[key]*opening{}
	for _, f := range findings {
		if f.Rule == nil || f.Accepted != nil || f.Check.AboutRobotsFile() {
			continue
		}
		f.approach = v.approachTo(f)
		if f.approach == nil {
			continue
		}
		url := v.blockedURL(f)
		if block, closesSite := siteBlocks[f.Rule]; closesSite && f.approach != keepBotOut && f.approach != keepBotAway {
			f.approach, f.Edit = block.approach, block.edit
			if block.edit != nil {
				continue
			}
		} else if e := narrowing[place{f.Rule, url}]; e != nil && slices.Contains(settledByNarrowing, f.approach) && !v.hasSecondBlock(url, f.Rule) {
			f.approach, f.Edit = narrowPrefix, e
			continue
		}
		o := known[key{f.approach, f.Rule}]
		if o == nil {
			o = &opening{approach: f.approach, rule: f.Rule}
			known[key{f.approach, f.Rule}], openings = o, append(openings, o)
		}
		o.findings, o.urls = append(o.findings, f), append(o.urls, url)
	}
	for _, o := range openings {
		slices.Sort(o.urls)
		o.urls = slices.Compact(o.urls)
	}
	slices.SortStableFunc(openings, func(a, b *opening) int { return cmp.Compare(a.rule.Number, b.rule.Number) })
	return openings
}

// settledByNarrowing are the approaches that ask for nothing but to open the URL.
var settledByNarrowing = []*approach{decideLinked, decideUnchecked, openListed, openWanted}

type planner struct {
	*view
	blockedBy map[*robots.Line][]site.ID // filled on first use
	removed   map[*robots.Line]bool
	accepted  map[site.ID]bool // the owner knows that these are blocked, and wants it so
}

// maxExceptions is how many Allow lines are better than a narrower rule.
const maxExceptions = 20

var (
	twoLines   = say("%s\n%s", "%s\n%s")
	forExample = say("For example: %s", "例如：%s")
	removeLine = say("Remove line %d (%s).", "请删除第 %d 行（%s）。")
	emptyLine  = say("Change line %d (%s) to an empty Disallow:, which keeps its group apart from the next.", "请把第 %d 行（%s）改为空的 Disallow:，以免该组与下一组合并。")
	narrowLine = say("No short list of Allow lines does that. Narrow line %d instead.",
		"少量 Allow 规则无法做到这一点。请改为缩小第 %d 行的范围。").
		Hint("`botaudit report --robots-file` shows what a draft opens.", "可用 `botaudit report --robots-file` 查看草稿会开放哪些网址。")
)

// plan returns an opening's edit or, if it has none, its advice.
func (p *planner) plan(o *opening) (*edit.Edit, lang.Text) {
	file := p.fileWith(o.rule, o.urls[0])
	if o.opens == opensNothing || file == nil {
		return nil, o.lead.With()
	}
	patterns := []string{weburl.Path(o.urls[0]) + "$"}
	if o.opens != opensExample {
		others := p.toKeepBlocked(o)
		if p.canRemove(o, others) {
			return p.remove(file, o.rule), lang.Text{}
		}
		patterns = o.exceptions(others, p.Inspection)
	}
	// The longest pattern wins.
	ruleLength := len(robots.Escape(o.rule.Value))
	if len(patterns) > maxExceptions || slices.ContainsFunc(patterns, func(pattern string) bool { return len(pattern) < ruleLength }) {
		return nil, twoLines.With(o.lead.With(), narrowLine.With(o.rule.Number))
	}
	lines := make([]string, len(patterns))
	for i, pattern := range patterns {
		lines[i] = "Allow: " + pattern
	}
	// Above the rule, the exceptions hold for crawlers that take the first match too.
	e := edit.Insert(file, edit.AgentsOf(o.rule.Group), edit.Before, o.rule.Number, lines...)
	if o.opens == opensExample && len(o.urls) > 1 {
		e.Action = forExample.With(e.Action)
	}
	return e, lang.Text{}
}

func (v *view) fileWith(rule *robots.Line, url string) *robots.File {
	for _, rules := range v.Rules(url) {
		if lines := rules.File.Lines; rule.Number <= len(lines) && lines[rule.Number-1] == rule {
			return rules.File
		}
	}
	return nil
}

// toKeepBlocked returns the paths of the other known URLs under an opening's rule.
// It leaves out those that it does no harm to open: files, and pages that their own noindex keeps out of results.
func (p *planner) toKeepBlocked(o *opening) (paths []string) {
	if p.blockedBy == nil {
		p.blockedBy = map[*robots.Line][]site.ID{}
		for id := range p.IDs() {
			if blocked := p.Blocked(id); !blocked.IsEmpty() {
				for _, verdict := range p.Verdicts(p.URL(id), blocked) {
					p.blockedBy[verdict.Rule] = append(p.blockedBy[verdict.Rule], id)
				}
			}
		}
	}
	for _, id := range p.blockedBy[o.rule] {
		_, wanted := slices.BinarySearch(o.urls, p.URL(id))
		hasNoindex := p.Blocked(id).Without(p.noindex(id)).IsEmpty() && p.inEndlessSpace(id, p.All).IsEmpty()
		isFile := !p.isPage(id) && (o.files || isScriptOrFeed(p.URL(id)))
		if !wanted && (p.accepted[id] || !hasNoindex && !isFile) {
			paths = append(paths, weburl.Path(p.URL(id)))
		}
	}
	return paths
}

// isScriptOrFeed tells such a file from an image or a video, which a rule may be meant to keep out of results.
func isScriptOrFeed(url string) bool {
	bare, _, _ := strings.Cut(weburl.Path(url), "?")
	return slices.Contains([]string{".js", ".mjs", ".css", ".xml", ".rss", ".atom"}, path.Ext(bare)) || path.Base(bare) == "feed"
}

// canRemove reports whether the whole rule can go, given the other paths that must stay blocked.
func (p *planner) canRemove(o *opening, others []string) bool {
	if o.approach == enterSite && edit.CoversSite(o.rule.Value) {
		return true
	}
	// One URL, or a list of them, says too little about what else is below a rule.
	isForOneURL := strings.TrimSuffix(robots.Escape(o.rule.Value), "$") == weburl.Path(o.urls[0])
	if o.opens != opensRule || len(others) > 0 || (len(o.urls) == 1 || p.Inspection) && !isForOneURL || matchesQueries(o.rule.Value) {
		return false
	}
	return !slices.ContainsFunc(o.urls, func(url string) bool {
		return !o.files && looksGenerated(weburl.Path(url)) || p.hasSecondBlock(url, o.rule)
	})
}

// hasSecondBlock reports whether another Disallow would block a URL if a rule were gone.
func (v *view) hasSecondBlock(url string, rule *robots.Line) bool {
	for _, policy := range v.Policies(url) {
		matches := policy.Matches(weburl.Path(url))
		if slices.Contains(matches, rule) && slices.ContainsFunc(matches, func(l *robots.Line) bool { return l != rule && l.Field == robots.Disallow }) {
			return true
		}
	}
	return false
}

func (p *planner) remove(file *robots.File, rule *robots.Line) *edit.Edit {
	p.removed[rule] = true
	text, action := "", removeLine
	if !slices.ContainsFunc(rule.Group.Rules, func(other *robots.Line) bool { return !p.removed[other] }) {
		text, action = "Disallow:", emptyLine
	}
	return &edit.Edit{File: file, For: edit.AgentsOf(rule.Group), Changes: []edit.Change{edit.Rewrite(rule, text)}, Action: action.With(rule.Number, rule.Text)}
}

// exceptions returns patterns that match an opening's URLs and none of the other paths.
// It allows a folder in place of several URLs in it, and a file with any query in place of one version.
// It allows no folder of pages for the URLs of a list, since a list does not show what else the folder holds.
func (o *opening) exceptions(others []string, fromList bool) (patterns []string) {
	several := 3
	if o.files {
		several = 2
	} else if fromList {
		several = len(o.urls) + 1
	}
	wanted, closed := map[string]int{}, map[string]bool{}
	for _, url := range o.urls {
		for _, prefix := range o.prefixes(weburl.Path(url)) {
			wanted[prefix]++
		}
	}
	for _, other := range others {
		for _, prefix := range o.prefixes(other) {
			closed[prefix] = true
		}
	}
	for _, url := range o.urls {
		pattern := weburl.Path(url) + "$"
		for _, prefix := range o.prefixes(weburl.Path(url)) {
			if !closed[prefix] && (wanted[prefix] >= several || strings.HasSuffix(prefix, "?")) {
				pattern = prefix
				break
			}
		}
		patterns = append(patterns, pattern)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// prefixes returns, shortest first, the starts of a path that could be allowed while the rule stays in force.
func (o *opening) prefixes(escaped string) (prefixes []string) {
	bare, _, hasQuery := strings.Cut(escaped, "?")
	shortest := len(robots.Escape(o.rule.Value)) + 1
	// A rule for queries or endings cuts across folders, so opening one would let an endless space in.
	if !matchesQueries(o.rule.Value) && !strings.Contains(o.rule.Value, "*") {
		for end := shortest + 1; end <= len(bare); end++ {
			if bare[end-1] == '/' && (o.files || !looksGenerated(bare[:end])) {
				prefixes = append(prefixes, bare[:end])
			}
		}
	}
	if o.files && hasQuery && len(bare) >= shortest && !strings.HasSuffix(bare, "/") {
		prefixes = append(prefixes, bare+"?")
	}
	return prefixes
}
