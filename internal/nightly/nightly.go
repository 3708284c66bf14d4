// Package nightly audits a config file's sites, announces what changed, and prunes old runs.
package nightly

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"botaudit/internal/alert"
	"botaudit/internal/config"
	"botaudit/internal/pipeline"
	"botaudit/internal/store"
	"botaudit/report"
)

// Runner runs nights. It sets the pipeline's Nightly itself.
type Runner pipeline.Runner

// Outcome is how one site's night went.
type Outcome struct {
	report.Status
	Fails bool  // there are findings at or above fail-on
	Err   error // a failure that another attempt might fix
}

// The states of a site that has no finished run.
const (
	StateSkipped = "skipped"
	StateFailed  = "failed"
)

// Run audits the sites, several at a time. One that fails does not stop the rest.
func (r Runner) Run(ctx context.Context, sites []config.Settings, parallel int) []Outcome {
	outcomes := make([]Outcome, len(sites))
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, s := range sites {
		group.Go(func() error {
			outcomes[i] = r.RunSite(ctx, s)
			return nil
		})
	}
	_ = group.Wait()
	return outcomes
}

// RunSite is one site's night: crawl, compare, export, alert and prune.
func (r Runner) RunSite(ctx context.Context, settings config.Settings) (outcome Outcome) {
	outcome.Err = r.lockAndRun(ctx, settings, &outcome)
	if outcome.Err != nil {
		outcome.Remarks = append(outcome.Remarks, strings.ReplaceAll(outcome.Err.Error(), "\n", "; "))
	}
	if outcome.Finished.IsZero() && outcome.State == "" {
		outcome.State = StateFailed
	}
	return outcome
}

func (r Runner) lockAndRun(ctx context.Context, settings config.Settings, outcome *Outcome) error {
	s, err := settings.Resolve()
	if err != nil {
		return err
	}
	outcome.Settings = s.Settings
	release, err := r.Store.Lock(ctx, s.Site())
	if err == nil {
		defer release()
		err = ctx.Err()
	}
	if err != nil {
		if errors.Is(err, store.ErrBusy) || ctx.Err() != nil {
			outcome.State = StateSkipped
		}
		return err
	}
	notice := r.Notice
	r.Nightly, r.Notice = true, func(message string) { notice(s.Site() + ": " + message) }
	return r.runLocked(ctx, s, outcome)
}

func (r Runner) runLocked(ctx context.Context, s config.Settings, outcome *Outcome) error {
	result, failure := r.loadAndAudit(ctx, s)
	if result == nil && (ctx.Err() != nil || errors.Is(failure, pipeline.ErrCutShort)) {
		return failure
	}
	var exportErr, announceErr error
	if result == nil {
		outcome.Run, announceErr = r.announceFailure(ctx, s, failure)
	} else {
		outcome.Run, outcome.Fails = result.Audit.Run, result.Fails()
		if err := ctx.Err(); err != nil {
			return err // an interrupt says nothing about the site, so it is not announced
		}
		document, err := result.Document()
		if err != nil {
			return err
		}
		_, exportErr = result.Exporter.WriteFiles(document)
		announceErr = r.announceResult(ctx, s, result, document)
		outcome.Remarks = append(changeRemarks(result), logRemarks(result.Audit)...)
	}
	sent, deliverErr := r.deliver(ctx, s)
	if sent > 0 {
		outcome.Remarks = append(outcome.Remarks, fmt.Sprintf("alerts sent: %d", sent))
	}
	_, pruneErr := r.Store.Prune(ctx, s.Site(), s.Keep)
	return errors.Join(failure, exportErr, announceErr, deliverErr, pruneErr)
}

func (r Runner) loadAndAudit(ctx context.Context, s config.Settings) (*pipeline.Result, error) {
	s, err := s.Load(strings.NewReader(""))
	if err != nil {
		return nil, err
	}
	return pipeline.Runner(r).AuditLocked(ctx, s)
}

// Heartbeat calls each distinct heartbeat URL once, to show that the night ran. Empty ones are skipped.
func Heartbeat(ctx context.Context, urls ...string) (err error) {
	for _, value := range slices.Compact(slices.Sorted(slices.Values(urls))) {
		url, failure := config.Reveal("heartbeat", value)
		if failure == nil && url != "" {
			failure = alert.Heartbeat(ctx, url)
		}
		err = errors.Join(err, failure)
	}
	return err
}
