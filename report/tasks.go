package report

import (
	"slices"
	"strings"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/robots"
)

// task is one cause and what to do about it, in words.
type task struct {
	Number       int // from 1; zero for a row of the summary that is no task
	ID, Title    string
	Severity     audit.Severity
	Count        int
	Extent       string   // the count in words, such as "3 URLs"
	Bots         []string // nil if it holds for all
	For          string   // the same in words
	Rule         *robots.Line
	Message, Fix string
	Also         string   // the other findings at its URLs
	Further      []string // the advice for those that Fix does not cover
	Examples     []string
	Status       string // such as "3 new" or "accepted: why"
	Settled      bool   // fixed or accepted, so there is nothing to do

	cause   *audit.Cause
	setting string // the last line of Fix, if it names a generator's setting
}

const maxExamples = 3

var (
	urlCount      = lang.Counted("%d URL", "%d URLs", "%d 个网址")
	placeCount    = lang.Counted("%d place", "%d places", "%d 处")
	alsoFound     = say("Also at these URLs: %s", "这些网址上的其他问题：%s")
	idAndCount    = say("%s (%d)", "%s（%d）")
	furtherAdvice = say("Also (%s): %s", "此外（%s）：%s")
	someNew       = say("%d new", "新增 %d 个")
	acceptedFor   = say("accepted: %s", "已接受：%s")
	asAbove       = say("as above.", "同上。")
	botsLabel     = say("for %s", "爬虫：%s")
	itemSeparator = say("; ", "；")
)

func (d *Document) task(cause *audit.Cause) task {
	t := task{
		ID: cause.Check.ID, Title: d.say(cause.Check.Title), Severity: cause.Severity, Count: len(cause.Findings), Extent: d.extent(cause), Rule: cause.Rule,
		Message: Plain(cause.Message(d.Lang)), Fix: Plain(cause.Fix(d.Lang)), cause: cause, setting: cause.Setting(d.Lang),
	}
	if bots := cause.Bots.And(d.bots); !bots.IsEmpty() && bots != d.bots {
		t.Bots, t.For = d.audit.BotNames(bots), d.say(botsLabel, d.someBots(bots))
	}
	for _, f := range cause.Findings[:min(t.Count, maxExamples)] {
		t.Examples = append(t.Examples, d.example(f))
	}
	if cause.Accepted != nil {
		t.Status, t.Settled = Plain(d.say(acceptedFor, cause.Accepted.Reason)), true
	} else if cause.New > 0 {
		t.Status = d.say(someNew, cause.New)
	}
	return t
}

// extent counts a cause's findings as URLs, unless they are lines of a file or some share a URL.
func (d *Document) extent(cause *audit.Cause) string {
	findings, unit := cause.Findings, urlCount
	if d.closesSite(cause) {
		return d.say(wholeSite)
	}
	if cause.Check.AboutRobotsFile() {
		unit = placeCount
	}
	for i := 1; i < len(findings) && unit == urlCount; i++ {
		if findings[i].URL == findings[i-1].URL {
			unit = placeCount
		}
	}
	return d.say(unit, len(findings))
}

// closesSite reports whether a cause leaves its bots no page at all, though it is found at the start page alone.
func (d *Document) closesSite(cause *audit.Cause) bool {
	if cause.Check.ID != "site-blocked" || d.audit.LintOnly || d.isInspection() || !cause.Bots.Overlaps(d.bots) {
		return false
	}
	return cause.Bots.Where(func(bot int) bool { return !d.isShutOut(bot) }).IsEmpty()
}

func (d *Document) isShutOut(bot int) bool {
	c := d.audit.Coverage()
	return c.ByBot[bot].Robots == audit.RobotsBlocksStart && c.ByBot[bot].Outcomes[audit.URLOnly] == c.Pages()
}

// taskWithAll adds to a task what else was found at its URLs, and any advice that its own does not cover.
func (d *Document) taskWithAll(whole *audit.Task) task {
	t := d.task(whole.Cause)
	t.Number = whole.Number
	var also []string
	for _, other := range whole.Also {
		name := d.say(other.Check.Title)
		if other.Check == whole.Check && other.Bots != whole.Bots {
			name = d.say(flipForBots, name, d.someBots(other.Bots.And(d.bots)))
		}
		also = append(also, d.say(idAndCount, name, len(other.Findings)))
	}
	if also != nil {
		t.Also = d.say(alsoFound, strings.Join(also, d.say(itemSeparator)))
	}
	for _, cause := range whole.Further() {
		other := d.task(cause)
		t.Further = append(t.Further, d.say(furtherAdvice, joinFilled(" · ", other.Title, other.For, other.Examples[0]), strings.TrimSuffix(other.Fix, "\n"+t.setting)))
	}
	return t
}

// isUrgent reports whether a task is an open error or warning.
func (t task) isUrgent() bool { return !t.Settled && t.Severity > audit.Notice }

// sharesAdvice reports whether two tasks differ only in where the problem is, and in the steps that follow from that.
func (t task) sharesAdvice(other task) bool {
	sameState := t.Settled == other.Settled && (!t.Settled || t.Status == other.Status)
	return sameState && t.ID == other.ID && t.Severity == other.Severity && t.Message == other.Message && t.Lead() == other.Lead()
}

// Lead is the first line of the task's advice, or all of it if that line makes no sense alone.
func (t task) Lead() string {
	lead, _, _ := strings.Cut(t.Fix, "\n")
	if strings.HasSuffix(lead, ":") || strings.HasSuffix(lead, "：") {
		return t.Fix
	}
	return lead
}

// Steps is the rest, such as the lines to add to robots.txt.
func (t task) Steps() string { return strings.TrimSpace(strings.TrimPrefix(t.Fix, t.Lead())) }

// Advice is all that there is to do at the task's URLs.
func (t task) Advice() string { return strings.Join(append([]string{t.Fix}, t.Further...), "\n") }

// withoutRepeats shortens a task's advice by what the tasks above it have said.
func (d *Document) withoutRepeats(t task, above []task) task {
	if len(above) == 0 {
		return t
	}
	previous := above[len(above)-1]
	if t.Fix == previous.Fix {
		t.Fix = d.say(asAbove)
	} else if t.sharesAdvice(previous) {
		t.Fix = d.say(asAbove) + strings.TrimPrefix(t.Fix, t.Lead())
	}
	if t.setting != "" && slices.ContainsFunc(above, func(other task) bool { return other.setting == t.setting && !other.Settled }) {
		t.Fix = strings.TrimSuffix(t.Fix, "\n"+t.setting)
	}
	return t
}
