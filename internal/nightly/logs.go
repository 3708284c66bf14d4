package nightly

import (
	"slices"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/audit/lang"
	"botaudit/report"
	"botaudit/site"
)

// withLogAlerts keeps a finding from the logs only when it starts or ends for a bot, since a bot
// that is being refused meets other URLs each night. It adds the first night without usable logs.
func withLogAlerts(points []report.Point, changes *diff.Diff, language lang.Language) []report.Point {
	if changes == nil || !changes.After.Summary.UsableAsBaseline() {
		return points
	}
	points = slices.DeleteFunc(points, func(p report.Point) bool {
		check, err := audit.FindCheck(p.ID)
		return err == nil && check.NeedsLogs() && !startsOrEnds(check, p.Change, changes)
	})
	if problem := changes.After.LogProblem(); !problem.IsZero() && changes.Before.LogProblem().IsZero() {
		points = append(points, report.Point{Text: problem.In(language)})
	}
	return points
}

func startsOrEnds(check *audit.Check, change diff.Change, changes *diff.Diff) bool {
	affected := func(findings ...*audit.Finding) (bots site.BotSet) {
		for _, f := range findings {
			if f.Check == check && f.Severity > audit.Notice && f.Accepted == nil {
				bots = bots.Or(f.Bots)
			}
		}
		return bots
	}
	others := affected(changes.After.Findings...)
	if change == diff.New {
		others = changes.Before.SameBotsIn(changes.After.Run)(affected(changes.Before.Findings...))
	}
	return slices.ContainsFunc(changes.Findings[change], func(f *audit.Finding) bool {
		return f.Check == check && f.IsAboutWholeSite() || !affected(f).Without(others).IsEmpty()
	})
}

func logRemarks(a *audit.Audit) []string {
	if a.LogProblem().IsZero() {
		return nil
	}
	return []string{"logs not checked"}
}
