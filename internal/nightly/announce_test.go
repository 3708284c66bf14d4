package nightly

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"botaudit/internal/sitetest"
)

type routes = sitetest.Routes

var (
	plain     = sitetest.Page("", "")
	noindex   = sitetest.Page(sitetest.Meta("noindex"), "")
	forbidden = sitetest.Status(http.StatusForbidden)
)

func linking(hrefs ...string) sitetest.Reply { return sitetest.Page("", sitetest.Links(hrefs...)) }

// night is a change of the site, and what must be announced after it.
type night struct {
	change routes
	want   []string
}

func after(change routes, want ...string) night { return night{change, want} }

var quiet night

// smallSite has a home page that links to /a and to a few pages that never change.
func smallSite() routes {
	return routes{"/": linking("/a", "/b", "/c", "/d"), "/a": plain, "/b": plain, "/c": plain, "/d": plain, "/robots.txt": disallow()}
}

func disallow(paths ...string) sitetest.Reply {
	text := "User-agent: *\nDisallow: /private/\n"
	for _, path := range paths {
		text += "Disallow: " + path + "\n"
	}
	return sitetest.Text(text)
}

func TestWhatNightsAnnounce(t *testing.T) {
	t.Parallel()
	const twoBots, threeBots = `bot = ["googlebot", "bingbot"]`, `bot = ["googlebot", "bingbot", "gptbot"]`
	forBing := func(reply, others http.Handler) http.Handler { return sitetest.ByAgent("bingbot", reply, others) }
	for name, c := range map[string]struct {
		keys   string
		site   routes
		nights []night
	}{
		"every loss of an indexable page, and its return": {nights: []night{
			after(routes{"/a": sitetest.Page(`<link rel="canonical" href="/b">`, "")}, "indexable to canonicalized /a"), quiet,
			after(routes{"/a": plain}, "canonicalized to indexable /a"),
			after(routes{"/a": sitetest.Redirect("/b")}, "indexable to redirected /a"),
			after(routes{"/c": nil}, "indexable to failing /c", "new broken-link /c"),
			after(routes{"/robots.txt": disallow("/d")}, "now blocks /d", "new blocked-but-linked /d"), quiet,
		}},
		"a linking page that is a soft 404 for a while": {site: routes{"/a": linking("/gone")}, nights: []night{
			after(routes{"/a": sitetest.SamePage("<title>Page not found</title>", "<h1>Page not found</h1>")}, "indexable to failing /a", "new soft-404 /a"), quiet,
			after(routes{"/a": linking("/gone")}, "failing to indexable /a", "fixed soft-404 /a"),
		}},
		"a noindex that arrives behind a refusal": {nights: []night{
			after(routes{"/a": forbidden}, "new auditor-refused /a"), quiet, quiet,
			after(routes{"/a": noindex}, "indexable to noindex /a", "fixed auditor-refused /a"), quiet,
		}},
		"a standing error on a page that goes missing for a while": {site: routes{"/a": noindex, "/sitemap.xml": sitetest.Sitemap("/a")}, nights: []night{
			after(routes{"/a": nil}, "new broken-link /a"), quiet, after(routes{"/a": noindex}, "fixed broken-link /a"),
			after(routes{"/sitemap.xml": sitetest.Sitemap("/b")}, "fixed noindex-in-sitemap /a"),
		}},
		"a standing error in a sitemap that goes missing for a while": {site: routes{"/a": noindex, "/sitemap.xml": sitetest.Sitemap("/a")}, nights: []night{
			after(routes{"/sitemap.xml": nil}), quiet, after(routes{"/sitemap.xml": sitetest.Sitemap("/a")}),
			after(routes{"/a": plain}, "fixed noindex-in-sitemap /a", "noindex to indexable /a"),
		}},
		"a broken link on a page that is blocked for a while": {site: routes{"/a": linking("/gone")}, nights: []night{
			after(routes{"/robots.txt": disallow("/a")}, "now blocks /a", "new blocked-but-linked /a"), quiet, quiet,
			after(routes{"/robots.txt": disallow()}, "used to block /a", "fixed blocked-but-linked /a"),
			after(routes{"/a": plain}, "fixed broken-link /gone"), quiet,
		}},
		"a site that goes nofollow": {site: routes{"/a": linking("/gone", "/private/1")}, nights: []night{
			after(routes{"/": sitetest.Page(sitetest.Meta("nofollow"), sitetest.Links("/a", "/b", "/c", "/d"))}), quiet, quiet,
			after(routes{"/": smallSite()["/"], "/a": linking("/private/1"), "/b": noindex}, "fixed broken-link /gone", "indexable to noindex /b"),
		}},
		"a rel=nofollow fixes a link to a blocked page, but not a broken one": {site: routes{"/a": linking("/gone", "/private/1")}, nights: []night{
			after(routes{"/a": sitetest.Page("", `<a rel="nofollow" href="/gone">1</a> <a rel="nofollow" href="/private/1">2</a>`)}, "fixed blocked-but-linked /private/1"),
		}},
		"a refused bot": {keys: twoBots, nights: []night{
			after(routes{"/a": forBing(forbidden, plain)}, "new bot-refused /a"), quiet,
			after(routes{"/robots.txt": sitetest.Text("User-agent: bingbot\nDisallow: /a\n")}, "now blocks /a", "new blocked-but-linked /a"),
			after(routes{"/robots.txt": disallow()}, "used to block /a", "fixed blocked-but-linked /a"),
			after(routes{"/a": forBing(plain, plain)}, "fixed bot-refused /a"), quiet,
		}},
		"a refused bot while the page is closed to all": {keys: twoBots, site: routes{"/a": forBing(forbidden, plain)}, nights: []night{
			after(routes{"/a": forbidden}, "new auditor-refused /a"),
			after(routes{"/a": forBing(forbidden, plain)}, "fixed auditor-refused /a"),
		}},
		"a training bot that is refused the whole site": {keys: threeBots, site: routes{"/a": linking("/gone")}, nights: []night{
			after(routes{"/": sitetest.ByAgent("GPTBot", forbidden, smallSite()["/"])}, "new bot-refused /"), quiet, quiet,
			after(routes{"/": smallSite()["/"]}, "fixed bot-refused /"), quiet,
		}},
		"a bot that is let in for the first time": {
			keys: twoBots, site: routes{"/a": linking("/gone"), "/": forBing(forbidden, smallSite()["/"])},
			nights: []night{after(routes{"/": smallSite()["/"]}, "fixed bot-refused /"), quiet},
		},
		"a bot that is refused robots.txt": {keys: twoBots, nights: []night{
			after(routes{"/robots.txt": forBing(forbidden, disallow())}, "new bot-refused /robots.txt"), quiet,
			after(routes{"/robots.txt": disallow()}, "fixed bot-refused /robots.txt"),
		}},
		"a bot that is served differently": {keys: twoBots, nights: []night{
			after(routes{"/a": forBing(noindex, plain)}, "new served-differently /a", "indexable to noindex /a"), quiet,
			after(routes{"/a": forBing(forbidden, plain)}, "new bot-refused /a"),
			after(routes{"/a": forBing(noindex, plain)}, "fixed bot-refused /a"),
			after(routes{"/a": plain}, "fixed served-differently /a", "noindex to indexable /a"), quiet,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNights(t, smallSite(), "keep = 1\n"+c.keys)
			n.Change(c.site)
			assert.Equal(t, []string{"baseline"}, n.next())
			for i, night := range c.nights {
				n.Change(night.change)
				assert.ElementsMatch(t, night.want, n.next(), "night %d", i+1)
			}
		})
	}
}

