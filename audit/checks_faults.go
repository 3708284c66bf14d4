package audit

import (
	"strings"

	"botaudit/audit/check"
	"botaudit/internal/graph"
	"botaudit/site"
)

// linkChecks find where a bot cannot follow the site's links.
var linkChecks = []*Check{
	{
		Description: check.Description{
			ID: "broken-link", Severity: Warning,
			Title: say("Broken link", "链接已失效"),
			Why:   say("The site leads the bot to this URL, which answers with an error or not at all.", "网站把爬虫引向该网址，但它返回错误或没有响应。"),
			Fix:   say("Restore or redirect the page, or correct the links and sitemap entries that lead to it.", "请恢复或重定向该网页，或更正指向它的链接和站点地图条目。"),
		},
		sources: pageLinks, run: brokenLink,
	},
	{
		Description: check.Description{
			ID: "redirect-loop", Severity: Warning,
			Exception: "An error for a URL of --redirects.",
			Title:     say("Redirect loop", "重定向循环"),
			Why:       say("The redirects from this URL loop or run past ten hops, so the bot gives up (Redirect error).", "该网址的重定向形成循环或超过十次，爬虫会放弃（重定向错误）。"),
			Fix:       say("Redirect straight to the final page. A redirect that waits for a cookie loops for bots, which keep none.", "请直接重定向到最终网页。爬虫不保存 Cookie，依赖 Cookie 的重定向对它们而言就是循环。"),
		},
		needs: needsPage, sources: pageLinks, run: redirectLoop,
	},
	{
		Description: check.Description{
			ID: "redirect-chain", Severity: Warning,
			Title: say("Long redirect chain", "重定向链过长"),
			Why: say("It takes three or more redirects to get from this URL to a page, or two or more from an old URL of the redirect map. Each is another request, and bots give up on long chains.",
				"从该网址到最终网页需要三次或更多重定向（重定向对照表中的旧网址为两次或更多）。每次都是一个额外的请求，链条过长时爬虫会放弃。"),
			Fix: say("Redirect straight to the final URL, and link to that.", "请直接重定向到最终网址，并让链接指向它。"),
		},
		needs: needsPage, sources: pageLinks, run: redirectChain,
	},
	{
		Description: check.Description{
			ID: "charset-undeclared", Severity: Warning,
			Title: say("Links depend on an undeclared encoding", "链接依赖未声明的字符编码"),
			Why: say("The page declares no character encoding and has links with characters outside ASCII, so a bot has to guess where they lead. Those links were not checked for errors.",
				"该网页未声明字符编码，却含有带非 ASCII 字符的链接，爬虫只能猜测它们指向何处。未检查这些链接是否失效。"),
			Fix: say(`Declare the page's encoding in the Content-Type header or at the top of <head>, as in <meta charset="utf-8">.`,
				`请在 Content-Type 响应头或 <head> 开头声明网页的编码，例如 <meta charset="utf-8">。`),
		},
		needs: needsPage, run: charsetUndeclared,
	},
	{
		Description: check.Description{
			ID: "page-too-large", Severity: Warning,
			Title: say("Page is longer than the bot reads", "网页超出爬虫的读取上限"),
			Why:   say("The bot stops reading at its size limit. Links and tags past that point do not count.", "爬虫读到大小上限就会停止，之后的链接和标记都不起作用。"),
			Fix:   say("Split the page, or move inline scripts, styles and images into files.", "请拆分网页，或把内联的脚本、样式和图片移到单独的文件中。"),
		},
		needs: needsPage, run: pageTooLarge,
	},
}

var (
	brokenInList    = say("A given URL is, or redirects to, this one, which answers with an error or not at all.", "某个给定网址就是该网址或重定向到该网址，而它返回错误或没有响应。")
	fixBrokenInList = say("Restore or redirect the page, unless it is gone for good.", "请恢复或重定向该网页，除非它已永久删除。")
)

func brokenLink(p *pass) {
	explained, inMap := p.explainedFailures(), p.brokenByMap()
	isBroken := func(page *site.Properties) bool {
		return !page.Served() && !page.Refused() && !page.ServedElsewhere()
	}
	for id, answer := range p.visits(isBroken) {
		if !p.isEmailObfuscation(id) {
			bots := answer.Bots.And(p.readers(id)).Without(p.singledOut[id]).Without(explained[id]).Without(inMap[id])
			f := Finding{id: id, Evidence: describeAnswer(answer.Properties)}
			if p.Inspection {
				f.message, f.fix = brokenInList.With(), fixBrokenInList.With()
			}
			p.addFor(bots, f)
		}
	}
}

