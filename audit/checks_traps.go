package audit

import (
	"cmp"
	"slices"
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
		case names != "":
			f.message, f.Evidence = filtersMultiply.With(names), names
			if rules := p.closingRules(trap); rules != nil {
				f.Evidence = "Disallow: " + strings.Join(rules, "  Disallow: ")
				f.Edit = p.blockEdit(trap, rules)
			}
		}
		p.addFor(trap.bots, f)
	}
}

// endlessSpace is the URLs at which the crawl stopped in one trap.
type endlessSpace struct {
	urls       []site.ID
	example    site.ID
	bots       site.BotSet
	parameters []string // that multiply, if that is the cause
}

// stoppedAt returns the bots that a trap guard kept from a URL.
func (v *view) stoppedAt(id site.ID) site.BotSet {
	if v.Skipped(id) != site.Trapped {
		return site.BotSet{}
	}
	return v.readers(id).Without(v.Requested(id)).Without(v.Blocked(id))
}

// findTraps groups the stopped URLs: by the parameters that the crawler named, or else by their form and the pages that link to them.
func (v *view) findTraps() (traps []*endlessSpace) {
	byKey, keys := map[string]*endlessSpace{}, map[site.ID]string{}
	var stopped []site.ID
	for id := range v.IDs() {
		if !v.stoppedAt(id).IsEmpty() {
			stopped = append(stopped, id)
		}
	}
	recorded, parameters := v.trapParameters(), map[site.ID][]string{}
	for _, id := range stopped {
		if names := parametersOf(v.URL(id), recorded); names != nil {
			parameters[id] = names
		} else {
			keys[id] = formOf(v.URL(id))
		}
	}
	joined := v.joinBySource(keys)
	for _, id := range stopped {
		key := cmp.Or(strings.Join(parameters[id], "&"), joined.root(keys[id]))
		trap := byKey[key]
		if trap == nil {
			trap = &endlessSpace{example: id, parameters: parameters[id]}
			byKey[key], traps = trap, append(traps, trap)
		}
		trap.urls, trap.bots = append(trap.urls, id), trap.bots.Or(v.stoppedAt(id))
		if url, best := v.URL(id), v.URL(trap.example); len(url) < len(best) || len(url) == len(best) && url < best {
			trap.example = id
		}
	}
	return traps
}

// trapParameters returns each recorded trap's parameters. Traps that share one are the same trap, as different bots met it.
func (v *view) trapParameters() (sets [][]string) {
	for _, trap := range v.Traps() {
		names := slices.Clone(trap.Parameters)
		var others [][]string
		for _, set := range sets {
			if slices.ContainsFunc(set, func(name string) bool { return slices.Contains(trap.Parameters, name) }) {
				names = append(names, set...)
			} else {
				others = append(others, set)
			}
		}
		slices.Sort(names)
		sets = append(others, slices.Compact(names))
	}
	slices.SortFunc(sets, slices.Compare)
	return sets
}

func parametersOf(url string, sets [][]string) (best []string) {
	_, session, _ := weburl.CutSessionID(url)
	most := 0
	for _, names := range sets {
		if slices.Equal(names, []string{session}) {
			return names
		}
		_, facets := weburl.Facets(url, names)
		if choices := weburl.Choices(facets, names); choices > most {
			best, most = names, choices
		}
	}
	return best
}

// formOf is the same for URLs that differ only in their query, their numbers, or what follows a folder that repeats.
func formOf(url string) string {
	if _, name, found := weburl.CutSessionID(url); found {
		return weburl.Origin(url) + ";" + name
	}
	path, _, _ := strings.Cut(weburl.Shape(url), "?")
	folders := strings.Split(path, "/")
	for i, name := range folders {
		if name != "" && name != "*" && slices.Contains(folders[i+1:], name) {
			return strings.Join(folders[:i+1], "/")
		}
	}
	return path
}

// joinedKeys leads from a key to another of the same group.
type joinedKeys map[string]string

func (j joinedKeys) root(key string) string {
	for j[key] != "" {
		key = j[key]
	}
	return key
}

// joinBySource joins the keys of URLs that one page links to, or pages with the same body.
func (v *view) joinBySource(keys map[site.ID]string) joinedKeys {
	joined, byBody := joinedKeys{}, map[uint32]string{}
	if len(keys) < 2 {
		return joined
	}
	for from := range v.IDs() {
		for answer := range v.Answers(from, v.All) {
			body := v.Response(answer).Checksum
			for link := range v.Links(answer).All() {
				if keys[link.To] == "" || body == 0 {
					continue
				}
				key := joined.root(keys[link.To])
				byBody[body] = joined.root(cmp.Or(byBody[body], key))
				if key != byBody[body] {
					joined[key] = byBody[body]
				}
			}
		}
	}
	return joined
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
