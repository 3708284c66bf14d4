package report

import (
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit/diff"
)

const svgLogo = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>top.ran=1</script></svg>`

// textsOf parses the page, and returns a way to read the elements that a selector matches.
func textsOf(t *testing.T, d *Document) func(selector string) []string {
	t.Helper()
	page, err := goquery.NewDocumentFromReader(strings.NewReader(written(t, d, HTML)))
	require.NoError(t, err)
	return func(selector string) []string {
		return page.Find(selector).Map(func(_ int, s *goquery.Selection) string { return s.Text() })
	}
}

func TestPageOfAnAudit(t *testing.T) {
	texts := textsOf(t, auditOf(t, shop(), Options{Title: "Acme", Logo: []byte(svgLogo)}))
	assert.Equal(t, []string{"Acme"}, texts("h1"))
	assert.Len(t, texts(`header img[src^="data:image/svg+xml;base64,"]`), 1)
	assert.Equal(t, []string{"What to do, by priority", "Not checked", "Pages by outcome", "robots.txt", "URLs", "About this run"}, texts("section > h2, .heading h2"))
	assert.Contains(t, texts("#task-1 .steps")[0], "Allow: /old/sale$")
	assert.NotRegexp(t, `:\n?$`, strings.Join(texts(".card:has(code:contains(group-drops)) .lead"), ""), "an edit stays with the words that introduce it")
	assert.Contains(t, texts("#task-1 .also")[0], "Also at these URLs: Blocked but linked (1); ")
	assert.Equal(t, []string{"indexable 3", "noindex 1", "blocked 2"}, texts("figure:first-of-type li"))
	assert.Equal(t, []string{"2 URLs", "0 URLs", "1 URL"}, texts(".line code + a, .line code + span"))
	assert.Equal(t, []string{"User-agent: GPTBot"}, texts(".line:has(.note) code"))
}

func TestTasksOfOneKindAreFolded(t *testing.T) {
	texts := textsOf(t, auditOf(t, largeShop(400, 20), Options{}))
	assert.Equal(t, []string{"1 more task of this kind", "11 more tasks of this kind"}, texts(".more > summary"))
	assert.Len(t, texts(".more .card"), 12)
}

func TestPageShowsProgress(t *testing.T) {
	texts := textsOf(t, followUpOf(t, Options{}))
	assert.Equal(t, []string{"new", "fixed", "still open", "not rechecked"}, texts(".figures dt"))
	assert.Contains(t, texts("#progress .fixed li")[0], "noindex behind disallow")
	assert.Len(t, texts(".trend tbody tr"), 2)
	assert.Empty(t, textsOf(t, followUpOf(t, Options{Bots: []string{"gptbot"}}))(".trend"), "its totals are not filtered")

	texts = textsOf(t, diffOf(t, Options{}))
	assert.Equal(t, []string{"-Disallow: /old/", "+Disallow: /thanks"}, texts(".diff .removed, .diff .added"))
}

func TestALargePageIsCutAndSaysSo(t *testing.T) {
	d := auditOf(t, largeShop(20_000, 3), Options{})
	whole := textsOf(t, d)
	assert.Empty(t, whole("#left-out"))
	for _, limit := range []int{100_000, 1_000_000} {
		d.pageLimit = limit
		const slack = 6000 // the note, the script's words, and the row that crosses the limit
		assert.Less(t, len(written(t, d, HTML)), limit+slack)
		cut := textsOf(t, d)
		assert.Regexp(t, `lists only some URLs \([\d,]+ of 20,000\), those with findings first.* XLSX and CSV`, cut("#left-out")[0])
		for _, part := range []string{"#verdict", "#tasks", "#outcomes", "#robots"} {
			assert.Equal(t, whole(part), cut(part), part)
		}
	}
}

func TestEveryTaskIsOnThePageHoweverManyThereAre(t *testing.T) {
	d := auditOf(t, largeShop(20*maxCards, 2*maxCards), Options{})
	assert.Greater(t, len(d.tasks.Tasks), maxCards)
	assert.Len(t, textsOf(t, d)(`[id^="task-"]`), len(d.tasks.Tasks))
}

func TestWhatWasNotRecheckedIsNotShownAsFixed(t *testing.T) {
	pages := []testPage{{path: "/a", robotsMeta: "noindex"}, {path: "/b", robotsMeta: "noindex"}}
	later := crawlOf("", []testPage{{path: "/a"}, {path: "/b", robotsMeta: notFetched}})
	changes, err := diff.Compare(crawlOf("", pages), judged(t, later))
	require.NoError(t, err)
	d, err := OfDiff(History{Diff: changes}, Options{})
	require.NoError(t, err)
	assert.Equal(t, []string{"fixed", "not rechecked"}, textsOf(t, d)(".settled .chip"))
}

func TestALongFileKeepsTheLinesThatMatter(t *testing.T) {
	texts := textsOf(t, lintOf(t, "User-agent: *\n"+strings.Repeat("# filler\n", maxPlainLines+9)+"Disallow：/x\n# end", Options{}))
	assert.Equal(t, []string{"10 lines left out", "1 line left out"}, texts(".gap"))
	assert.Contains(t, texts(".line:has(.note) code"), "Disallow：/x")
	assert.Empty(t, texts("#urls"))
}

func TestMoreBotsHardlyGrowThePage(t *testing.T) {
	one := len(written(t, auditOf(t, largeShop(3000, 3), Options{}), HTML))
	many := len(written(t, auditOf(t, largeShop(3000, 3, "googlebot", "bingbot", "baiduspider", "claudebot", "ccbot"), Options{}), HTML))
	assert.Less(t, one, 50_000+3000*80)
	assert.Less(t, many, one*11/10)
}

func TestReadLogo(t *testing.T) {
	_, err := ReadLogo(strings.NewReader(svgLogo))
	assert.NoError(t, err)
	for _, bad := range []string{"plain text", svgLogo + strings.Repeat(" ", maxLogoBytes)} {
		_, err = ReadLogo(strings.NewReader(bad))
		assert.ErrorContains(t, err, "PNG")
	}
}
