package crawler

import (
	"cmp"
	"context"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"

	"botaudit/internal/extract"
	"botaudit/internal/weburl"
	"botaudit/metatags"
	"botaudit/robots"
	"botaudit/site"
)

// maxContentType keeps a header of any length from being stored for each page.
const maxContentType = 100

// read turns an answer into a response. Its links are left in work.targets, since they get their IDs under the lock.
func (c *crawler) read(ctx context.Context, work *workspace, r pageRequest, got response) site.Response {
	work.targets.reset(r.scope)
	contentType := got.header.Get("Content-Type")
	page := site.Response{Properties: &site.Properties{Status: got.status, ContentType: contentType[:min(len(contentType), maxContentType)]}}
	switch {
	case got.err != nil:
		page.Error = got.describe()
	case extract.HasChallengeHeader(got.header), got.status >= http.StatusBadRequest && extract.HasChallengeMark(got.body):
		page.Barrier = site.Challenge
	case got.status/100 == 3:
		c.readRedirect(work, r, got, page.Properties)
	case got.status/100 == 2:
		page.Checksum = checksum(got)
		if same, found := c.readBefore(r, page); found {
			return same
		}
		c.readContent(ctx, work, r, got, &page)
	}
	return page
}

func (c *crawler) readRedirect(work *workspace, r pageRequest, got response, page *site.Properties) {
	to, ok := c.client.location(r.url, got)
	switch {
	case !ok:
		page.Error = got.describe() + " without a usable Location"
	case (r.isStart || r.kind == browserTask) && weburl.LeadsToLogin(r.url, to):
		page.Barrier = site.Login
	default:
		redirect := target{Link: site.Link{Kind: site.Redirect}}
		work.targets.addURL(to, redirect)
		if r.sentTo != "" && weburl.WithoutQueryValues(r.sentTo) != weburl.WithoutQueryValues(to) {
			work.targets.addURL(r.sentTo, redirect)
		}
	}
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum covers all of an answer that readContent looks at.
func checksum(got response) uint32 {
	sum := crc32.Checksum(got.body, castagnoli)
	for _, name := range []string{"Content-Type", "X-Robots-Tag", "Link", "Refresh", "Retry-After"} {
		for _, value := range got.header[name] {
			sum = crc32.Update(sum, castagnoli, []byte(name+value))
		}
	}
	return sum
}

// readBefore finds an equal answer to another bot, so that a body is parsed and rendered once.
func (c *crawler) readBefore(r pageRequest, page site.Response) (site.Response, bool) {
	rendering := c.renderingBots(r)
	for _, other := range r.recorded {
		if other.Checksum == page.Checksum && other.Status == page.Status && other.Served() &&
			(rendering.IsEmpty() || rendering.Overlaps(other.RenderedFor)) {
			return other, true
		}
	}
	return site.Response{}, false
}

func (c *crawler) readContent(ctx context.Context, work *workspace, r pageRequest, got response, page *site.Response) {
	html := work.reader.Read(got.body[:min(len(got.body), c.pageLimit)], strings.Join(got.header.Values("Content-Type"), ","))
	if html.IsChallenge() {
		page.Barrier = site.Challenge
		return
	}
	if (r.isStart || r.kind == browserTask) && html.IsLoginForm(r.url != c.settings.Start) {
		page.Barrier = site.Login
		return
	}
	page.Title = html.Title()
	page.Tags, page.LateTags = append(metatags.FromHeader(got.header.Values("X-Robots-Tag")...), html.Tags...), html.LateTags
	page.OverShortLimit, page.OverLimit = len(got.body) > robots.ShortPageLimit, len(got.body) > robots.PageLimit
	page.CanonicalInBody, page.AppShell = html.CanonicalInBody, html.IsAppShell()
	page.EmptyRaw = html.Body(false).IsUnfilled()
	if r.kind == browserTask {
		return
	}
	references, qualifier := extract.HeaderReferences(got.header)
	page.CanonicalQualifier = cmp.Or(qualifier, html.CanonicalQualifier)
	if references != nil {
		work.targets.resolve(r.url, weburl.NewBase(r.url), references)
	}
	work.targets.fromHeaders = len(work.targets.list)
	work.targets.resolve(r.url, html.Base(r.url), html.References)
	page.CharsetUndeclared = slices.ContainsFunc(work.targets.list, func(t target) bool { return t.CharsetGuessed })
	if !c.renderingBots(r).IsEmpty() {
		c.render(ctx, work, r, site.Resource{Status: got.status, Header: got.header, Body: html.ForBrowser()}, page.Properties)
	}
	// If the page was rendered, html is by now what the browser made of it.
	if site.IsHTML(page.ContentType) {
		templates := c.spot.templates
		templates.Long = templates.Long || r.isLong
		page.Fingerprint, page.Template, page.Appearance = html.Fingerprint(), html.Template(r.url, templates), html.Appearance()
		if r.isLong {
			page.Appearance = html.StartAppearance(r.url, got.header)
		}
	}
}
