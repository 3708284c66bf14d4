package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"botaudit/site"
)

// ErrDamaged means that a part of a stored run is missing or cannot be read.
var ErrDamaged = errors.New("the database is damaged")

var (
	errMissing      = errors.New("it is missing")
	errFixedNumbers = errors.New("the URLs of format 1 cannot be renumbered")
	errRepeatedURL  = errors.New("a URL is repeated")
)

func damaged(where string, cause error) error {
	return fmt.Errorf("%w %s (%w); restore it from a backup, or crawl into a new one", ErrDamaged, where, cause)
}

func damagedBatch(position int, cause error) error {
	return damaged(fmt.Sprintf("at batch %d", position), cause)
}

func cannotRead(runID int64, err error) error {
	return fmt.Errorf("cannot read run %d: %w", runID, err)
}

func cannotSave(err error) error { return fmt.Errorf("cannot save the crawl: %w", err) }

// Begin stores a run as unfinished, giving it an ID if it is new, and returns a function that appends
// batches to it. The run's bots must be resolved. After an error that function must not be called again.
func (s *Store) Begin(ctx context.Context, run *site.Run, idempotencyKey string) (func(site.Batch) error, error) {
	run.Finished, run.Stops, run.Summary = time.Time{}, nil, site.Summary{}
	w := &batchWriter{db: s.writer(run.Settings.Site()), converter: converter{bots: len(run.Bots)}}
	var err error
	if run.ID == 0 {
		err = s.Create(ctx, run, idempotencyKey)
	} else {
		w.position, err = s.reopen(ctx, w.db, *run)
	}
	if err != nil {
		return nil, cannotSave(err)
	}
	w.runID = run.ID
	return func(batch site.Batch) error {
		if err := w.write(ctx, batch); err != nil {
			return cannotSave(err)
		}
		return nil
	}, nil
}

// reopen updates a run that is being resumed, and returns the position of its next batch.
func (s *Store) reopen(ctx context.Context, db querier, run site.Run) (position int, err error) {
	var counted int
	if err := db.QueryRowContext(ctx, `SELECT batches, (SELECT count(*) FROM botaudit_batches WHERE run = $1) FROM botaudit_runs WHERE id = $1`,
		run.ID).Scan(&counted, &position); err != nil {
		return 0, err
	}
	if position < counted {
		return 0, damagedBatch(position, errMissing)
	}
	return position, s.Update(ctx, run)
}

// batchWriter appends to a run's log of batches. Each is one row, so that it commits whole; only its URLs may go ahead.
type batchWriter struct {
	db        querier
	runID     int64
	position  int
	converter converter

	encoder    recordEncoder
	compressed []byte
}

// maxURLsInRow keeps a long list or sitemap from growing the encoder's buffers, which last as long as the crawl.
const maxURLsInRow = 10_000

func (w *batchWriter) write(ctx context.Context, batch site.Batch) error {
	for len(batch.URLs) > maxURLsInRow {
		if err := w.writeRow(ctx, site.Batch{URLs: batch.URLs[:maxURLsInRow]}); err != nil {
			return err
		}
		batch.URLs = batch.URLs[maxURLsInRow:]
	}
	return w.writeRow(ctx, batch)
}

func (w *batchWriter) writeRow(ctx context.Context, batch site.Batch) error {
	var record batchRecord
	convertBatch(&w.converter, &record, &batch)
	if w.converter.err != nil {
		return w.converter.err
	}
	encoded, err := w.encoder.encode(&record)
	if err != nil {
		return err
	}
	w.compressed = compressor().EncodeAll(encoded, w.compressed[:0])
	if _, err := w.db.ExecContext(ctx, `INSERT INTO botaudit_batches (run, position, format, opens_stream, data) VALUES ($1, $2, 2, TRUE, $3)`,
		w.runID, w.position, w.compressed); err != nil {
		return err
	}
	w.position++
	// The count follows the batch, so a kill between the two leaves it too low, which is not taken for damage.
	_, err = w.db.ExecContext(ctx, `UPDATE botaudit_runs SET batches = $1 WHERE id = $2`, w.position, w.runID)
	return err
}

