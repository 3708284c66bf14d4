package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/lang"
)

func TestWorkbookTabs(t *testing.T) {
	assert.Equal(t, []string{"Summary", "Findings", "URLs", "Links", "Outcome"}, workbook(t, auditOf(t, shop(), Options{})).GetSheetList())
	assert.Equal(t, []string{"Summary", "Findings"}, workbook(t, lintOf(t, shopRobots, Options{})).GetSheetList())
	assert.Equal(t, []string{"摘要", "变化", "状态变化的网址", "链接"}, workbook(t, diffOf(t, Options{Lang: lang.Chinese})).GetSheetList())
	assert.Len(t, tab(t, workbook(t, OfRuns(nil, Options{})), "Run"), 1)
}

func TestWorkbookIsReadyToWorkIn(t *testing.T) {
	file := workbook(t, auditOf(t, shop(), Options{Title: "Acme"}))
	assert.Equal(t, []string{"Acme"}, tab(t, file, "Summary")[0])
	panes, err := file.GetPanes("URLs")
	require.NoError(t, err)
	assert.True(t, panes.Freeze)
	var filters []string
	for _, name := range file.GetDefinedName() {
		filters = append(filters, name.RefersTo)
	}
	assert.Contains(t, filters, "'URLs'!$A$1:$V$19")
	sheet, _ := file.Pkg.Load("xl/worksheets/sheet3.xml")
	assert.Contains(t, string(sheet.([]byte)), "<autoFilter")
	id, err := file.GetCellStyle("Findings", "B2")
	require.NoError(t, err)
	style, err := file.GetStyle(id)
	require.NoError(t, err)
	assert.Equal(t, []string{"FBE6E1"}, style.Fill.Color)
}

func TestWorkbookWordsCodesAndBooleans(t *testing.T) {
	file := workbook(t, followUpOf(t, Options{Lang: lang.Chinese}))
	assert.Contains(t, columnOf(t, tab(t, file, "网址"), "可到达"), "是")
	assert.Contains(t, columnOf(t, tab(t, file, "变化"), "变化"), "已修复")
	assert.Contains(t, columnOf(t, tab(t, file, "状态变化的网址"), "之后"), "已被屏蔽")
}

func TestWorkbookKeepsTextAsText(t *testing.T) {
	verdicts := []Verdict{{URL: formula, Crawl: audit.Allowed}, {URL: strings.Repeat("a", 2*excelCellChars), Crawl: audit.Blocked}, {URL: " <a>&_x0041_\n"}}
	file := workbook(t, OfVerdicts(slices.Values(verdicts), Options{}))
	urls := columnOf(t, tab(t, file, "Crawl"), "URL")
	assert.Equal(t, formula, urls[0])
	stored, err := file.GetCellFormula("Crawl", "A2")
	require.NoError(t, err)
	assert.Empty(t, stored)
	assert.Regexp(t, `a \[…\+\d+\]$`, urls[1])
	assert.Equal(t, " <a>&_x0041_\n", urls[2])
}

func TestWorkbookGoesOnInFurtherTabs(t *testing.T) {
	d := auditOf(t, shop(), Options{})
	whole := tab(t, workbook(t, d), "URLs")
	d.rowLimit = 7
	file, joined := workbook(t, d), whole[:1:1]
	for _, name := range []string{"URLs", "URLs 2", "URLs 3"} {
		rows := tab(t, file, name)
		assert.Equal(t, whole[0], rows[0])
		joined = append(joined, rows[1:]...)
	}
	assert.Equal(t, whole, joined)
	assert.NotContains(t, file.GetSheetList(), "URLs 4")
}
