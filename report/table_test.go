package report

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/lang"
)

func TestSummaryStaysAboutOneScreen(t *testing.T) {
	for _, language := range []lang.Language{lang.English, lang.Chinese} {
		lines := strings.Split(written(t, auditOf(t, largeShop(5000, 200), Options{Lang: language, Width: 80}), Table), "\n")
		assert.LessOrEqual(t, len(lines)-1, screenLines)
		assert.Contains(t, strings.Join(lines, "\n"), "--view findings")
		for _, line := range lines {
			assert.LessOrEqual(t, twwidth.Width(line), 80, line)
		}
	}
}

func TestSummaryFitsHoweverManyTasksThereAre(t *testing.T) {
	for sections := 1; sections <= 8; sections++ {
		for width := 80; width <= widestWidth; width += 15 {
			summary := written(t, auditOf(t, largeShop(200, sections), Options{Width: width}), Table)
			assert.LessOrEqual(t, strings.Count(summary, "\n"), screenLines, summary)
		}
	}
}

func TestColourOnlyWhenAsked(t *testing.T) {
	plain, coloured := written(t, auditOf(t, shop(), Options{}), Table), written(t, auditOf(t, shop(), Options{Color: true}), Table)
	assert.NotContains(t, plain, "\x1b")
	assert.Contains(t, coloured, "\x1b[1;31m")
	assert.Equal(t, plain, regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(coloured, ""))
}

func TestSummarySaysEachThingOnce(t *testing.T) {
	summary := written(t, auditOf(t, crawlOf("User-agent: *\nDisallow: /old/\nDisallow: /thanks\n", shopPages, "googlebot"), Options{Width: widestWidth}), Table)
	assert.Equal(t, 1, strings.Count(summary, "Keep the noindex"))
	assert.Contains(t, summary, "Fix: as above.")
	assert.Equal(t, 1, strings.Count(summary, "- /thanks"), "one URL is one task")
	assert.Contains(t, summary, "3 tasks to do. In all: 2 errors, 3 warnings and 0 notices.")
	assert.NotContains(t, summary, "…", "nothing is cut at this width")
}

func TestManyBotsAreNamedByTheirExceptions(t *testing.T) {
	crawl := crawlOf(shopRobots, shopPages, "googlebot", "bingbot", "baiduspider", "claudebot", "ccbot", "gptbot")
	assert.Contains(t, written(t, auditOf(t, crawl, Options{Width: widestWidth}), Table), "for all but gptbot")
}

func TestLongListsStreamAsLines(t *testing.T) {
	text := written(t, auditOf(t, largeShop(maxTableRows+1, 3), Options{View: URLs}), Table)
	assert.Equal(t, maxTableRows+1, strings.Count(text, "\tgooglebot\t"))
	assert.Contains(t, text, home+"/s0/item-000001\t")
}

func TestWrap(t *testing.T) {
	for value, want := range map[string]string{
		"one two three four": "one two\nthree four", "/products/green-tea": "/products/\ngreen-tea", "abcdefghijklmn": "abcdefghijkl\nmn",
		"一二三四五六。七": "一二三四五\n六。七",
	} {
		assert.Equal(t, want, wrap(value, 12))
	}
}

func TestExplain(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, ExplainURL(&out, judged(t, shop()), home+"/old/sale", Options{}))
	for _, want := range []string{"googlebot, bingbot: blocked", "line 2: Disallow: /old/", "Never seen", "/ → /old/sale", "gptbot: noindex"} {
		assert.Contains(t, out.String(), want)
	}
	check, err := audit.FindCheck("blocked-but-linked")
	require.NoError(t, err)
	require.NoError(t, ExplainCheck(&out, check, Options{Lang: lang.Chinese}))
	assert.Contains(t, out.String(), "警告 blocked-but-linked")
}
