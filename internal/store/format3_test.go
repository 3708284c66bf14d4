package store

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/site"
)

var remakeFormat3 = flag.Bool("remake-format-3", false, "write the format-3 fixture again; never once the format is released")

// format3Runs and format3Batches add to the values of format 2, so that every field and constant is used.
func format3Runs() []site.Run { return format2Runs() }

func format3Batches() []site.Batch {
	batches := format2Batches()
	page := batches[0].Responses[0].Properties
	page.EmptyRaw, page.EmptyRendered, page.CutFiles = true, true, []string{"https://shop.example/app.js"}
	return append(batches, site.Batch{Logs: &site.Logs{Problem: "no file matches"}}, site.Batch{Logs: &site.Logs{
		From: 1_700_000_000, To: 1_700_200_000, Days: []site.Day{19675, 19677},
		Files: 2, Lines: 90, Unread: 3, OtherHosts: 4, Own: 5, Repeated: 6, Unjudged: 7, BehindProxy: true,
		Bots: []site.LoggedBot{{Name: "googlebot", Verified: 8, Claimed: 9, Impostors: 10, Days: []site.Day{19677}}},
		Hits: []site.Hits{{Address: "https://example.com/search?q=*", Count: 1}, {
			URL: 2, Bot: 1, Count: 16, Blocked: 1, Redirected: 2, Errors: 3,
			Latest:      [3]site.Hit{{At: 1_700_190_000, Status: 200, Verified: true}, {At: 1_700_180_000, Status: 503}},
			LastBlocked: &site.BlockedHit{Hit: site.Hit{At: 1_700_170_000, Status: 304}, Rule: "Disallow: /", Certain: true},
		}},
		NewNoindex:   []site.NewNoindex{{Arrival: site.Arrival{URL: 1, Bots: botsAt(0)}, Since: 1_700_100_000}},
		NewlyRefused: botsAt(2),
	}})
}

func writeFormat3(t *testing.T, location string) {
	t.Helper()
	s := open(t, location)
	for i, run := range format3Runs() {
		begun := run
		begun.ID = 0
		save, err := s.Begin(t.Context(), &begun, "job 1")
		require.NoError(t, err)
		if i == 0 {
			for _, batch := range format3Batches() {
				require.NoError(t, save(batch))
			}
			require.NoError(t, s.Update(t.Context(), run))
		}
	}
	require.NoError(t, s.Announce(t.Context(), "茶 shop", 1, format2Alerts()))
	require.NoError(t, s.Close())
}

func assertValues(t *testing.T, location string, runs []site.Run, batches []site.Batch) {
	s := open(t, location)
	assert.Equal(t, Record{Run: runs[0], IdempotencyKey: "job 1", Announced: true}, recordOf(t, s, 1))
	assert.Equal(t, Record{Run: runs[1], IdempotencyKey: "job 1"}, recordOf(t, s, 2))
	assert.Equal(t, batches, batchesOf(t, s, 1))
	assert.Equal(t, format2Alerts(), waitingAlerts(t, s, "茶 shop"))
	assert.Equal(t, batches[0].Responses[0], crawlOf(t, s, 1).Response(1))
}

func TestEveryFormat3ValueIsRead(t *testing.T) {
	if *remakeFormat3 {
		path := t.TempDir() + "/new.db"
		writeFormat3(t, path)
		require.NoError(t, copyFile(path, format3EveryField))
	}
	withFixture(t, format3EveryField, func(t *testing.T, location string) { assertValues(t, location, format3Runs(), format3Batches()) })
}

func TestEveryValueIsWritten(t *testing.T) {
	onBoth(t, func(t *testing.T, location string) {
		writeFormat3(t, location)
		assertValues(t, location, format3Runs(), format3Batches())
	})
}
