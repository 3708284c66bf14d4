package fleet

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/riverqueue/river"

	"botaudit/internal/nightly"
	"botaudit/internal/store"
)

// result is how an attempt ended, in logs and metrics.
type result string

const (
	resultComplete   result = "complete"
	resultIncomplete result = "incomplete" // caused by the site or a cap, so a retry would not help
	resultFailed     result = "failed"
	resultHandedBack result = "handed-back"
	resultBusy       result = "busy"
)

// busyWait is how long a site waits when another audit of it is running.
const busyWait = 15 * time.Second

// auditor is the River worker that does a site's job.
type auditor struct {
	river.WorkerDefaults[jobArgs]
	queue       *queue
	monitor     *monitor
	log         *slog.Logger
	rescueAfter time.Duration
	process     context.Context // ends when the worker is told to stop
}

// Work ignores River's context, whose timeout would end a long crawl; the lease takes its place.
func (a *auditor) Work(_ context.Context, j *river.Job[jobArgs]) error {
	log, started := a.log.With("site", j.Args.Site, "job", j.ID, "attempt", j.Attempt), time.Now()
	log.Info("site started")
	a.monitor.running.Inc()
	defer a.monitor.running.Dec()
	ctx, release := a.queue.lease(a.process, j.JobRow, a.rescueAfter)
	defer release()

	outcome := a.audit(ctx, j, log)
	ended, err := a.resultOf(ctx, outcome)
	a.monitor.count(ended, outcome.Summary.Pages, time.Since(started))
	log = log.With("result", ended, "run", outcome.ID, "pages", outcome.Summary.Pages, "took", time.Since(started).Round(time.Millisecond))
	if ended == resultFailed {
		log.Error("site ended", "error", err)
	} else {
		log.Info("site ended", "limits", outcome.Summary.Reasons(), "remarks", outcome.Remarks)
	}
	return err
}

func (a *auditor) audit(ctx context.Context, j *river.Job[jobArgs], log *slog.Logger) nightly.Outcome {
	settings := j.Args.Settings
	if len(j.Args.Files) > 0 {
		folder, err := os.MkdirTemp("", "botaudit-job-")
		if err != nil {
			return nightly.Outcome{Err: err}
		}
		defer func() { _ = os.RemoveAll(folder) }()
		settings, err = j.Args.unpack(folder)
		if err != nil {
			return nightly.Outcome{Err: err}
		}
	}
	runner := nightly.Runner{Store: a.queue.store, IdempotencyKey: idempotencyKey(j.ID, j.CreatedAt), Notice: func(message string) { log.Info(message) }}
	return runner.RunSite(ctx, settings)
}

// resultOf names the attempt's result, and returns the error that tells River what to do next. A snooze uses up no attempt.
func (a *auditor) resultOf(ctx context.Context, outcome nightly.Outcome) (result, error) {
	switch {
	case outcome.Err == nil && outcome.Summary.Complete():
		return resultComplete, nil
	case outcome.Err == nil:
		return resultIncomplete, nil
	case a.process.Err() != nil:
		return resultHandedBack, river.JobSnooze(0)
	case errors.Is(outcome.Err, store.ErrBusy):
		return resultBusy, river.JobSnooze(min(busyWait, a.rescueAfter))
	case ctx.Err() != nil:
		return resultFailed, context.Cause(ctx)
	}
	return resultFailed, outcome.Err
}
