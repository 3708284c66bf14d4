package crawler

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// task is some bots that have come to a URL.
type task struct {
	bots  site.BotSet
	id    site.ID
	depth uint16
	kind  taskKind
	trail
}

type taskKind uint8

const (
	crawlTask   taskKind = iota
	startTask            // a hop of the start URL's redirects
	recheckTask          // a page of the previous run, whose links are not followed
	browserTask          // asks as an ordinary browser, for no bot

	// retried is added to the kind of a task that is run once more at the end.
	retried taskKind = 1 << 7
)

// frontier decides which URLs are requested, for which bots and in what order, and records the answers. It does no I/O.
type frontier struct {
	*graph.Access
	crawl  *site.Crawl
	agents *agents

	queues      map[string]*hostQueue
	concurrency int
	startWorker func(*hostQueue)
	requests    int
	loggedIn    bool
	overfull    bool // too many URLs are known to go on
	recountAt   int  // the number of known URLs at which that is next checked

	// askAgain is the bots that must make a request of their own for a URL, though they have an answer there.
	askAgain map[site.ID]site.BotSet
	// sentTo is where a redirect led when it was last requested, while it is being repeated.
	sentTo map[site.ID]string
	review review
	survey *graph.Survey // nil once an answer or a bot's access has changed
	traversal
}

// traversal is the part of the frontier that starts afresh when the crawl is replayed.
type traversal struct {
	reach    *graph.Reach
	traps    *trapGuard
	admitted []int // URLs, by bot
	probes   map[probedRule]int
	probing  bool

	// byLevel holds each level of links back until the one before is finished. That
	// costs a little speed, and makes a cap fall on the same URLs in each run.
	byLevel bool
	held    []task
}

func newFrontier(crawl *site.Crawl, access *graph.Access, agents *agents, options Options, startWorker func(*hostQueue)) *frontier {
	f := &frontier{
		Access: access, crawl: crawl, agents: agents, queues: map[string]*hostQueue{}, concurrency: options.Concurrency, startWorker: startWorker,
		loggedIn: options.hasLogin(), askAgain: map[site.ID]site.BotSet{}, review: review{browserAsks: make([]browserAsks, len(crawl.Bots))},
	}
	// A resumed run asks again wherever the site gave no real answer.
	for id := range crawl.IDs() {
		for fetch := range crawl.Fetches(id) {
			if !crawl.Properties(fetch.Response).Answered() {
				f.askAgain[id] = f.askAgain[id].Or(fetch.For)
			}
		}
	}
	return f
}

// record adds facts that change what the bots may do.
func (f *frontier) record(batch site.Batch) {
	f.crawl.Record(batch)
	f.Refresh()
	f.survey = nil
}

// restart brings the bots to the start URLs, as if they had been nowhere yet.
func (f *frontier) restart(bots site.BotSet) {
	settings := f.Run.Settings
	f.traversal = traversal{
		reach: f.NewReach(), traps: newTrapGuard(f.Run.Started.Year(), f.All), admitted: make([]int, len(f.Run.Bots)),
		probes: map[probedRule]int{}, byLevel: settings.MaxURLs < site.DefaultMaxURLs || settings.MaxDepth >= 0,
	}
	for _, id := range f.Starts() {
		f.seed(id, bots)
	}
}

// seed brings bots to a URL that needs no link.
func (f *frontier) seed(id site.ID, bots site.BotSet) {
	t := task{id: id, bots: f.wanting(id, f.reach.Add(id, bots))}
	if !t.bots.IsEmpty() {
		f.enqueue(t)
	}
}

// follow takes a task's bots on from its page.
func (f *frontier) follow(from task) {
	f.reach.Follow(from.id, from.bots, func(step graph.Step) {
		if f.isHeldAlready(step) {
			f.reach.Remove(step.Link.To, step.Bots)
			return
		}
		next := task{id: step.Link.To, bots: f.wanting(step.Link.To, step.Bots), depth: from.depth}
		if next.bots.IsEmpty() {
			return
		}
		if step.Link.Kind != site.Redirect && next.depth < math.MaxUint16 {
			next.depth++
		}
		// A replay passes the guards too, so that it stops where an unbroken crawl would.
		var finite bool
		next.trail, finite = f.traps.step(f.Access, from.trail, step)
		link := suspect{next, from.id}
		if finite && !f.isSuspect(link) {
			f.enqueue(next)
			return
		}
		f.reach.Remove(next.id, next.bots) // a link from outside the trap may yet lead here
		if finite {
			f.traps.hold(link)
		} else {
			f.stopAt(link)
		}
	})
}

