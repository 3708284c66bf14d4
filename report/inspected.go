package report

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"botaudit/audit"
	"botaudit/audit/lang"
)

var (
	inspectionTitle = say("URL inspection", "网址检查")
	inspectedTitle  = say("Inspected URLs", "已检查的网址")

	resultColumn      = column{"result", say("Result", "检查结果"), 40, inBook | onScreen}
	actionColumn      = column{"action", say("What to do", "处理建议"), 70, everywhere}
	reportedColumn    = column{"reported", say("Google's reason", "Google 给出的原因"), 30, inFiles}
	stillTrueColumn   = column{"still_true", say("Still true", "是否仍然如此"), 12, inFiles}
	expectedColumn    = column{"expected_url", say("Expected URL", "预期网址"), 50, inFiles}
	hopsColumn        = column{"hops", say("Redirects", "重定向次数"), 12, inFiles}
	finalURLColumn    = column{"final_url", say("Final URL", "最终网址"), 50, inFiles}
	finalStatusColumn = column{"final_status", say("Final status", "最终状态码"), 13, inFiles}
	finalIndexColumn  = column{"final_index", say("Final outcome", "最终结果"), 16, inFiles}
	redirectsTo       = say("%s → %s: %s", "%s → %s：%s")
	afterHops         = say("%s, %d hops", "%s，共 %d 次")
	endlessRedirects  = say("redirect loop", "重定向循环")
	withDetail        = say("%s (%s)", "%s（%s）")
	blockedAt         = say("blocked by line %d", "被第 %d 行屏蔽")
	behindRule        = say("%s; behind it: %s", "%s；被屏蔽的内容：%s")
	inspectedVerdict  = lang.Counted("Inspected %d URL: %s.", "Inspected %d URLs: %s.", "已检查 %d 个网址：%s。")
	listSectionTitle  = say("What to do with the given URLs", "给定网址的处理建议")
	actionCount       = lang.Counted("%d URL: %s", "%d URLs: %s", "%d 个网址：%s")
	reasonCounts      = say("Search Console's reasons: %d still true, %d no longer true, %d that the audit cannot test.", "Search Console 给出的原因：%d 个仍然如此，%d 个已不再如此，%d 个无法判断。")
	fixedCount        = lang.Counted("%d URL is fixed already and can be validated.", "%d URLs are fixed already and can be validated.", "%d 个网址已修复，可以提交验证。")
	reasonsNeedGoogle = say("Search Console's reasons are checked only for googlebot, which is not among the bots.", "Search Console 给出的原因只能以 googlebot 的身份核对，而所选爬虫中没有它。")
	forOneBot         = say("These counts are for %s.", "以上数量针对 %s。")
	moreInspected     = say("Only rows that call for something are shown, at most %d of %d.", "只显示需要处理的行，最多 %d 行（共 %d 行）。").
				Hint("--view inspected or -o FILE.xlsx has them all.", "--view inspected 或 -o FILE.xlsx 包含全部行。")
	fromListLabel     = say("From the list", "来自列表")
	expectedLabel     = say("expected: %s", "预期：%s")
	stillTrueLabel    = say("%s: still true", "%s：仍然如此")
	noLongerTrueLabel = say("%s: no longer true", "%s：已不再如此")
	cannotTellLabel   = say("%s: cannot tell", "%s：无法判断")
	truthLabels       = map[audit.Truth]*lang.Phrase{audit.StillTrue: stillTrueLabel, audit.NoLongerTrue: noLongerTrueLabel, audit.CannotTell: cannotTellLabel}
)

// isInspection reports whether the document is about a list alone, and not about a site.
func (d *Document) isInspection() bool { return d.audit != nil && d.audit.Settings.Inspection }

// inspectedSheet has the columns of a URL, and on the screen only those that answer the question.
func (d *Document) inspectedSheet(rows iter.Seq[*audit.Inspected]) *sheet {
	var head, tail []field[*audit.Inspected]
	for _, f := range d.urlFields() {
		lifted := field[*audit.Inspected]{f.column, func(row *audit.Inspected) cell { return f.value(&row.Verdict) }}
		if f.column != urlColumn && (f.column != botColumn || d.bots.Len() == 1) {
			lifted.shown &^= onScreen
		}
		if f.column == urlColumn || f.column == botColumn {
			head = append(head, lifted)
		} else {
			tail = append(tail, lifted)
		}
	}
	stillTrue := stillTrueColumn
	if d.audit.HasReasons() {
		stillTrue = stillTrue.also(onScreen)
	}
	return newSheet(Inspected, inspectedTitle, rows, slices.Concat(head, []field[*audit.Inspected]{
		{resultColumn, func(r *audit.Inspected) cell { return text(d.result(r)) }},
		{reportedColumn, func(r *audit.Inspected) cell { return text(r.Reported) }},
		{stillTrue, func(r *audit.Inspected) cell {
			if r.StillTrue == audit.CannotTell {
				return cell{}
			}
			return flag(r.StillTrue == audit.StillTrue)
		}},
		{actionColumn, func(r *audit.Inspected) cell { return text(d.say(r.Action.Phrase)) }},
		{expectedColumn, func(r *audit.Inspected) cell { return text(r.ExpectedURL) }},
		{hopsColumn, func(r *audit.Inspected) cell { return number(r.Hops) }},
		{finalURLColumn, func(r *audit.Inspected) cell { return text(r.FinalURL) }},
		{finalStatusColumn, func(r *audit.Inspected) cell { return positive(r.FinalStatus) }},
		{finalIndexColumn, func(r *audit.Inspected) cell { return code(r.FinalIndex.String(), r.FinalIndex.Label()) }},
	}, tail))
}

