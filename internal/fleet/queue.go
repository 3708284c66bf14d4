// Package fleet spreads a night's sites over worker processes, through a River queue in PostgreSQL.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"

	"botaudit/internal/store"
)

// maxAttempts spreads the tries over about four hours, since River waits attempt⁴ seconds after each.
const maxAttempts = 10

// rescuedError is what River records for an attempt whose worker fell silent.
const rescuedError = "Stuck job rescued by JobRescuer"

// outstanding is the states in which a site's job keeps another from being queued.
var outstanding = []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateScheduled, rivertype.JobStateRunning, rivertype.JobStateRetryable,
}

// label is a job's metadata. Queries read it in place of the job's arguments, which may hold large files.
type label struct {
	Name      string   `json:"name,omitempty"`
	Start     string   `json:"start,omitempty"`
	Heartbeat []string `json:"heartbeat,omitempty"`
}

// idempotencyKey ties a job to its run. The time keeps a rebuilt queue's IDs from matching old runs.
func idempotencyKey(jobID int64, created time.Time) string {
	return fmt.Sprintf("river-%d-%d", jobID, created.Unix())
}

// queue is a database with both the store's tables and River's.
type queue struct {
	store *store.Store
	pool  *pgxpool.Pool
}

func openQueue(ctx context.Context, location string) (*queue, error) {
	if !store.IsPostgres(location) {
		return nil, errors.New("the queue needs PostgreSQL: give --db postgres://user@host/database, or set BOTAUDIT_DB")
	}
	// The store goes first: it refuses a newer format, and a bad URL without quoting it.
	s, err := store.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.New(ctx, location)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	q := &queue{s, pool}
	if err := q.migrate(ctx); err != nil {
		q.close()
		return nil, fmt.Errorf("cannot set up the queue: %w", err)
	}
	return q, nil
}

func (q *queue) close() {
	q.pool.Close()
	_ = q.store.Close()
}

// migrate holds a session's lock, because River's migrator takes none and needs several transactions.
func (q *queue) migrate(ctx context.Context) error {
	pooled, err := q.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	conn := pooled.Hijack()
	defer func() { _ = conn.Close(context.WithoutCancel(ctx)) }()
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock(hashtext('botaudit_queue'))`); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(riverpgxv5.New(q.pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}
