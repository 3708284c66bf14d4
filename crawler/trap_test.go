package crawler

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/internal/graph"
	st "botaudit/internal/sitetest"
	"botaudit/site"
)

func param(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.FormValue(name))
	return n
}

// series formats each number below count.
func series(count int, href func(int) string) (hrefs []string) {
	for i := range count {
		hrefs = append(hrefs, href(i))
	}
	return hrefs
}

// choosing links to the page's URL with each other value of each parameter.
func choosing(values int, names ...string) func(*http.Request) st.Reply {
	return func(r *http.Request) st.Reply {
		var hrefs []string
		for _, name := range names {
			query := r.URL.Query()
			hrefs = append(hrefs, series(values, func(i int) string {
				query.Set(name, strconv.Itoa(i))
				return "?" + query.Encode()
			})...)
		}
		return linksTo(hrefs...)
	}
}

// choosingInPath is choosing for a site that writes /shop/name/value/name/value, in the order in which they were chosen.
func choosingInPath(values int, names ...string) func(*http.Request) st.Reply {
	return func(r *http.Request) st.Reply {
		var hrefs []string
		for _, name := range names {
			before, after, _ := strings.Cut("/shop"+strings.TrimPrefix(strings.TrimSuffix(r.URL.Path, "/"), "/shop")+"/", "/"+name+"/")
			_, after, _ = strings.Cut(after, "/")
			hrefs = append(hrefs, series(values, func(i int) string {
				return fmt.Sprintf("%s/%s/%d/%s", strings.TrimSuffix(before, "/"), name, i, after)
			})...)
		}
		return linksTo(hrefs...)
	}
}

// randomPairs links to 200 URLs of a space that has no end.
func randomPairs(*http.Request) st.Reply {
	return linksTo(series(200, func(int) string { return fmt.Sprintf("?view=list&from=%d&to=%d", rand.Int32(), rand.Int32()) })...)
}

// catalogue has 7,000 products, each of which links to those that next gives.
func catalogue(links int, next func(id, link int) int) func(*http.Request) st.Reply {
	return func(r *http.Request) st.Reply {
		return linksTo(series(links, func(link int) string {
			id := min(7000, next(param(r, "id"), link))
			return fmt.Sprintf("?cat=%d&id=%d", id%100, id)
		})...)
	}
}

func serveGenerated(t *testing.T, page func(*http.Request) st.Reply) *st.Site {
	return st.Serve(t, st.Routes{"/robots.txt": st.Text(""), "/sitemap.xml": st.Status(404), "*": generated(page)})
}

// requested lists the paths at which the first bot has an answer.
func (r result) requested() (paths []string) {
	for id := range r.IDs() {
		if r.Requested(id).Has(0) {
			paths = append(paths, site.Path(r.URL(id)))
		}
	}
	slices.Sort(paths)
	return paths
}

func (r result) trapped() (count int) {
	for id := range r.IDs() {
		if r.Skipped(id) == site.Trapped {
			count++
		}
	}
	return count
}

func TestFiltersAreNamedAndRealPagesAreNot(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		page func(*http.Request) st.Reply
		want string
	}{
		"two filters": {choosing(300, "color", "size"), "color size"},
		"six filters": {choosing(8, "a", "b", "c", "d", "e", "f"), "a b c d e f"},
		"a grid": {func(r *http.Request) st.Reply {
			x, y := param(r, "x"), param(r, "y")
			return linksTo(append(series(9, func(i int) string { return fmt.Sprintf("?x=%d&y=%d", x+i, y) }),
				series(9, func(i int) string { return fmt.Sprintf("?x=%d&y=%d", x, y+i) })...)...)
		}, "x y"},
		"a list of values": {func(r *http.Request) st.Reply {
			return linksTo(series(30, func(i int) string { return "?tags=" + strings.TrimPrefix(fmt.Sprint(r.FormValue("tags"), ",", i), ",") })...)
		}, "tags"},
		"switches that are only turned on": {func(r *http.Request) st.Reply {
			return linksTo(series(16, func(i int) string {
				query := r.URL.Query()
				query.Set(string(rune('a'+i)), "1")
				return "?" + query.Encode()
			})...)
		}, "a b c d e f g h i j k l m n o p"},
		"path segments": {func(r *http.Request) st.Reply {
			var color, size int
			_, _ = fmt.Sscanf(r.URL.Path, "/color-%d/size-%d/", &color, &size)
			return linksTo(append(series(200, func(i int) string { return fmt.Sprintf("/color-%d/size-%d/", i, size) }),
				series(200, func(i int) string { return fmt.Sprintf("/color-%d/size-%d/", color, i) })...)...)
		}, "/color- /size-"},
		"folders in any order": {choosingInPath(12, "farbe", "marke", "stoff"), "/farbe/ /marke/ /stoff/"},
		"folders with a second page": {func(r *http.Request) st.Reply {
			path := strings.TrimSuffix(r.URL.Path, "p2/")
			page := choosingInPath(12, "farbe", "marke", "stoff")(&http.Request{URL: &url.URL{Path: path}})
			page.Body += st.Links(path + "p2/")
			return page
		}, "/farbe/ /marke/ /stoff/"},
		"values without end": {randomPairs, "from to"},

		"a catalogue that is a tree": {catalogue(100, func(id, link int) int { return 100*id + link + 1 }), ""},
		"related products":           {catalogue(30, func(id, link int) int { return rand.New(rand.NewPCG(uint64(id), uint64(link))).IntN(7000) }), ""},
		"versions of a manual": {func(r *http.Request) st.Reply {
			var version, page int
			_, _ = fmt.Sscanf(r.URL.Path, "/docs/%d/guide/%d", &version, &page)
			return linksTo(append(series(75, func(i int) string { return fmt.Sprintf("/docs/%d/guide/%d", i, page) }),
				series(75, func(i int) string { return fmt.Sprintf("/docs/%d/guide/%d", version, i) })...)...)
		}, ""},
		"a small filter": {choosing(20, "color", "size"), ""},
		"versions of each page": {func(r *http.Request) st.Reply {
			id, version := param(r, "id"), param(r, "v")
			return linksTo(append(series(5, func(i int) string { return fmt.Sprintf("?id=%d&v=%d", id, i) }),
				series(20, func(i int) string { return fmt.Sprintf("?id=%d&v=%d", (20*id+i)%1400, version) })...)...)
		}, ""},
		"books and chapters": {func(r *http.Request) st.Reply {
			return linksTo(append(series(85, func(i int) string { return fmt.Sprintf("?book=%d&chapter=0", i) }),
				series(85, func(i int) string { return fmt.Sprintf("?book=%d&chapter=%d", param(r, "book"), i) })...)...)
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := run(t, serveGenerated(t, c.page).URL)
			assert.Empty(t, r.crawl.Stops)
			if c.want == "" {
				assert.Zero(t, r.trapped())
				return
			}
			require.Len(t, r.Traps(), 1)
			assert.Equal(t, c.want, strings.Join(r.Traps()[0].Parameters, " "))
			assert.Less(t, r.Len(), 100_000)
		})
	}
}