// result says in a line what a bot meets at a listed URL.
func (d *Document) result(r *audit.Inspected) string {
	end := d.say(r.FinalIndex.Label())
	switch {
	case r.FinalURL == "":
		return d.say(endlessRedirects)
	case r.Crawl == audit.Blocked && r.Rule != nil:
		end = d.say(blockedAt, r.Rule.Number)
		if behind := joinFilled(" ", positive(r.HiddenStatus).String(), strings.Join(r.Hidden, ", ")); behind != "" {
			return d.say(behindRule, end, behind)
		}
	case (r.FinalIndex == audit.Unknown || r.FinalIndex == audit.Failing) && !r.Note.IsZero():
		end = r.Note.In(d.Lang)
	case r.Index == audit.Canonicalized:
		end = d.say(withDetail, end, d.short(r.Target))
	}
	if r.FinalStatus/100 > 2 {
		end = d.say(withDetail, end, strconv.Itoa(r.FinalStatus))
	}
	if r.Hops == 0 {
		return end
	}
	how := strconv.Itoa(r.Status)
	if r.Hops > 1 {
		how = d.say(afterHops, how, r.Hops)
	}
	return d.say(redirectsTo, how, d.short(r.FinalURL), end)
}

// maxSummaryRows is the most rows of a list that the summary shows.
const maxSummaryRows = 30

// inspectedSummary returns all rows of a short list, and of a long one the first that call for something.
// The note says so. The sheet is nil if there is nothing to show.
func (d *Document) inspectedSummary() (rows *sheet, note string) {
	if !d.isInspection() {
		return nil, ""
	}
	total := d.audit.ListLength() * d.bots.Len()
	var shown []*audit.Inspected
	for row := range d.audit.Inspected(d.bots) {
		if total <= maxSummaryRows || row.Action.Needed {
			shown = append(shown, new(*row))
		}
		if len(shown) == maxSummaryRows {
			break
		}
	}
	if len(shown) == 0 {
		return nil, ""
	}
	if len(shown) < total {
		note = d.say(moreInspected, maxSummaryRows, total)
	}
	return d.inspectedSheet(slices.Values(shown)), note
}

// listTally counts a list's rows for the main bot.
type listTally struct {
	bot      int
	outcomes [audit.IndexStates]int
	truths   map[audit.Truth]int
	fixed    int
	actions  []*audit.Action
	counts   map[*audit.Action]int
}

func (d *Document) tallyList() listTally {
	t := listTally{bot: d.mainBot(), truths: map[audit.Truth]int{}, counts: map[*audit.Action]int{}}
	for row := range d.audit.Inspected(d.bots.Where(func(bot int) bool { return bot == t.bot })) {
		t.outcomes[row.Index]++
		if row.Reported != "" {
			t.truths[row.StillTrue]++
		}
		if row.Fixed {
			t.fixed++
		}
		if t.counts[row.Action] == 0 {
			t.actions = append(t.actions, row.Action)
		}
		t.counts[row.Action]++
	}
	slices.SortStableFunc(t.actions, func(a, b *audit.Action) int { return cmp.Compare(t.counts[b], t.counts[a]) })
	return t
}

// listSection says what became of the user's list.
func (d *Document) listSection() section {
	if d.audit.ListLength() == 0 {
		return section{}
	}
	t, s := d.tallyList(), section{ID: "list", Title: d.say(listSectionTitle)}
	if d.audit.HasReasons() && d.audit.IsGoogle(t.bot) {
		s.Lines = append(s.Lines, d.say(reasonCounts, t.truths[audit.StillTrue], t.truths[audit.NoLongerTrue], t.truths[audit.CannotTell]), d.say(fixedCount, t.fixed))
	} else if d.audit.HasReasons() {
		s.Lines = append(s.Lines, d.say(reasonsNeedGoogle))
	}
	// The rows of a short list say it all.
	if !d.isInspection() || d.audit.ListLength()*d.bots.Len() > maxSummaryRows {
		for _, action := range t.actions {
			s.Lines = append(s.Lines, d.say(actionCount, t.counts[action], action.With()))
		}
	}
	if d.bots.Len() > 1 && s.Lines != nil {
		s.Lines = append(s.Lines, d.say(forOneBot, d.audit.Bots[t.bot].Name()))
	}
	return s
}

// inspectedCounts is the headline of an inspection.
func (d *Document) inspectedCounts() string {
	t := d.tallyList()
	outcomes := d.countsByOutcome(t.outcomes, false)
	if d.bots.Len() > 1 {
		outcomes = d.say(withDetail, outcomes, d.audit.Bots[t.bot].Name())
	}
	return d.say(inspectedVerdict, d.audit.ListLength(), outcomes)
}

// inspectedRemarks gives the answer and the action, for a cell of the HTML table.
func (d *Document) inspectedRemarks(r *audit.Inspected) string {
	var expected, reported string
	if r.ExpectedURL != "" && r.ExpectedURL != r.FinalURL {
		expected = d.say(expectedLabel, d.short(r.ExpectedURL))
	}
	if r.Reported != "" {
		reported = d.say(truthLabels[r.StillTrue], r.Reported)
	}
	result := d.result(r)
	if result == d.say(r.Index.Label()) {
		result = ""
	}
	return joinFilled("\n", result, expected, reported, d.say(r.Action.Phrase))
}
