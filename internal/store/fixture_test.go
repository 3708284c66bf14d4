package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"botaudit/internal/pgtest"
	"botaudit/site"
)

const (
	format1Crawled    = "../../testdata/format-1/runs.db"
	format1EveryField = "../../testdata/format-1/every-field.db"
	format2EveryField = "../../testdata/format-2/every-field.db"
	format3EveryField = "../../testdata/format-3/every-field.db"
)

func copyFixture(t *testing.T, fixture string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "runs.db")
	require.NoError(t, copyFile(fixture, path))
	return path
}

// withFixture runs a test on a copy of a fixture in each kind of database, still in the fixture's format.
func withFixture(t *testing.T, fixture string, test func(t *testing.T, location string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, copyFixture(t, fixture)) })
	t.Run("postgres", func(t *testing.T) {
		location := pgtest.New(t)
		from, to := connectAsIs(t, copyFixture(t, fixture)), connectAsIs(t, location)
		version, err := from.version(t.Context(), from.db)
		require.NoError(t, err)
		for _, migration := range migrations[:version] {
			exec(t, to, postgres.types.Replace(migration))
		}
		exec(t, to, `UPDATE botaudit_schema SET version = $1`, version)
		for _, table := range []string{"botaudit_runs", "botaudit_batches", "botaudit_alerts"} {
			copyRows(t, from, to, table)
		}
		test(t, location)
	})
}

// connectAsIs opens a database without migrating it.
func connectAsIs(t *testing.T, location string) *Store {
	t.Helper()
	s, err := connect(location)
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// copyRows leaves the IDs to PostgreSQL, which gives the same ones since a fixture has no gaps.
func copyRows(t *testing.T, from, to *Store, table string) {
	t.Helper()
	rows, err := from.db.Query(`SELECT * FROM ` + table + ` ORDER BY rowid`)
	require.NoError(t, err)
	defer func() { _ = rows.Close() }()
	columns, err := rows.ColumnTypes()
	require.NoError(t, err)
	for rows.Next() {
		row, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range row {
			targets[i] = &row[i]
		}
		require.NoError(t, rows.Scan(targets...))
		var names, parameters []string
		var values []any
		for i, column := range columns {
			if number, ok := row[i].(int64); ok && column.DatabaseTypeName() == "BOOLEAN" {
				row[i] = number != 0
			}
			if column.Name() != "id" {
				names, values = append(names, column.Name()), append(values, row[i])
				parameters = append(parameters, fmt.Sprint("$", len(values)))
			}
		}
		exec(t, to, `INSERT INTO `+table+` (`+strings.Join(names, ", ")+`) VALUES (`+strings.Join(parameters, ", ")+`)`, values...)
	}
	require.NoError(t, rows.Err())
}

func recordOf(t *testing.T, s *Store, id int64) Record {
	t.Helper()
	record, err := s.Run(t.Context(), id)
	require.NoError(t, err)
	return record
}

func batchesOf(t *testing.T, s *Store, id int64) (batches []site.Batch) {
	t.Helper()
	for batch, err := range s.Batches(t.Context(), id) {
		require.NoError(t, err)
		batches = append(batches, batch)
	}
	return batches
}

func crawlOf(t *testing.T, s *Store, id int64) *site.Crawl {
	t.Helper()
	crawl, err := s.Load(t.Context(), recordOf(t, s, id).Run)
	require.NoError(t, err)
	return crawl
}

func waitingAlerts(t *testing.T, s *Store, siteName string) []Alert {
	t.Helper()
	alerts, err := s.Undelivered(t.Context(), siteName)
	require.NoError(t, err)
	return alerts
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func botsAt(positions ...int) (bots site.BotSet) {
	for _, position := range positions {
		bots = bots.Or(site.BotAt(position))
	}
	return bots
}

func linksOf(links ...site.Link) site.Links { return site.NewLinks(links) }
