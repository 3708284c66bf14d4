package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/internal/config"
	"botaudit/internal/store"
	"botaudit/internal/weburl"
	"botaudit/report"
	"botaudit/site"
)

const trendLength = 30

// history gives an audit its trend, and compares it with its baseline.
func (r Runner) history(ctx context.Context, result *Result, records []store.Record) (history report.History, err error) {
	a := result.Audit
	for _, record := range records {
		if record.ID < a.ID && record.Summary.UsableAsBaseline() && len(history.Trend) < trendLength-1 {
			history.Trend = slices.Insert(history.Trend, 0, record.Run)
		}
	}
	if a.Summary.UsableAsBaseline() {
		history.Trend = append(history.Trend, a.Run)
	}
	history.Diff, err = r.compareWithBaseline(ctx, result, records)
	return history, err
}

// recordHistory is history for a run that has just ended. It stores the last known state of what the run did not see.
func (r Runner) recordHistory(ctx context.Context, result *Result, records []store.Record) (report.History, error) {
	history, err := r.history(ctx, result, records)
	if err != nil || history.Diff == nil || !result.Audit.Summary.UsableAsBaseline() {
		return history, err
	}
	return history, r.Store.SaveLastKnown(ctx, result.Audit.Run, &history.Diff.LastKnown)
}

// compareWithBaseline passes over the runs that turn out to be damaged. It returns nil if there is no baseline.
func (r Runner) compareWithBaseline(ctx context.Context, result *Result, records []store.Record) (*diff.Diff, error) {
	for before := result.Audit.ID; ; {
		baseline, found := r.baselineFor(before, records)
		if !found {
			return nil, nil
		}
		changes, err := r.compare(ctx, baseline, result)
		if !errors.Is(err, store.ErrDamaged) {
			return changes, err
		}
		r.Notice(fmt.Sprintf("run %d is damaged, so it is not used as the baseline", baseline.ID))
		before = baseline.ID
	}
}

func (r Runner) compare(ctx context.Context, previous store.Record, result *Result) (*diff.Diff, error) {
	crawl, err := r.Store.LoadBaseline(ctx, previous.Run, result.crawl)
	if err != nil {
		return nil, err
	}
	baseline := diff.Baseline{Crawl: crawl, Format1: previous.Format1}
	if err := r.Store.LoadLastKnown(ctx, previous.ID, &baseline.LastKnown); err != nil {
		return nil, err
	}
	return baseline.Compare(result.Audit)
}

// Find returns a stored run: by its number, the newest of a site given by name or URL, or the newest of all.
// A site's inspection is taken only if it has no crawl.
func (r Runner) Find(ctx context.Context, wanted string) (store.Record, error) {
	if id, err := strconv.ParseInt(wanted, 10, 64); wanted == "" || err == nil && id > 0 {
		return r.Store.Run(ctx, id)
	}
	records, err := r.RunsOf(ctx, wanted)
	if err != nil {
		return store.Record{}, err
	}
	if crawl, found := store.Newest(records, isCrawl); found {
		return crawl, nil
	}
	if len(records) > 0 {
		return records[0], nil
	}
	wanted = weburl.WithoutSecrets(wanted)
	if start, err := weburl.ParseTyped(wanted); err == nil && config.HasLogin(wanted) {
		wanted = start // without its password
	}
	return store.Record{}, fmt.Errorf("%w is of %q; `botaudit runs` lists them", store.ErrNoRuns, wanted)
}

// FindCrawl is Find, except that the newest run of all is never an inspection.
func (r Runner) FindCrawl(ctx context.Context, wanted string) (store.Record, error) {
	record, err := r.Find(ctx, wanted)
	if err != nil || wanted != "" || isCrawl(record) {
		return record, err
	}
	records, err := r.Store.Runs(ctx, "")
	record, found := store.Newest(records, isCrawl)
	if err == nil && !found {
		err = fmt.Errorf("%w is a crawl; run `botaudit crawl URL` first", store.ErrNoRuns)
	}
	return record, err
}

func isCrawl(record store.Record) bool { return !record.Settings.Inspection }

