package store

import (
	"bytes"
	"encoding/gob"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/metatags"
	"botaudit/robots"
	"botaudit/site"
)

func everyKindOfLink() site.Links {
	return linksOf(
		site.Link{To: 2, Kind: site.Anchor, View: site.InBoth},
		site.Link{To: 3, Kind: site.Redirect},
		site.Link{To: 4, Kind: site.Canonical, View: site.RawOnly},
		site.Link{To: 5, Kind: site.Hreflang},
		site.Link{To: 6, Kind: site.Asset, View: site.RenderedOnly},
		site.Link{To: 7, Kind: site.Image, LinkTraits: site.LinkTraits{Late: true}},
		site.Link{To: 8, Kind: site.Leak},
		site.Link{To: 9, Kind: site.Anchor, LinkTraits: site.LinkTraits{Nofollow: true}},
		site.Link{To: 2, Kind: site.PreviewImage, LinkTraits: site.LinkTraits{CharsetGuessed: true}},
		site.Link{To: 3, Kind: site.Feed},
		site.Link{To: 4, Kind: site.BodyCanonical},
		site.Link{To: 5, Kind: site.QualifiedCanonical},
	)
}

func everySitemapProblem(bots site.BotSet) []site.Sitemap {
	with := func(name string, problem site.SitemapProblem) site.Sitemap {
		return site.Sitemap{URL: shop + name + ".xml", For: bots, AskedBy: bots, Problem: problem}
	}
	return []site.Sitemap{
		with("blocked", site.SitemapBlocked), with("unreachable", site.SitemapUnreachable), with("missing", site.SitemapMissing),
		with("malformed", site.SitemapMalformed), with("too-large", site.SitemapTooLarge), with("too-many", site.SitemapTooManyURLs),
		with("nested", site.SitemapNested), with("bad-entries", site.SitemapBadEntries), with("skipped", site.SitemapSkipped),
		with("unrecognized", site.SitemapUnrecognized), with("not-well-formed", site.SitemapNotWellFormed), with("namespace", site.SitemapWrongNamespace),
		with("prefix", site.SitemapUndeclaredPrefix), with("no-loc", site.SitemapMissingLoc), with("no-entries", site.SitemapNoEntries), with("stray-text", site.SitemapStrayText),
	}
}

// format2Runs and format2Batches use every field and constant of that format, and never change. No two flags of a record
// are set in the same places, so that a swap of two shows.
func format2Runs() []site.Run {
	return []site.Run{{
		ID: 1,
		Settings: site.Settings{
			Start: shop, Name: "茶 shop", Bots: []string{"search", "custom:TeaBot"}, BotSample: site.BotSample{Given: true, Size: 25},
			UserAgent: "Tester/1", Draft: []byte("Disallow: /\x00\xff"), Sitemaps: []string{shop + "map.xml"}, AllowHosts: []string{"cdn.example"},
			Include: []string{"/*"}, Exclude: []string{"/excluded"}, FollowNofollow: true, ProbeBlocked: true,
			ProbeLimit: 7, MaxURLs: 500, MaxDepth: 9, MapHosts: []string{"https://shop.example=https://staging.shop.example"},
			Folder: "public", StagingNoindex: site.BlanketHeader, MustIndex: []string{"/$"}, MustNotIndex: []string{"/closed"}, Inspection: true,
			Accept: []site.Acceptance{{ID: "noindex-blocked", URL: "/closed", Reason: "known", Expires: time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC)}},
		},
		Bots: []site.Bot{
			{Bot: robots.Bot{
				Token: "Seeker", Variant: "desktop", Purpose: robots.Search, Fallback: "Finder", MoreFallbacks: []string{"Looker", "Peeker"},
				Obeys: robots.Obeys, MaxCrawlDelay: 1500 * time.Millisecond, MetaNames: []string{"finder"}, RunsScripts: true,
				UserAgent: "Seeker/2", Docs: "https://seeker.example/docs",
			}},
			{Bot: robots.Bot{Token: "Pictures", Purpose: robots.Media, Obeys: robots.MayNot, ShortPages: true, Assumed: robots.AssumedChain}},
			{Bot: robots.Bot{Token: "Adverts", Purpose: robots.Ads, Obeys: robots.Disobeys, IgnoresWildcard: true, Assumed: robots.AssumedDirectives}},
			{Bot: robots.Bot{
				Token: "Seeker-Extended", Purpose: robots.AITraining, Obeys: robots.Unstated,
				ControlOnly: true, FetcherToken: "Seeker", FetcherFallback: "Finder", Assumed: robots.AssumedUserAgent,
			}},
			{Bot: robots.Bot{Token: "Answers", Purpose: robots.AISearch, MayIgnoreRobotsTag: true}},
			{Bot: robots.Bot{Token: "Assistant", Purpose: robots.AIUser}, Sampled: true},
			{Bot: robots.Bot{Token: "Cards", Purpose: robots.Preview}},
			{Bot: robots.Bot{Token: "Checker", Purpose: robots.Tool}},
			{Bot: robots.Bot{Token: "TeaBot", Purpose: robots.Custom, Assumed: robots.AssumedChain | robots.AssumedUserAgent}},
		},
		Started: time.UnixMilli(1_800_000_000_123), Finished: time.UnixMilli(1_800_000_060_456),
		Stops: []site.IncompleteReason{site.MaxURLs, site.MaxDepth, site.Deadline, site.Interrupted, site.Throttled, site.SetupFailed, site.MaxKnownURLs, site.CredentialsMissing},
		Summary: site.Summary{
			Audited: true, Inspection: true, Pages: 3, Tally: site.Tally{Errors: 4, Warnings: 5, Notices: 6},
			Incomplete: []site.IncompleteReason{
				site.RobotsUnreachable, site.OtherRobotsUnreachable, site.StartPageFailed, site.StartPageRefused, site.LoginRedirects, site.FailedPages,
				site.Damaged, site.StartPageNotHTML, site.NothingIncluded, site.SiteWentDown, site.StandInPage, site.UnrenderedShell, site.LoginExpired, site.ListUnchecked,
			},
		},
	}, {
		ID:       2,
		Settings: site.Settings{Start: blog, Draft: []byte{}, ProbeBlocked: true, Render: true, MaxDepth: -1, StagingNoindex: site.BlanketMeta},
		Started:  time.UnixMilli(1_800_100_000_000),
	}, {
		ID:       3,
		Settings: site.Settings{Start: blog, StagingNoindex: site.BlanketBoth},
		Started:  time.UnixMilli(1_800_200_000_000),
	}}
}

