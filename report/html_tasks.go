package report

import (
	"strconv"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/audit/lang"
	"botaudit/site"
)

// card is a task on the page.
type card struct {
	task
	Priority string
	Line     string // of robots.txt
	IsOpen   bool
	Samples  []sample
	Unlisted int      // findings that have no sample
	List     listLink // with no address if the annotated robots.txt lists the findings
	ListKey  string
}

type sample struct{ Address, Text, Evidence string }

// cardRun is neighbouring tasks with the same advice. Some are folded away, so that they do not bury the next.
type cardRun struct{ Shown, Folded []card }

// briefTasks are those past maxCards, in a line each.
type briefTasks struct {
	Lines   []briefLine
	LeftOut int
}

type briefLine struct {
	Number int // of the task, if it is one
	Text   string
	List   listLink
}

const (
	maxCards, maxShownAlike = 300, 4
	maxBriefBytes           = 9_000_000
	maxChangeLines          = 100
)

var (
	taskLabel = say("%d. %s", "%d. %s")
	seeAll    = say("See %s in the table", "在表格中查看这 %s")
)

func taskKey(number int) string { return "task-" + strconv.Itoa(number) }

func (p *page) addTasks() {
	d, briefBytes := p.d, 0
	for i, t := range p.Tasks {
		c := d.card(t)
		switch {
		case briefBytes > maxBriefBytes:
			p.Brief.LeftOut++
		case i >= maxCards:
			const markup = 120
			line := briefLine{t.Number, joinFilled(" · ", c.Priority, t.Title, c.Line, t.For, t.Status), d.linkToList(c.ListKey, t.Count, t.Extent, "")}
			p.Brief.Lines, briefBytes = append(p.Brief.Lines, line), briefBytes+markup+escapedLength(line.Text)
		case i == 0 || !t.sharesAdvice(p.Tasks[i-1]):
			c.IsOpen = t.isUrgent() || !t.Settled && t.cause.New > 0 && d.isWhatIf()
			p.Cards = append(p.Cards, cardRun{Shown: []card{c}})
		case len(p.Cards[len(p.Cards)-1].Shown) < maxShownAlike:
			p.Cards[len(p.Cards)-1].Shown = append(p.Cards[len(p.Cards)-1].Shown, c)
		default:
			p.Cards[len(p.Cards)-1].Folded = append(p.Cards[len(p.Cards)-1].Folded, c)
		}
	}
	if d.main == Changes {
		return
	}
	for _, whole := range d.tasks.Tasks {
		p.addList(whole.Cause, findingGroup{Task: whole.Number, InStory: true, Lists: append(severityKeys(whole.Cause), taskKey(whole.Number))})
		for _, other := range whole.Also {
			p.addList(other, findingGroup{Task: whole.Number, InStory: true, Lists: severityKeys(other)})
		}
	}
	tally := d.tally()
	for i, count := range []int{tally.Errors, tally.Warnings, tally.Notices} {
		p.Totals = append(p.Totals, d.linkToSeverity(audit.Error-audit.Severity(i), count))
	}
}

// severityKeys names the total that counts a cause, if one does.
func severityKeys(cause *audit.Cause) []string {
	if cause.Accepted != nil {
		return nil
	}
	return []string{cause.Severity.String()}
}

func (d *Document) linkToSeverity(severity audit.Severity, count int) listLink {
	words := d.say(severityCounts[severity], count)
	return d.linkToList(severity.String(), count, words, words)
}

func (d *Document) card(t task) card {
	c := card{task: t, Priority: d.priority(t.Severity).text, Unlisted: t.Count - len(t.Examples), ListKey: taskKey(t.Number)}
	if t.Rule != nil {
		c.Line = "robots.txt " + d.line(t.Rule)
	}
	isInFile := t.cause.Check.AboutRobotsFile()
	if !isInFile || d.main == Changes {
		c.List = d.linkToList(c.ListKey, t.Count, d.say(seeAll, t.Extent), d.say(taskLabel, t.Number, joinFilled(" · ", t.Title, c.Line)))
	}
	if d.hasOutcomes() && d.closesSite(t.cause) {
		c.List = d.linkToOutcome(t.cause.Bots.And(d.bots).First(), audit.URLOnly)
		c.List.Text = d.say(seeAll, pageCount.With(c.List.Count))
	}
	for i, example := range t.Examples {
		if f := t.cause.Findings[i]; isInFile {
			c.Samples = append(c.Samples, sample{Text: example})
		} else {
			c.Samples = append(c.Samples, sample{d.storyAddress(f.URL), oneLine(d.short(f.URL)), oneLine(d.shortEvidence(f))})
		}
	}
	return c
}

