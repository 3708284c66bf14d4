package report

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"botaudit/site"
)

// refusingShop is a shop whose server answers 403 to its last bot, from the start page on.
func refusingShop() *site.Crawl {
	c := shop()
	last := len(c.Bots) - 1
	start := c.Starts[0]
	refusal := c.AddResponse(start, site.Response{Properties: &site.Properties{Status: http.StatusForbidden}})
	c.Record(site.Batch{Fetches: []site.Fetch{{Requester: &site.Requester{As: c.Bots[last].Name(), For: site.BotAt(last)}, URL: start, Response: refusal}}})
	return c
}

func TestEachGroupOfBotsHasARow(t *testing.T) {
	d := auditOf(t, refusingShop(), Options{Width: 140})
	screen := written(t, d, Table)
	assert.Regexp(t, `googlebot, bingbot +│ blocks 2 pages +│ serves it +│ 3 indexable, 1 noindex, 2 blocked`, screen)
	assert.Regexp(t, `gptbot +│ blocks 1 page +│ refuses it \(HTTP 403\)`, screen)
	assert.Contains(t, textsOf(t, d)("figcaption .aside"), "robots.txt: blocks 1 page · Server: refuses it (HTTP 403)")
	assert.Contains(t, written(t, d, Markdown), "refuses it (HTTP 403)")
}

func TestABotThatIsKeptOutDoesNotMakeTheBotsDiffer(t *testing.T) {
	assert.Contains(t, written(t, auditOf(t, shop(), Options{}), Table), "The bots differ on 3 pages")
	shutOut := crawlOf("User-agent: GPTBot\nDisallow: /\n", shopPages, "googlebot", "bingbot", "gptbot")
	for _, crawl := range []*site.Crawl{refusingShop(), shutOut} {
		for _, format := range []Format{Table, Markdown, HTML} {
			assert.NotContains(t, written(t, auditOf(t, crawl, Options{}), format), "bots differ on")
		}
	}
}

func TestTheSummaryGivesTheOutcomesOfOneBotToo(t *testing.T) {
	closed := crawlOf("User-agent: *\nDisallow: /\n", nil)
	assert.Contains(t, written(t, auditOf(t, closed, Options{}), Table), "0 indexable, 1 blocked")
}

func TestEveryFormatSaysWhoseRequestARowRestsOn(t *testing.T) {
	d := auditOf(t, shop(), Options{View: URLs})
	assert.Contains(t, columnOf(t, records(t, written(t, d, CSV), ','), "fetched_as"), "bingbot")
	assert.Contains(t, columnOf(t, tab(t, workbook(t, d), "URLs"), "Fetched as"), "bingbot")
	assert.Regexp(t, `"fetched_as": ?"bingbot"`, written(t, d, JSON))
	for _, format := range []Format{Table, Markdown} {
		assert.Contains(t, written(t, d, format), "Fetched as", format)
	}
	assert.NotContains(t, written(t, d, HTML), "Fetched as", "the page speaks of it only where the request was another bot's")

	sampled := crawlOf("", nil, "ai-search")
	id := sampled.AddURL([]byte(home + "/a"))
	all := sampled.AllBots()
	sampled.Record(site.Batch{ServedAlike: &all, Starts: []site.ID{id}, Fetches: []site.Fetch{{
		Requester: &site.Requester{As: sampled.Bots[0].Name(), For: site.BotAt(0)},
		URL:       id, Response: sampled.AddResponse(id, site.Response{Properties: &site.Properties{Status: http.StatusOK}}),
	}}})
	assert.Contains(t, written(t, auditOf(t, sampled, Options{}), HTML), `["Fetched as","`+sampled.Bots[0].Name())
}

func TestASetOfBotsIsNamedBriefly(t *testing.T) {
	d := auditOf(t, crawlOf("", shopPages, "ai"), Options{})
	assert.Regexp(t, `· ai \(\d\d bots\) ·`, written(t, d, Table))
	assert.Contains(t, written(t, d, Markdown), "gptbot, ", "a file names each")
}

func TestTheLinesThatCloudflareAddsAreNamed(t *testing.T) {
	const added = "# BEGIN Cloudflare Managed content\nUser-agent: GPTBot\nDisallow: /\n# END Cloudflare Managed Content\n"
	const own = "User-agent: *\nDisallow: /old/\n"
	screen := written(t, auditOf(t, crawlOf(added+own, shopPages, "googlebot", "gptbot"), Options{Width: 140}), Table)
	assert.Contains(t, screen, "blocks the start page (added by Cloudflare)")
	assert.NotContains(t, screen, "/old/ (added by")

	byHand := strings.ReplaceAll(added, "Cloudflare Managed", "our")
	assert.NotContains(t, written(t, auditOf(t, crawlOf(byHand+own, shopPages, "googlebot", "gptbot"), Options{}), Table), "Cloudflare")
}
