package report

import (
	"slices"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/robots"
	"botaudit/site"
)

// verdict is how a report opens. Any part but the headline may be empty.
type verdict struct {
	Headline  string // how the site stands, such as how many pages can be in search
	Next      string // the one thing to do first, or that there is none
	Tasks     string // how many there are
	Totals    string // of findings
	Unchecked string // how much
	Tone      tone
}

// tone is how the verdict should look.
type tone string

const (
	toneClean      tone = "clean"
	toneWarning    tone = "warning"
	toneError      tone = "error"
	toneIncomplete tone = "incomplete"
)

// opening is the part of the verdict that a site's owner reads first.
func (d *Document) opening() string {
	return d.sentences(d.overview.Verdict.Headline, d.overview.Verdict.Next)
}

// counts is the rest.
func (d *Document) counts() string {
	return d.sentences(d.overview.Verdict.Tasks, d.overview.Verdict.Totals, d.overview.Verdict.Unchecked)
}

func (d *Document) wholeVerdict() string { return d.sentences(d.opening(), d.counts()) }

var (
	verdictLabel = say("Verdict", "结论")

	inSearch    = lang.Counted("%[2]d of %[1]d page can be in search%[3]s.", "%[2]d of %[1]d pages can be in search%[3]s.", "%[1]d 个网页中有 %[2]d 个可以出现在搜索结果中%[3]s。")
	forBot      = say(" for %s", "（%s）")
	openToBot   = lang.Counted("%[2]d of %[1]d page is open to %[3]s.", "%[2]d of %[1]d pages are open to %[3]s.", "%[1]d 个网页中有 %[2]d 个对 %[3]s 开放。")
	openToBots  = say("The site is open to %d of %d bots.", "网站对 %[2]d 个爬虫中的 %[1]d 个开放。")
	noneChecked = say("No page could be checked for %s.", "未能替 %s 检查任何网页。")
	pagesLeft   = lang.Counted("%d page was not checked.", "%d pages were not checked.", "有 %d 个网页未检查。")
	blockedLeft = lang.Counted("%d blocked URL was not checked.", "%d blocked URLs were not checked.", "有 %d 个被屏蔽的网址未检查。")

	incompleteAudit = say("The audit is incomplete.", "审计不完整。")
	fileNeedsWork   = say("This robots.txt needs correcting.", "这份 robots.txt 需要更正。")
	cleanFile       = say("No errors or warnings in this file.", "该文件没有错误或警告。")
	cleanFilter     = say("No errors or warnings match the filters.", "没有符合筛选条件的错误或警告。")
	noFindings      = say("No errors or warnings.", "没有错误或警告。")

	tasksToDo      = lang.Counted("%d task to do", "%d tasks to do", "%d 项待办")
	tasksToRead    = say("%d for information", "%d 项仅供参考")
	tasksAccepted  = say("%d accepted", "%d 项已接受")
	asSentence     = say("%s.", "%s。")
	findingTotals  = say("In all: %s, %s and %s.", "共计 %s、%s、%s。")
	severityCounts = map[audit.Severity]*lang.Phrase{
		audit.Error:   lang.Counted("%d error", "%d errors", "%d 处错误"),
		audit.Warning: lang.Counted("%d warning", "%d warnings", "%d 处警告"),
		audit.Notice:  lang.Counted("%d notice", "%d notices", "%d 处提示"),
	}
)

func (d *Document) auditVerdict(tasks []task) verdict {
	v := verdict{Headline: d.standing(), Next: d.firstStep(tasks), Tasks: d.countTasks(tasks), Tone: d.tone(tasks)}
	if v.Next == "" && d.audit.Complete() {
		v.Next = d.say(d.allClear())
	}
	switch {
	case d.audit.LintOnly && v.Tone == toneClean:
		v.Headline, v.Next = v.Next, ""
	case d.audit.LintOnly && d.audit.Complete():
		v.Headline = d.say(fileNeedsWork)
	case d.isWhatIf():
		v = d.draftVerdict(v)
	}
	if tally := d.tally(); tally != (site.Tally{}) {
		v.Totals = d.say(findingTotals, severityCounts[audit.Error].With(tally.Errors), severityCounts[audit.Warning].With(tally.Warnings), severityCounts[audit.Notice].With(tally.Notices))
	}
	return d.withCaveats(v)
}

