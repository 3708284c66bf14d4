package report

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/audit/lang"
	"botaudit/site"
)

func eachFormat(t *testing.T, test func(*testing.T, Format)) {
	for _, format := range formats {
		t.Run(string(format.name), func(t *testing.T) { test(t, format.name) })
	}
}

func TestEveryFormatReportsEveryKindOfDocument(t *testing.T) {
	eachFormat(t, func(t *testing.T, format Format) {
		for language, advice := range map[lang.Language]string{lang.English: "Keep the noindex", lang.Chinese: "请保留 noindex"} {
			options := Options{Lang: language}
			for _, d := range []*Document{auditOf(t, shop(), options), diffOf(t, options), followUpOf(t, options)} {
				text := textOf(t, d, format)
				assert.Contains(t, text, "noindex-behind-disallow")
				assert.Contains(t, text, advice)
				assert.NotContains(t, text, "%!", "a phrase's verbs do not fit its arguments")
				assert.Equal(t, text, textOf(t, d, format), "the order is stable")
			}
			assert.Contains(t, textOf(t, lintOf(t, "User-agent: *\nDisallow：/x\n", options), format), "full-width-colon")
		}
	})
}

func TestEveryFormatStatesTheRunAndWhatWasNotChecked(t *testing.T) {
	eachFormat(t, func(t *testing.T, format Format) {
		text := textOf(t, auditOf(t, cleanShop(), Options{View: Summary}), format)
		for _, fact := range []string{home, "2026-03-01", "googlebot", "JavaScript was not run"} {
			assert.Contains(t, text, fact)
		}
		if format != JSON {
			assert.Contains(t, text, "2 URLs found")
			assert.Contains(t, text, "2 of 2 pages can be in search.")
		}
	})
}

func TestAnIncompleteRunNeverReadsAsClean(t *testing.T) {
	capped, killed := cleanShop(), cleanShop()
	capped.Stops = append(capped.Stops, site.MaxURLs)
	killed.Finished = time.Time{}
	eachFormat(t, func(t *testing.T, format Format) {
		for _, crawl := range []*site.Crawl{capped, killed} {
			a := judged(t, crawl)
			diff, err := diff.Compare(cleanShop(), a)
			require.NoError(t, err)
			changes, err := OfDiff(History{Diff: diff}, Options{})
			require.NoError(t, err)
			for _, d := range []*Document{auditOf(t, crawl, Options{}), auditOf(t, crawl, Options{MinSeverity: audit.Error}), changes} {
				text := textOf(t, d, format)
				assert.Regexp(t, `incomplete|"complete": false`, text)
				assert.Contains(t, text, "The crawl")
				assert.Equal(t, format == Table, strings.Contains(text, "--resume"))
				assert.NotRegexp(t, `(?i)no errors or warnings|nothing changed`, text)
			}
		}
	})
}

func TestOnlyTheTerminalSpeaksOfFlags(t *testing.T) {
	flag := regexp.MustCompile(`--(render|probe|logs|verify|view)|botaudit [a-z]|ccept the finding`)
	for _, language := range []lang.Language{lang.English, lang.Chinese} {
		for name, d := range busyDocuments(t, Options{Lang: language}) {
			for _, format := range formats {
				text := textOf(t, d, format.name)
				assert.Equal(t, format.name == Table, flag.MatchString(text), "%s as %s: %s", name, format.name, flag.FindString(text))
				if language == lang.Chinese {
					assert.NotRegexp(t, `connection refused|no hit`, text, "%s as %s", name, format.name)
				}
			}
		}
	}
}

