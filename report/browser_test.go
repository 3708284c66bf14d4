package report

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit/lang"
	"botaudit/site"
)

func TestTheTableInABrowser(t *testing.T) {
	browser := startBrowser(t)

	t.Run("every number opens that many rows", func(t *testing.T) {
		documents := busyDocuments(t, Options{})
		documents["inspection"] = auditOf(t, inspectedShop(), Options{})
		for name, d := range documents {
			r := read(t, browser, d)
			opened := evaluate[[][3]string](r, `[...document.querySelectorAll("a[data-count]")].map(a => {
				a.click();
				return [a.textContent, a.dataset.count, document.querySelector(".range").textContent];
			})`)
			require.NotEmpty(t, opened, name)
			for _, link := range opened {
				assert.Regexp(t, `\b`+link[1]+`\b|whole site`, link[0], name)
				assert.Regexp(t, `^1–\d+ of `+link[1]+`$`, link[2], "%s: %s", name, link[0])
			}
		}
		changes := slices.Concat(viewOf(t, documents["diff"], Changes), viewOf(t, documents["diff"], Flips))
		assert.Regexp(t, fmt.Sprintf(" of %d$", distinct(changes, nil, "url")), read(t, browser, documents["diff"]).count())
		d := documents["audit"]
		assert.Equal(t, fmt.Sprint("1–50 of ", d.audit.Coverage().URLs), read(t, browser, d).count())
	})

	t.Run("search", func(t *testing.T) {
		r := read(t, browser, auditOf(t, shop(), Options{}))
		assert.Equal(t, []string{"/", "/about", "/old/prices", "/old/sale", "/products/绿茶", "/thanks"}, r.urls())
		for query, want := range map[string][]string{
			"OLD/S": {"/old/sale"}, "%e7%bb": {"/products/绿茶"}, home + "/a": {"/about"}, "shop.example/about#team": {"/about"},
			"http://www.shop.example/thanks": {"/thanks"}, "/about#team": {"/about"}, "other.example/about": {}, "shop": {}, "nowhere": {},
			"blocked": {"/old/prices", "/old/sale", "/products/绿茶"}, "line 6": {"/products/绿茶"}, "never seen": {"/old/sale"}, "prices blocked": {"/old/prices"},
		} {
			r.run(`document.querySelector("#active .reset")?.click()`)
			r.press("#q", query)
			assert.Equal(t, want, r.urls(), query)
		}
	})

	t.Run("one bot, the legend, and filters that show", func(t *testing.T) {
		r := read(t, browser, auditOf(t, shop(), Options{}))
		assert.Equal(t, []string{"googlebot, bingbot", "gptbot"}, r.texts("th.bot button"))
		r.press("#outcome", kb.End)
		assert.Equal(t, []string{"/old/prices", "/old/sale", "/products/绿茶"}, r.urls(), "where the bots differ")
		r.press(`figure:last-of-type a[href*="url-only"]`, kb.Enter)
		assert.Equal(t, []string{"/products/绿茶"}, r.urls())
		assert.Equal(t, []string{"gptbot"}, r.texts("th.bot button"))
		assert.Equal(t, []string{"Bot: gptbot", "Outcome: blocked"}, r.texts("#active .filter"))
		assert.True(t, r.onScreen(`document.querySelector("#active")`) && r.onScreen("document.activeElement"))
		r.press("#active .filter", kb.Enter)
		assert.Len(t, r.urls(), 3)
		assert.Equal(t, "Outcome: blocked", evaluate[string](r, "document.activeElement.textContent"))
	})

	t.Run("a list narrows to one bot", func(t *testing.T) {
		d := auditOf(t, busyShop(), Options{})
		for address, want := range map[string]bool{
			"list=error&bot=googlebot": true, "list=error&bot=bingbot": true, "list=error&bot=gptbot": false,
		} {
			assert.Equal(t, want, slices.Contains(read(t, browser, d, "#urls?"+address).urls(), "/choosy"), address)
		}
		assert.Equal(t, "No URL matches.", read(t, browser, d, "#urls?list=line-2&bot=baiduspider").count())
	})

	t.Run("the address holds filters, sort and page", func(t *testing.T) {
		d := auditOf(t, largeShop(5000, 1), Options{})
		r := read(t, browser, d)
		r.press("#q", "private")
		r.press(`[data-sort="url"] button`, kb.Enter)
		assert.Equal(t, "/s0/private/item-004990", r.urls()[0])
		r.press("#pager .next", kb.Enter+kb.Enter)
		assert.Equal(t, "101–150 of 500", r.count())
		address, rows := evaluate[string](r, "location.hash"), r.urls()
		assert.Equal(t, "#urls?q=private&sort=-url&page=3", address)

		colleague := read(t, browser, d, address)
		assert.Equal(t, rows, colleague.urls())
		assert.True(t, colleague.onScreen(`document.querySelector("#pager")`))

		r.run("window.isOld = true; location.reload()")
		r.waitUntil(`!window.isOld && document.querySelector(".range").textContent === "101–150 of 500" && document.querySelector("#q").value === "private"`)
		r.run("history.back()")
		r.waitUntil(`document.querySelector(".range").textContent === "51–100 of 500"`)
		r.run("history.go(-3)") // a page, the sort, and the whole search
		r.waitUntil(`document.querySelector(".range").textContent === "1–50 of 5,000" && document.querySelector("#q").value === ""`)
	})

	t.Run("the focus stays in view", func(t *testing.T) {
		r := read(t, browser, auditOf(t, largeShop(500, 1), Options{}))
		r.press("#lower-pager .next", kb.Enter+kb.Enter)
		assert.Equal(t, "101–150 of 500", r.count())
		assert.True(t, r.onScreen("document.activeElement") && r.onScreen(`document.querySelector("#table tbody tr")`))
		r.press("th.bot button", kb.Enter+" ")
		assert.Equal(t, []string{"googlebot"}, r.texts(`[aria-sort="descending"] button`))
		assert.True(t, r.onScreen("document.activeElement"))
	})

	t.Run("a finding on another site has a row", func(t *testing.T) {
		crawl := cleanShop()
		entry := site.Link{To: crawl.AddURL([]byte("https://other.example/page"))}
		crawl.Record(site.Batch{Sitemaps: []site.Sitemap{{URL: home + "/sitemap.xml", For: crawl.AllBots(), AskedBy: crawl.AllBots(), Entries: site.NewLinks([]site.Link{entry})}}})
		r := read(t, browser, auditOf(t, crawl, Options{}))
		assert.Equal(t, []string{"/", "/about"}, r.urls())
		r.press(".card .foot a", kb.Enter)
		assert.Equal(t, []string{"https://other.example/page"}, r.urls())
	})

	t.Run("a cut file has the findings, and gives each list's true length", func(t *testing.T) {
		d := auditOf(t, largeShop(20_000, 1), Options{})
		d.pageLimit = 1_000_000
		r := read(t, browser, d)
		r.press("#task-1 .foot a", kb.Enter)
		assert.Equal(t, "1–50 of 500", r.count())
		r.press(`.legend a[href*="indexable"]`, kb.Enter)
		assert.Regexp(t, `^1–50 of [\d,]+ in this file; 17,500 in all$`, r.count())
	})
}

