package crawler

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"botaudit/internal/extract"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// Renderer runs a page's scripts. No call of the job's Load may outlast Render.
type Renderer interface {
	Render(ctx context.Context, job site.RenderJob) (site.Rendering, error)
}

// examples returns the first few of a page's URLs or requests, whatever order they came in.
func examples(all []string) []string {
	const kept = 3
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	return all[:min(len(all), kept)]
}

// renderingBots returns those of a request's bots that need the page rendered.
func (c *crawler) renderingBots(r pageRequest) site.BotSet {
	if !c.settings.Render {
		return site.BotSet{}
	}
	return r.as.bots.And(c.scripted)
}

// render adds what a page's scripts change to its properties, and to the raw page's links in work.targets.
func (c *crawler) render(ctx context.Context, work *workspace, r pageRequest, document site.Resource, page *site.Properties) {
	page.RenderedFor = c.scripted
	if len(document.Body) == 0 {
		return
	}
	loads := &pageLoads{crawler: c, ctx: ctx, scope: r.scope, as: r.as, bot: c.renderingBots(r).First(), agreeing: c.scripted}
	// The browser gets the text as we decoded it, so that both views start from the same page.
	document.Header, document.Body = document.Header.Clone(), bytes.Clone(document.Body)
	document.Header.Set("Content-Type", "text/html; charset=utf-8")
	if c.pageLimit > robots.ShortPageLimit && page.OverShortLimit { // otherwise it has been cut already, or needs no cut
		document.Body = loads.withinLimit(document.Body)
	}

	var rendering site.Rendering
	var err error
	var raw extract.Body
	runs := canRun(document)
	if runs {
		raw = work.reader.ReadRendered(document.Body).Body(false)
		rendering, err = c.options.Renderer.Render(ctx, site.RenderJob{
			URL: r.url, UserAgent: r.as.userAgent, Document: document, Cache: c.assets.name + r.as.name, Load: loads.load,
		})
	}
	if len(rendering.HTML) == 0 {
		rendering.HTML = document.Body
	}
	rendered := work.reader.ReadRendered(rendering.HTML)
	if !runs {
		loads.loadStylesheets(ctx, r.url, rendered)
	}
	page.RenderedFor = loads.agreeing
	if err := cmp.Or(err, loads.failure); err != nil {
		page.RenderError = err.Error()
		work.reader.ReadRendered(document.Body) // the caller goes on to judge the text that was read last
		return
	}
	page.Withheld, page.CutFiles = examples(append(rendering.Withheld, loads.withheld...)), examples(loads.cut)

	links := &work.targets
	rawCount := len(links.list)
	if rendering.Redirect != "" {
		links.resolve(r.url, weburl.NewBase(r.url), []extract.Reference{{Href: []byte(rendering.Redirect), Kind: site.Redirect}})
		links.fromHeaders = rawCount // nothing was rendered, so nothing was removed
	} else {
		links.resolve(r.url, rendered.Base(r.url), rendered.References)
	}
	for _, url := range loads.blocked {
		links.keep(append(links.urls, url...), target{Link: site.Link{Kind: site.Asset}})
	}
	links.markViews(rawCount)
	if !runs {
		page.Rendered, page.RenderedTags = true, rendered.Tags
		return
	}

	body, lacksFile := rendered.Body(true), len(loads.blocked)+len(loads.cut) > 0
	var needed []string
	if len(rendering.Awaited) > 0 && (looksUnfinished(r.url, page.Tags, rendered, links) || loads.mayActOnAnswer(r.url, document.Body, rendering)) {
		needed = rendering.Awaited
	} else if body.IsUnfilled() && !lacksFile && rendering.Redirect == "" {
		needed = page.Withheld // the page may be empty only for us
	}
	switch {
	case len(needed) > 0:
		page.RenderError = "it needs the answer to a request that was not sent: " + needed[0]
		links.undoScriptedMoves()
		work.reader.ReadRendered(document.Body)
	case rendering.Redirect == "":
		page.Rendered, page.RenderedTags = true, rendered.Tags
		page.EmptyRaw = page.EmptyRaw || raw.IsDwarfedBy(body)
		page.EmptyRendered = body.IsUnfilled() || lacksFile && body.IsMissing()
	}
}

// undoScriptedMoves keeps the links that scripts added, but not their redirects and canonicals.
func (t *targets) undoScriptedMoves() {
	t.list = slices.DeleteFunc(t.list, func(link target) bool {
		return link.View == site.RenderedOnly && (link.Kind == site.Redirect || link.Kind.IsCanonical())
	})
	for i := range t.list {
		if t.list[i].View == site.RawOnly {
			t.list[i].View = site.InBoth
		}
	}
}

// markViews compares the targets after rawCount, from the rendered page, with those before.
func (t *targets) markViews(rawCount int) {
	type key struct {
		url  string
		link site.Link
	}
	keysOf := func(list []target) map[key]bool {
		set := map[key]bool{}
		for i := range list {
			set[key{string(t.url(&list[i])), list[i].Link}] = true
		}
		return set
	}
	raw, rendered := keysOf(t.list[:rawCount]), keysOf(t.list[rawCount:])
	for i := t.fromHeaders; i < len(t.list); i++ {
		entry := &t.list[i]
		if k := (key{string(t.url(entry)), entry.Link}); !raw[k] {
			entry.View = site.RenderedOnly
		} else if entry.Kind == site.Canonical && !rendered[k] {
			entry.View = site.RawOnly
		}
	}
}
