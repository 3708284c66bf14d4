package audit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/internal/sitetest"
)

func TestExplain(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{
		"/robots.txt":  text("User-agent: junk\n" + anyBot + "Allow: /x/\nDisallow: /x/old\nUser-agent: bingbot\nAllow: /x/"),
		"/":            linking("/b", "/a"),
		"/a":           linking("/x/old"),
		"/b":           linking("/x/old"),
		"/x/old":       noindex.With("X-Robots-Tag", "nosnippet"),
		"/sitemap.xml": sitemap("/listed"), "/listed": linking("/deep"), "/deep": plain,
	})
	a := f.audit(probing, bots("googlebot", "bingbot", "yandexbot"))

	explanations := a.Explain(f.URL+"/x/old", a.AllBots())
	require.Len(t, explanations, 2, "bots that fare alike share one")
	blocked, open := explanations[0], explanations[1]
	assert.Equal(t, []string{"googlebot", "yandexbot"}, a.BotNames(blocked.Bots))
	assert.Equal(t, audit.URLOnly, blocked.Index)
	assert.Equal(t, []int{2, 4, 3}, []int{blocked.GroupLine.Number, blocked.Rule.Number, blocked.Outranked[0].Number})
	assert.Equal(t, []string{"noindex", "nosnippet"}, blocked.Hidden)
	assert.Equal(t, []string{f.URL + "/", f.URL + "/a", f.URL + "/x/old"}, blocked.Path, "the first in alphabetical order")
	assert.Equal(t, "noindex-behind-disallow", blocked.Findings[0].Check.ID)
	assert.Equal(t, audit.Noindex, open.Index)
	assert.Equal(t, "X-Robots-Tag: nosnippet", open.Directives[1].Tag.String())
	assert.Equal(t, "noindex-page", open.Findings[0].Check.ID)

	assert.Equal(t, []string{f.URL + "/sitemap.xml", f.URL + "/listed", f.URL + "/deep"}, a.Explain(f.URL+"/deep", a.AllBots())[0].Path)

	unmet := a.Explain(f.URL+"/x/older", a.AllBots())
	assert.Equal(t, []audit.IndexState{audit.URLOnly, audit.Unknown}, []audit.IndexState{unmet[0].Index, unmet[1].Index})
	assert.Contains(t, unmet[1].Note.In(lang.English), "not checked")
	assert.Equal(t, audit.CrawlUnknown, a.Explain("https://other.example/", a.AllBots())[0].Crawl)
}

func TestExplainGivesTheRefreshTargetOfANoindexPage(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/a": headed(sitetest.Meta("noindex") + `<meta http-equiv="refresh" content="0; url=/">`)})
	a := f.audit()
	explanation := a.Explain(f.URL+"/a", a.AllBots())[0]
	assert.Equal(t, audit.Noindex, explanation.Index)
	assert.Equal(t, f.URL+"/", explanation.Target)
}

func TestWhatWasNotCheckedIsSaidAndNeverIndexable(t *testing.T) {
	t.Parallel()
	for note, c := range map[string]struct {
		pages   routes
		options []option
		want    audit.IndexState
	}{
		"1 blocked URL was not checked for a hidden noindex":     {routes{"/robots.txt": disallow("/a")}, nil, audit.URLOnly},
		"1 blocked URL was not checked, though the audit looked": {routes{"/robots.txt": disallow("/a"), "/a": status(403)}, with(probing), audit.URLOnly},
		"1 URL failed":                         {routes{"/a": status(501)}, nil, audit.Failing},
		"1 URL was refused":                    {routes{"/a": status(401)}, nil, audit.Unknown},
		"1 URL was left out":                   {nil, with(exclude("/a")), audit.Unknown},
		"Raise --max-urls":                     {nil, with(maxURLs(1)), audit.Unknown},
		"1 URL that no followed link leads to": {routes{"/": sitetest.Page("", nofollowToA)}, nil, audit.Unknown},
	} {
		t.Run(note, func(t *testing.T) {
			t.Parallel()
			f := serve(t, c.pages)
			a := f.audit(c.options...)
			assert.Contains(t, english(append(a.Gaps(), a.Unchecked()...)), note)
			assert.Equal(t, c.want, f.verdict(a, "/a", 0).Index)
			assert.Nil(t, f.verdict(a, "/a", 0).Hidden)
			assert.Equal(t, 1, a.Coverage().ByBot[0].Outcomes[audit.Indexable])
		})
	}
}
