package audit

import (
	"cmp"
	"slices"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// intentChecks hold the site to what its owner has declared.
var intentChecks = []*Check{
	{
		Description: check.Description{
			ID: "must-index-violated", Severity: Error,
			Title: say("Must be indexable, but is not", "应可编入索引，但实际不能"),
			Why: say("This URL must be in search, but the bot cannot list it.", "该网址必须被收录，但爬虫无法收录它。").
				Hint("--must-index covers it.", "--must-index 包含该网址。"),
			Fix: say("Remove what closes it, or narrow the pattern.", "请消除阻止收录的原因，或缩小匹配范围。").
				Hint("`botaudit explain URL` shows the cause.", "`botaudit explain URL` 可查看原因。"),
		},
		run: mustIndexViolated,
	},
	{
		Description: check.Description{
			ID: "must-not-index-violated", Severity: Error,
			Title: say("Must stay out of results, but can appear", "不应被收录，但可能出现在搜索结果中"),
			Why: say("This URL must stay out of search, but it can appear in results. A Disallow does not prevent that.", "该网址不应被收录，但它可能出现在搜索结果中。Disallow 并不能阻止收录。").
				Hint("--must-not-index covers it.", "--must-not-index 包含该网址。"),
			Fix: say("Give it a noindex that the bot may fetch, put it behind a login, or remove it.", "请添加爬虫可抓取到的 noindex，或加上登录限制，或删除该网页。"),
		},
		run: mustNotIndexViolated,
	},
	{
		Description: check.Description{
			ID: "expectation-unmatched", Severity: Error,
			Title: say("Expectation matches no URL", "声明的模式未匹配任何网址"),
			Why: say("A pattern for pages that must or must not be in search matches no URL that the crawl found, so it checked nothing.", "用于指定必须收录或不应收录网页的模式没有匹配到任何已发现的网址，因此什么也没有检查。").
				Hint("It is from --must-index or --must-not-index.", "该模式来自 --must-index 或 --must-not-index。"),
			Fix: say("Correct the pattern, or link to the pages.", "请更正该模式，或为这些网页添加链接。").
				Hint("--urls names pages that nothing links to.", "没有链接指向的网页可用 --urls 列出。"),
		},
		run: expectationUnmatched,
	},
	{
		Description: check.Description{
			ID: "remove-at-launch", Severity: Warning,
			Title: say("Staging's noindex must go at launch", "上线时须移除预发布站点的 noindex"),
			Why:   say("Staging puts this noindex on every page. The audit sets it aside; in production it would close the whole site.", "预发布站点在每个网页上都加了这条 noindex。审计已将其排除；若带到正式环境，整个网站都不会被收录。"),
			Fix: say("Remove it at launch, and audit the live site to make sure.", "请在上线时移除，并审计正式网站加以确认。").
				Hint("Leave out --staging-noindex then.", "届时请去掉 --staging-noindex。"),
		},
		needs: needsPage, run: removeAtLaunch,
	},
	{
		Description: check.Description{
			ID: "staging-url-leaked", Severity: Warning,
			Title: say("Hard-coded staging or localhost URL", "写死的预发布或 localhost 网址"),
			Why:   say("A page, sitemap or robots.txt names this staging or localhost URL, and will still do so after launch.", "网页、站点地图或 robots.txt 中写有这个预发布或 localhost 网址，上线后依然如此。"),
			Fix:   say("Use the live host or a relative URL.", "请改用正式域名或相对网址。"),
		},
		sources: leakLinks, run: stagingURLLeaked,
	},
}

var (
	intentState     = say("%s Its state: %s.", "%s 当前状态：%s。")
	intentUnchecked = say("A declared pattern covers this URL, but it was not checked, so the expectation is not known to hold.", "声明的模式包含该网址，但它未被检查，无法确认是否符合预期。")
	fixUnchecked    = say("Let the audit fetch it, or narrow the pattern.", "请让审计能够抓取它，或缩小匹配范围。").
			Hint("`botaudit explain URL` says why it was not checked.", "`botaudit explain URL` 可查看未检查的原因。")
)

// holdToIntent reports the pages that match a pattern but fail its test, for the bots that put pages in search results.
// A page that was not checked fails.
func (p *pass) holdToIntent(patterns weburl.Patterns, satisfies func(id site.ID, bot int) bool) {
	if len(patterns) == 0 {
		return
	}
	listing := cmp.Or(p.All.Without(p.optional), p.All)
	for id := range p.pagesInScope() {
		at := slices.IndexFunc(patterns, func(pattern weburl.Pattern) bool { return pattern.Match(p.URL(id)) })
		if at < 0 {
			continue
		}
		// A page that only the previous run knew, and that is gone, is no longer the site's.
		gone := p.rechecked.Get(id).Without(p.reach.At(id))
		gone = gone.Without(p.BotsWhose(id, gone, func(a graph.Answer) bool { return a.HasContent() }))
		concerned := p.known.Get(id).Or(p.keptOut).And(listing).Without(gone)
		failing := concerned.Where(func(bot int) bool { return !satisfies(id, bot) })
		for state, sharing := range site.GroupBots(failing, func(bot int) IndexState { return p.index(id, bot) }) {
			f := Finding{id: id, Evidence: state.String() + " [" + patterns[at].Text + "]", message: intentState.With(p.check.Why.With(), state.Label().With())}
			if state == Unknown {
				f.message, f.fix = intentUnchecked.With(), fixUnchecked.With()
			}
			if state == URLOnly {
				p.addByRule(sharing, id, f)
			} else {
				p.addFor(sharing, f)
			}
		}
	}
}

func mustIndexViolated(p *pass) {
	p.holdToIntent(p.mustIndex, func(id site.ID, bot int) bool {
		// A redirect or duplicate is fine if the page that stands for it is indexable and wanted too.
		end := p.destination(id, bot)
		if p.index(end, bot) == Canonicalized {
			end = p.destination(p.canonical(end, bot), bot)
		}
		return p.index(end, bot) == Indexable && (p.mustIndex.Match(p.URL(end)) || end == p.startPageOf(bot) && id == p.Starts()[0])
	})
}

func mustNotIndexViolated(p *pass) {
	p.holdToIntent(p.mustNotIndex, func(id site.ID, bot int) bool {
		state := p.index(id, bot)
		answer, found := p.AnswerFor(id, bot)
		return state == Noindex || state == Redirected || found && (state == Failing && answer.Answered() || state == Unknown && answer.NeedsLogin())
	})
}

func expectationUnmatched(p *pass) {
	if !p.summary.UsableAsBaseline() {
		return // the crawl found too little to say
	}
	for _, pattern := range slices.Concat(p.mustIndex, p.mustNotIndex) {
		matched := false
		for id := range p.pagesInScope() {
			if pattern.Match(p.URL(id)) {
				matched = true
				break
			}
		}
		if !matched {
			p.add(Finding{URL: p.Run.Settings.Start, Evidence: "[" + pattern.Text + "]", subject: pattern.Text})
		}
	}
}

func removeAtLaunch(p *pass) {
	written := func(bot int) string {
		var tags []string
		for _, tag := range p.Blankets(bot) {
			tags = append(tags, tag.String())
		}
		return strings.Join(tags, " ")
	}
	for _, landing := range p.Landings() {
		for blankets, bots := range site.GroupBots(landing.Bots, written) {
			if blankets != "" {
				p.add(Finding{id: landing.URL, Evidence: blankets, Bots: p.unlessAll(bots)})
			}
		}
	}
}

var (
	wrongAddress = lang.Counted("The site takes %[2]s for its own address, and names %[1]d URL there. It will still do so after launch, unless that setting changes.",
		"The site takes %[2]s for its own address, and names %[1]d URLs there. It will still do so after launch, unless that setting changes.",
		"网站把 %[2]s 当作自己的地址，共有 %[1]d 个网址指向那里。若不修改这项设置，上线后依然如此。")
	fixAddress = say("Set the site's address to the live one at launch, and audit again for URLs that are written out in its content.",
		"请在上线时把网站地址改为正式地址，然后重新审计，找出内容中写死的网址。")
)

const addressSubject = "site address"

// wrongAddresses finds the staging origins that are set as the site's own address, and returns their leaked URLs in alphabetical order.
// The sign is many URLs on one origin, several of them on the start page or in a sitemap. A few pasted into articles do not count.
func (v *view) wrongAddresses() map[string][]site.ID {
	const many, several = 10, 3
	byOrigin, prominent := map[string][]site.ID{}, map[string]int{}
	for id := range v.leaks {
		origin := weburl.Origin(v.URL(id))
		byOrigin[origin] = append(byOrigin[origin], id)
	}
	count := func(links site.Links) {
		here := map[string]int{}
		for link := range links.All() {
			if link.Kind == site.Leak {
				origin := weburl.Origin(v.URL(link.To))
				here[origin]++
				prominent[origin] = max(prominent[origin], here[origin])
			}
		}
	}
	if len(byOrigin) == 0 {
		return nil
	}
	for sitemap := range v.Sitemaps() {
		count(sitemap.Entries)
	}
	for _, landing := range v.Landings() {
		for answer := range v.Answers(landing.URL, landing.Bots) {
			count(v.Links(answer))
		}
	}
	for origin, ids := range byOrigin {
		if len(ids) < many || prominent[origin] < several {
			delete(byOrigin, origin)
		} else {
			v.SortByURL(ids)
		}
	}
	return byOrigin
}

func stagingURLLeaked(p *pass) {
	wrong := p.wrongAddresses()
	for origin, ids := range wrong {
		var bots site.BotSet
		for _, id := range ids {
			bots = bots.Or(p.leaks[id])
		}
		p.addFor(bots, Finding{id: ids[0], subject: addressSubject, message: wrongAddress.With(len(ids), origin), fix: fixAddress.With()})
	}
	for id, bots := range p.leaks {
		if wrong[weburl.Origin(p.URL(id))] == nil {
			p.addFor(bots, Finding{id: id})
		}
	}
	for _, file := range p.files {
		for line := range p.lintFile(file).Lines() {
			if url, ok := weburl.Normalize(line.Value); line.Field == robots.Sitemap && ok && p.IsLeak(url) && wrong[weburl.Origin(url)] == nil {
				p.add(Finding{URL: url, Rule: line, Sources: &Sources{Count: 1, Sample: []string{file.Location}}})
			}
		}
	}
}
