package audit_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/internal/sitetest"
	"botaudit/site"
)

// offeredEdits returns the edits of the findings with one of the ids, or of all findings.
func offeredEdits(a *audit.Audit, ids ...string) (edits []*edit.Edit) {
	for _, f := range a.Findings {
		if f.Edit.Offered() && (ids == nil || slices.Contains(ids, f.Check.ID)) && !slices.Contains(edits, f.Edit) {
			edits = append(edits, f.Edit)
		}
	}
	return edits
}

func TestAdviceOpensNoMoreThanItMust(t *testing.T) {
	t.Parallel()
	const hidden = "noindex-behind-disallow"
	two := routes{"/": linking("/x/1", "/x/2"), "/x/1": noindex, "/x/2": noindex}
	scripts := headed(`<script src="/w/load.php?v=1"></script><script src="/w/js/a.js"></script><script src="/w/js/b.js"></script>`)
	for _, c := range []struct {
		name, id, before, after, says string // the files without their first line
		pages                         routes
		options                       []option
	}{
		{"a rule with nothing else below it", hidden, "Disallow: /x/\nDisallow: /y/\n", "Disallow: /y/\n", "Remove line 2", two, nil},
		{"pages and their feeds", hidden, "Disallow: /x/\nDisallow: /y/\n", "Disallow: /y/\n", "",
			routes{"/": linking("/x/1", "/x/2"), "*": headed(sitetest.Meta("noindex") + `<link rel="alternate" type="application/rss+xml" href="/x/feed/">`)}, nil},
		{"pages and their photos", hidden, "Disallow: /x/\n", "Allow: /x/1$\nAllow: /x/2$\nDisallow: /x/\n", "",
			routes{"/": linking("/x/1", "/x/2"), "*": sitetest.Page(sitetest.Meta("noindex"), `<img src="/x/me.jpg">`)}, nil},
		{"a group's last rule", hidden, "Disallow: /x/\nUser-agent: GPTBot\nDisallow: /\n", "Disallow:\nUser-agent: GPTBot\nDisallow: /\n", "empty Disallow", two, nil},
		{"a second rule", hidden, "Disallow: /x/\nDisallow: /*x/\n", "Disallow: /x/\nAllow: /x/1$\nAllow: /x/2$\nDisallow: /*x/\n", "Keep the noindex", two, nil},
		{"a page that could be listed", hidden, "Disallow: /x/\n", "Allow: /x/1$\nAllow: /x/2$\nDisallow: /x/\n", "Keep the noindex",
			routes{"/": linking("/x/1", "/x/2", "/x/3"), "/x/3": plain, "*": noindex}, nil},
		{"an accepted page", hidden, "Disallow: /x/\n", "Allow: /x/1$\nDisallow: /x/\n", "", two,
			with(func(s *site.Settings) {
				s.Accept = []site.Acceptance{{ID: hidden, URL: "/x/2", Reason: "known"}, {ID: "blocked-but-linked", Reason: "known"}}
			})},
		{"a folder of them", hidden, "Disallow: /x/\n", "Allow: /x/old/\nDisallow: /x/\n", "",
			routes{"/": linking(append(numbered("/x/old/", 30), "/x/3")...), "/x/3": plain, "*": noindex}, nil},
		{"too many", hidden, "Disallow: /x/\n", "Disallow: /x/\n", "Narrow line 2",
			routes{"/": linking(append(numbered("/x/", 30), "/x/open")...), "/x/open": plain, "*": noindex}, nil},
		{"an endless space", hidden, "Disallow: /?s=\n", "Allow: /?s=0$\nDisallow: /?s=\n", "Keep the rule", routes{"/": linking(numbered("/?s=", 3)...), "/?s=0": noindex, "/?s=1": noindex}, nil},
		{"a sitemap and a noindex", "blocked-in-sitemap", "Disallow: /a\nDisallow: /y/\n", "Disallow: /y/\n", "keep the noindex and take the URL out of the sitemap",
			routes{"/a": noindex, "/sitemap.xml": sitemap("/a")}, nil},
		{"a page that is gone", "blocked-but-linked", "Disallow: /a\n", "Disallow: /a\n", "The page is gone", routes{"/a": status(404)}, nil},
		{"a prefix", "blocked-but-linked", "Disallow: /ab\n", "Disallow: /ab/\nDisallow: /ab$\nDisallow: /ab?\n", "If only /ab", routes{"/": linking("/about"), "/about": plain}, nil},
		{"a bot that is not wanted", "blocked-but-linked", "Allow: /\nUser-agent: GPTBot\nDisallow: /a\n", "Allow: /\nUser-agent: GPTBot\nDisallow: /a\n", "Nothing", routes{"/a": noindex}, with(bots("gptbot"))},
		{"files beside pages", "blocked-resource", "Disallow: /w/\n", "Allow: /w/js/\nAllow: /w/load.php?\nDisallow: /w/\n", "", routes{"/": linking("/a", "/w/index.php?diff=1"), "/a": scripts}, nil},
		{"a canonical", "canonical-to-blocked", "Disallow: /x/\n", "Allow: /x/1$\nDisallow: /x/\n", "", routes{"/a": headed(canonical("/x/1")), "/x/1": plain}, nil},
		{"a canonical to a noindex", "canonical-to-blocked", "Disallow: /x/\n", "Disallow: /x/\n", "the target is noindex", routes{"/a": headed(canonical("/x/1")), "/x/1": noindex}, nil},
		{"a page that must stay out", "must-not-index-violated", "Disallow: /a\n", "Allow: /a$\nDisallow: /a\n", "only then", nil, with(mustNotIndex("/a"))},
		{"the whole site", "site-blocked", "Disallow: /\n", "Disallow:\n", "Unless this bot", nil, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := serve(t, c.pages)
			f.Change(routes{"/robots.txt": text(anyBot + c.before)})
			a := f.audit(append(c.options, probing)...)
			assert.Equal(t, anyBot+c.after, edit.Apply(a.Files[0].File, offeredEdits(a, c.id)...))
			finding := first(t, a, c.id)
			assert.Contains(t, finding.Fix(lang.English), c.says)
			assert.Equal(t, c.before != c.after, strings.Contains(finding.Fix(lang.English), "It opens"))
			assertWorded(t, a)
		})
	}
}

