package graph

import (
	"slices"
	"strings"

	"botaudit/internal/weburl"
	"botaudit/metatags"
	"botaudit/site"
)

// Signals is the part of a response that decides what an engine does with its URL, before any script runs.
// Bots whose Signals differ were served differently.
type Signals struct {
	Redirect  string // its target, without the values in its query, which often change with each request
	Tags      string // the robots tags and headers that address any of the run's bots
	Canonical string // empty if there is none, or if it is the page itself
}

// Signals returns an answer's signals.
func (a *Access) Signals(answer Answer) (s Signals) {
	var redirects, canonicals, tags []string
	for link := range a.Links(answer).All() {
		switch {
		case link.View == site.RenderedOnly:
		case link.Kind == site.Redirect && answer.IsTemporaryRedirect() && a.redirectsAtRandom(answer.Fetch.URL):
			redirects = append(redirects, "(a random page)")
		case link.Kind == site.Redirect:
			redirects = append(redirects, weburl.WithoutQueryValues(a.URL(link.To)))
		case link.Kind == site.Canonical && link.To != answer.Fetch.URL:
			canonicals = append(canonicals, a.URL(link.To))
		}
	}
	for _, tag := range slices.Concat(answer.Tags, answer.LateTags) {
		if slices.ContainsFunc(a.Run.Bots, func(b site.Bot) bool { return tag.Addresses(b.DirectiveNames()) }) {
			if tag.Place != metatags.Header {
				tag.Place = metatags.Head // frameworks stream a tag into the body for some bots, where it counts all the same
			}
			tags = append(tags, tag.String())
		}
	}
	join := func(items []string) string {
		slices.Sort(items)
		return strings.Join(slices.Compact(items), " ")
	}
	return Signals{join(redirects), join(tags), join(canonicals)}
}

// redirectsAtRandom reports whether a URL sent one bot to several pages.
func (a *Access) redirectsAtRandom(id site.ID) bool {
	return !a.BotsWhose(id, a.All, func(answer Answer) bool {
		_, targets := a.Target(answer, site.Redirect, answer.Bots.First())
		return answer.IsTemporaryRedirect() && targets > 1
	}).IsEmpty()
}