// addList gives the table the findings of a cause.
func (p *page) addList(cause *audit.Cause, group findingGroup) {
	p.lists = append(p.lists, listSource{group: group, cause: cause})
}

// progress is what changed since the previous run, or would change under a draft.
type progress struct {
	Title   string
	Leads   bool // it comes before the tasks
	Flips   []briefLine
	Figures []changeFigure
	Notes   []string
}

type changeFigure struct {
	Kind   diff.Change
	List   listLink
	Causes []briefLine // they add up to the figure; empty if the tasks show them
	Rest   int         // findings of the causes that are left out
}

var (
	pagesDraftBlocks = say("All that the draft would block", "草稿会屏蔽的全部网页")
	pagesDraftOpens  = say("All that the draft would open", "草稿会开放的全部网页")
	moreFlips        = lang.Counted("%d more change of outcome is in the XLSX and CSV reports.", "%d more changes of outcome are in the XLSX and CSV reports.", "另有 %d 项结果变化见 XLSX 和 CSV 报告。")
)

func (p *page) addProgress() {
	d := p.d
	p.Progress = &progress{Title: d.changesTitle(), Leads: d.isWhatIf() || p.IsDiff, Notes: d.changeNotes()}
	addURLs := func(key, text string, urls []string, bots site.BotSet) {
		p.Progress.Flips = append(p.Progress.Flips, briefLine{Text: text, List: d.linkToList(key, len(urls), d.say(urlCount, len(urls)), text)})
		p.lists = append(p.lists, listSource{group: findingGroup{Lists: []string{key}}, urls: urls, bots: bots})
	}
	flips := d.flips()
	if d.isWhatIf() {
		blocked, opened := d.draftFlips()
		if blocked.flips > 1 {
			addURLs("would-block", d.say(pagesDraftBlocks), blocked.urls, blocked.bots)
		}
		if opened.flips > 1 {
			addURLs("would-open", d.say(pagesDraftOpens), opened.urls, opened.bots)
		}
	}
	for i, flip := range flips[:min(len(flips), maxChangeLines)] {
		addURLs("flip-"+strconv.Itoa(i+1), d.flipHeading(flip), flip.URLs, flip.Bots)
	}
	if rest := len(flips) - maxChangeLines; rest > 0 {
		p.Progress.Notes = append(p.Progress.Notes, d.say(moreFlips, rest))
	}
	taskNumbers := d.causeNumbers()
	for _, kind := range allChangeKinds {
		p.Progress.Figures = append(p.Progress.Figures, p.changeFigure(kind, taskNumbers))
	}
}

func (p *page) changeFigure(kind diff.Change, taskNumbers map[*audit.Cause]int) changeFigure {
	d, causes := p.d, p.d.changes[kind].causes
	label, count := d.say(d.changeLabel(kind)), countFindings(causes)
	figure := changeFigure{Kind: kind, List: d.linkToList(string(kind), count, d.say(pageWords["number"], count), label)}
	for i, cause := range causes {
		isGone := kind == diff.Fixed || kind == diff.NotRechecked
		group := findingGroup{Lists: []string{string(kind)}, InStory: isGone || p.IsDiff, Status: label, Settled: isGone, Unchanged: kind == diff.StillOpen}
		switch number := taskNumbers[cause]; {
		case number > 0:
			group.Task, group.Lists = number, append(group.Lists, taskKey(number))
		case kind == diff.StillOpen:
		case i < maxChangeLines:
			key, c := string(kind)+"-"+strconv.Itoa(i+1), d.card(d.task(cause))
			text := joinFilled(" · ", c.Title, c.Line, c.For)
			group.Lists = append(group.Lists, key)
			figure.Causes = append(figure.Causes, briefLine{Text: text, List: d.linkToList(key, c.Count, c.Extent, d.say(labelled, label, text))})
		default:
			figure.Rest += len(cause.Findings)
		}
		p.addList(cause, group)
	}
	return figure
}
