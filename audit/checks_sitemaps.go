package audit

import (
	"slices"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/site"
)

var sitemapChecks = []*Check{
	{
		Description: check.Description{
			ID: "blocked-in-sitemap", Severity: Error,
			Title: say("In a sitemap, but blocked", "在站点地图中，但已被屏蔽"),
			Why:   say("A sitemap asks for this URL to be listed, but the bot may not fetch it (Blocked by robots.txt).", "站点地图请求收录该网址，但爬虫不能抓取它（已被 robots.txt 屏蔽）。"),
			Fix:   say("Let the bot fetch the URL, or take it out of the sitemap.", "请允许爬虫抓取该网址，或从站点地图中移除该网址。"),
		},
		needs: needsSitemaps, sources: pageLinks, run: blockedInSitemap,
	},
	{
		Description: check.Description{
			ID: "noindex-in-sitemap", Severity: Error,
			Title: say("In a sitemap, but noindex", "在站点地图中，但带有 noindex"),
			Why:   say("A sitemap asks for this URL to be listed, but the page forbids it (Excluded by 'noindex' tag).", "站点地图请求收录该网址，但网页本身禁止收录（被“noindex”标记排除了）。"),
			Fix:   say("Remove the noindex, or take the URL out of the sitemap.", "请移除 noindex，或从站点地图中移除该网址。"),
		},
		needs: needsSitemaps | needsPage, run: noindexInSitemap,
	},
	{
		Description: check.Description{
			ID: "sitemap-invalid", Severity: Warning,
			Title: say("Sitemap is invalid or cannot be read", "站点地图无效或无法读取"),
			Why:   say("A sitemap is missing, blocked, malformed or past the protocol's limits, so search engines reject it or miss URLs in it.", "站点地图缺失、被屏蔽、格式有误或超出协议上限，搜索引擎会拒绝它或漏掉其中的网址。"),
			Fix: say("Serve it with status 200 as valid XML or text that robots.txt allows, with absolute URLs, at most 50,000 of them and 50 MB a file.",
				"请以 200 状态提供有效的 XML 或文本，确保 robots.txt 允许抓取，使用绝对网址，每个文件不超过 50,000 个网址和 50 MB。"),
		},
		needs: needsSitemaps, run: sitemapInvalid,
	},
	{
		Description: check.Description{
			ID: "redirect-in-sitemap", Severity: Warning,
			Title: say("In a sitemap, but redirects", "在站点地图中，但会重定向"),
			Why:   say("A sitemap asks for this URL to be listed, but it redirects (Page with redirect).", "站点地图请求收录该网址，但它会重定向（网页会自动重定向）。"),
			Fix:   say("List the URL where the redirects end in its place.", "请在站点地图中改为列出重定向的最终网址。"),
		},
		needs: needsSitemaps | needsPage, run: redirectInSitemap,
	},
	{
		Description: check.Description{
			ID: "canonicalized-in-sitemap", Severity: Warning,
			Title: say("In a sitemap, but canonicalized", "在站点地图中，但规范网址指向别处"),
			Why: say("A sitemap asks for this URL to be listed, but the page names another as its canonical (Alternate page with proper canonical tag).",
				"站点地图请求收录该网址，但网页把另一个网址声明为规范网址（备用网页，有适当的规范标记）。"),
			Fix: say("List the canonical URL in its place. If this page is the one to be listed, correct its canonical.", "请在站点地图中改为列出规范网址。若应收录的正是该网页，请更正其规范网址。"),
		},
		needs: needsSitemaps | needsPage, run: canonicalizedInSitemap,
	},
	{
		Description: check.Description{
			ID: "sitemap-foreign-url", Severity: Warning,
			Title: say("Sitemap lists another site", "站点地图列出了其他网站的网址"),
			Why:   say("A sitemap lists this URL on another host, which bots ignore unless that host vouches for the sitemap. It was not checked.", "站点地图列出了其他主机上的网址；除非该主机认可此站点地图，否则爬虫会忽略它。该网址未被检查。"),
			Fix: say("Correct the host, or list the URL in that site's own sitemap.", "请更正主机名，或将该网址放入其所属网站的站点地图。").
				Hint("If the host is yours, --allow-host checks it.", "若该主机属于您，可用 --allow-host 检查。"),
		},
		needs: needsSitemaps, run: sitemapForeignURL,
	},
}

func blockedInSitemap(p *pass) {
	for id := range p.pagesInScope() {
		p.addBlocked(p.listed.Get(id), id, Finding{id: id})
	}
}