// All the edits of a report are made at once, and the run is judged again under the result.
func TestTheEditsOfAReportAgree(t *testing.T) {
	t.Parallel()
	rules := []string{"/x/", "/x/a", "/y/", "/y/deep/", "/*?", "/search/", "/z", "/*.html$"}
	paths := []string{"/x/a", "/x/b", "/x/ab", "/y/1.html", "/y/deep/1", "/y/deep/2", "/y/?sort=1", "/search/tea", "/z", "/zoo"}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		some := func(of []string) []string {
			return slices.DeleteFunc(slices.Clone(of), func(string) bool { return random.IntN(2) == 0 })
		}
		body := disallow(append(some(rules), "/unused/")...).Body + "\nUser-agent: bingbot\nDisallow: " + rules[random.IntN(len(rules))] + "\n"
		pages := routes{"/robots.txt": text(body), "/": linking(some(paths)...), "/sitemap.xml": sitemap(append(some(some(paths)), "/")...), "*": plain}
		for _, path := range some(paths) {
			pages[path] = noindex
		}
		a := serve(t, pages).audit(probing, bots("googlebot", "bingbot"))
		crawl := crawlOf(a)
		crawl.Settings.Draft = []byte(edit.Apply(a.Files[0].File, offeredEdits(a)...))
		context := fmt.Sprintf("seed %d\n%s\nbecame\n%s", seed, body, crawl.Settings.Draft)

		var leftOpen []string
		stood := map[audit.Key]bool{}
		for _, f := range a.Findings {
			stood[f.Key()] = stood[f.Key()] || f.Severity == audit.Error
			if f.Severity == audit.Error && !f.Edit.Offered() {
				leftOpen = append(leftOpen, f.URL)
			}
		}
		for _, f := range judge(t, crawl).Findings {
			if f.Severity == audit.Error && f.Rule != nil {
				require.True(t, stood[f.Key()] && slices.Contains(leftOpen, f.URL), "%s is left or new\n%s", brief(a, f), context)
			}
		}
	}
}

func TestARuleThatMustGiveWayIsNotCopiedToAnotherGroup(t *testing.T) {
	t.Parallel()
	a := serve(t, routes{
		"/robots.txt": text(anyBot + "Disallow: /old/\nDisallow: /de/\nDisallow: /?s=\n\nUser-agent: bingbot\nDisallow: /b/\n"),
		"/":           linking("/a", "/old/1", "/?s=tea"), "/a": headed(canonical("/de/a")), "/de/a": plain, "*": noindex,
	}).audit(probing)
	copied := first(t, a, "group-drops-wildcard-rules").Fix(lang.English)
	assert.Contains(t, copied, "Disallow: /?s=", "an endless space is best closed to all")
	assert.NotContains(t, copied, "/old/")
	assert.NotContains(t, copied, "/de/")
}

