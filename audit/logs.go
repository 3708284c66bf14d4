package audit

import (
	"iter"

	"botaudit/site"
)

// logView is the access logs as the checks read them.
type logView struct {
	logs     *site.Logs // nil if none were given
	loggedAs []int      // by bot; see site.Run.LoggedAs
}

func newLogView(logs *site.Logs, run site.Run) logView {
	l := logView{logs: logs}
	for bot := range run.Bots {
		l.loggedAs = append(l.loggedAs, run.LoggedAs(bot))
	}
	return l
}

// loggedBots yields each position under which hits are counted, with those of the bots that share it.
func (l *logView) loggedBots(bots site.BotSet) iter.Seq2[int, site.BotSet] {
	shown := bots.Where(func(bot int) bool { return l.logs.Usable() && l.loggedAs[bot] >= 0 })
	return site.GroupBots(shown, func(bot int) int { return l.loggedAs[bot] })
}
