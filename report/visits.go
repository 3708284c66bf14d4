package report

import (
	"time"

	"botaudit/audit"
	"botaudit/audit/lang"
)

var (
	hitsColumn          = column{"hits", say("Visits", "访问次数"), 10, everywhere}
	lastHitColumn       = column{"last_hit", say("Last visit", "最近访问"), 22, inFiles}
	lastHitStatusColumn = column{"last_hit_status", say("Last visit's status", "最近访问的状态码"), 12, inFiles}

	noHits   = say("none in the logs", "日志中没有记录")
	someHits = lang.Counted("%d in the logs:", "%d in the logs, most recently:", "日志中共 %d 次，最近的是：")
)

// hitFields are the columns that access logs add to a URL's row. They are null for a bot that no log can show.
func (d *Document) hitFields() []field[*audit.Verdict] {
	if !d.audit.HasLogs() {
		return nil
	}
	ofLastHit := func(value func(audit.Visit) cell) func(*audit.Verdict) cell {
		return func(v *audit.Verdict) cell {
			if v.Hits == nil || len(v.Hits.Latest) == 0 {
				return cell{}
			}
			return value(v.Hits.Latest[0])
		}
	}
	return []field[*audit.Verdict]{
		{hitsColumn, func(v *audit.Verdict) cell {
			if v.Hits == nil {
				return cell{}
			}
			return number(v.Hits.Count)
		}},
		{lastHitColumn, ofLastHit(func(hit audit.Visit) cell { return text(hit.At.Format(time.RFC3339)) })},
		{lastHitStatusColumn, ofLastHit(func(hit audit.Visit) cell { return number(hit.Status) })},
	}
}

// hitLines says how often a bot came to a URL, and how its last visits went.
func (d *Document) hitLines(hits *audit.URLHits) []string {
	if hits.Count == 0 {
		return []string{d.say(noHits)}
	}
	lines := []string{d.say(someHits, hits.Count)}
	for _, visit := range hits.Latest {
		lines = append(lines, visit.Text().In(d.Lang))
	}
	return lines
}
