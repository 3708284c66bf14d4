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

// URLKind is why a URL is listed.
type URLKind uint8

// The kinds. Only pages are counted by outcome.
const (
	Page        URLKind = iota
	BlockedFile         // a script, style, image or feed
	OnlyLogged          // a hit in the access logs is all that names it
)

// KindOf returns the kind of a listed URL.
func (a *Audit) KindOf(id site.ID) URLKind {
	switch {
	case a.view.isPage(id):
		return Page
	case a.view.isOnlyLogged(id):
		return OnlyLogged
	}
	return BlockedFile
}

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
