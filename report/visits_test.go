package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVisitsAreInEveryFormat(t *testing.T) {
	const period = "2026-02-28 00:30 UTC to 2026-03-01 00:30 UTC"
	d := auditOf(t, busyShop(), Options{Width: widestWidth})
	screen := written(t, d, Table)
	assert.Contains(t, screen, "Where the bots' visits went, "+period)
	assert.Regexp(t, `Visits +│ indexable +│ errors +│ other +│ Impostors`, screen)
	assert.Regexp(t, `googlebot +│ +9 │ +8 │ +1 │ +0 │ +3 │`, screen)
	assert.Contains(t, written(t, d, Markdown), "Never came: all but googlebot, bingbot.")

	visits := viewOf(t, d, Visits)
	assert.Equal(t, 1, distinct(visits, record{"bot": "googlebot", "section": "all", "hits": "9", "verified": "7", "impostors": "3", "to": "2026-03-01T00:30:00Z"}))
	assert.Equal(t, 1, distinct(visits, record{"bot": "googlebot", "section": "/tea/", "hits": "7", "indexable": "7"}))
	assert.Len(t, tab(t, workbook(t, d), "Bot visits"), len(visits)+1)
	assert.Contains(t, written(t, d, JSON), `"visits": [`)

	texts := textsOf(t, d)
	assert.Contains(t, texts("#visits > .aside")[0], period)
	assert.Equal(t, []string{"indexable 8", "errors 1", "other 1"}, texts("#visits figure li"))
	assert.Equal(t, []string{"/tea/", "/", "/"}, texts("#visits tbody td:first-child"))

	urls := viewOf(t, d, URLs)
	assert.Equal(t, 1, distinct(urls, record{"url": home + "/gone", "bot": "googlebot", "hits": "1", "last_hit": "2026-03-01T00:30:00Z", "last_hit_status": "404"}))
	assert.Equal(t, 1, distinct(urls, record{"url": home + "/gone", "bot": "bingbot", "hits": "0", "last_hit": ""}))

	var out strings.Builder
	require.NoError(t, ExplainURL(&out, d.audit, home+"/tea/1", Options{}))
	assert.Regexp(t, `Visits +7 in the logs, most recently:\n +2026-03-01 00:30 UTC, HTTP 200, verified\n`, out.String())
}

func TestWithoutLogsThereAreNoVisits(t *testing.T) {
	eachFormat(t, func(t *testing.T, format Format) {
		assert.NotRegexp(t, `last_hit|Bot visits|visits went`, textOf(t, auditOf(t, shop(), Options{}), format))
	})
	assert.ErrorContains(t, auditOf(t, shop(), Options{View: Visits}).Write(&strings.Builder{}, CSV), "--logs")
}
