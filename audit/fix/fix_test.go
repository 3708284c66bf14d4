package fix_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit/fix"
	"botaudit/audit/lang"
	"botaudit/robots"
)

func ExampleFile() {
	result, err := fix.File("User-agent: *\nDisalow: cart/ # no baskets\n", fix.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(result.Body)
	fmt.Println(result.Effect.Summary(5).In(lang.English))
	// Output:
	// User-agent: *
	// Disallow: /cart/ # no baskets
	// It closes URLs that match /cart/ to every bot without a group of its own.
}

func ExampleFile_policy() {
	result, err := fix.File("User-agent: *\nDisallow: /cart\n\nUser-agent: OAI-SearchBot\nDisallow: /\n",
		fix.Options{Block: []string{"gptbot", "bytespider"}, Allow: []string{"ai-search"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(result.Body)
	fmt.Println(result.Notes[0].In(lang.English))
	// Output:
	// User-agent: *
	// Disallow: /cart
	//
	// User-agent: OAI-SearchBot
	// Disallow: /cart
	//
	// User-agent: GPTBot
	// User-agent: Bytespider
	// Disallow: /
	// These bots may ignore robots.txt: bytespider.
}

// lines lets a table write a file on one line.
var lines = strings.NewReplacer("|", "\n", "UA", "User-agent").Replace

func TestCorrections(t *testing.T) {
	t.Parallel()
	for before, want := range map[string]string{
		"\uFEFFUA: *\r\n  Disallow：/a # x\r\nAllow: b":                       "\uFEFFUA: *\r\n  Disallow: /a # x\r\nAllow: /b",
		"UA：*|Disallow：/a|UA：Bad|Disallow：/|":                                "UA: *|Disallow: /a|UA: Bad|Disallow: /|",
		"UA: *|Crawl-delay: 3||UA: Bad|Disallow: /|":                         "UA: *|Crawl-delay: 3|Disallow:||UA: Bad|Disallow: /|",
		"UA: *|Disallow: /a|UA: bingbot|Crawl-delay: 3|UA: Bad|Disallow: /|": "UA: *|Disallow: /a|UA: bingbot|Crawl-delay: 3|Disallow: /a|UA: Bad|Disallow: /|",
		"UA: *|Disallow: /a|UA: Googelbot|Disallow: /b|":                     "UA: *|Disallow: /a|UA: Googlebot|Disallow: /a|Disallow: /b|",
		"Disallow: /a|Disallow: /b|":                                         "UA: *|Disallow: /a|Disallow: /b|",
		"UA: *|Disallow: /a|UA: Googlebot|UA: AdsBot-Google|Disallow: /b|":   "UA: *|Disallow: /a|UA: Googlebot|UA: AdsBot-Google|Disallow: /b||UA: Googlebot|Disallow: /a|",
	} {
		result, err := fix.File(lines(before), fix.Options{})
		require.NoError(t, err)
		assert.Equal(t, lines(want), result.Body)
		assert.Empty(t, result.Left, before)
	}
}

func TestWhatNeedsADecisionIsLeft(t *testing.T) {
	t.Parallel()
	for body, advice := range map[string]string{
		"UA: *|Disallow：/|":                                      "close the start page to googlebot",
		"UA: *|Disalow: /|":                                      "close the start page to bingbot",
		"UA: *|Allow: /$|Disallow：/|":                            "nearly the whole site",
		"Disallow: /|":                                           "close the start page",
		"UA: * Disallow: /|":                                     "close the start page",
		"UA: Baidu|Disallow: /|":                                 "close the start page to baiduspider",
		"UA: *|Disallow: .php|":                                  "It closes URLs that match /*.php",
		"UA: *|Disallow: /a|UA: Googlebot|Allow: /|":             "Disallow: /a",
		"UA: *|Crawl-delay: 2|UA: Googlebot|Disallow: /a|":       "It opens URLs that match /a",
		"UA: *|Disallow: https://blog.example.com/a|":            "It closes URLs that match /a",
		"UA: *|Disallow: /modules/|UA: Googlebot|Allow: /*.css|": "It closes URLs that match /modules/",
		"UA: *|Noindex: /a|":                                     "<meta",
	} {
		result, err := fix.File(lines(body), fix.Options{})
		require.NoError(t, err)
		assert.Equal(t, lines(body), result.Body)
		require.NotEmpty(t, result.Left, body)
		assert.Contains(t, result.Left[len(result.Left)-1].Fix.In(lang.English), advice, body)
	}
}

func TestPolicies(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ block, allow, before, want string }{
		{"gptbot", "", "UA: GPTBot|Allow: /a # ok|Disallow: /b|", "UA: GPTBot|Disallow: / # ok|Disallow: /b|"},
		{"gptbot", "", "UA: GPTBot|UA: Other|Disallow: /b", "UA: Other|Disallow: /b||UA: GPTBot|Disallow: /|"},
		{"gptbot", "", "UA: *|Crawl-delay: 1|", "UA: *|Crawl-delay: 1|Disallow:||UA: GPTBot|Disallow: /|"},
		{"gptbot", "", "UA: *|Disallow：/a|Allow: /b|", "UA: *|Disallow：/a|Allow: /b||UA: GPTBot|Disallow: /|"},
		{"bingbot", "", "UA: *|Disallow: /a|", "UA: *|Disallow: /a||UA: bingbot|Disallow: /||UA: Amzn-SearchBot|Disallow: /a|"},
		{"", "claudebot", "UA: *|Crawl-delay: 2|Disallow: /|Disallow: /a|", "UA: *|Crawl-delay: 2|Disallow: /|Disallow: /a||UA: ClaudeBot|Crawl-delay: 2|Disallow: /a|"},
		{"", "claudebot", "UA: ClaudeBot|Disallow: /|UA: Bad|Disallow: /|", "UA: ClaudeBot|Allow: /|UA: Bad|Disallow: /|"},
		{"", "ai-search", "UA: *|Disallow: /a|", "UA: *|Disallow: /a|"},
	} {
		result, err := fix.File(lines(c.before), fix.Options{Block: strings.Fields(c.block), Allow: strings.Fields(c.allow)})
		require.NoError(t, err)
		assert.Equal(t, lines(c.want), result.Body)
	}
	_, err := fix.File("", fix.Options{Block: []string{"googlebot-desktop"}})
	assert.ErrorContains(t, err, "no name of its own")
}

// repeated writes a part, with a new name for each "@", until the text has a size.
func repeated(part string, size int) string {
	var text strings.Builder
	for n := 0; text.Len() < size; n++ {
		text.WriteString(strings.ReplaceAll(lines(part), "@", fmt.Sprintf("x%c%c%c", 'a'+n%26, 'a'+n/26%26, 'a'+n/676%26)))
	}
	return text.String()
}

func BenchmarkFile(b *testing.B) {
	for name, part := range map[string]string{"clean": "Disallow: /@|", "broken": "Disallow：/@/|", "broken-groups": "UA：@|Disallow：/@||"} {
		for _, size := range []int{49 << 10, 490 << 10} {
			b.Run(fmt.Sprintf("%s/%dKiB", name, size>>10), func(b *testing.B) {
				body := lines("UA: *|Disallow:|") + repeated(part, size)
				for b.Loop() {
					_, err := fix.File(body, fix.Options{})
					require.NoError(b, err)
				}
			})
		}
	}
}

func TestThousandsOfBrokenGroupsAreCorrected(t *testing.T) {
	t.Parallel()
	halfWidth := strings.NewReplacer("：", ": ").Replace
	body := lines("UA：*|Disallow：/a||") + repeated("UA：@|Disallow：/||", 400<<10)
	result, err := fix.File(body, fix.Options{})
	require.NoError(t, err)
	assert.Equal(t, halfWidth(body), result.Body, "only the colons change")
}

func TestAmongManyBrokenGroupsEachRuleStillReachesOnlyItsOwnBot(t *testing.T) {
	t.Parallel()
	groups := repeated("UA：@|Disallow：/@||", 30<<10)
	body := lines("UA：Baiduspider|Disallow：/||UA：Slow|Crawl-delay：5||") + groups
	result, err := fix.File(body, fix.Options{})
	require.NoError(t, err)
	requireStartStaysOpen(t, body, result.Body)
	file := robots.Parse(result.Body)
	for name, want := range map[string]string{"baiduspider": "", "slow": "", "xaaa": "/xaaa", "xzza": "/xzza"} {
		var blocked string
		for _, rule := range file.Named(name).Rules() {
			blocked += rule.Value
		}
		assert.Equal(t, want, blocked, name)
	}
	require.Len(t, result.Left, 1)
	assert.Contains(t, result.Left[0].Fix.In(lang.English), "close the start page to baiduspider")
}
