package lint_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/robots"
)

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// suggested returns the lines that a problem's edit writes, if it is offered.
func suggested(r result) string {
	if !r.Edit.Offered() {
		return ""
	}
	var lines []string
	for _, change := range r.Edit.Changes {
		lines = append(lines, change.Text)
	}
	return strings.Join(lines, "\n")
}

func TestAMistakeIsOneProblemWithItsCorrection(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"Disallow：admin/":                                   "Disallow: /admin/",
		"Disalow： /a":                                       "Disallow: /a",
		"Disallow /a":                                       "Disallow: /a",
		"Disallow: https://example.com/a?b":                 "Disallow: /a?b",
		"Disallow: /a/, /b/ *.pdf":                          "Disallow: /a/\nDisallow: /b/\nDisallow: /*.pdf",
		"Disallow: /my files/":                              "Disallow: /my%20files/",
		"Disallow: .pdf$":                                   "Disallow: /*.pdf$",
		"Disallow: */a b/":                                  "Disallow: */a%20b/",
		"Disallow: .git/":                                   "Disallow: /.git/",
		"Disallow: ./tmp":                                   "Disallow: /tmp",
		"Disallow: ?s=":                                     "Disallow: /*?s=",
		"Disallow: ／后台/":                                    "Disallow: /后台/",
		"Disallow: /a\u00a0":                                "Disallow: /a",
		`Disallow: ""`:                                      "",
		"Disallow: https://example.com":                     "",
		"Sitemap https://example.com/s.xml":                 "Sitemap: https://example.com/s.xml",
		"https://example.com/sitemap.xml":                   "Sitemap: https://example.com/sitemap.xml",
		"Disallow: https://other.example/a":                 "",
		"Disallow: www.example.com/a":                       "Disallow: /a",
		"Disallow: shop.example.com.au/a":                   "",
		"Disallow: 192.0.2.1/a":                             "",
		"Disallow: jquery.min.js":                           "Disallow: /jquery.min.js",
		"Disallow: utm_medium=*":                            "Disallow: /*utm_medium=*",
		"Sitemap:\u00a0https://example.com/s.xml":           "Sitemap: https://example.com/s.xml",
		"Disallow: all":                                     "",
		"Crawl-delay: 10s":                                  "Crawl-delay: 10",
		"User-agent: Bingbto":                               "User-agent: bingbot",
		"User-agent: GPTBot, OtherBot":                      "User-agent: GPTBot\nUser-agent: OtherBot",
		"Sitemap: /s.xml":                                   "Sitemap: https://example.com/s.xml",
		"User-agent: Baidu":                                 "User-agent: Baiduspider",
		"User-agent: Googlebot Images":                      "User-agent: Googlebot-Image",
		"User-agent: gptbot, ccbot":                         "User-agent: GPTBot\nUser-agent: CCBot",
		"User-agent: Mozilla/5.0 (compatible; bingbot/2.0)": "User-agent: bingbot",
	} {
		results := run(t, anyBot+line+"\nDisallow: /z")
		if assert.Len(t, results, 1, line) {
			assert.Equal(t, want, suggested(results[0]), line)
		}
	}
}

func TestOneBotIsNeverTakenForAnother(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"Birubot", "BilgiBot", "BNSBot", "PeterBot", "BySpider", "365Spider", "TelegramBot (like TwitterBot)", "Feedly/1.0 (like Googlebot)",
		"Fake Googlebot", "WebZIP/5.0 (http://www.example.com)", "Check&amp;Get", "Baiduspider/2.0;+http://www.example.com/spider.html",
	} {
		assert.Empty(t, atLeast(check.Notice, run(t, "User-agent: "+name+"\nDisallow: /x")), name)
	}
	assert.Nil(t, only(t, run(t, "User-agent: Mozilla/5.0 (compatible; Other/1.0; like Googlebot)\nDisallow: /x"), "agent-not-a-token").Edit)
}

func TestAnEditForAMisspeltNameIsForTheRealBotToo(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"Googelbot", "Googlebot Images", "GPTBot, CCBot", "Mozilla/5.0 (compatible; bingbot/2.0)"} {
		group := "User-agent: " + name + "\nCrawl-delay: 1\nUser-agent: other@\nDisallow: /@\nUser-agent: " + name + "\nDisallow: own@/\n"
		results := run(t, strings.ReplaceAll(group, "@", "a")+strings.ReplaceAll(group, "@", "b"))
		require.Len(t, withID(slices.Clone(results), "groups-fused"), 2)
		for _, r := range results {
			assert.True(t, r.Edit == nil || r.Edit.Offered(), "%s: %s", name, r.Fix.In(lang.English))
		}
	}
}