// wanting returns those of the bots at a URL for which it may be requested.
func (f *frontier) wanting(id site.ID, bots site.BotSet) site.BotSet {
	url, permitted := f.URL(id), f.MayFetch(id)
	if f.probing {
		permitted = permitted.Or(f.Blocked(id))
	}
	if f.Excludes(url) {
		permitted = permitted.And(f.Requested(id)) // the start page is read all the same
	}
	return bots.And(permitted).And(f.CoveredFor(url))
}

func (f *frontier) skip(id site.ID, reason site.SkipReason) {
	if f.Skipped(id) != reason {
		f.crawl.Record(site.Batch{Skips: []site.Skip{{URL: id, Reason: reason}}})
	}
}

func (f *frontier) enqueue(t task) {
	if f.byLevel {
		f.held = append(f.held, t)
	} else {
		f.admit(t)
	}
}

// releaseLevel starts the shallowest of the URLs that were held back, and reports whether there were any.
func (f *frontier) releaseLevel() bool {
	if len(f.held) == 0 {
		return false
	}
	depth := slices.MinFunc(f.held, func(a, b task) int { return cmp.Compare(a.depth, b.depth) }).depth
	held := f.held
	f.held = nil
	if limit := f.Run.Settings.MaxDepth; limit >= 0 && int(depth) > limit {
		f.stop(site.MaxDepth)
		return false
	}
	var level []task
	for _, t := range held {
		if t.depth == depth {
			level = append(level, t)
		} else {
			f.held = append(f.held, t)
		}
	}
	slices.SortFunc(level, func(a, b task) int { return strings.Compare(f.URL(a.id), f.URL(b.id)) })
	for _, t := range mergeTasks(level) {
		f.admit(t)
	}
	return true
}

// mergeTasks joins neighbouring tasks for the same URL.
func mergeTasks(tasks []task) []task {
	merged := tasks[:0]
	for _, t := range tasks {
		if last := len(merged) - 1; last >= 0 && merged[last].id == t.id {
			merged[last].bots = merged[last].bots.Or(t.bots)
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}

// admit applies the guards and the caps, each bot by its own count, and dispatches what is left.
func (f *frontier) admit(t task) {
	if f.isAction(f.URL(t.id)) && f.LandedOn(t.id).IsEmpty() {
		if !t.bots.Without(f.Requested(t.id)).IsEmpty() {
			f.skip(t.id, site.Action)
		}
		t.bots = t.bots.And(f.Requested(t.id))
	}
	if f.probing {
		t.bots = f.withinProbeLimit(t)
	}
	for bot := range t.bots.All() {
		if f.admitted[bot] >= f.Run.Settings.MaxURLs && !f.Requested(t.id).Has(bot) {
			f.stop(site.MaxURLs)
			t.bots = t.bots.Without(site.BotAt(bot))
		} else {
			f.admitted[bot]++
		}
	}
	if !t.bots.IsEmpty() {
		f.dispatch(t)
	}
}

// isAction reports whether a request could change something that no bot's would: with a login, or behind a Disallow.
func (f *frontier) isAction(url string) bool {
	return (f.loggedIn || f.probing) && f.Run.Settings.Folder == "" && weburl.LooksLikeAction(url)
}

const (
	// knownPerRequest leaves room for each page's images and for its links that are not followed.
	knownPerRequest = 10
	// knownRecount is how many URLs may be added before the limit is worked out again.
	knownRecount = 50_000
)

// knowsTooMany ends a crawl whose links outrun its requests, before they fill the memory.
// Sitemap entries do not count, and a lowered MaxURLs does not lower the limit.
func (f *frontier) knowsTooMany() bool {
	limit := max(f.Run.Settings.MaxURLs, site.DefaultMaxURLs)
	if f.overfull || f.Len() <= max(limit, f.recountAt) {
		return f.overfull
	}
	for id := range f.IDs() {
		if f.WasRequested(id) {
			limit += knownPerRequest
		}
	}
	for sitemap := range f.Sitemaps() {
		for range sitemap.Entries.All() {
			limit++
		}
	}
	f.overfull, f.recountAt = f.Len() > limit, max(limit, f.Len()+knownRecount)
	if f.overfull {
		f.stop(site.MaxKnownURLs)
	}
	return f.overfull
}

// stop notes something that cut the crawl short.
func (f *frontier) stop(reason site.IncompleteReason) {
	if !slices.Contains(f.crawl.Stops, reason) {
		f.crawl.Stops = append(f.crawl.Stops, reason)
	}
}

// close ends the run. Cause is the error of its context.
func (f *frontier) close(cause error) {
	if errors.Is(cause, context.DeadlineExceeded) {
		f.stop(site.Deadline)
	} else if cause != nil {
		f.stop(site.Interrupted)
	}
	slices.Sort(f.crawl.Stops)
	f.crawl.Finished = time.Now()
}
