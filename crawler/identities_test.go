package crawler

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "botaudit/internal/sitetest"
	"botaudit/site"
)

func sampling(size int) tweak {
	return func(s *site.Settings, _ *Options) { s.BotSample = site.BotSample{Given: true, Size: size} }
}

// askedAs lists the targets that were requested with a token in the User-Agent, in alphabetical order.
func askedAs(s *st.Site, token string) (targets []string) {
	for _, request := range s.Log() {
		if strings.Contains(request.Header.Get("User-Agent"), token) {
			targets = append(targets, request.Target)
		}
	}
	slices.Sort(targets)
	return targets
}

func browserRequests(s *st.Site) []st.Request {
	return slices.DeleteFunc(s.Log(), func(r st.Request) bool { return !r.IsBrowser() })
}

// sections is a site of 300 products, 3 news items, one help page and a PDF.
func sections(page func(path string) http.Handler) st.Routes {
	paths := slices.Concat(numbered("/shop/p", 300), numbered("/news/", 3), []string{"/help/faq", "/shop/terms.pdf"})
	routes := st.Routes{"/robots.txt": st.Text(""), "/": linksTo(paths...)}
	for _, path := range paths {
		routes[path] = page(path)
	}
	return routes
}

func (r result) borrowers() []string {
	return slices.Sorted(slices.Values(r.Run.BotNames(r.Borrowers)))
}

func TestANamedBotAsksForEverythingItself(t *testing.T) {
	t.Parallel()
	s := st.Serve(t, st.Routes{"/robots.txt": st.Text(""), "/sitemap.xml": st.Sitemap("/listed"), "/": linksTo("/a"), "/a": blank, "/listed": blank})
	r := run(t, s.URL, as("gptbot", "googlebot", "googlebot-news"))
	for _, token := range []string{"GPTBot", "Googlebot"} {
		assert.Equal(t, []string{"/", "/a", "/listed", "/robots.txt", "/sitemap.xml"}, askedAs(s, token), "bots with one User-Agent share a request")
	}
	fetches := r.crawl.Page(r.id("/a")).Fetches
	require.Len(t, fetches, 2)
	assert.Equal(t, fetches[0].Response, fetches[1].Response, "equal responses are kept once")
	assert.Len(t, r.crawl.Sitemaps, 1)
	assert.Len(t, r.crawl.Robots, 1)
}

func TestTheSampleCoversSmallSectionsAndIsTheSameEachNight(t *testing.T) {
	t.Parallel()
	s := st.Serve(t, sections(func(string) http.Handler { return blank }))
	r := run(t, s.URL, as("googlebot", "gptbot"), sampling(10))
	sample := askedAs(s, "GPTBot")
	assert.Len(t, sample, 12, "with robots.txt and the start page")
	assert.Subset(t, sample, []string{"/help/faq", "/shop/terms.pdf"})
	assert.True(t, slices.ContainsFunc(sample, func(path string) bool { return strings.HasPrefix(path, "/news/") }))
	assert.Equal(t, []string{"googlebot", "gptbot"}, r.borrowers())

	run(t, s.URL, as("gptbot", "googlebot"), sampling(10))
	assert.Equal(t, sample, distinct(askedAs(s, "GPTBot")))
}

func TestABotThatIsServedDifferentlyIsCrawledInFull(t *testing.T) {
	t.Parallel()
	menu := []string{"/", "/help/faq", "/news/0"}
	usual := linksTo(menu...)
	for name, other := range map[string]st.Reply{
		"a refusal": st.Status(403), "a redirect": st.Redirect("/"), "a header": usual.With("X-Robots-Tag", "noindex"),
		"a canonical": st.Page(`<link rel=canonical href=/>`, st.Links(menu...)), "a page without links": blank,
		"a link to more pages": linksTo(append(menu, "/mobile/")...), "a shorter menu": linksTo(menu[1:]...),
	} {
		// Googlebot goes first, so when it is the exception, it is the others that must not take its answers.
		for token, exception := range map[string]string{"ClaudeBot": "claudebot", "Googlebot": "googlebot"} {
			t.Run(name+" for "+exception, func(t *testing.T) {
				t.Parallel()
				s := st.Serve(t, sections(func(path string) http.Handler {
					if strings.HasPrefix(path, "/shop/p") {
						return st.ByAgent(token, other, usual)
					}
					return usual
				}))
				bots := []string{"bingbot", "claudebot", "googlebot", "gptbot"}
				r := run(t, s.URL, as(bots...), sampling(12))
				assert.Equal(t, slices.DeleteFunc(bots, func(bot string) bool { return bot == exception }), r.borrowers())
				assert.Subset(t, askedAs(s, token), append(numbered("/shop/p", 300), "/sitemap.xml"))
				assert.Less(t, len(askedAs(s, "GPTBot")), 30)
			})
		}
	}
}

func TestRandomLinksAndTokensAreNoDifference(t *testing.T) {
	t.Parallel()
	related := generated(func(*http.Request) st.Reply {
		return st.Page("", fmt.Sprint(rand.Uint64())+st.Links("/", "/help/faq", fmt.Sprint("/shop/p", rand.IntN(300)), fmt.Sprint("/shop/p", rand.IntN(300))))
	})
	r := run(t, st.Serve(t, sections(func(string) http.Handler { return related })).URL, as("bingbot", "gptbot", "claudebot"), sampling(40))
	assert.Len(t, r.borrowers(), 3)
}

