// Package pipeline is the sequence that every command and worker runs for a site:
// crawl, audit, compare with the baseline, and export.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"botaudit/audit"
	"botaudit/crawler"
	"botaudit/internal/config"
	"botaudit/internal/render"
	"botaudit/internal/store"
	"botaudit/report"
	"botaudit/site"
)

// Runner audits sites into a store.
type Runner struct {
	Store    *store.Store
	Progress func(crawler.Progress) // optional
	Notice   func(string)
	// AskToProbe, if set, is asked once whether to probe the blocked URLs that a crawl has left unchecked.
	AskToProbe func(ctx context.Context, blocked int) bool
	// IdempotencyKey, if set, names a piece of work that may be tried again; a retry goes on with the same run.
	IdempotencyKey string
	// Nightly takes the baseline only from previous nights, which are the runs that have been announced.
	Nightly bool
}

// Result is a finished audit.
type Result struct {
	Audit    *audit.Audit
	History  report.History
	Exporter *Exporter

	crawl *site.Crawl
}

// Document returns the audit's report.
func (r *Result) Document() (*report.Document, error) {
	return report.OfAudit(r.Audit, r.History, r.Exporter.Options)
}

// Fails reports whether a finding is at or above --fail-on.
func (r *Result) Fails() bool { return AnyFails(r.Audit.Findings, r.Exporter.FailOn) }

// AnyFails reports whether any of the findings fails at the given severity.
func AnyFails(findings []*audit.Finding, gate audit.Severity) bool {
	return slices.ContainsFunc(findings, func(f *audit.Finding) bool { return f.Fails(gate) })
}

// ErrCutShort marks a failure after the crawl began, as opposed to bad input.
var ErrCutShort = errors.New("the audit is incomplete")

func saveFailure(err error) error {
	return fmt.Errorf("%w: %w; once that is fixed, add --resume to go on", ErrCutShort, err)
}

const lockPoll = 200 * time.Millisecond

// Preflight finds what would keep an audit from starting: a bad setting, a missing secret or folder, or an output that cannot be written.
func Preflight(settings config.Settings) error {
	s, err := settings.Resolve()
	if err != nil {
		return err
	}
	if _, err := s.CrawlerOptions(); err != nil {
		return err
	}
	if _, err := os.Stat(s.Folder); s.Folder != "" && err != nil {
		return err
	}
	if _, err := openLogs(context.Background(), s, nil); err != nil {
		return err
	}
	_, err = PrepareExporter(s, site.Run{Settings: s.Settings, Started: time.Now()})
	return err
}

// Audit crawls and audits a site, after waiting for any other audit of it to end. The settings must be loaded.
func (r Runner) Audit(ctx context.Context, settings config.Settings) (*Result, error) {
	s, err := settings.Resolve()
	if err != nil {
		return nil, err
	}
	release, err := r.Store.Lock(ctx, s.Site())
	if errors.Is(err, store.ErrBusy) {
		r.Notice("waiting for another audit of this site to end")
	}
	for errors.Is(err, store.ErrBusy) {
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%w: %w", ErrCutShort, err)
		case <-time.After(lockPoll):
			release, err = r.Store.Lock(ctx, s.Site())
		}
	}
	if err != nil {
		return nil, err
	}
	defer release()
	return r.AuditLocked(ctx, s)
}

// AuditLocked is Audit for a caller that holds the site's lock. The settings must be loaded and resolved.
func (r Runner) AuditLocked(ctx context.Context, s config.Settings) (*Result, error) {
	storeCtx := context.WithoutCancel(ctx) // an interrupt must still be saved
	records, err := r.Store.Runs(storeCtx, s.Site())
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCutShort, err)
	}
	crawl := site.NewCrawl(s.Settings, time.Now())
	unfinished, resuming := r.toResume(records, s)
	// A run that failed in setup has no pages to resume from, and its failure has been announced.
	if resuming && !slices.Contains(unfinished.Stops, site.SetupFailed) {
		crawl, s, err = r.reopen(storeCtx, s, unfinished)
		if err != nil {
			return nil, err
		}
	}
	result := &Result{crawl: crawl}
	result.Exporter, err = PrepareExporter(s, crawl.Run)
	if err != nil {
		return nil, err
	}
	// A retry does not repeat a crawl that had finished.
	if r.IdempotencyKey == "" || crawl.Finished.IsZero() || slices.Contains(crawl.Stops, site.Interrupted) {
		if err := r.crawl(ctx, crawl, s, records); err != nil {
			return nil, err
		}
	}
	result.Audit, err = r.judge(storeCtx, crawl)
	if err != nil {
		return nil, err
	}
	if r.agreesToProbe(ctx, result.Audit) {
		crawl.Settings.ProbeBlocked = true
		if err := r.crawl(ctx, crawl, s, records); err != nil {
			return nil, err
		}
		result.Audit, err = r.judge(storeCtx, crawl)
		if err != nil {
			return nil, err
		}
	}
	result.History, err = r.recordHistory(storeCtx, result, records)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCutShort, err)
	}
	return result, nil
}