func TestFilters(t *testing.T) {
	linked, err := audit.FindCheck("blocked-but-linked")
	require.NoError(t, err)
	for name, test := range map[string]struct {
		options    Options
		kept, gone string
	}{
		"severity": {Options{MinSeverity: audit.Error}, "noindex-behind-disallow", "blocked-but-linked"},
		"finding":  {Options{Checks: []*audit.Check{linked}}, "blocked-but-linked", "noindex-behind-disallow"},
		"bot":      {Options{Bots: []string{"GPTBot"}}, "exposed-by-named-group", "noindex-behind-disallow"},
	} {
		t.Run(name, func(t *testing.T) {
			eachFormat(t, func(t *testing.T, format Format) {
				text := textOf(t, auditOf(t, shop(), test.options), format)
				assert.Contains(t, text, test.kept)
				assert.NotContains(t, text, test.gone)
			})
		})
	}
	summary := written(t, auditOf(t, shop(), Options{Bots: []string{"googlebot", "bingbot"}}), Table)
	assert.Contains(t, summary, "Filters hide some findings")
	assert.NotContains(t, summary, "indexable: gptbot")
	_, err = OfAudit(judged(t, shop()), History{}, Options{Bots: []string{"baiduspider"}})
	assert.ErrorContains(t, err, "crawl again")
}

func TestSiteTextCannotControlTheReader(t *testing.T) {
	eachFormat(t, func(t *testing.T, format Format) {
		for _, view := range []View{Summary, Findings, URLs, Links} {
			text := textOf(t, auditOf(t, hostileShop(), Options{View: view, Title: markup + controls}), format)
			assert.True(t, utf8.ValidString(text))
			assert.False(t, strings.ContainsAny(text, "\x1b\x00\u202e"), "view %s", view)
			if format == HTML || format == Markdown || format == JUnit {
				assert.NotContains(t, text, "<img src=x")
			}
		}
	})
}

var errDiskFull = errors.New("disk full")

type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	d.room -= len(p)
	if d.room < 0 {
		return 0, errDiskFull
	}
	return len(p), nil
}

func TestAFailedWriteIsReported(t *testing.T) {
	d := auditOf(t, largeShop(1500, 3), Options{View: URLs})
	eachFormat(t, func(t *testing.T, format Format) {
		size := len(written(t, d, format))
		for _, room := range []int{0, size / 2, size - 1} {
			assert.ErrorIs(t, d.Write(&fullDisk{room}, format), errDiskFull, "with room for %d bytes", room)
		}
	})
}

func TestWhatADocumentLacksIsRefused(t *testing.T) {
	assert.ErrorContains(t, OfRuns(nil, Options{}).Write(io.Discard, HTML), "no html form")
	assert.ErrorContains(t, auditOf(t, shop(), Options{View: Changes}).Write(io.Discard, CSV), "need a previous run")
	assert.ErrorContains(t, auditOf(t, shop(), Options{}).Write(io.Discard, "pdf"), "unknown format")
}

func TestFormatAndViewNames(t *testing.T) {
	format, err := ParseFormat("MD")
	require.NoError(t, err)
	assert.Equal(t, Markdown, format)
	format, err = FormatOf("out/Audit.XLSX")
	require.NoError(t, err)
	assert.Equal(t, XLSX, format)
	_, err = FormatOf("audit.pdf")
	assert.ErrorContains(t, err, "audit.pdf")
	_, err = ParseView("pages")
	assert.ErrorContains(t, err, "unknown view")
}

func TestEveryPhraseIsTranslated(t *testing.T) {
	verbs, prose := regexp.MustCompile(`%(\[\d\])?[a-z]`), regexp.MustCompile(`[a-zA-Z]{3}`)
	for _, phrase := range lang.Phrases() {
		assert.Len(t, verbs.FindAllString(phrase.Chinese, -1), len(verbs.FindAllString(phrase.English, -1)), phrase.English)
		assert.NotRegexp(t, `\bis indexed\b`, phrase.English)
		if prose.MatchString(strings.ReplaceAll(phrase.English, "for", "")) {
			assert.True(t, strings.ContainsFunc(phrase.Chinese, func(r rune) bool { return unicode.Is(unicode.Han, r) }), phrase.English)
		}
	}
}

