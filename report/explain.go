package report

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/internal/weburl"
)

var (
	answers = [audit.IndexStates]*lang.Phrase{
		audit.Indexable:     say("Nothing here keeps this page out of results. Whether it is listed is the search engine's choice.", "没有任何设置阻止该网页被收录。是否收录由搜索引擎决定。"),
		audit.Noindex:       say("The page tells the bot not to list it (Excluded by 'noindex' tag).", "该网页要求爬虫不要收录（被“noindex”标记排除了）。"),
		audit.URLOnly:       say("robots.txt keeps the bot from fetching it (Blocked by robots.txt). The bare URL can still appear.", "robots.txt 禁止爬虫抓取（已被 robots.txt 屏蔽）。网址本身仍可能出现在搜索结果中。"),
		audit.Redirected:    say("It redirects, so its target can appear in its place (Page with redirect).", "它会重定向，因此可能出现的是目标网页（网页会自动重定向）。"),
		audit.Canonicalized: say("It names another page as canonical (Alternate page with proper canonical tag).", "它把另一个网页声明为规范网页（备用网页，有适当的规范标记）。"),
		audit.Failing:       say("It answers with an error, so it cannot be listed.", "它返回错误，因此无法被收录。"),
		audit.Unknown:       say("This URL was not checked.", "该网址未被检查。"),
	}
	noGroup        = say("none applies", "没有适用的组")
	noRule         = say("no rule matches, so it is allowed", "没有匹配的规则，因此允许抓取")
	outrankedLabel = say("Outranked", "未生效的规则")
	hiddenLabel    = say("Never seen", "爬虫看不到的指令")
	noDirectives   = say("none", "无")
	pathLabel      = say("Found by", "发现路径")
	noPath         = say("no link that the bot follows, and no sitemap", "没有可跟踪的链接，也不在站点地图中")
	inlinksLine    = say("%d; in a sitemap: %s", "%d；在站点地图中：%s")
	fetchedNow     = say("fetched just now, since no stored run knows it; links and sitemaps were not checked", "没有已存储的运行包含该网址，因此刚刚抓取了它；未检查链接和站点地图")
	fromRun        = say("run %s of %s", "第 %s 次运行，%s")
)

const maxPathSteps, maxOutranked = 8, 5

// ExplainURL says in one screen why a normalised URL has its outcome.
func ExplainURL(w io.Writer, a *audit.Audit, url string, options Options) error {
	d, err := newDocument(a, History{}, options)
	if err != nil {
		return err
	}
	s := d.screen()
	s.print(bold, "", Plain(weburl.Readable(url)))
	if a.ID == 0 {
		s.print(faint, "", d.say(fetchedNow))
	} else {
		s.print(faint, "", d.say(fromRun, strconv.FormatInt(a.ID, 10), a.Started.Format(timeLayout)))
	}
	if a.Settings.Draft != nil {
		s.print(faint, "", d.say(judgedByDraft))
	}
	for _, e := range a.Explain(url, d.bots) {
		s.WriteString("\n")
		s.print(bold, "", d.someBots(e.Bots)+": "+d.say(e.Index.Label()))
		s.print("", "  ", d.say(answers[e.Index]))
		s.facts(d.explanation(e))
		for _, f := range e.Findings {
			s.finding(d, f, false)
		}
	}
	_, err = s.WriteTo(w)
	return err
}

// facts prints labels and values in two columns, leaving out empty values.
func (s *screen) facts(facts []fact) {
	facts = slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
	width := 0
	for _, f := range facts {
		width = max(width, twwidth.Width(f.Label))
	}
	for _, f := range facts {
		s.print("", "  "+f.Label+strings.Repeat(" ", width+2-twwidth.Width(f.Label)), f.Value)
	}
}

func (d *Document) explanation(e audit.Explanation) []fact {
	var facts []fact
	add := func(label *lang.Phrase, lines ...string) {
		facts = append(facts, fact{Label: d.say(label), Value: strings.Join(lines, "\n")})
	}
	if e.GroupLine != nil {
		add(groupColumn.label, d.line(e.GroupLine))
	} else if e.Crawl != audit.CrawlUnknown {
		add(groupColumn.label, d.say(noGroup))
	}
	if e.Rule != nil {
		add(ruleColumn.label, d.line(e.Rule))
	} else if e.Crawl != audit.CrawlUnknown {
		add(ruleColumn.label, d.say(noRule))
	}
	var outranked, directives, path []string
	for _, line := range e.Outranked[:min(len(e.Outranked), maxOutranked)] {
		outranked = append(outranked, d.line(line))
	}
	add(outrankedLabel, outranked...)
	add(statusColumn.label, positive(e.Status).String())
	add(hiddenStatusColumn.label, positive(e.HiddenStatus).String())
	add(fetchedAsColumn.label, oneLine(strings.Join(e.Requesters, ", ")))
	for _, directive := range e.Directives {
		directives = append(directives, oneLine(directive.String()+"  "+directive.Tag.String()))
	}
	if directives == nil {
		directives = []string{d.say(noDirectives)}
	}
	if e.Hidden != nil {
		add(hiddenLabel, directives...)
	} else if e.Status/100 == 2 && e.Index != audit.Unknown {
		add(directivesColumn.label, directives...)
	}
	add(targetColumn.label, oneLine(weburl.Readable(e.Target)))
	for _, url := range e.Path {
		path = append(path, oneLine(d.short(url)))
	}
	if len(path) > maxPathSteps {
		path = slices.Replace(path, maxPathSteps/2, len(path)-maxPathSteps/2, "…")
	} else if path == nil && !e.Reachable {
		path = []string{d.say(noPath)}
	}
	if !d.isInspection() {
		add(pathLabel, strings.Join(path, " → "))
		add(inlinksColumn.label, d.say(inlinksLine, e.Inlinks, d.worded(flag(e.InSitemap))))
	}
	if e.Hits != nil {
		add(hitsColumn.label, d.hitLines(e.Hits)...)
	}
	add(noteColumn.label, oneLine(e.Note.In(d.Lang)))
	if row := e.Inspected; row != nil {
		if row.Hops > 0 {
			add(resultColumn.label, oneLine(d.result(row)))
		}
		add(actionColumn.label, d.say(row.Action.Phrase))
	}
	return facts
}

// ExplainCheck says what a finding means.
func ExplainCheck(w io.Writer, check *audit.Check, options Options) error {
	d := &Document{Options: options}
	s := d.screen()
	s.WriteString(s.paint(severityStyles[check.Severity], d.priority(check.Severity).text) + " " + s.paint(bold, check.ID) + "  " + d.say(check.Title) + "\n")
	s.print("", "  ", d.say(check.Why))
	s.print("", "  "+d.say(fixLabel), d.say(check.Fix))
	_, err := s.WriteTo(w)
	return err
}
