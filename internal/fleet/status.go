package fleet

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/rivertype"

	"botaudit/internal/nightly"
	"botaudit/internal/store"
	"botaudit/report"
	"botaudit/site"
)

const (
	stateQueued  = "queued"
	stateRunning = "running"
)

// jobStatus is what the list of runs shows of a job.
type jobStatus struct {
	ID        int64
	Created   time.Time
	State     rivertype.JobState
	Label     label
	Attempt   int
	LastError string
}

// Statuses lists the sites whose jobs have no run yet, and then the runs. A run whose job is
// not done has that job's state. A database with no queue gives the runs alone, and is left as it is.
func Statuses(ctx context.Context, location string, records []store.Record) ([]report.Status, error) {
	jobs, err := readJobs(ctx, location)
	if err != nil {
		return nil, fmt.Errorf("cannot read the queue: %w", err)
	}
	var waiting []report.Status
	runs, byKey := make([]report.Status, len(records)), map[string]*report.Status{}
	for i, record := range records {
		runs[i].Run = record.Run
		if byKey[record.IdempotencyKey] == nil {
			byKey[record.IdempotencyKey] = &runs[i]
		}
	}
	for _, job := range jobs {
		if run := byKey[idempotencyKey(job.ID, job.Created)]; run != nil {
			*run = job.describe(run.Run)
		} else {
			waiting = append(waiting, job.describe(site.Run{Settings: site.Settings{Name: job.Label.Name, Start: job.Label.Start}}))
		}
	}
	return append(waiting, runs...), nil
}

func (job jobStatus) describe(run site.Run) report.Status {
	status := report.Status{Run: run, State: stateQueued}
	switch job.State {
	case rivertype.JobStateRunning:
		status.State = stateRunning
	case rivertype.JobStateDiscarded, rivertype.JobStateCancelled:
		status.State = nightly.StateFailed
	}
	if job.LastError == rescuedError {
		job.LastError = "the worker crashed or was cut off"
	}
	if job.LastError != "" {
		status.Remarks = []string{fmt.Sprintf("attempt %d of %d: %s", job.Attempt, maxAttempts, job.LastError)}
	}
	return status
}

// readJobs returns each site's newest job, unless that one is done.
func readJobs(ctx context.Context, location string) ([]jobStatus, error) {
	if !store.IsPostgres(location) {
		return nil, nil
	}
	conn, err := pgx.Connect(ctx, location)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close(ctx) }()
	var hasQueue bool
	if err := conn.QueryRow(ctx, `SELECT to_regclass('river_job') IS NOT NULL`).Scan(&hasQueue); err != nil || !hasQueue {
		return nil, err
	}
	rows, _ := conn.Query(ctx, `SELECT id, created_at, state, metadata,
			coalesce((errors[cardinality(errors)]->>'attempt')::int, 0), coalesce(errors[cardinality(errors)]->>'error', '')
		FROM river_job WHERE state <> 'completed' AND id IN (SELECT max(id) FROM river_job WHERE kind = $1 GROUP BY unique_key)
		ORDER BY id DESC`, jobArgs{}.Kind())
	return pgx.CollectRows(rows, pgx.RowToStructByPos[jobStatus])
}