// explainedFailures returns the URLs that broken-link leaves out, because charset-undeclared or canonical-to-broken
// reports every link that leads a bot to them.
func (v *view) explainedFailures() botsByID {
	explained, brokenCanonicals, guessedRefreshes := botsByID{}, botsByID{}, botsByID{}
	for _, c := range v.faultyCanonicals() {
		if c.fault == toBroken {
			explained.add(c.end, c.bots)
			brokenCanonicals.add(c.id, c.bots)
		}
	}
	for id, answer := range v.visits(hasGuessedLinks) {
		for link := range v.Links(answer).All() {
			if !link.CharsetGuessed {
				continue
			}
			for end, bots := range v.destinations(link.To, v.Seeing(&answer, link)) {
				explained.add(end, bots)
				if link.Kind == site.Redirect {
					guessedRefreshes.add(id, bots)
				}
			}
		}
	}
	if len(explained) == 0 {
		return nil
	}
	named := v.otherReferences(brokenCanonicals)
	for id := range v.IDs() {
		for end, bots := range v.destinations(id, named.Get(id).Without(guessedRefreshes[id])) {
			if known, found := explained[end]; found {
				explained[end] = known.Without(bots)
			}
		}
	}
	return explained
}

// otherReferences returns the bots that the start, a sitemap or a link leads to each URL.
// It leaves out redirects, links in a guessed encoding, and the canonicals of the given pages.
func (v *view) otherReferences(pages botsByID) (named site.BotsByURL) {
	for _, id := range v.Starts() {
		named.Add(id, v.All)
	}
	for sitemap := range v.Sitemaps() {
		readers := v.SitemapReaders(sitemap)
		for link := range sitemap.Entries.All() {
			named.Add(link.To, readers)
		}
	}
	for id := range v.IDs() {
		for answer := range v.Answers(id, v.readers(id)) {
			stopped := v.StoppedByNofollow(answer)
			for link := range v.Links(answer).All() {
				switch following := v.Following(&answer, link, stopped); {
				case link.CharsetGuessed, link.Kind == site.Redirect:
				case link.Kind == site.Canonical:
					named.Add(link.To, following.Without(pages[id]))
				default:
					named.Add(link.To, following)
				}
			}
		}
	}
	return named
}

func hasGuessedLinks(page *site.Properties) bool { return page.CharsetUndeclared }

func charsetUndeclared(p *pass) {
	for id, answer := range p.visits(hasGuessedLinks) {
		for example, bots := range site.GroupBots(answer.Bots, func(bot int) string { return p.firstGuessedLink(answer, bot) }) {
			if example != "" {
				p.addFor(bots, Finding{id: id, Evidence: example})
			}
		}
	}
}

// firstGuessedLink returns the first URL, in alphabetical order, that depends on a page's encoding.
func (v *view) firstGuessedLink(answer graph.Answer, bot int) (first string) {
	for link := range v.Links(answer).All() {
		if link.CharsetGuessed && v.Seeing(&answer, link).Has(bot) && (first == "" || v.URL(link.To) < first) {
			first = v.URL(link.To)
		}
	}
	return first
}

// The numbers of redirects from which a chain is reported.
const longChain, longChainInMap = 3, 2

func redirectChain(p *pass) {
	p.redirectChains(func(start, end site.ID, bots site.BotSet) {
		if end == 0 {
			return
		}
		for bot := range bots.All() {
			if hops := p.hops(start, bot); len(hops) > longChain || len(hops) > longChainInMap && p.isOld(start) {
				p.addFor(site.BotAt(bot), Finding{id: start, via: hops, Evidence: p.describeHops(hops[1:])})
			}
		}
	})
}

func (v *view) describeHops(hops []site.ID) string {
	urls := make([]string, len(hops))
	for i, id := range hops {
		urls[i] = v.URL(id)
	}
	return strings.Join(urls, " → ")
}

func redirectLoop(p *pass) {
	p.redirectChains(func(start, end site.ID, bots site.BotSet) {
		if end == 0 {
			p.addFor(bots, Finding{id: start, Evidence: p.URL(p.redirect(start, bots.First())), Severity: p.severityForOld(start)})
		}
	})
}

func pageTooLarge(p *pass) {
	for id, answer := range p.visits(func(page *site.Properties) bool { return page.OverShortLimit }) {
		p.addFor(answer.Bots.And(p.Short), Finding{id: id, Evidence: "> 2 MiB"})
		if answer.OverLimit {
			p.addFor(answer.Bots.Without(p.Short), Finding{id: id, Evidence: "> 15 MiB"})
		}
	}
}
