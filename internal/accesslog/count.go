package accesslog

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// counter is what lasts from one reading of the logs to the next.
type counter struct {
	*Source
	access    *graph.Access
	agents    *agents
	positions []int             // in the run, by namedBot.index; -1 for a bot that is not of the run
	verifiers []*verifier       // by position in the run; made at the bot's first hit
	origins   map[string]string // by the host in a line; "" gives the site's own
	withPages map[string]bool   // the origins on which the crawl found a page
	rules     *robotsHistory
	clients   clients
	own       ownCrawls
}

// Count reads the logs for a crawl, which it does not change. The result is for Crawl.RecordLogs.
func (s *Source) Count(ctx context.Context, crawl *site.Crawl, history History) (*site.Logs, error) {
	access, err := graph.NewAccess(crawl)
	if err != nil {
		return nil, err
	}
	runs := append(slices.Clone(history.Runs), access.Run)
	c := &counter{
		Source: s, access: access, agents: newAgents(runs), verifiers: make([]*verifier, len(access.Run.Bots)), origins: map[string]string{"": access.Home()},
		rules: history.robots(ctx, crawl, access), own: ownCrawls{addresses: map[netip.Addr]bool{}},
		clients: clients{byText: map[string]*client{}, networks: map[netip.Prefix]*traffic{}},
	}
	c.withPages = map[string]bool{access.Home(): true}
	for id := range access.IDsWith((*site.Properties).HasContent) {
		c.withPages[weburl.Origin(access.URL(id))] = true
	}
	for _, bot := range c.agents.bots {
		c.positions = append(c.positions, slices.IndexFunc(access.Run.Bots, func(b site.Bot) bool { return strings.EqualFold(b.Token, bot.token) }))
	}
	for _, run := range runs {
		if run.Settings.Folder == "" {
			c.own.times = append(c.own.times, ownTimeOf(run.Started, run.Finished))
		}
	}
	// A reading may show that some addresses are a vendor's, a CDN's or botaudit's own, which changes how earlier lines count.
	// The logs are then read again, so that no line has to be kept in memory.
	for readings := 1; ; readings++ {
		t, err := c.tally(ctx)
		if err != nil {
			return nil, err
		}
		if readings == maxReadings || !c.learnFrom(ctx, t) {
			logs := t.logs()
			history.addChanges(ctx, logs, access)
			return logs, ctx.Err()
		}
	}
}

const maxReadings = 3

// learnFrom finds out what a reading's addresses are, and reports whether another reading would give other counts.
func (c *counter) learnFrom(ctx context.Context, t *tally) (again bool) {
	verifiers := slices.DeleteFunc(slices.Clone(c.verifiers), func(v *verifier) bool { return v == nil || !v.canVerify() })
	for _, v := range verifiers {
		again = v.lookUp(ctx, c.network.resolver) || again
	}
	anyVerified := slices.ContainsFunc(verifiers, func(v *verifier) bool { return slices.Contains(slices.Collect(maps.Values(v.trusts)), verified) })
	if !c.clients.allProxies && !anyVerified && c.clients.sharesNetworks() {
		c.clients.allProxies = true
		if len(verifiers) > 0 || len(t.madeUp) > 0 {
			return true
		}
		t.addressed = t.forwarded
	}
	for _, request := range t.madeUp {
		again = c.own.learn(request) || again
	}
	return again
}

// tally is one reading of the logs.
type tally struct {
	*counter
	site.Logs
	days     map[site.Day]bool
	bots     []botTally // by namedBot.index
	hits     *hitTable
	madeUp   []madeUp
	hasAgent bool
	// Of the bots' hits, addressed have an address that is no proxy's, and forwarded an X-Forwarded-For.
	botHits, addressed, forwarded int

	base         *weburl.Base
	baseOrigin   string
	href, normal []byte // reused
}

type botTally struct {
	byTrust [unnamed]int
	days    map[site.Day]bool
}

func (c *counter) tally(ctx context.Context) (*tally, error) {
	t := &tally{
		counter: c, Logs: site.Logs{Files: len(c.files)}, days: map[site.Day]bool{}, bots: make([]botTally, len(c.agents.bots)),
		hits: newHitTable(c.access, c.rules),
	}
	defer t.hits.finish()
	overlaps := newOverlaps(c.files)
	for _, file := range c.files {
		unread, err := c.read(ctx, file.path, func(line []byte, e *entry) bool {
			t.Lines++
			named := c.agents.name(e.fields[fieldAgent])
			if named.bot != nil && overlaps.isRepeat(file, line, e.at) {
				t.Repeated++
			} else {
				t.add(ctx, e, named)
			}
			return true
		})
		if err != nil {
			return nil, err
		}
		t.Lines, t.Unread = t.Lines+unread, t.Unread+unread
		overlaps.endFile()
	}
	switch {
	case t.Lines == 0:
		return nil, errors.New("logs: the files are empty")
	case t.To == 0 && t.OtherHosts > 0:
		return nil, fmt.Errorf("logs: no line is for %s; --allow-host adds a host", weburl.Host(c.access.Home()))
	case !t.hasAgent:
		return nil, errors.New("logs: every User-Agent is empty, so no bot can be told from a visitor")
	}
	return t, nil
}

