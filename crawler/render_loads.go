package crawler

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/sync/singleflight"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// pageLoads answers the requests of one rendered page.
type pageLoads struct {
	*crawler
	ctx   context.Context // the crawl's: robots.txt and assets outlive the page that first asked
	scope *graph.Scope
	as    identity
	bot   int // whose robots.txt rules apply

	mu                     sync.Mutex
	agreeing               site.BotSet // the bots whose rules have given the same verdicts so far
	blocked, withheld, cut []string
	failure                error
}

func (p *pageLoads) load(ctx context.Context, raw string, header http.Header) (site.Resource, error) {
	url := p.liveURL(raw)
	if url == "" {
		return site.Resource{}, site.ErrNotLoaded
	}
	var permission graph.Permission
	if p.client.mayRequest(url) {
		permission = p.permission(p.ctx, url, p.scripted)
	}
	allowed, isAction := permission.MayFetch.Has(p.bot), weburl.LooksLikeAction(url)
	resource, err := site.Resource{}, site.ErrNotLoaded
	if allowed && !isAction {
		resource, err = p.assets.get(ctx, p.as.name+" "+url, func() (site.Resource, error) { return p.fetch(url, header) })
	}
	if allowed && isAction && p.scope.InScope(url) {
		p.shared.with(func(f *frontier) { f.skip(f.crawl.AddURL([]byte(url)), site.Action) })
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.agreeing = p.agreeing.Where(func(bot int) bool { return permission.MayFetch.Has(bot) == allowed })
	switch {
	case ctx.Err() != nil: // the page gave up on the request, or was given up on
	case permission.Blocked.Has(p.bot):
		p.blocked = append(p.blocked, url)
	case err != nil && p.scope.InScope(url) && !isAction:
		// Without one of its own files, the page that we saw may not be the one that the bot sees.
		p.failure = fmt.Errorf("%s: %w", url, err)
	case err != nil:
		p.withheld = append(p.withheld, "GET "+url)
	}
	// The browser does not ask again for a file that it keeps, so it may keep only what is the same for all bots.
	resource.Reusable = isKept(resource) && resource.Status == http.StatusOK &&
		len(resource.Body) <= robots.ShortPageLimit && p.scripted.Without(permission.MayFetch).IsEmpty()
	if read := p.withinLimit(resource.Body); len(read) < len(resource.Body) {
		resource.Body, p.cut = read, append(p.cut, url)
	}
	return resource, err
}

// liveURL returns "" for what is not a web URL.
func (p *pageLoads) liveURL(raw string) string {
	url, ok := weburl.Normalize(raw)
	if !ok {
		return ""
	}
	url, _ = p.scope.HostMap.Live(url)
	return url
}

// withinLimit returns as much of a page or file as the bot reads. Bots with another limit then need their own rendering.
func (p *pageLoads) withinLimit(body []byte) []byte {
	switch {
	case len(body) <= robots.ShortPageLimit:
		return body
	case p.short.Has(p.bot):
		p.agreeing = p.agreeing.And(p.short)
		return body[:robots.ShortPageLimit]
	}
	p.agreeing = p.agreeing.Without(p.short)
	return body[:min(len(body), robots.PageLimit)]
}

func (p *pageLoads) fetch(url string, header http.Header) (site.Resource, error) {
	r := p.as.request(url, robots.PageLimit)
	r.header, r.body = header, anyBody
	got := p.client.get(p.ctx, r)
	if got.err != nil || got.status >= http.StatusInternalServerError || got.status == http.StatusTooManyRequests {
		return site.Resource{}, fmt.Errorf("%w: %s", site.ErrNotLoaded, got.describe())
	}
	if to, redirected := p.client.location(url, got); redirected {
		got.header.Set("Location", to)
	}
	return site.Resource{Status: got.status, Header: got.header, Body: got.body}, nil
}

// maxAssetBytes bounds the scripts and styles kept for later pages.
const maxAssetBytes = 128 << 20

// assetCache fetches a script or stylesheet once for all the pages that use it.
type assetCache struct {
	name    string // sets this crawl's files apart from another's in a shared browser
	flights singleflight.Group
	mu      sync.Mutex
	kept    map[string]site.Resource
	size    int
}

func isKept(resource site.Resource) bool {
	media := resource.Header.Get("Content-Type")
	return strings.Contains(media, "script") || strings.Contains(media, "css")
}

func (a *assetCache) find(key string) (site.Resource, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	resource, found := a.kept[key]
	return resource, found
}

func (a *assetCache) get(ctx context.Context, key string, fetch func() (site.Resource, error)) (site.Resource, error) {
	flight := a.flights.DoChan(key, func() (any, error) {
		if resource, found := a.find(key); found {
			return resource, nil
		}
		resource, err := fetch()
		if isKept(resource) {
			a.mu.Lock()
			defer a.mu.Unlock()
			a.size += len(resource.Body)
			if a.kept == nil || a.size > maxAssetBytes {
				a.kept, a.size = map[string]site.Resource{}, len(resource.Body)
			}
			a.kept[key] = resource
		}
		return resource, err
	})
	select {
	case result := <-flight:
		return result.Val.(site.Resource), result.Err
	case <-ctx.Done():
		return site.Resource{}, ctx.Err()
	}
}