func format2Batches() []site.Batch {
	plain, seeker := &site.Properties{Status: 200, OverLimit: true}, &site.Requester{As: "seeker-desktop", For: botsAt(0, 3)}
	return []site.Batch{{
		URLs: []string{shop, shop + "2", shop + "3", shop + "4", shop + "5", shop + "6", shop + "7", shop + "8", shop + "9"},
		Responses: []site.Response{
			{
				Properties: &site.Properties{
					Status: 200, ContentType: "text/html", CharsetUndeclared: true, CanonicalQualifier: "media", Barrier: site.NoBarrier, RenderedFor: botsAt(0, 8), Withheld: []string{"POST https://shop.example/api"},
					RawDirectives: site.RawDirectives{
						Tags: []metatags.Tag{
							{Place: metatags.Header, Name: "robots", Content: "noarchive"},
							{Place: metatags.Head, Name: "seeker", Content: "noindex", Attribute: "property"},
						},
						LateTags: []metatags.Tag{{Place: metatags.Body, Name: "robots", Content: "nofollow"}},
						Rendered: true, RenderedTags: []metatags.Tag{{Place: metatags.Noscript, Name: "cards", Content: "none"}},
					},
				},
				Title: "Tea 茶 \xff", Fingerprint: 0xfedcba9876543210, Template: 0xfeedface, Checksum: 0xdeadbeef, Links: everyKindOfLink(),
			},
			{Properties: plain, Title: "Two"},
			{Properties: &site.Properties{Status: 503, Barrier: site.Challenge, OverShortLimit: true}},
			{Properties: plain, Title: "Four"},
			{Properties: &site.Properties{Status: 302, Barrier: site.Login, AppShell: true}},
			{Properties: &site.Properties{Error: "timed out", RenderError: "the tab crashed", CanonicalInBody: true}},
		},
		Fetches: []site.Fetch{
			{Requester: seeker, URL: 1, Response: 1, At: 1_800_000_001},
			{Requester: &site.Requester{As: site.Browser}, URL: 1, Response: 3, At: 4_000_000_000},
			{Requester: &site.Requester{As: "pictures", For: botsAt(1), Probe: true}, URL: 9, Response: 2, At: 1_800_000_002},
			{Requester: &site.Requester{As: "cards", For: botsAt(6), CarriedOver: true}, URL: 4, Response: 4, At: 1_600_000_000},
			{Requester: seeker, URL: 5, Response: 5, At: 1_800_000_003},
		},
		Skips: []site.Skip{
			{URL: 5, Reason: site.NotSkipped}, {URL: 7, Reason: site.Trapped}, {URL: 8, Reason: site.Action}, {URL: 9, Reason: site.OverProbeLimit},
		},
		Anchors:  []site.AnchorText{{From: 1, To: 9, Rank: 1<<30 | 77, Text: "Spring sale 春季"}, {From: 4, To: 2, Rank: 5, Text: "Back"}},
		Hosts:    []site.Host{{Key: "shop.example", Bots: botsAt(0, 1, 2)}},
		Starts:   []site.ID{1, 3},
		Landings: []site.Arrival{{URL: 2, Bots: botsAt(4)}},
		Rechecks: []site.Arrival{{URL: 8, Bots: botsAt(5, 7)}},
		Robots: []site.RobotsFile{
			{Origin: "https://shop.example", For: botsAt(2), Status: 403, Body: "Go away\xff", Detail: "HTTP 403", Challenge: true, BrowserStatus: 200},
			{Origin: "https://cdn.example", Status: 404},
		},
		ServedAlike: new(botsAt(0, 5)),
	}, {
		URLs:      []string{shop + "10"},
		Responses: []site.Response{{Properties: plain, Links: linksOf(site.Link{To: 1}, site.Link{To: 10})}},
		Fetches:   []site.Fetch{{Requester: seeker, URL: 10, Response: 7, At: 1_800_000_004}, {Requester: seeker, URL: 6, Response: 6, At: 1_800_000_005}},
		Sitemaps: append([]site.Sitemap{{
			URL: shop + "map.xml", Parent: shop + "index.xml", Guessed: true, For: botsAt(1, 2), AskedBy: botsAt(1),
			Entries:    linksOf(site.Link{To: 1, Kind: site.Anchor}, site.Link{To: 2, Kind: site.Hreflang}),
			Alternates: []site.Alternate{{Of: 1, To: 2}, {To: 2}}, Problem: site.SitemapOK, Detail: "read",
		}}, everySitemapProblem(botsAt(8))...),
	}, {
		ServedAlike:    &site.BotSet{},
		HadCredentials: true,
		List:           []site.ListEntry{{URL: 1, Reported: "Soft 404"}, {URL: 2, Old: true, Expected: 1}, {URL: 1, Old: true, Gone: true}},
		SpotChecks: &site.SpotChecks{
			Opening: &site.SpotCheck{For: botsAt(0), Properties: site.Properties{Status: 200, Appearance: site.SaysNotFound}, Template: 77},
			Closing: []site.SpotCheck{
				{URL: 2, For: botsAt(1), Properties: site.Properties{Status: 302, Barrier: site.StandIn}, Location: shop + "pause"},
				{Properties: site.Properties{Appearance: site.Brief}}, {Properties: site.Properties{Appearance: site.Empty}},
				{Properties: site.Properties{Appearance: site.SaysUnavailable}}, {Properties: site.Properties{Appearance: site.AsksForPassword}},
			},
		},
		Traps: []site.Trap{{Pattern: shop + "list", Example: 2, Parameters: []string{"color", "size"}}},
		Hosting: &site.Hosting{MisplacedRobots: shop + "docs/robots.txt", UnappliedRules: []site.UnappliedRule{
			{File: "_redirects", Line: 3, Text: "/a /b Country=de", Reason: site.RuleConditional}, {Reason: site.RuleProxied}, {Reason: site.RuleUnsupported},
			{Reason: site.RuleInvalid}, {Reason: site.RuleOutsideBase}, {Reason: site.RuleShadowed},
		}},
	}}
}

