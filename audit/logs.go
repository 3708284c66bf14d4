package audit

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"botaudit/audit/lang"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// logView is the access logs as the checks read them.
type logView struct {
	logs          *site.Logs // nil if none were given
	loggedAs      []int      // by bot; see site.Run.LoggedAs
	logged        site.BotsByURL
	loggedOrigins map[string]bool // made on first use
	// cleared is the bots that the server refuses in our requests, though the logs show that it serves the real ones.
	cleared site.BotSet
}

func newLogView(logs *site.Logs, run site.Run) logView {
	l := logView{logs: logs}
	for bot := range run.Bots {
		l.loggedAs = append(l.loggedAs, run.LoggedAs(bot))
	}
	if logs.Usable() {
		for _, hits := range logs.Hits {
			l.logged.Add(hits.URL, site.BotAt(hits.Bot))
		}
		l.logged.Set(0, site.BotSet{})
	}
	return l
}

// loggedBots groups bots by the name under which the logs count them, and yields the main bot of each group with the group.
func (l *logView) loggedBots(bots site.BotSet) iter.Seq2[int, site.BotSet] {
	shown := bots.Where(func(bot int) bool { return l.logs.Usable() && l.loggedAs[bot] >= 0 })
	return site.GroupBots(shown, func(bot int) int { return l.loggedAs[bot] })
}

func (l *logView) hitsOf(bot int) iter.Seq[*site.Hits] {
	return func(yield func(*site.Hits) bool) {
		for i := range l.logs.Hits {
			if l.logs.Hits[i].Bot == bot && !yield(&l.logs.Hits[i]) {
				return
			}
		}
	}
}

func (v *view) came(bot int) bool {
	sums := v.logs.Of(v.Run.Bots[bot])
	return sums.Verified+sums.Claimed > 0
}

// hasManyUnreadLines reports whether over a tenth of the lines could not be read. One line, such as a cut last one, is allowed for.
func (l *logView) hasManyUnreadLines() bool { return 10*l.logs.Unread > l.logs.Lines+10 }

// isOnlyLogged reports whether a bot's hit is all that is known of a page.
func (v *view) isOnlyLogged(id site.ID) bool {
	return !v.logged.Get(id).IsEmpty() && !v.isPage(id) && v.usingResource(id).IsEmpty() && !v.Inspection && !v.Excludes(v.URL(id))
}

// logsCover reports whether a URL is on the site's own origin, or on one that the logs have hits for. Another's may be in other logs.
func (v *view) logsCover(id site.ID) bool {
	if v.loggedOrigins == nil {
		v.loggedOrigins = map[string]bool{v.Home(): true}
		for i := range v.logs.Hits {
			v.loggedOrigins[weburl.Origin(v.urlOf(&v.logs.Hits[i]))] = true
		}
	}
	return v.loggedOrigins[weburl.Origin(v.URL(id))]
}

// IsLedByLogs reports whether a finding is on a page that was fetched only because the logs name it.
func (a *Audit) IsLedByLogs(f *Finding) bool { return a.view.LedByLogs(f.id).Overlaps(f.Bots) }

// WasRequested reports whether the run made any request for a URL.
func (a *Audit) WasRequested(url string) bool { return a.view.WasRequested(a.Find(url)) }

// NeedsLogs reports whether the check judges the access logs.
func (c *Check) NeedsLogs() bool { return c.needs&needsLogs != 0 }

// logsShow reports whether this run's logs show enough of the bots to tell that a finding from the logs is gone.
func (e evidence) logsShow() bool {
	id := e.Find(e.basis.Page.URL)
	for bot := range e.loggedBots(e.bots) {
		last := e.latestHit(id, e.basis.Page.URL, bot)
		if e.came(bot) && (!e.needs(needsHit) || last.At != 0 && !last.KeptOut() || !e.basis.IsFile && !e.isPage(id)) {
			return true
		}
	}
	return false
}

// latestHit returns a bot's latest hit on a page or, if the ID is zero, on a file. It is zero if there was none.
func (v *view) latestHit(id site.ID, url string, bot int) site.Hit {
	if id != 0 {
		return v.logs.HitsAt(id, bot).Latest[0]
	}
	if at, found := slices.BinarySearchFunc(v.logs.Hits, site.Hits{Address: url, Bot: bot}, site.CompareHits); found {
		return v.logs.Hits[at].Latest[0]
	}
	return site.Hit{}
}

