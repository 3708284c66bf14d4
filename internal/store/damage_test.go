package store

import (
	"bytes"
	"encoding/gob"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/site"
)

func loadError(t *testing.T, s *Store, id int64) error {
	t.Helper()
	record, err := s.Run(t.Context(), id)
	if err == nil {
		_, err = s.Load(t.Context(), record.Run)
	}
	return err
}

func format2Gob(t testing.TB, record batchRecord) []byte {
	t.Helper()
	encoded, err := new(recordEncoder).encode(&record)
	require.NoError(t, err)
	return encoded
}

func format1Gob(t testing.TB, record format1Batch) []byte {
	t.Helper()
	var encoded bytes.Buffer
	require.NoError(t, gob.NewEncoder(&encoded).Encode(record))
	return encoded.Bytes()
}

// addRawRun stores a run of two bots whose only batch is the given gob.
func addRawRun(t *testing.T, s *Store, format int, encoded []byte) int64 {
	t.Helper()
	run := newRun(shop)
	run.Bots = make([]site.Bot, 2)
	require.NoError(t, s.Create(t.Context(), &run, ""))
	exec(t, s, `INSERT INTO botaudit_batches (run, position, format, opens_stream, data) VALUES ($1, 0, $2, TRUE, $3)`,
		run.ID, format, compressor().EncodeAll(encoded, nil))
	return run.ID
}

func TestMissingLastBatchIsDamage(t *testing.T) {
	onBoth(t, func(t *testing.T, location string) {
		s := open(t, location)
		run := addRun(t, s, shop)
		assert.NotContains(t, recordOf(t, s, run.ID).Summary.Incomplete, site.Damaged)
		exec(t, s, `DELETE FROM botaudit_batches WHERE position = 2`)
		assert.Contains(t, recordOf(t, s, run.ID).Summary.Incomplete, site.Damaged)
		assert.ErrorContains(t, loadError(t, s, run.ID), "cannot read run 1: the database is damaged at batch 2 (it is missing)")
		_, err := s.Begin(t.Context(), &run, "")
		assert.ErrorIs(t, err, ErrDamaged, "resuming must not hide it")
	})
}

func TestKillBeforeTheCountIsNotDamage(t *testing.T) {
	onBoth(t, func(t *testing.T, location string) {
		s := open(t, location)
		run := addRun(t, s, shop)
		exec(t, s, `UPDATE botaudit_runs SET batches = 2`)
		assert.NotContains(t, recordOf(t, s, run.ID).Summary.Incomplete, site.Damaged)
		save, err := s.Begin(t.Context(), &run, "")
		require.NoError(t, err)
		require.NoError(t, save(site.Batch{URLs: []string{shop + "d"}}))
		assert.Len(t, batchesOf(t, s, run.ID), 4)
	})
}

func TestPrunedRunIsNotDamage(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "runs.db"))
	run := addRun(t, s, shop)
	exec(t, s, `DELETE FROM botaudit_runs`)
	_, err := s.Load(t.Context(), run)
	assert.ErrorIs(t, err, ErrNoRuns)
}

func TestMissingFormat1BatchesAreDamage(t *testing.T) {
	for name, loss := range map[string]struct{ beforeMigration, after string }{
		"no batches": {`DELETE FROM botaudit_batches WHERE run = 1; UPDATE botaudit_runs SET pages = 0`, `SELECT 1`},
		"few pages":  {`UPDATE botaudit_runs SET pages = 4`, `SELECT 1`},
		"lost later": {`SELECT 1`, `DELETE FROM botaudit_batches WHERE run = 1 AND position = 1`},
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, format1EveryField, func(t *testing.T, location string) {
				exec(t, connectAsIs(t, location), loss.beforeMigration)
				s := open(t, location)
				exec(t, s, loss.after)
				assert.ErrorIs(t, loadError(t, s, 1), ErrDamaged)
			})
		})
	}
}

func TestBadFormat2ValueIsDamage(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "runs.db"))
	healthy := func() batchRecord {
		return batchRecord{
			URLs: []string{shop}, Properties: []propertiesRecord{{}}, Responses: []responseRecord{{Links: "\x02"}},
			Requesters: []requesterRecord{{For: []uint16{1}}}, Fetches: []fetchRecord{{URLStep: 1, ResponseStep: 1}},
		}
	}
	require.NoError(t, loadError(t, s, addRawRun(t, s, 2, format2Gob(t, healthy()))))
	assert.ErrorContains(t, loadError(t, s, addRawRun(t, s, 3, format2Gob(t, healthy()))), "unknown format: 3")
	for cause, damage := range map[string]func(*batchRecord){
		"a URL is empty":                    func(r *batchRecord) { r.URLs[0] = "" },
		"a URL is repeated":                 func(r *batchRecord) { r.URLs, r.Starts = []string{shop, shop}, []uint32{2} },
		"URL number 0 is out of range":      func(r *batchRecord) { r.Fetches[0].URLStep = 0 },
		"URL number 2 is out of range":      func(r *batchRecord) { r.Responses[0].Links = "\x02\x02" },
		"URL number 3 is out of range":      func(r *batchRecord) { r.Skips = []skipRecord{{URL: 3}} },
		"URL number 4 is out of range":      func(r *batchRecord) { r.Anchors = []anchorRecord{{FromStep: 1, ToStep: 4}} },
		"URL number 5 is out of range":      func(r *batchRecord) { r.Starts = []uint32{5} },
		"URL number 6 is out of range":      func(r *batchRecord) { r.Landings = []arrivalRecord{{URL: 6}} },
		"URL number 7 is out of range":      func(r *batchRecord) { r.Sitemaps = []sitemapRecord{{Alternates: []alternateRecord{{7, 1}}}} },
		"response number 2 is out of range": func(r *batchRecord) { r.Fetches[0].ResponseStep = 2 },
		"bot number 2 is out of range":      func(r *batchRecord) { r.Requesters[0].For[0] = 2 },
		"a record has no *site.Properties":  func(r *batchRecord) { r.Responses[0].Properties = 1 },
		"a record has no *site.Requester":   func(r *batchRecord) { r.Fetches[0].Requester = -1 },
		"a list of links is malformed":      func(r *batchRecord) { r.Responses[0].Links = "\x03" },
		"unknown link kind: 15":             func(r *batchRecord) { r.Responses[0].Links = "\x03\x0f" },
		"unknown link view: 3":              func(r *batchRecord) { r.Responses[0].Links = "\x03\x30" },
		"unknown link traits: 0x3f80":       func(r *batchRecord) { r.Responses[0].Links = "\x03\x80\x7f" },
		"unknown barrier: 99":               func(r *batchRecord) { r.Properties[0].Barrier = 99 },
		"unknown tag place: 99":             func(r *batchRecord) { r.Properties[0].Tags = []tagRecord{{Place: 99}} },
		"unknown skip reason: 99":           func(r *batchRecord) { r.Skips = []skipRecord{{1, 99}} },
		"unknown sitemap problem: 99":       func(r *batchRecord) { r.Sitemaps = []sitemapRecord{{Problem: 99}} },
	} {
		record := healthy()
		damage(&record)
		assert.ErrorContains(t, loadError(t, s, addRawRun(t, s, 2, format2Gob(t, record))), "the database is damaged at batch 0 ("+cause)
	}
}

