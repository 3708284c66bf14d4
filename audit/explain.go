package audit

import (
	"slices"
	"strconv"
	"strings"

	"botaudit/audit/lint"
	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/metatags"
	"botaudit/robots"
	"botaudit/site"
)

// Explanation is why a URL has its outcome for some bots. A bot with hits in the logs gets one of its own, since it shows those hits.
type Explanation struct {
	Verdict
	Bots       site.BotSet
	Requesters []string       // the FetchedAs of each of the bots, without repeats
	GroupLine  *robots.Line   // the User-agent line of the group used
	Outranked  []*robots.Line // other rules that match
	Directives []metatags.Directive
	Path       []string // the shortest way from a start URL or sitemap
	Findings   []*Finding
	Inspected  *Inspected // if the user listed it
}

// Knows reports whether a normalised URL is a page or a file that the run came to, and not just one that is named somewhere.
func (a *Audit) Knows(url string) bool {
	id := a.Find(url)
	return id != 0 && (a.view.isListed(id) || !a.Settings.Inspection && a.InScope(url))
}

// Explain says why a normalised URL has its outcome, once for each set of bots that fare alike.
// A URL that the crawl did not meet still gets its robots.txt verdict.
func (a *Audit) Explain(url string, bots site.BotSet) []Explanation {
	type outcome struct {
		index      IndexState
		rule       *robots.Line
		group      string
		target     string
		directives string
		reachable  bool
		status     int
		borrowed   string // the bot that made the request, if that is another
		findings   string // for each finding at the URL, whether it holds for the bot
		visitor    int    // the bot whose hits in the logs it shows, if it has any
	}
	var atURL []*Finding
	for _, f := range a.Findings {
		if f.URL == url {
			atURL = append(atURL, f)
		}
	}
	explanations := map[int]Explanation{}
	for bot := range bots.All() {
		explanations[bot] = a.explain(url, bot)
	}
	var list []Explanation
	for _, sharing := range site.GroupBots(bots, func(bot int) outcome {
		e := explanations[bot]
		directives := ""
		for _, directive := range e.Directives {
			directives += directive.String() + directive.Tag.String()
		}
		borrowed := e.FetchedAs
		if borrowed == a.view.requesters[bot].name {
			borrowed = ""
		}
		visitor := -1
		if e.Hits != nil && e.Hits.Count > 0 {
			visitor = a.view.loggedAs[bot]
		}
		holds := ""
		for _, f := range atURL {
			holds += strconv.FormatBool(f.Bots.IsEmpty() || f.Bots.Has(bot))
		}
		return outcome{e.Index, e.Rule, e.Group, e.Target, directives, e.Reachable, e.Status, borrowed, holds, visitor}
	}) {
		e := explanations[sharing.First()]
		e.Bots, e.Path = sharing, a.view.pathTo(e.ID, sharing.First())
		for bot := range sharing.All() {
			if name := explanations[bot].FetchedAs; name != "" && !slices.Contains(e.Requesters, name) {
				e.Requesters = append(e.Requesters, name)
			}
		}
		if at := slices.IndexFunc(a.view.List(), func(entry site.ListEntry) bool { return entry.URL == e.ID }); at >= 0 {
			e.Inspected = new(a.inspect(a.view.List()[at], sharing.First()))
		}
		for _, f := range atURL {
			if f.Bots.IsEmpty() || f.Bots.Overlaps(sharing) {
				e.Findings = append(e.Findings, f)
			}
		}
		list = append(list, e)
	}
	return list
}

var noteUnmet = say("not checked: no link or sitemap in this run leads here", "未检查：本次运行中没有链接或站点地图指向此网址").
	Hint("--urls adds it", "可用 --urls 添加")

func (a *Audit) explain(url string, bot int) Explanation {
	id := a.Find(url)
	e := Explanation{Verdict: Verdict{URL: url, Bot: bot, Crawl: CrawlUnknown, Index: Unknown, Note: noteUnmet.With()}}
	if id != 0 {
		e.Verdict = a.Verdict(id, bot)
	}
	if verdict, known := a.view.VerdictFor(url, bot); known {
		e.Crawl, e.Group, e.Rule = CrawlStateOf(verdict), verdict.Group, verdict.Rule
		if !verdict.Allowed {
			e.Index = URLOnly
		}
		policy := a.view.RulesFor(url, bot).File.For(a.Bots[bot].Bot)
		e.Outranked = slices.DeleteFunc(policy.Matches(weburl.Path(url)), func(l *robots.Line) bool { return l == verdict.Rule })
		if len(policy.Groups) > 0 {
			e.GroupLine = lint.AgentLine(policy)
		}
	}
	if answer, found := a.view.AnswerFor(id, bot); found && answer.HasContent() {
		e.Directives = a.view.Directives(answer.Properties).Effective[bot].Directives
	}
	return e
}

// pathTo searches from the start URLs first, and from the sitemaps only if they lead nowhere.
func (v *view) pathTo(goal site.ID, bot int) []string {
	if goal == 0 || !v.reach.At(goal).Has(bot) {
		return nil
	}
	self, reach := site.BotAt(bot), v.NewReach()
	parents, listedIn := make([]site.ID, v.Len()), map[site.ID]string{}
	noteParent := func(step graph.Step) { parents[step.Link.To] = step.From.Fetch.URL }
	for _, id := range v.Starts() {
		reach.Add(id, self)
	}
	reach.Spread(v.Starts(), noteParent)
	if reach.At(goal).IsEmpty() {
		var listed []site.ID
		for _, sitemap := range slices.SortedFunc(v.Sitemaps(), func(x, y site.Sitemap) int { return strings.Compare(x.URL, y.URL) }) {
			readers := v.SitemapReaders(sitemap).And(self)
			for link := range sitemap.Entries.All() {
				if link.Kind != site.Leak && !reach.Add(link.To, readers).IsEmpty() {
					listedIn[link.To], listed = sitemap.URL, append(listed, link.To)
				}
			}
		}
		reach.Spread(listed, noteParent)
	}
	path := []string{v.URL(goal)}
	for ; parents[goal] != 0; goal = parents[goal] {
		path = append(path, v.URL(parents[goal]))
	}
	if sitemap := listedIn[goal]; sitemap != "" {
		path = append(path, sitemap)
	}
	slices.Reverse(path)
	return path
}
