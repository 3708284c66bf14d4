package render

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"botaudit/site"
)

const (
	// The fast clock would let a polling page flood its server.
	maxPolls    = 10
	maxWithheld = 100
)

// cacheBuster matches the timestamps and random numbers that make each poll look new.
var cacheBuster = regexp.MustCompile(`\d{10,}`)

// skippedTypes cannot change the document, or, like an event stream, never end.
var skippedTypes = []network.ResourceType{
	network.ResourceTypeImage, network.ResourceTypeMedia, network.ResourceTypeFont,
	network.ResourceTypeTextTrack, network.ResourceTypeManifest, network.ResourceTypePrefetch,
	network.ResourceTypePing, network.ResourceTypeEventSource,
}

// requests decides what each request of one page gets.
type requests struct {
	job     site.RenderJob
	loads   atomic.Int64 // calls of Load so far
	loading atomic.Int64 // those that have yet to return

	mu       sync.Mutex
	withheld []string
	polls    map[string]int
}

func newRequests(job site.RenderJob) *requests {
	return &requests{job: job, polls: map[string]int{}}
}

// answer returns the response to anything but a GET of the top-level document.
func (r *requests) answer(ctx context.Context, paused *fetch.EventRequestPaused) (site.Resource, error) {
	request := paused.Request
	header := forwardedHeader(request.Headers)
	switch {
	case request.Method == http.MethodOptions && header.Get("Access-Control-Request-Method") != "":
		return emptySuccess(header), nil
	case request.Method != http.MethodGet:
		// No script can see what becomes of a beacon or a violation report.
		if paused.ResourceType == network.ResourceTypePing || paused.ResourceType == network.ResourceTypeCSPViolationReport {
			return site.Resource{}, site.ErrNotLoaded
		}
		r.withhold(request.Method + " " + request.URL)
		if paused.ResourceType == network.ResourceTypeDocument {
			return site.Resource{}, site.ErrNotLoaded
		}
		// The bot's own request would not fail, so a page that only sends must not take its path for errors.
		return emptySuccess(header), nil
	case r.job.Load == nil, !isWebURL(request.URL), isSkipped(paused, header), r.polledEnough(request.URL):
		return site.Resource{}, site.ErrNotLoaded
	}
	r.loads.Add(1)
	r.loading.Add(1)
	defer r.loading.Add(-1)
	resource, err := r.job.Load(ctx, request.URL, header)
	return asFile(resource, paused.ResourceType), err
}

func (r *requests) withhold(entry string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.withheld) < maxWithheld && !slices.Contains(r.withheld, entry) {
		r.withheld = append(r.withheld, entry)
	}
}

// sortedWithheld does not depend on the order in which concurrent requests arrived.
func (r *requests) sortedWithheld() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(slices.Values(r.withheld))
}

func (r *requests) polledEnough(url string) bool {
	path, query, _ := strings.Cut(url, "?")
	key := path + "?" + cacheBuster.ReplaceAllString(query, "")
	r.mu.Lock()
	defer r.mu.Unlock()
	r.polls[key]++
	return r.polls[key] > maxPolls
}

// isSkipped also reads headers, as Chrome gives icons, prefetches and streams no type of their own.
func isSkipped(paused *fetch.EventRequestPaused, header http.Header) bool {
	accept := header.Get("Accept")
	isIcon := paused.ResourceType == network.ResourceTypeOther && strings.HasPrefix(accept, "image/")
	_, isPrefetch := paused.Request.Headers["Sec-Purpose"]
	return isIcon || isPrefetch || accept == "text/event-stream" || slices.Contains(skippedTypes, paused.ResourceType)
}

func isWebURL(url string) bool {
	return strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}
