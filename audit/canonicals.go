package audit

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// canonicalFault is what is wrong with a page's canonical. A page has at most one for a bot, so that one mistake is one finding.
type canonicalFault uint8

const (
	noCanonicalFault canonicalFault = iota // or its target was not checked
	toOtherSite
	toBlockedOrNoindex
	toBroken
	toHome
	toRedirect
	toRedirectBack
	toCanonicalized
	toCanonicalLoop
)

// canonicalRoute is where a page's canonical leads a bot.
type canonicalRoute struct {
	fault canonicalFault
	to    site.ID // the URL that the page names
	end   site.ID // where the redirects from there end; zero if they never do
	next  site.ID // the canonical of end, if that leads on to another page
}

// canonicalRoutes holds one bot's route from each canonicalized page.
type canonicalRoutes map[site.ID]canonicalRoute

func (r canonicalRoutes) setFault(id site.ID, fault canonicalFault) {
	route := r[id]
	route.fault = fault
	r[id] = route
}

// faultyCanonical is a page whose canonical has one fault for some bots.
type faultyCanonical struct {
	canonicalRoute
	id   site.ID
	bots site.BotSet
}

// findFaultyCanonicals follows the canonical of each canonicalized page. It holds one bot's routes at a time, to bound memory.
func (v *view) findFaultyCanonicals() (faulty []faultyCanonical) {
	var pages []site.Arrival
	for id, answer := range v.pointingPages() {
		bots := answer.Bots.Where(func(bot int) bool { return v.canonical(id, bot) != 0 && v.indexBy(id, answer, bot) == Canonicalized })
		if !bots.IsEmpty() {
			pages = append(pages, site.Arrival{URL: id, Bots: bots})
		}
	}
	routes, found := canonicalRoutes{}, map[faultyCanonical]site.BotSet{}
	for bot := range v.All.All() {
		clear(routes)
		for _, page := range pages {
			if page.Bots.Has(bot) {
				routes[page.URL] = v.followCanonical(page.URL, bot)
			}
		}
		markCanonicalLoops(routes)
		v.markCanonicalsToHome(routes, bot)
		for id, route := range routes {
			if route.fault != noCanonicalFault {
				key := faultyCanonical{canonicalRoute: route, id: id}
				found[key] = found[key].Or(site.BotAt(bot))
			}
		}
	}
	for c, bots := range found {
		c.bots = bots
		faulty = append(faulty, c)
	}
	return faulty
}

// followCanonical finds the faults that do not depend on other pages' canonicals.
func (v *view) followCanonical(id site.ID, bot int) canonicalRoute {
	to := v.canonical(id, bot)
	route := canonicalRoute{to: to, end: v.destination(to, bot)}
	switch state := v.index(route.end, bot); {
	case !v.CoveredFor(v.URL(to)).Has(bot):
		route.fault = toOtherSite
	case route.end == id && v.isMobileVersion(id, to): // correct for separate mobile URLs
	case route.end == id:
		route.fault = toRedirectBack
	case route.end == 0 || state == Failing:
		if !v.isCanonicalGuessed(id, bot) {
			route.fault = toBroken
		}
	case state == URLOnly, state == Noindex && v.noindex(route.end).Has(bot):
		route.fault = toBlockedOrNoindex
	case state == Noindex: // it has expired, which page-expired reports
	default:
		if state == Canonicalized && v.destination(v.canonical(route.end, bot), bot) != route.end {
			route.fault, route.next = toCanonicalized, v.canonical(route.end, bot)
		}
		if route.end != to && !v.isMobileVersion(route.end, to) {
			route.fault = toRedirect
		}
	}
	return route
}

// isCanonicalGuessed reports whether the URL in a page's canonical depends on an encoding that the page does not declare.
func (v *view) isCanonicalGuessed(id site.ID, bot int) bool {
	answer, _ := v.AnswerFor(id, bot)
	for link := range v.Links(answer).All() {
		if link.Kind == site.Canonical && !link.CharsetGuessed {
			return false
		}
	}
	return true
}

// isMobileVersion reports whether a URL is on the m. host of another's site. With separate mobile URLs it is
// right that the desktop URL is the canonical and is in the sitemap, though it redirects a mobile bot.
func (v *view) isMobileVersion(mobile, desktop site.ID) bool {
	label, domain, _ := strings.Cut(weburl.Host(v.URL(mobile)), ".")
	return (label == "m" || label == "mobile" || label == "wap") && domain == weburl.Key(v.URL(desktop))
}

