package render

import (
	"context"
	"fmt"
	"mime"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"botaudit/site"
)

const (
	origin  = "https://site.test"
	pageURL = origin + "/page"
	noindex = `<meta name="robots" content="noindex">`
	// prelude gives test pages noindex() and note(text), whose traces differ from their source.
	prelude = `<!doctype html><head><script>
function noindex() { const m = document.createElement("meta"); m.name = "robots"; m.content = "noindex"; document.head.append(m) }
function note(text) { document.head.append(new Comment("note:" + text)) }
</script></head><body>`
)

// shared holds a browser for each path.
var shared = struct {
	sync.Mutex
	browsers map[string]*Browser
}{browsers: map[string]*Browser{}}

func TestMain(m *testing.M) {
	code := m.Run()
	for _, b := range shared.browsers {
		if err := b.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

func needChrome(t testing.TB) {
	t.Helper()
	if _, err := Find(""); err != nil {
		t.Skip(err)
	}
}

func sharedBrowser(t testing.TB, path string) *Browser {
	t.Helper()
	needChrome(t)
	path, err := Find(path)
	require.NoError(t, err)
	shared.Lock()
	defer shared.Unlock()
	if shared.browsers[path] == nil {
		b, err := Start(context.Background(), Options{Path: path, Tabs: 3})
		require.NoError(t, err)
		shared.browsers[path] = b
	}
	return shared.browsers[path]
}

// inEachBrowser runs a test in the headless shell and in the full browser, as far as they are installed.
func inEachBrowser(t *testing.T, test func(*testing.T, *Browser)) {
	t.Helper()
	needChrome(t)
	tested := map[bool]bool{}
	for _, name := range candidates(runtime.GOOS) {
		if path, err := exec.LookPath(name); err == nil && !tested[canSkipFrames(path)] {
			tested[canSkipFrames(path)] = true
			t.Run(filepath.Base(path), func(t *testing.T) { test(t, sharedBrowser(t, path)) })
		}
	}
}

func ownBrowser(t testing.TB, opts Options) *Browser {
	t.Helper()
	needChrome(t)
	b, err := Start(t.Context(), opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, b.Close()) })
	return b
}

// useOwnTempDir avoids t.TempDir, whose paths are too long for Chrome's socket.
func useOwnTempDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "render")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	t.Setenv("TMPDIR", dir)
	return dir
}

// fakeWeb stands in for the crawler: it serves resources by URL and records what was asked.
type fakeWeb struct {
	resources map[string]site.Resource
	delay     time.Duration

	mu      sync.Mutex
	asked   []string
	headers map[string]http.Header
}

// serving builds a web from bodies keyed by URL, or by path on the origin.
func serving(files map[string]string) *fakeWeb {
	web := &fakeWeb{resources: map[string]site.Resource{}, headers: map[string]http.Header{}}
	for url, body := range files {
		if strings.HasPrefix(url, "/") {
			url = origin + url
		}
		web.resources[url] = resource(mime.TypeByExtension(path.Ext(url)), body)
	}
	return web
}

func resource(contentType, body string) site.Resource {
	return site.Resource{Status: http.StatusOK, Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}
}

func (w *fakeWeb) load(_ context.Context, url string, header http.Header) (site.Resource, error) {
	w.mu.Lock()
	w.asked = append(w.asked, url)
	w.headers[url] = header
	w.mu.Unlock()
	time.Sleep(w.delay)
	withoutQuery, _, _ := strings.Cut(url, "?")
	if found, ok := w.resources[withoutQuery]; ok {
		return found, nil
	}
	return site.Resource{}, site.ErrNotLoaded
}

func (w *fakeWeb) job(body string) site.RenderJob {
	return site.RenderJob{URL: pageURL, UserAgent: "TestBot/1.0", Document: resource("text/html", prelude+body), Load: w.load}
}

func script(source string) string { return "<script>" + source + "</script>" }

func noted(text string) string { return "<!--note:" + text + "-->" }

func mustRender(t testing.TB, job site.RenderJob) site.Rendering {
	t.Helper()
	return renderWith(t, sharedBrowser(t, ""), job)
}

func renderWith(t testing.TB, b *Browser, job site.RenderJob) site.Rendering {
	t.Helper()
	rendering, err := b.Render(t.Context(), job)
	require.NoError(t, err)
	return rendering
}

func (w *fakeWeb) markReusable(paths ...string) {
	for _, path := range paths {
		file := w.resources[origin+path]
		file.Reusable = true
		w.resources[origin+path] = file
	}
}

func (w *fakeWeb) timesAsked(path string) int {
	return len(slices.DeleteFunc(slices.Clone(w.asked), func(url string) bool { return url != origin+path }))
}
