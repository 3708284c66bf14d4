package crawler

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/internal/sitetest"
	"botaudit/internal/weburl"
	"botaudit/site"
)

func recordCrawl(t *testing.T, settings site.Settings) *site.Crawl {
	crawl := site.NewCrawl(settings, time.Now())
	require.NoError(t, Run(t.Context(), crawl, Options{}))
	return crawl
}

func recordedAt(t *testing.T, crawl *site.Crawl, url string) site.Response {
	fetches := slices.Collect(crawl.Fetches(crawl.Find(url)))
	require.Len(t, fetches, 1, url)
	return crawl.Response(fetches[0].Response)
}

func clientFor(t *testing.T, settings site.Settings, options Options) *client {
	c, err := newClient(settings, options.withDefaults())
	require.NoError(t, err)
	t.Cleanup(c.close)
	return c
}

// compressedReply takes the name of a Content-Encoding, or "raw" for deflate without its wrapper.
func compressedReply(coding, text string) sitetest.Reply {
	var packed bytes.Buffer
	var w io.WriteCloser
	switch coding {
	case "gzip", "x-gzip":
		w = gzip.NewWriter(&packed)
	case "deflate":
		w = zlib.NewWriter(&packed)
	case "raw":
		w, _ = flate.NewWriter(&packed, flate.BestSpeed)
	case "br":
		w = brotli.NewWriter(&packed)
	case "zstd":
		w, _ = zstd.NewWriter(&packed)
	}
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return sitetest.Reply{Body: packed.String(), Header: http.Header{
		"Content-Type": {"text/html"}, "Content-Encoding": {strings.Replace(coding, "raw", "deflate", 1)},
	}}
}

var testedCodings = []string{"gzip", "x-gzip", "deflate", "raw", "br", "zstd"}

func TestCompressedPagesRobotsAndSitemapsAreRead(t *testing.T) {
	for _, coding := range testedCodings {
		server := sitetest.Serve(t, sitetest.Routes{"/": compressedReply(coding, sitetest.Meta("noindex"))})
		server.Change(sitetest.Routes{
			"/robots.txt": compressedReply(coding, "User-agent: *\nDisallow: /x"), "/sitemap.xml": compressedReply(coding, server.URL+"/listed"),
		})
		crawl := recordCrawl(t, site.NewSettings(server.URL))
		assert.Len(t, recordedAt(t, crawl, server.URL+"/").Tags, 1, coding)
		assert.Contains(t, crawl.Robots[0].Body, "Disallow: /x", coding)
		assert.NotEmpty(t, server.Requests("/listed"), coding)
	}
}

func TestCompressedBodiesAreLimitedAndChecked(t *testing.T) {
	server := sitetest.Serve(t, sitetest.Routes{"/": sitetest.Text("")})
	c := clientFor(t, site.NewSettings(server.URL+"/"), Options{})
	get := func(reply sitetest.Reply) response {
		server.Change(sitetest.Routes{"/": reply})
		got := c.get(t.Context(), request{url: server.URL + "/", limit: 1000, tries: 1})
		assert.Equal(t, http.StatusOK, got.status)
		return got
	}
	for _, coding := range testedCodings {
		assert.Len(t, get(compressedReply(coding, strings.Repeat("a", 1<<20))).body, 1001, coding)
		reply := compressedReply(coding, "A page that is cut short must not pass for a whole one.")
		reply.Body = reply.Body[:len(reply.Body)/2]
		assert.Error(t, get(reply).err, coding)
		reply.Body = ""
		assert.NoError(t, get(reply).err, coding)
	}
	twice := compressedReply("br", compressedReply("gzip", "text").Body)
	twice.Header.Set("Content-Encoding", "GZIP, br")
	assert.Equal(t, "text", string(get(twice).body))
	assert.Equal(t, "text", string(get(sitetest.Text("text").With("Content-Encoding", "utf-8")).body))
	assert.EqualError(t, get(sitetest.Text("text").With("Content-Encoding", "compress")).err, `unsupported Content-Encoding "compress"`)
}

// serveEcho answers with the request's target. A server of net/http would refuse one with a bare "%".
func serveEcho(t *testing.T) (origin string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			reader := textproto.NewReader(bufio.NewReader(conn))
			line, _ := reader.ReadLine()
			_, _ = reader.ReadMIMEHeader()
			_, _ = io.WriteString(conn, "HTTP/1.0 200 OK\r\n\r\n"+strings.TrimSuffix(strings.TrimPrefix(line, "GET "), " HTTP/1.1"))
			_ = conn.Close()
		}
	}()
	return "http://" + listener.Addr().String()
}

