package crawler

import (
	"context"

	"botaudit/internal/graph"
	"botaudit/site"
)

// maxRedirectRepeats allows for a random redirect that picks the same page twice.
const maxRedirectRepeats = 3

// repeatRedirects asks again as one bot wherever bots were redirected to different pages.
// If that bot is sent elsewhere too, the target is random, as with a wiki's Special:Random, and its response keeps both.
func (c *crawler) repeatRedirects(ctx context.Context) {
	defer c.shared.with(func(f *frontier) { f.sentTo = nil })
	for range maxRedirectRepeats {
		differ := false
		c.shared.with(func(f *frontier) { differ = f.repeatDifferingRedirects() })
		if !differ {
			return
		}
		c.drain(ctx)
	}
}

func (f *frontier) repeatDifferingRedirects() bool {
	f.sentTo = map[site.ID]string{}
	for id := range f.IDsWith((*site.Properties).IsTemporaryRedirect) {
		if !f.HasSeveralResponses(id) {
			continue
		}
		var repeated graph.Answer
		targets := map[string]bool{}
		for answer := range f.Answers(id, f.wanting(id, f.OwnRequests(id))) {
			if answer.IsTemporaryRedirect() && answer.Fetch.IsOfCrawl() {
				repeated, targets[f.Signals(answer).Redirect] = answer, true
			}
		}
		if len(targets) > 1 {
			repeated.Bots = repeated.Bots.And(repeated.Fetch.For)
			f.sentTo[id] = f.URL(f.redirectFor(id, repeated.Bots.First()))
			f.requestAgain(repeated)
		}
	}
	return len(f.sentTo) > 0
}
