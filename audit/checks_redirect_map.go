package audit

import (
	"net/http"
	"slices"
	"strings"

	"botaudit/audit/check"
	"botaudit/site"
)

// redirectMapChecks compare each old URL of --redirects with its row. Chains, loops and blocked targets are left to the checks for all redirects.
var redirectMapChecks = []*Check{
	{
		Description: check.Description{
			ID: "redirect-missing", Severity: Error,
			Title: say("Old URL is not redirected", "旧网址没有重定向"),
			Why: say("The redirect map lists this URL, but it does not redirect. If it fails, its visitors, links and ranking are lost.",
				"重定向映射表列出了该网址，但它没有重定向。若它无法访问，其访客、外链和排名都会流失。"),
			Fix: say("Add a permanent redirect (301 or 308) to the new page. If the page was deleted on purpose, write 410 as its target in the map.",
				"请添加指向新网页的永久重定向（301 或 308）。若网页是有意删除的，请在映射表中把目标写为 410。"),
		},
		needs: needsMap | needsPage, run: mapFault(notRedirected),
	},
	{
		Description: check.Description{
			ID: "redirect-wrong-target", Severity: Error,
			Title: say("Redirect ends at the wrong URL", "重定向的终点与映射表不符"),
			Why:   say("This old URL does not end where the redirect map says that it must.", "该旧网址最终到达的位置与重定向映射表不符。"),
			Fix:   say("Correct the redirect, or the map if it is out of date. The scheme, host, last slash and query all count.", "请更正重定向；若映射表已过时，请更新映射表。协议、主机、末尾斜杠和查询参数都必须一致。"),
		},
		needs: needsMap | needsPage, run: mapFault(wrongTarget),
	},
	{
		Description: check.Description{
			ID: "redirect-to-broken", Severity: Error,
			Title: say("Redirect leads to a broken page", "重定向到失效的网页"),
			Why:   say("This old URL redirects to a page that is missing, failing or a soft 404.", "该旧网址重定向到的网页不存在、出错或属于软 404。"),
			Fix:   say("Publish the target page, or redirect to one that exists.", "请发布目标网页，或重定向到存在的网页。"),
		},
		needs: needsMap | needsPage, run: mapFault(targetBroken),
	},
	{
		Description: check.Description{
			ID: "redirect-to-noindex", Severity: Error,
			Title: say("Redirect leads to a noindex page", "重定向到带 noindex 的网页"),
			Why:   say("This old URL redirects to a page that tells the bot not to list it, so neither of the two stays in results.", "该旧网址重定向到的网页要求爬虫不要收录，因此两者都不会留在搜索结果中。"),
			Fix: say("Remove the noindex from the target, or redirect to an indexable page.", "请移除目标网页的 noindex，或重定向到可编入索引的网页。").
				Hint("On a staging site, declare its blanket noindex with --staging-noindex.", "若是预发布站点的全站 noindex，请用 --staging-noindex 声明。"),
		},
		needs: needsMap | needsPage, run: mapFault(targetNoindex),
	},
	{
		Description: check.Description{
			ID: "redirect-blocked", Severity: Error,
			Title: say("Old URL is blocked", "旧网址已被 robots.txt 屏蔽"),
			Why:   say("robots.txt keeps the bot from this old URL, so it never sees a redirect there.", "robots.txt 禁止爬虫抓取该旧网址，因此爬虫永远看不到其上的重定向。"),
			Fix:   say("Let the bot fetch the old URL.", "请解除对旧网址的屏蔽。"),
		},
		needs: needsMap, run: mapFault(oldBlocked),
	},
	{
		Description: check.Description{
			ID: "redirect-temporary", Severity: Warning,
			Title: say("Redirect is not permanent", "重定向不是永久性的"),
			Why: say("This old URL redirects with a 302, 303 or 307, or by a refresh or script, so an engine may keep the old URL in its results.",
				"该旧网址通过 302、303、307、页面刷新或脚本重定向，搜索引擎可能继续在结果中保留旧网址。"),
			Fix: say("Make the redirect a 301 or 308.", "请把重定向改为 301 或 308。"),
		},
		needs: needsMap | needsPage, run: mapFault(notPermanent),
	},
	{
		Description: check.Description{
			ID: "redirect-to-home", Severity: Warning,
			Title: say("Old page redirects to the home page", "旧网页重定向到首页"),
			Why: say("The map gives no target for this old page, and it lands on the home page. Google may treat that as a soft 404, which passes nothing on.",
				"映射表未给出该旧网页的目标，而它最终到达首页。Google 可能将其视为软 404，不会传递任何权重。"),
			Fix: say("Redirect to the page that replaces it, or answer 410 if there is none.", "请重定向到取代它的网页；若没有，请返回 410。"),
		},
		needs: needsMap | needsPage, run: mapFault(landsOnHome),
	},
	{
		Description: check.Description{
			ID: "redirect-to-canonicalized", Severity: Warning,
			Title: say("Redirect leads to a page with another canonical", "重定向到规范网址另有所指的网页"),
			Why:   say("This old URL redirects to a page that names another URL as its canonical, so an engine passes over the target.", "该旧网址重定向到的网页把另一个网址声明为规范网址，因此搜索引擎会跳过该目标网页。"),
			Fix:   say("Correct the target's canonical, or redirect straight to the URL that it names.", "请更正目标网页的规范网址，或直接重定向到它所声明的网址。"),
		},
		needs: needsMap | needsPage, run: mapFault(targetCanonicalized),
	},
}

// redirectFault is a way in which an old URL fails to do what its row of the map says.
type redirectFault uint8