func TestEachUnreadUserAgentLineOfAGroupIsCorrected(t *testing.T) {
	t.Parallel()
	for _, size := range []int{200, 20_000} {
		results := run(t, bigFile([]string{"User-agent: first\nDisallow: /a\n", "User-agent：bot-@\nDisallow: /p@\n"}, size))
		require.NotEmpty(t, results)
		for _, r := range results {
			assert.True(t, r.Edit.Offered(), r.Fix.In(lang.English))
		}
	}
}

func TestAFileThatDoesWhatItMeansGetsNoWarning(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		anyBot + "Disallow: /css/\nDisallow: /*.js$\nDisallow: /a\nUser-agent: Googlebot\nDisallow: /a",
		anyBot + "Disallow: /docs/\nUser-agent: Googlebot\nDisallow: /docs/draft*",
		anyBot + "Disallow: search.php\nDisallow: /search.php",
		anyBot + "Disallow: /a\nAdded in June\n<!-- cached at 12:00 -->",
		anyBot + "\nUser-agent: Googlebot\nDisallow:",
		"User-agent: bingbot\nCrawl-delay: 1\n\nUser-agent: bingbot\nDisallow: /a",
		"User-agent: Google\nDisallow: /a\nUser-agent: Googlebot\nDisallow: /a",
		"<!-- revision 12 -->\n" + anyBot + "Disallow: /a",
		"User-agent: Yandex Bot\nDisallow: /a",
		"User-agent: Mozilla/5.0 (compatible; bingbot/2.0)\nUser-agent: bingbot\nDisallow: /a",
		anyBot + "Disallow: /images/\nDisallow: /a\nUser-agent: Googlebot\nDisallow: /a",
	} {
		assert.Empty(t, atLeast(check.Warning, run(t, body)), body)
	}
	assert.Empty(t, run(t, anyBot+"Disallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php"), "as WordPress writes it")
}

func TestANearlyHarmlessMistakeIsStillReported(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		"<!-- app -->\n<p>Welcome":                "robots-is-html:0",
		"User-agent: Googlebot\xa0\nDisallow: /a": "robots-encoding:1",
		"User-agent:\nDisallow: /a":               "agent-not-a-token:1",
		"User-agent: Googlebot Images\nDisallow: /a\nUser-agent: Googlebot-Image\nDisallow: /a": "agent-not-a-token:1",
		"User-agent: Googelbot\nDisallow: /a\nUser-agent: Googlebot\nDisallow: /b":              "unknown-agent:1",
		anyBot + "Disallow: /a\nUser-agent: msnbot\nDisallow: /b":                               "group-drops-wildcard-rules:3",
		anyBot + "Allow: .css\n" + anyBot + "Disallow: /a":                                      "pattern-never-matches:2",
		"Disallow: a/\n" + anyBot + "Disallow: /b":                                              "rule-outside-group:1",
	} {
		assert.Contains(t, atLeast(check.Warning, run(t, body)), want, body)
	}
}

func TestOneMistakeOnManyLinesIsOneProblem(t *testing.T) {
	t.Parallel()
	for want, shape := range map[string][]string{
		"order-dependent-rules:3": {anyBot + "Allow: /\n", "Disallow: /p@/\n"},
		"unsupported-field:2":     {anyBot, "Noindex: /p@/\n"},
		"rule-outside-group:1":    {"", "Disallow: /p@/\n"},
	} {
		assert.Equal(t, []string{want}, atLeast(check.Notice, run(t, bigFile(shape, 5000))))
	}
	blocked := only(t, run(t, anyBot+"Disallow: /p\nNoindex: /p1\nNoindex: /p2"), "unsupported-field")
	assert.NotContains(t, blocked.Message.In(lang.English), "stay open")
}

func TestASuggestedLineLintsClean(t *testing.T) {
	t.Parallel()
	r, suggestions := rand.New(rand.NewPCG(1, 2)), 0
	for range 2000 {
		line := pick(r, "", " ") + pick(r, "Disallow", "disalow", "Dissallow", "Disallowed", "Alow", "Allow") + pick(r, ": ", ":", "：", "： ", " ") +
			pick(r, "/", "", "*", "./", "https://example.com/", `"/`) + pick(r, "a", "a b", "新闻/", "a|b", "a?b=<c>", "a, /b", "a$") + pick(r, "", " # why")
		for _, problem := range run(t, anyBot+line+"\nDisallow:") {
			if corrected := suggested(problem); corrected != "" && !problem.Cosmetic {
				suggestions++
				require.Empty(t, atLeast(check.Warning, run(t, anyBot+corrected)), "%q became %q", line, corrected)
			}
		}
	}
	assert.Greater(t, suggestions, 1500)
}

