package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/audit/lint"
	"botaudit/robots"
)

const anyBot = "User-agent: *\n"

// result is a problem and the check that found it.
type result struct {
	lint.Problem
	check *lint.Check
}

func (r result) line() int {
	if r.Line == nil {
		return 0
	}
	return r.Line.Number
}

// run runs every check on a file, for Googlebot and the named bots.
func run(tb testing.TB, body string, names ...string) (results []result) {
	tb.Helper()
	bots, err := robots.Choose(append(names, "googlebot")...)
	require.NoError(tb, err)
	file := lint.File{URL: "https://example.com/robots.txt", Body: body, Parsed: robots.Parse(body), Bots: bots}
	for _, problem := range lint.Run(file, check.Notice) {
		results = append(results, result{problem, problem.Check})
	}
	return results
}

func withID(results []result, id string) []result {
	return slices.DeleteFunc(results, func(r result) bool { return r.check.ID != id })
}

// only returns the one problem that a check must have found.
func only(t *testing.T, results []result, id string) result {
	t.Helper()
	results = withID(results, id)
	require.Len(t, results, 1, id)
	return results[0]
}

// atLeast lists the problems of that severity or worse, as "id:line".
func atLeast(severity check.Severity, results []result) (lines []string) {
	for _, r := range results {
		if r.Severity >= severity {
			lines = append(lines, fmt.Sprint(r.check.ID, ":", r.line()))
		}
	}
	return lines
}

func assertWorded(t *testing.T, results []result) {
	t.Helper()
	for _, r := range results {
		for _, l := range []lang.Language{lang.English, lang.Chinese} {
			assert.NotEmpty(t, r.check.Why.In(l), r.check.ID)
			assert.NotContains(t, r.Message.In(l)+r.Fix.In(l), "%!", r.check.ID)
		}
	}
}

// pair is a file in which a check fires once, and a near miss in which it does not.
type pair struct {
	id          string
	line        int // 0 for the whole file
	fires, miss string
}

var pairs = []pair{
	{"robots-is-html", 0, "<!doctype html><title>Home</title>", "# <html>\n" + anyBot + "Disallow:"},
	{"robots-too-large", 2, anyBot + strings.Repeat("#", robots.MaxSize), strings.Repeat("#", robots.MaxSize)},
	{"robots-encoding", 2, anyBot + "Disallow: /\xd0\xc2\xce\xc5/", "\uFEFF" + anyBot + "Disallow: /新闻/"},
	{"robots-encoding", 0, "\xff\xfeU\x00s\x00e\x00r\x00", ""},
	{"group-drops-wildcard-rules", 3, anyBot + "Disallow: /x/\nUser-agent: Googlebot\nDisallow: /y/", anyBot + "Disallow: /x/\nUser-agent: Googlebot\nDisallow: /x"},
	{"group-drops-wildcard-rules", 3, anyBot + "Disallow: /x\nUser-agent: Googlebot\nDisallow:", anyBot + "Disallow: /\nDisallow: /x\nUser-agent: Googlebot\nDisallow: /y/"},
	{"group-drops-wildcard-rules", 3, anyBot + "Disallow: /x/\nUser-agent: bingbot\nCrawl-delay: 1", anyBot + "Disallow: /x/\nUser-agent: bingbot"},
	{"groups-fused", 3, anyBot + "Content-Signal: ai-train=no\nUser-agent: junk\nDisallow: /x", anyBot + "# and\nUser-agent: junk\nDisallow: /x"},
	{"empty-group", 3, anyBot + "Disallow: /x\nUser-agent: Googlebot\n", anyBot + "Disallow: /x\nUser-agent: Googlebot\nDisallow:"},
	{"empty-group", 1, "User-agent: Googlebot\n\nUser-agent: junk\nDisallow: /x", "User-agent: Googlebot\n\nUser-agent: junk\n\nDisallow: /x"},
	{"duplicate-group", 3, anyBot + "Disallow: /x\n" + anyBot + "Disallow: /y", anyBot + anyBot + "Disallow: /y"},
	{"order-dependent-rules", 3, anyBot + "Disallow: /x/\nAllow: /x/y", anyBot + "Allow: /x/y\nDisallow: /x/"},
	{"wildcard-ignored-by-bot", 1, anyBot + "Disallow: /x", anyBot + "User-agent: AdsBot-Google\nUser-agent: Mediapartners-Google\nDisallow: /x"},
	{"rule-outside-group", 1, "Disallow: /x\n" + anyBot + "Allow: /", "Sitemap: https://example.com/s.xml\n" + anyBot + "Allow: /"},
	{"unknown-agent", 1, "User-agent: Googelbot\nDisallow: /x", "User-agent: Googelbot\nUser-agent: Googlebot\nDisallow: /x"},
	{"agent-not-a-token", 1, "User-agent: GPTBot, ClaudeBot\nDisallow: /", "User-agent: Sogou web spider/4.0\nDisallow: /"},
	{"full-width-colon", 2, anyBot + "Disallow：/x", anyBot + "Disallow: /x：y"},
	{"misspelled-field", 2, anyBot + "Alow: /x", anyBot + "ALLOW : /x"},
	{"unsupported-field", 2, anyBot + "Noindex: /x", anyBot + "Clean-param: ref /x"},
	{"pattern-never-matches", 2, anyBot + "Disallow: x/", anyBot + "Disallow: *x/"},
	{"sitemap-line-invalid", 1, "Sitemap: /s.xml", "Sitemap: https://example.com/s.xml"},
	{"fragile-syntax", 2, anyBot + "Disallow: /x # old", anyBot + " # old\nDisallow: /x"},
}