// markCanonicalLoops marks the pages whose chain of canonicals runs into a loop. It walks each page once.
func markCanonicalLoops(routes canonicalRoutes) {
	endless := map[site.ID]bool{}
	var path []site.ID
	for id := range routes {
		path = path[:0]
		// A page counts as endless while it is on the path, so coming back to it gives the right answer.
		for routes[id].next != 0 {
			if _, seen := endless[id]; seen {
				break
			}
			endless[id], path = true, append(path, id)
			id = routes[id].end
		}
		loops := endless[id]
		for _, passed := range path {
			endless[passed] = loops
		}
	}
	for id, loops := range endless {
		if loops {
			routes.setFault(id, toCanonicalLoop)
		}
	}
}

// manyPages is how many distinct pages must name the home page before that is taken for a template's mistake.
const manyPages = 3

// markCanonicalsToHome marks the pages that name the home page, if enough of them are not just variants of it.
func (v *view) markCanonicalsToHome(routes canonicalRoutes, bot int) {
	byTarget := map[site.ID][]site.ID{}
	for id, route := range routes {
		if route.fault == noCanonicalFault || route.fault == toRedirect || route.fault == toCanonicalized {
			byTarget[route.end] = append(byTarget[route.end], id)
		}
	}
	for home, pages := range byTarget {
		if len(pages) < manyPages || home == 0 || !v.isHomePage(home, bot) {
			continue
		}
		for _, id := range v.pagesDistinctFrom(home, pages, bot) {
			routes.setFault(id, toHome)
		}
	}
}

// sameListing matches the endings that give another name or a further page of one listing.
var sameListing = regexp.MustCompile(`(;.*|/(index|default|home|homepage|main)([-_]?\d+)?(\.[a-z]+)?|/(page|p)[-_/]?\d+(\.[a-z]+)?|/amp|/)+$`)

// selectsPage reports whether a query picks a page, as ?p=2 does on a site without readable URLs.
func selectsPage(query string) bool {
	for pair := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(pair, "=")
		if strings.HasSuffix(name, "_id") || slices.Contains([]string{"p", "id", "title", "post", "article", "product"}, name) {
			return true
		}
	}
	return false
}

// basePath is a URL's path without an index file, page number or the like, so it is the same for all variants of a page.
func basePath(url string) string {
	path, _, _ := strings.Cut(weburl.Path(url), "?")
	if path == "/" {
		return ""
	}
	return sameListing.ReplaceAllString(strings.ToLower(path), "")
}

// pageContent is equal for pages that read the same.
type pageContent struct {
	fingerprint uint64
	links       site.Links
}

func (v *view) contentOf(answer graph.Answer) pageContent {
	response := v.Response(answer)
	if response.Fingerprint == 0 || answer.AppShell { // the text is not known
		return pageContent{response.Fingerprint, response.Links}
	}
	return pageContent{fingerprint: response.Fingerprint}
}

// pagesDistinctFrom returns those of the pages that have a path and content of their own, if there are manyPages of them.
func (v *view) pagesDistinctFrom(home site.ID, pages []site.ID, bot int) (distinct []site.ID) {
	var homeContent pageContent
	homeName, homeTitle := basePath(v.URL(home)), ""
	if answer, found := v.AnswerFor(home, bot); found {
		homeContent, homeTitle = v.contentOf(answer), withoutDigits(v.Response(answer).Title)
	}
	names, contents := map[string]bool{}, map[pageContent]bool{}
	for _, id := range pages {
		answer, _ := v.AnswerFor(id, bot)
		name, content := basePath(v.URL(id)), v.contentOf(answer)
		if name == homeName || name == "" {
			// /?p=2 is a post on one site and pagination on another. Only posts have titles of their own.
			_, query, _ := strings.Cut(v.URL(id), "?")
			if !selectsPage(query) {
				continue
			}
			name = withoutDigits(v.Response(answer).Title)
			if name == homeTitle {
				continue
			}
		}
		if content != homeContent {
			names[name], contents[content] = true, true
			distinct = append(distinct, id)
		}
	}
	if len(names) < manyPages || len(contents) < manyPages {
		return nil
	}
	return distinct
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}
