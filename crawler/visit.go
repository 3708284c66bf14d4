package crawler

import (
	"context"
	"errors"
	"time"

	"botaudit/internal/graph"
	"botaudit/site"
)

// pageRequest is a request that the frontier wants, with all that is needed to read its answer outside the lock.
type pageRequest struct {
	task
	url      string
	as       identity
	scope    *graph.Scope
	isStart  bool
	isLong   bool            // its template is worth the work at any length
	sentTo   string          // see frontier.sentTo
	recorded []site.Response // of this URL, from other requests
}

// visit is the way of one URL. It makes a request under each identity that needs one, and then follows the links.
func (c *crawler) visit(ctx context.Context, t task) {
	var next pageRequest
	var wanted bool
	c.shared.with(func(f *frontier) { next, wanted = f.nextRequest(t) })
	for wanted {
		got := c.client.get(ctx, c.requestFor(next))
		if errors.Is(got.err, errThrottled) {
			t.bots = t.bots.Without(next.as.bots)
			c.shared.with(func(f *frontier) { next, wanted = f.giveUp(t) })
			continue
		}
		work := c.workspaces.take()
		page := c.read(ctx, work, next, got)
		for _, origin := range work.targets.origins {
			c.loadRobots(ctx, origin, next.scope.CoveredFor(origin))
		}
		wanted = false
		if ctx.Err() == nil { // what was read while the crawl was being stopped may lack parts
			c.shared.with(func(f *frontier) {
				f.recordPage(next, page, &work.targets)
				if t.kind != browserTask {
					next, wanted = f.nextRequest(t)
				}
			})
		}
		c.workspaces.release(work)
	}
}

func (c *crawler) requestFor(page pageRequest) request {
	r := page.as.request(page.url, c.pageLimit)
	r.body = htmlBody
	if page.kind&retried != 0 {
		r.tries = 1
	}
	return r
}

// nextRequest returns the next request that a task needs. When there is none, it finishes the task.
func (f *frontier) nextRequest(t task) (pageRequest, bool) {
	as := browser
	if t.kind != browserTask {
		lacking := t.bots.Without(f.Requested(t.id)).Or(t.bots.And(f.askAgain[t.id]))
		if lacking.IsEmpty() || f.review.isPointless(t) {
			f.finish(t)
			return pageRequest{}, false
		}
		as = f.agents.first(lacking)
	}
	next := pageRequest{task: t, url: f.URL(t.id), as: as, scope: f.Scope, isStart: t.kind == startTask || !f.LandedOn(t.id).IsEmpty()}
	next.isLong, next.sentTo = next.isStart, f.sentTo[t.id]
	for answer := range f.Answers(t.id, f.All) {
		next.recorded = append(next.recorded, f.Response(answer))
	}
	return next, true
}

// giveUp goes on with the rest of a task, when the host has told one identity to stay away.
func (f *frontier) giveUp(t task) (pageRequest, bool) {
	if t.kind == browserTask {
		return pageRequest{}, false
	}
	f.stop(site.Throttled)
	return f.nextRequest(t)
}

func (f *frontier) finish(t task) {
	f.noteFailures(t)
	if t.kind&^retried == crawlTask {
		f.follow(t)
	}
}

// unfollowedRank puts a source behind all those from which a bot would come.
const unfollowedRank = 1 << 30

func (f *frontier) recordPage(r pageRequest, page site.Response, links *targets) {
	if len(links.list) > 0 && r.kind != browserTask {
		page.Links = links.number(f.crawl)
		f.recordAnchors(r, links)
	}
	served := r.as.bots
	// A bot whose robots.txt rules would render the page otherwise makes a request of its own.
	if others := served.Without(f.LacksRendering(page.Properties)); !others.IsEmpty() {
		served = others
	}
	f.crawl.Record(site.Batch{Fetches: []site.Fetch{{
		Requester: &site.Requester{As: r.as.name, For: served, Probe: f.probing},
		URL:       r.id, Response: f.crawl.AddResponse(r.id, page), At: site.TimestampOf(time.Now()),
	}}})
	if waiting, found := f.askAgain[r.id]; found {
		f.askAgain[r.id] = waiting.Without(served)
	}
	f.review.count(r.task, page.Properties)
	f.requests++
	f.survey = nil
}

// recordAnchors keeps only the text from each URL's best source, so most texts are never even read.
func (f *frontier) recordAnchors(r pageRequest, links *targets) {
	pageRank := site.SourceRank(r.url)
	if f.probing {
		pageRank |= unfollowedRank
	}
	for i := range links.list {
		link, rank := &links.list[i], pageRank
		if link.Nofollow {
			rank |= unfollowedRank
		}
		if link.label != nil && f.crawl.Outranks(rank, link.To) {
			f.crawl.Record(site.Batch{Anchors: []site.AnchorText{{From: r.id, To: link.To, Rank: rank, Text: link.label.Text()}}})
		}
	}
}