func noindexInSitemap(p *pass) {
	for id, answer := range p.visits(hasTags) {
		p.addNoindex(answer.Bots.And(p.listed.Get(id)), id, Finding{id: id})
	}
}

func redirectInSitemap(p *pass) {
	p.redirectChains(func(start, end site.ID, bots site.BotSet) {
		if end == 0 || p.isMobileVersion(end, start) {
			return
		}
		// A target that is blocked is reported as redirect-to-blocked, and a refresh with a noindex as noindex-in-sitemap.
		listed := bots.And(p.listed.Get(start)).Without(p.Blocked(end))
		p.addFor(listed.Where(func(bot int) bool { return p.index(start, bot) == Redirected }), Finding{id: start, Evidence: p.URL(end)})
	})
}

func canonicalizedInSitemap(p *pass) {
	// Where the canonical itself is wrong, the advice to list its target would be wrong too.
	faulty := botsByID{}
	for _, c := range p.faultyCanonicals() {
		faulty.add(c.id, c.bots)
	}
	for id, answer := range p.pointingPages() {
		listed := answer.Bots.And(p.listed.Get(id)).Without(faulty[id])
		canonicalized := listed.Where(func(bot int) bool { return p.indexBy(id, answer, bot) == Canonicalized })
		for to, bots := range site.GroupBots(canonicalized, func(bot int) site.ID { return p.canonical(id, bot) }) {
			p.addFor(bots, Finding{id: id, Evidence: p.URL(to)})
		}
	}
}

var sitemapProblems = map[site.SitemapProblem]*lang.Phrase{
	site.SitemapUnreachable: say("The sitemap could not be fetched, so its URLs were not checked.", "无法获取站点地图，其中的网址未被检查。"),
	site.SitemapMissing:     say("The sitemap is not there.", "站点地图不存在。"),
	site.SitemapMalformed:   say("The sitemap is malformed; what follows the fault was not checked.", "站点地图格式有误；出错位置之后的内容未被检查。"),
	site.SitemapTooLarge:    say("The sitemap is over 50 MB; the rest was not checked.", "站点地图超过 50 MB；其余部分未被检查。"),
	site.SitemapTooManyURLs: say("The sitemap has over 50,000 URLs; the rest were not checked.", "站点地图超过 50,000 个网址；其余网址未被检查。"),
	site.SitemapNested:      say("This index is listed by another index, which Google does not follow.", "此索引文件被另一个索引文件引用，Google 不会跟踪这种嵌套。"),
	site.SitemapBadEntries:  say("The sitemap has entries that are not absolute URLs.", "站点地图中有些条目不是绝对网址。"),
	site.SitemapSkipped:     say("The sitemap is on a host outside this audit, or past its limit of files, and was not checked.", "站点地图位于本次审计范围之外的主机，或超出文件数量上限，未被检查。"),

	site.SitemapUnrecognized:     say("What is served here is not a sitemap.", "该网址返回的内容不是站点地图。"),
	site.SitemapNotWellFormed:    say("The sitemap is not well-formed XML, which Search Console rejects. Its URLs were checked all the same.", "站点地图不是格式良好的 XML，Search Console 会拒绝它。其中的网址仍已检查。"),
	site.SitemapWrongNamespace:   say("The sitemap's namespace is wrong or missing, which Search Console rejects. Its URLs were checked all the same.", "站点地图的命名空间有误或缺失，Search Console 会拒绝它。其中的网址仍已检查。"),
	site.SitemapUndeclaredPrefix: say("The sitemap uses a prefix that it does not declare, which Search Console rejects. Its URLs were checked all the same.", "站点地图使用了未声明的前缀，Search Console 会拒绝它。其中的网址仍已检查。"),
	site.SitemapMissingLoc:       say("An entry of the sitemap has no <loc>, which Search Console reports as an error. The other entries were checked.", "站点地图中有条目缺少 <loc>，Search Console 会报错。其余条目已检查。"),
	site.SitemapNoEntries:        say("The sitemap has no entries, which Search Console reports as an error.", "站点地图没有任何条目，Search Console 会报错。"),
	site.SitemapStrayText:        say("There is text before or after the sitemap's XML, which Search Console rejects. Its URLs were checked all the same.", "站点地图的 XML 之前或之后有多余的文本，Search Console 会拒绝它。其中的网址仍已检查。"),
}