var (
	refusalConfirmed = say("%s The logs confirm it: the bot's own latest request was refused too.", "%s日志证实了这一点：该爬虫自己最近的请求同样被拒绝。")
	refusalDoubted   = say("The server refuses the audit's requests in this bot's name, but the logs show others in that name being served. It probably admits the real bot by its address.",
		"服务器拒绝了审计以该爬虫名义发出的请求，但日志显示同名的其他请求得到了正常响应。服务器很可能按 IP 地址放行真正的爬虫。")
	verifyToClear = say("Check the addresses of those hits against the vendor's. If they are the real bot's, the finding goes away.", "请对照厂商公布的地址核实那些请求。若它们来自真正的爬虫，此问题即会消除。").
			Hint("--verify-bots or --bot-ranges does that.", "可用 --verify-bots 或 --bot-ranges 核实。")
)

// addUnlessCleared adds a refusal as the logs confirm or doubt it, and not at all if the verified bot is served.
func (p *pass) addUnlessCleared(bots site.BotSet, f Finding) {
	for bot, sharing := range p.loggedBots(bots) {
		hit, g := p.hitBehindRefusal(f, bot), f
		g.Evidence += " | log: " + hitEvidence(hit)
		// A refusal that began since the previous run may have begun since that hit.
		since := p.Run.Started.Add(-24 * time.Hour)
		if p.logs.NewlyRefused.Overlaps(sharing) {
			since = p.Run.Started
		}
		switch {
		case !p.Run.Settings.IsLive(), !hit.KeptOut() && (!hit.Served() || hit.At < site.TimestampOf(since)):
			continue
		case hit.KeptOut():
			if g.message.IsZero() {
				g.message = p.check.Why.With()
			}
			g.message = refusalConfirmed.With(g.message)
			p.addFor(sharing, g)
		case hit.Verified:
			p.cleared = p.cleared.Or(sharing)
		default:
			g.Severity, g.message, g.fix = Notice, refusalDoubted.With(), verifyToClear.With()
			p.addFor(sharing, g)
		}
		bots = bots.Without(sharing)
	}
	p.addFor(bots, f)
}

// hitBehindRefusal returns the bot's latest hit on the refused URL. A refusal of the start page
// stands for the whole site, so for that page a later hit on any other counts too.
func (v *view) hitBehindRefusal(f Finding, bot int) site.Hit {
	hit := v.latestHit(f.id, f.URL, bot)
	if f.id == 0 || f.id != v.startPageOf(bot) || hit.KeptOut() {
		return hit
	}
	for hits := range v.hitsOf(bot) {
		if last := hits.Latest[0]; hits.URL != 0 && (last.Served() || last.KeptOut()) {
			hit = later(hit, last)
		}
	}
	return hit
}

var (
	logsUnusable = say("The access logs were not checked%s.", "未检查访问日志%s。")
	logsUnread   = lang.Counted("%d log line could not be read.", "%d log lines could not be read.", "%d 行日志无法解析。")
	logsPartial  = say("That is too many to tell which pages were not visited.", "数量过多，无法判断哪些网页未被访问。").
			Hint("--log-format describes the lines.", "可用 --log-format 描述日志格式。")
	logsStale    = say("The logs end on %s, so what the bots have done since was not checked.", "日志截止于 %s，此后爬虫的行为未被检查。")
	logsShort    = say("The logs cover less than a week, too little to tell which sitemap URLs these bots leave out: %s.", "日志覆盖的时间不足一周，无法判断以下爬虫遗漏了站点地图中的哪些网址：%s。")
	logsUnjudged = lang.Counted("%d hit was not checked against robots.txt, since no run has seen its host's live file.",
		"%d hits were not checked against robots.txt, since no run has seen their host's live file.", "%d 次请求未对照 robots.txt 检查，因为没有任何运行读取过其主机的线上文件。")
	logsClaimed = lang.Counted("%d hit only claims a bot's name, and may be an impostor's.",
		"%d hits only claim a bot's name, and may be impostors'.",
		"%d 次请求只是自称爬虫，可能来自冒充者。").
		Hint("--verify-bots or --bot-ranges checks that where the vendor allows it.", "厂商支持时，可用 --verify-bots 或 --bot-ranges 验证。")
	logsProxied = say("The addresses in the logs are a CDN's or a proxy's, so no bot could be verified, and requests that it answered itself are missing. Use its logs, or log X-Forwarded-For.",
		"日志中的 IP 地址都属于 CDN 或代理，因此无法验证任何爬虫，且由其直接响应的请求不在日志中。请改用 CDN 的日志，或记录 X-Forwarded-For。")
	logsOnly = lang.Counted("%d URL that only the logs name was not fetched.",
		"%d URLs that only the logs name were not fetched.", "%d 个只出现在日志中的网址未被抓取。").
		Hint("--view urls has the hits and the last status.", "请求次数和最近状态见 --view urls。")
	logsAbsent = say("The logs have no hit by these bots, so nothing was checked against them: %s.", "日志中没有以下爬虫的请求，因此未对它们做日志检查：%s。")
)

