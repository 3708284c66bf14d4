package diff

import (
	"cmp"
	"slices"

	"botaudit/audit"
	"botaudit/site"
)

// knownRun is the findings of one previous run that stood when they were last seen.
type knownRun struct {
	basis    audit.RunBasis
	findings []knownFinding
}

type knownFinding struct {
	*audit.Finding
	bots    site.BotSet // by position in After; empty for a finding about a file
	basisOf func(bots site.BotSet) audit.Basis
}

// holders maps each finding to the bots that it holds for, by their positions in After.
type holders map[audit.Key]site.BotSet

func (d *Diff) addHolders(h holders, f *audit.Finding, bots site.BotSet) {
	if bots.IsEmpty() || f.ComparesBots() {
		bots = d.After.AllBots()
	}
	h[f.Key()] = h[f.Key()].Or(bots)
}

func (d *Diff) compareFindings(past []PastFindings) {
	runs := []knownRun{d.baselineFindings()}
	for _, run := range past {
		runs = append(runs, d.restore(run))
	}
	holds := holders{}
	for _, f := range d.After.Findings {
		d.addHolders(holds, f, f.Bots)
	}
	d.findNew(d.heldBySeverity(runs))
	for _, run := range runs {
		d.findGone(run, holds)
	}
	// Findings from several runs are put in order, since a cause counts a URL once only if its findings are neighbours.
	if len(past) > 0 {
		for _, change := range []Change{Fixed, NotRechecked} {
			slices.SortStableFunc(d.Findings[change], func(f, g *audit.Finding) int {
				return cmp.Or(cmp.Compare(g.Severity, f.Severity), cmp.Compare(f.Check.ID, g.Check.ID), cmp.Compare(f.URL, g.URL))
			})
		}
	}
}

func (d *Diff) baselineFindings() knownRun {
	run := knownRun{basis: d.Before.RunBasis()}
	for _, f := range d.Before.Findings {
		bots := d.inAfter(f.Bots).And(d.common)
		if !f.Cosmetic && (f.Bots.IsEmpty() || !bots.IsEmpty()) {
			run.findings = append(run.findings, knownFinding{f, bots, func(bots site.BotSet) audit.Basis { return d.Before.BasisOf(f, d.inBefore(bots)) }})
		}
	}
	return run
}

func (d *Diff) restore(past PastFindings) knownRun {
	run := knownRun{basis: past.Run}
	for i := range past.Findings {
		stored := &past.Findings[i]
		if f, applies := d.After.Restore(*stored); applies && !d.After.Excludes(f.URL) {
			f.Rule = d.line(stored.Rule)
			run.findings = append(run.findings, knownFinding{f, f.Bots, func(site.BotSet) audit.Basis { return stored.Basis }})
		}
	}
	return run
}

// heldBySeverity gives, for each severity, the findings that were at least as grave. One that has grown graver is new.
func (d *Diff) heldBySeverity(runs []knownRun) map[audit.Severity]holders {
	held := map[audit.Severity]holders{audit.Notice: {}, audit.Warning: {}, audit.Error: {}}
	for _, run := range runs {
		for _, f := range run.findings {
			for severity := audit.Notice; severity <= f.Severity; severity++ {
				d.addHolders(held[severity], f.Finding, f.bots)
			}
		}
	}
	return held
}

func (d *Diff) findNew(held map[audit.Severity]holders) {
	before := d.Before.Recheck(d.After.RunBasis())
	shutOut := d.inAfter(d.Before.AllBots().Where(func(bot int) bool {
		coverage := d.Before.Coverage().ByBot[bot]
		return coverage.KeptOut || coverage.Robots == audit.RobotsBlocksStart
	}))
	for _, f := range d.After.Findings {
		if f.Cosmetic {
			continue
		}
		then, existed := held[f.Severity][f.Key()]
		fresh := f.Bots.And(d.common).Without(then)
		// A bot that is let in meets the findings that were known for the others.
		if existed && !f.IsAboutOwnRequest() {
			fresh = fresh.Without(shutOut)
		}
		isNew := !fresh.IsEmpty() || f.Bots.IsEmpty() && !existed
		looksFurther := !d.SameScope || !d.SameBots && f.DependsOnBots() || !d.Before.Summary.UsableAsBaseline()
		switch {
		case !isNew && (f.Bots.IsEmpty() || f.Bots.Overlaps(d.common)):
			d.Findings[StillOpen] = append(d.Findings[StillOpen], f)
		case !isNew, d.comesWithBots(f), d.comesWithLogs(f), d.comesWithUpgrade(d.After, f, fresh),
			looksFurther && !before.HasEvidenceFor(f.Check, d.After.BasisOf(f, fresh), d.inBefore(fresh)):
			d.NewlyChecked++
		default:
			f.New = true
			d.add(New, f, fresh)
		}
	}
}

