package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/internal/render"
)

// reader is a browser tab with a report in it.
type reader struct {
	*testing.T
	tab context.Context
}

func startBrowser(t *testing.T) context.Context {
	path, err := render.Find("")
	if err != nil {
		t.Skip("needs Chrome or Chromium")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.NoFirstRun)...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx))
	return ctx
}

// read opens a report from a file. The test fails if the page logs anything or makes a request.
func read(t *testing.T, browser context.Context, d *Document, fragment ...string) reader {
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(path, []byte(written(t, d, HTML)), 0o600))
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	tab, closeTab := chromedp.NewContext(browser)
	var mu sync.Mutex
	var requests, logged []string
	require.NoError(t, chromedp.Listen(tab, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(event.Request.URL, "data:") {
				requests = append(requests, event.Request.URL)
			}
		case *cdplog.EventEntryAdded:
			logged = append(logged, event.Entry.Text)
		case *runtime.EventExceptionThrown:
			logged = append(logged, event.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			logged = append(logged, fmt.Sprint("console.", event.Type))
		}
	}))
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		assert.Equal(t, []string{address}, slices.Compact(requests))
		assert.Empty(t, logged)
	})
	r := reader{t, tab}
	r.do(chromedp.EmulateViewport(1200, 800), chromedp.Navigate(address+strings.Join(fragment, "")))
	return r
}

func (r reader) do(steps ...chromedp.Action[chromedp.Void]) {
	r.Helper()
	require.NoError(r, chromedp.Do(r.tab, steps...))
}

// press focuses an element and types.
func (r reader) press(selector, keys string) {
	r.Helper()
	r.run(fmt.Sprintf("document.querySelector(%q).focus()", selector))
	r.do(chromedp.KeyEvent(keys))
}

func (r reader) run(script string) {
	r.Helper()
	evaluate[bool](r, script+"; true")
}

// waitUntil is for what happens after the history moves or the page loads again.
func (r reader) waitUntil(condition string) {
	r.Helper()
	require.Eventually(r, func() bool {
		holds, err := chromedp.Run(r.tab, chromedp.Evaluate[bool](condition))
		return err == nil && holds
	}, 20*time.Second, 20*time.Millisecond, condition)
}

// onScreen reports whether the whole of the element that a script gives is in the window.
func (r reader) onScreen(element string) bool {
	r.Helper()
	return evaluate[bool](r, "(box => box.height > 0 && box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth)("+element+".getBoundingClientRect())")
}

func (r reader) style(selector, property string) string {
	r.Helper()
	return evaluate[string](r, fmt.Sprintf("getComputedStyle(document.querySelector(%q)).getPropertyValue(%q)", selector, property))
}

func (r reader) emulate(media string, features ...*emulation.MediaFeature) {
	r.Helper()
	_, err := chromedp.Call(r.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media, Features: features})
	require.NoError(r, err)
}

func evaluate[T any](r reader, script string) T {
	r.Helper()
	value, err := chromedp.Run(r.tab, chromedp.Evaluate[T](script))
	require.NoError(r, err)
	return value
}

func (r reader) texts(selector string) []string {
	r.Helper()
	return evaluate[[]string](r, fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent)", selector))
}

func (r reader) urls() []string { return r.texts("#table td.url a") }

func (r reader) count() string { return r.texts("#pager .range")[0] }
