package render

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"botaudit/internal/weburl"
	"botaudit/site"
)

// handle runs on the goroutine that also delivers replies, so it sends commands only from others.
func (t *tab) handle(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch event := event.(type) {
	case *target.EventTargetCreated: // a shared or service worker, which can outlive its page
		if event.TargetInfo.BrowserContextID == t.profile && event.TargetInfo.Type != "page" {
			t.usedUp.Store(true)
		}
	case *target.EventAttachedToTarget, *inspector.EventTargetCrashed:
		t.usedUp.Store(true)
	}
	if t.visit != nil {
		t.visit.handle(event)
	}
}

func (v *visit) handle(event any) {
	ctx := v.ctx
	switch event := event.(type) {
	case *fetch.EventRequestPaused:
		v.intercept(ctx, event)
	case *page.EventFrameRequestedNavigation:
		if v.isTop(event.FrameID) && event.Disposition == page.ClientNavigationDispositionCurrentTab && v.leadsAway(event.URL) {
			v.destination = event.URL
		}
	case *page.EventJavascriptDialogOpening:
		v.handlers.Go(func() {
			// A dialog that stays open shows as a timeout.
			_ = send(ctx, v.target, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: event.Type == page.DialogTypeBeforeunload})
		})
	case *emulation.EventVirtualTimeBudgetExpired:
		select {
		case v.budgetSpent <- struct{}{}:
		default:
		}
	case *page.EventFrameNavigated:
		v.committed = v.committed || v.isTop(event.Frame.ID)
	case *page.EventFrameAttached:
		v.hasIframes.Store(true)
	case *page.EventLoadEventFired:
		v.noteLoaded()
	case *page.EventFrameStoppedLoading: // all that a page gets whose loading was cut short
		if v.isTop(event.FrameID) {
			v.noteLoaded()
		}
	case *target.EventAttachedToTarget:
		v.hasWorkers.Store(true)
	case *inspector.EventTargetCrashed:
		v.interrupt(ErrCrashed)
	}
}

func (v *visit) intercept(ctx context.Context, paused *fetch.EventRequestPaused) {
	request := paused.Request
	navigates := paused.ResourceType == network.ResourceTypeDocument && v.isTop(paused.FrameID) && request.Method == http.MethodGet
	switch {
	case !navigates && v.documentURL == "": // a late request of the tab's previous page
		v.handlers.Go(func() { v.refuse(ctx, paused) })
	case !navigates:
		v.handlers.Go(func() {
			if resource, err := v.requests.answer(ctx, paused); err == nil {
				v.fulfill(ctx, paused, resource)
			} else {
				v.refuse(ctx, paused)
			}
		})
	case v.documentURL == "":
		v.documentURL = request.URL
		v.handlers.Go(func() { v.fulfill(ctx, paused, asDocument(v.job.Document)) })
	default:
		if v.leadsAway(request.URL) {
			if v.destination == "" {
				v.destination = request.URL + request.URLFragment
			}
			v.interrupt(errRedirected)
		}
		v.handlers.Go(func() { v.refuse(ctx, paused) })
	}
}

func (v *visit) fulfill(ctx context.Context, paused *fetch.EventRequestPaused, resource site.Resource) {
	// A frame of another origin has storage that the protocol cannot clear by origin.
	if paused.ResourceType == network.ResourceTypeDocument && !v.isTop(paused.FrameID) && weburl.Origin(paused.Request.URL) != v.key.origin {
		v.usedUp.Store(true)
	}
	// Only a frame decides whether an element with this style is laid out.
	if paused.ResourceType != network.ResourceTypeScript && bytes.Contains(resource.Body, []byte("content-visibility")) {
		v.stylesNeedFrames.Store(true)
	}
	phrase := "Fetched" // Chrome rejects a status that it has no phrase for
	if paused.Request.Method != http.MethodGet {
		phrase = "Withheld " + paused.Request.Method // for watch.js
	}
	err := send(ctx, v.target, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID:             paused.RequestID,
		ResponseCode:          int64(resource.Status),
		ResponsePhrase:        phrase,
		BinaryResponseHeaders: encodeHeader(resource.Header),
		Body:                  append([]byte{}, resource.Body...),
	})
	if err != nil {
		v.refuse(ctx, paused)
	}
}

func (v *visit) refuse(ctx context.Context, paused *fetch.EventRequestPaused) {
	reason := network.ErrorReasonBlockedByClient
	if paused.ResourceType == network.ResourceTypeDocument {
		reason = network.ErrorReasonAborted // any other replaces the document with an error page
	}
	// This fails only when the request is already gone.
	_ = send(ctx, v.target, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: reason})
}

// noteLoaded ignores the page that the tab showed before.
func (v *visit) noteLoaded() {
	v.loaded.Store(v.committed)
}

func (v *visit) isTop(frame cdp.FrameID) bool {
	return frame == cdp.FrameID(v.target.TargetID)
}

func (v *visit) leadsAway(url string) bool {
	withoutHash, _, _ := strings.Cut(url, "#")
	return isWebURL(url) && withoutHash != v.documentURL
}