func TestJSONTellsNotCheckedFromClean(t *testing.T) {
	pages := slices.Clone(shopPages)
	pages[0].robotsMeta = notFetched
	crawl := crawlOf(shopRobots, pages, shop().Settings.Bots...)
	type row struct {
		URL, Bot, Index string
		Status          *int
		Hidden          []string `json:"hidden_directives"`
	}
	var parsed struct {
		Run  runRecord
		URLs []row
	}
	require.NoError(t, json.Unmarshal([]byte(written(t, auditOf(t, crawl, Options{Lang: lang.Chinese}), JSON)), &parsed))
	assert.Equal(t, 1, parsed.Run.BlockedNotProbed)
	assert.Len(t, parsed.URLs, 6*3)
	assert.Contains(t, parsed.URLs, row{home + "/old/sale", "googlebot", "url-only", nil, nil})
	assert.Contains(t, parsed.URLs, row{home + "/old/prices", "googlebot", "url-only", nil, []string{}})
	assert.True(t, json.Valid([]byte(written(t, auditOf(t, hostileShop(), Options{}), JSON))))
}

func TestJUnitFailsAtTheGate(t *testing.T) {
	suiteOf := func(crawl *site.Crawl, gate audit.Severity) junitSuite {
		var parsed struct {
			Suite junitSuite `xml:"testsuite"`
		}
		require.NoError(t, xml.Unmarshal([]byte(written(t, auditOf(t, crawl, Options{FailOn: gate}), JUnit)), &parsed))
		assert.Len(t, parsed.Suite.Cases, parsed.Suite.Tests)
		return parsed.Suite
	}
	assert.Equal(t, 1, suiteOf(shop(), audit.Error).Failures)
	assert.Greater(t, suiteOf(shop(), audit.Warning).Failures, 1)
	assert.Zero(t, suiteOf(hostileShop(), audit.Never).Failures)
	capped := cleanShop()
	capped.Stops = append(capped.Stops, site.Deadline)
	assert.Equal(t, 1, suiteOf(capped, audit.Never).Errors)
}

func TestNoTwoJUnitCasesShareAName(t *testing.T) {
	cases := []junitCase{{Name: "a"}, {Name: "a #2"}, {Name: "a"}, {Name: "a"}, {Name: "a #3"}}
	nameApart(cases)
	assert.Equal(t, []junitCase{{Name: "a"}, {Name: "a #2"}, {Name: "a #3"}, {Name: "a #4"}, {Name: "a #3 #2"}}, cases)

	// One rule, and other advice for the URL that a sitemap lists.
	names := regexp.MustCompile(`<testcase [^>]*>`).FindAllString(written(t, auditOf(t, busyShop(), Options{}), JUnit), -1)
	assert.Contains(t, strings.Join(names, ""), " #2")
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(names))), len(names))
}

func TestMarkdownMentionsAndLinksNothing(t *testing.T) {
	text := written(t, auditOf(t, cleanShop(), Options{Title: "@everyone | [x](y)"}), Markdown)
	assert.Contains(t, text, `@&#8203;everyone \| \[x\](y)`)
	assert.Contains(t, written(t, diffOf(t, Options{}), Markdown), "\n-Disallow: /old/\n+Disallow: /thanks\n")
}

func TestDigestPutsNewFindingsFirstAndLeavesOutNotices(t *testing.T) {
	points := diffOf(t, Options{}).Digest()
	require.NotEmpty(t, points)
	assert.Equal(t, []string{"new", "noindex-behind-disallow"}, []string{string(points[0].Change), points[0].ID})
	assert.Equal(t, diff.Fixed, points[len(points)-1].Change)
	assert.False(t, slices.ContainsFunc(points, func(p Point) bool { return p.Severity == audit.Notice }))
}

// BenchmarkFormats writes every URL, but for JUnit, which has only causes.
func BenchmarkFormats(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		for _, bots := range [][]string{{"googlebot"}, {"googlebot", "bingbot", "gptbot"}} {
			b.Run(fmt.Sprintf("urls=%d/bots=%d", size, len(bots)), func(b *testing.B) {
				d := auditOf(b, largeShop(size, 20, bots...), Options{View: URLs})
				for _, format := range formats {
					b.Run(string(format.name), func(b *testing.B) {
						const room = 1 << 30
						disk := &fullDisk{}
						for b.Loop() {
							disk.room = room
							require.NoError(b, d.Write(disk, format.name))
						}
						b.ReportMetric(float64(room-disk.room)/1e6, "MB")
					})
				}
			})
		}
	}
}
