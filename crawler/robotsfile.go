package crawler

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"botaudit/internal/extract"
	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

const (
	// robotsPatience bounds each request for robots.txt and each wait between two, since all else waits for the file.
	robotsPatience     = 10 * time.Second
	maxRobotsRedirects = 5
)

// FetchRobots gets the robots.txt for settings.Start as each of the settings' bots, as a crawl would.
// It returns each distinct answer; their For are positions in the list that robots.Choose gives.
func FetchRobots(ctx context.Context, settings site.Settings, options Options) ([]site.RobotsFile, error) {
	options = options.forSettings(settings)
	settings, err := Prepare(settings)
	if err != nil {
		return nil, err
	}
	run := site.Run{Settings: settings}
	if err := run.ResolveBots(); err != nil {
		return nil, err
	}
	client, err := newClient(settings, options)
	if err != nil {
		return nil, err
	}
	defer client.close()
	return client.getRobotsForAll(ctx, weburl.Origin(settings.Start), slices.Collect(newAgents(run).all(run.AllBots()))), nil
}

// robotsAsk is the bots that have asked for one origin's robots.txt. Its lock makes others wait for the answer.
type robotsAsk struct {
	sync.Mutex
	bots site.BotSet
}

// loadRobots returns once the bots' robots.txt for a URL's origin is recorded, or the crawl has been stopped.
func (c *crawler) loadRobots(ctx context.Context, url string, bots site.BotSet) {
	origin := weburl.Origin(url)
	entry, found := c.robotsAsks.Load(origin)
	if !found {
		entry, _ = c.robotsAsks.LoadOrStore(origin, &robotsAsk{})
	}
	ask := entry.(*robotsAsk)
	ask.Lock()
	defer ask.Unlock()
	bots = bots.Without(ask.bots)
	if bots.IsEmpty() {
		return
	}
	ask.bots = ask.bots.Or(bots)
	c.shared.with(func(f *frontier) { bots = bots.Without(f.Drafted(origin)) })
	files := c.client.getRobotsForAll(ctx, origin, slices.Collect(c.agents.all(bots)))
	if ctx.Err() != nil {
		return
	}
	var delay time.Duration
	var slowest site.Bot
	c.shared.with(func(f *frontier) {
		f.recordRobots(files)
		delay, slowest = f.crawlDelay(origin)
	})
	if c.options.Rate == 0 && c.settings.Folder == "" && c.client.pacerFor(origin).delay(delay) {
		c.options.Notice(fmt.Sprintf("%s asks %s to wait %s between requests, so each 1,000 requests will take %s; --rate overrides this",
			weburl.Host(origin), slowest.Token, delay, 1000*delay))
	}
}

// permission gives robots.txt's verdict on a URL that is not a page of the crawl, such as a sitemap.
func (c *crawler) permission(ctx context.Context, url string, bots site.BotSet) (p graph.Permission) {
	c.loadRobots(ctx, url, bots)
	c.shared.with(func(f *frontier) { p = f.Permission(url) })
	return p
}

// recordRobots records the files. If the server fails now, a resumed run keeps the file that it had, as the real bots would.
func (f *frontier) recordRobots(files []site.RobotsFile) {
	for _, file := range files {
		if file.Availability() == robots.Unreachable {
			for _, policy := range f.Policies(file.Origin) {
				file.For = file.For.Without(policy.Bots)
			}
		}
		if !file.For.IsEmpty() {
			f.record(site.Batch{Robots: []site.RobotsFile{file}})
		}
	}
}

// crawlDelay returns the longest Crawl-delay that a bot honours at an origin.
func (f *frontier) crawlDelay(origin string) (longest time.Duration, slowest site.Bot) {
	for _, rules := range f.Rules(origin) {
		for bot := range rules.For.All() {
			if delay := rules.File.CrawlDelay(f.Run.Bots[bot].Bot); delay > longest {
				longest, slowest = delay, f.Run.Bots[bot]
			}
		}
	}
	return longest, slowest
}

// getRobotsForAll asks under each identity, and once as a browser if any was refused or failed.
func (c *client) getRobotsForAll(ctx context.Context, origin string, identities []identity) (distinct []site.RobotsFile) {
	files := make([]site.RobotsFile, len(identities))
	inParallel(c.options.Concurrency, slices.All(identities), func(i int, as identity) { files[i] = c.getRobots(ctx, origin, as) })
	askBrowser := sync.OnceValue(func() site.RobotsFile { return c.getRobots(ctx, origin, browser) })
	positions := map[site.RobotsFile]int{}
	for i, file := range files {
		if file.KeptOut() && file.Status != http.StatusTooManyRequests && !askBrowser().Challenge {
			file.BrowserStatus = askBrowser().Status
		}
		at, known := positions[file]
		if !known {
			at, positions[file], distinct = len(distinct), len(distinct), append(distinct, file)
		}
		distinct[at].For = distinct[at].For.Or(identities[i].bots)
	}
	return distinct
}

func (c *client) getRobots(ctx context.Context, origin string, as identity) site.RobotsFile {
	file := site.RobotsFile{Origin: origin}
	r := as.request(file.URL(), robots.MaxSize)
	r.timeout, r.maxPause = min(c.options.Timeout, robotsPatience), robotsPatience
	got := c.get(ctx, r)
	for range maxRobotsRedirects {
		next, redirected := c.location(r.url, got)
		if !redirected {
			break
		}
		r.url = next
		got = c.get(ctx, r)
	}
	file.Detail, file.Challenge = got.describe(), extract.HasChallengeHeader(got.header)
	if got.err == nil {
		file.Status, file.Body = got.status, string(got.body)
	}
	return file
}
