package crawler

import (
	"context"
	"net/http"
	"slices"

	"botaudit/internal/extract"
	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// sitemapVersion is a sitemap as some of the bots got it.
type sitemapVersion struct {
	site.Sitemap
	checksum uint32
	content  extract.Sitemap
}

// sitemapAnswer is how a request for a sitemap ended: with a body, or with a problem.
type sitemapAnswer struct {
	body    response
	problem site.SitemapProblem
	detail  string
	bots    site.BotSet // for which it holds
}

// fetchSitemap asks under each identity that was led to a sitemap, and returns the distinct answers.
func (c *crawler) fetchSitemap(ctx context.Context, sitemap site.Sitemap) (versions []sitemapVersion) {
	var scope *graph.Scope
	var alike, borrowers site.BotSet
	c.shared.with(func(f *frontier) { scope, alike, borrowers = f.Scope, f.crawl.ServedAlike, f.Borrowers })
	for rest := sitemap.For; !rest.IsEmpty(); {
		as := c.agents.first(rest)
		holders := as.bots
		if holders.Overlaps(alike) {
			holders = holders.Or(rest.And(borrowers))
		}
		answer := c.requestSitemap(ctx, sitemap, scope, as, holders)
		rest = rest.Without(answer.bots)
		sum := checksum(answer.body)
		at := slices.IndexFunc(versions, func(v sitemapVersion) bool {
			return v.checksum == sum && (answer.body.status != 0 || v.Problem == answer.problem && v.Detail == answer.detail)
		})
		if at < 0 {
			at, versions = len(versions), append(versions, c.newSitemapVersion(sitemap, answer, sum))
		}
		versions[at].For, versions[at].AskedBy = versions[at].For.Or(answer.bots), versions[at].AskedBy.Or(answer.bots.And(as.bots))
	}
	return versions
}

func (c *crawler) newSitemapVersion(sitemap site.Sitemap, answer sitemapAnswer, sum uint32) sitemapVersion {
	content := extract.Sitemap{Problem: answer.problem, Detail: answer.detail}
	if answer.body.status != 0 {
		content = extract.ReadSitemap(answer.body.body, c.client.scrubber)
	}
	sitemap.For, sitemap.Problem, sitemap.Detail = site.BotSet{}, content.Problem, content.Detail
	return sitemapVersion{sitemap, sum, content}
}

// requestSitemap follows a sitemap's redirects through the robots.txt gate. The answer holds for at least one of
// the identity's bots. The other holders are sampled bots that share its request, unless robots.txt treats them otherwise or the request fails.
func (c *crawler) requestSitemap(ctx context.Context, sitemap site.Sitemap, scope *graph.Scope, as identity, holders site.BotSet) sitemapAnswer {
	url := sitemap.URL
	for range maxRedirects + 1 {
		// Only robots.txt and the user may name a sitemap on another host.
		named := !sitemap.Guessed && (sitemap.Parent == "" || weburl.Key(sitemap.Parent) == weburl.Key(url))
		if sitemap.Problem == site.SitemapSkipped || !c.client.mayRequest(url) || !named && !scope.InScope(url) {
			return sitemapAnswer{problem: site.SitemapSkipped, bots: holders}
		}
		permission := c.permission(ctx, url, holders)
		if blocked := as.bots.And(permission.Blocked.Or(permission.Allowed).Without(permission.MayFetch)); !blocked.IsEmpty() {
			return sitemapAnswer{problem: site.SitemapBlocked, bots: blocked}
		}
		if !as.bots.Overlaps(permission.MayFetch) {
			return sitemapAnswer{problem: site.SitemapUnreachable, detail: weburl.Origin(url) + "/robots.txt is unreachable", bots: as.bots}
		}
		holders = holders.And(permission.MayFetch)
		got := c.client.get(ctx, as.request(url, extract.MaxSitemapBytes))
		next, redirected := c.client.location(url, got)
		switch {
		case redirected:
			url = next
		case got.err != nil || site.IsRefusal(got.status) || got.status >= http.StatusInternalServerError:
			return sitemapAnswer{problem: site.SitemapUnreachable, detail: got.describe(), bots: as.bots}
		case got.status/100 != 2:
			return sitemapAnswer{problem: site.SitemapMissing, detail: got.describe(), bots: holders}
		default:
			return sitemapAnswer{body: got, bots: holders}
		}
	}
	return sitemapAnswer{problem: site.SitemapMissing, detail: "too many redirects", bots: holders}
}
