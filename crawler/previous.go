package crawler

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"botaudit/internal/graph"
	"botaudit/site"
)

// PreviousRun is a stored run of the same site, read batch by batch to spare memory.
// Its pages are requested again even if nothing links to them, and what it saw of a page that is blocked now is carried over.
type PreviousRun struct {
	site.Run
	Batches iter.Seq2[site.Batch, error]
}

// previousAnswer is what the previous run knew of a URL, for bots that have no answer there in this one.
type previousAnswer struct {
	*site.Properties
	site.Requester
	at       site.Timestamp
	unlinked bool // nothing led to it even then
}

// previousAnswers is keyed by URL.
type previousAnswers map[string][]previousAnswer

// previousReader picks previousAnswers from a run's batches.
type previousReader struct {
	answers    previousAnswers
	admitted   site.BotSet
	sameBots   func(site.BotSet) site.BotSet
	ids        []site.ID          // in this run, by their IDs in the previous one
	gone       map[site.ID]string // the URLs that this run has not met
	properties []*site.Properties // by the previous run's ResponseID
	rechecks   []site.Arrival
}

func (c *crawler) loadPrevious(admitted site.BotSet) (previousAnswers, error) {
	previous := c.options.Previous
	if previous == nil {
		return nil, nil
	}
	r := previousReader{answers: previousAnswers{}, admitted: admitted, ids: []site.ID{0}, gone: map[site.ID]string{}, properties: []*site.Properties{nil}}
	c.shared.with(func(f *frontier) { r.sameBots = previous.SameBotsIn(f.Run) })
	for batch, err := range previous.Batches {
		if err != nil {
			return nil, fmt.Errorf("reading the previous run: %w", err)
		}
		c.shared.with(func(f *frontier) { r.read(f, batch) })
	}
	c.shared.with(func(f *frontier) {
		for _, recheck := range r.rechecks {
			answers := r.answers[r.url(f, recheck.URL)]
			for i := range answers {
				answers[i].unlinked = answers[i].unlinked || answers[i].For.Overlaps(r.sameBots(recheck.Bots))
			}
		}
	})
	return r.answers, nil
}

// servedDifferentlyBefore returns the bots that the previous run would have sampled, had they been served like the others.
func (c *crawler) servedDifferentlyBefore() (bots site.BotSet, err error) {
	previous := c.options.Previous
	if previous == nil {
		return bots, nil
	}
	sampled := site.BotsWhere(previous.Bots, func(b site.Bot) bool { return b.Sampled })
	if sampled.IsEmpty() {
		return bots, nil
	}
	for batch, err := range previous.Batches {
		if err != nil {
			return bots, fmt.Errorf("reading the previous run: %w", err)
		}
		if batch.ServedAlike != nil {
			bots = sampled.Without(*batch.ServedAlike)
		}
	}
	c.shared.with(func(f *frontier) { bots = previous.SameBotsIn(f.Run)(bots) })
	return bots, nil
}

func (r *previousReader) url(f *frontier, previous site.ID) string {
	if id := r.ids[previous]; id != 0 {
		return f.URL(id)
	}
	return r.gone[previous]
}

func (r *previousReader) read(f *frontier, batch site.Batch) {
	for _, url := range batch.URLs {
		id := f.Find(url)
		if id == 0 {
			r.gone[site.ID(len(r.ids))] = url
		}
		r.ids = append(r.ids, id)
	}
	for _, response := range batch.Responses {
		r.properties = append(r.properties, response.Properties)
	}
	r.rechecks = append(r.rechecks, batch.Rechecks...)
	for _, fetch := range batch.Fetches {
		answer := previousAnswer{Requester: *fetch.Requester, at: fetch.At}
		answer.For = r.sameBots(fetch.For)
		if answer.For.Overlaps(f.crawl.ServedAlike) {
			answer.For = answer.For.Or(f.Borrowers)
		}
		answer.For = answer.For.And(r.admitted).Without(f.answered(r.ids[fetch.URL]))
		if answer.For.IsEmpty() {
			continue
		}
		answer.Properties = new(*r.properties[fetch.Response])
		answer.RenderedFor = r.sameBots(answer.RenderedFor)
		url := r.url(f, fetch.URL)
		for i := range r.answers[url] {
			r.answers[url][i].For = r.answers[url][i].For.Without(answer.For)
		}
		r.answers[url] = append(r.answers[url], answer)
	}
}

// answered returns the bots that got the site's real answer at a URL in this run.
func (f *frontier) answered(id site.ID) site.BotSet {
	return f.BotsWhose(id, f.All.Without(f.askAgain[id]), func(a graph.Answer) bool { return a.Answered() && !a.Fetch.CarriedOver })
}

// recheck fetches the pages that the previous run read and nothing leads to now,
// so that a finding on one is known to stand or to be fixed.
func (c *crawler) recheck(ctx context.Context, previous previousAnswers) {
	// Dropping --follow-nofollow is the user's choice not to see those pages.
	if len(previous) == 0 || c.options.Previous.Settings.FollowNofollow && !c.settings.FollowNofollow {
		return
	}
	var scope *graph.Scope
	c.shared.with(func(f *frontier) { scope = f.Scope })
	for _, url := range slices.Sorted(maps.Keys(previous)) {
		var bots site.BotSet
		for _, answer := range previous[url] {
			// A page that stays unlinked is dropped once it has no directives to report.
			if !answer.Probe && (!answer.unlinked || answer.HasContent() && len(answer.Tags)+len(answer.RenderedTags) > 0) {
				bots = bots.Or(answer.For.And(scope.CoveredFor(url)))
			}
		}
		if !bots.IsEmpty() && !scope.Excludes(url) && ctx.Err() == nil {
			c.loadRobots(ctx, url, scope.CoveredFor(url))
			c.shared.with(func(f *frontier) { f.recheck(f.crawl.AddURL([]byte(url)), bots) })
		}
	}
	c.drain(ctx)
}

func (f *frontier) recheck(id site.ID, bots site.BotSet) {
	bots = bots.Without(f.reach.At(id)).Where(func(bot int) bool {
		// A page that nothing links to is no reason to reach a cap, and so make the run incomplete.
		return !f.MayFetch(id).Has(bot) || f.admitted[bot] < f.Run.Settings.MaxURLs && len(f.crawl.Stops) == 0
	})
	if bots.IsEmpty() || f.Skipped(id) == site.Trapped {
		return
	}
	f.crawl.Record(site.Batch{Rechecks: []site.Arrival{{URL: id, Bots: bots}}})
	f.admit(task{id: id, bots: f.wanting(id, bots), kind: recheckTask})
}

// carryOver keeps, with its date, what was last seen of each page that is blocked now.
func (f *frontier) carryOver(previous previousAnswers) {
	for url, answers := range previous {
		id := f.Find(url)
		if id == 0 || f.Excludes(url) {
			continue
		}
		for _, answer := range answers {
			answer.For, answer.CarriedOver = answer.For.And(f.Blocked(id)).Without(f.answered(id)), true
			if !answer.For.IsEmpty() && answer.HasContent() {
				response := f.crawl.AddResponse(id, site.Response{Properties: answer.Properties})
				f.crawl.Record(site.Batch{Fetches: []site.Fetch{{Requester: &answer.Requester, URL: id, Response: response, At: answer.at}}})
			}
		}
	}
}