// withCaveats says first that the audit is incomplete or of a draft, and last what it did not check.
func (d *Document) withCaveats(v verdict) verdict {
	if !d.audit.Complete() {
		v.Headline = d.sentences(d.say(incompleteAudit), v.Headline)
	}
	if d.audit.Settings.Draft != nil && !d.isWhatIf() {
		v.Headline = d.sentences(d.say(judgedByDraft), v.Headline)
	}
	if d.audit.LintOnly {
		return v
	}
	c := d.audit.Coverage()
	if unknown := c.ByBot[d.mainBot()].Outcomes[audit.Unknown]; unknown > 0 && unknown < c.Pages() && !d.isInspection() {
		v.Unchecked = d.say(pagesLeft, unknown)
	}
	if c.BlockedNotProbed > 0 {
		v.Unchecked = d.sentences(v.Unchecked, d.say(blockedLeft, c.BlockedNotProbed))
	}
	return v
}

func (d *Document) allClear() *lang.Phrase {
	switch {
	case d.isFiltered():
		return cleanFilter
	case d.audit.LintOnly:
		return cleanFile
	}
	return noFindings
}

func (d *Document) tally() site.Tally {
	if d.isFiltered() {
		return audit.Count(d.findings)
	}
	return d.audit.Summary.Tally
}

func (d *Document) tone(tasks []task) tone {
	first := slices.IndexFunc(tasks, task.isUrgent)
	switch {
	case !d.audit.Complete():
		return toneIncomplete
	case first < 0:
		return toneClean
	case tasks[first].Severity == audit.Error:
		return toneError
	}
	return toneWarning
}

// mainBot is the one that the verdict speaks of: Googlebot, or else a search engine's, or else the first.
func (d *Document) mainBot() int {
	for _, test := range []func(int) bool{d.audit.IsGoogle, d.isSearchBot} {
		if bots := d.bots.Where(test); !bots.IsEmpty() {
			return bots.First()
		}
	}
	return d.bots.First()
}

func (d *Document) isSearchBot(bot int) bool { return d.audit.Bots[bot].Purpose == robots.Search }

// standing says how many pages can be in search. It names the bot unless all of them fare the same.
func (d *Document) standing() string {
	switch {
	case d.audit.LintOnly:
		return ""
	case d.isInspection():
		return d.inspectedCounts()
	}
	c, bot := d.audit.Coverage(), d.mainBot()
	name, open := d.audit.Bots[bot].Name(), c.ByBot[bot].Outcomes[audit.Indexable]
	admitted := d.bots.Where(func(other int) bool { return c.ByBot[other].Outcomes[audit.Indexable] > 0 })
	switch {
	case !d.isSearchBot(bot) && d.bots.Len() > 1 && !admitted.IsEmpty(): // no one of them stands for the others
		return d.say(openToBots, admitted.Len(), d.bots.Len())
	case c.ByBot[bot].Outcomes[audit.Unknown] == c.Pages():
		return d.say(noneChecked, name)
	case !d.isSearchBot(bot):
		return d.say(openToBot, c.Pages(), open, name)
	case d.bots.Where(func(other int) bool { return c.ByBot[other].Outcomes[audit.Indexable] != open }).IsEmpty():
		return d.say(inSearch, c.Pages(), open, "")
	}
	return d.say(inSearch, c.Pages(), open, forBot.With(name))
}

func (d *Document) countTasks(tasks []task) string {
	var urgent, notices, accepted int
	for _, t := range tasks {
		switch {
		case t.isUrgent():
			urgent++
		case t.Settled:
			accepted++
		default:
			notices++
		}
	}
	if urgent == 0 && accepted == 0 {
		return ""
	}
	return d.say(asSentence, joinFilled(d.say(listSeparator), d.say(tasksToDo, urgent), d.ifAny(tasksToRead, notices), d.ifAny(tasksAccepted, accepted)))
}
