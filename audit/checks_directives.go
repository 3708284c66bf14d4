package audit

import (
	"slices"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/audit/lint"
	"botaudit/internal/graph"
	"botaudit/internal/spell"
	"botaudit/metatags"
	"botaudit/site"
)

// directiveChecks read each page's own tags and headers.
var directiveChecks = []*Check{
	{
		Description: check.Description{
			ID: "conflicting-directives", Severity: Warning,
			Title: say("Directives disagree", "指令相互冲突"),
			Why:   say("The page's tags or headers disagree. The strictest wins, which may not be what was meant.", "网页的标记或响应头相互冲突。最严格的一条生效，这可能并非本意。"),
			Fix:   say("Keep the one that you mean and remove the other; a theme and a plugin often each add one.", "请保留符合本意的一条并删除另一条；主题和插件常常各添加一条。"),
		},
		needs: needsPage, run: conflictingDirectives,
	},
	{
		Description: check.Description{
			ID: "page-expired", Severity: Warning,
			Title: say("unavailable_after has passed", "unavailable_after 日期已过"),
			Why:   say("The page's unavailable_after date has passed, so it is dropped from results.", "网页的 unavailable_after 日期已过，它会从搜索结果中移除。"),
			Fix:   say("If the page should still be found, remove the directive or move its date.", "若该网页仍应被搜索到，请删除该指令或推迟日期。"),
		},
		needs: needsPage, run: remarksOn(pageExpired),
	},
	{
		Description: check.Description{
			ID: "directive-invalid", Severity: Warning,
			Title: say("Directive is not understood", "指令无法识别"),
			Why:   say("A misspelt name or value, curly quotes, or a bad number or date makes the bot ignore the directive.", "名称或取值拼写错误、使用了弯引号，或数字、日期无效，爬虫会忽略该指令。"),
			Fix:   say(`Write it as <meta name="robots" content="noindex, max-snippet:50">, with straight quotes and commas.`, `请写成 <meta name="robots" content="noindex, max-snippet:50"> 的形式，使用半角引号和逗号。`),
		},
		needs: needsPage, run: remarksOn(invalidDirectives),
	},
	{
		Description: check.Description{
			ID: "directive-obsolete", Severity: Notice,
			Title: say("Obsolete directive", "已废弃的指令"),
			Why:   say("No search engine acts on this directive any more.", "已没有搜索引擎处理该指令。"),
			Fix:   say("Remove it.", "请将其删除。"),
		},
		needs: needsPage, run: remarksOn(obsoleteDirectives),
	},
	{
		Description: check.Description{
			ID: "directive-misplaced", Severity: Notice,
			Title: say("Directive outside the head", "指令不在 head 中"),
			Why: say("The tag is in the body or in <noscript>. It is counted here, as Google counts tags in the body, but other bots may miss it.",
				"该标记位于 body 或 <noscript> 中。Google 会处理 body 中的标记，因此这里也计入，但其他爬虫可能看不到。"),
			Fix: say("Move it into <head>, above any element that belongs in the body: a <div> or <img> ends the head.", "请将其移入 <head>，并放在所有 body 元素之前：<div> 或 <img> 会使 head 提前结束。"),
		},
		needs: needsPage, run: remarksOn(misplacedDirectives),
	},
	{
		Description: check.Description{
			ID: "noindex-page", Severity: Notice,
			Title: say("noindex page", "带有 noindex 的网页"),
			Why:   say("The bot may fetch the page and sees its noindex (Excluded by 'noindex' tag). This is the right way to keep a page out.", "爬虫可以抓取该网页并看到 noindex（被“noindex”标记排除了）。这是阻止收录的正确做法。"),
			Fix:   say("Nothing, if the page is meant to stay out of results.", "若该网页本就不应被收录，则无需处理。"),
		},
		needs: needsPage, run: remarksOn(findDirective(metatags.Noindex)),
	},
	{
		Description: check.Description{
			ID: "nofollow-page", Severity: Notice,
			Title: say("nofollow page", "带有 nofollow 的网页"),
			Why:   say("The page asks the bot not to follow any of its links. Google takes that as a hint, so it keeps no linked page out of results.", "该网页要求爬虫不要跟踪其中的任何链接。Google 只把它当作提示，因此它不能阻止被链接的网页被收录。"),
			Fix:   say("Nothing, if that is meant. Otherwise remove the nofollow.", "若符合本意则无需处理，否则请移除 nofollow。"),
		},
		needs: needsPage, run: remarksOn(findDirective(metatags.Nofollow)),
	},
}