// Batches yields a run's batches in order, whatever their format, and stops at the first error.
// That the last ones are missing shows only at the end.
func (s *Store) Batches(ctx context.Context, runID int64) iter.Seq2[site.Batch, error] {
	return func(yield func(site.Batch, error) bool) {
		if err := s.readBatches(ctx, runID, nil, func(batch site.Batch) bool { return yield(batch, nil) }); err != nil {
			yield(site.Batch{}, cannotRead(runID, err))
		}
	}
}

func (s *Store) readBatches(ctx context.Context, runID int64, baseline *site.Crawl, take func(site.Batch) bool) error {
	// The run is read first, so that a crawl in progress has at least as many batches as it counts.
	run, err := s.runRow(ctx, runID)
	if err != nil {
		return err
	}
	reader, next := newBatchReader(run.Run, baseline), 0
	for row, err := range s.batchRows(ctx, runID) {
		if err != nil {
			return err
		}
		if row.position != next {
			return damagedBatch(next, errMissing)
		}
		batch, err := reader.read(row)
		if err != nil {
			return damagedBatch(next, err)
		}
		if !take(batch) {
			return nil
		}
		next++
	}
	if next >= run.batches && (run.format != 1 || reader.format1.pages >= run.Summary.Pages) {
		return nil
	}
	if _, err := s.runRow(ctx, runID); err != nil {
		return err // it was pruned meanwhile
	}
	return damagedBatch(next, errMissing)
}

// batchReader converts the rows of one run, in order.
type batchReader struct {
	converter  *converter
	format1    *format1Reader
	sawFormat2 bool
}

func newBatchReader(run site.Run, baseline *site.Crawl) *batchReader {
	c := &converter{reading: true, bots: len(run.Bots), baseline: baseline}
	return &batchReader{converter: c, format1: newFormat1Reader(c, run)}
}

func (r *batchReader) read(row *batchRow) (batch site.Batch, err error) {
	switch {
	case row.format != 1:
		r.sawFormat2 = true
		convertBatch(r.converter, row.record, &batch)
		return batch, r.converter.err
	case r.sawFormat2:
		return batch, errors.New("format 1 follows format 2")
	case r.converter.baseline != nil:
		return batch, errFixedNumbers
	}
	return r.format1.read(row.encoded, row.opensStream)
}

// Load rebuilds a stored run's crawl.
func (s *Store) Load(ctx context.Context, run site.Run) (*site.Crawl, error) {
	crawl := site.NewCrawl(run.Settings, run.Started)
	crawl.Run = run
	position := 0
	for batch, err := range s.Batches(ctx, run.ID) {
		if err != nil {
			return nil, err
		}
		if err := replay(crawl, batch); err != nil {
			return nil, cannotRead(run.ID, damagedBatch(position, err))
		}
		position++
	}
	return crawl, nil
}

// LoadBaseline is Load for a run that is to be compared with a later one, whose memory it shares where the two agree.
func (s *Store) LoadBaseline(ctx context.Context, run site.Run, later *site.Crawl) (*site.Crawl, error) {
	baseline := later.NewBaseline(run)
	err := s.readBatches(ctx, run.ID, baseline, func(batch site.Batch) bool {
		batch.URLs = nil
		baseline.Replay(batch)
		return true
	})
	if errors.Is(err, errFixedNumbers) {
		return s.Load(ctx, run)
	}
	if err != nil {
		return nil, cannotRead(run.ID, err)
	}
	return baseline, nil
}

// replay adds the URLs first, since a repeated one gets no number and would leave the last numbers out of range.
func replay(crawl *site.Crawl, batch site.Batch) error {
	length := crawl.Len() + len(batch.URLs)
	crawl.Replay(site.Batch{URLs: batch.URLs})
	if crawl.Len() != length {
		return errRepeatedURL
	}
	batch.URLs = nil
	crawl.Replay(batch)
	return nil
}
