package render

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"botaudit/site"
)

var (
	errRedirected  = errors.New("the page redirected")
	errNeedsFrames = errors.New("the page needs a tab that draws frames")
	errNotReusable = errors.New("the tab cannot take another page")
)

// visit is the rendering of one page in a tab.
type visit struct {
	*tab
	ctx      context.Context // of the handlers
	job      site.RenderJob
	requests *requests

	// interrupt ends the wait for the page, with the reason why.
	interrupt                context.CancelCauseFunc
	budgetSpent              chan struct{}
	loaded, stylesNeedFrames atomic.Bool
	hasIframes, hasWorkers   atomic.Bool
	joinedRounds             bool // it got no real time between some of its rounds

	// The tab's lock guards these.
	handlers    sync.WaitGroup
	documentURL string // as the browser spells it; empty until it has been served
	committed   bool   // the page has replaced the one before it
	destination string // of the latest top-level navigation
}

func (t *tab) render(ctx context.Context, job site.RenderJob) (site.Rendering, error) {
	ctx, release := endingWith(ctx, t.process.ctx, ErrCrashed)
	onPage, interrupt := context.WithCancelCause(ctx)
	v := &visit{tab: t, ctx: ctx, job: job, requests: newRequests(job), interrupt: interrupt, budgetSpent: make(chan struct{}, 1)}
	defer v.handlers.Wait()
	defer t.sendEventsTo(nil)
	defer release()
	defer interrupt(nil)
	if t.target == nil {
		if err := t.open(ctx); err != nil {
			return site.Rendering{}, explain(ctx, err)
		}
	}
	t.sendEventsTo(v)

	err := v.navigate(onPage)
	if err != nil && t.pages > 0 {
		return site.Rendering{}, errNotReusable
	}
	var report pageReport
	if err == nil {
		report, err = v.settle(onPage)
	}
	redirected := ctx.Err() == nil && errors.Is(context.Cause(onPage), errRedirected)
	if redirected {
		// The report also lets the running script end, and the last location that it sets wins.
		onPage = ctx
		report, err = v.report(onPage)
	}
	if err != nil {
		return site.Rendering{}, explain(onPage, err)
	}
	rendering, err := v.result(onPage, report, redirected)
	return rendering, explain(onPage, err)
}

func (t *tab) sendEventsTo(v *visit) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.visit = v
}

// navigate returns with the page in place, but unparsed, since the clock is stopped.
func (v *visit) navigate(ctx context.Context) error {
	// Under other types of transition, a second visit to a URL would be a reload.
	navigated, err := cdp.Call(ctx, v.target, page.Navigate, page.NavigateParams{URL: v.job.URL, TransitionType: page.TransitionTypeAutoToplevel})
	if err != nil {
		return err
	}
	if navigated.ErrorText != "" {
		return fmt.Errorf("the browser would not show the page: %s", navigated.ErrorText)
	}
	isNew, err := v.evaluate(ctx, runtime.EvaluateParams{Expression: "!document.documentElement && history.state === null"})
	if err != nil {
		return err
	}
	if v.pages > 0 && (string(isNew.Value) != "true" || v.usedUp.Load()) {
		return errNotReusable
	}
	return errors.Join(send(ctx, v.target, page.ResetNavigationHistory, cdp.Empty{}), v.allowScripts(ctx, true))
}

func (v *visit) evaluate(ctx context.Context, params runtime.EvaluateParams) (*runtime.RemoteObject, error) {
	evaluated, err := cdp.Call(ctx, v.target, runtime.Evaluate, params)
	if err != nil {
		return nil, fmt.Errorf("read the page: %w", err)
	}
	if evaluated.ExceptionDetails != nil {
		return nil, fmt.Errorf("read the page: %s", evaluated.ExceptionDetails.Text)
	}
	return evaluated.Result, nil
}

func (v *visit) result(ctx context.Context, report pageReport, redirected bool) (rendering site.Rendering, err error) {
	if report.SubmitsTo != "" {
		return rendering, fmt.Errorf("it submits a form, which was not sent: POST %s", report.SubmitsTo)
	}
	rendering.Withheld = v.requests.sortedWithheld()
	if v.hasWorkers.Load() { // what a worker reads cannot be seen
		report.Awaited = rendering.Withheld
	}
	if len(report.Awaited) > 0 {
		rendering.Awaited, rendering.Files = slices.Sorted(slices.Values(report.Awaited)), report.Files
	}
	if !redirected {
		rendering.HTML, err = v.serialize(ctx)
		return rendering, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	rendering.Redirect = v.destination
	return rendering, nil
}

// serialize has the browser write the document out natively, beyond the reach of scripts.
func (v *visit) serialize(ctx context.Context) ([]byte, error) {
	document, err := v.evaluate(ctx, runtime.EvaluateParams{Expression: "document"})
	if err != nil {
		return nil, err
	}
	markup, err := cdp.Call(ctx, v.target, dom.GetOuterHTML, dom.GetOuterHTMLParams{ObjectID: document.ObjectID, IncludeShadowDOM: new(true)})
	if err != nil {
		return nil, err
	}
	return []byte(strings.ToValidUTF8(markup.OuterHTML, "\uFFFD")), nil
}
