package report

import (
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"botaudit/audit"
	"botaudit/site"
)

type runRecord struct {
	ID               int64                     `json:"id,omitempty"`
	Site             string                    `json:"site"`
	Inspection       bool                      `json:"inspection,omitempty"`
	Draft            bool                      `json:"draft,omitempty"`
	Start            string                    `json:"start,omitempty"`
	Started          time.Time                 `json:"started"`
	Finished         time.Time                 `json:"finished,omitzero"`
	Bots             []string                  `json:"bots"`
	Complete         bool                      `json:"complete"`
	Limits           []site.IncompleteReason   `json:"limits"`
	URLs             int                       `json:"urls"`
	Files            int                       `json:"files"`
	Fetched          int                       `json:"fetched"`
	Blocked          int                       `json:"blocked"`
	BlockedNotProbed int                       `json:"blocked_not_probed"`
	Findings         site.Tally                `json:"findings"`
	Outcomes         map[string]map[string]int `json:"outcomes"`
	NotChecked       []string                  `json:"not_checked"`
	Conditions       []string                  `json:"conditions"`
}

func (d *Document) runRecord(a *audit.Audit) runRecord {
	c := a.Coverage()
	r := runRecord{
		ID: a.ID, Site: a.Settings.SiteName(), Inspection: a.Settings.Inspection, Draft: a.Settings.Draft != nil, Start: a.Settings.Start, Bots: a.BotNames(a.AllBots()),
		Started: a.Started.Truncate(time.Millisecond), Finished: a.Finished.Truncate(time.Millisecond),
		Complete: a.Complete(), Limits: append([]site.IncompleteReason{}, a.Summary.Incomplete...), Findings: a.Summary.Tally,
		URLs: c.URLs, Files: c.Files, Fetched: c.Fetched, Blocked: c.Blocked, BlockedNotProbed: c.BlockedNotProbed,
		Outcomes:   map[string]map[string]int{},
		NotChecked: d.word(append(a.Gaps(), a.Unchecked()...)), Conditions: d.word(a.Conditions()),
	}
	for bot, name := range r.Bots {
		r.Outcomes[name] = map[string]int{}
		for state, count := range c.ByBot[bot].Outcomes {
			r.Outcomes[name][audit.IndexState(state).String()] = count
		}
	}
	return r
}

// writeJSON streams the sheets as arrays, a row a line. A plain list is its array alone.
// The links can outnumber all else, so they come only when asked for.
func writeJSON(w io.Writer, d *Document) error {
	if d.overview == nil {
		return writeJSONRows(w, d.sheets[0], "", "\n")
	}
	head := struct {
		Run        runRecord  `json:"run"`
		Baseline   *runRecord `json:"baseline,omitempty"`
		RobotsDiff string     `json:"robots_diff,omitempty"`
	}{Run: d.runRecord(d.audit)}
	// The counts are of the rows below them, which filters may narrow.
	if d.main != Changes {
		head.Run.Findings = d.tally()
	}
	shown := d.audit.BotNames(d.bots)
	maps.DeleteFunc(head.Run.Outcomes, func(bot string, _ map[string]int) bool { return !slices.Contains(shown, bot) })
	if d.diff != nil {
		baseline := d.runRecord(d.diff.Before)
		head.Baseline, head.RobotsDiff = &baseline, d.diff.RobotsDiff
	}
	object, err := json.MarshalIndent(head, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, Plain(string(object[:len(object)-len("\n}")])))
	for _, s := range d.sheets {
		if err == nil && s.view != Summary && (s.view != Links || d.View == Links) {
			err = writeJSONRows(w, s, ",\n  \""+string(s.view)+"\": ", "")
		}
	}
	if err == nil {
		_, err = io.WriteString(w, "\n}\n")
	}
	return err
}

func writeJSONRows(w io.Writer, s *sheet, before, after string) error {
	shown := s.shown(inData)
	line, separator := []byte(before+"["), "\n    {"
	for row := range s.rows {
		for _, i := range shown {
			line = append(append(append(append(line, separator...), '"'), s.columns[i].key...), `": `...)
			line, separator = appendJSON(line, row[i]), ", "
		}
		if _, err := w.Write(append(line, '}')); err != nil {
			return err
		}
		line, separator = line[:0], ",\n    {"
	}
	_, err := w.Write(append(line, "]"+after...))
	return err
}

func appendJSON(line []byte, c cell) []byte {
	switch c.kind {
	case textCell:
		return appendQuoted(line, c.text)
	case numberCell:
		return strconv.AppendInt(line, int64(c.number), 10)
	case flagCell:
		return append(line, c.text...)
	case listCell:
		line = append(line, '[')
		for i, item := range c.list {
			if i > 0 {
				line = append(line, ", "...)
			}
			line = appendQuoted(line, item)
		}
		return append(line, ']')
	default:
		return append(line, "null"...)
	}
}

// jsonEscapes holds the letter that follows the backslash in each of JSON's short escapes.
var jsonEscapes = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// appendQuoted appends a JSON string. Unlike encoding/json, it allocates nothing for ordinary text.
func appendQuoted(line []byte, value string) []byte {
	line = append(line, '"')
	// Plain escapes the other control characters as JSON does, and replaces invalid UTF-8.
	start := 0
	for i := range len(value) {
		if letter := jsonEscapes[value[i]]; letter != 0 {
			line = append(append(line, Plain(value[start:i])...), '\\', letter)
			start = i + 1
		}
	}
	return append(append(line, Plain(value[start:])...), '"')
}