func TestAdviceNamesTheGeneratorsSetting(t *testing.T) {
	t.Parallel()
	madeWith := func(src string) sitetest.Reply {
		return headed(sitetest.Meta("noindex") + `<script src="` + src + `"></script>`)
	}
	for _, c := range []struct {
		id, want string
		pages    routes
	}{
		{"start-page-noindex", "Discourage search engines", routes{"/": madeWith("/wp-includes/js/a.js")}},
		{"start-page-noindex", "$wgDefaultRobotPolicy", routes{"/": madeWith("/w/load.php?lang=en&amp;modules=startup")}},
		{"start-page-noindex", "generateMetadata", routes{"/": madeWith("/_next/static/chunks/a.js")}},
		{"blocked-but-linked", "robots.txt.liquid", routes{"/robots.txt": text("# we use Shopify as our ecommerce platform\n" + anyBot + "Disallow: /a")}},
	} {
		assert.Contains(t, first(t, serve(t, c.pages).audit(), c.id).Fix(lang.English), c.want)
	}
	for name, page := range map[string]sitetest.Reply{
		"another site's script": madeWith("https://blog.example/wp-includes/js/a.js"),
		"a header":              headed(`<script src="/wp-includes/js/a.js"></script>`).With("X-Robots-Tag", "noindex"),
	} {
		assert.NotContains(t, first(t, serve(t, routes{"/": page}).audit(), "start-page-noindex").Fix(lang.English), "WordPress", name)
	}
}

func TestLettingABotInKeepsOtherBotsOut(t *testing.T) {
	t.Parallel()
	const shutOut = "User-agent: GPTBot\nDisallow: /\n"
	for name, c := range map[string]struct{ before, after, says string }{
		"a Crawl-delay joins two groups": {"User-agent: Googlebot\nCrawl-delay: 1\n\n" + shutOut, "User-agent: Googlebot\nCrawl-delay: 1\nDisallow:\n\n" + shutOut, "Add below line 2"},
		"the upper group is for all":     {"User-agent: *\nCrawl-delay: 1\n\n" + shutOut, "User-agent: *\nCrawl-delay: 1\nDisallow:\n\n" + shutOut, "Add below line 2"},
		"the upper group is empty":       {"User-agent: *\n\n" + shutOut, "User-agent: *\nDisallow:\n\n" + shutOut, "Add below line 1"},
		"a list of bots":                 {"User-agent: Googlebot\n" + shutOut, "", "a group of its own"},
		"the bot is in the lower group":  {"User-agent: GPTBot\nCrawl-delay: 1\n\nUser-agent: Googlebot\nDisallow: /\n", "", "a group of its own"},
		"a group of its own":             {shutOut + "User-agent: Googlebot\nDisallow: /\n", shutOut + "User-agent: Googlebot\nDisallow:\n", "let it in"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := serve(t, routes{"/robots.txt": text(c.before)}).audit(mustIndex("/"))
			assert.Equal(t, cmp.Or(c.after, c.before), edit.Apply(a.Files[0].File, offeredEdits(a, "site-blocked", "must-index-violated")...))
			assert.Contains(t, first(t, a, "site-blocked").Fix(lang.English), c.says)
			assertWorded(t, a)
		})
	}
}

func TestStagingIsNotToldToOpenItsRobotsFile(t *testing.T) {
	t.Parallel()
	closed, live := serve(t, routes{"/robots.txt": disallow("/")}), serve(t, nil)
	a := live.audit(func(s *site.Settings) { s.MapHosts = []string{live.URL + "=" + closed.URL} })
	assert.Contains(t, first(t, a, "site-blocked").Fix(lang.English), "keep the rule there")
	assert.Empty(t, offeredEdits(a))

	crawl := crawlOf(a)
	crawl.Settings.Draft = []byte(anyBot + "Disallow: /\n")
	assert.NotEmpty(t, offeredEdits(judge(t, crawl)), "a draft is what goes live")
}

func TestARuleMayGoIfAllTheBotsOfItsGroupShouldGetIn(t *testing.T) {
	t.Parallel()
	a := serve(t, routes{"/robots.txt": text("User-agent: Googlebot\nUser-agent: Bingbot\nDisallow: /\n")}).audit(bots("googlebot", "bingbot"))
	assert.Len(t, offeredEdits(a, "site-blocked"), 1)
}
