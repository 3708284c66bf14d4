package edit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/robots"
)

const body = "User-agent: *\nDisallow: /w/\n\nUser-agent: Googlebot\nUser-agent: GPTBot\nDisallow: /g/\n"

var listed = lang.New("a sitemap lists it", "站点地图列出了它").With()

func crawled() *edit.Site {
	why := []lang.Text{3: listed}
	return &edit.Site{
		Start: []string{"/en/"}, Paths: slices.All([]string{"/w/a", "/w/ab", "/s?q=1", "/shop/1"}),
		WhyNeeded: func(number int) lang.Text { return why[number] },
	}
}

func block(file *robots.File, name, pattern string) *edit.Edit {
	return edit.AddRules(file, file.Named(name).Groups, []string{name}, "Disallow: "+pattern)
}

func TestTheAdviceSaysWhatAnEditOpens(t *testing.T) {
	file := robots.Parse(body)
	e := edit.Insert(file, edit.AgentsNamed("*"), edit.Before, 2, "Allow: /w/a$")
	edit.Prove(file, crawled(), []*edit.Edit{e})
	assert.Equal(t, "Add above line 2:\nAllow: /w/a$\nIt opens URLs that match /w/a$ (1 crawled URL: /w/a) to every bot without a group of its own.", e.Advice().In(lang.English))
}

func TestAddedRulesBindOnlyTheBotsOfThePolicy(t *testing.T) {
	file := robots.Parse(body)
	e := block(file, "gptbot", "/s?")
	edit.Prove(file, crawled(), []*edit.Edit{e})
	require.True(t, e.Offered())
	assert.Equal(t, []edit.Flip{{Bots: []string{"gptbot"}, Patterns: []string{"/s?"}, Paths: []string{"/s?q=1"}}}, e.Effect.Flips)

	empty := robots.Parse("")
	assert.Equal(t, "User-agent: *\nDisallow: /s?\n", edit.Apply(empty, block(empty, "*", "/s?")))
}

func TestAHarmfulEditIsRefused(t *testing.T) {
	file := robots.Parse(body)
	for want, e := range map[string]*edit.Edit{
		"the start page to bingbot":            block(file, "*", "/en"),
		"/shop/1 to bingbot, and a sitemap":    block(file, "*", "/s"),
		"also change the rules for googlebot,": edit.Insert(file, edit.AgentsNamed("GPTBot"), edit.After, 6, "Disallow: /x"),
	} {
		edit.Prove(file, crawled(), []*edit.Edit{e})
		assert.False(t, e.Offered())
		assert.Contains(t, e.Advice().In(lang.English), want)
		assert.NotContains(t, e.Advice().In(lang.Chinese), "%!")
	}
}

func TestARuleThatMatchesNoURLClosesNothingWhenItGoes(t *testing.T) {
	effect := edit.Compare(robots.Parse(body+"Allow: /g/a b"), robots.Parse(body+"Allow: /g/a%20b"), nil)
	require.Len(t, effect.Flips, 1)
	assert.True(t, effect.Flips[0].Opens)
}

func TestEditsThatAreSafeOnlyApartAreNotBothOffered(t *testing.T) {
	file := robots.Parse("User-agen: *\nDisallop: /\n")
	var edits []*edit.Edit
	for i, text := range []string{"User-agent: *", "Disallow: /"} {
		edits = append(edits, &edit.Edit{File: file, For: edit.AgentsNamed("*"), Changes: []edit.Change{edit.Rewrite(file.Lines[i], text)}})
	}
	edit.Prove(file, nil, edits)
	assert.Equal(t, []bool{true, false}, []bool{edits[0].Offered(), edits[1].Offered()})
}

func TestInALargeFileNoEditHidesTheFaultOfAnother(t *testing.T) {
	file := robots.Parse("User-agent: *\nDisallow: /w/\n\nUser-agent: GPTBot\nUser-agent: CCBot\nDisallow: /g/\n" + strings.Repeat("# a long file\n", 20_000))
	add := func(line int, text string, agents ...string) *edit.Edit {
		return edit.Insert(file, edit.AgentsNamed(agents...), edit.After, line, text)
	}
	hitsOther, closesStart := add(6, "Disallow: /x", "GPTBot"), add(2, "Disallow: /", "*")
	edits := []*edit.Edit{hitsOther, closesStart, add(2, "Allow: /", "*")}
	for i := range 200 {
		edits = append(edits, add(6, fmt.Sprint("Disallow: /p", i), "GPTBot", "CCBot"))
	}
	edit.Prove(file, nil, edits)
	assert.Contains(t, hitsOther.Advice().In(lang.English), "also change the rules for ccbot")
	assert.True(t, closesStart.Dependent, "only the Allow makes it safe")
	for _, e := range edits[2:] {
		assert.True(t, e.Offered() && !e.Dependent)
	}
}