func TestAStoryInABrowser(t *testing.T) {
	browser := startBrowser(t)

	t.Run("every page that links to a broken URL", func(t *testing.T) {
		r := read(t, browser, auditOf(t, busyShop(), Options{}))
		r.press(`.samples a[href$="gone"]`, kb.Enter)
		assert.Equal(t, []string{"Problems", "Pages that link to it (61)", "What each bot was served", "Visits in the access logs"}, r.texts("#story h3"))
		r.press("#story-body button", kb.Enter)
		assert.Len(t, r.texts(".referrers li"), 61)
		assert.Equal(t, "/“Gone”", r.texts(".referrers li")[0])
		assert.Contains(t, r.texts("#story dd"), "1 in the logs:\n2026-03-01 00:30 UTC, HTTP 404, not verified")

		r.press(".referrers a", kb.Enter)
		assert.Equal(t, []string{"/"}, r.texts("#story-url"))
		r.run("history.back()")
		r.waitUntil(`document.querySelector("#story-url").textContent === "/gone"`)
		r.do(chromedp.KeyEvent(kb.Escape))
		r.waitUntil(`!document.querySelector("#story").open && !location.hash.includes("url=") && document.activeElement.textContent === "/gone"`)
	})

	t.Run("the title, the rule, each tag and each bot", func(t *testing.T) {
		r := read(t, browser, auditOf(t, busyShop(), Options{}), "#urls?url=/choosy")
		assert.Equal(t, []string{"Title of /choosy"}, r.texts(".page-title"))
		assert.Equal(t, []string{"googlebot", "bingbot", "baiduspider", "gptbot, claudebot, ccbot, perplexitybot"}, r.texts(".served b"))
		assert.Equal(t, []string{"noindex", "noindex", "indexable", "indexable"}, r.texts(".served .outcome"))
		assert.Contains(t, r.texts(".served dd"), `<meta name="googlebot" content="noindex">`+"\nX-Robots-Tag: bingbot: none")

		r.run(`location.hash = "#urls?url=/old/sale"`)
		r.waitUntil(`document.querySelector("#story-url").textContent === "/old/sale"`)
		assert.Subset(t, r.texts(".served dd"), []string{"line 2: Disallow: /old/", `<meta name="robots" content="noindex">`})
	})

	t.Run("text from the site and the address is inert", func(t *testing.T) {
		hostile := url.QueryEscape(markup)
		r := read(t, browser, auditOf(t, hostileShop(), Options{Title: markup, Logo: []byte(svgLogo)}),
			"#"+hostile+"?q="+hostile+"&list="+hostile+"&bot=__proto__&outcome="+hostile+"&sort=constructor&page=-1e9&url="+hostile)
		assert.Equal(t, []string{markup}, r.texts("#story-url"))
		assert.Contains(t, r.texts("#active .filter"), "Search: "+markup)
		assert.Equal(t, "No URL matches.", r.count())
		r.press("#close", kb.Enter)
		r.press("#active .reset", kb.Enter)
		stories := evaluate[string](r, `[...document.querySelectorAll("#table a")].map(a => (a.click(), document.querySelector("#story").textContent)).join()`)
		assert.Contains(t, stories, markup)
		assert.NotContains(t, stories, "\u202e")
		r.run(`dispatchEvent(new Event("beforeprint"))`)
		assert.Equal(t, []string{markup}, r.texts("h1"))
		assert.Len(t, r.texts("img"), 1)
		assert.True(t, evaluate[bool](r, `window.ran === undefined && document.images[0].naturalWidth === 9`))
	})
}

