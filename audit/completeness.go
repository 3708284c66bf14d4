package audit

import (
	"slices"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// A bot did not see the site if more than half of its pages failed, or at least this many and a tenth.
const manyFailures = 5

// pageCounts is how one bot's requests for pages ended.
type pageCounts struct {
	requested, failed, sentToLogin int
	singledOut                     int // of the failed
	webPages                       int // in HTML, and no soft 404
}

// summarize decides whether the run stands for the site. A bot that the server singles out is a finding
// and leaves the run complete, as long as another bot got in.
func (v *view) summarize() {
	v.summary = site.Summary{Audited: !v.Run.Finished.IsZero(), Inspection: v.Inspection, Incomplete: slices.Clone(v.Run.Stops)}
	if !v.summary.Audited {
		v.summary.Incomplete = append(v.summary.Incomplete, site.Interrupted)
	}
	if v.includesNothing() {
		v.summary.Incomplete = append(v.summary.Incomplete, site.NothingIncluded)
	}
	v.excuseOutage()
	v.listGaps = v.findListGaps()
	if v.listGaps.leavesIncomplete(len(v.List())) {
		v.summary.Incomplete = append(v.summary.Incomplete, site.ListUnchecked)
	}
	counts := v.countPages()
	var all, unexplained []site.IncompleteReason
	anyGotIn := false
	for bot := range v.All.All() {
		reasons := v.reasonsFor(bot, counts[bot], true)
		all, unexplained = append(all, reasons...), append(unexplained, v.reasonsFor(bot, counts[bot], false)...)
		reasons = slices.DeleteFunc(reasons, func(r site.IncompleteReason) bool { return r == site.OtherRobotsUnreachable })
		anyGotIn = anyGotIn || len(reasons) == 0 && !v.BlockedAtStart().Has(bot)
		if slices.Contains(reasons, site.RobotsUnreachable) || slices.Contains(reasons, site.StartPageRefused) || slices.Contains(reasons, site.StartPageFailed) {
			v.keptOut = v.keptOut.Or(site.BotAt(bot))
		}
	}
	if anyGotIn {
		all = unexplained
	}
	v.summary.Incomplete = slices.Compact(slices.Sorted(slices.Values(append(v.summary.Incomplete, all...))))
}

// reasonsFor says why one bot did not see the site, with or without what happened to that bot alone.
func (v *view) reasonsFor(bot int, counts pageCounts, withSingledOut bool) (reasons []site.IncompleteReason) {
	start := v.startPageOf(bot)
	for _, origin := range v.Origins() {
		rules := v.RulesFor(origin, bot)
		if rules == nil || rules.Availability() != robots.Unreachable || !v.CoveredFor(origin).Has(bot) || !withSingledOut && v.isSingledOutAt(rules) {
			continue
		}
		if start == 0 && (!v.Inspection || len(v.Origins()) == 1) || origin == weburl.Origin(v.URL(start)) {
			reasons = append(reasons, site.RobotsUnreachable)
		} else {
			reasons = append(reasons, site.OtherRobotsUnreachable)
		}
	}
	if answer, found := v.AnswerFor(start, bot); found && answer.Fetch.IsOfCrawl() && (withSingledOut || !v.singledOut[start].Has(bot)) {
		switch {
		case answer.Barrier == site.StandIn: // whyNotSeen names it
		case answer.Refused():
			reasons = append(reasons, site.StartPageRefused)
		case !answer.HasContent():
			reasons = append(reasons, site.StartPageFailed)
		}
	}
	if !withSingledOut {
		counts.failed -= counts.singledOut
	}
	reasons = append(reasons, v.whyNotSeen(bot, counts, withSingledOut)...)
	// Any site has some members' pages; this many means that the audit never got in.
	if counts.sentToLogin >= manyFailures && 3*counts.sentToLogin > 2*counts.requested {
		reasons = append(reasons, site.LoginRedirects)
	}
	if v.Inspection {
		return reasons // a list may be of failing pages; see listGaps
	}
	if counts.failed > 1 && 2*counts.failed > counts.requested || counts.failed >= manyFailures && 10*counts.failed >= counts.requested {
		reasons = append(reasons, site.FailedPages)
	}
	return reasons
}

// startPageOf returns where the start URL's redirects ended for a bot, or zero.
func (v *view) startPageOf(bot int) site.ID {
	for _, landing := range v.Landings() {
		if landing.Bots.Has(bot) {
			return landing.URL
		}
	}
	return 0
}

func (v *view) countPages() []pageCounts {
	counts := make([]pageCounts, len(v.Run.Bots))
	for id := range v.IDs() {
		hasContent := false
		for answer := range v.Answers(id, v.All) {
			if !answer.Fetch.IsOfCrawl() {
				continue
			}
			hasContent = hasContent || answer.HasContent() && answer.RenderError == ""
			for bot := range answer.Bots.Without(v.LedByLogs(id)).All() {
				v.countPage(&counts[bot], answer, bot)
			}
		}
		if hasContent {
			v.summary.Pages++
		}
	}
	return counts
}

func (v *view) countPage(counts *pageCounts, answer graph.Answer, bot int) {
	id := answer.Fetch.URL
	counts.requested++
	if answer.HasContent() && site.IsHTML(answer.ContentType) && !v.soft404s[id].Has(bot) {
		counts.webPages++
	}
	switch {
	case answer.Barrier == site.StandIn: // it has a reason of its own
	case answer.HasContent() && !isNotRendered(answer, bot), answer.ServedElsewhere():
	case v.singledOut[id].Has(bot):
		counts.failed++
		counts.singledOut++
	case answer.NeedsLogin() && v.mustNotIndex.Match(v.URL(id)): // it is meant to be closed
	case !answer.Served() && !isGone(answer) || isNotRendered(answer, bot):
		counts.failed++
	case v.redirectsToLogin(id, bot) && !v.mustNotIndex.Match(v.URL(id)):
		counts.sentToLogin++
	}
}

// isNotRendered reports whether the browser failed on a page that the bot would have rendered.
func isNotRendered(answer graph.Answer, bot int) bool {
	return answer.RenderError != "" && answer.RenderedFor.Has(bot)
}

// sawAllLinks reports whether a missing link is the site's doing rather than the crawl's.
func (v *view) sawAllLinks() bool {
	return v.summary.Complete() && !v.Inspection && len(v.Run.Settings.Include)+len(v.Run.Settings.Exclude) == 0
}
