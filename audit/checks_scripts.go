package audit

import (
	"slices"
	"strings"

	"botaudit/audit/check"
	"botaudit/internal/graph"
	"botaudit/site"
)

// scriptChecks compare the raw page with the rendered one.
var scriptChecks = []*Check{
	{
		Description: check.Description{
			ID: "js-adds-noindex", Severity: Warning,
			Title: say("A script adds noindex", "脚本添加了 noindex"),
			Why:   say("The raw page can be indexed, but a script adds noindex. Bots that run JavaScript drop the page; the others do not.", "原始网页可编入索引，但脚本添加了 noindex。会执行 JavaScript 的爬虫不收录该网页，其他爬虫则不受影响。"),
			Fix:   say("If the noindex is meant, send it in the HTML or a header. If not, stop the script from adding it.", "若确实需要 noindex，请在 HTML 或响应头中提供；否则请阻止脚本添加它。"),
		},
		needs: needsPage | needsRendering,
		run:   scriptChangesNoindex(func(d *graph.Directives) site.BotSet { return d.ScriptAdded }),
	},
	{
		Description: check.Description{
			ID: "js-removes-noindex", Severity: Warning,
			Title: say("A script removes noindex", "脚本移除了 noindex"),
			Why:   say("A script removes the raw page's noindex, but Google may not render a noindex page, so the noindex stands.", "脚本移除了原始网页中的 noindex，但 Google 可能不会渲染带有 noindex 的网页，因此 noindex 仍然生效。"),
			Fix:   say("Leave the noindex out of the HTML of pages that should be indexed.", "应被收录的网页，请不要在其 HTML 中输出 noindex。"),
		},
		needs: needsPage | needsRendering,
		run:   scriptChangesNoindex(func(d *graph.Directives) site.BotSet { return d.ScriptRemoved }),
	},
	{
		Description: check.Description{
			ID: "js-changes-canonical", Severity: Warning,
			Title: say("A script changes the canonical", "脚本修改了规范网址"),
			Why:   say("The canonical in the rendered page is not the one in the raw HTML, so bots disagree about which URL to list.", "渲染后的规范网址与原始 HTML 中的不同，各爬虫对应收录哪个网址会有分歧。"),
			Fix:   say("Send the final canonical in the HTML, and leave it alone in scripts.", "请在 HTML 中直接提供最终的规范网址，不要用脚本修改。"),
		},
		needs: needsPage | needsRendering, run: scriptChangesCanonical,
	},
	{
		Description: check.Description{
			ID: "only-via-javascript", Severity: Warning,
			Title: say("Linked only by JavaScript", "只能通过 JavaScript 到达"),
			Why:   say("Every way to this page is a link that a script adds. Bots that run no JavaScript, as most AI crawlers, never find it.", "通往该网页的链接都由脚本生成。不执行 JavaScript 的爬虫（多数 AI 爬虫）永远找不到它。"),
			Fix:   say("Send the links in the HTML, or list the page in a sitemap.", "请在 HTML 中直接提供链接，或将该网页加入站点地图。"),
		},
		needs: needsRendering | needsAllLinks, sources: pageLinks, run: onlyViaScript,
	},
	{
		Description: check.Description{
			ID: "empty-after-rendering", Severity: Warning, Exception: "An error on the start page.",
			Title: say("Page stays empty after its scripts run", "脚本执行后网页仍然为空"),
			Why: say("After its scripts have run, this page has no content, or only a message such as \"Loading…\". The bot has nothing to index, and may take it for a soft 404.",
				"脚本执行完毕后，该网页没有内容，或只有“加载中…”之类的提示。爬虫没有可收录的内容，可能将其视为软 404。"),
			Fix: say("Send the content in the HTML, or find out why the scripts do not show it to a visitor who has no cookies and does not click or scroll.",
				"请在 HTML 中直接提供内容，或查明为何脚本不向没有 Cookie、也不点击或滚动的访客显示内容。"),
		},
		needs: needsPage | needsRendering, run: emptyAfterRendering,
	},
	{
		Description: check.Description{
			ID: "empty-without-javascript", Severity: Warning,
			Title: say("Page is empty without JavaScript", "不执行 JavaScript 时网页为空"),
			Why: say("The HTML of this page has next to no content besides its menus. Bots that run no JavaScript, as most AI crawlers, see nothing more.",
				"该网页的 HTML 除菜单外几乎没有内容。不执行 JavaScript 的爬虫（多数 AI 爬虫）看不到其他任何内容。"),
			Fix: say("Send the content in the HTML, by rendering it on the server or when the site is built.", "请在 HTML 中直接提供内容，可在服务器端或构建网站时渲染。"),
		},
		needs: needsPage, run: emptyWithoutScripts,
	},
	{
		Description: check.Description{
			ID: "resource-too-large", Severity: Warning,
			Title: say("A page's script or data is longer than the bot reads", "网页的脚本或数据超出爬虫的读取上限"),
			Why: say("The bot's size limit, which is 2 MB for Googlebot, holds for each file that a page loads. This page loads a longer one, and a script that is cut off usually does not run at all.",
				"爬虫的大小上限（Googlebot 为 2 MB）同样适用于网页加载的每个文件。该网页加载了超出上限的文件，而被截断的脚本通常完全无法执行。"),
			Fix: say("Split the file into smaller ones. The limit counts its size before compression.", "请把该文件拆分成较小的文件。上限按压缩前的大小计算。"),
		},
		needs: needsPage | needsRendering, run: resourceTooLarge,
	},
}