// RunsOf returns the runs for which IsOf holds, newest first.
func (r Runner) RunsOf(ctx context.Context, wanted string) ([]store.Record, error) {
	records, err := r.Store.Runs(ctx, "")
	isWanted := IsOf(wanted)
	return slices.DeleteFunc(records, func(record store.Record) bool { return !isWanted(record.Run) }), err
}

// IsOf tests whether a run is of a site given by name or start URL. With none given, every run passes.
func IsOf(wanted string) func(site.Run) bool {
	start, _ := weburl.ParseTyped(weburl.WithoutSecrets(wanted))
	return func(run site.Run) bool {
		return wanted == "" || run.Settings.Name == wanted || run.Settings.Start == start
	}
}

// Rejudge audits a stored run again, under the draft, patterns and acceptances in the loaded settings.
func (r Runner) Rejudge(ctx context.Context, record store.Record, given config.Settings) (*Result, error) {
	merged := given.OverRun(record.Settings)
	exporter, err := PrepareExporter(merged, record.Run)
	if err != nil {
		return nil, err
	}
	if given.Has("bot") {
		exporter.Bots = given.Bots
	}
	crawl, err := r.Store.Load(ctx, record.Run)
	if err != nil {
		return nil, err
	}
	result := &Result{Exporter: exporter, crawl: crawl}
	if len(given.Logs) > 0 {
		logs, err := r.countLogs(ctx, crawl, given)
		if err != nil {
			return nil, err
		}
		crawl.RecordLogs(logs)
	}
	asStored, s := *crawl, &crawl.Settings
	s.Draft, s.MustIndex, s.MustNotIndex, s.Accept = merged.Draft, merged.MustIndex, merged.MustNotIndex, merged.Accept
	result.Audit, err = audit.Run(crawl)
	if err != nil {
		return nil, err
	}
	stored := record.Settings.Draft
	if given.Draft != nil && (stored == nil || !bytes.Equal(given.Draft, stored)) {
		result.History.Diff, err = diff.Compare(&asStored, result.Audit)
	}
	return result, err
}

// AddHistory compares a result with its baseline, unless it is compared with something already.
func (r Runner) AddHistory(ctx context.Context, result *Result) error {
	records, err := r.Store.Runs(ctx, result.Audit.Settings.Site())
	if err == nil && result.History.Diff == nil {
		result.History, err = r.history(ctx, result, records)
	}
	return err
}

func notComparable(id int64) error {
	return fmt.Errorf("run %d is an inspection, which is compared with nothing; name a site or a crawl's number, which `botaudit runs` lists", id)
}

// CompareWith compares a result with a named run or, with none named, its baseline.
func (r Runner) CompareWith(ctx context.Context, result *Result, wanted string) error {
	changes, err := r.changesSince(ctx, result, wanted)
	if err != nil {
		return err
	}
	// Only the bots that both runs have are compared, so with none the diff would be empty whatever had changed.
	if before, after := changes.Before, changes.After; before.SameBotsIn(after.Run)(before.AllBots()).IsEmpty() {
		return fmt.Errorf("runs %d and %d have no bot in common, so there is nothing to compare; name two runs, which `botaudit runs` lists", before.ID, after.ID)
	}
	result.History.Diff = changes
	return nil
}

func (r Runner) changesSince(ctx context.Context, result *Result, wanted string) (*diff.Diff, error) {
	a := result.Audit
	if a.Settings.Inspection {
		return nil, notComparable(a.ID)
	}
	if wanted != "" {
		previous, err := r.Find(ctx, wanted)
		if err != nil {
			return nil, err
		}
		if previous.Settings.Inspection {
			return nil, notComparable(previous.ID)
		}
		return r.compare(ctx, previous, result)
	}
	records, err := r.Store.Runs(ctx, a.Settings.Site())
	if err != nil {
		return nil, err
	}
	changes, err := r.compareWithBaseline(ctx, result, records)
	if err == nil && changes == nil {
		err = fmt.Errorf("%w of %s before run %d is usable as a baseline, so there is nothing to compare with yet", store.ErrNoRuns, a.Settings.Site(), a.ID)
	}
	return changes, err
}
