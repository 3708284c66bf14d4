package fleet

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"botaudit/internal/config"
	"botaudit/internal/nightly"
)

const (
	exhaustedPoll = 10 * time.Second
	// alertClaim is how long one worker has a job's alert to itself, and so how soon a refused one is tried again.
	alertClaim = 15 * time.Minute
)

// alertSettings are read one by one, since a job may have failed for a setting that this version lacks.
var alertSettings = []string{"lang", "webhook", "webhook-format", "webhook-secret", "smtp", "email-from", "email-to"}

// watchExhausted sends the alerts of jobs that ran out of attempts, until stop is called.
// It polls, because River raises no event when its rescuer discards a job.
func (q *queue) watchExhausted(ctx context.Context, log *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for ctx.Err() == nil {
			found, err := q.announceExhausted(ctx)
			if err != nil && ctx.Err() == nil {
				log.Error("cannot alert on jobs that ran out of attempts", "error", err)
			}
			if !found {
				select {
				case <-ctx.Done():
				case <-time.After(exhaustedPoll):
				}
			}
		}
	})
	return func() {
		cancel()
		watcher.Wait()
	}
}

// exhaustedJob is a job that ran out of attempts, with how far its alert has got.
type exhaustedJob struct {
	nightly.ExhaustedJob
	rowID    int64
	settings map[string][]string
	metadata []byte
	notified []string // the channels that have the alert
	wasTried bool     // an earlier try reached only some of them
}

// claimExhausted takes one job whose alert is due, or returns pgx.ErrNoRows.
func (q *queue) claimExhausted(ctx context.Context) (job exhaustedJob, err error) {
	var created time.Time
	err = q.pool.QueryRow(ctx, `UPDATE river_job SET metadata = metadata || jsonb_build_object('alert_due', now() + $2::interval)
		WHERE id = (SELECT id FROM river_job
			WHERE state = 'discarded' AND kind = $1 AND NOT metadata @> '{"alert_done": true}'
				AND coalesce((metadata->>'alert_due')::timestamptz <= now(), true)
			ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING id, created_at, finalized_at, attempt, args->>'site', coalesce(metadata->>'start', ''),
			coalesce(nullif(errors[cardinality(errors)]->>'error', $3), ''), args->'spec'->'values',
			metadata, metadata->'alert_notified', metadata ? 'alert_done'`,
		jobArgs{}.Kind(), alertClaim, rescuedError,
	).Scan(&job.rowID, &created, &job.Ended, &job.Attempts, &job.Site, &job.URL, &job.LastError, &job.settings, &job.metadata, &job.notified, &job.wasTried)
	job.ID = idempotencyKey(job.rowID, created)
	return job, err
}

// announceExhausted sends the alert of one job, if one is due, and records in the job's metadata which channels have it.
func (q *queue) announceExhausted(ctx context.Context) (found bool, err error) {
	job, err := q.claimExhausted(ctx)
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	s := config.Default()
	for _, name := range alertSettings {
		if values := job.settings[name]; len(values) > 0 {
			err = errors.Join(err, s.Set(name, values...))
		}
	}
	sending, cancel := context.WithTimeout(ctx, alertClaim/2)
	defer cancel()
	notified, sendErr := job.Announce(sending, s, job.notified)

	// A job that the rescuer discarded has no error of its own. It raised no event, so no worker has called its heartbeat.
	if job.LastError == "" && !job.wasTried {
		err = errors.Join(err, q.heartbeatIfLast(sending, job.metadata))
	}

	// What was sent is recorded even if the worker is stopping.
	recording, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	_, recordErr := q.pool.Exec(recording, `UPDATE river_job
		SET metadata = metadata || jsonb_build_object('alert_notified', $2::text[], 'alert_done', $3::boolean) WHERE id = $1`, job.rowID, notified, sendErr == nil)
	return true, errors.Join(err, sendErr, recordErr)
}
