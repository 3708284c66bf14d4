package report

import (
	"iter"
	"slices"
	"strings"
	"time"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/internal/weburl"
	"botaudit/site"
)

func (d *Document) priority(severity audit.Severity) cell {
	if severity == 0 {
		return cell{}
	}
	return cell{kind: textCell, text: d.say(severityLabels[severity]), severity: severity}
}

// findingRow is a finding for one bot, or for all when bot is negative.
type findingRow struct {
	*audit.Finding
	bot    int
	change diff.Change
}

// perBot yields a row for each bot of each finding, or one if it holds for all of several.
func (d *Document) perBot(findings []*audit.Finding, change diff.Change) iter.Seq[findingRow] {
	return func(yield func(findingRow) bool) {
		for _, f := range findings {
			if f.Bots.IsEmpty() || f.Bots == d.audit.AllBots() && d.bots.Len() > 1 {
				if !yield(findingRow{f, -1, change}) {
					return
				}
				continue
			}
			for bot := range f.Bots.And(d.bots).All() {
				if !yield(findingRow{f, bot, change}) {
					return
				}
			}
		}
	}
}

func (d *Document) botNames() func(bot int) cell {
	names := d.audit.BotNames(d.audit.AllBots())
	return func(bot int) cell {
		if bot < 0 {
			return cell{}
		}
		return text(names[bot])
	}
}

func (d *Document) findingFields() []field[findingRow] {
	botName, advice := d.botNames(), &adviceCache{language: d.Lang}
	sources := func(r findingRow) *audit.Sources {
		if r.Sources == nil {
			return &audit.Sources{}
		}
		return r.Sources
	}
	return []field[findingRow]{
		{priorityColumn, func(r findingRow) cell { return d.priority(r.Severity) }},
		{problemColumn, func(r findingRow) cell { return text(d.say(r.Check.Title)) }},
		{urlColumn, func(r findingRow) cell { return text(r.URL) }},
		{readableColumn, func(r findingRow) cell { return text(weburl.Readable(r.URL)) }},
		{botColumn, func(r findingRow) cell { return botName(r.bot) }},
		{lineColumn, func(r findingRow) cell { return lineNumber(r.Rule) }},
		{ruleColumn, func(r findingRow) cell { return lineText(r.Rule) }},
		{evidenceColumn, func(r findingRow) cell { return text(r.EvidenceIn(d.Lang)) }},
		{sourceCountColumn, func(r findingRow) cell { return d.ofCrawl(number(sources(r).Count)) }},
		{sourcesColumn, func(r findingRow) cell { return cell{kind: listCell, list: sources(r).Sample} }},
		{anchorColumn, func(r findingRow) cell { return text(sources(r).Anchor) }},
		{messageColumn, func(r findingRow) cell { return text(advice.of(r.Finding).message) }},
		{fixColumn, func(r findingRow) cell { return text(advice.of(r.Finding).fix) }},
		{acceptedColumn, func(r findingRow) cell { return acceptance(r.Accepted) }},
		{idColumn, func(r findingRow) cell { return text(r.Check.ID) }},
		{severityColumn, func(r findingRow) cell { return text(r.Severity.String()) }},
	}
}

// taskNumbers returns a way to find the task that holds a finding. A fixed or not rechecked finding has one only in a document about changes.
func (d *Document) taskNumbers() func(*audit.Finding, diff.Change) int {
	numbers := d.causeNumbers()
	return func(f *audit.Finding, change diff.Change) int {
		if d.main == Changes {
			return numbers[d.changes[change].grouping.CauseOf(f)]
		}
		if change == diff.Fixed || change == diff.NotRechecked {
			return 0
		}
		if task := d.tasks.TaskOf(f); task != nil {
			return task.Number
		}
		return 0
	}
}

// causeNumbers gives the number of the task that each cause leads.
func (d *Document) causeNumbers() map[*audit.Cause]int {
	numbers := map[*audit.Cause]int{}
	for _, t := range d.overview.Tasks {
		numbers[t.cause] = t.Number
	}
	return numbers
}

func (d *Document) taskField() field[findingRow] {
	taskOf := d.taskNumbers()
	return field[findingRow]{taskColumn, func(r findingRow) cell { return positive(taskOf(r.Finding, r.change)) }}
}