// The faults, in the order in which they should be corrected.
const (
	oldBlocked redirectFault = iota
	notRedirected
	endless
	wrongTarget
	targetBroken
	targetBlocked
	targetNoindex
	landsOnHome
	targetCanonicalized
	notPermanent
	chained
)

// faultsOf lists the faults of a row for one bot, in that order. A page that was not checked has none.
func (v *view) faultsOf(entry site.ListEntry, r route, bot int) (faults []redirectFault) {
	add := func(fault redirectFault, applies bool) {
		if applies {
			faults = append(faults, fault)
		}
	}
	switch {
	case v.Blocked(entry.URL).Has(bot):
		// A site may well block an optional bot, so that counts only if the run has no other bots.
		add(oldBlocked, v.All.Without(v.optional).IsEmpty() || !v.optional.Has(bot))
	case r.end == 0:
		add(endless, true)
	case entry.Gone:
		add(wrongTarget, r.redirects() > 0 || !r.isUnchecked() && !isGone(r.answer))
	case r.redirects() == 0:
		add(notRedirected, r.state == Failing || v.soft404s[r.end].Has(bot) || mustMove(entry) && r.answer.HasContent())
	default:
		// If the last hop was not fetched, it may still redirect to the expected URL, unless that was an earlier hop.
		mayGoOn := r.isUnchecked() && !r.answer.HasContent() && !v.isOffLimits(v.URL(r.end)) && !slices.Contains(r.hops, entry.Expected)
		add(wrongTarget, entry.Expected != 0 && r.end != entry.Expected && !mayGoOn)
		add(targetBroken, r.state == Failing)
		add(targetBlocked, r.state == URLOnly)
		add(targetNoindex, r.state == Noindex)
		add(landsOnHome, entry.Expected == 0 && v.isHomePage(r.end, bot) && !v.isHomePage(entry.URL, bot))
		add(targetCanonicalized, r.state == Canonicalized && !isTrackedCopy(v.URL(r.end), v.URL(v.canonical(r.end, bot))))
		add(notPermanent, v.firstTemporary(r, bot) != nil)
		add(chained, r.redirects() >= longChainInMap)
	}
	return faults
}

func mustMove(entry site.ListEntry) bool { return entry.Expected != 0 && entry.Expected != entry.URL }

// isTrackedCopy reports whether a URL is its canonical with a query, as when a redirect passes the old one on.
func isTrackedCopy(url, canonical string) bool { return strings.HasPrefix(url, canonical+"?") }

// firstTemporary returns the answer of the first hop that is no 301 or 308, or nil.
func (v *view) firstTemporary(r route, bot int) *site.Properties {
	for _, id := range r.hops[:r.redirects()] {
		if answer, _ := v.AnswerFor(id, bot); answer.Status != http.StatusMovedPermanently && answer.Status != http.StatusPermanentRedirect {
			return answer.Properties
		}
	}
	return nil
}

// faultyRedirect is one fault of a row of the map, for one bot. It is small, since a map may have 100,000 rows.
type faultyRedirect struct {
	row   int32
	bot   uint8
	fault redirectFault
}

func (v *view) findFaultyRedirects() (faulty []faultyRedirect) {
	for row, entry := range v.List() {
		if !entry.Old || v.Excludes(v.URL(entry.URL)) {
			continue
		}
		for bot := range v.All.All() {
			for _, fault := range v.faultsOf(entry, v.routeOf(entry.URL, bot), bot) {
				faulty = append(faulty, faultyRedirect{int32(row), uint8(bot), fault})
			}
		}
	}
	return faulty
}

func mapFault(wanted redirectFault) func(*pass) {
	return func(p *pass) {
		for _, faulty := range p.faultyRedirects() {
			if faulty.fault != wanted {
				continue
			}
			entry, bot := p.List()[faulty.row], int(faulty.bot)
			r := p.routeOf(entry.URL, bot)
			f := Finding{id: entry.URL, via: r.hops, Evidence: p.describeFault(wanted, entry, r, bot)}
			if wanted == oldBlocked {
				p.addByRule(site.BotAt(bot), entry.URL, f)
			} else {
				p.addFor(site.BotAt(bot), f)
			}
		}
	}
}

func (v *view) describeFault(fault redirectFault, entry site.ListEntry, r route, bot int) string {
	end := "→ " + v.URL(r.end)
	if r.redirects() == 0 {
		end = describeAnswer(r.answer.Properties)
	}
	switch {
	case fault == oldBlocked:
		return ""
	case entry.Gone:
		return end + " ≠ " + httpStatus(http.StatusGone)
	case fault == wrongTarget, fault == notRedirected && mustMove(entry):
		return end + " ≠ " + v.URL(entry.Expected)
	case fault == targetBroken:
		return end + " " + describeAnswer(r.answer.Properties)
	case fault == targetCanonicalized:
		return end + " canonical: " + v.URL(v.canonical(r.end, bot))
	case fault == notPermanent:
		return describeAnswer(v.firstTemporary(r, bot)) + " " + end
	}
	return end
}

// brokenByMap returns the broken URLs that a finding about the map names already.
func (v *view) brokenByMap() botsByID {
	broken := botsByID{}
	for _, entry := range v.List() {
		if !entry.Old {
			continue
		}
		for end, bots := range v.destinations(entry.URL, v.All) {
			if v.withContent(end, bots).IsEmpty() {
				broken.add(end, bots.Without(v.linked.Get(end)).Without(v.listed.Get(end)))
			}
		}
	}
	return broken
}

// severityForOld returns Error for an old URL of the map. For any other it returns zero, which leaves the check's own severity.
func (v *view) severityForOld(id site.ID) Severity {
	if v.isOld(id) {
		return Error
	}
	return 0
}
