package audit

import (
	"botaudit/audit/check"
	"botaudit/internal/graph"
	"botaudit/site"
)

// canonicalTargetChecks find the canonicals that cannot do what they are for.
var canonicalTargetChecks = []*Check{
	{
		Description: check.Description{
			ID: "canonical-to-home", Severity: Error,
			Title: say("Canonical points to the home page", "规范网址指向首页"),
			Why: say("Three or more pages with content of their own name the home page as their canonical, which asks search engines to list it in their place.",
				"三个或更多内容各不相同的网页把首页声明为规范网址，等于要求搜索引擎只收录首页而不收录它们。"),
			Fix: say("Make each page's canonical its own URL. The usual cause is a fixed canonical in a shared layout or theme.",
				"请让每个网页的规范网址指向自身。常见原因是公共布局或主题中写死了规范网址。"),
		},
		needs: needsPage | needsAllLinks, run: func(p *pass) { p.addCanonicals(toHome, Finding{}) },
	},
	{
		Description: check.Description{
			ID: "canonical-to-broken", Severity: Error,
			Title: say("Canonical points to a broken page", "规范网址指向失效的网页"),
			Why: say("The page names as its canonical a URL that is missing, fails or is a soft 404, so both can drop out of results.",
				"该网页声明的规范网址不存在、出错或是软 404，两者都可能从搜索结果中消失。"),
			Fix: say("Point the canonical at the page itself or at a working copy, or restore the target.", "请将规范网址指向网页自身或可正常访问的副本，或恢复目标网页。"),
		},
		needs: needsPage, run: func(p *pass) { p.addCanonicals(toBroken, Finding{}) },
	},
	{
		Description: check.Description{
			ID: "canonical-to-redirect", Severity: Warning,
			Exception: "An error if the redirect leads back to the page.",
			Title:     say("Canonical points to a redirect", "规范网址指向重定向"),
			Why: say("The canonical names a URL that redirects, so search engines may ignore it and choose a canonical themselves.",
				"规范网址会重定向，搜索引擎可能忽略它并自行选择规范网页。"),
			Fix: say("Point the canonical at the URL where the redirects end.", "请将规范网址指向重定向的最终网址。"),
		},
		needs: needsPage, run: canonicalToRedirect,
	},
	{
		Description: check.Description{
			ID: "canonical-chain", Severity: Warning,
			Exception: "An error if the canonicals form a loop.",
			Title:     say("Canonical points to a canonicalized page", "规范网址指向的网页另有规范网址"),
			Why: say("The canonical's target names yet another canonical, so search engines may ignore both.",
				"规范网址指向的网页又声明了另一个规范网址，搜索引擎可能将两者都忽略。"),
			Fix: say("Point the canonical straight at the page that should be listed.", "请将规范网址直接指向应被收录的网页。"),
		},
		needs: needsPage, run: canonicalChain,
	},
	{
		Description: check.Description{
			ID: "canonical-to-other-site", Severity: Warning,
			Exception: "An error on the start page.",
			Title:     say("Canonical points to another site", "规范网址指向其他网站"),
			Why: say("The page asks search engines to list a URL on another host in its place. That URL was not checked.",
				"该网页要求搜索引擎改为收录其他主机上的网址。该网址未被检查。"),
			Fix: say("If the host is a preview, staging or former one, correct the site's base URL. If the content is republished on purpose, there is nothing to do.",
				"若该主机是预览、预发布或旧域名，请更正网站的基础网址；若是有意转载，则无需处理。").
				Hint("If you are auditing a copy of that site, use --map-host.", "若正在审计该网站的副本，请使用 --map-host。"),
		},
		needs: needsPage, run: canonicalToOtherSite,
	},
	{
		Description: check.Description{
			ID: "canonical-ignored", Severity: Warning,
			Title: say("Canonical is ignored", "规范网址被忽略"),
			Why: say("Google ignores a canonical that is outside the head, or that has an hreflang, lang, media or type attribute. It is not counted here either.",
				"Google 会忽略不在 head 中，或带有 hreflang、lang、media、type 属性的规范网址。这里同样不计入。"),
			Fix: say("Put the canonical in <head>, with only rel and href.", "请将规范网址放在 <head> 中，且只保留 rel 和 href 属性。"),
		},
		needs: needsPage, run: canonicalIgnored,
	},
}

// addCanonicals adds a finding for each page whose canonical has a fault. The evidence is the URLs that it leads through.
func (p *pass) addCanonicals(fault canonicalFault, f Finding) {
	for _, c := range p.faultyCanonicals() {
		if c.fault == fault {
			p.addFor(c.bots, p.describeCanonical(c, f))
		}
	}
}

