package audit

import (
	"slices"

	"botaudit/internal/graph"
	"botaudit/robots"
	"botaudit/site"
)

// Coverage counts what a run checked and what it did not.
type Coverage struct {
	URLs, Fetched    int
	Files            int // of the URLs: scripts, styles, images and feeds, which count only where they are blocked
	OnlyLogged       int // of the URLs: those of which only a hit in the logs is known
	Linked           int // pages with content that a link or sitemap leads to
	Blocked          int // URLs that some bot may not fetch
	BlockedNotProbed int
	ByBot            []BotCoverage
	Admitted         site.BotSet // the bots that neither robots.txt nor the server keeps out at the start
	Differing        int         // pages on which their outcomes differ
	DifferingSample  []site.ID

	unchecked [uncheckedKinds]int // URLs that are so for any bot
	withheld  string              // the first in alphabetical order
	borrowing site.BotSet         // the bots with a row that rests on another's request
}

// BotCoverage is how one bot fared. Bots that fared alike have equal ones.
type BotCoverage struct {
	Robots              RobotsAccess
	BlockedByCloudflare bool             // the rule that blocks the start page is one that Cloudflare added
	KeptOut             bool             // the server closed robots.txt or the start page to it
	StartStatus         int              // of the start page; zero if it was not requested or gave no answer
	Refused             int              // URLs that the server refuses it and serves to others
	ServedDifferently   int              // URLs at which it got other signals than most bots
	Outcomes            [IndexStates]int // of pages
}

// RobotsAccess sums up what robots.txt says to a bot.
type RobotsAccess uint8

// The kinds of access.
const (
	RobotsAllowsAll   RobotsAccess = iota // of the pages that were found
	RobotsBlocksSome                      // as many as have the outcome URLOnly
	RobotsBlocksStart                     // the start page
	RobotsMissing                         // there is no file, so all is allowed
	RobotsRefused                         // the server refuses it the file, which it takes for no rules
	RobotsUnreachable                     // it may fetch nothing
	RobotsNotChecked                      // the run is of a folder below the host's root
)

// uncheckedKind is a reason why a URL, or a part of it, was not checked.
type uncheckedKind uint8

const (
	carriedOver uncheckedKind = iota
	failed
	refused
	unfetched
	trapped
	action
	excluded
	unfollowed
	appShell
	notRendered
	uncheckedKinds
)

const maxDifferingSample = 50

// Coverage returns the counts.
func (a *Audit) Coverage() *Coverage {
	if a.coverage != nil {
		return a.coverage
	}
	v, c := a.view, &Coverage{ByBot: make([]BotCoverage, len(a.Bots))}
	a.coverage = c
	c.Admitted = v.All.Without(v.BlockedAtStart()).Without(v.keptOut)
	var differing []site.ID
	for id := range v.IDs() {
		if !v.isListed(id) {
			continue
		}
		c.URLs++
		if !v.Blocked(id).IsEmpty() {
			c.Blocked++
		}
		switch a.KindOf(id) {
		case BlockedFile:
			c.Files++
			continue
		case OnlyLogged:
			c.OnlyLogged++
			continue
		case Page:
		}
		byState := c.countOutcomes(v, id)
		if !slices.ContainsFunc(byState[:], func(bots site.BotSet) bool { return c.Admitted.Without(bots).IsEmpty() }) {
			differing = append(differing, id)
		}
		c.countUnchecked(v, id)
		if !v.withContent(id, v.readers(id)).IsEmpty() {
			c.Linked++
		}
	}
	v.SortByURL(differing)
	c.Differing = len(differing)
	c.DifferingSample = slices.Clone(differing[:min(c.Differing, maxDifferingSample)])
	c.describeBots(a)
	return c
}

// Pages counts the URLs of the kind Page.
func (c *Coverage) Pages() int { return c.URLs - c.Files - c.OnlyLogged }

func (c *Coverage) countOutcomes(v *view, id site.ID) (byState [IndexStates]site.BotSet) {
	count := func(answer graph.Answer) {
		for bot := range answer.Bots.All() {
			state := v.indexBy(id, answer, bot)
			c.ByBot[bot].Outcomes[state]++
			byState[state] = byState[state].Or(site.BotAt(bot))
		}
	}
	unanswered := v.All
	for answer := range v.Answers(id, v.All) {
		count(answer)
		unanswered = unanswered.Without(answer.Bots)
	}
	count(graph.Answer{Bots: unanswered})
	return byState
}

