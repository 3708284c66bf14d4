package audit

import (
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/internal/weburl"
	"botaudit/site"
)

var trapChecks = []*Check{
	{
		Description: check.Description{
			ID: "crawl-trap", Severity: Warning,
			Title: say("Endless URL space", "无限网址空间"),
			Why: say("Links go on making new URLs here, as calendars, filters, session ids and relative links on a catch-all page do. The audit stopped at this one, and an unknown number lie behind it.",
				"这里的链接会不断产生新网址，常见于日历、筛选条件、会话 ID 或通配网页上的相对链接。审计在此停止，其后还有多少网址无从得知。"),
			Fix: say("End the sequence, answer 404 for URLs that do not exist, or disallow the pattern. If the pages are real, list them in a sitemap.",
				"请终止该序列，对不存在的网址返回 404，或在 robots.txt 中屏蔽此类网址。如果这些网页确实存在，请将其列入站点地图。"),
		},
		sources: pageLinks, run: crawlTrap,
	},
}

var (
	filtersMultiply = say("Links combine the filters %s into more and more URLs. The audit stopped following them, and an unknown number lie behind.",
		"链接把筛选条件 %s 组合成越来越多的网址。审计已停止跟踪，其后还有多少网址无从得知。")
	sessionsRepeat = say("Links give the same pages new session ids in %s. Each page was checked under one id.", "链接通过 %s 为相同的网页不断分配新的会话 ID。每个网页只按一个 ID 检查。")
	valuesNeverEnd = say("Links give the parameter %s new values without end. The audit stopped following them, and an unknown number of URLs lie behind.",
		"链接不断为参数 %s 生成新的取值，没有尽头。审计已停止跟踪，其后还有多少网址无从得知。")
	// No pattern tells page 2 from page 2,000, so the rule is named, but it is no edit for `fix` to make.
	endOrBlock = say("Stop linking past the last real page, and answer 404 there. This rule closes the space too, but it also blocks the real pages with that parameter, and hides what only they link to.\n%s",
		"请不要链接到最后一个真实网页之后，并对其后的网址返回 404。下面的规则也能关闭该空间，但会同时屏蔽带有该参数的真实网页，只有它们才链接到的网页也将无法被发现。\n%s")
	// A Disallow would hide every page whose links all carry an id.
	useCookies = say("Keep the session id in a cookie, and leave it out of links.", "请把会话 ID 保存在 Cookie 中，不要写入链接。")
)

func crawlTrap(p *pass) {
	for _, trap := range p.findTraps() {
		f := Finding{id: trap.example}
		names := strings.Join(trap.parameters, ", ")
		bare, name, hasID := weburl.CutSessionID(p.URL(f.id))
		switch {
		case hasID && name == names:
			f.URL, f.Evidence = bare, p.URL(f.id) // the id is another each night
			f.message, f.fix = sessionsRepeat.With(names), useCookies.With()
		case trap.isSeries:
			f.URL, f.subject = p.firstAddress(trap), names // a calendar is left at another date each night
			f.message, f.Evidence = valuesNeverEnd.With(names), p.URL(f.id)
			if rules := p.parameterRules(trap); rules != nil {
				f.Evidence, f.fix = strings.Join(rules, "  "), endOrBlock.With(strings.Join(rules, "\n"))
			}
		case names != "":
			f.message, f.Evidence = filtersMultiply.With(names), names
			if rules := p.closingRules(trap); rules != nil {
				f.Evidence, f.Edit = strings.Join(rules, "  "), p.blockEdit(trap, rules)
			}
		}
		p.addFor(trap.bots, f)
	}
}

var (
	trappedPages = lang.Counted("The crawl stopped at %d URL in an endless space. It and an unknown number of URLs behind it were not checked.",
		"The crawl stopped at %d URLs in endless spaces. They and an unknown number of URLs behind them were not checked.",
		"抓取在无限网址空间中的 %d 个网址处停止。这些网址及其后数量未知的网址均未被检查。")
	actionPages = lang.Counted("%d URL looks like an action, such as logging out or deleting, and was not requested: %s",
		"%d URLs look like actions, such as logging out or deleting, and were not requested: %s", "%d 个网址疑似操作类网址（如退出登录或删除），未被请求：%s")
)

const maxActionExamples = 5

// skippedByGuards says what the guards against endless spaces and actions kept the crawl from.
func (a *Audit) skippedByGuards() (notes []lang.Text) {
	if count := a.Coverage().unchecked[trapped]; count > 0 {
		notes = append(notes, trappedPages.With(count))
	}
	var actions []site.ID
	for id := range a.view.IDs() {
		if a.view.Skipped(id) == site.Action && !a.view.WasRequested(id) {
			actions = append(actions, id)
		}
	}
	if actions == nil {
		return notes
	}
	a.view.SortByURL(actions)
	var examples []string
	for _, id := range actions[:min(len(actions), maxActionExamples)] {
		examples = append(examples, weburl.Readable(a.URL(id)))
	}
	if len(actions) > maxActionExamples {
		examples = append(examples, "…")
	}
	return append(notes, actionPages.With(len(actions), strings.Join(examples, ", ")))
}
