package crawler

import (
	"context"

	"botaudit/site"
)

// peeked is a page that was requested and read, but not recorded.
type peeked struct {
	site.Response
	raw   response
	links []string
}

// peek requests a page for the crawler's own use. The caller has asked robots.txt.
func (c *crawler) peek(ctx context.Context, r pageRequest) (page peeked) {
	c.shared.with(func(f *frontier) { r.scope = f.Scope })
	page.raw = c.client.get(ctx, c.requestFor(r))
	work := c.workspaces.take()
	defer c.workspaces.release(work)
	page.Response = c.read(ctx, work, r, page.raw)
	for i := range work.targets.list {
		page.links = append(page.links, string(work.targets.url(&work.targets.list[i])))
	}
	return page
}
