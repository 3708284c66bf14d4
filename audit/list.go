package audit

import (
	"net/http"
	"slices"

	"botaudit/audit/lang"
	"botaudit/internal/graph"
	"botaudit/site"
)

// route is where a URL of the user's list takes a bot.
type route struct {
	hops  []site.ID // from the URL itself to the last that the bot gets to
	end   site.ID   // the last of them; zero for a loop
	state IndexState
	// answer is that at the end, unless robots.txt keeps the bot from it. Its Properties are never nil.
	answer graph.Answer
}

var noAnswer = graph.Answer{Properties: &site.Properties{}}

func (v *view) routeOf(id site.ID, bot int) route {
	r := route{hops: v.hops(id, bot), end: v.destination(id, bot), state: Failing, answer: noAnswer}
	if r.end == 0 {
		return r
	}
	r.state = v.index(r.end, bot)
	if answer, found := v.AnswerFor(r.end, bot); found && v.Allowed(r.end).Has(bot) && !answer.Fetch.CarriedOver {
		r.answer = answer
	}
	return r
}

func (r route) redirects() int { return len(r.hops) - 1 }

func (r route) isSoft404() bool { return r.state == Failing && r.answer.HasContent() }

// isUnrenderedShell reports whether the page at the end is empty until its scripts run, and they were not run.
func (r route) isUnrenderedShell() bool {
	return (r.answer.AppShell || r.answer.EmptyRaw) && !r.answer.Rendered
}

func isGone(answer graph.Answer) bool {
	return answer.Answered() && (answer.Status == http.StatusNotFound || answer.Status == http.StatusGone)
}

// isUnchecked reports whether the page at the end is unknown. A redirect without a usable Location is known to be broken.
func (r route) isUnchecked() bool {
	return r.state == Unknown || r.answer.Error != "" && r.answer.Status/100 != 3
}

// listMarks says which URLs the user's list and redirect map name. It is empty for a run without either.
type listMarks []struct{ listed, old bool }

func markList(a *graph.Access) (marks listMarks) {
	if len(a.List()) > 0 {
		marks = make(listMarks, a.Len())
	}
	for _, entry := range a.List() {
		mark := &marks[entry.URL]
		mark.listed = true
		mark.old = mark.old || entry.Old
	}
	return marks
}

func (m listMarks) inList(id site.ID) bool { return int(id) < len(m) && m[id].listed }
func (m listMarks) isOld(id site.ID) bool  { return int(id) < len(m) && m[id].old }

// listGaps counts the entries that could not be followed to their end.
type listGaps struct{ listed, old, foreignTargets int }

func (v *view) findListGaps() (gaps listGaps) {
	for _, entry := range v.List() {
		if !entry.Old && !v.Inspection || v.Excludes(v.URL(entry.URL)) {
			continue
		}
		end, isGap := v.uncheckedEnd(entry.URL)
		switch {
		case !isGap, v.Excludes(v.URL(end)):
		case !entry.Old:
			gaps.listed++
		case end == entry.Expected && v.isOffLimits(v.URL(end)):
			gaps.foreignTargets++
		default:
			gaps.old++
		}
	}
	return gaps
}

// uncheckedEnd returns the URL at which the bots got no further, if none of them saw where an entry leads.
// One bot that saw it is enough, since the refusal of the others is a finding. A bot that robots.txt stops has seen nothing.
func (v *view) uncheckedEnd(id site.ID) (end site.ID, found bool) {
	for bot := range v.All.All() {
		switch r := v.routeOf(id, bot); {
		case r.isUnchecked():
			end, found = r.end, true
		case r.state != URLOnly:
			return 0, false
		}
	}
	return end, found
}

// isOffLimits reports whether a URL is on a host that the run asked nothing of, as one that --map-host does not name.
func (v *view) isOffLimits(url string) bool { return !v.InScope(url) && len(v.Rules(url)) == 0 }

// leavesIncomplete is true if any old URL of a map was not checked, since a map is a gate, or if a tenth of a list was not.
func (g listGaps) leavesIncomplete(entries int) bool {
	return g.old > 0 || g.listed > 0 && 10*g.listed >= entries
}

var (
	onlyTheList = say("Only the given URLs and their redirects were fetched. Links, sitemaps and the pages that canonicals name were not checked.",
		"只抓取了给定的网址及其重定向。链接、站点地图以及规范网址指向的网页均未检查。").Hint("`botaudit crawl` checks them.", "可用 `botaudit crawl` 检查。")
	listUnchecked = lang.Counted("%d given URL could not be followed to a page; its row says why.", "%d given URLs could not be followed to a page; their rows say why.",
		"%d 个给定网址未能检查到最终网页；原因见对应行。")
	foreignTargets = lang.Counted("%d redirect has the stated target on a host that this run may not request, so the page there was not checked.",
		"%d redirects have the stated target on a host that this run may not request, so the pages there were not checked.", "%d 个重定向的目标符合映射表，但位于本次运行不能请求的主机上，因此未检查目标网页。")
)

func (v *view) listNotes() (notes []lang.Text) {
	if count := v.listGaps.listed + v.listGaps.old; count > 0 {
		notes = append(notes, listUnchecked.With(count))
	}
	if v.listGaps.foreignTargets > 0 {
		notes = append(notes, foreignTargets.With(v.listGaps.foreignTargets))
	}
	if v.Inspection {
		notes = append(notes, onlyTheList.With())
	}
	return notes
}

// ListLength returns the number of rows in the user's list and redirect map.
func (a *Audit) ListLength() int { return len(a.view.List()) }

// HasReasons reports whether the list came with Search Console's reasons.
func (a *Audit) HasReasons() bool {
	return slices.ContainsFunc(a.view.List(), func(e site.ListEntry) bool { return e.Reported != "" })
}
