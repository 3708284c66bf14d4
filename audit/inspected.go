package audit

import (
	"iter"
	"strings"

	"botaudit/site"
)

// Inspected is a row of the user's list or redirect map, with what one bot gets there.
type Inspected struct {
	Verdict
	Hops        int    // the redirects that the bot followed
	FinalURL    string // where they end; empty for a loop
	FinalStatus int    // 0 unless the bot may fetch that URL and it was fetched
	FinalIndex  IndexState
	ExpectedURL string // from the map
	Reported    string // Search Console's reason
	StillTrue   Truth  // of that reason; only Googlebot can tell
	Fixed       bool   // the reason no longer holds, and no other fault has taken its place
	Action      *Action
}

// Inspected yields a row for each entry of the list and each of the given bots, in the order given.
// Each row overwrites the one before.
func (a *Audit) Inspected(bots site.BotSet) iter.Seq[*Inspected] {
	return func(yield func(*Inspected) bool) {
		var row Inspected
		for _, entry := range a.view.List() {
			for bot := range bots.All() {
				row = a.inspect(entry, bot)
				if !yield(&row) {
					return
				}
			}
		}
	}
}

func (a *Audit) inspect(entry site.ListEntry, bot int) Inspected {
	v := a.view
	r, why := v.routeOf(entry.URL, bot), parseReason(entry.Reported)
	row := Inspected{
		Verdict: a.Verdict(entry.URL, bot), Hops: r.redirects(), FinalURL: v.URL(r.end), FinalStatus: r.answer.Status, FinalIndex: r.state,
		ExpectedURL: v.URL(entry.Expected), Reported: entry.Reported,
	}
	if row.Note.IsZero() && r.end != 0 && r.end != entry.URL && (r.isUnchecked() || r.state == Failing) {
		row.Note = a.Verdict(r.end, bot).Note
	}
	if v.isGoogle(bot) {
		row.StillTrue = v.isReasonTrue(why, r, bot)
		row.Fixed = row.StillTrue == NoLongerTrue && isFixed(why, r)
	}
	row.Action = v.actionFor(entry, why, &row, r)
	return row
}

// IsGoogle reports whether a bot is the one that Search Console reports on.
func (a *Audit) IsGoogle(bot int) bool { return a.view.isGoogle(bot) }

func (v *view) isGoogle(bot int) bool { return strings.EqualFold(v.Run.Bots[bot].Token, "googlebot") }
