package store

import (
	"context"
	"database/sql"
	"fmt"
	"iter"
)

// batchRow is a row of botaudit_batches, unpacked.
type batchRow struct {
	position, format int
	opensStream      bool
	encoded          []byte
	record           *batchRecord // nil in format 1
	decoder          recordDecoder
}

// batchRows yields a run's rows in order, each of which holds until the next.
// Unpacking is about half of the work of loading a run, so it goes one row ahead on another core.
func (s *Store) batchRows(ctx context.Context, runID int64) iter.Seq2[*batchRow, error] {
	return func(yield func(*batchRow, error) bool) {
		ready, done := make(chan *batchRow), make(chan struct{})
		var err error
		go func() {
			defer close(ready)
			err = s.unpackRows(ctx, runID, ready, done)
		}()
		for row := range ready {
			if !yield(row, nil) {
				close(done)
				for range ready { // until the connection is given back
				}
				return
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (s *Store) unpackRows(ctx context.Context, runID int64, ready chan<- *batchRow, done <-chan struct{}) error {
	rows, err := s.db.QueryContext(ctx, `SELECT position, format, opens_stream, data FROM botaudit_batches WHERE run = $1 ORDER BY position`, runID)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	// Once one row has been taken, the reader is done with the other.
	for row, other := new(batchRow), new(batchRow); rows.Next(); row, other = other, row {
		var data sql.RawBytes
		if err := rows.Scan(&row.position, &row.format, &row.opensStream, &data); err != nil {
			return err
		}
		if err := row.unpack(data); err != nil {
			return damagedBatch(row.position, err)
		}
		select {
		case ready <- row:
		case <-done:
			return nil
		}
	}
	return rows.Err()
}

func (r *batchRow) unpack(data []byte) (err error) {
	r.encoded, err = decompressor().DecodeAll(data, r.encoded[:0])
	switch {
	case err != nil || r.format == 1:
	case r.format == 2:
		r.record, err = r.decoder.decode(r.encoded)
	default:
		err = fmt.Errorf("unknown format: %d", r.format)
	}
	return err
}
