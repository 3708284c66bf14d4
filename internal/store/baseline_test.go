package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"botaudit/site"
)

// describe spells out a crawl's pages by URL, so that it does not depend on their IDs.
func describe(crawl *site.Crawl) map[string][]string {
	pages := map[string][]string{}
	for id := range crawl.IDs() {
		facts := []string{fmt.Sprint(crawl.Skipped(id), crawl.Find(crawl.URL(id)) == id, slices.Contains(crawl.Starts, id))}
		for fetch := range crawl.Fetches(id) {
			response := crawl.Response(fetch.Response)
			facts = append(facts, fmt.Sprint(*fetch.Requester, fetch.At, *response.Properties, response.Title, response.Fingerprint, response.Checksum))
			for link := range response.Links.All() {
				facts = append(facts, fmt.Sprint(crawl.URL(link.To), link.Kind, link.LinkTraits))
			}
		}
		slices.Sort(facts)
		pages[crawl.URL(id)] = facts
	}
	return pages
}

// storeRandomRun stores a crawl of a few pages, each of which is often as it was in another.
func storeRandomRun(t *testing.T, s *Store, random *rand.Rand) int64 {
	t.Helper()
	run := newRun(shop)
	require.NoError(t, run.ResolveBots())
	save, err := s.Begin(t.Context(), &run, "")
	require.NoError(t, err)
	crawl := site.NewCrawl(run.Settings, run.Started)
	page := func(n int) site.ID { return crawl.AddURL(fmt.Append(nil, shop, n)) }
	crawl.Record(site.Batch{Starts: []site.ID{page(random.IntN(12))}})
	for range 10 {
		n := random.IntN(12)
		from, to := page(n), page(n+1+random.IntN(2))
		response := crawl.AddResponse(from, site.Response{
			Properties: &site.Properties{Status: 200 + random.IntN(2)}, Title: fmt.Sprint(n + random.IntN(2)), Checksum: random.Uint32N(2),
			Links: linksOf(site.Link{To: to}, site.Link{To: page(0), Kind: site.Canonical}),
		})
		crawl.Record(site.Batch{
			Fetches: []site.Fetch{{Requester: &site.Requester{As: "googlebot", For: botsAt(0)}, URL: from, Response: response, At: 1}},
			Anchors: []site.AnchorText{{From: from, To: to, Text: fmt.Sprint(random.IntN(2))}},
			Skips:   []site.Skip{{URL: page(random.IntN(20)), Reason: site.Action}},
		})
		batch, _ := crawl.TakeBatch()
		require.NoError(t, save(batch))
	}
	return run.ID
}

func requireSameAsBaseline(t *testing.T, s *Store, previous, next int64) {
	t.Helper()
	alone, later := crawlOf(t, s, previous), crawlOf(t, s, next)
	laterBefore := describe(later)
	baseline, err := s.LoadBaseline(t.Context(), alone.Run, later)
	require.NoError(t, err)
	require.Equal(t, describe(alone), describe(baseline))
	require.Equal(t, laterBefore, describe(later))
	for url := range laterBefore {
		require.Equal(t, alone.Find(url) == 0, baseline.Find(url) == 0)
	}
	for url := range describe(alone) {
		require.Equal(t, laterBefore[url] == nil, later.Find(url) == 0)
	}
}

func TestABaselineHasTheSameFactsAsARunLoadedAlone(t *testing.T) {
	s, random := open(t, copyFixture(t, format1Crawled)), rand.New(rand.NewPCG(3, 4))
	previous := int64(1) // of format 1
	for range 30 {
		next := storeRandomRun(t, s, random)
		requireSameAsBaseline(t, s, previous, next)
		previous = next
	}
}
