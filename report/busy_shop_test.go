package report

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"botaudit/audit/diff"
	"botaudit/metatags"
	"botaudit/site"
)

const busyRobots = "User-agent: *\nDisallow: /old/\nDisallow: /assets/\n\nUser-agent: Baiduspider\nDisallow: /old/\nDisallow: /tea/1\n"

// busyShop has what makes totals hard: many bots, tags and rules for some of them, blocked files, broken links and logs.
func busyShop() *site.Crawl { return busyShopUnder(busyRobots) }

func busyShopUnder(robotsTxt string) *site.Crawl {
	const teas = 60
	pages := slices.Clone(shopPages)
	pages = append(pages, testPage{path: "/old/listed"}, testPage{path: "/old/linked"}, testPage{path: "/gone", anchor: "Gone"}, testPage{path: "/down"}, testPage{path: "/choosy"})
	for i := range teas {
		pages = append(pages, testPage{path: fmt.Sprint("/tea/", i)})
	}
	c := crawlOf(robotsTxt, pages, "googlebot", "bingbot", "baiduspider", "gptbot", "claudebot", "ccbot", "perplexitybot")
	id := func(path string) site.ID { return c.AddURL([]byte(home + path)) }
	var batch site.Batch
	serve := func(path string, properties site.Properties, links ...site.Link) {
		page := site.Response{Properties: &properties, Title: "Title of " + path, Fingerprint: uint64(id(path)), Links: site.NewLinks(links)}
		response := c.AddResponse(id(path), page)
		for i, bot := range c.Bots {
			batch.Fetches = append(batch.Fetches, site.Fetch{Requester: &site.Requester{As: bot.Name(), For: site.BotAt(i)}, URL: id(path), Response: response})
		}
	}
	ok := site.Properties{Status: http.StatusOK, ContentType: "text/html"}
	for i := range teas {
		links := []site.Link{{To: id("/gone")}, {To: id(fmt.Sprintf("/assets/%d.js", i%4)), Kind: site.Asset}}
		serve(fmt.Sprint("/tea/", i), ok, links...)
	}
	serve("/gone", site.Properties{Status: http.StatusNotFound})
	serve("/down", site.Properties{Error: "connection refused"})
	ok.Tags = []metatags.Tag{{Name: "googlebot", Content: "noindex"}, {Place: metatags.Header, Name: "bingbot", Content: "none"}}
	serve("/choosy", ok)
	listed := site.NewLinks([]site.Link{{To: id("/old/listed")}, {To: id("/choosy")}, {To: id("/about")}})
	batch.Sitemaps = []site.Sitemap{{URL: home + "/sitemap.xml", For: c.AllBots(), AskedBy: c.AllBots(), Entries: listed}}
	c.Record(batch)

	at := site.Timestamp(started.Add(-time.Hour).Unix())
	c.Logs = &site.Logs{
		From: at - 24*3600, To: at, Files: 1, Lines: 20, Bots: []site.LoggedBot{{Name: "googlebot", Verified: 7, Claimed: 2, Impostors: 3}, {Name: "bingbot", Claimed: 1}},
		Hits: []site.Hits{
			{URL: id("/forgotten"), Bot: 1, Count: 1, Latest: [3]site.Hit{{At: at, Status: http.StatusOK}}},
			{URL: id("/about"), Count: 1, Latest: [3]site.Hit{{At: at, Status: http.StatusOK}}},
			{URL: id("/gone"), Count: 1, Errors: 1, Latest: [3]site.Hit{{At: at, Status: http.StatusNotFound}}},
			{URL: id("/tea/1"), Count: 7, Latest: [3]site.Hit{{At: at, Status: http.StatusOK, Verified: true}, {At: at - 60, Status: http.StatusOK}, {At: at - 120, Status: http.StatusOK}}},
		},
	}
	slices.SortFunc(c.Logs.Hits, site.CompareHits)
	return c
}

// busyHistory is the busy shop after a change of its rules.
func busyHistory(t testing.TB) History {
	t.Helper()
	before := busyShopUnder("User-agent: *\nDisallow: /tea/2\nDisallow: /thanks\n\nUser-agent: bingbot\nDisallow: /tea/3\n")
	before.Run = judged(t, before).Run
	later := busyShop()
	later.ID, later.Started = 2, started.AddDate(0, 0, 7)
	after := judged(t, later)
	changes, err := diff.Compare(before, after)
	require.NoError(t, err)
	return History{Diff: changes, Trend: []site.Run{before.Run, after.Run}}
}

func whatIfOf(t testing.TB, draft string, options Options) *Document {
	t.Helper()
	drafted := busyShop()
	drafted.Settings.Draft = []byte(draft)
	changes, err := diff.Compare(busyShop(), judged(t, drafted))
	require.NoError(t, err)
	d, err := OfAudit(changes.After, History{Diff: changes}, options)
	require.NoError(t, err)
	return d
}

const shutsOutGPTBot = busyRobots + "\nUser-agent: GPTBot\nDisallow: /\n"

// busyDocuments returns each kind of report about the busy shop.
func busyDocuments(t testing.TB, options Options) map[string]*Document {
	t.Helper()
	history := busyHistory(t)
	followUp, err := OfAudit(history.Diff.After, history, options)
	require.NoError(t, err)
	changes, err := OfDiff(history, options)
	require.NoError(t, err)
	someBots := options
	someBots.Bots = []string{"bingbot", "baiduspider"}
	return map[string]*Document{
		"audit": auditOf(t, busyShop(), options), "filtered": auditOf(t, busyShop(), someBots), "follow-up": followUp, "diff": changes,
		"what-if": whatIfOf(t, "User-agent: *\nDisallow: /tea/\n\nUser-agent: GPTBot\nDisallow: /\n", options),
	}
}