func acceptance(accepted *site.Acceptance) cell {
	if accepted == nil {
		return cell{}
	}
	return text(accepted.Reason)
}

func (d *Document) findingsSheet() *sheet {
	a := d.audit
	date, coverage := a.Started.Format(time.DateOnly), d.coverageLine()
	return newSheet(Findings, findingsTitle, d.perBot(d.findings, ""), append(d.findingFields(), []field[findingRow]{
		{statusColumn, func(r findingRow) cell { return positive(a.Status(r.Finding)) }},
		{sitemapColumn, func(r findingRow) cell { return d.ofCrawl(flag(a.InSitemap(r.Finding))) }},
		{newColumn, func(r findingRow) cell {
			if !r.New {
				return cell{}
			}
			return text(d.say(newMark))
		}},
		{siteColumn, func(findingRow) cell { return text(a.Settings.SiteName()) }},
		{dateColumn, func(findingRow) cell { return text(date) }},
		{coverageColumn, func(findingRow) cell { return text(coverage) }},
		d.taskField(),
	}...))
}

func (d *Document) changesSheet() *sheet {
	rows := func(yield func(findingRow) bool) {
		for _, kind := range changeKinds {
			for row := range d.perBot(d.changes[kind].findings, kind) {
				if !yield(row) {
					return
				}
			}
		}
	}
	change := field[findingRow]{changeColumn, func(r findingRow) cell { return code(string(r.change), d.changeLabel(r.change)) }}
	return newSheet(Changes, changesTitle, rows, append(slices.Insert(d.findingFields(), 0, change), d.taskField()))
}

func (d *Document) outcomeLabels() (labels [audit.IndexStates]string) {
	for state := range labels {
		labels[state] = audit.IndexState(state).Label().In(d.Lang)
	}
	return labels
}

func (d *Document) urlsSheet() *sheet {
	return newSheet(URLs, urlsTitle, d.audit.URLs(d.bots), d.urlFields())
}

// ofCrawl gives a cell that only a crawl can fill, since an inspection sees no links and no sitemaps.
func (d *Document) ofCrawl(c cell) cell {
	if d.isInspection() {
		return cell{}
	}
	return c
}

func (d *Document) urlFields() []field[*audit.Verdict] {
	botName, outcomes := d.botNames(), d.outcomeLabels()
	today, unchecked := d.audit.Started.Format(time.DateOnly), d.say(notChecked)
	return append([]field[*audit.Verdict]{
		{urlColumn, func(v *audit.Verdict) cell { return text(v.URL) }},
		{readableColumn, func(v *audit.Verdict) cell { return text(weburl.Readable(v.URL)) }},
		{botColumn, func(v *audit.Verdict) cell { return botName(v.Bot) }},
		{outcomeColumn, func(v *audit.Verdict) cell { return text(outcomes[v.Index]) }},
		{column{crawlColumn.key, crawlColumn.label, 0, inData}, func(v *audit.Verdict) cell { return text(string(v.Crawl)) }},
		{groupColumn, func(v *audit.Verdict) cell { return text(v.Group) }},
		{lineColumn, func(v *audit.Verdict) cell { return lineNumber(v.Rule) }},
		{ruleColumn, func(v *audit.Verdict) cell { return lineText(v.Rule) }},
		{statusColumn.also(onScreen), func(v *audit.Verdict) cell { return positive(v.Status) }},
		{indexColumn, func(v *audit.Verdict) cell { return text(v.Index.String()) }},
		{directivesColumn, func(v *audit.Verdict) cell { return list(v.Directives) }},
		{hiddenColumn, func(v *audit.Verdict) cell { return list(v.Hidden) }},
		// A spreadsheet cannot tell an empty list from none, so this column does.
		{hiddenSeenColumn, func(v *audit.Verdict) cell {
			switch {
			case v.Crawl != audit.Blocked:
				return cell{}
			case v.Hidden == nil:
				return text(unchecked)
			case v.HiddenSeen.IsZero():
				return text(today)
			}
			return text(v.HiddenSeen.Format(time.DateOnly))
		}},
		{targetColumn, func(v *audit.Verdict) cell { return text(v.Target) }},
		{reachableColumn, func(v *audit.Verdict) cell { return d.ofCrawl(flag(v.Reachable)) }},
		{inlinksColumn, func(v *audit.Verdict) cell { return d.ofCrawl(number(v.Inlinks)) }},
		{sitemapColumn, func(v *audit.Verdict) cell { return d.ofCrawl(flag(v.InSitemap)) }},
		{noteColumn, func(v *audit.Verdict) cell { return text(v.Note.In(d.Lang)) }},
		{fetchedAsColumn, func(v *audit.Verdict) cell { return text(v.FetchedAs) }},
		{titleColumn, func(v *audit.Verdict) cell { return text(v.Title) }},
		{depthColumn, func(v *audit.Verdict) cell {
			if depth := d.audit.Depth(v.ID, v.Bot); depth != audit.NoDepth {
				return number(depth)
			}
			return cell{}
		}},
		{hiddenStatusColumn, func(v *audit.Verdict) cell { return positive(v.HiddenStatus) }},
		{inListColumn, func(v *audit.Verdict) cell { return flag(v.InList) }},
		{kindColumn, func(v *audit.Verdict) cell { return urlKinds[d.audit.KindOf(v.ID)] }},
	}, d.hitFields()...)
}

