package nightly

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"botaudit/audit/diff"
	"botaudit/audit/lang"
	"botaudit/internal/alert"
	"botaudit/internal/config"
	"botaudit/internal/pipeline"
	"botaudit/internal/store"
	"botaudit/report"
	"botaudit/site"
)

// minCollapse is the size below which losing half of the pages is ordinary editing.
const minCollapse = 10

var (
	alertTitles = map[alert.Kind]*lang.Phrase{
		alert.Baseline:    lang.New("%s: first audit. %s", "%s：首次审计。%s"),
		alert.Changed:     lang.New("%s has changed. %s", "%s 发生了变化。%s"),
		alert.Unauditable: lang.New("%s could not be audited. %s", "%s 无法完成审计。%s"),
		alert.Collapsed:   lang.New("%s has lost most of its pages. %s", "%s 的网页数量骤减。%s"),
		alert.Recovered:   lang.New("%s can be audited again. %s", "%s 已恢复审计。%s"),
	}
	sizeChanged = lang.New("Pages that links and sitemaps lead to: %d, against %d before", "链接和站点地图可到达的网页：%d 个，此前为 %d 个")
)

// announceResult queues the one message, if any, that tonight's audit calls for.
func (r Runner) announceResult(ctx context.Context, s config.Settings, result *pipeline.Result, document *report.Document) error {
	a, changes, points := result.Audit, result.History.Diff, document.Digest()
	points = withLogAlerts(points, changes, document.Lang)
	before, after := comparableSizes(changes)
	collapsed, regrown := isCollapse(before, after), isCollapse(after, before)
	if collapsed || regrown {
		points = slices.Insert(points, 0, report.Point{Text: sizeChanged.In(document.Lang, after, before)})
	}
	return r.announce(ctx, s, a.Run, document.Verdict(), points, func(last store.Record) alert.Kind {
		switch {
		case last.ID != 0 && !wasAudited(last):
			return alert.Recovered
		case changes == nil:
			return alert.Baseline
		case collapsed:
			return alert.Collapsed
		case len(points) > 0:
			return alert.Changed
		}
		return ""
	})
}

// wasAudited reports whether a night was usable as a baseline when it was announced, whatever has damaged it since.
func wasAudited(night store.Record) bool {
	summary := night.Summary
	summary.Incomplete = slices.DeleteFunc(slices.Clone(summary.Incomplete), func(r site.IncompleteReason) bool { return r == site.Damaged })
	return summary.UsableAsBaseline()
}

func isCollapse(from, to int) bool { return from >= minCollapse && 2*to < from }

// comparableSizes counts the pages that links and sitemaps lead to. It returns zeros unless both runs looked at the same things.
func comparableSizes(changes *diff.Diff) (before, after int) {
	if changes == nil || !changes.After.Summary.UsableAsBaseline() || !changes.SameScope || !changes.SameBots {
		return 0, 0
	}
	return changes.Before.Coverage().Linked, changes.After.Coverage().Linked
}

// announceFailure stores an audit that could not start as a failed run, so that it is announced like any other.
func (r Runner) announceFailure(ctx context.Context, s config.Settings, failure error) (site.Run, error) {
	records, err := r.Store.Runs(ctx, s.Site())
	if previous, found := pipeline.Runner(r).PreviousAttempt(records); found || err != nil {
		return previous.Run, err
	}
	reasons := []site.IncompleteReason{site.SetupFailed}
	run := site.Run{Settings: s.Settings, Started: time.Now(), Finished: time.Now(), Stops: reasons, Summary: site.Summary{Audited: true, Incomplete: reasons}}
	if err := r.Store.Create(ctx, &run, r.IdempotencyKey); err != nil {
		return run, err
	}
	if err := r.Store.Update(ctx, run); err != nil {
		return run, err
	}
	return run, r.announce(ctx, s, run, report.Plain(failure.Error()), nil, nil)
}

// announce queues a run's alert. For a run that is usable as a baseline, kindOf picks the kind.
// Any other run is a failure, of which only the first in a row is announced.
func (r Runner) announce(ctx context.Context, s config.Settings, run site.Run, verdict string, points []report.Point, kindOf func(last store.Record) alert.Kind) error {
	records, err := r.Store.Runs(ctx, s.Site())
	if err != nil {
		return err
	}
	last, known := store.Newest(records, func(record store.Record) bool { return record.Announced && record.ID != run.ID })
	var kind alert.Kind
	if run.Summary.UsableAsBaseline() {
		kind = kindOf(last)
	} else if !known || wasAudited(last) {
		kind = alert.Unauditable
	}
	var alerts []store.Alert
	if kind != "" {
		message := alert.Message{
			ID: fmt.Sprintf("%d-%d", run.ID, run.Started.Unix()), Site: s.Site(), URL: s.Start, Kind: kind, Time: run.Started,
			Title: alertTitles[kind].In(s.Lang, s.Site(), verdict), Items: []alert.Item{},
		}
		for _, p := range points {
			message.Items = append(message.Items, alert.Item{
				Change: string(p.Change), FindingID: p.ID, Severity: p.Severity.String(), Text: p.Text, Count: p.Count, Examples: p.Examples,
			})
		}
		encoded, err := json.Marshal(message)
		if err != nil {
			return err
		}
		for _, name := range channelNames(s) {
			alerts = append(alerts, store.Alert{Channel: name, Message: encoded})
		}
	}
	return r.Store.Announce(ctx, s.Site(), run.ID, alerts)
}

func changeRemarks(result *pipeline.Result) []string {
	changes := result.History.Diff
	if changes == nil || !changes.After.Summary.UsableAsBaseline() || len(changes.Findings[diff.New])+len(changes.Findings[diff.Fixed]) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d new, %d fixed", len(changes.Findings[diff.New]), len(changes.Findings[diff.Fixed]))}
}
