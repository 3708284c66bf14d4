package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river/rivertype"
)

// renewalsPerTerm leaves a slow renewal time to fail before River may rescue the job.
const renewalsPerTerm = 3

// lease keeps River from taking a job for stuck, until release is called. River goes by the job's attempted_at
// alone, so renewing that time lets a crawl take hours, while the job of a dead worker is still rescued in minutes.
// The context ends if the lease cannot be renewed, since another worker may then get the job.
func (q *queue) lease(ctx context.Context, j *rivertype.JobRow, term time.Duration) (_ context.Context, release func()) {
	leased, lose := context.WithCancelCause(ctx)
	// A stopped crawl is still being saved, so renewal goes on until the release.
	renewing, stop := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		interval := term / renewalsPerTerm
		for ticks := time.Tick(interval); ; {
			select {
			case <-renewing.Done():
				return
			case <-ticks:
				if err := q.renew(renewing, j, interval); err != nil {
					lose(fmt.Errorf("the worker lost its hold on the job: %w", err))
					return
				}
			}
		}
	}()
	return leased, func() {
		stop()
		lose(nil)
	}
}

func (q *queue) renew(ctx context.Context, j *rivertype.JobRow, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	tag, err := q.pool.Exec(ctx, `UPDATE river_job SET attempted_at = now()
		WHERE id = $1 AND attempt = $2 AND state = 'running' AND NOT metadata ? 'cancel_attempted_at'`, j.ID, j.Attempt)
	if err == nil && tag.RowsAffected() == 0 {
		return errors.New("it was rescued or cancelled")
	}
	return err
}