func TestAVastSpaceWithNoPageForMadeUpValuesIsNoTrap(t *testing.T) {
	t.Parallel()
	var madeUp atomic.Int32
	r := run(t, serveGenerated(t, func(r *http.Request) st.Reply {
		if param(r, "from") > math.MaxInt32 {
			madeUp.Add(1)
			return st.Status(http.StatusNotFound)
		}
		return randomPairs(r)
	}).URL, func(s *site.Settings, _ *Options) { s.MaxURLs = 210 })
	assert.NotZero(t, madeUp.Load())
	assert.Zero(t, r.trapped())
}

func TestAFilterStopsABotAtTheSameURLsInEachCrawl(t *testing.T) {
	t.Parallel()
	var interrupt atomic.Pointer[func()]
	filter := choosing(100, "color", "size")
	server := serveGenerated(t, func(r *http.Request) st.Reply {
		if count := interrupt.Load(); count != nil {
			(*count)()
		}
		return filter(r)
	})
	server.Change(st.Routes{"/robots.txt": st.Text("User-agent: bingbot\nDisallow: /*color=1\n")})
	alone := run(t, server.URL)
	require.NotZero(t, alone.trapped())
	assert.Equal(t, alone.requested(), run(t, server.URL, as("googlebot", "bingbot")).requested())

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var requests atomic.Int32
	interrupt.Store(new(func() {
		if requests.Add(1) == 40 {
			cancel()
		}
	}))
	crawl := site.NewCrawl(site.NewSettings(server.URL), time.Now())
	require.NoError(t, Run(ctx, crawl, Options{}))
	require.Contains(t, crawl.Stops, site.Interrupted)
	require.NoError(t, Run(t.Context(), crawl, Options{}))
	access, err := graph.NewAccess(crawl)
	require.NoError(t, err)
	assert.Equal(t, alone.requested(), result{Access: access}.requested())
}

func TestASessionIDIsToldByEvidence(t *testing.T) {
	t.Parallel()
	story := func(n int) string { return fmt.Sprintf("/story?sid=%032x", n) }
	stories := run(t, serveGenerated(t, func(r *http.Request) st.Reply {
		n, _ := strconv.ParseInt(r.FormValue("sid"), 16, 0)
		return linksTo(story(min(40, int(n)+1)), story(min(40, int(n)+2)))
	}).URL)
	assert.Len(t, stories.requested(), 41)
	assert.Zero(t, stories.trapped())

	for name, page := range map[string]func(*http.Request) st.Reply{
		"a new id on each request": func(*http.Request) st.Reply { return linksTo(story(rand.Int())) },
		"the same text under each id": func(r *http.Request) st.Reply {
			n, _ := strconv.ParseInt(r.FormValue("sid"), 16, 0)
			return st.SamePage("", `<a href="`+story(int(n)+1)+`">News</a>`)
		},
	} {
		r := run(t, serveGenerated(t, page).URL)
		assert.Len(t, r.requested(), 2, name)
		require.Len(t, r.Traps(), 1, name)
		assert.Equal(t, []string{"sid"}, r.Traps()[0].Parameters)
	}
}

func TestALongChainThatEndsIsCrawledToItsEnd(t *testing.T) {
	t.Parallel()
	const chapters = maxChain + 200
	r := run(t, serveGenerated(t, func(r *http.Request) st.Reply {
		if param(r, "n") > chapters {
			return st.Status(http.StatusNotFound)
		}
		return linksTo(fmt.Sprint("/?n=", min(chapters, param(r, "n")+1)))
	}).URL)
	assert.Len(t, r.requested(), chapters+1)
	assert.Zero(t, r.trapped())
}

func TestLinksThatOutrunTheRequestsEndTheCrawl(t *testing.T) {
	t.Parallel()
	r := run(t, serveGenerated(t, func(r *http.Request) st.Reply {
		return linksTo(numbered(fmt.Sprintf("/%x/", rand.Uint32()), 20_000)...)
	}).URL)
	assert.Contains(t, r.crawl.Stops, site.MaxKnownURLs)
	assert.Less(t, r.Len(), site.DefaultMaxURLs*5/4)
}