// judge audits a crawl and stores its summary.
func (r Runner) judge(ctx context.Context, crawl *site.Crawl) (*audit.Audit, error) {
	a, err := audit.Run(crawl)
	if err != nil {
		return nil, err
	}
	if err := r.Store.Update(ctx, a.Run); err != nil {
		return nil, saveFailure(err)
	}
	return a, nil
}

func (r Runner) agreesToProbe(ctx context.Context, a *audit.Audit) bool {
	// Someone who interrupted the crawl, or gave it a deadline that has passed, wants no more requests.
	if r.AskToProbe == nil || a.Settings.ProbeBlocked || ctx.Err() != nil || slices.Contains(a.Stops, site.Deadline) {
		return false
	}
	blocked := a.Coverage().BlockedNotProbed
	return blocked > 0 && r.AskToProbe(ctx, blocked)
}

// PreviousAttempt returns the run that was started under the runner's idempotency key, if any.
func (r Runner) PreviousAttempt(records []store.Record) (store.Record, bool) {
	return store.Newest(records, func(record store.Record) bool {
		return r.IdempotencyKey != "" && record.IdempotencyKey == r.IdempotencyKey && !record.IsDamaged()
	})
}

func (r Runner) toResume(records []store.Record, s config.Settings) (store.Record, bool) {
	if r.IdempotencyKey != "" {
		return r.PreviousAttempt(records)
	}
	if !s.Resume {
		return store.Record{}, false
	}
	if len(records) == 0 || records[0].Summary.Complete() {
		r.Notice("this site has no unfinished run, so a new one starts")
		return store.Record{}, false
	}
	// The next night is compared with what was announced, so that has to stay as it was.
	if records[0].Announced {
		r.Notice(fmt.Sprintf("run %d is a night that has been reported, so a new run starts", records[0].ID))
		return store.Record{}, false
	}
	return records[0], true
}

// reopen loads a run, under its own settings and those given again.
func (r Runner) reopen(ctx context.Context, given config.Settings, record store.Record) (*site.Crawl, config.Settings, error) {
	s, err := given.OverRun(record.Settings).Resolve()
	if err != nil {
		return nil, s, err
	}
	if !site.Compare(record.Run, site.Run{Settings: s.Settings, Bots: record.Bots}).Resumable {
		return nil, s, fmt.Errorf("run %d was made with another bot, bot-sample, allow-host, map-host, render or start URL; leave those flags out to resume it, or leave out --resume", record.ID)
	}
	record.Settings = s.Settings
	crawl, err := r.Store.Load(ctx, record.Run)
	return crawl, s, err
}

func (r Runner) crawl(ctx context.Context, crawl *site.Crawl, s config.Settings, records []store.Record) error {
	storeCtx := context.WithoutCancel(ctx)
	options, err := s.CrawlerOptions()
	if err != nil {
		return err
	}
	options.Progress, options.Notice = r.Progress, r.Notice
	if err := crawl.ResolveBots(); err != nil {
		return err
	}
	if previous, found := previousRunFor(crawl.Run, records); found && !s.Inspection {
		options.Previous = &crawler.PreviousRun{Run: previous.Run, Batches: r.readableBatches(storeCtx, previous.ID)}
	}
	if len(s.Logs) > 0 && !s.Inspection {
		options.Logs = func(ctx context.Context, crawl *site.Crawl) *site.Logs { return r.logsOrProblem(ctx, crawl, s) }
	}
	// The run is created with its first batch, so that no empty run is stored if the crawler refuses the settings.
	var save func(site.Batch) error
	run := crawl.Run
	options.Save = func(batch site.Batch) (err error) {
		if save == nil {
			save, err = r.Store.Begin(storeCtx, &run, r.IdempotencyKey)
			if err != nil {
				return saveFailure(err)
			}
		}
		if err := save(batch); err != nil {
			return saveFailure(err)
		}
		return nil
	}
	err = runCrawler(ctx, crawl, s, options)
	crawl.ID = run.ID
	return err
}

// AuditUnstored crawls and audits without a database, for a quick look. The settings must be loaded.
func AuditUnstored(ctx context.Context, settings config.Settings, notice func(string)) (*audit.Audit, error) {
	s, err := settings.Resolve()
	if err != nil {
		return nil, err
	}
	options, err := s.CrawlerOptions()
	if err != nil {
		return nil, err
	}
	options.Notice = notice
	crawl := site.NewCrawl(s.Settings, time.Now())
	if err := runCrawler(ctx, crawl, s, options); err != nil {
		return nil, err
	}
	return audit.Run(crawl)
}

// runCrawler adds the browser and the deadline.
func runCrawler(ctx context.Context, crawl *site.Crawl, s config.Settings, options crawler.Options) error {
	if s.Render {
		browser, err := render.Start(ctx, render.Options{Path: s.Chrome, Tabs: min(s.Concurrency, 2*runtime.NumCPU()), Timeout: s.Timeout})
		if err != nil {
			return err
		}
		defer func() { _ = browser.Close() }()
		options.Renderer = browser
	}
	if s.Deadline > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.Deadline)
		defer cancel()
	}
	return crawler.Run(ctx, crawl, options)
}
