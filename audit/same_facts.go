package audit

import (
	"slices"
	"strings"

	"botaudit/internal/graph"
	"botaudit/site"
)

// A run of format 1 holds one response for all bots, and less of each response. These functions
// tell a change of the site from what only a newer version can see.

// basicFacts is what every format holds about one URL for one bot.
type basicFacts struct {
	blocked, reached, linked, listed bool
	usedAsFile                       bool
	status                           int
	failed, overLimit                bool
	directives                       string
	targets                          string // of its redirects, canonicals and alternates
}

func (v *view) basicFacts(url string, bot int) basicFacts {
	id := v.Find(url)
	facts := basicFacts{
		blocked: v.Permission(url).Blocked.Has(bot), linked: v.linked.Get(id).Has(bot), listed: v.listed.Get(id).Has(bot),
		reached: v.reach.At(id).Or(v.assets[id]).Or(v.leaks[id]).Has(bot), usedAsFile: v.usingResource(id).Has(bot),
	}
	if answer, found := v.AnswerFor(id, bot); found {
		facts.status, facts.failed, facts.overLimit = answer.Status, answer.Error != "", answer.OverShortLimit
		var tags, targets []string
		for _, tag := range slices.Concat(answer.Tags, answer.LateTags, answer.RenderedTags) {
			if tag.Addresses(v.Run.Bots[bot].DirectiveNames()) {
				tags = append(tags, tag.String())
			}
		}
		for link := range v.Links(answer).All() {
			if link.Kind == site.Redirect || link.Kind == site.Hreflang || link.Kind.IsCanonical() {
				targets = append(targets, v.URL(link.To))
			}
		}
		facts.directives, facts.targets = joinSet(tags), joinSet(targets)
	}
	return facts
}

func joinSet(items []string) string {
	slices.Sort(items)
	return strings.Join(slices.Compact(items), " ")
}

// SameBasicFacts reports whether two runs agree on a URL's verdict, status, tags and targets, and on whether
// links and sitemaps lead to it. The other run is the one of format 1.
// The bots are given by their positions in this run, and both runs must have them.
func (a *Audit) SameBasicFacts(other *Audit, url string, bots site.BotSet) bool {
	return bots.Where(func(bot int) bool {
		now, then := a.view.basicFacts(url, bot), other.view.basicFacts(url, other.BotPosition(a.Bots[bot].Name()))
		// Format 1 has no feeds, previews or srcset images, so one that it lacks may have been there all along.
		now.usedAsFile = now.usedAsFile && other.Find(url) != 0
		return now != then
	}).IsEmpty()
}

// ServedLike returns the bots that got what one bot got, wherever both may fetch.
func (a *Audit) ServedLike(bot int) site.BotSet {
	v := a.view
	alike := v.All
	for id := range v.IDs() {
		if !v.MayFetch(id).Has(bot) {
			continue
		}
		own, found := v.AnswerFor(id, bot)
		alike = alike.Without(v.BotsWhose(id, alike, func(other graph.Answer) bool {
			differs := !found || other.Fetch.Response != own.Fetch.Response && (other.Status != own.Status || v.Signals(other) != v.Signals(own))
			return differs && other.Fetch.IsOfCrawl()
		}))
	}
	for _, f := range a.Findings {
		if f.id == 0 && f.IsAboutOwnRequest() {
			alike = alike.Without(f.Bots)
			if f.Bots.Has(bot) {
				alike = site.BotSet{}
			}
		}
	}
	return alike.Or(site.BotAt(bot))
}

// FirstRequester returns the first bot whose own User-Agent was sent for the start URL, or the first of all.
func (a *Audit) FirstRequester() int {
	for _, id := range a.view.Starts() {
		if own := a.view.OwnRequests(id); !own.IsEmpty() {
			return own.First()
		}
	}
	return 0
}