// sitemapFixes holds the advice that is more exact than the check's.
var sitemapFixes = map[site.SitemapProblem]*lang.Phrase{
	site.SitemapNotWellFormed:    say("Correct the XML at that line. In a URL, write & as &amp;.", "请更正该行的 XML。网址中的 & 须写成 &amp;。"),
	site.SitemapWrongNamespace:   say(`Give the root element xmlns="http://www.sitemaps.org/schemas/sitemap/0.9", with http and not https.`, `请为根元素加上 xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"，注意是 http 而不是 https。`),
	site.SitemapUndeclaredPrefix: say("Declare the prefix with an xmlns: attribute on the root element.", "请在根元素上用 xmlns: 属性声明该前缀。"),
	site.SitemapMissingLoc:       say("Give each entry a <loc> with an absolute URL, or remove the entry.", "请为每个条目提供含绝对网址的 <loc>，或删除该条目。"),
	site.SitemapNoEntries:        say("List the site's pages in it, or stop serving and naming it.", "请在其中列出网站的网页，或不再提供和引用该文件。"),
	site.SitemapStrayText:        say("Remove that text. It often comes from a PHP warning, a plugin or the site's layout.", "请删除这些文本。它们通常来自 PHP 警告、插件或网站的布局模板。"),
}

var sitemapBlocked = say("robots.txt blocks the sitemap itself, so the bot does not read it.", "robots.txt 屏蔽了站点地图本身，爬虫不会读取它。")

// isWrongGuess reports whether /sitemap.xml was only tried in case it exists, and a bot finds no sitemap there.
func isWrongGuess(s site.Sitemap) bool {
	return s.Guessed && (s.Problem == site.SitemapMissing || s.Problem == site.SitemapUnrecognized || s.Problem == site.SitemapBlocked)
}

// isKnownToExist reports whether something names the sitemap, or one was found at its usual place.
func isKnownToExist(s site.Sitemap) bool {
	return !s.Guessed || !isWrongGuess(s) && s.Problem != site.SitemapUnreachable && s.Problem != site.SitemapSkipped
}

func sitemapInvalid(p *pass) {
	versions := map[string]int{}
	for sitemap := range p.Sitemaps() {
		if sitemap.Problem != site.SitemapBlocked {
			versions[sitemap.URL]++
		}
	}
	for sitemap := range p.Sitemaps() {
		if message := sitemapProblems[sitemap.Problem]; message != nil && isKnownToExist(sitemap) {
			f := Finding{URL: sitemap.URL, Evidence: sitemap.Detail, message: message.With()}
			if fix := sitemapFixes[sitemap.Problem]; fix != nil {
				f.fix = fix.With()
			}
			if versions[sitemap.URL] > 1 {
				f.Bots = sitemap.For
			}
			p.add(f)
		}
		// When the whole site is blocked, so is its sitemap, and site-blocked reports that.
		for bots, verdict := range p.Verdicts(sitemap.URL, sitemap.For.Without(p.BlockedAtStart())) {
			if !verdict.Allowed && !sitemap.Guessed {
				p.addFor(bots.Without(p.blockedOnPurpose(sitemap.URL, bots)), Finding{URL: sitemap.URL, Rule: verdict.Rule, message: sitemapBlocked.With()})
			}
		}
	}
}

func sitemapForeignURL(p *pass) {
	listers := map[site.ID]*Sources{}
	for sitemap := range p.Sitemaps() {
		rank := site.SourceRank(sitemap.URL)
		for link := range sitemap.Entries.All() {
			if id := link.To; link.Kind == site.Anchor && !p.InScope(p.URL(id)) {
				if listers[id] == nil {
					listers[id] = &Sources{}
					p.add(Finding{id: id, Sources: listers[id]})
				}
				if !slices.Contains(listers[id].Sample, sitemap.URL) { // bots may have got several versions of it
					listers[id].add(sitemap.URL, rank)
				}
			}
		}
	}
}

// isUnread reports whether a sitemap may list URLs that the crawl did not get from it.
func isUnread(s site.Sitemap) bool {
	switch s.Problem {
	case site.SitemapBlocked, site.SitemapUnreachable, site.SitemapMissing, site.SitemapMalformed,
		site.SitemapTooLarge, site.SitemapTooManyURLs, site.SitemapSkipped, site.SitemapUnrecognized:
		return !isWrongGuess(s)
	default:
		return false
	}
}

// hasUnreadSitemap leaves out the bots that are shut out of the whole site, since they are meant to read none.
func (v *view) hasUnreadSitemap() bool {
	for sitemap := range v.Sitemaps() {
		if isUnread(sitemap) && (sitemap.For == v.All || !sitemap.For.Without(v.BlockedAtStart()).IsEmpty()) {
			return true
		}
	}
	return false
}
