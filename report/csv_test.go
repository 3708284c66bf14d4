package report

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit/lang"
)

func records(t *testing.T, text string, comma rune) [][]string {
	t.Helper()
	body, hasMark := strings.CutPrefix(text, "\uFEFF")
	require.True(t, hasMark, "no byte order mark")
	require.Equal(t, strings.Count(body, "\n"), strings.Count(body, "\r\n"), "a bare line feed")
	reader := csv.NewReader(strings.NewReader(body))
	reader.Comma = comma
	rows, err := reader.ReadAll()
	require.NoError(t, err)
	return rows
}

func TestCSVColumnsAreFixed(t *testing.T) {
	const finding = "priority,problem,url,readable_url,bot,robots_line,robots_rule,evidence,source_count,sources,anchor,message,fix,accepted,id,severity"
	for view, header := range map[View]string{
		Summary:  "priority,problem,count,bots,robots_line,robots_rule,message,fix,examples,change,id,severity,task",
		Findings: finding + ",status,in_sitemap,new,site,date,coverage,task",
		URLs:     "url,readable_url,bot,outcome,crawl,group,robots_line,robots_rule,status,index,directives,hidden_directives,hidden_checked,target,reachable,inlinks,in_sitemap,note,fetched_as,title,depth,hidden_status,in_list,kind",
		Links:    "url,readable_url,status,problem,source,readable_source,link,anchor,nofollow,inlink,ids,task",
		Changes:  "change," + finding + ",task",
		Flips:    "url,readable_url,bot,before,after,robots_line,robots_rule",
	} {
		rows := records(t, written(t, followUpOf(t, Options{View: view}), CSV), ',')
		assert.Equal(t, header, strings.Join(rows[0], ","))
	}
}

func TestCSVInChineseWithSemicolons(t *testing.T) {
	rows := records(t, written(t, auditOf(t, shop(), Options{Lang: lang.Chinese, Semicolon: true}), CSV), ';')
	assert.Equal(t, "noindex-behind-disallow", columnOf(t, rows, "代码")[0])
	assert.Contains(t, columnOf(t, rows, "网址"), home+"/products/%E7%BB%BF%E8%8C%B6")
	assert.Contains(t, columnOf(t, rows, "可读网址"), home+"/products/绿茶")
}

func TestCSVCellsCannotRun(t *testing.T) {
	assert.Contains(t, columnOf(t, records(t, written(t, auditOf(t, hostileShop(), Options{}), CSV), ','), "anchor"), "'"+formula)
	for value, want := range map[string]string{
		"+1": "'+1", "-1": "'-1", "@A1": "'@A1", " \n=1": "' \n=1", "\t=1": `\u0009=1`, "\r=1": `\u000d=1`, "a=1": "a=1",
	} {
		assert.Equal(t, want, spreadsheetText(text(value)))
	}
	long := spreadsheetText(text("=" + strings.Repeat("茶", excelCellChars)))
	assert.LessOrEqual(t, len(long), excelCellChars)
	assert.Regexp(t, `茶 \[…\+\d+\]$`, long)
}

func TestCSVGoesOnInFurtherFiles(t *testing.T) {
	d := auditOf(t, shop(), Options{View: URLs})
	d.rowLimit = 7
	whole := records(t, written(t, d, CSV), ',')
	require.Len(t, whole, 1+18, "with nowhere to go on, no row is dropped")

	var later []*bytes.Buffer
	d.NextPart = func() (io.Writer, error) {
		later = append(later, &bytes.Buffer{})
		return later[len(later)-1], nil
	}
	joined := records(t, written(t, d, CSV), ',')
	require.Len(t, later, 2, "a full last file is followed by no empty one")
	for _, part := range later {
		rows := records(t, part.String(), ',')
		assert.Equal(t, whole[0], rows[0])
		assert.Len(t, rows, 7)
		joined = slices.Concat(joined, rows[1:])
	}
	assert.Equal(t, whole, joined)

	d.NextPart = func() (io.Writer, error) { return nil, errDiskFull }
	assert.ErrorIs(t, d.Write(io.Discard, CSV), errDiskFull)
}
