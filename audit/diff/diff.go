// Package diff says what changed on a site since each URL and finding was last seen. What was not checked again is never called fixed.
package diff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"botaudit/audit"
	"botaudit/robots"
	"botaudit/site"
)

// Change says what became of a finding between two runs.
type Change string

// The changes. A finding that is gone is fixed only if its evidence was fetched again.
const (
	New          Change = "new"
	Fixed        Change = "fixed"
	NotRechecked Change = "not-rechecked"
	StillOpen    Change = "open" // no change
)

// Diff is what changed from one audit to a later one, for the bots that both have.
type Diff struct {
	Before, After *audit.Audit
	site.Comparison
	// Findings of each kind. A changed one is a copy whose Bots are those affected, by their positions in After.
	Findings     map[Change][]*audit.Finding
	NewlyChecked int // findings that a wider audit turned up, which are no change of the site
	Flips        []*Flip
	RobotsDiff   string // unified; empty if the text is the same
	// LastKnown is what After did not see. Keep it with that run, for when it becomes the baseline.
	LastKnown LastKnown

	format1           bool
	inAfter, inBefore func(site.BotSet) site.BotSet
	common            site.BotSet // by position in After
	pastRules         map[audit.PastRule]*robots.Line
}

// Baseline is a run to compare with.
type Baseline struct {
	Crawl     *site.Crawl
	LastKnown LastKnown // from its own comparison
	Format1   bool      // it holds one response for all bots, and less of each response
}

// Compare compares an audit with a previous crawl that has no history.
func Compare(previous *site.Crawl, after *audit.Audit) (*Diff, error) {
	return Baseline{Crawl: previous}.Compare(after)
}

// Compare audits the baseline with the later run's intent and its description of each bot,
// so that neither shows as a change, and compares. It marks the new findings in after.
func (b Baseline) Compare(after *audit.Audit) (*Diff, error) {
	crawl := *b.Crawl
	crawl.Settings.MustIndex, crawl.Settings.MustNotIndex = after.Settings.MustIndex, after.Settings.MustNotIndex
	crawl.Settings.Accept = after.Settings.Accept
	crawl.Bots = slices.Clone(crawl.Bots)
	for i, bot := range crawl.Bots {
		if position := after.BotPosition(bot.Name()); position >= 0 {
			crawl.Bots[i].Bot = after.Bots[position].Bot
		}
	}
	before, err := audit.Run(&crawl)
	if err != nil {
		return nil, err
	}
	return b.between(before, after), nil
}

// Between compares two audits that were made with the same intent and bots, such as those of one crawl under two drafts.
func Between(before, after *audit.Audit) *Diff { return Baseline{}.between(before, after) }

func (b Baseline) between(before, after *audit.Audit) *Diff {
	d := &Diff{
		Before: before, After: after, Comparison: site.Compare(before.Run, after.Run), Findings: map[Change][]*audit.Finding{},
		format1: b.Format1, inAfter: before.SameBotsIn(after.Run), inBefore: after.SameBotsIn(before.Run), pastRules: map[audit.PastRule]*robots.Line{},
	}
	d.common = d.inAfter(before.AllBots())
	d.SameScope = d.SameScope && slices.Equal(before.StartURLs(), after.StartURLs())
	if b.Format1 {
		d.keepBotsServedAlike()
	}
	d.compareFindings(b.LastKnown.Findings)
	d.findFlips(b.LastKnown.Outcomes)
	d.boundLastKnown()
	if len(before.Files) > 0 && len(after.Files) > 0 && after.Files[0].Availability() != robots.Unreachable {
		d.RobotsDiff = Unified(before.Files[0].Body, after.Files[0].Body)
	}
	return d
}

// Unified returns the unified diff of two versions of a robots.txt, whatever their line ends.
func Unified(before, after string) string {
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	return udiff.Unified("before/robots.txt", "after/robots.txt", lines.Replace(before), lines.Replace(after))
}