func format2Alerts() []Alert { return []Alert{{1, "webhook 1", []byte(`{"title":"变化"}`)}} }

func TestEveryFormat2ValueIsRead(t *testing.T) {
	withFixture(t, format2EveryField, func(t *testing.T, location string) { assertValues(t, location, format2Runs(), format2Batches()) })
}

func TestSharedValuesAreStoredOnceInABatch(t *testing.T) {
	var record batchRecord
	convertBatch(&converter{bots: 9}, &record, &format2Batches()[0])
	assert.Len(t, record.Responses, 6)
	assert.Len(t, record.Properties, 5)
	assert.Len(t, record.Fetches, 5)
	assert.Len(t, record.Requesters, 4)
}

func TestEachBatchIsDecodedOnItsOwn(t *testing.T) {
	var encoder recordEncoder
	var decoder recordDecoder
	for _, record := range []batchRecord{{Anchors: []anchorRecord{{1, 2, 3, "one"}}}, {Anchors: []anchorRecord{{Text: "two"}}}} {
		encoded, err := encoder.encode(&record)
		require.NoError(t, err)
		for _, d := range []*recordDecoder{&decoder, {}} {
			decoded, err := d.decode(encoded)
			require.NoError(t, err)
			assert.Equal(t, &record, decoded)
		}
	}

	// A run may be resumed by a version whose records have other fields.
	type otherRecord struct{ URLs, Added []string }
	var stream bytes.Buffer
	other := gob.NewEncoder(&stream)
	require.NoError(t, other.Encode(otherRecord{}))
	require.NoError(t, other.Encode(otherRecord{URLs: []string{shop}}))
	decoded, err := decoder.decode(stream.Bytes())
	require.NoError(t, err)
	assert.Equal(t, []string{shop}, decoded.URLs)
}

func TestSmallBatchStaysSmall(t *testing.T) {
	s := open(t, t.TempDir()+"/runs.db")
	addRun(t, s, shop)
	var size int
	require.NoError(t, s.db.QueryRow(`SELECT max(length(data)) FROM botaudit_batches`).Scan(&size))
	assert.Less(t, size, 350, "without the dictionary, the description of the types alone takes more")
}

func TestLastOfTheMostBotsIsStored(t *testing.T) {
	s, run := open(t, t.TempDir()+"/runs.db"), newRun(shop)
	run.Bots = make([]site.Bot, site.MaxBots)
	save, err := s.Begin(t.Context(), &run, "")
	require.NoError(t, err)
	batch := site.Batch{ServedAlike: new(botsAt(0, 63, 64, site.MaxBots-1))}
	require.NoError(t, save(batch))
	assert.Equal(t, []site.Batch{batch}, batchesOf(t, s, run.ID))
}