func TestBadFormat1ValueIsDamage(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "runs.db"))
	visit := func(id uint32, page format1Page) format1Batch {
		return format1Batch{Visits: []format1Visit{{id, page}}}
	}
	for cause, batch := range map[string]format1Batch{
		"URL number 2 is out of range":          visit(2, format1Page{Outcome: format1Fetched}),
		"URL number 3 is out of range":          visit(1, format1Page{Outcome: format1Fetched, Links: "\x06"}),
		"URL number 4 is out of range":          {Landing: 4},
		"page details number 1 is out of range": visit(1, format1Page{Outcome: format1Fetched, Facts: 1}),
		"unknown page outcome: 9":               visit(1, format1Page{Outcome: 9}),
		"unknown page flags: 0x80":              visit(1, format1Page{Outcome: format1Fetched, Flags: 0x80}),
		"a sitemap's bots are out of range":     {Sitemaps: []format1Sitemap{{Readers: 0b100}}},
	} {
		batch.URLs = []string{shop}
		assert.ErrorContains(t, loadError(t, s, addRawRun(t, s, 1, format1Gob(t, batch))), "the database is damaged at batch 0 ("+cause)
	}
}

func TestBadRunValueIsDamage(t *testing.T) {
	for cause, damage := range map[string]string{
		"malformed JSON":                       `settings = '{'`,
		"unknown staging noindex: footer":      `settings = '{"staging_noindex": "footer"}'`,
		"unknown bot purpose: fun":             `bots = '[{"purpose": "fun"}]'`,
		"unknown bot obedience: never":         `bots = '[{"obeys": "never"}]'`,
		"unknown bot assumption: all":          `bots = '[{"assumed": ["all"]}]'`,
		"unknown reason for an incomplete run": `limits = 'bored'`,
		"unknown format: 3":                    `format = 3`,
	} {
		s := open(t, filepath.Join(t.TempDir(), "runs.db"))
		addRun(t, s, shop)
		exec(t, s, `UPDATE botaudit_runs SET `+damage)
		assert.ErrorContains(t, loadError(t, s, 1), "the database is damaged at run 1 ("+cause)
	}
}

func TestWhatCouldNotBeReadIsNotWritten(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "runs.db"))
	for cause, batch := range map[string]site.Batch{
		"no stored value for the skip reason 99":           {Skips: []site.Skip{{URL: 1, Reason: 99}}},
		"bot number 0 is out of range for a run of 0 bots": {ServedAlike: new(botsAt(0))},
	} {
		save, err := s.Begin(t.Context(), new(newRun(shop)), "")
		require.NoError(t, err)
		assert.EqualError(t, save(batch), "cannot save the crawl: "+cause)
	}
}

func FuzzBatch(f *testing.F) {
	var record batchRecord
	convertBatch(&converter{bots: 9}, &record, &format2Batches()[0])
	f.Add(true, format2Gob(f, record))
	f.Add(false, format1Gob(f, format1Batch{
		URLs: []string{shop}, Facts: []format1Facts{{Tags: []format1Tag{{Place: 1}}}}, Anchors: []format1Anchor{{1, 1, 1, "a"}},
		Visits: []format1Visit{{1, format1Page{"\x03\x09", 1, 1, 200, 1, 1}}}, Sitemaps: []format1Sitemap{{Readers: 1, Entries: "\x02"}},
	}))
	f.Fuzz(func(t *testing.T, isFormat2 bool, encoded []byte) {
		run, row := format2Runs()[0], &batchRow{format: 1}
		if isFormat2 {
			row.format = 2
		}
		if row.unpack(compressor().EncodeAll(encoded, nil)) != nil {
			return
		}
		batch, err := newBatchReader(run, nil).read(row)
		crawl := site.NewCrawl(run.Settings, run.Started)
		if err != nil || replay(crawl, batch) != nil {
			return
		}
		for id := range crawl.IDs() {
			for fetch := range crawl.Fetches(id) {
				for link := range crawl.Links(fetch.Response).All() {
					require.NotEmpty(t, crawl.URL(link.To))
				}
			}
		}
	})
}
