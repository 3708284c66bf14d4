package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
)

// migrations lead from an empty database to the current format, whose version is
// their number. A released one never changes.
var migrations = []string{`
CREATE TABLE botaudit_schema (version INTEGER NOT NULL);
INSERT INTO botaudit_schema VALUES (0);
CREATE TABLE botaudit_runs (
	id        {serial},
	site      TEXT NOT NULL,
	ticket    TEXT NOT NULL,
	settings  TEXT NOT NULL,
	started   BIGINT NOT NULL,
	finished  BIGINT NOT NULL DEFAULT 0,
	limits    TEXT NOT NULL DEFAULT '',
	pages     INTEGER NOT NULL DEFAULT 0,
	errors    INTEGER NOT NULL DEFAULT 0,
	warnings  INTEGER NOT NULL DEFAULT 0,
	notices   INTEGER NOT NULL DEFAULT 0,
	announced BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX botaudit_runs_by_site ON botaudit_runs (site, id);
CREATE TABLE botaudit_batches (
	run          BIGINT NOT NULL REFERENCES botaudit_runs ON DELETE CASCADE,
	position     INTEGER NOT NULL,
	opens_stream BOOLEAN NOT NULL,
	data         {bytes} NOT NULL,
	PRIMARY KEY (run, position)
);
CREATE TABLE botaudit_alerts (
	id      {serial},
	site    TEXT NOT NULL,
	channel TEXT NOT NULL,
	message TEXT NOT NULL
);
CREATE INDEX botaudit_alerts_by_site ON botaudit_alerts (site, id)`, `
ALTER TABLE botaudit_runs ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
ALTER TABLE botaudit_runs ADD COLUMN bots TEXT NOT NULL DEFAULT '[]';
ALTER TABLE botaudit_runs ADD COLUMN stops TEXT NOT NULL DEFAULT '';
ALTER TABLE botaudit_runs ADD COLUMN batches INTEGER NOT NULL DEFAULT 0;
ALTER TABLE botaudit_batches ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
CREATE TABLE botaudit_last_known (
	run  BIGINT PRIMARY KEY REFERENCES botaudit_runs ON DELETE CASCADE,
	data {bytes} NOT NULL
);
UPDATE botaudit_runs SET batches = (SELECT coalesce(max(position) + 1, 0) FROM botaudit_batches WHERE run = botaudit_runs.id)`,
	// Format 3 only adds fields to the records, which an older version would drop without a word.
	`SELECT 1`,
}

// dialect is all that differs between the two databases.
type dialect struct {
	types *strings.Replacer
	// tables counts our version table, and the tables that show the database to be someone else's.
	tables string
	setUp  string // run before a migration, outside its transaction
	lock   string // keeps two processes from migrating at once
}

var (
	sqlite = dialect{
		types:  strings.NewReplacer("{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT", "{bytes}", "BLOB"),
		tables: `SELECT count(*) FILTER (WHERE name = 'botaudit_schema'), count(*) FROM sqlite_schema`,
		setUp:  `PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL`,
		lock:   `SELECT 1`, // the transaction is immediate
	}
	postgres = dialect{
		types:  strings.NewReplacer("{serial}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "{bytes}", "BYTEA"),
		tables: `SELECT count(*), 0 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'botaudit_schema'`,
		setUp:  `SELECT 1`,
		lock:   `SELECT pg_advisory_xact_lock(hashtext('botaudit_schema'))`,
	}
)

// version only reads, so that a database that is not ours to use is left as it was.
func (s *Store) version(ctx context.Context, q querier) (version int, err error) {
	var ours, all int
	if err := q.QueryRowContext(ctx, s.dialect.tables).Scan(&ours, &all); err != nil {
		return 0, err
	}
	if ours == 0 && all > 0 {
		return 0, errors.New("it belongs to another program; name a new file with --db")
	}
	if ours > 0 {
		err = q.QueryRowContext(ctx, `SELECT version FROM botaudit_schema`).Scan(&version)
	}
	if version > len(migrations) {
		return 0, fmt.Errorf("a newer botaudit wrote it (format %d; this one reads up to %d), so upgrade botaudit", version, len(migrations))
	}
	return version, err
}

func (s *Store) migrate(ctx context.Context) error {
	version, err := s.version(ctx, s.db)
	if err != nil || version == len(migrations) {
		return err
	}
	// SQLite does not wait for its lock when two processes turn WAL on together.
	for try := 1; ; try++ {
		_, err := s.db.ExecContext(ctx, s.dialect.setUp)
		if err == nil {
			break
		}
		if try == 20 {
			return err
		}
		time.Sleep(time.Duration(try) * 5 * time.Millisecond)
	}
	return s.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, s.dialect.lock); err != nil {
			return err
		}
		version, err := s.version(ctx, tx)
		if err != nil {
			return err
		}
		for _, migration := range migrations[version:] {
			if _, err := tx.ExecContext(ctx, s.dialect.types.Replace(migration)); err != nil {
				return err
			}
		}
		_, err = tx.ExecContext(ctx, `UPDATE botaudit_schema SET version = $1`, len(migrations))
		return err
	})
}