// uncheckedInLogs says what could not be checked against the logs.
func (v *view) uncheckedInLogs() []lang.Text {
	logs := v.logs
	if logs == nil {
		return nil
	}
	if !logs.Usable() {
		return []lang.Text{describeLogProblem(logs)}
	}
	var notes noteList
	var absent, tooShort site.BotSet
	claimed := 0
	for bot, bots := range v.loggedBots(v.All) {
		claimed += logs.Of(v.Run.Bots[bot]).Claimed
		if !v.came(bot) {
			absent = absent.Or(bots)
		}
	}
	for bot, bots := range v.visitingSearchBots {
		if _, isShort := v.unvisited(bot); isShort {
			tooShort = tooShort.Or(bots)
		}
	}
	notes.addCount(logsUnread, logs.Unread)
	notes.addIf(v.hasManyUnreadLines(), logsPartial)
	notes.addIf(logs.IsStaleAt(v.Run.Started), logsStale, day(logs.To.Time().UTC()))
	notes.addIf(!absent.IsEmpty(), logsAbsent, v.fewNames(absent))
	notes.addIf(!tooShort.IsEmpty(), logsShort, v.fewNames(tooShort))
	onlyLogged := 0
	for id := range v.IDs() {
		if v.isOnlyLogged(id) && !v.WasRequested(id) {
			onlyLogged++
		}
	}
	notes.addCount(logsOnly, onlyLogged)
	notes.addCount(logsUnjudged, logs.Unjudged)
	notes.addIf(logs.BehindProxy, logsProxied)
	notes.addIf(claimed > 0 && !logs.BehindProxy, logsClaimed, claimed)
	return notes
}

var (
	logsRead      = lang.Counted("The access logs have %d line, from %s.", "The access logs have %d lines, from %s.", "访问日志共 %d 行，时段为 %s。")
	logsLeftOut   = say("%s Not counted: %s.", "%s未计入：%s。")
	twoItems      = say("%s; %s", "%s；%s")
	forOtherHosts = lang.Counted("%d line for other hosts", "%d lines for other hosts", "%d 行属于其他主机")
	ownRequests   = lang.Counted("%d request of the audit's own", "%d requests of the audit's own", "%d 次审计自身的请求")
	repeatedHits  = lang.Counted("%d hit that two files share", "%d hits that two files share", "%d 次在多个文件中重复的请求")
	impostorHits  = lang.Counted("%d hit by an impostor", "%d hits by impostors", "%d 次冒充者的请求")
	logsOtherBots = say("Other bots in the logs: %s.", "日志中还有其他爬虫：%s。").Hint("--bot adds them.", "可用 --bot 加入。")
	logsCleared   = say("The server refuses the audit's requests in these bots' names, but the logs show that it serves the verified bots: %s.",
		"服务器拒绝了审计以下列爬虫名义发出的请求，但日志显示经过验证的真正爬虫可以正常访问：%s。")
)

// logConditions says what the logs held.
func (v *view) logConditions() (notes noteList) {
	logs := v.logs
	if !logs.Usable() {
		return nil
	}
	impostors, others := 0, slices.Clone(logs.Bots)
	for bot := range v.loggedBots(v.All) {
		sums := logs.Of(v.Run.Bots[bot])
		impostors += sums.Impostors
		others = slices.DeleteFunc(others, func(b site.LoggedBot) bool { return b.Name == sums.Name })
	}
	read := logsRead.With(logs.Lines, logPeriod.With(minute(logs.From.Time()), minute(logs.To.Time())))
	var leftOut noteList
	leftOut.addCount(forOtherHosts, logs.OtherHosts)
	leftOut.addCount(ownRequests, logs.Own)
	leftOut.addCount(repeatedHits, logs.Repeated)
	leftOut.addCount(impostorHits, impostors)
	if leftOut != nil {
		items := leftOut[0]
		for _, item := range leftOut[1:] {
			items = twoItems.With(items, item)
		}
		read = logsLeftOut.With(read, items)
	}
	notes = append(notes, read)
	const mostNamed = 8
	slices.SortStableFunc(others, func(a, b site.LoggedBot) int { return b.Claimed - a.Claimed })
	var names []string
	for _, other := range others[:min(len(others), mostNamed)] {
		if other.Claimed > 0 {
			names = append(names, fmt.Sprintf("%s (%d)", other.Name, other.Claimed))
		}
	}
	notes.addIf(names != nil, logsOtherBots, strings.Join(names, ", "))
	notes.addIf(!v.cleared.IsEmpty(), logsCleared, v.fewNames(v.cleared))
	return notes
}

var noteOnlyLogged = say("not checked: only the logs name this URL", "未检查：该网址只出现在日志中")

// describeLogProblem keeps the cause to the terminal, since it is in English and may name files and flags.
func describeLogProblem(logs *site.Logs) lang.Text {
	return logsUnusable.With(lang.HintOf(": "+logs.Problem, "："+logs.Problem))
}
