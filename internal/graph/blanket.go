package graph

import (
	"slices"

	"botaudit/metatags"
	"botaudit/site"
)

// Blankets returns staging's site-wide noindex: the first of each declared kind on a bot's start page.
func (a *Access) Blankets(bot int) (blankets []metatags.Tag) {
	declared := a.Run.Settings.StagingNoindex
	if declared == "" {
		return nil
	}
	for _, landing := range a.crawl.Landings {
		for answer := range a.Answers(landing.URL, landing.Bots.And(site.BotAt(bot))) {
			for _, kind := range []site.Blanket{site.BlanketHeader, site.BlanketMeta} {
				at := slices.IndexFunc(answer.Tags, func(tag metatags.Tag) bool { return kindOf(tag) == kind && directivesOf(tag).Has(metatags.Noindex) })
				if at >= 0 && (declared == kind || declared == site.BlanketBoth) {
					blankets = append(blankets, answer.Tags[at])
				}
			}
		}
	}
	return blankets
}

func kindOf(tag metatags.Tag) site.Blanket {
	if tag.Place == metatags.Header {
		return site.BlanketHeader
	}
	return site.BlanketMeta
}

func directivesOf(tag metatags.Tag) metatags.Result {
	return metatags.Merge([]metatags.Tag{tag}, tag.Name)
}

// findBlanket returns the position of the blanket among a page's tags, or -1. A page's only
// meta tag of that name counts too if it says all that the blanket says, since the two may have been merged.
func findBlanket(tags []metatags.Tag, blanket metatags.Tag) int {
	if at := slices.Index(tags, blanket); at >= 0 || kindOf(blanket) == site.BlanketHeader || countNamesakes(tags, blanket) != 1 {
		return at
	}
	return slices.IndexFunc(tags, func(tag metatags.Tag) bool {
		said := directivesOf(tag).Strings()
		return areNamesakes(tag, blanket) && !slices.ContainsFunc(directivesOf(blanket).Strings(), func(d string) bool { return !slices.Contains(said, d) })
	})
}

func areNamesakes(a, b metatags.Tag) bool { return a.Name == b.Name && kindOf(a) == kindOf(b) }

func countNamesakes(tags []metatags.Tag, blanket metatags.Tag) (count int) {
	for _, tag := range tags {
		if areNamesakes(tag, blanket) {
			count++
		}
	}
	return count
}

// withoutBlankets drops one copy of each blanket, so that a page's own noindex stays visible.
func (a *Access) withoutBlankets(tags []metatags.Tag, bot int) []metatags.Tag {
	for _, blanket := range a.Blankets(bot) {
		if at := findBlanket(tags, blanket); at >= 0 {
			tags = slices.Concat(tags[:at], tags[at+1:])
		}
	}
	return tags
}

// BlanketMayHideNoindex reports whether a page's own noindex could be part of the blanket meta tag.
// WordPress and Next.js write one robots tag for a page, whatever asked for it. So that is
// possible unless the bot has seen a page of the site with a tag of its own beside the blanket.
func (a *Access) BlanketMayHideNoindex(page *site.Properties, bot int) bool {
	for _, blanket := range a.Blankets(bot) {
		if kindOf(blanket) == site.BlanketMeta && findBlanket(page.Tags, blanket) >= 0 {
			return !a.sawOwnTag(blanket, bot)
		}
	}
	return false
}

func (a *Access) sawOwnTag(blanket metatags.Tag, bot int) bool {
	seen, known := a.ownTagSeen[bot]
	if known {
		return seen
	}
	hasBoth := func(page *site.Properties) bool {
		return slices.Contains(page.Tags, blanket) && countNamesakes(page.Tags, blanket) > 1
	}
	for id := range a.IDsWith(hasBoth) {
		if answer, found := a.AnswerFor(id, bot); found && hasBoth(answer.Properties) {
			seen = true
			break
		}
	}
	a.ownTagSeen[bot] = seen
	return seen
}