func TestTheURLJudgedIsTheURLOnTheWire(t *testing.T) {
	origin, proxyOrigin := serveEcho(t), serveEcho(t)
	proxy, err := url.Parse(proxyOrigin)
	require.NoError(t, err)
	mapped := site.NewSettings("https://live.test/")
	mapped.MapHosts = []string{"https://live.test=" + origin}
	direct, proxied := clientFor(t, site.NewSettings(origin+"/"), Options{}), clientFor(t, mapped, Options{Proxy: proxy})
	parts := strings.Split(`a,50,%,%,%%,%2,%25,%2f,%2e,%e4,%zz,/,//,.,..,?,#,&,=,+,;,:,@,[,],|,^,\, ,',",<,{,~,*,中,`+"`,\t,\x7f,\xff", ",")
	random := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		href := "/"
		for range random.IntN(7) {
			href += parts[random.IntN(len(parts))]
		}
		judged, ok := weburl.Normalize(origin + href)
		require.True(t, ok, href)
		path := weburl.Path(judged)
		got := direct.get(t.Context(), request{url: judged, limit: 1000})
		require.NoError(t, got.err, judged)
		if sent := string(got.body); !strings.HasPrefix(path, "//") || sent != judged {
			require.Equal(t, path, sent)
		}
		require.Equal(t, judged, string(proxied.get(t.Context(), request{url: "https://live.test" + path, limit: 1000}).body))
	}
}

func TestBarePercentInAQueryOverHTTP2(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Proto+r.RequestURI) }))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	c := clientFor(t, site.NewSettings(server.URL+"/"), Options{TLS: server.Client().Transport.(*http.Transport).TLSClientConfig})
	assert.Equal(t, "HTTP/2.0/a?off=50%", string(c.get(t.Context(), request{url: server.URL + "/a?off=50%", limit: 1000}).body))
}

func TestRuleWithABarePercentBlocks(t *testing.T) {
	server := sitetest.Serve(t, sitetest.Routes{
		"/robots.txt": sitetest.Text("User-agent: *\nDisallow: /sale-50%-off"), "/": sitetest.Page("", sitetest.Links("/sale-50%-off")),
	})
	crawl := recordCrawl(t, site.NewSettings(server.URL))
	id := crawl.Find(server.URL + "/sale-50%-off")
	require.NotZero(t, id)
	assert.False(t, crawl.Page(id).Requested())
}

func TestIgnoredCanonicalsFeedsAndPreviewsAreRecordedButNotFetched(t *testing.T) {
	server := sitetest.Serve(t, sitetest.Routes{"/": sitetest.Reply{
		Header: http.Header{"Content-Type": {"text/html"}, "Link": {`<https://other.test/>; rel=canonical; hreflang=de`}},
		Body: `<link rel=alternate type=application/atom+xml href=/feed><meta property=og:image content=/og>` +
			`<a href=/é>a</a><link rel=canonical href=/>`,
	}})
	crawl := recordCrawl(t, site.NewSettings(server.URL))
	page := recordedAt(t, crawl, server.URL+"/")
	kinds := map[string]site.LinkKind{}
	for link := range page.Links.All() {
		kinds[strings.TrimPrefix(crawl.URL(link.To), server.URL)] = link.Kind
		assert.Equal(t, link.Kind == site.Anchor, link.CharsetGuessed)
	}
	assert.Equal(t, map[string]site.LinkKind{
		"https://other.test/": site.QualifiedCanonical, "/": site.BodyCanonical, "/feed": site.Feed, "/og": site.PreviewImage, "/%C3%A9": site.Anchor,
	}, kinds)
	assert.Equal(t, "hreflang", page.CanonicalQualifier)
	assert.True(t, page.CharsetUndeclared)
	assert.Empty(t, append(server.Requests("/feed"), server.Requests("/og")...))
}

func TestFolderFollowsItsHostsRules(t *testing.T) {
	const base = "https://example.test/project/"
	settings := site.NewSettings(base)
	settings.Folder = t.TempDir()
	require.NoError(t, os.CopyFS(settings.Folder, fstest.MapFS{
		"index.html": {Data: []byte(sitetest.Links("old", "50%", "api/a"))},
		"50%.html":   {Data: []byte("sale")},
		"robots.txt": {Data: []byte("User-agent: *\nDisallow: /")},
		"_redirects": {Data: []byte("/project/old /project/ 302\n/project/api/* https://api.test/:splat 200")},
		"_headers":   {Data: []byte("/project/50%\n  X-Robots-Tag: noindex")},
	}))
	crawl := recordCrawl(t, settings)
	assert.Equal(t, http.StatusFound, recordedAt(t, crawl, base+"old").Status)
	assert.Len(t, recordedAt(t, crawl, base+"50%").Tags, 1)
	assert.Equal(t, site.ErrorProxied, recordedAt(t, crawl, base+"api/a").Error)
	assert.Equal(t, http.StatusNotFound, crawl.Robots[0].Status)
	assert.Equal(t, site.Hosting{MisplacedRobots: base + "robots.txt", UnappliedRules: []site.UnappliedRule{
		{File: "_redirects", Line: 2, Text: "/project/api/* https://api.test/:splat 200", Reason: site.RuleProxied},
	}}, crawl.Hosting)
}

func TestALinkToAnotherSiteDoesNotHideACanonicalOrALeakAfterIt(t *testing.T) {
	t.Parallel()
	const other, staging = "https://other.example", "http://localhost:3000"
	s := sitetest.Serve(t, sitetest.Routes{"/": sitetest.Page("", sitetest.Links(other+"/a", other+"/b", staging+"/a", staging+"/b")+`<link rel=canonical href="`+other+`/c">`)})
	r := run(t, s.URL)
	var kept []string
	for link := range r.Links(r.page("/")).All() {
		kept = append(kept, r.URL(link.To))
	}
	assert.ElementsMatch(t, []string{staging + "/a", staging + "/b", other + "/c"}, kept)
}