var (
	emptyByRule = say("This page stays empty for the bot, and robots.txt blocks a file that it asks for. The bot has nothing to index, and may take it for a soft 404.",
		"该网页对爬虫始终为空，而它请求的某个文件被 robots.txt 屏蔽。爬虫没有可收录的内容，可能将其视为软 404。")
	fixEmptyByRule = say("If the content comes from the blocked file, add an Allow rule for that file. Or send the content in the HTML.",
		"若内容来自被屏蔽的文件，请为该文件添加 Allow 规则；或在 HTML 中直接提供内容。")
)

// emptyFor returns those of an answer's bots that may list the page, but for which it has no content.
func (v *view) emptyFor(id site.ID, answer graph.Answer) (bots site.BotSet) {
	if answer.EmptyRaw {
		bots = answer.Bots.Without(v.Scripted)
	}
	if answer.EmptyRendered {
		bots = bots.Or(answer.Bots.And(answer.RenderedFor))
	}
	return bots.Where(func(bot int) bool {
		state := v.indexBy(id, answer, bot)
		return state == Indexable || state == Unknown && v.shells[id].Has(bot)
	})
}

func emptyWithoutScripts(p *pass) {
	for id, answer := range p.visits(func(page *site.Properties) bool { return page.EmptyRaw }) {
		p.addFor(p.emptyFor(id, answer).Without(p.Scripted), Finding{id: id})
	}
}

func emptyAfterRendering(p *pass) {
	for id, answer := range p.visits(func(page *site.Properties) bool { return page.EmptyRendered }) {
		bots, f := p.emptyFor(id, answer).And(p.Scripted), Finding{id: id}
		var blocked []string
		for link := range p.Links(answer).All() {
			if link.Kind == site.Asset && p.Blocked(link.To).Overlaps(bots) {
				blocked = append(blocked, p.URL(link.To))
			}
		}
		if p.LandedOn(id).Overlaps(bots) {
			f.Severity = Error
		}
		if blocked != nil {
			f.message, f.fix = emptyByRule.With(), fixEmptyByRule.With()
		}
		files := slices.Compact(slices.Sorted(slices.Values(append(blocked, answer.CutFiles...))))
		f.Evidence = strings.Join(files[:min(len(files), maxSources)], " ")
		p.addFor(bots, f)
	}
}

func resourceTooLarge(p *pass) {
	for id, answer := range p.visits(func(page *site.Properties) bool { return len(page.CutFiles) > 0 }) {
		p.addFor(answer.Bots.And(answer.RenderedFor), Finding{id: id, Evidence: strings.Join(answer.CutFiles, " ")})
	}
}

func isRendered(p *site.Properties) bool { return p.Rendered }

func scriptChangesNoindex(affected func(*graph.Directives) site.BotSet) func(*pass) {
	return func(p *pass) {
		for id, answer := range p.visits(isRendered) {
			p.addNoindex(answer.Bots.And(affected(p.Directives(answer.Properties))), id, Finding{id: id})
		}
	}
}

func scriptChangesCanonical(p *pass) {
	for id, answer := range p.visits(isRendered) {
		var removed, added []string
		for link := range p.Links(answer).All() {
			if link.Kind == site.Canonical && link.View == site.RawOnly {
				removed = append(removed, p.URL(link.To))
			} else if link.Kind == site.Canonical && link.View == site.RenderedOnly {
				added = append(added, p.URL(link.To))
			}
		}
		bots := answer.Bots.And(answer.RenderedFor)
		if bots.IsEmpty() {
			continue
		}
		// Adding a canonical to the page itself, where there was none, changes nothing.
		_, count := p.Target(answer, site.Canonical, bots.First())
		if removed != nil || added != nil && (added[0] != p.URL(id) || count > 1) {
			slices.Sort(removed)
			slices.Sort(added)
			p.addFor(bots, Finding{id: id, Evidence: strings.Join(slices.Concat(removed, []string{"→"}, added), " ")})
		}
	}
}

func onlyViaScript(p *pass) {
	if !p.Run.Settings.Render || !p.summary.Complete() {
		return
	}
	raw, seeds := p.NewReach(), slices.Clone(p.Starts())
	raw.WithoutScripts = true
	for _, id := range seeds {
		raw.Add(id, p.All)
	}
	for id := range p.IDs() {
		if !raw.Add(id, p.listed.Get(id)).IsEmpty() {
			seeds = append(seeds, id)
		}
	}
	raw.Spread(seeds, nil)
	for id, answer := range p.contentPages() {
		p.addFor(answer.Bots.And(p.readers(id)).And(p.Scripted).Without(raw.At(id)), Finding{id: id})
	}
}
