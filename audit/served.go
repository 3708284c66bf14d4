package audit

import (
	"iter"

	"botaudit/robots"
	"botaudit/site"
)

// IDLimit is one more than the highest ID of a URL.
func (a *Audit) IDLimit() int { return a.view.Len() }

// IsListed reports whether a URL has verdicts; see Listed.
func (a *Audit) IsListed(id site.ID) bool { return id != 0 && a.view.isListed(id) }

// IsFile reports whether a listed URL is a script, style, image or feed, and not a page.
func (a *Audit) IsFile(id site.ID) bool { return !a.view.isPage(id) }

// Served returns the answer that a bot's verdict at a URL rests on, or nil. Equal answers are the same pointer.
func (a *Audit) Served(id site.ID, bot int) *site.Properties {
	answer, _ := a.view.AnswerFor(id, bot)
	return answer.Properties
}

// RobotsVerdicts yields robots.txt's verdicts on a URL, each with the bots that share it.
func (a *Audit) RobotsVerdicts(url string, bots site.BotSet) iter.Seq2[site.BotSet, robots.Verdict] {
	return a.view.Verdicts(url, bots)
}

// IsDraft reports whether a file is the draft that took the place of the site's own.
func (a *Audit) IsDraft(file RobotsFile) bool {
	return a.Settings.Draft != nil && file.Body == string(a.Settings.Draft)
}
