package report

import (
	"fmt"

	"botaudit/audit"
	"botaudit/site"
)

// segment is part of a bar. Start and Width are SVG percentages.
type segment struct {
	figure
	Start, Width string
}

// stack lays the figures that are not zero end to end, on a bar whose full length is scale.
func stack(figures []figure, scale int) (segments []segment) {
	percent := func(count int) string { return fmt.Sprintf("%.2f%%", 100*float64(count)/float64(scale)) }
	used := 0
	for _, f := range figures {
		if f.Count > 0 {
			segments = append(segments, segment{f, percent(used), percent(f.Count)})
			used += f.Count
		}
	}
	return segments
}

type outcomeBar struct {
	Bots     string
	Facts    []fact // what robots.txt says, and what the server did
	Segments []segment
}

func (d *Document) outcomeBars() (bars []outcomeBar) {
	total, labels := d.audit.Coverage().Pages(), d.outcomeLabels()
	if total == 0 {
		return nil
	}
	for _, row := range d.botGroups() {
		var figures []figure
		for state, count := range row.Outcomes {
			figures = append(figures, figure{outcomeClass(audit.IndexState(state)), labels[state], count})
		}
		facts := []fact{{Label: d.say(robotsSaysColumn.label), Value: d.robotsSays(row)}, {Label: d.say(serverDidColumn.label), Value: d.serverDid(row)}}
		bars = append(bars, outcomeBar{d.someBots(row.bots), facts, stack(figures, total)})
	}
	return bars
}

func outcomeClass(state audit.IndexState) string { return "is-" + state.String() }

type trendRow struct {
	site.Run
	Date     string
	Segments []segment
}

const maxTrendRuns = 12

func (d *Document) trendRows() (rows []trendRow) {
	runs := d.trend[max(0, len(d.trend)-maxTrendRuns):]
	if len(runs) < 2 {
		return nil
	}
	most := 0
	for _, run := range runs {
		most = max(most, run.Summary.Tally.Errors+run.Summary.Tally.Warnings)
	}
	for _, run := range runs {
		figures := []figure{{"error", d.say(errorsColumn.label), run.Summary.Tally.Errors}, {"warning", d.say(warningsColumn.label), run.Summary.Tally.Warnings}}
		date := run.Started.Format("2006-01-02 15:04")
		if !run.Summary.Complete() {
			date = d.say(coverageIncomplete, date)
		}
		rows = append(rows, trendRow{run, date, stack(figures, most)})
	}
	return rows
}