func TestASampledBotFetchesWhatTheOthersMayNot(t *testing.T) {
	t.Parallel()
	routes := sections(func(string) http.Handler { return blank })
	routes["/robots.txt"] = st.Text("User-agent: Googlebot\nDisallow: /shop/")
	s := st.Serve(t, routes)
	run(t, s.URL, as("googlebot", "gptbot"), sampling(5))
	assert.Subset(t, askedAs(s, "GPTBot"), numbered("/shop/p", 300))
	assert.NotContains(t, strings.Join(askedAs(s, "Googlebot"), " "), "/shop/")
}

func TestABrowserAsksAFewTimesAndCarriesNothingOn(t *testing.T) {
	t.Parallel()
	routes := sections(func(string) http.Handler { return st.ByAgent("Googlebot", st.Status(403), linksTo("/for-browsers")) })
	routes["/news/0"] = st.Status(429)
	s := st.Serve(t, routes)
	run(t, s.URL)
	asks := browserRequests(s)
	assert.Len(t, asks, maxBrowserAsks)
	assert.NotContains(t, strings.ToLower(asks[0].Header.Get("User-Agent")), "bot")
	assert.Empty(t, s.Requests("/for-browsers"))

	throttled := st.Serve(t, st.Routes{"/": linksTo("/a"), "/a": st.Status(429)})
	run(t, throttled.URL)
	assert.Empty(t, browserRequests(throttled))
}

func TestAPageThatFailedIsTriedAgainAtTheEnd(t *testing.T) {
	t.Parallel()
	var tries atomic.Int32
	s := st.Serve(t, st.Routes{"/": linksTo("/a"), "/b": blank, "/a": generated(func(*http.Request) st.Reply {
		if tries.Add(1) <= maxTries {
			return st.Status(503)
		}
		return linksTo("/b")
	})})
	r := run(t, s.URL)
	assert.True(t, r.page("/a").HasContent())
	assert.True(t, r.page("/b").HasContent(), "its links are followed")
}

func TestOnlyTheBotsSentToAnotherHostCrawlIt(t *testing.T) {
	t.Parallel()
	mobile := st.Serve(t, st.Routes{"/": linksTo("/m"), "/m": blank})
	s := st.Serve(t, st.Routes{"/": st.ByAgent("Mobile", st.Redirect(mobile.URL), linksTo(mobile.URL+"/m"))})
	run(t, s.URL, as("gptbot", "googlebot"))
	assert.Contains(t, askedAs(mobile, "Googlebot"), "/m")
	assert.Empty(t, askedAs(mobile, "GPTBot"))
}

// countingRenderer loads one script, and leaves each page as it is.
type countingRenderer struct{ pages atomic.Int32 }

func (c *countingRenderer) Render(ctx context.Context, job site.RenderJob) (site.Rendering, error) {
	c.pages.Add(1)
	_, _ = job.Load(ctx, job.URL+"app.js", nil)
	return site.Rendering{HTML: job.Document.Body}, nil
}

func TestEqualBodiesAreRenderedOnceUnlessTheRulesDiffer(t *testing.T) {
	t.Parallel()
	for rules, want := range map[string]int32{"User-agent: bingbot\nDisallow: /other": 1, "User-agent: bingbot\nDisallow: /app.js": 2} {
		renderer := &countingRenderer{}
		s := st.Serve(t, st.Routes{"/robots.txt": st.Text(rules), "/": st.Page(`<script src=app.js></script>`, ""), "/app.js": st.Text("")})
		run(t, s.URL, as("gptbot", "bingbot", "googlebot", "applebot"), func(s *site.Settings, o *Options) { s.Render, o.Renderer = true, renderer })
		assert.Equal(t, want, renderer.pages.Load(), rules)
	}
}

func TestAResumedRunKeepsItsSitemapsAndReadsRobotsAgain(t *testing.T) {
	t.Parallel()
	routes := st.Routes{
		"/robots.txt": st.Text("Sitemap: {origin}/index.xml"), "/pages.xml": st.Sitemap("/a", "/b", "/c"), "*": blank,
		"/index.xml": st.Text(`<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><sitemap><loc>{origin}/pages.xml</loc></sitemap></sitemapindex>`),
	}
	s := st.Serve(t, maps.Clone(routes))
	r := run(t, s.URL, func(s *site.Settings, _ *Options) { s.MaxURLs = 2 })
	s.Change(st.Routes{"/index.xml": st.Status(501), "/pages.xml": st.Status(501), "/robots.txt": st.Text("User-agent: *\nDisallow: /c\nSitemap: {origin}/index.xml")})
	r.crawl.Settings.MaxURLs = 100
	require.NoError(t, Run(t.Context(), r.crawl, Options{}))
	assert.Len(t, s.Requests("/b"), 1)
	assert.Empty(t, s.Requests("/c"))
	for _, sitemap := range r.crawl.Sitemaps {
		assert.Equal(t, site.SitemapOK, sitemap.Problem, sitemap.URL)
	}
}
