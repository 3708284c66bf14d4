package render

import (
	"context"
	_ "embed"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"botaudit/internal/weburl"
	"botaudit/site"
)

// maxPagesPerTab bounds what a tab's process can leak.
const maxPagesPerTab = 200

var (
	//go:embed clock.js
	clockScript string
	//go:embed forget.js
	forgetScript string
	//go:embed stay.js
	stayScript string
	//go:embed watch.js
	watchScript string
)

// tabKey is what the pages of one tab have in common.
type tabKey struct{ origin, userAgent, cache string }

func keyOf(job site.RenderJob) tabKey {
	return tabKey{weburl.Origin(job.URL), job.UserAgent, job.Cache}
}

// tab shows one page after another, in a profile and a process of its own.
// Only reusable files, and the code compiled from them, pass from one page to the next.
type tab struct {
	key        tabKey
	frameless  bool
	process    *process
	profile    cdp.BrowserContextID
	target     *chromedp.Target
	detach     func()
	pages      int
	usedFrames bool        // its latest page did
	usedUp     atomic.Bool // it may hold state that clear cannot remove

	mu    sync.Mutex
	visit *visit // nil between pages
}

func (p *process) newTab(key tabKey, frameless bool) (*tab, error) {
	created, err := housekeep(p, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return nil, err
	}
	return &tab{key: key, frameless: frameless, process: p, profile: created.BrowserContextID, detach: func() {}}, nil
}

// open leaves the tab on a blank page, with its clock stopped.
func (t *tab) open(ctx context.Context) error {
	err := send(ctx, t.process.browser, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior:         browser.SetDownloadBehaviorBehaviorDeny,
		BrowserContextID: t.profile,
	})
	if err != nil {
		return err
	}
	created, err := cdp.Call(ctx, t.process.browser, target.CreateTarget, target.CreateTargetParams{
		URL:                     "about:blank",
		BrowserContextID:        t.profile,
		NewWindow:               new(true),
		EnableBeginFrameControl: new(t.frameless), // and no frame is ever begun
	})
	if err != nil {
		return err
	}
	attached, detach := chromedp.NewContext(t.process.ctx,
		chromedp.WithTargetID(created.TargetID),
		chromedp.WithDetachOnCancel(), // discard closes the tab
		chromedp.WithRuntimeDisabled(),
		chromedp.WithListener(t.handle),
	)
	t.detach = detach
	defer context.AfterFunc(ctx, detach)()
	if err := chromedp.Do(attached); err != nil {
		return err
	}
	t.target = chromedp.FromContext(attached).Target
	return errors.Join(
		// chromedp turns these on, and their events are costly.
		send(ctx, t.target, css.Disable, cdp.Empty{}),
		send(ctx, t.target, dom.Disable, cdp.Empty{}),
		send(ctx, t.target, log.Disable, cdp.Empty{}),
		send(ctx, t.target, network.Disable, cdp.Empty{}),
		send(ctx, t.target, page.SetLifecycleEventsEnabled, page.SetLifecycleEventsEnabledParams{}),
		send(ctx, t.target, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{
			Discover: true, Filter: target.Filter{{Type: "shared_worker"}, {Type: "service_worker"}},
		}),

		send(ctx, t.target, fetch.Enable, fetch.EnableParams{}),
		send(ctx, t.target, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: t.key.userAgent}),
		send(ctx, t.target, emulation.SetDeviceMetricsOverride, screenFor(t.key.userAgent)),
		send(ctx, t.target, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: clockScript + forgetScript + stayScript + watchScript,
		}),
		send(ctx, t.target, emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{Policy: emulation.VirtualTimePolicyPause}),
	)
}

func screenFor(userAgent string) emulation.SetDeviceMetricsOverrideParams {
	if strings.Contains(userAgent, "Mobile") {
		return emulation.SetDeviceMetricsOverrideParams{Width: 412, Height: 732, DeviceScaleFactor: 1, Mobile: true}
	}
	return emulation.SetDeviceMetricsOverrideParams{Width: 1024, Height: 1024, DeviceScaleFactor: 1}
}

// clear removes what a page has stored, and reports whether the tab can take another.
// Scripts stay off until that one has arrived, so that this one can store nothing more, even as it unloads.
func (t *tab) clear(ctx context.Context) bool {
	t.pages++
	return t.pages < maxPagesPerTab && !t.usedUp.Load() &&
		t.allowScripts(ctx, false) == nil &&
		send(ctx, t.target, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: t.key.origin, StorageTypes: "all"}) == nil &&
		send(ctx, t.target, network.ClearBrowserCookies, cdp.Empty{}) == nil
}

func (t *tab) allowScripts(ctx context.Context, allowed bool) error {
	return send(ctx, t.target, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !allowed})
}

// discard ends the tab, even in an endless script.
func (t *tab) discard() {
	// A failure has killed the browser, which serves as well.
	_, _ = housekeep(t.process, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.profile})
	go t.detach()
}