type flipRow struct {
	*diff.Flip
	url string
	bot int
}

func (d *Document) flipsSheet() *sheet {
	botName := d.botNames()
	rows := func(yield func(flipRow) bool) {
		for _, flip := range d.diff.Flips {
			for _, url := range flip.URLs {
				for bot := range flip.Bots.And(d.bots).All() {
					if !yield(flipRow{flip, url, bot}) {
						return
					}
				}
			}
		}
	}
	return newSheet(Flips, flipsTitle, rows, []field[flipRow]{
		{urlColumn, func(r flipRow) cell { return text(r.url) }},
		{readableColumn, func(r flipRow) cell { return text(weburl.Readable(r.url)) }},
		{botColumn, func(r flipRow) cell { return botName(r.bot) }},
		{beforeColumn, func(r flipRow) cell { return code(r.From.String(), r.From.Label()) }},
		{afterColumn, func(r flipRow) cell { return code(r.To.String(), r.To.Label()) }},
		{lineColumn, func(r flipRow) cell { return lineNumber(r.Rule) }},
		{ruleColumn, func(r flipRow) cell { return lineText(r.Rule) }},
	})
}

// summarySheet has a row for each task, and then rows about the run, since a CSV has no other place for them.
func (d *Document) summarySheet() *sheet {
	o := d.overview
	rows := slices.Clone(o.Tasks)
	about := func(id, title string, messages ...string) {
		for _, message := range messages {
			rows = append(rows, task{ID: id, Title: title, Message: message})
		}
	}
	about("verdict", d.say(verdictLabel), d.wholeVerdict())
	for _, fact := range o.Facts {
		about("run", fact.Label, fact.Value)
	}
	for _, section := range o.allSections() {
		about(section.ID, section.Title, section.Lines...)
	}
	return newSheet(Summary, summaryTitle, slices.Values(rows), []field[task]{
		{priorityColumn, func(t task) cell {
			if t.Settled { // so that what is fixed does not look urgent
				return text(d.priority(t.Severity).text + " · " + t.Status)
			}
			return d.priority(t.Severity)
		}},
		{problemColumn.also(onScreen), func(t task) cell { return text(t.Title) }},
		{countColumn, func(t task) cell { return positive(t.Count) }},
		{botsColumn, func(t task) cell { return list(t.Bots) }},
		{lineColumn, func(t task) cell { return lineNumber(t.Rule) }},
		{ruleColumn, func(t task) cell { return lineText(t.Rule) }},
		{messageColumn, func(t task) cell { return text(joinFilled("\n", t.Message, t.Also)) }},
		{fixColumn, func(t task) cell { return text(t.Advice()) }},
		{examplesColumn, func(t task) cell { return text(strings.Join(t.Examples, "\n")) }},
		{changeColumn, func(t task) cell { return text(t.Status) }},
		{idColumn, func(t task) cell { return text(t.ID) }},
		{severityColumn, func(t task) cell { return text(t.Severity.String()) }},
		{taskColumn, func(t task) cell { return positive(t.Number) }},
	})
}
