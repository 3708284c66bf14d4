package audit

import (
	"cmp"
	"slices"

	"botaudit/audit/edit"
	"botaudit/robots"
	"botaudit/site"
)

// Cause is the findings that one change would fix: 4,000 URLs under one rule are one task.
type Cause struct {
	Check    *Check
	Severity Severity
	Rule     *robots.Line // the rule behind them, if there is one
	Accepted *site.Acceptance
	Bots     site.BotSet
	Findings []*Finding // one for each URL or line
	New      int

	otherBots map[int]site.BotSet // by position in Findings: the bots of further findings at that URL and rule
}

// BotsAt returns all the bots that meet the cause at the URL of one of its findings, whatever their own evidence.
func (c *Cause) BotsAt(i int) site.BotSet { return c.Findings[i].Bots.Or(c.otherBots[i]) }

// causeKey is the same for the findings of one cause.
type causeKey struct {
	check    *Check
	severity Severity
	rule     *robots.Line
	accepted *site.Acceptance
	subject  string // images and scripts call for different advice, as do a wrong site address and one wrong link
	refused  *edit.Edit
	approach *approach
}

func (f *Finding) causeKey() causeKey {
	key := causeKey{f.Check, f.Severity, f.Rule, f.Accepted, "", f.refusedEdit(), f.approach}
	if f.Check.sources == resourceLinks || f.Check.sources == leakLinks {
		key.subject = f.subject
	}
	if f.Check.AboutRobotsFile() {
		key.rule = nil
	}
	return key
}

// Grouping sorts findings into causes. The zero value is empty.
type Grouping struct {
	causes  []*Cause
	byKey   map[causeKey]*Cause
	lastKey causeKey // neighbours mostly share their cause
	last    *Cause
}

// GroupByCause groups findings by what would fix them.
func GroupByCause(findings []*Finding) *Grouping {
	g := &Grouping{}
	for _, f := range findings {
		g.add(f)
	}
	return g
}

// Causes groups findings by what would fix them, most urgent first.
func Causes(findings []*Finding) []*Cause { return GroupByCause(findings).Causes() }

// Causes returns the causes, most urgent first.
func (g *Grouping) Causes() []*Cause {
	slices.SortStableFunc(g.causes, func(a, b *Cause) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(len(b.Findings), len(a.Findings)))
	})
	return g.causes
}

// CauseOf returns the cause of a finding, or nil if none of its kind was added.
func (g *Grouping) CauseOf(f *Finding) *Cause {
	if key := f.causeKey(); g.last == nil || key != g.lastKey {
		g.lastKey, g.last = key, g.byKey[key]
	}
	return g.last
}

func (g *Grouping) add(f *Finding) {
	cause := g.CauseOf(f)
	if cause == nil {
		if g.byKey == nil {
			g.byKey = map[causeKey]*Cause{}
		}
		key := f.causeKey()
		cause = &Cause{Check: key.check, Severity: key.severity, Rule: key.rule, Accepted: key.accepted}
		g.byKey[key], g.causes = cause, append(g.causes, cause)
	}
	cause.Bots = cause.Bots.Or(f.Bots)
	if last := len(cause.Findings) - 1; last >= 0 && cause.Findings[last].URL == f.URL && cause.Findings[last].Rule == f.Rule && !f.Bots.IsEmpty() {
		if cause.otherBots == nil {
			cause.otherBots = map[int]site.BotSet{}
		}
		cause.otherBots[last] = cause.otherBots[last].Or(f.Bots)
		return
	}
	cause.Findings = append(cause.Findings, f)
	if f.New {
		cause.New++
	}
}

// Count tallies the findings that are not accepted. Like every total in a report, it
// counts a cause once at each URL or line, however many bots meet it there.
func Count(findings []*Finding) site.Tally {
	var counts [Never]int
	for _, cause := range GroupByCause(findings).causes {
		if cause.Accepted == nil {
			counts[cause.Severity] += len(cause.Findings)
		}
	}
	return site.Tally{Errors: counts[Error], Warnings: counts[Warning], Notices: counts[Notice]}
}

// rank orders causes by severity and then by check, with the accepted ones last.
// A warning whose advice is to keep the rule comes after those that call for a change.
func (c *Cause) rank() int {
	level := int(Error - c.Severity)
	if c.Accepted != nil {
		level += int(Never)
	}
	place := slices.Index(checks, c.Check)
	if c.Severity == Warning && c.Findings[0].approach == keepEndlessNoindex {
		place = len(checks)
	}
	return level*(len(checks)+1) + place
}

// Message says what is wrong: in the findings' own words if they agree, else in the check's.
func (c *Cause) Message(l Language) string { return c.common(l, (*Finding).Message, c.Check.Why.In(l)) }

// Fix says what to do: in the findings' own words if they agree, else in the check's.
func (c *Cause) Fix(l Language) string { return c.common(l, (*Finding).Fix, c.Check.Fix.In(l)) }

// Setting returns the last line of Fix, if that says where the site's generator keeps the setting.
func (c *Cause) Setting(l Language) string {
	if setting := c.Findings[0].setting; setting != nil {
		return setting.In(l)
	}
	return ""
}

func (c *Cause) common(l Language, word func(*Finding, Language) string, general string) string {
	first := c.Findings[0]
	own := word(first, l)
	for _, f := range c.Findings[1:] {
		if !f.IsWordedLike(first) && word(f, l) != own {
			return general
		}
	}
	return own
}