var adBots = []string{"adsbot-google", "mediapartners-google"}

func TestEachCheckFiresAndLetsANearMissPass(t *testing.T) {
	t.Parallel()
	for _, p := range pairs {
		t.Run(p.id, func(t *testing.T) {
			results := run(t, p.fires, adBots...)
			assertWorded(t, results)
			assert.Equal(t, p.line, only(t, results, p.id).line())
			assert.Empty(t, withID(run(t, p.miss, adBots...), p.id), "the near miss")
		})
	}
}

func TestEachCheckHasAPair(t *testing.T) {
	for _, c := range lint.Checks() {
		assert.True(t, slices.ContainsFunc(pairs, func(p pair) bool { return p.id == c.ID }), "add %s to pairs", c.ID)
	}
}

func TestSeverityExceptions(t *testing.T) {
	t.Parallel()
	drops := func(bot string) string { return anyBot + "Disallow: /x\nUser-agent: " + bot + "\nAllow: /" }
	for _, c := range []struct {
		id, body string
		want     check.Severity
	}{
		{"group-drops-wildcard-rules", drops("Yandex"), check.Warning},
		{"group-drops-wildcard-rules", drops("MJ12bot"), check.Notice},
		{"group-drops-wildcard-rules", drops("Googlebot-Image"), check.Notice},
		{"groups-fused", "User-agent: bingbot\nCrawl-delay: 1\n" + anyBot + "Disallow: /x", check.Notice},
		{"agent-not-a-token", "User-agent: Mozilla/4.0 (compatible; MSIE 4.0)\nDisallow: /", check.Notice},
		{"group-drops-wildcard-rules", drops("Google-Extended"), check.Notice},
		{"group-drops-wildcard-rules", drops("msnbot") + "\nUser-agent: bingbot\nDisallow: /x", check.Notice},
		{"group-drops-wildcard-rules", anyBot + "Disallow: /a\nDisallow: /b\nDisallow: /x\nUser-agent: Googlebot\nDisallow: /a\nDisallow: /b", check.Notice},
		{"group-drops-wildcard-rules", anyBot + "Disallow: /a\nDisallow: /b\nUser-agent: Googlebot\nDisallow: /a", check.Warning},
		{"agent-not-a-token", "User-agent:\nUser-agent: junk\nDisallow: /", check.Notice},
		{"agent-not-a-token", "User-agent:\nDisallow:", check.Notice},
		{"unknown-agent", "User-agent: Google\nDisallow: /a\nUser-agent: Googlebot\nDisallow: /b", check.Notice},
		{"rule-outside-group", "Allow: /\nDisallow: /a\n" + anyBot + "Disallow: /a", check.Notice},
		{"pattern-never-matches", "User-agent: Googlebot\nAllow: .css", check.Notice},
		{"robots-encoding", "User-agent: K\xe4fer\nDisallow: /", check.Notice},
		{"sitemap-line-invalid", "Sitemap:", check.Notice},
		{"unsupported-field", anyBot + "Disallow: /x/\nNoindex: /x/", check.Notice},
		{"robots-encoding", "# \xd0\xc2\xce\xc5", check.Notice},
		{"unsupported-field", "Host: example.com", check.Notice},
	} {
		r := only(t, run(t, c.body), c.id)
		assert.Equal(t, c.want, r.Severity, c.body)
		assert.NotEmpty(t, r.check.Exception, "the docs say so")
	}
}

func TestAProblemNamesTheBotsThatItConcerns(t *testing.T) {
	t.Parallel()
	results := run(t, anyBot+"Disallow: /x\nUser-agent: Mediapartners-Google\nDisallow: /x", adBots...)
	assert.Equal(t, []string{"adsbot-google"}, only(t, results, "wildcard-ignored-by-bot").Bots)
}

func TestAFileThatIsNotTextHasOneProblem(t *testing.T) {
	t.Parallel()
	rest := "\nDisalow: x\n" + anyBot + "Disallow: /x\n" + anyBot
	assert.Equal(t, []string{"robots-is-html:0"}, atLeast(check.Notice, run(t, "<html>\xd0"+rest)))
	assert.Equal(t, []string{"robots-encoding:0"}, atLeast(check.Notice, run(t, "\xff\xfe"+rest)))
}
