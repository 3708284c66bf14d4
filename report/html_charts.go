package report

import (
	"fmt"
	"net/url"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/site"
)

// segment is part of a bar. Start and Width are SVG percentages.
type segment struct {
	Class        string
	List         listLink
	Start, Width string
}

// stack lays the segments that are not zero end to end, on a bar whose full length is scale.
func stack(scale int, all []segment) (segments []segment) {
	percent := func(count int) string { return fmt.Sprintf("%.2f%%", 100*float64(count)/float64(scale)) }
	used := 0
	for _, s := range all {
		if s.List.Count > 0 {
			s.Start, s.Width = percent(used), percent(s.List.Count)
			segments, used = append(segments, s), used+s.List.Count
		}
	}
	return segments
}

// bar is how some bots fared.
type bar struct {
	Bots     string
	Remark   string
	Segments []segment
	Sections []sectionBar
}

type outcomeChart struct {
	Bars   []bar
	Differ listLink
}

var robotsAndServer = say("robots.txt: %s · Server: %s", "robots.txt：%s · 服务器：%s")

func (d *Document) outcomeChart() *outcomeChart {
	c := d.audit.Coverage()
	if c.Pages() == 0 {
		return nil
	}
	chart := &outcomeChart{}
	for _, group := range d.botGroups() {
		var segments []segment
		for state := range audit.IndexState(audit.IndexStates) {
			segments = append(segments, segment{Class: "is-" + state.String(), List: d.linkToOutcome(group.bots.First(), state)})
		}
		remark := d.say(robotsAndServer, d.robotsSays(group), d.serverDid(group))
		chart.Bars = append(chart.Bars, bar{Bots: d.someBots(group.bots), Remark: remark, Segments: stack(c.Pages(), segments)})
	}
	if differences := d.differences(1); differences.Lines != nil {
		chart.Differ = listLink{Address: d.addressOfPages(url.Values{"outcome": {"differ"}}), Count: c.Differing, Text: differences.Title}
	}
	return chart
}

func (d *Document) linkToOutcome(bot int, state audit.IndexState) listLink {
	filters := url.Values{"outcome": {state.String()}}
	if d.bots.Len() > 1 {
		filters.Set("bot", d.audit.Bots[bot].Name())
	}
	return listLink{Address: d.addressOfPages(filters), Count: d.audit.Coverage().ByBot[bot].Outcomes[state], Text: d.say(state.Label())}
}

// addressOfPages leaves out the rows that are in no count of pages, such as blocked files.
func (d *Document) addressOfPages(filters url.Values) string {
	if c := d.audit.Coverage(); c.Pages() < c.URLs {
		filters.Set("kind", "page")
	}
	return tableAddress(filters)
}

type visitChart struct {
	Period string
	Bars   []bar
	Absent string // the bots that never came
}

type sectionBar struct {
	Name     string
	Total    int
	Segments []segment
}

var (
	visitCount    = lang.Counted("%d visit", "%d visits", "%d 次访问")
	verifiedCount = say("%d verified by address", "%d 次已按地址验证")
	claimedCount  = say("%d not verified", "%d 次未验证")
	impostorCount = lang.Counted("%d more by an impostor, not counted", "%d more by impostors, not counted", "另有 %d 次来自冒充者，未计入")
	visitsPeriod  = say("Where the bots went, by the site's access logs from %s.", "爬虫的访问去向，依据 %s 的网站访问日志。")
)

func (d *Document) visitSegments(counts audit.VisitCounts, scale int) []segment {
	var segments []segment
	for kind := range audit.VisitKind(audit.VisitKinds) {
		segments = append(segments, segment{Class: "went-" + kind.String(), List: listLink{Count: counts[kind], Text: d.say(kind.Label())}})
	}
	return stack(scale, segments)
}

func (d *Document) visitChart() *visitChart {
	chart := &visitChart{Period: d.say(visitsPeriod, d.visits.Period()), Absent: d.absentBots()}
	for _, bot := range d.visitors() {
		b := bar{Bots: bot.Name, Remark: d.say(visitCount, bot.Total()), Segments: d.visitSegments(bot.VisitCounts, bot.Total())}
		if bot.Verified > 0 {
			b.Remark += " · " + d.say(verifiedCount, bot.Verified)
		}
		if bot.Claimed > 0 {
			b.Remark += " · " + d.say(claimedCount, bot.Claimed)
		}
		if bot.Impostors > 0 {
			b.Remark += " · " + d.say(impostorCount, bot.Impostors)
		}
		busiest := 0
		for _, section := range bot.Sections {
			busiest = max(busiest, section.Total())
		}
		for _, section := range bot.Sections {
			b.Sections = append(b.Sections, sectionBar{oneLine(d.worded(sectionCell(&section))), section.Total(), d.visitSegments(section.VisitCounts, busiest)})
		}
		chart.Bars = append(chart.Bars, b)
	}
	return chart
}

type trendRow struct {
	site.Summary
	Date     string
	Segments []segment
}

const maxTrendRuns = 12

// trendRows is empty under filters, which the stored totals know nothing of.
func (d *Document) trendRows() (rows []trendRow) {
	runs := d.trend[max(0, len(d.trend)-maxTrendRuns):]
	if len(runs) < 2 || d.isFiltered() {
		return nil
	}
	most := 0
	for _, run := range runs {
		row := trendRow{Summary: run.Summary, Date: run.Started.Format("2006-01-02 15:04")}
		// The baseline has been judged again, and the changes are counted from that.
		if d.diff != nil && run.ID == d.diff.Before.ID {
			row.Tally = d.diff.Before.Summary.Tally
		}
		if !run.Summary.Complete() {
			row.Date = d.say(coverageIncomplete, row.Date)
		}
		rows, most = append(rows, row), max(most, row.Tally.Errors+row.Tally.Warnings)
	}
	for i, row := range rows {
		rows[i].Segments = stack(most, []segment{
			{Class: "error", List: listLink{Count: row.Tally.Errors, Text: d.say(errorsColumn.label)}},
			{Class: "warning", List: listLink{Count: row.Tally.Warnings, Text: d.say(warningsColumn.label)}},
		})
	}
	return rows
}