func (c *Coverage) countUnchecked(v *view, id site.ID) {
	var kinds [uncheckedKinds]bool
	var answered, requested site.BotSet
	allowed := v.Allowed(id)
	for answer := range v.Answers(id, v.All) {
		if answer.Fetch.CarriedOver {
			kinds[carriedOver] = kinds[carriedOver] || answer.Bots.Overlaps(v.Blocked(id))
			continue
		}
		requested = requested.Or(answer.Bots)
		if answer.Answered() {
			answered = answered.Or(answer.Bots)
		}
		kinds[failed] = kinds[failed] || answer.Failed() && !answer.ServedElsewhere() && answer.Bots.Overlaps(allowed)
		kinds[refused] = kinds[refused] || answer.Refused() && answer.Bots.Overlaps(allowed)
		kinds[notRendered] = kinds[notRendered] || answer.RenderError != ""
		kinds[appShell] = kinds[appShell] || (answer.AppShell || answer.EmptyRaw && answer.Bots.Overlaps(v.Scripted)) && !v.Run.Settings.Render
		for _, request := range answer.Withheld {
			if c.withheld == "" || request < c.withheld {
				c.withheld = request
			}
		}
	}
	if !v.Borrowers.IsEmpty() {
		c.borrowing = c.borrowing.Or(requested.And(allowed).Without(v.OwnRequests(id)))
	}
	if !answered.IsEmpty() {
		c.Fetched++
	}
	if requested.IsEmpty() && v.Excludes(v.URL(id)) {
		c.unchecked[excluded]++
		return
	}
	if unseen := v.Blocked(id).And(v.known.Get(id)).Without(answered); !unseen.IsEmpty() {
		c.BlockedNotProbed++
	}
	if missed := v.known.Get(id).Without(requested).Without(v.Blocked(id)).Without(allowed.Without(v.MayFetch(id))); !missed.IsEmpty() {
		kinds[whyMissed(v, id, missed)] = true
	}
	for kind, applies := range kinds {
		if applies {
			c.unchecked[kind]++
		}
	}
}

// whyMissed says why a URL that some bots know of and may fetch was not requested for them.
func whyMissed(v *view, id site.ID, bots site.BotSet) uncheckedKind {
	switch {
	case v.Skipped(id) == site.Trapped:
		return trapped
	case v.Skipped(id) == site.Action:
		return action
	case !v.readers(id).Overlaps(bots) && v.Allowed(id).Overlaps(bots):
		return unfollowed
	}
	return unfetched
}

func (c *Coverage) describeBots(a *Audit) {
	v := a.view
	for _, f := range a.Findings {
		for bot := range f.Bots.All() {
			switch f.Check.ID {
			case "bot-refused":
				c.ByBot[bot].Refused++
			case "served-differently":
				c.ByBot[bot].ServedDifferently++
			}
		}
	}
	for bot := range c.ByBot {
		summary, start := &c.ByBot[bot], v.startPageOf(bot)
		summary.KeptOut = v.keptOut.Has(bot)
		if answer, found := v.AnswerFor(start, bot); found && answer.Fetch.IsOfCrawl() && v.Allowed(start).Has(bot) {
			summary.StartStatus = answer.Status
		}
		switch rules := v.RulesFor(v.URL(start), bot); {
		case a.lacksRootRobots():
			summary.Robots = RobotsNotChecked
		case rules == nil || rules.Availability() == robots.Unreachable:
			summary.Robots = RobotsUnreachable
		case rules.KeptOut():
			summary.Robots = RobotsRefused
		case v.Blocked(start).Has(bot):
			verdict, _ := v.VerdictFor(v.URL(start), bot)
			summary.Robots, summary.BlockedByCloudflare = RobotsBlocksStart, a.AddedByCloudflare(verdict.Rule)
		case summary.Outcomes[URLOnly] > 0:
			summary.Robots = RobotsBlocksSome
		case rules.Availability() == robots.Missing:
			summary.Robots = RobotsMissing
		}
	}
}