// pageTags is a page's directives as one bot has them.
type pageTags struct {
	metatags.Result
	all          []metatags.Tag // including those for other bots
	names        []string       // the meta names that the bot reads
	expired      bool
	saysNotFound bool
}

// maxRemarks keeps one broken template from making hundreds of findings a page.
const maxRemarks = 5

func hasTags(p *site.Properties) bool {
	return p.HasContent() && len(p.Tags)+len(p.LateTags)+len(p.RenderedTags) > 0
}

// remarksOn makes a check from a function of a page's tags, which is called once for all pages with the same tags.
func remarksOn(remark func(pageTags) []Finding) func(*pass) {
	return func(p *pass) {
		remarks := map[*site.Properties][]Finding{}
		for id, answer := range p.visits(hasTags) {
			found, known := remarks[answer.Properties]
			if !known {
				found = p.remarksFor(answer.Properties, remark)
				remarks[answer.Properties] = found
			}
			for _, f := range found {
				f.id = id
				p.addFor(f.Bots.And(answer.Bots), f)
			}
		}
	}
}

// remarksFor calls remark for each bot, and merges the findings that differ only in their bots.
func (p *pass) remarksFor(page *site.Properties, remark func(pageTags) []Finding) (merged []Finding) {
	directives := p.Directives(page)
	for bot, result := range directives.Effective {
		found := remark(pageTags{result, page.Tags, p.Run.Bots[bot].DirectiveNames(), directives.Expired.Has(bot), page.Appearance == site.SaysNotFound})
		var subjects []string
		for _, f := range found {
			if len(subjects) == maxRemarks || slices.Contains(subjects, f.subject) {
				continue
			}
			subjects = append(subjects, f.subject)
			f.Bots = site.BotAt(bot)
			at := slices.IndexFunc(merged, func(m Finding) bool { return m.saysTheSameAs(&f) })
			if at < 0 {
				at, merged = len(merged), append(merged, f)
			}
			merged[at].Bots = merged[at].Bots.Or(f.Bots)
		}
	}
	return merged
}

// findDirective makes a remark of each page that has a directive.
func findDirective(name string) func(pageTags) []Finding {
	return func(t pageTags) []Finding {
		if directive, found := t.Find(name); found {
			return []Finding{{Evidence: directive.Tag.String()}}
		}
		return nil
	}
}

func pageExpired(t pageTags) []Finding {
	if !t.expired {
		return nil
	}
	return findDirective(metatags.UnavailableAfter)(t)
}

var (
	directiveWins     = say("The page's tags or headers disagree, and %s wins.", "网页的标记或响应头相互冲突，最终生效的是 %s。")
	severalCanonicals = say("The page names more than one canonical, so search engines ignore them all.", "网页声明了多个不同的规范网址，搜索引擎会全部忽略。")
)

func conflictingDirectives(p *pass) {
	remarksOn(func(t pageTags) (found []Finding) {
		for _, conflict := range t.Conflicts {
			found = append(found, Finding{
				Evidence: strings.Join(slices.Compact([]string{conflict.Winner.Tag.String(), conflict.Loser.String()}), " "),
				message:  directiveWins.With(conflict.Winner.String()),
			})
		}
		return found
	})(p)
	for id, answer := range p.pointingPages() {
		for rivals, bots := range site.GroupBots(answer.Bots, func(bot int) string { return p.rivalCanonicals(answer, bot) }) {
			if rivals != "" {
				p.addFor(bots, Finding{id: id, Evidence: rivals, subject: "canonical", message: severalCanonicals.With()})
			}
		}
	}
}

