// Package crawler fetches a site as each of the chosen bots would, and records what it
// finds in a site.Crawl. It asks robots.txt before each request, and judges nothing.
package crawler

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"botaudit/internal/extract"
	"botaudit/internal/graph"
	"botaudit/robots"
	"botaudit/site"
)

// saveInterval bounds the work that a killed crawl loses.
const saveInterval = 250 * time.Millisecond

// crawler does the I/O of a crawl. All that changes during one is behind shared.
type crawler struct {
	settings  site.Settings
	options   Options
	client    *client
	agents    *agents
	scripted  site.BotSet
	short     site.BotSet // the bots that stop at robots.ShortPageLimit
	pageLimit int

	shared     shared
	workers    sync.WaitGroup
	workspaces workspaces
	robotsAsks sync.Map // origin to *robotsAsk
	assets     assetCache
	spot       spotChecker
}

// Run crawls until all in scope is visited, a cap is hit or ctx ends; crawl.Stops then says what cut it short.
// Whether the run is complete is for audit.Run to say. Given a crawl that was cut short, Run goes on from there.
// The error is for bad settings and failures to save: a site's faults are facts.
func Run(ctx context.Context, crawl *site.Crawl, options Options) error {
	crawlCtx, stop := context.WithCancel(ctx)
	defer stop()
	c, err := newCrawler(crawlCtx, crawl, options.forSettings(crawl.Settings))
	if err != nil {
		return err
	}
	defer c.client.close()
	listed, err := c.readList(crawl)
	if err != nil {
		return err
	}
	crawl.Finished, crawl.Stops, crawl.Summary = time.Time{}, nil, site.Summary{}
	if built, ok := c.client.transport.(*folder); ok {
		crawl.Record(site.Batch{Hosting: &built.hosting})
	}

	finished := make(chan error, 1)
	go func() { finished <- c.crawl(crawlCtx, listed) }()
	for ticks := time.Tick(saveInterval); ; {
		select {
		case <-ticks:
			if err := c.save(); err != nil {
				stop()
				return errors.Join(err, <-finished)
			}
		case err := <-finished:
			c.shared.with(func(f *frontier) { f.close(ctx.Err()) })
			return errors.Join(err, c.save())
		}
	}
}

func newCrawler(ctx context.Context, crawl *site.Crawl, options Options) (*crawler, error) {
	settings, err := Prepare(crawl.Settings)
	if err != nil {
		return nil, err
	}
	if settings.Render && options.Renderer == nil {
		return nil, errors.New("the settings say to render, but Options.Renderer is not set")
	}
	crawl.Settings = settings
	if err := crawl.ResolveBots(); err != nil {
		return nil, err
	}
	access, err := graph.NewAccess(crawl)
	if err != nil {
		return nil, err
	}
	c := &crawler{settings: settings, options: options, agents: newAgents(crawl.Run), scripted: access.Scripted, short: access.Short, pageLimit: robots.PageLimit}
	c.assets.name = rand.Text()
	if access.Short == access.All {
		c.pageLimit = robots.ShortPageLimit
	}
	var botNames []string
	for _, bot := range crawl.Bots {
		botNames = append(botNames, bot.DirectiveNames()...)
	}
	botNames = slices.Compact(slices.Sorted(slices.Values(botNames)))
	c.workspaces.newReader = func() *extract.Reader { return extract.NewReader(botNames, c.client.scrubber) }
	c.shared.frontier = newFrontier(crawl, access, c.agents, options, func(queue *hostQueue) {
		c.workers.Go(func() { c.work(ctx, queue) })
	})
	c.client, err = newClient(settings, options)
	return c, err
}

// crawl is the order of work: the start page, the bots' own crawl, the pages of the logs and of the previous run, the probe, and the closing checks.
func (c *crawler) crawl(ctx context.Context, listed []site.ListEntry) error {
	accepted := false
	c.shared.with(func(f *frontier) {
		accepted = f.acceptCredentials()
		f.forgetStandIns()
	})
	if !accepted {
		return nil
	}
	admitted := c.resolveStart(ctx, listed)
	if admitted.IsEmpty() {
		c.followLogs(ctx, admitted)
		return nil
	}
	c.openSpotChecks(ctx, admitted)
	wereDifferent, err := c.servedDifferentlyBefore()
	if err != nil {
		return err
	}
	// When the sample shows that some bots are served differently, the crawl is replayed.
	// What is recorded already is not requested again.
	for again := true; again && ctx.Err() == nil; {
		c.shared.with(func(f *frontier) { f.restart(admitted) })
		if !c.settings.Inspection {
			c.crawlSitemaps(ctx, admitted)
		}
		c.drain(ctx)
		c.followList(ctx, admitted)
		c.reviewFailures(ctx)
		c.retryLookalikes(ctx)
		again = c.compareSamples(ctx, wereDifferent)
	}
	c.followLogs(ctx, admitted)
	previous, err := c.loadPrevious(admitted)
	if err != nil {
		return err
	}
	c.recheck(ctx, previous)
	c.reviewFailures(ctx)
	if c.settings.ProbeBlocked {
		c.shared.with(func(f *frontier) { f.startProbe(admitted) })
		c.drain(ctx)
	}
	c.closeSpotChecks(ctx)
	c.shared.with(func(f *frontier) { f.carryOver(previous) })
	return nil
}

func (c *crawler) save() error {
	var batch site.Batch
	var changed bool
	var progress Progress
	c.shared.with(func(f *frontier) {
		batch, changed = f.crawl.TakeBatch()
		progress = f.progress()
	})
	c.options.Progress(progress)
	if !changed {
		return nil
	}
	return c.options.Save(batch)
}

// shared owns the crawl's one lock. The frontier, and through it the crawl, can be reached only inside with.
type shared struct {
	mu       sync.Mutex
	frontier *frontier
}

// with runs work under the lock. Work must do no I/O and must not call with.
func (s *shared) with(work func(*frontier)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	work(s.frontier)
}
