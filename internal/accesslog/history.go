package accesslog

import (
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// History is a site's other runs, which say what held at the time of a hit. The zero value is none.
type History struct {
	Runs  []site.Run // crawls and inspections, newest first
	Store interface {
		Batches(ctx context.Context, runID int64) iter.Seq2[site.Batch, error]
		Load(ctx context.Context, run site.Run) (*site.Crawl, error)
	}
}

// robotsHistory is each robots.txt that a run has seen on the live site.
type robotsHistory struct {
	bots     []site.Bot
	versions map[string][][]version // by origin and bot, oldest first
	parsed   map[string]*robots.File
}

// version is a bot's rules, which were the same in every run from first to last.
type version struct {
	*robots.Policy
	first, last site.Timestamp
}

func (h History) robots(ctx context.Context, crawl *site.Crawl, access *graph.Access) *robotsHistory {
	r := &robotsHistory{bots: access.Run.Bots, versions: map[string][][]version{}, parsed: map[string]*robots.File{}}
	runs := append(slices.Clone(h.Runs), access.Run)
	slices.SortStableFunc(runs, func(a, b site.Run) int { return a.Started.Compare(b.Started) })
	for _, run := range runs {
		switch {
		case !run.Settings.IsLive():
		case run.ID == crawl.ID:
			r.add(run, crawl.Robots)
		default:
			r.add(run, h.robotsOf(ctx, run, access))
		}
	}
	return r
}

// robotsOf stops reading a run once it has the file of each origin in scope, which is mostly after one batch.
func (h History) robotsOf(ctx context.Context, run site.Run, access *graph.Access) (files []site.RobotsFile) {
	wanted := slices.DeleteFunc(access.Origins(), func(origin string) bool { return !access.InScope(origin) })
	for batch, err := range h.Store.Batches(ctx, run.ID) {
		files = append(files, batch.Robots...)
		wanted = slices.DeleteFunc(wanted, func(origin string) bool {
			return slices.ContainsFunc(batch.Robots, func(file site.RobotsFile) bool { return file.Origin == origin })
		})
		if err != nil || len(wanted) == 0 {
			break
		}
	}
	return files
}

// add takes for each bot the file that it was served, or else one that another bot was.
func (r *robotsHistory) add(run site.Run, files []site.RobotsFile) {
	at := site.TimestampOf(run.Started)
	for i, bot := range r.bots {
		bodies, position := map[string]string{}, run.BotPosition(bot.Name())
		for _, file := range files {
			if _, found := bodies[file.Origin]; !file.KeptOut() && (!found || position >= 0 && file.For.Has(position)) {
				bodies[file.Origin] = file.Body
			}
		}
		for origin, body := range bodies {
			if r.parsed[body] == nil {
				r.parsed[body] = robots.Parse(body)
			}
			if r.versions[origin] == nil {
				r.versions[origin] = make([][]version, len(r.bots))
			}
			policy, versions := r.parsed[body].For(bot.Bot), r.versions[origin][i]
			if last := len(versions) - 1; last >= 0 && versions[last].Policy == policy {
				versions[last].last = at
			} else {
				r.versions[origin][i] = append(versions, version{policy, at, at})
			}
		}
	}
}

// robotsCache is how long RFC 9309 lets a bot go by its copy of robots.txt.
const robotsCache = site.Timestamp(24 * time.Hour / time.Second)

// judge returns nil if any file that the bot may have had in its cache allows the hit. Judged is false if no run saw the origin's file.
func (r *robotsHistory) judge(url string, bot int, hit site.Hit) (blocked *site.BlockedHit, judged bool) {
	path := weburl.Path(url)
	var versions []version
	if byBot := r.versions[weburl.Origin(url)]; byBot != nil {
		versions = byBot[bot]
	}
	if versions == nil || path == "/robots.txt" {
		return nil, versions != nil || !hit.Served()
	}
	at := slices.IndexFunc(versions, func(v version) bool { return v.last >= hit.At })
	seenAfter := at >= 0
	if !seenAfter {
		at = len(versions) - 1
	}
	verdict := versions[at].Check(path)
	if verdict.Allowed {
		return nil, true
	}
	dayBefore := hit.At - min(hit.At, robotsCache)
	for at > 0 && versions[at].first > dayBefore {
		if before := versions[at-1]; before.Check(path).Allowed {
			if before.last > dayBefore {
				return nil, true
			}
			break
		}
		at--
	}
	return &site.BlockedHit{Hit: hit, Rule: verdict.Rule.Text, Certain: seenAfter && versions[at].first <= dayBefore}, true
}

// maxDays bounds the days that are carried from run to run.
const maxDays = 120

// addChanges adds what only previous runs can tell: which noindex tags and refusals are new. It stops at the first run
// with logs of its own, which holds the same for the runs before it. Each run is loaded whole and then dropped,
// since a baseline can share the crawl's memory only once the crawl has ended.
func (h History) addChanges(ctx context.Context, logs *site.Logs, now *graph.Access) {
	undated := map[site.ID]site.BotSet{} // the pages whose noindex the bots could see in every run looked at so far
	for id := range now.IDsWith(func(p *site.Properties) bool { return len(p.Tags)+len(p.RenderedTags) > 0 }) {
		if bots := visibleNoindex(now, id); !bots.IsEmpty() {
			undated[id] = bots
		}
	}
	since, isPrevious := site.TimestampOf(now.Run.Started), true
	for _, run := range h.Runs {
		if !run.Started.Before(now.Run.Started) || !run.Summary.Audited || run.Settings.Inspection || !site.Compare(run, now.Run).SameSource {
			continue
		}
		crawl, err := h.Store.Load(ctx, run)
		if err != nil {
			continue
		}
		then, err := graph.NewAccess(crawl)
		if err != nil {
			continue
		}
		if isPrevious {
			logs.NewlyRefused, isPrevious = newlyRefused(then, now), false
		}
		if run.Summary.UsableAsBaseline() {
			addNewNoindex(logs, undated, then, now, since)
			since = site.TimestampOf(run.Started)
		}
		if crawl.Logs.Usable() {
			carry(logs, crawl, undated, now)
			break
		}
		// Go back no further than the logs do. With no page left to date, look back only a week for a run with logs.
		if since < logs.From || len(undated) == 0 && run.Started.Before(now.Run.Started.Add(-7*24*time.Hour)) {
			break
		}
	}
	slices.SortFunc(logs.NewNoindex, func(a, b site.NewNoindex) int { return int(a.URL) - int(b.URL) })
}

// visibleNoindex returns the bots that may fetch a page and find a noindex there.
func visibleNoindex(a *graph.Access, id site.ID) (bots site.BotSet) {
	for answer := range a.Answers(id, a.Allowed(id)) {
		if answer.HasContent() {
			bots = bots.Or(a.Directives(answer.Properties).Noindex.And(answer.Bots))
		}
	}
	return bots
}

// addNewNoindex moves from undated to logs.NewNoindex the pages that a previous run found blocked, or without their noindex.
// Since is when the run after it began.
func addNewNoindex(logs *site.Logs, undated map[site.ID]site.BotSet, then, now *graph.Access, since site.Timestamp) {
	inNow := then.Run.SameBotsIn(now.Run)
	for id, bots := range undated {
		old := then.Find(now.URL(id))
		if old == 0 {
			continue
		}
		hadContent := then.BotsWhose(old, then.Allowed(old), func(a graph.Answer) bool { return a.HasContent() })
		blocked, untagged := inNow(then.Blocked(old)).And(bots), inNow(hadContent.Without(visibleNoindex(then, old))).And(bots)
		// A hit on a page that was blocked shows that it was open by then, so any hit after that run counts.
		// A new noindex is sure to have been there only from the run that first saw it.
		for _, change := range []site.NewNoindex{
			{Arrival: site.Arrival{URL: id, Bots: blocked}, Since: site.TimestampOf(then.Run.Started)},
			{Arrival: site.Arrival{URL: id, Bots: untagged}, Since: since},
		} {
			if !change.Bots.IsEmpty() && change.Since >= logs.From {
				logs.NewNoindex = append(logs.NewNoindex, change)
			}
		}
		undated[id] = bots.Without(blocked).Without(untagged)
	}
	maps.DeleteFunc(undated, func(_ site.ID, bots site.BotSet) bool { return bots.IsEmpty() })
}

// carry keeps what a previous run's logs showed, for when those files have been rotated away.
func carry(logs *site.Logs, previous *site.Crawl, undated map[site.ID]site.BotSet, now *graph.Access) {
	old, inNow := previous.Logs, previous.SameBotsIn(now.Run)
	for _, change := range old.NewNoindex {
		waiting := change.Bots.Where(func(bot int) bool { return !old.CameSince(change.URL, previous.LoggedAs(bot), change.Since) })
		change.URL = now.Find(previous.URL(change.URL))
		change.Bots = inNow(waiting).And(undated[change.URL])
		if !change.Bots.IsEmpty() && old.To+robotsCache >= logs.From {
			logs.NewNoindex = append(logs.NewNoindex, change)
		}
	}
	merge := func(days, more []site.Day) []site.Day {
		days = slices.Compact(slices.Sorted(slices.Values(slices.Concat(days, more))))
		return slices.DeleteFunc(days, func(day site.Day) bool { return day+maxDays < logs.To.Day() || day > logs.To.Day() })
	}
	logs.Days = merge(logs.Days, old.Days)
	for _, bot := range old.Bots {
		at := slices.IndexFunc(logs.Bots, func(b site.LoggedBot) bool { return b.Name == bot.Name })
		if at >= 0 {
			logs.Bots[at].Days = merge(logs.Bots[at].Days, bot.Days)
		} else if days := merge(nil, bot.Days); len(days) > 0 {
			logs.Bots = append(logs.Bots, site.LoggedBot{Name: bot.Name, Days: days})
		}
	}
}

// newlyRefused returns the bots that are refused at a URL where a previous run was served in their name.
func newlyRefused(then, now *graph.Access) (bots site.BotSet) {
	inNow := then.Run.SameBotsIn(now.Run)
	for id := range now.IDsWith(func(p *site.Properties) bool { return !p.Answered() }) {
		served := then.BotsWhose(then.Find(now.URL(id)), then.All, func(a graph.Answer) bool { return a.Served() })
		bots = bots.Or(now.BotsWhose(id, inNow(served), func(a graph.Answer) bool { return !a.Answered() }))
	}
	return bots
}
