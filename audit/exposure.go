package audit

import (
	"slices"
	"strings"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// aware returns the bots that learn of a URL without the probe: from the start URLs, a sitemap,
// any link on a page that they read, or a previous run.
func (v *view) aware(id site.ID) site.BotSet {
	return v.reach.At(id).Or(v.rechecked.Get(id)).Or(v.mentioned[id])
}

// exposed returns those of an answer's bots that could list its URL.
func (v *view) exposed(answer graph.Answer) site.BotSet {
	bots := v.aware(answer.Fetch.URL)
	if v.Run.Settings.Draft != nil && answer.Fetch.IsOfCrawl() {
		bots = bots.Or(answer.Fetch.For) // they fetch it today, and will not forget it when the draft goes live
	}
	return bots.And(answer.Bots)
}

// blockedSpace is the pages that one rule keeps one bot from, of those that the bot is aware of.
type blockedSpace struct {
	pages, generated int
	variants         map[string]int // how many queries each path has
	hasStart         bool
}

type ruleForBot struct {
	rule *robots.Line
	bot  int
}

// manyVariants is the number of queries from which one path counts as an endless space, whatever they are called.
const manyVariants = 5

// findBlockedSpaces counts for each bot apart, so that its findings do not depend on the run's other bots.
func (v *view) findBlockedSpaces() map[ruleForBot]*blockedSpace {
	spaces := map[ruleForBot]*blockedSpace{}
	for id := range v.IDs() {
		blocked := v.aware(id).And(v.Blocked(id))
		if blocked.IsEmpty() {
			continue
		}
		path := weburl.Path(v.URL(id))
		bare, query, _ := strings.Cut(path, "?")
		isGenerated, isVariant := looksGenerated(path), query != "" && !namesOnePage(query)
		for bots, verdict := range v.Verdicts(v.URL(id), blocked) {
			for bot := range bots.All() {
				space := spaces[ruleForBot{verdict.Rule, bot}]
				if space == nil {
					space = &blockedSpace{variants: map[string]int{}}
					spaces[ruleForBot{verdict.Rule, bot}] = space
				}
				space.pages++
				space.hasStart = space.hasStart || id == v.startPageOf(bot)
				if isGenerated {
					space.generated++
				}
				if isVariant {
					space.variants[bare]++
				}
			}
		}
	}
	return spaces
}

// inEndlessSpace returns those of the bots that a rule keeps from a URL in order to keep them out of searches,
// filters, histories or the like. A URL that a sitemap or the user's list names is a page in its own right.
func (v *view) inEndlessSpace(id site.ID, bots site.BotSet) (inside site.BotSet) {
	bots = bots.And(v.Blocked(id)).Without(v.listed.Get(id))
	if bots.IsEmpty() || v.isStart[id] || v.mustIndex.Match(v.URL(id)) {
		return inside
	}
	path := weburl.Path(v.URL(id))
	bare, _, _ := strings.Cut(path, "?")
	isGenerated := looksGenerated(path)
	for sharing, verdict := range v.Verdicts(v.URL(id), bots) {
		isEndless := isGenerated || matchesQueries(verdict.Rule.Value)
		inside = inside.Or(sharing.Where(func(bot int) bool {
			space := v.blockedSpaces()[ruleForBot{verdict.Rule, bot}]
			if space == nil {
				return isEndless
			}
			isMostlyGenerated := space.generated >= manyVariants && space.generated*10 >= space.pages*9
			return !space.hasStart && (isEndless || isMostlyGenerated || space.variants[bare] >= manyVariants)
		}))
	}
	return inside
}

// mustShowNoindex reports whether a page has a noindex that some bot sees, or that it is an error to hide from it.
func (v *view) mustShowNoindex(id site.ID) bool {
	bots := v.noindex(id).And(v.aware(id))
	return bots.Overlaps(v.Blocked(id).Without(v.inEndlessSpace(id, bots))) || !bots.IsEmpty() && v.Blocked(id).IsEmpty()
}

// matchesQueries reports whether a rule is for any value of a parameter, rather than for one page.
func matchesQueries(pattern string) bool {
	_, query, hasQuery := strings.Cut(pattern, "?")
	if !hasQuery {
		return strings.ContainsAny(pattern, "=&")
	}
	return !namesOnePage(strings.TrimSuffix(query, "$"))
}

var (
	generatedSegments = strings.Fields(`search searches catalogsearch find filter filters facet facets sort compare
		history revisions diff commits blame calendar`)
	generatedParameters = strings.Fields(`s q k kw wd query search keyword keywords term filter facet sort sortby order orderby dir
		view limit price color size brand action do diff oldid rev revision date month year
		replytocom share print add sid phpsessid sessionid redirect return returnto returnurl next`)
	pageParameters = strings.Fields("id p page title name slug post article product item")
)

// looksGenerated reports whether a path is one of those that a site makes without end: a search, a filter, a history or an action.
func looksGenerated(path string) bool {
	bare, query, _ := strings.Cut(strings.ToLower(path), "?")
	for segment := range strings.SplitSeq(bare, "/") {
		name, _, _ := strings.Cut(segment, ".")
		if slices.Contains(generatedSegments, name) || strings.HasPrefix(name, "special:") || strings.HasPrefix(name, "special%3a") {
			return true
		}
	}
	for pair := range strings.SplitSeq(query, "&") {
		// The first word stands for names such as filter_size, sort[by] and add-to-cart.
		if end := strings.IndexAny(pair, "=_-.[%"); end > 0 && slices.Contains(generatedParameters, pair[:end]) && !namesOnePage(pair) {
			return true
		}
	}
	return false
}

// namesOnePage reports whether a query is how the site addresses a page, as in ?id=7.
func namesOnePage(query string) bool {
	name, value, _ := strings.Cut(strings.ToLower(query), "=")
	return value != "" && !strings.ContainsAny(value, "&*") && (slices.Contains(pageParameters, name) || strings.HasSuffix(name, "_id"))
}

// isCommentReply reports whether a URL is a WordPress post with its reply form moved below one comment.
// WordPress links each with nofollow, and gives it a noindex and a canonical, on purpose.
func isCommentReply(url string) bool {
	return strings.Contains(url, "?replytocom=") || strings.Contains(url, "&replytocom=")
}
