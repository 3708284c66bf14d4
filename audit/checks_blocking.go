package audit

import (
	"cmp"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/lint"
	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// blockingChecks find where a Disallow works against what the site wants.
var blockingChecks = []*Check{
	{
		Description: check.Description{
			ID: "noindex-behind-disallow", Severity: Error,
			Exception: "A warning where the rule guards an endless space, such as searches, filters or histories, and no sitemap or list names the URL. A notice for a URL that only the probe came to.",
			Title:     say("noindex behind disallow (never seen)", "noindex 被 robots.txt 屏蔽（爬虫永远看不到）"),
			Why: say(`The page carries a noindex, but robots.txt keeps the bot from fetching it, so the bot never sees it. The URL can appear in results as "Indexed, though blocked by robots.txt".`,
				"该网页带有 noindex，但 robots.txt 屏蔽了抓取，爬虫永远看不到它。该网址可能以“已编入索引，尽管遭到 robots.txt 屏蔽”的状态出现在搜索结果中。"),
			Fix: say("Keep the noindex, let the bot fetch the page, and wait for it to recrawl. If the rule guards an endless space, keep it, and open only the URLs that Search Console lists as indexed.",
				"请保留 noindex，允许爬虫抓取该网页，并等待它重新抓取。若这条规则挡住的是无限网址空间，请保留规则，只开放 Search Console 显示已编入索引的网址。"),
		},
		needs: needsHidden, sources: pageLinks, run: noindexBehindDisallow,
	},
	{
		Description: check.Description{
			ID: "blocked-but-linked", Severity: Warning,
			Exception: "A notice where the rule should stay: it guards an endless space, or is meant to keep that bot out.",
			Title:     say("Blocked but linked", "已被屏蔽但仍有链接指向"),
			Why: say(`Pages that the bot reads link to this blocked URL, so it can appear in results without content, as "Indexed, though blocked by robots.txt".`,
				"爬虫可读取的网页链接到这个被屏蔽的网址，因此它可能以没有内容的形式出现在搜索结果中（已编入索引，尽管遭到 robots.txt 屏蔽）。"),
			Fix: say("If the block only saves crawling, keep it. Open the URL if it should be found, or if it has a noindex for the bot to see.",
				"若屏蔽只为节省抓取量，请保留规则。若希望该网址被收录，或它带有需要让爬虫看到的 noindex，请将其开放。").
				Hint("Accept the finding in the configuration file if it is intended.", "若属有意为之，可在配置文件中接受此问题。"),
		},
		sources: followedAnchors, run: blockedButLinked,
	},
	{
		Description: check.Description{
			ID: "blocked-resource", Severity: Warning,
			Exception: "A notice for a feed, and for an image, which is judged as the bot that fetches images, such as Googlebot-Image for Googlebot. An og:image or twitter:image is a warning, for link-preview bots only.",
			Title:     say("Blocked script, style, image or feed", "脚本、样式表、图片或订阅源已被屏蔽"),
			Why: say("A page that the bot reads needs this blocked file, so the bot does not see the page as a visitor does.",
				"爬虫可读取的网页需要这个被屏蔽的文件，因此爬虫看到的网页与访客不同。"),
			Fix: say("Add an Allow rule for the file or its folder, in the same group.", "请在同一组中为该文件或其目录添加 Allow 规则。"),
		},
		sources: resourceLinks, run: blockedResource,
	},
}

var (
	seenBefore      = say("%s The noindex was last seen on %s; the page was not requested this time.", "%s 该 noindex 最后一次见于 %s；本次未请求该网页。")
	hiddenInEndless = say("The bot never sees this noindex, so the bare URL can appear in results. The rule also keeps the bot out of an endless space, such as searches, filters or histories, which matters more.",
		"爬虫看不到这条 noindex，因此该网址可能以没有内容的形式出现在搜索结果中。但这条规则同时使爬虫不会陷入搜索、筛选、历史记录之类的无限网址空间，这一点更重要。")
	hiddenUnknown = say("The bot never sees this noindex, but no page or sitemap that it reads names the URL. Only the probe came to it.",
		"爬虫看不到这条 noindex，但它读取的网页和站点地图都没有提到该网址。只有探测请求到达了这里。")
	keepUnknown = say("Nothing, unless Search Console lists the URL as indexed. Then let the bot fetch it, so that it sees the noindex.",
		"无需处理，除非 Search Console 显示该网址已编入索引。届时请允许爬虫抓取它，使其看到 noindex。").
		Hint("Name it with --urls, and the report says how to open it.", "用 --urls 列出它，报告会说明如何开放。")
)

func noindexBehindDisallow(p *pass) {
	for id := range p.IDsWith(hasTags) {
		if p.isEmailObfuscation(id) {
			continue
		}
		for answer := range p.Answers(id, p.Blocked(id)) {
			for tag, bots := range p.noindexTags(answer) {
				add := func(bots site.BotSet, f Finding) {
					f.id, f.Evidence = id, tag.String()
					if answer.Fetch.CarriedOver {
						f.message = seenBefore.With(cmp.Or(f.message, p.check.Why.With()), day(answer.Fetch.At.Time()))
					}
					p.addBlocked(bots, id, f)
				}
				exposed := bots.And(p.exposed(answer))
				endless := p.inEndlessSpace(id, exposed)
				add(exposed.Without(endless), Finding{})
				add(endless, Finding{Severity: Warning, message: hiddenInEndless.With()})
				add(bots.Without(exposed), Finding{Severity: Notice, message: hiddenUnknown.With(), fix: keepUnknown.With()})
			}
		}
	}
}

func blockedButLinked(p *pass) {
	for id := range p.pagesInScope() {
		bots := p.linked.Get(id).And(p.Blocked(id))
		if bots.IsEmpty() || p.isEmailObfuscation(id) {
			continue
		}
		intended := p.inEndlessSpace(id, bots).Or(p.blockedOnPurpose(p.URL(id), bots))
		p.addByRule(bots.Without(intended), id, Finding{id: id})
		p.addByRule(intended, id, Finding{id: id, Severity: Notice})
	}
}

// imageBots names the crawler that fetches images for a search bot.
var imageBots = map[string]string{"googlebot": "googlebot-image", "baiduspider": "baiduspider-image", "yandexbot": "yandeximages"}

var blockedImage = say("The crawler that fetches images (Googlebot-Image, for Google) may not fetch this one, so it cannot appear in image search.",
	"负责抓取图片的爬虫（如 Google 的 Googlebot-Image）不能抓取这张图片，因此它无法出现在图片搜索中。")

var (
	blockedPreview = say("A page names this file as its og:image or twitter:image, but the bot may not fetch it, so links to the page are shown without a picture.",
		"网页把该文件声明为 og:image 或 twitter:image，但爬虫不能抓取它，因此该网页的链接预览不会显示图片。")
	blockedFeed = say("A page names this feed, but the bot may not fetch it, so it does not learn of new pages from it.", "网页声明了该订阅源，但爬虫不能抓取它，因此无法通过它发现新网页。")
)

func blockedResource(p *pass) {
	for id, bots := range p.assets {
		if !p.isEmailObfuscation(id) {
			p.addBlocked(bots.And(p.displayed[id]), id, Finding{id: id})
		}
	}
	for id, bots := range p.previewImages {
		p.addBlocked(bots, id, Finding{id: id, message: blockedPreview.With(), subject: "preview"})
	}
	for id, bots := range p.feeds {
		// A feed that is also linked is reported as blocked-but-linked.
		p.addBlocked(bots.Without(p.linked.Get(id)), id, Finding{id: id, Severity: Notice, message: blockedFeed.With(), subject: "feed"})
	}
	blockedImages(p)
}

func blockedImages(p *pass) {
	message, policies := blockedImage.With(), map[*graph.Rules][]graph.Policy{}
	for id, bots := range p.images {
		url := p.URL(id)
		for _, rules := range p.Rules(url) {
			if policies[rules] == nil {
				policies[rules] = p.imagePolicies(rules)
			}
			for _, policy := range policies[rules] {
				if verdict := policy.Check(weburl.Path(url)); !verdict.Allowed {
					sharing := bots.And(policy.Bots).And(p.displayed[id]).Without(p.previewImages[id])
					p.addFor(sharing.Without(p.blockedOnPurpose(url, sharing)), Finding{id: id, Rule: verdict.Rule, Severity: Notice, message: message, subject: "image"})
				}
			}
		}
	}
}

func (p *pass) imagePolicies(rules *graph.Rules) (policies []graph.Policy) {
	for policy, bots := range site.GroupBots(rules.For, func(bot int) *robots.Policy {
		if imageBot, known := lint.KnownBot(imageBots[strings.ToLower(p.Run.Bots[bot].Token)]); known {
			return rules.File.For(imageBot)
		}
		return rules.File.For(p.Run.Bots[bot].Bot)
	}) {
		policies = append(policies, graph.Policy{Policy: policy, Bots: bots, From: rules})
	}
	return policies
}