func TestARetriedNightKeepsTheLastKnownState(t *testing.T) {
	t.Parallel()
	n := newNights(t, smallSite(), "keep = 1")
	n.next()
	n.Change(routes{"/a": forbidden})
	n.runner.IdempotencyKey = "job"
	assert.Equal(t, []string{"new auditor-refused /a"}, n.next())
	assert.Empty(t, n.next())
	n.exec(`DELETE FROM botaudit_runs WHERE id = 1`)
	assert.Empty(t, n.next())

	n.runner.IdempotencyKey = "next job"
	n.Change(routes{"/a": noindex})
	assert.Contains(t, n.next(), "indexable to noindex /a")
}

func TestADamagedRunIsNoBaselineAndDoesNotStopTheNight(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]string{
		"missing batches":    `DELETE FROM botaudit_batches WHERE run = %d`,
		"unreadable batches": `UPDATE botaudit_batches SET data = x'00' WHERE run = %d`,
		"unreadable history": `INSERT OR REPLACE INTO botaudit_last_known VALUES (%d, x'00')`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNights(t, smallSite(), "")
			n.next()
			n.exec(fmt.Sprintf(damage, 1))
			assert.Equal(t, []string{"baseline"}, n.next())
			assert.Empty(t, n.next())
			n.exec(fmt.Sprintf(damage, 3))
			n.Change(routes{"/a": noindex})
			assert.Equal(t, []string{"indexable to noindex /a"}, n.next())
		})
	}
}

func TestAMaintenancePageFixesNothingAndHidesNothing(t *testing.T) {
	t.Parallel()
	open, closed := smallSite(), routes{}
	open["/sitemap.xml"], open["/a"], open["*"] = sitetest.Sitemap("/a", "/b", "/c", "/d"), noindex, nil
	for _, path := range []string{"/", "/a", "/b", "/c", "/d", "*"} {
		closed[path] = sitetest.SamePage("", "<h1>Back soon</h1>")
	}
	n := newNights(t, open, "keep = 1")
	n.next()
	n.Change(closed)
	assert.Equal(t, []string{"unauditable"}, n.next())
	assert.Empty(t, n.next())
	open["/b"] = sitetest.Redirect("/c")
	n.Change(open)
	assert.ElementsMatch(t, []string{"recovered", "indexable to redirected /b", "new redirect-in-sitemap /b"}, n.next())
}
