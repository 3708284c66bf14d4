package report

import (
	"cmp"
	"slices"
	"strings"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/robots"
)

// Point is one line of a digest.
type Point struct {
	Change   diff.Change // empty unless it is about findings that changed
	ID       string      // a finding's, if it is about one
	Severity audit.Severity
	Text     string
	Count    int
	Examples []string
}

var (
	causePoint    = say("%s: %s (%d)", "%s：%s（%d）")
	robotsChanged = say("robots.txt answered %s before, and answers %s now", "robots.txt 之前返回 %s，现在返回 %s")
)

// Verdict is the document in a line: how the site stands, and its totals.
func (d *Document) Verdict() string {
	v := d.wordedIn(d.Lang).overview.Verdict
	return d.sentences(v.Headline, cmp.Or(v.Totals, v.Next))
}

// Digest is what is worth an alert, most urgent first. After a comparison that is what changed, and otherwise what was found.
// For a run that is not usable as a baseline it is only the reasons: the next usable run tells the changes, so that none is told twice.
func (d *Document) Digest() (points []Point) {
	if !d.audit.Summary.UsableAsBaseline() {
		for _, gap := range d.word(d.audit.Gaps()) {
			points = append(points, Point{Text: gap})
		}
		return append(points, d.causePoints("", slices.DeleteFunc(slices.Clone(d.findings), func(f *audit.Finding) bool {
			return !slices.Contains(failureChecks, f.Check.ID)
		}))...)
	}
	if d.diff == nil {
		return d.causePoints("", d.findings)
	}
	points = d.causePoints(diff.New, d.diff.Findings[diff.New])
	before, after := d.diff.Before.Files[0], d.audit.Files[0]
	if before.Availability() == robots.Served && after.Availability() != robots.Served {
		points = append(points, Point{Text: d.say(robotsChanged, audit.WordFailure(before.Detail), audit.WordFailure(after.Detail))})
	}
	for _, flip := range d.diff.Flips {
		if !isWorthAnAlert(flip) {
			continue
		}
		heading := d.flipHeading(flip)
		if flip.Bots == d.bots {
			heading = oneLine(flip.Message(d.Lang))
		}
		points = append(points, Point{Text: heading, Count: len(flip.URLs), Examples: d.flipExamples(flip)})
	}
	return append(points, d.causePoints(diff.Fixed, d.diff.Findings[diff.Fixed])...)
}

// failureChecks are the findings that say why a site could not be audited.
var failureChecks = []string{"robots-unreachable", "auditor-refused", "bot-refused"}

// isWorthAnAlert reports whether pages stopped or started being indexable or blocked, or gained a noindex.
// A failing page that comes back with the noindex that it had has gained none.
func isWorthAnAlert(flip *diff.Flip) bool {
	involves := func(state audit.IndexState) bool { return flip.From == state || flip.To == state }
	return involves(audit.Indexable) || involves(audit.URLOnly) || flip.To == audit.Noindex && flip.From != audit.Failing
}

// causePoints leaves out accepted findings and notices, except that a server has begun or ceased to refuse one of the chosen bots.
func (d *Document) causePoints(change diff.Change, findings []*audit.Finding) (points []Point) {
	for _, cause := range audit.Causes(findings) {
		isRefusalChange := change != "" && cause.Findings[0].IsAboutOwnRequest()
		if cause.Severity == audit.Notice && !isRefusalChange || cause.Accepted != nil {
			continue
		}
		t := d.task(cause)
		label := d.priority(t.Severity).text
		if change != "" {
			label = d.say(changeLabels[change]) + " · " + label
		}
		parts := []string{d.say(causePoint, label, t.Title, t.Count)}
		if t.Rule != nil {
			parts = append(parts, "robots.txt "+d.line(t.Rule))
		}
		if t.Bots != nil {
			parts = append(parts, t.For)
		}
		points = append(points, Point{change, t.ID, t.Severity, strings.Join(parts, " · "), t.Count, t.Examples})
	}
	return points
}
