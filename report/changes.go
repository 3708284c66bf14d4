package report

import (
	"slices"
	"strings"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/audit/lang"
)

var (
	diffTitle    = say("What changed", "变化报告")
	sinceRun     = say("Since the run of %s", "与 %s 的运行相比")
	changeCounts = say("Findings: %d new, %d fixed, %d still open, %d not rechecked.", "问题：新增 %d 处，已修复 %d 处，仍未解决 %d 处，未复查 %d 处。")
	newlyChecked = lang.Counted("%d more finding comes from other bots or settings, and is no change of the site.",
		"%d more findings come from other bots or settings, and are no change of the site.", "另有 %d 处问题源于爬虫或设置的不同，并非网站发生了变化。")
	flipForBots    = say("%s, for %s", "%s（%s）")
	nothingFlipped = say("No URL changes its outcome.", "没有网址的结果发生变化。")
	noChange       = say("Nothing changed.", "没有变化。")
	pagesBefore    = say("It was %d before.", "此前为 %d 个。")

	changeLabels = map[diff.Change]*lang.Phrase{
		diff.New: newMark, diff.Fixed: say("fixed", "已修复"), diff.StillOpen: say("still open", "仍未解决"), diff.NotRechecked: say("not rechecked", "未复查"),
	}

	// changeKinds have rows in the view of changes, and allChangeKinds have counts.
	changeKinds    = []diff.Change{diff.New, diff.Fixed, diff.NotRechecked}
	allChangeKinds = []diff.Change{diff.New, diff.Fixed, diff.StillOpen, diff.NotRechecked}
)

const maxFlips = 8

// changeSet is the findings with one kind of change, after the filters.
type changeSet struct {
	findings []*audit.Finding
	grouping *audit.Grouping
	causes   []*audit.Cause
}

func (d *Document) groupChanges() map[diff.Change]changeSet {
	sets := map[diff.Change]changeSet{}
	for _, kind := range allChangeKinds {
		findings := d.filter(d.diff.Findings[kind])
		grouping := audit.GroupByCause(findings)
		sets[kind] = changeSet{findings, grouping, grouping.Causes()}
	}
	return sets
}

// countFindings adds up causes, so that a total agrees with the list below it.
func countFindings(causes []*audit.Cause) (count int) {
	for _, cause := range causes {
		count += len(cause.Findings)
	}
	return count
}

func (d *Document) changeLabel(kind diff.Change) *lang.Phrase {
	if d.isWhatIf() {
		return draftLabels[kind]
	}
	return changeLabels[kind]
}

func (d *Document) changeCounts() string {
	phrase := changeCounts
	if d.isWhatIf() {
		phrase = draftCounts
	}
	count := func(kind diff.Change) int { return countFindings(d.changes[kind].causes) }
	return d.say(phrase, count(diff.New), count(diff.Fixed), count(diff.StillOpen), count(diff.NotRechecked))
}

// flips returns those that concern the document's bots.
func (d *Document) flips() []*diff.Flip {
	return slices.DeleteFunc(slices.Clone(d.diff.Flips), func(flip *diff.Flip) bool { return !flip.Bots.Overlaps(d.bots) })
}

func (d *Document) changesTitle() string {
	if d.isWhatIf() {
		return d.say(draftChanges)
	}
	return d.say(sinceRun, d.diff.Before.Started.Format(timeLayout))
}

func (d *Document) changesSection() section {
	if d.diff == nil {
		return section{}
	}
	var lines []string
	for _, flip := range d.flips() {
		lines = append(lines, d.say(labelled, d.flipHeading(flip), strings.Join(d.flipExamples(flip), "  ")))
	}
	lines = d.firstLines(lines, maxFlips+1)
	if d.main != Changes {
		lines = append(lines, d.changeCounts())
	}
	return section{"changes", d.changesTitle(), append(lines, d.changeNotes()...)}
}

func (d *Document) changeNotes() (notes []string) {
	if len(d.flips()) == 0 && d.main == Changes {
		notes = append(notes, d.say(nothingFlipped))
	}
	if count := d.countNewlyChecked(); count > 0 {
		notes = append(notes, d.say(newlyChecked, count))
	}
	return notes
}

// countNewlyChecked counts, as the other totals do, the findings that are neither new nor still open.
func (d *Document) countNewlyChecked() int {
	if d.diff.NewlyChecked == 0 {
		return 0
	}
	var rest []*audit.Finding
	open := d.diff.Findings[diff.StillOpen] // in the audit's order
	for _, f := range d.audit.Findings {
		if len(open) > 0 && open[0] == f {
			open = open[1:]
		} else if !f.New && !f.Cosmetic {
			rest = append(rest, f)
		}
	}
	return countFindings(audit.Causes(d.filter(rest)))
}

func (d *Document) flipHeading(flip *diff.Flip) string {
	line := flip.Message(d.Lang)
	if d.isWhatIf() {
		line = d.draftFlip(flip)
	}
	if len(d.audit.Bots) > 1 || d.isWhatIf() {
		line = d.say(flipForBots, line, d.someBots(flip.Bots.And(d.bots)))
	}
	return oneLine(line)
}

func (d *Document) flipExamples(flip *diff.Flip) (examples []string) {
	for _, url := range flip.URLs[:min(len(flip.URLs), maxExamples)] {
		examples = append(examples, oneLine(d.short(url)))
	}
	return examples
}

func (d *Document) diffOverview() *overview {
	o := d.frame(diffTitle)
	for _, kind := range changeKinds {
		for _, cause := range d.changes[kind].causes {
			t := d.task(cause)
			if cause.Accepted == nil {
				t.Status = d.say(d.changeLabel(kind))
			}
			t.Number, t.Settled = len(o.Tasks)+1, t.Settled || kind != diff.New
			o.Tasks = append(o.Tasks, t)
		}
	}
	v := verdict{Headline: d.sentences(d.standing(), d.standingBefore()), Next: d.firstStep(o.Tasks), Totals: d.changeCounts(), Tone: d.tone(o.Tasks)}
	if len(o.Tasks)+len(d.diff.Flips) == 0 && !d.isFiltered() && d.audit.Complete() {
		v.Headline = d.sentences(d.say(noChange), v.Headline)
	}
	o.Verdict = d.withCaveats(v)
	return o
}

// standingBefore gives the earlier count of pages that can be in search, if it differs and both runs could tell.
func (d *Document) standingBefore() string {
	bot := d.mainBot()
	then := d.diff.Before.BotPosition(d.audit.Bots[bot].Name())
	if then < 0 || !d.diff.SameScope || !d.diff.Before.Complete() || !d.audit.Complete() {
		return ""
	}
	before, after := d.diff.Before.Coverage().ByBot[then], d.audit.Coverage().ByBot[bot]
	if before.KeptOut || after.KeptOut || before.Outcomes[audit.Indexable] == after.Outcomes[audit.Indexable] {
		return ""
	}
	return d.say(pagesBefore, before.Outcomes[audit.Indexable])
}

// robotsDiff is the lines of the change in robots.txt's text, if the document is about changes or a draft.
func (d *Document) robotsDiff() []string {
	if d.main != Changes && !d.isWhatIf() || d.diff.RobotsDiff == "" {
		return nil
	}
	return strings.Split(Plain(strings.TrimSuffix(d.diff.RobotsDiff, "\n")), "\n")
}
