package pipeline

import (
	"context"
	"errors"
	"iter"

	"botaudit/internal/store"
	"botaudit/site"
)

// baselineFor returns the run that another is compared with: the newest before it that is usable as a baseline.
// A night takes only other nights, so that a crawl by hand in between does not hide a change from the alerts.
func (r Runner) baselineFor(id int64, records []store.Record) (store.Record, bool) {
	if !r.Nightly {
		return store.Baseline(records, id)
	}
	return store.Newest(records, func(record store.Record) bool {
		return record.ID < id && record.Announced && record.Summary.UsableAsBaseline()
	})
}

// previousRunFor returns the run whose pages are rechecked and carried over. A page that it lacks is
// forgotten, so a run that covers this one's scope is preferred to a newer one that was narrow or cut short.
// What staging or a built folder answered is no evidence about the live site.
func previousRunFor(run site.Run, records []store.Record) (store.Record, bool) {
	for _, fits := range []func(store.Record) bool{
		func(r store.Record) bool { return r.Summary.UsableAsBaseline() && site.Compare(r.Run, run).Covers },
		func(r store.Record) bool { return r.Summary.UsableAsBaseline() },
		func(r store.Record) bool { return r.Summary.Pages > 0 },
	} {
		if record, found := store.Newest(records, func(r store.Record) bool {
			return r.ID != run.ID && !r.IsDamaged() && site.Compare(r.Run, run).SameSource && fits(r)
		}); found {
			return record, true
		}
	}
	return store.Record{}, false
}

// readableBatches yields the batches of a previous run up to any damage, which must not stop a new run.
func (r Runner) readableBatches(ctx context.Context, runID int64) iter.Seq2[site.Batch, error] {
	return func(yield func(site.Batch, error) bool) {
		for batch, err := range r.Store.Batches(ctx, runID) {
			if errors.Is(err, store.ErrDamaged) || !yield(batch, err) {
				return
			}
		}
	}
}