func TestEachMediumInABrowser(t *testing.T) {
	browser := startBrowser(t)
	chinese := Options{Lang: lang.Chinese}

	t.Run("every kind fits a phone", func(t *testing.T) {
		documents := busyDocuments(t, chinese)
		documents["lint"], documents["hostile"] = lintOf(t, markup, chinese), auditOf(t, hostileShop(), Options{})
		for name, d := range documents {
			r := read(t, browser, d)
			r.do(chromedp.EmulateViewport(360, 700))
			assert.LessOrEqual(t, evaluate[int](r, "document.documentElement.scrollWidth"), 360, name)
			assert.Empty(t, evaluate[[]string](r, `[...document.querySelectorAll('a[href^="#"]')].map(a => a.hash.split("?")[0]).filter(id => id !== "#" && !document.querySelector(id))`), name)
		}
	})

	t.Run("a phone shows the first fix at once, and outcomes beside their URL", func(t *testing.T) {
		for _, options := range []Options{{}, chinese} {
			r := read(t, browser, auditOf(t, busyShop(), options))
			r.do(chromedp.EmulateViewport(375, 667))
			assert.True(t, r.onScreen(`document.querySelector("#task-1 .rule")`) && r.onScreen(`document.querySelector("#task-1 .lead")`))
			assert.True(t, evaluate[bool](r, `[...document.querySelectorAll("#table tbody tr")].every(row => {
				const [url, ...bots] = [...row.querySelectorAll(".url, .bot")].map(cell => cell.getBoundingClientRect());
				return bots[0].top === url.top && bots.every(bot => bot.left >= url.right && bot.right <= innerWidth);
			})`))
		}
	})

	t.Run("dark and high contrast", func(t *testing.T) {
		r := read(t, browser, auditOf(t, shop(), Options{}))
		r.emulate("", &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "dark"})
		assert.Equal(t, "rgb(20, 25, 31)", r.style("body", "background-color"))
		r.emulate("print", &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "dark"})
		assert.Equal(t, "rgb(255, 255, 255)", r.style("body", "background-color"))
		r.emulate("", &emulation.MediaFeature{Name: "forced-colors", Value: "active"})
		for _, outcome := range []string{".is-indexable", ".is-noindex", ".is-url-only"} {
			assert.Equal(t, r.style("rect"+outcome, "fill"), r.style(".legend "+outcome, "background-color"))
		}
	})

	t.Run("print", func(t *testing.T) {
		r := read(t, browser, auditOf(t, largeShop(2400, 1), Options{}))
		r.emulate("print")
		r.run(`dispatchEvent(new Event("beforeprint"))`)
		assert.Len(t, r.texts("#task-1 .samples li"), 60)
		assert.Empty(t, r.texts("#task-1 .cut"))
		assert.Equal(t, []string{"This list shows 100 of 180. The XLSX and CSV reports have them all."}, r.texts("#task-2 .cut"))
		assert.Contains(t, r.count(), "This list shows 200 of 2,400.")
		assert.Empty(t, r.texts("details:not([open])"))
		assert.Equal(t, []string{"table-header-group", "none", "inline"},
			[]string{r.style("#table thead", "display"), r.style("#table th button", "display"), r.style("#table th .printed", "display")},
			"a button is blank where the heading repeats")
		r.run(`dispatchEvent(new Event("afterprint"))`)
		assert.Len(t, r.texts("#task-1 .samples li"), maxExamples+1)
		assert.Equal(t, "1–50 of 2,400", r.count())
	})
}

// inspectedShop is an inspection of a list that names one URL twice.
func inspectedShop() *site.Crawl {
	c := shop()
	c.Settings.Inspection = true
	var batch site.Batch
	for _, path := range []string{"/thanks", "/old/sale", "/about", "/old/sale"} {
		id := c.AddURL([]byte(home + path))
		batch.Starts, batch.List = append(batch.Starts, id), append(batch.List, site.ListEntry{URL: id})
	}
	c.Record(batch)
	return c
}
