package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/site"
)

func TestAReportOpensWithASentenceForTheOwner(t *testing.T) {
	capped := cleanShop()
	capped.Stops = append(capped.Stops, site.MaxURLs)
	for want, d := range map[string]*Document{
		"3 of 6 pages can be in search for googlebot. First, review the pages whose noindex is hidden by robots.txt (task 1, 1 URL).": auditOf(t,
			crawlOf("User-agent: *\nDisallow: /old/\nUser-agent: bingbot\nDisallow: /old/\nDisallow: /about\n", shopPages, "bingbot", "googlebot"), Options{}),
		"2 of 2 pages can be in search. No errors or warnings.":   auditOf(t, cleanShop(), Options{}),
		"2 个网页中有 2 个可以出现在搜索结果中。没有错误或警告。":                          auditOf(t, cleanShop(), Options{Lang: lang.Chinese}),
		"The audit is incomplete. 2 of 2 pages can be in search.": auditOf(t, capped, Options{}),
		"1 of 1 page is open to gptbot. No errors or warnings.":   auditOf(t, crawlOf("", nil, "gptbot"), Options{}),
		"The site is open to 1 of 2 bots. No errors or warnings.": auditOf(t, crawlOf("User-agent: GPTBot\nDisallow: /\n", nil, "gptbot", "ccbot"), Options{}),
		"0 of 1 page can be in search. First, check the robots.txt rule that closes the whole site (task 1, whole site).": auditOf(t,
			crawlOf("User-agent: *\nDisallow: /\n", nil), Options{}),
		"No errors or warnings in this file.": lintOf(t, "User-agent: *\nDisallow: /x/\n", Options{}),
	} {
		assert.Equal(t, want, d.wordedIn(d.Lang).opening())
	}
}

func TestEachUrgentCheckHasAFirstStep(t *testing.T) {
	for _, check := range audit.Checks() {
		if check.Severity > audit.Notice && !check.AboutRobotsFile() {
			assert.NotNil(t, stepsByCheck[check.ID], "add %s to first_step.go", check.ID)
		}
	}
	for id := range stepsByCheck {
		_, err := audit.FindCheck(id)
		assert.NoError(t, err)
	}
}

func TestAWhatIfIsNeverTakenForTheLiveSite(t *testing.T) {
	d := whatIfOf(t, shutsOutGPTBot, Options{View: Summary, Title: "Acme"})
	for _, format := range []Format{Table, Markdown, XLSX, HTML} {
		text := textOf(t, d, format)
		assert.Contains(t, text, "Acme: draft robots.txt", format)
		assert.Contains(t, text, "The draft would shut gptbot out of the whole site.", format)
		assert.Less(t, strings.Index(text, "What the draft would change"), strings.Index(text, "noindex-behind-disallow"), format)
	}
	assert.Contains(t, written(t, d, JSON), `"draft": true`)
	assert.Contains(t, written(t, d, JUnit), "The draft would shut")
	assert.Contains(t, viewOf(t, d, Findings)[0]["coverage"], "under a draft")
	assert.Zero(t, distinct(viewOf(t, d, Changes), record{"change": "fixed", "id": "broken-link"}))

	texts := textsOf(t, d)
	assert.Equal(t, []string{"Draft for " + home + "/robots.txt (not the live file)"}, texts("#robots h3"))
	assert.Equal(t, []string{"whole site"}, texts(".card[open]:has(code:contains(site-blocked)) .extent"))

	drafted := shop()
	drafted.Settings.Draft = []byte(shopRobots)
	texts = textsOf(t, auditOf(t, drafted, Options{}))
	assert.Contains(t, texts("h1")[0], "draft")
	assert.Contains(t, texts(".headline")[0], "draft")
	assert.NotContains(t, strings.Join(textsOf(t, auditOf(t, shop(), Options{}))("header, main"), ""), "draft")
}
