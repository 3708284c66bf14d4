package fleet

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"botaudit/internal/config"
	"botaudit/internal/nightly"
	"botaudit/site"
)

// insertBatch keeps a statement small even when each job carries files.
const insertBatch = 50

// Enqueue queues each site that has no job waiting or running. Settings that cannot be
// queued refuse the whole night; a file that cannot be read fails only its own site.
func Enqueue(ctx context.Context, location string, sites []config.Settings) ([]nightly.Outcome, error) {
	outcomes := make([]nightly.Outcome, len(sites))
	var jobs []river.InsertManyParams
	var sent []*nightly.Outcome
	files := packer{}
	for i, s := range sites {
		resolved, err := s.Resolve()
		if err == nil {
			err = checkPortable(s)
		}
		if err != nil {
			return nil, fmt.Errorf("[[site]] %d: %w", i+1, err)
		}
		outcome := &outcomes[i]
		outcome.Settings, outcome.State = resolved.Settings, stateQueued
		params, err := newJob(files, s, resolved.Settings)
		if err != nil {
			outcome.State, outcome.Remarks, outcome.Err = nightly.StateFailed, []string{err.Error()}, err
		} else {
			jobs, sent = append(jobs, params), append(sent, outcome)
		}
	}
	q, err := openQueue(ctx, location)
	if err != nil {
		return nil, err
	}
	defer q.close()
	duplicates, err := q.insert(ctx, jobs)
	if err != nil {
		return nil, fmt.Errorf("no site was queued: %w", err)
	}
	for i, outcome := range sent {
		if duplicates[i] {
			outcome.State, outcome.Remarks = nightly.StateSkipped, []string{"already waiting or running"}
		}
	}
	return outcomes, nil
}

func newJob(files packer, s config.Settings, resolved site.Settings) (river.InsertManyParams, error) {
	args, err := files.pack(resolved.Site(), s)
	if err != nil {
		return river.InsertManyParams{}, err
	}
	l := label{Name: resolved.Name, Start: resolved.Start}
	if s.Heartbeat != "" {
		l.Heartbeat = []string{s.Heartbeat}
	}
	metadata, err := json.Marshal(l)
	return river.InsertManyParams{Args: args, InsertOpts: &river.InsertOpts{
		MaxAttempts: maxAttempts, Metadata: metadata, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: outstanding},
	}}, err
}

// insert adds all of the jobs or none, and reports for each whether its site had one already.
func (q *queue) insert(ctx context.Context, jobs []river.InsertManyParams) (duplicates []bool, err error) {
	client, err := river.NewClient(riverpgxv5.New(q.pool), &river.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, err
	}
	err = pgx.BeginFunc(ctx, q.pool, func(tx pgx.Tx) error {
		for batch := range slices.Chunk(jobs, insertBatch) {
			results, err := client.InsertManyTx(ctx, tx, batch)
			if err != nil {
				return err
			}
			for _, result := range results {
				duplicates = append(duplicates, result.UniqueSkippedAsDuplicate)
			}
		}
		return nil
	})
	return duplicates, err
}
