package audit

import (
	"slices"

	"botaudit/audit/lang"
	"botaudit/internal/graph"
	"botaudit/site"
)

// content is what the audit makes of the pages' text, and of the spot checks.
type content struct {
	survey   *graph.Survey
	standIns []graph.StandIn
	shells   botsByID // app shells, where they are all that the site served
	soft404s botsByID
}

// judgeContent finds the answers that are not what their status says. It comes before all that reads an answer as a page.
func (v *view) judgeContent() {
	v.content = content{survey: v.Survey(), shells: botsByID{}, soft404s: botsByID{}}
	v.standIns = v.survey.StandIns(func(id site.ID) bool { return v.mustNotIndex.Match(v.URL(id)) }, v.isOld)
	for _, standIn := range v.standIns {
		if standIn.Reason != site.UnrenderedShell {
			v.Replace(standIn)
			continue
		}
		for _, answer := range standIn.Answers { // a shell's headers and tags are the page's own
			v.shells.add(answer.Fetch.URL, answer.Bots)
		}
	}
	v.findSoft404s()
}

// excuseOutage takes back the suspicion that a bot was singled out, where it merely came after a stand-in had begun.
func (v *view) excuseOutage() {
	for _, standIn := range v.standIns {
		if standIn.Midway {
			for _, answer := range standIn.Answers {
				delete(v.singledOut, answer.Fetch.URL)
			}
		}
	}
}

// whyNotSeen says why what a bot was served was not the site, with or without what happened to that bot alone.
func (v *view) whyNotSeen(bot int, counts pageCounts, withSingledOut bool) (reasons []site.IncompleteReason) {
	for _, standIn := range v.standIns {
		unexplained := func(a graph.Answer) bool { return a.Bots.Has(bot) && !v.singledOut[a.Fetch.URL].Has(bot) }
		switch {
		case standIn.Midway, withSingledOut && standIn.Bots.Has(bot):
		case standIn.Reason == site.UnrenderedShell, !slices.ContainsFunc(standIn.Answers, unexplained):
			continue // a site may well render its pages for some bots only
		}
		reasons = append(reasons, standIn.Reason)
	}
	if bots, answer := v.survey.WentDown(); bots.Has(bot) && counts.failed > 0 {
		if answer.NeedsLogin() && v.HadCredentials() {
			reasons = append(reasons, site.LoginExpired)
		} else {
			reasons = append(reasons, site.SiteWentDown)
		}
	}
	start, found := v.AnswerFor(v.startPageOf(bot), bot)
	if found && start.Fetch.IsOfCrawl() && start.HasContent() && counts.webPages == 0 {
		if !site.IsHTML(start.ContentType) {
			reasons = append(reasons, site.StartPageNotHTML)
		} else if start.Appearance == site.SaysNotFound {
			reasons = append(reasons, site.StartPageFailed)
		}
	}
	return reasons
}

var onePageForAll = say("One page answers for every URL, even one that was made up, and was taken for the whole site. If it is a notice, the site's own pages were not checked.",
	"同一个网页回应了所有网址（包括虚构的网址），因此被视为整个网站。如果它只是一则公告，则网站本身的网页均未检查。")

// onePageNotes tells the reader of a judgement that words alone cannot make for certain.
func (v *view) onePageNotes() []lang.Text {
	bot := v.All.First()
	if start, found := v.AnswerFor(v.startPageOf(bot), bot); found && v.summary.Complete() && v.survey.HasOnlyMissingPage(start) {
		return []lang.Text{onePageForAll.With()}
	}
	return nil
}

// includesNothing reports whether the user's patterns leave out every page that was found.
func (v *view) includesNothing() bool {
	for id := range v.pagesInScope() {
		if !v.Excludes(v.URL(id)) {
			return false
		}
	}
	return v.HasSpotChecks()
}
