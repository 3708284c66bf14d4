package lang_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	_ "botaudit/audit"
	"botaudit/audit/lang"
	_ "botaudit/internal/nightly"
	_ "botaudit/report"
)

var (
	verb = regexp.MustCompile(`%(?:\[(\d+)\])?([-+# 0-9.]*[^-+# 0-9.]?)`)
	word = regexp.MustCompile(`\pL`)
	han  = regexp.MustCompile(`\p{Han}`)
	// Flags and commands are typed the same in both languages.
	typed = regexp.MustCompile("--[a-z-]+|`[^`]+`")
	// An audit cannot know what an engine has done; only Search Console's own labels say so.
	claim = regexp.MustCompile(`(?i)\b(is|are|was|were|will be|gets?) (not )?indexed|已被?收录|将被收录`)
)

// verbs returns the verb that a format applies to each argument, by its number.
func verbs(format string) map[int]string {
	byArgument, next := map[int]string{}, 1
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[2] == "%" {
			continue
		}
		if number, err := strconv.Atoi(match[1]); err == nil {
			next = number
		}
		byArgument[next] = match[2]
		next++
	}
	return byArgument
}

func TestEachPhraseIsTranslated(t *testing.T) {
	require.Greater(t, len(lang.Phrases()), 300, "the phrases of the imported packages")
	for _, p := range lang.Phrases() {
		assert.NotEmpty(t, p.English, p.Chinese)
		// A phrase such as "%s（%s）" has no words to translate.
		if word.MatchString(verb.ReplaceAllString(p.Chinese, "")) {
			assert.Regexp(t, han, p.Chinese, p.English)
		}
		assert.NotEmpty(t, p.Chinese, p.English)
		assert.ElementsMatch(t, distinct(typed.FindAllString(worded(p, lang.English), -1)), distinct(typed.FindAllString(worded(p, lang.Chinese), -1)), p.English)
		assert.NotRegexp(t, claim, p.English+p.EnglishOne+p.Chinese)
	}
}

func distinct(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

func TestEachPhraseTakesTheSameArgumentsInBothLanguages(t *testing.T) {
	for _, p := range lang.Phrases() {
		want := verbs(p.English)
		assert.Equal(t, want, verbs(p.Chinese), p.English)
		if p.EnglishOne != "" {
			assert.Equal(t, want, verbs(p.EnglishOne), p.English)
		}
		assert.NotContains(t, worded(p, lang.English)+worded(p, lang.Chinese), "%!")
	}
}

var (
	pages   = lang.Counted("%d page", "%d pages", "%d 个网页")
	checked = lang.New("Checked %s.", "已检查 %s。")
)

func TestWording(t *testing.T) {
	assert.Equal(t, "Checked 1 page.", checked.In("", pages.With(1)))
	assert.Equal(t, "Checked 4,212 pages.", checked.With(pages.With(4212)).In(lang.English))
	assert.Equal(t, "已检查 1 个网页。", checked.In(lang.Chinese, pages.With(1)))
	assert.Empty(t, lang.Text{}.In(lang.English))
}

func TestEqual(t *testing.T) {
	assert.True(t, checked.With(pages.With(1)).Equal(checked.With(pages.With(1))))
	assert.False(t, checked.With(pages.With(1)).Equal(checked.With(pages.With(2))))
	assert.False(t, checked.With(1).Equal(pages.With(1)))
	assert.False(t, checked.With().Equal(lang.Text{}))
}

func TestParse(t *testing.T) {
	for code, want := range map[string]lang.Language{"en": lang.English, "zh_CN": lang.Chinese, "ZH-Hans": lang.Chinese} {
		got, err := lang.Parse(code)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := lang.Parse("fr")
	assert.ErrorContains(t, err, "use en or zh")
}

var (
	sentence = lang.New("Scripts were not run.", "未执行脚本。").Hint("Add --render.", "请加上 --render。")
	clause   = lang.New("not checked", "未检查").Hint("--render checks it", "可用 --render 检查")
)

func TestAHintIsForTheTerminalAlone(t *testing.T) {
	assert.Equal(t, "Scripts were not run. Add --render.", sentence.In(lang.English))
	assert.Equal(t, "未执行脚本。请加上 --render。", sentence.In(lang.Chinese))
	assert.Equal(t, "Checked not checked; --render checks it.", checked.In(lang.English, clause.With()))
	assert.Equal(t, "未检查；可用 --render 检查", clause.In(lang.Chinese))
	assert.Equal(t, "Checked not checked.", checked.In(lang.English.ForClients(), clause.With()))
	assert.Equal(t, "Checked a.log.", checked.In(lang.English, lang.HintOf("a.log", "a.log")))
	assert.Equal(t, "Checked .", checked.In(lang.English.ForClients(), lang.HintOf("a.log", "a.log")))
	assert.Equal(t, "未执行脚本。", sentence.In(lang.Chinese.ForClients().ForClients()))
}

// worded words a phrase with 1 for each number.
func worded(p *lang.Phrase, l lang.Language) string {
	want := verbs(p.English)
	args := make([]any, len(want))
	for i := range args {
		switch format := want[i+1]; {
		case strings.HasSuffix(format, "d"):
			args[i] = 1
		case strings.HasSuffix(format, "f"):
			args[i] = 1.0
		default:
			args[i] = "text"
		}
	}
	return p.In(l, args...)
}

func TestAClientIsNeverToldOfFlagsOrCommands(t *testing.T) {
	forOperators := regexp.MustCompile(`--[a-z]|botaudit [a-z]|(?i:accept the finding|exit code)|标记为已接受|退出码`)
	for _, p := range lang.Phrases() {
		for _, l := range []lang.Language{lang.English, lang.Chinese} {
			assert.NotRegexp(t, forOperators, worded(p, l.ForClients())+p.EnglishOne, "move that part into a Hint")
		}
	}
}

func TestOneOfAThingIsSingular(t *testing.T) {
	plural := regexp.MustCompile(`\b1 (more |blocked |crawled |listed )?(URLs|pages|lines|files|hits|visits|tasks|findings|errors|warnings|requests|days|rules|links|redirects)\b`)
	for _, p := range lang.Phrases() {
		assert.NotRegexp(t, plural, worded(p, lang.English), "declare it with Counted")
	}
}