// rivalCanonicals names two of a page's canonicals, if it has more than one.
func (v *view) rivalCanonicals(answer graph.Answer, bot int) string {
	if _, count := v.Target(answer, site.Canonical, bot); count < 2 {
		return ""
	}
	var urls []string
	for link := range v.Links(answer).All() {
		if link.Kind == site.Canonical && v.Seeing(&answer, link).Has(bot) {
			urls = append(urls, v.URL(link.To))
		}
	}
	slices.Sort(urls)
	return strings.Join(slices.Compact(urls)[:2], " ")
}

var (
	problemMessages = map[metatags.ProblemKind]*lang.Phrase{
		metatags.UnknownWord:    say("%q is not a directive, so the bot ignores it.", "%q 不是有效指令，爬虫会忽略它。"),
		metatags.BadValue:       say("%q has a value that the bot cannot read, so it is ignored.", "%q 的取值无法识别，会被忽略。"),
		metatags.LooseSeparator: say("%q is not set off by a comma. It is counted here, but a bot may ignore it.", "%q 前面缺少逗号。这里按有效处理，但爬虫可能会忽略它。"),
		metatags.ObsoleteWord:   say("No search engine acts on %q any more.", "已没有搜索引擎处理 %q。"),
	}
	writeInstead = say("Write %s in its place.", "请改写为 %s。")
	curlyQuotes  = say("Curly quotes are part of the value in HTML, so the tag does nothing.", "在 HTML 中，弯引号会被当作取值的一部分，因此该标记不起作用。")
	wrongName    = say("No bot reads a tag under this name or attribute, so it does nothing.", "没有爬虫会读取使用此名称或属性的标记，因此它不起作用。")
)

func problems(t pageTags, obsolete bool) (found []Finding) {
	for _, problem := range t.Problems {
		if (problem.Kind == metatags.ObsoleteWord) != obsolete {
			continue
		}
		f := Finding{Evidence: problem.Tag.String(), subject: problem.Word, message: problemMessages[problem.Kind].With(problem.Word)}
		if strings.ContainsAny(problem.Word, quoteMarks) {
			f.message = curlyQuotes.With()
		} else if problem.Meant != "" {
			f.fix = writeInstead.With(problem.Meant)
		}
		found = append(found, f)
	}
	return found
}

func obsoleteDirectives(t pageTags) []Finding { return problems(t, true) }

const quoteMarks = "“”‘’„″＂"

func invalidDirectives(t pageTags) []Finding {
	found := problems(t, false)
	for _, tag := range t.all {
		name := strings.Trim(tag.Name, quoteMarks)
		meant, near := spell.Meant(name, append([]string{metatags.Everyone}, t.names...))
		if name == "x-robots-tag" {
			meant, near = metatags.Everyone, true
		}
		if !near || tag.Addresses(t.names) || name != meant && lint.IsKnownAgent(name) {
			continue
		}
		corrected := metatags.Tag{Place: tag.Place, Name: meant, Content: strings.Trim(tag.Content, quoteMarks+",")}
		f := Finding{Evidence: tag.String(), subject: tag.Name, message: wrongName.With(), fix: writeInstead.With(corrected.String())}
		if name != tag.Name {
			f.message = curlyQuotes.With()
		}
		found = append(found, f)
	}
	return found
}

func misplacedDirectives(t pageTags) (found []Finding) {
	if t.saysNotFound {
		return nil // the page needs a 404, as soft-404 says
	}
	for _, tag := range t.all {
		if tag.Addresses(t.names) && (tag.Place == metatags.Body || tag.Place == metatags.Noscript) {
			found = append(found, Finding{Evidence: tag.String()})
		}
	}
	return found
}