func (t *tally) add(ctx context.Context, e *entry, named agent) {
	scheme, host, target := e.location()
	origin := t.originOf(host)
	if origin == "" {
		t.OtherHosts++
		return
	}
	t.hasAgent = t.hasAgent || len(e.field(fieldAgent)) > 0
	if e.at.Day() != t.To.Day() {
		t.days[e.at.Day()] = true
	}
	t.From, t.To = min(cmp.Or(t.From, e.at), e.at), max(t.To, e.at)
	if named.bot == nil {
		const sampleAll, sampleEvery = 5000, 61
		if t.Lines < sampleAll || t.Lines%sampleEvery == 0 {
			t.clients.parse(e.fields[fieldAddress]).visitors++
		}
		return
	}
	if method := string(e.field(fieldMethod)); target == nil || method != "" && method != http.MethodGet && method != http.MethodHead {
		return
	}
	trust, isOwn := t.identify(ctx, e, named, target)
	if isOwn {
		t.Own++
		return
	}
	bot := &t.bots[named.bot.index]
	bot.byTrust[trust]++
	if trust == impostor || t.positions[named.bot.index] < 0 {
		return
	}
	if bot.days == nil {
		bot.days = map[site.Day]bool{}
	}
	bot.days[e.at.Day()] = true
	// Whatever the bot asked for, a server may log its first server_name, and http if it is behind a proxy.
	// So the scheme and a www twin without pages are believed only if the answer was a redirect.
	isRedirect := e.status/100 == 3 && e.status != http.StatusNotModified
	if isRedirect && string(scheme) == "http" {
		origin = "http://" + weburl.Host(origin)
	} else if !isRedirect && !t.withPages[origin] && weburl.Key(origin) == weburl.Key(t.origins[""]) {
		origin = t.origins[""]
	}
	t.hits.add(request{t.urlOf(e, origin, target), t.positions[named.bot.index], site.Hit{At: e.at, Status: e.status, Verified: trust == verified}})
}

func (t *tally) urlOf(e *entry, origin string, target []byte) string {
	if origin != t.baseOrigin {
		t.base, t.baseOrigin = weburl.NewBase(origin+"/"), origin
	}
	t.href = t.href[:0]
	if len(target) > 1 && (target[1] == '/' || target[1] <= ' ') { // without the origin, //a/b would be read as the host a
		t.href = append(t.href, origin...)
	}
	t.href = e.appendTarget(t.href, target)
	var ok bool
	t.normal, ok = t.base.Append(t.normal[:0], t.href)
	if url := string(t.normal); ok && weburl.Origin(url) == origin {
		return url
	}
	return origin + "/*"
}

// identify says who sent a request under a bot's name.
func (t *tally) identify(ctx context.Context, e *entry, named agent, target []byte) (trust trust, isOwn bool) {
	peer := t.clients.parse(e.fields[fieldAddress])
	addr := t.clients.behind(peer, e.field(fieldForwarded))
	if position := t.positions[named.bot.index]; position >= 0 {
		if t.verifiers[position] == nil {
			t.verifiers[position] = t.newVerifier(ctx, named.bot.token)
		}
		if !addr.IsValid() && inRanges(peer.addr, t.verifiers[position].ranges) {
			addr = peer.addr // the user's file may list private addresses
		}
		trust = t.verifiers[position].trustOf(addr)
	}
	if named.mayBeOurs && trust != verified {
		isMadeUp := bytes.Contains(target, []byte(site.MadeUpName))
		if isMadeUp && len(t.madeUp) < maxCached/10 {
			t.madeUp = append(t.madeUp, madeUp{e.at, addr, peer})
		}
		if isMadeUp || t.own.made(e.at, addr, peer) {
			return trust, true
		}
	}
	if !named.mayBeOurs {
		peer.notOurs++
	}
	peer.hits++
	peer.bots++
	t.botHits++
	if addr.IsValid() {
		t.addressed++
	}
	if e.field(fieldForwarded) != nil {
		t.forwarded++
	}
	return trust, false
}

// originOf returns the origin in scope that a line's host stands for, or nothing.
func (c *counter) originOf(host []byte) string {
	origin, known := c.origins[string(host)]
	if known {
		return origin
	}
	if url, err := weburl.ParseTyped(string(host)); err == nil {
		origin = c.findOrigin(url)
	}
	if len(c.origins) < maxCached && len(host) < maxKeptLength {
		c.origins[string(host)] = origin
	}
	return origin
}

// findOrigin compares ports only if both the site and the line have one, since a server may log the port behind its proxy, or none.
func (c *counter) findOrigin(logged string) string {
	name := weburl.Hostname(logged)
	for _, origin := range c.access.Origins() {
		eitherLacksPort := !hasPort(origin) || !hasPort(logged)
		if c.access.InScope(origin) && (weburl.Host(origin) == weburl.Host(logged) || weburl.Hostname(origin) == name && eitherLacksPort) {
			return origin
		}
	}
	scheme, _, _ := strings.Cut(c.access.Home(), ":")
	if origin := scheme + "://" + name; c.access.InScope(origin) {
		return origin
	}
	return ""
}

func hasPort(url string) bool { return strings.Trim(weburl.Host(url), "[]") != weburl.Hostname(url) }

func (t *tally) logs() *site.Logs {
	logs := t.Logs
	logs.Days, logs.BehindProxy = slices.Sorted(maps.Keys(t.days)), t.botHits > 0 && t.addressed == 0
	for i, bot := range t.bots {
		if bot.byTrust != [unnamed]int{} {
			logs.Bots = append(logs.Bots, site.LoggedBot{
				Name: t.agents.bots[i].token, Verified: bot.byTrust[verified], Claimed: bot.byTrust[claimed], Impostors: bot.byTrust[impostor],
				Days: slices.Sorted(maps.Keys(bot.days)),
			})
		}
	}
	logs.Hits, logs.Unjudged = t.hits.all(), t.hits.unjudged
	return &logs
}
