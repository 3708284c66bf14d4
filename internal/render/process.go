package render

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

const (
	launchTimeout = time.Minute
	// A browser that takes longer over a housekeeping command is taken to be frozen.
	commandTimeout = 10 * time.Second
)

// process is one run of the browser. chromedp ties it to the life of this
// program, and removes its directory when it ends.
type process struct {
	ctx     context.Context // ends when the process does
	browser *chromedp.Browser
	kill    func() // returns once the process and its files are gone
	close   func() error
}

func launch(ctx context.Context, path string) (*process, error) {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()

	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), launchOptions(path, os.Geteuid() == 0)...)
	// The library would otherwise log to the user's terminal.
	running, stop := chromedp.NewContext(allocator, chromedp.WithLogf(func(string, ...any) {}))
	p := &process{ctx: running}
	p.kill = sync.OnceFunc(func() {
		stop()
		stopAllocator()
	})
	p.close = sync.OnceValue(p.shutDown)

	keep := context.AfterFunc(ctx, stopAllocator)
	_, err := chromedp.CallBrowser(running, browser.GetVersion, cdp.Empty{})
	if !keep() {
		err = context.Cause(ctx)
	}
	if err != nil {
		p.kill()
		return nil, fmt.Errorf("start %s: %w", path, err)
	}
	p.browser = chromedp.FromContext(running).Browser
	return p, nil
}

func (p *process) alive() bool {
	select {
	case <-p.browser.LostConnection:
		return false
	default:
		return p.ctx.Err() == nil
	}
}

// shutDown asks before it kills, so that Chrome removes the files it keeps outside its directory.
func (p *process) shutDown() error {
	defer p.kill()
	if !p.alive() {
		return nil
	}
	ctx, cancel := context.WithTimeout(p.ctx, commandTimeout)
	defer cancel()
	if err := chromedp.Cancel(ctx); err != nil && p.alive() {
		return fmt.Errorf("close the browser: %w", err)
	}
	return nil
}

// housekeep sends a command that only a broken browser fails, and kills the browser if it does.
func housekeep[P, R any](p *process, command cdp.Command[P, R], params P) (R, error) {
	ctx, cancel := context.WithTimeout(p.ctx, commandTimeout)
	defer cancel()
	result, err := cdp.Call(ctx, p.browser, command, params)
	if err != nil {
		p.kill()
		return result, fmt.Errorf("%s: %w", command.Method, err)
	}
	return result, nil
}

// send runs a command whose result is of no interest.
func send[P, R any](ctx context.Context, to cdp.Session, command cdp.Command[P, R], params P) error {
	return to.Call(ctx, command.Method, params, nil)
}
