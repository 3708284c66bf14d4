package urllist

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

// zipped takes names and contents in turn.
func zipped(t testing.TB, files ...string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for file := range slices.Chunk(files, 2) {
		w, err := archive.Create(file[0])
		require.NoError(t, err)
		_, err = io.WriteString(w, expand(file[1]))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return data.Bytes()
}

// workbook is zipped, with a sheet for each file.
func workbook(t testing.TB, files ...string) []byte {
	book := excelize.NewFile()
	for file := range slices.Chunk(files, 2) {
		name := strings.TrimSuffix(file[0], ".csv")
		_, err := book.NewSheet(name)
		require.NoError(t, err)
		for i, line := range strings.Split(expand(file[1]), "\n") {
			require.NoError(t, book.SetSheetRow(name, fmt.Sprint("A", i+1), new(strings.Split(line, ","))))
		}
	}
	data, err := book.WriteToBuffer()
	require.NoError(t, err)
	return data.Bytes()
}

var packers = map[string]func(testing.TB, ...string) []byte{"zip": zipped, "workbook": workbook}

func TestSearchConsoleExports(t *testing.T) {
	for reported, files := range map[string][]string{
		"Not found (404)": {
			"Chart.csv", "Date,Affected pages\n2026-12-01,2", "Table.csv", "URL,Last crawled\n$a,2026-11-20\n$b,1970-01-01",
			"Metadata.csv", "Property,Value\nSitemap,https://example.com/sitemap.xml\nIssue,Not found (404)",
		},
		"已编入索引，尽管遭到 robots.txt 屏蔽": {
			"元数据.csv", "\ufeff资源,值\n站点地图,所有已知网页\n问题名称,已编入索引，尽管遭到 robots.txt 屏蔽", "表格.csv", "\ufeff网址,上次抓取日期\n$a,2026-11-20\n$b,N/A",
		},
		"": {"Queries.csv", "Top queries,Clicks\nexample.com,9\ntea,3\ngreen tea,1", "Pages.csv", "Top pages,Clicks\n$a,9\n$b,4", "Filters.csv", "Filter,Value\nSearch type,Web"},
	} {
		want := []Entry{{URL: a, Line: 2, Reported: reported}, {URL: b, Line: 3, Reported: reported}}
		for name, pack := range packers {
			entries, err := Read(bytes.NewReader(pack(t, files...)), List)
			require.NoError(t, err, name)
			assert.Equal(t, want, entries, name)
		}
		folder := fstest.MapFS{"._Table.csv": {Data: []byte{0, 5}}}
		for file := range slices.Chunk(files, 2) {
			folder[file[0]] = &fstest.MapFile{Data: []byte(expand(file[1]))}
		}
		entries, err := ReadFolder(folder, List)
		require.NoError(t, err)
		assert.Equal(t, want, entries)
	}
}

func TestAReasonMayBeAColumn(t *testing.T) {
	entries, err := read("URL,Reason\n$a,Soft 404\n$b,\n")
	require.NoError(t, err)
	assert.Equal(t, []Entry{{URL: a, Line: 2, Reported: "Soft 404"}, {URL: b, Line: 3}}, entries)
}

func TestArchivesThatCannotBeReadSayWhy(t *testing.T) {
	for want, files := range map[string][]string{
		"click a reason":                    {"Chart.csv", "Date,Indexed\n2026-12-01,2", "Critical issues.csv", "Reason,Source,Validation,Pages\nSoft 404,Website,Started,3"},
		"overview of reasons":               {"严重问题.csv", "原因,来源,验证,网页\n软 404,网站,未启动,3"},
		"export the page of one reason":     {"Kritisch.csv", "Grund,Quelle,Validierung,Seiten\nSoft 404,Website,Gestartet,3"},
		`: save the one to read as a file`:  {"Shop.csv", "URL\n$a", "Blog.csv", "URL\n$b"},
		`": line 4: "about.html" is not a `: {"Shop.csv", "URL,Note\n$a,x\n\nabout.html,y"},
	} {
		for name, pack := range packers {
			_, err := Read(bytes.NewReader(pack(t, files...)), List)
			assert.ErrorContains(t, err, want, name)
		}
	}
	_, err := read("Reason,Source,Validation,Pages\nSoft 404,Website,Started,3\n")
	assert.ErrorIs(t, err, errOverview)
	_, err = Read(bytes.NewReader(zipped(t, "content.xml", "<x/>")), List)
	assert.ErrorContains(t, err, ".ods")
}

func TestAnArchiveIsBoundedByWhatItUnpacksTo(t *testing.T) {
	const limit = 64 << 10
	long := strings.Repeat("/"+strings.Repeat("x", 1000)+"\n", 100) // in a workbook, these cells share one string
	for name, pack := range packers {
		_, err := List.readArchive(pack(t, "Table.csv", long), limit)
		assert.ErrorContains(t, err, "larger than 64 KiB", name)
		_, err = List.readArchive(pack(t, "Table.csv", long[:10_020]), limit)
		assert.NoError(t, err, name)
	}
}

func pairsOf(entries []Entry) (pairs []string) {
	for _, e := range entries {
		pairs = append(pairs, fmt.Sprint(e.URL, " ", e.Target, " ", e.Gone))
	}
	return pairs
}

func TestEveryShapeGivesTheCleanMap(t *testing.T) {
	want := []string{"/1 " + a + " false", "/2  false", "/3 /new false"}
	for name, text := range map[string]string{
		"title and header": "Redirects for the move\n\nOld URL;New URL\n/1;$a\n/2;\n/3;/new\n",
		"no header":        "/1,$a\n/2\n/3,/new\n",
		"with statuses":    "/1,$a,301\n/2,,\n/3,/new,301\n",
		"tabs":             "/1\t$a\n/2\t\n/3\t/new\n",
		"spaces":           "# moved\n/1   $a  301\n/2\n/3 /new\n",
		"arrows":           "/1 -> $a\n/2\n/3 → /new\n",
		"new before old":   "Note,Redirect to,Redirect from\nx,$a,/1\ny,-,/2\nz,/new,/3\n",
		"chinese":          "新网址,旧网址\n$a,/1\n,/2\n/new,/3\n",
		"unknown names":    "A,B\n/1,$a\n/2,\n/3,/new\n",
		"a third column":   "source,Old title,target,Staging\n/1,x,$a,$b\n/2,y,,\n/3,z,/new,$b\n",
		"crawler's export": "Address,Status Code,Redirect URL\n/1,301,$a\n/2,200,\n/3,301,/new\n",
	} {
		entries, err := Read(strings.NewReader(expand(text)), RedirectMap)
		require.NoError(t, err, name)
		assert.Equal(t, want, pairsOf(entries), name)
	}
	for _, sheet := range []string{"Move\n\nOld,New\n/1,$a\n/2\n/3,/new", "/1,$a\n/2\n/3,/new"} {
		entries, err := Read(bytes.NewReader(workbook(t, "Map", sheet)), RedirectMap)
		require.NoError(t, err)
		assert.Equal(t, want, pairsOf(entries))
	}
}

func TestASheetWithoutAHeaderMayStartWithARowWithoutATarget(t *testing.T) {
	entries, err := Read(bytes.NewReader(workbook(t, "Map", "/1\n/2,/new")), RedirectMap)
	require.NoError(t, err)
	assert.Equal(t, []string{"/1  false", "/2 /new false"}, pairsOf(entries))
}

func TestAMapNeedsNoTargets(t *testing.T) {
	for text, want := range map[string][]string{
		"/1\n/2,3\n":                  {"/1  false", "/2,3  false"},
		"/1\n/2 /new\n":               {"/1  false", "/2 /new false"},
		"Old URL,Visits\n/1,4\n":      {"/1  false"},
		"Old,New\n/1,410\n/2,/new\n":  {"/1  true", "/2 /new false"},
		"/1,\n/2,gone\n/3,/new\n":     {"/1  false", "/2  true", "/3 /new false"},
		"Old URL,New URL\n/1,\n/2,\n": {"/1  false", "/2  false"},
	} {
		entries, err := Read(strings.NewReader(text), RedirectMap)
		require.NoError(t, err, text)
		assert.Equal(t, want, pairsOf(entries), text)
	}
}

func TestAMapWithSpacesIsNoList(t *testing.T) {
	_, err := read("/1\n/2 /new 301\n")
	assert.ErrorContains(t, err, `line 2: "/2 /new 301" holds two URLs`)
	entries, err := read("/green tea/cups\n")
	require.NoError(t, err)
	assert.Equal(t, []string{"/green tea/cups"}, urlsOf(entries))
}

func TestErrorsInAMapNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"A,B,C\n/1,/2,/3\n":             `column 1 ("A") and column 2 ("B") and column 3 ("C"): in a header row, name one "Old URL"`,
		"Old,New,Final\n/1,/2,/3\n":     `column 2 ("New") and column 3 ("Final")`,
		"Old,New\n/1,new-page\n":        `line 2: the target "new-page" is not a URL`,
		"Old,New\nold-page,/new\n":      `line 2: "old-page" is not a URL`,
		"Old,New\n/1,/2\n/3,#N/A\n":     `line 3: the target "#N/A" is not a URL`,
		"/blog/* /news/:splat 301\n":    `line 1: "/blog/*" is a pattern`,
		"/news/:year/:slug /blog\n":     `line 1: "/news/:year/:slug" is a pattern`,
		"Old,New\n/1?ids=1,2,/target\n": "does not have the table's 2 columns",
	} {
		_, err := Read(strings.NewReader(text), RedirectMap)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzReadMap(f *testing.F) {
	for _, seed := range []string{"/a,/b\n/c\n", "Old;New\n/a;410\n", "/a -> /b\n", string(zipped(f, "a.csv", "/a,/b"))} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		entries, _ := Read(strings.NewReader(input), RedirectMap)
		for _, e := range entries {
			require.True(t, isURL(e.URL) && (e.Target == "" || isURL(e.Target)))
		}
	})
}