func (v *view) describeCanonical(c faultyCanonical, f Finding) Finding {
	shown := []site.ID{c.to}
	if c.end != c.to && c.end != 0 {
		shown = append(shown, c.end)
	}
	if c.fault == toCanonicalized || c.fault == toCanonicalLoop {
		shown = append(shown, c.next)
	}
	f.id, f.Evidence, f.via = c.id, v.describeHops(shown), v.hops(c.to, c.bots.First())
	return f
}

var (
	redirectsBack    = say("The canonical names a URL that redirects back to this page, so each of the two says that the other should be listed.", "规范网址又重定向回该网页，两个网址互相要求收录对方。")
	fixRedirectsBack = say("Write the canonical exactly as the page's own URL: compare the trailing slash, the scheme and www.", "请让规范网址与网页自身的网址完全一致：注意末尾斜杠、协议和 www。")
	canonicalLoop    = say("The canonicals from this page run in a loop, so none of the pages is named as the one to list.", "从该网页出发的规范网址形成循环，没有任何网页被指定为应收录的版本。")
	fixCanonicalLoop = say("Choose the page that should be listed, and make it the canonical of itself and of the others.", "请选定应被收录的网页，让它自身和其他网页的规范网址都指向它。")
)

func canonicalToRedirect(p *pass) {
	p.addCanonicals(toRedirect, Finding{})
	p.addCanonicals(toRedirectBack, Finding{Severity: Error, message: redirectsBack.With(), fix: fixRedirectsBack.With()})
}

func canonicalChain(p *pass) {
	p.addCanonicals(toCanonicalized, Finding{})
	p.addCanonicals(toCanonicalLoop, Finding{Severity: Error, message: canonicalLoop.With(), fix: fixCanonicalLoop.With()})
}

func canonicalToOtherSite(p *pass) {
	for _, c := range p.faultyCanonicals() {
		if c.fault == toOtherSite {
			f, starting := Finding{id: c.id, Evidence: p.URL(c.to)}, p.LandedOn(c.id)
			p.addFor(c.bots.Without(starting), f)
			f.Severity = Error
			p.addFor(c.bots.And(starting), f)
		}
	}
}

var (
	canonicalInBody    = say("The canonical is outside the head, where Google ignores it. It is not counted here either.", "规范网址不在 head 中，Google 会忽略它。这里同样不计入。")
	fixCanonicalInBody = say("Move it into <head>, above any element that belongs in the body: a <div> or <img> ends the head. If a framework streams it into the body, send it in a Link header or turn that off for bots.",
		"请将其移入 <head>，并放在所有 body 元素之前：<div> 或 <img> 会使 head 提前结束。若是框架以流式方式把它写入 body，请改用 Link 响应头，或对爬虫关闭该功能。")
	qualifiedCanonical    = say("Google ignores a canonical that has the attribute %s. It is not counted here either.", "Google 会忽略带有 %s 属性的规范网址。这里同样不计入。")
	fixQualifiedCanonical = say(`Remove the attribute. For a language or print version, use rel="alternate".`, `请移除该属性。语言版本或打印版本请使用 rel="alternate"。`)
)

func canonicalIgnored(p *pass) {
	hasIgnored := func(page *site.Properties) bool { return page.CanonicalInBody || page.CanonicalQualifier != "" }
	for id, answer := range p.visits(hasIgnored) {
		listable := answer.Bots.Without(p.Directives(answer.Properties).Excluded())
		for link, bots := range site.GroupBots(listable, func(bot int) site.Link { return p.ignoredCanonical(answer, bot) }) {
			f := Finding{id: id, Evidence: `<link rel="canonical">`}
			if link.To != 0 {
				f.Evidence = p.URL(link.To)
			}
			switch link.Kind {
			case site.BodyCanonical:
				f.message, f.fix = canonicalInBody.With(), fixCanonicalInBody.With()
			case site.QualifiedCanonical:
				f.message, f.fix = qualifiedCanonical.With(answer.CanonicalQualifier), fixQualifiedCanonical.With()
			default:
				continue
			}
			p.addFor(bots, f)
		}
	}
}

// ignoredCanonical returns the first of a page's ignored canonicals that does not merely repeat a valid one, or the zero link.
func (v *view) ignoredCanonical(answer graph.Answer, bot int) (first site.Link) {
	valid, _ := v.Target(answer, site.Canonical, bot)
	recorded := false
	for link := range v.Links(answer).All() {
		if !link.Kind.IsCanonical() || link.Kind == site.Canonical {
			continue
		}
		recorded = true
		if link.To != valid && v.Seeing(&answer, link).Has(bot) && (first.To == 0 || v.URL(link.To) < v.URL(first.To)) {
			first = link
		}
	}
	// Runs stored in format 1 have no link for a canonical in the body.
	if !recorded && valid == 0 && answer.CanonicalInBody {
		first.Kind = site.BodyCanonical
	}
	return first
}
