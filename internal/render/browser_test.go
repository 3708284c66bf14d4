package render

import (
	"context"
	"net/http"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/site"
)

func assertWorks(t *testing.T, b *Browser) {
	t.Helper()
	rendering, err := b.Render(t.Context(), serving(nil).job(script(`noindex()`)))
	if assert.NoError(t, err) {
		assert.Contains(t, string(rendering.HTML), noindex)
	}
}

// stalledJob is a page that calls midway once it is loading, and never finishes.
func stalledJob(midway func()) site.RenderJob {
	job := serving(nil).job(`<script src=/never.js></script>`)
	job.Load = func(ctx context.Context, _ string, _ http.Header) (site.Resource, error) {
		midway()
		<-ctx.Done()
		return site.Resource{}, ctx.Err()
	}
	return job
}

func TestEndlessScriptCostsOnlyItsPage(t *testing.T) {
	b := ownBrowser(t, Options{Tabs: 2, Timeout: 3 * time.Second})
	var neighbour sync.WaitGroup
	neighbour.Go(func() { assertWorks(t, b) })
	_, err := b.Render(t.Context(), serving(nil).job(script(`for (;;);`)))
	neighbour.Wait()

	assert.ErrorIs(t, err, ErrTimeout)
	assertWorks(t, b)
}

func TestKilledBrowserIsReplaced(t *testing.T) {
	useOwnTempDir(t) // a killed Chrome leaves its socket behind
	b := ownBrowser(t, Options{})
	kill := func() { assert.NoError(t, b.process.browser.Process().Kill()) }

	_, err := b.Render(t.Context(), stalledJob(kill))
	assert.ErrorIs(t, err, ErrCrashed)
	assertWorks(t, b)

	kill()
	assertWorks(t, b)
}

func TestCrashedTabCostsOnlyItsPage(t *testing.T) {
	b := ownBrowser(t, Options{})
	first := b.process
	_, err := b.Render(t.Context(), stalledJob(func() {
		children, err := housekeep(first, systeminfo.GetProcessInfo, cdp.Empty{})
		assert.NoError(t, err)
		for _, child := range children.ProcessInfo {
			if renderer, err := os.FindProcess(int(child.ID)); err == nil && child.Type == "renderer" {
				_ = renderer.Kill() // it may have ended by itself
			}
		}
	}))

	assert.ErrorIs(t, err, ErrCrashed)
	assertWorks(t, b)
	assert.Same(t, first, b.process)
}

func TestFullPoolMakesPagesWaitAndCloseEndsThem(t *testing.T) {
	b := ownBrowser(t, Options{Tabs: 1})
	loading, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		_, err := b.Render(t.Context(), stalledJob(func() { close(loading) }))
		ended <- err
	}()
	select {
	case <-loading:
	case err := <-ended:
		require.FailNow(t, "the page ended early", "%v", err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 700*time.Millisecond)
	defer cancel()
	_, err := b.Render(ctx, stalledJob(func() { t.Error("a second tab was opened") }))
	assert.ErrorIs(t, err, context.DeadlineExceeded)

	require.NoError(t, b.Close())
	assert.ErrorIs(t, <-ended, ErrClosed)
	_, err = b.Render(t.Context(), serving(nil).job(""))
	assert.ErrorIs(t, err, ErrClosed)
}

func TestCancellingEndsThePage(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := sharedBrowser(t, "").Render(ctx, stalledJob(cancel))
	assert.ErrorIs(t, err, context.Canceled)
}