func TestCopyingTheDroppedRulesFixesTheGroup(t *testing.T) {
	t.Parallel()
	file := anyBot + "Allow: /x/open\nAllow: /other\nDisallow: /x/\nDisallow: /*.pdf$\nDisallow: /y/\n\nUser-agent: Googlebot\nDisallow: /y/\n"
	lines := suggested(only(t, run(t, file), "group-drops-wildcard-rules"))
	assert.Equal(t, "Allow: /x/open\nDisallow: /x/\nDisallow: /*.pdf$", lines)
	assert.Empty(t, atLeast(check.Warning, run(t, file+lines)))
	index := run(t, anyBot+"Disallow: /d/\nAllow: /d/index.html\nUser-agent: Googlebot\nDisallow: /y/\n")
	assert.Equal(t, "Allow: /d/index.html\nDisallow: /d/", suggested(only(t, index, "group-drops-wildcard-rules")))
}

func TestNamesThatShareSomeGroupsAreJudgedApart(t *testing.T) {
	t.Parallel()
	both := "User-agent: Googlebot\nUser-agent: bingbot\n"
	results := run(t, both+"Disallow: /1\nUser-agent: Googlebot\nDisallow: /x\nUser-agent: bingbot\nDisallow: /2\n"+both+"Disallow: /3\n"+anyBot+"Disallow: /x")
	assert.Equal(t, []string{"group-drops-wildcard-rules:2"}, atLeast(check.Warning, results))
}

// bigFiles make a robots.txt from a head, and parts that are each repeated to an equal share of its size.
var bigFiles = map[string][]string{
	"rules":                {anyBot, "Disallow: /p@/\nAllow: /p@/open\n"},
	"wildcards":            {anyBot, "Disallow: /*/p@/*.pdf$\nAllow: /*?q@=*\n"},
	"stars":                {anyBot, "Disallow: /*@*1*2\nAllow: /*1*@*3*\n"},
	"groups":               {anyBot + "Disallow: /x\n", "User-agent: bot@\nDisallow: /p@\n"},
	"one-name-repeated":    {"", anyBot + "Disallow: /p@\n"},
	"agents":               {"", "User-agent: Googlebot@\nCrawl-delay: 1\n", "Disallow:\n"},
	"groups-and-rules":     {anyBot, "Disallow: /p@\n", "User-agent: bot@\nDisallow: /p\nAllow: /q@\n"},
	"broken-lines":         {anyBot, "Disallow：/p@/\n"},
	"unsafe-lines":         {anyBot, "Disallow：/p@/\nDisallow：/\n"},
	"fused-groups":         {anyBot + "Disallow: /x\n", "User-agent: bot@\nCrawl-delay: 1\n", "Disallow: /p@\n"},
	"shared-and-own-rules": {"", "User-agent: bot@\n", "Allow: /p@\n", "User-agent: bot@\nDisallow: /q@\n"},
}

func bigFile(shape []string, size int) string {
	var file strings.Builder
	file.WriteString(shape[0])
	for i, part := range shape[1:] {
		for n := 0; file.Len() < (i+1)*(size-100)/len(shape[1:]); n++ {
			file.WriteString(strings.ReplaceAll(part, "@", fmt.Sprint(n)))
		}
	}
	return file.String()
}

func TestAKnownBotIsJudgedInAFileOfAnySize(t *testing.T) {
	t.Parallel()
	file := bigFile(bigFiles["groups-and-rules"], 100<<10) + "User-agent: Googlebot\nDisallow: /q"
	assert.Len(t, atLeast(check.Warning, run(t, file)), 1)
}

func BenchmarkLint(b *testing.B) {
	for name, shape := range bigFiles {
		for _, size := range []int{robots.MaxSize / 10, robots.MaxSize} {
			b.Run(fmt.Sprintf("%s/%dKiB", name, size>>10), func(b *testing.B) {
				file := bigFile(shape, size)
				b.SetBytes(int64(len(file)))
				for b.Loop() {
					run(b, file)
				}
			})
		}
	}
}

func FuzzLint(f *testing.F) {
	for _, shape := range bigFiles {
		f.Add(bigFile(shape, 250))
	}
	f.Add("\xef\xbbUser-agent： */1\rDisallow\x00: ,\r\nUser-agent:\n\nUser-agent: * (x\nSitemap //a:b\n:\nAllow: $\nCrawl-delay: -")
	f.Add("Disalow: .pdf$ #\nUser-agent: Googlebot Images, baidu\nAllow: /index.html\nDisallow: \"^%\nNoindex: /")
	f.Fuzz(func(t *testing.T, body string) {
		for _, r := range run(t, body, adBots...) {
			assert.NotEmpty(t, r.Message.In(lang.English)+r.check.Why.In(lang.English))
			assert.NotEmpty(t, r.Fix.In(lang.Chinese)+r.check.Fix.In(lang.Chinese))
			assert.True(t, r.Line == nil || r.Subject != "", "a diff needs the subject")
		}
	})
}
