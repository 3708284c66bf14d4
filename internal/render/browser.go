// Package render runs the scripts of fetched pages in a headless Chrome that has no network of its own.
package render

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"botaudit/site"
)

const (
	defaultTimeout = 30 * time.Second
	maxDefaultTabs = 8
	// More tabs are kept than work at once, since a tab serves only one origin and User-Agent.
	idleTabsPerSlot = 2
	// After a page that used frames, so many are expected to.
	drawingPages = 20
)

var (
	// ErrClosed is what Render returns once Close has been called.
	ErrClosed = errors.New("the browser is closed")
	// ErrTimeout means that a page was still busy at its deadline.
	ErrTimeout = errors.New("the page did not settle")
	// ErrCrashed means that the browser, or the page's part of it, died.
	ErrCrashed = errors.New("the browser crashed")
)

// Options configures a Browser. Zero values select the defaults.
type Options struct {
	Path    string        // as for Find
	Tabs    int           // pages rendered at once; by default one for each CPU, from 2 to 8
	Timeout time.Duration // for each page, once it has a tab; 30 s by default
}

// Browser renders pages concurrently, and replaces its process when that dies.
type Browser struct {
	path    string
	timeout time.Duration
	slots   chan struct{}

	lifetime context.Context
	end      context.CancelCauseFunc

	mu      sync.Mutex
	process *process
	drawing map[tabKey]int // how many more pages get a tab that draws frames
	idle    []*tab         // the longest idle first
}

// Start launches the browser. ctx bounds the launch only; Close ends the browser.
func Start(ctx context.Context, opts Options) (*Browser, error) {
	path, err := Find(opts.Path)
	if err != nil {
		return nil, err
	}
	if opts.Tabs <= 0 {
		opts.Tabs = defaultTabs()
	}
	if opts.Timeout <= 0 {
		opts.Timeout = defaultTimeout
	}
	first, err := launch(ctx, path)
	if err != nil {
		return nil, err
	}
	b := &Browser{path: path, timeout: opts.Timeout, slots: make(chan struct{}, opts.Tabs), process: first, drawing: map[tabKey]int{}}
	b.lifetime, b.end = context.WithCancelCause(context.Background())
	return b, nil
}

func defaultTabs() int {
	return min(max(runtime.GOMAXPROCS(0), 2), maxDefaultTabs)
}

// Render runs a page until it has settled. It waits for a free tab, and no
// call of job.Load outlasts it. An error concerns this page only.
func (b *Browser) Render(ctx context.Context, job site.RenderJob) (site.Rendering, error) {
	if !isWebURL(job.URL) {
		return site.Rendering{}, fmt.Errorf("cannot render %q: not an http or https URL", job.URL)
	}
	ctx, release := endingWith(ctx, b.lifetime, ErrClosed)
	defer release()

	select {
	case b.slots <- struct{}{}:
		defer func() { <-b.slots }()
	case <-ctx.Done():
		return site.Rendering{}, context.Cause(ctx)
	}

	key := keyOf(job)
	frameless := b.expectsNoFrames(key)
	for t := b.takeIdle(key, frameless); ; t = nil {
		var err error
		if t == nil {
			t, err = b.newTab(ctx, key, frameless)
		}
		if err != nil {
			return site.Rendering{}, explain(ctx, err)
		}
		// Neither error can come twice.
		switch rendering, err := b.renderIn(ctx, t, job); {
		case errors.Is(err, errNeedsFrames):
			frameless = false
		case !errors.Is(err, errNotReusable):
			return rendering, err
		}
	}
}

// expectsNoFrames guesses from a site's recent pages. Drawing is costly, but a wrong guess has the page start again.
func (b *Browser) expectsNoFrames(key tabKey) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return canSkipFrames(b.path) && b.drawing[key] == 0
}

func (b *Browser) noteFrames(t *tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t.usedFrames {
		b.drawing[t.key] = drawingPages
	} else if b.drawing[t.key] > 0 {
		b.drawing[t.key]--
	}
}

func (b *Browser) renderIn(ctx context.Context, t *tab, job site.RenderJob) (site.Rendering, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, b.timeout, fmt.Errorf("%w within %s", ErrTimeout, b.timeout))
	defer cancel()
	rendering, err := t.render(ctx, job)
	b.noteFrames(t)
	if err == nil && rendering.Redirect == "" && t.clear(ctx) {
		b.keepIdle(t)
		return rendering, nil
	}
	if err != nil && !errors.Is(err, errNotReusable) && !t.process.alive() && b.lifetime.Err() == nil {
		err = ErrCrashed
	}
	t.discard()
	return rendering, err
}

func (b *Browser) takeIdle(key tabKey, frameless bool) *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, t := range slices.Backward(b.idle) {
		if t.key == key && t.frameless == frameless {
			b.idle = slices.Delete(b.idle, i, i+1)
			return t
		}
	}
	return nil
}

func (b *Browser) keepIdle(t *tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.idle = append(b.idle, t)
	if len(b.idle) > idleTabsPerSlot*cap(b.slots) {
		b.idle[0].discard()
		b.idle = slices.Delete(b.idle, 0, 1)
	}
}

// Close interrupts the pages being rendered, ends the browser and removes its files.
func (b *Browser) Close() error {
	b.end(ErrClosed)
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.process.close()
}

// newTab tries twice, since the first try may be what reveals a dead browser.
func (b *Browser) newTab(ctx context.Context, key tabKey, frameless bool) (*tab, error) {
	for retried := false; ; retried = true {
		running, err := b.runningProcess(ctx)
		if err != nil {
			return nil, err
		}
		created, err := running.newTab(key, frameless)
		if err == nil || retried {
			return created, err
		}
	}
}

func (b *Browser) runningProcess(ctx context.Context) (*process, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.lifetime.Err() != nil {
		return nil, ErrClosed
	}
	if !b.process.alive() {
		b.process.kill()
		replacement, err := launch(ctx, b.path)
		if err != nil {
			return nil, err
		}
		b.process, b.idle = replacement, nil
	}
	return b.process, nil
}

// endingWith derives a context from ctx that also ends, for the given cause, when other does.
func endingWith(ctx, other context.Context, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(other, func() { cancel(cause) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// explain prefers the reason why ctx ended to the bare "context canceled" of an interrupted command.
func explain(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