// comesWithLogs reports whether a finding appears only because there are logs now, or because they led to a page for the first time.
// A warning about what a bot did is new all the same, so that one night without logs does not cost its alert.
func (d *Diff) comesWithLogs(f *audit.Finding) bool {
	if f.Check.NeedsLogs() {
		return f.Severity == audit.Notice && !d.Before.HasLogs()
	}
	return d.After.IsLedByLogs(f) && !d.Before.WasRequested(f.URL)
}

// comesWithBots reports whether a finding about an unchanged robots.txt comes or goes with the choice of bots.
func (d *Diff) comesWithBots(f *audit.Finding) bool {
	return !d.SameBots && f.Bots.IsEmpty() && f.Check.AboutRobotsFile() && slices.EqualFunc(servedFiles(d.Before), servedFiles(d.After),
		func(a, b audit.RobotsFile) bool {
			return a.Location == b.Location && a.Status == b.Status && a.Body == b.Body
		})
}

// servedFiles returns the version of each robots.txt that stands for its origin.
func servedFiles(a *audit.Audit) []audit.RobotsFile {
	return slices.CompactFunc(slices.Clone(a.Files), func(f, g audit.RobotsFile) bool { return f.Location == g.Location })
}

// findGone sorts a run's findings that no longer show into fixed and not rechecked, and keeps the latter for the next run.
func (d *Diff) findGone(run knownRun, holds holders) {
	after, unchecked := d.After.Recheck(run.basis), PastFindings{Run: run.basis}
	// Under a draft the two runs are one crawl, which nobody expects to have fetched what the draft opens.
	isOneCrawl := d.After.Started.Equal(d.Before.Started)
	changeOf := func(f knownFinding, bots site.BotSet) Change {
		if d.After.Summary.UsableAsBaseline() && after.HasEvidenceFor(f.Check, f.basisOf(bots), bots) && (isOneCrawl || !after.Missed(f.URL, bots)) {
			return Fixed
		}
		return NotRechecked
	}
	record := func(change Change, f knownFinding, bots site.BotSet) {
		d.add(change, f.Finding, bots)
		if change == NotRechecked {
			unchecked.Findings = append(unchecked.Findings, d.pastFindings(f, bots)...)
		}
	}
	for _, f := range run.findings {
		now, exists := holds[f.Key()]
		gone := f.bots.Without(now)
		if exists && gone.IsEmpty() || d.comesWithBots(f.Finding) || d.comesWithUpgrade(d.Before, f.Finding, gone) {
			continue
		}
		if f.bots.IsEmpty() {
			record(changeOf(f, gone), f, gone)
		}
		for change, bots := range site.GroupBots(gone, func(bot int) Change { return changeOf(f, site.BotAt(bot)) }) {
			record(change, f, bots)
		}
	}
	d.LastKnown.Findings = append(d.LastKnown.Findings, unchecked)
}

// pastFindings returns a finding once for each group of bots for which it rests on the same facts.
func (d *Diff) pastFindings(f knownFinding, bots site.BotSet) (past []audit.PastFinding) {
	shared := audit.PastFinding{Key: f.Key(), Severity: f.Severity, Rule: audit.PastRuleOf(f.Rule), Evidence: f.Evidence}
	if bots.IsEmpty() {
		shared.Basis = f.basisOf(bots)
		return []audit.PastFinding{shared}
	}
	for bot := range bots.All() {
		shared.Basis = f.basisOf(site.BotAt(bot))
		at := slices.IndexFunc(past, func(p audit.PastFinding) bool { return p.Basis.Equal(shared.Basis) })
		if at < 0 {
			at, past = len(past), append(past, shared)
		}
		past[at].Bots = append(past[at].Bots, d.After.Bots[bot].Name())
	}
	return past
}

func (d *Diff) add(change Change, f *audit.Finding, bots site.BotSet) {
	changed := *f
	changed.Bots = bots
	d.Findings[change] = append(d.Findings[change], &changed)
}
