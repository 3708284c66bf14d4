package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/internal/graph"
	"botaudit/internal/packed"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// contentChecks are about pages that engines leave out for their text.
var contentChecks = []*Check{
	{
		Description: check.Description{
			ID: "soft-404", Severity: Warning,
			Title: say("Missing page that answers 200", "不存在的网页返回 200"),
			Why: say("This URL answers with success, but its page is empty, says that it is not found, or is the one that a made-up URL gets. Engines do not index it (Soft 404).",
				"该网址返回成功状态，但网页为空、声称未找到，或与虚构网址得到的网页相同。搜索引擎不会收录它（软 404）。"),
			Fix: say("If the page is gone, answer 404 or 410 and correct the links to it. If it should exist, restore its content.",
				"若网页已不存在，请返回 404 或 410 并更正指向它的链接；若网页应当存在，请恢复其内容。"),
		},
		needs: needsPage, sources: pageLinks, run: soft404,
	},
	{
		Description: check.Description{
			ID: "duplicate-without-canonical", Severity: Notice,
			Title: say("Duplicates with no canonical", "重复网页未指定规范网址"),
			Why: say("These URLs have the same title, text and images, and name no canonical. An engine indexes one of its own choice (Duplicate without user-selected canonical).",
				"这些网址的标题、正文和图片完全相同，且均未指定规范网址。搜索引擎会自行选择其中一个收录（重复网页，用户未选定规范网页）。"),
			Fix: say("Name the preferred URL as the canonical on each, or redirect the others to it.", "请在每个网页上把首选网址指定为规范网址，或将其余网址重定向到它。"),
		},
		needs: needsPage | needsAllLinks, run: duplicateWithoutCanonical,
	},
}

var (
	soft404Empty = say("This URL answers with success, but its page is empty. Engines do not index it (Soft 404).", "该网址返回成功状态，但网页为空。搜索引擎不会收录它（软 404）。")
	soft404Says  = say("This URL answers with success, but its page says that it is not found. Engines do not index it (Soft 404).", "该网址返回成功状态，但网页声称未找到。搜索引擎不会收录它（软 404）。")
	soft404Like  = say("This URL gets the same page as a URL that was made up, so it has no page of its own. Engines do not index it (Soft 404).", "该网址得到的网页与虚构网址相同，说明它没有自己的内容。搜索引擎不会收录它（软 404）。")

	soft404Messages = map[site.Appearance]*lang.Phrase{site.Empty: soft404Empty, site.SaysNotFound: soft404Says}
)

func (v *view) findSoft404s() {
	for id, answer := range v.contentPages() {
		if v.isSoft404(id, answer) {
			v.soft404s.add(id, answer.Bots)
		}
	}
}

func (v *view) isSoft404(id site.ID, answer graph.Answer) bool {
	bot := answer.Bots.First()
	switch {
	case v.redirect(id, bot) != 0, answer.Appearance == site.AsksForPassword:
		return false
	case answer.Appearance == site.SaysNotFound, answer.Appearance == site.Empty:
		return true
	case !v.survey.ReadsAsMissing(answer):
		return false
	}
	// Some sites answer any URL with the home page. That is no soft 404 at the home page's own URLs,
	// nor at a URL where the page names a canonical.
	url, start := graph.PlainURL(v.URL(id)), v.startPageOf(bot)
	if url == graph.PlainURL(v.URL(start)) || url == weburl.Origin(v.URL(id)) {
		return false
	}
	home, found := v.AnswerFor(start, bot)
	return !found || !v.survey.ReadsAsMissing(home) || v.canonical(id, bot) == 0
}

func soft404(p *pass) {
	for id, bots := range p.soft404s {
		for answer := range p.Answers(id, bots.And(p.readers(id))) {
			message := cmp.Or(soft404Messages[answer.Appearance], soft404Like)
			p.addFor(answer.Bots, Finding{id: id, Evidence: httpStatus(answer.Status), message: message.With()})
		}
	}
}

// pageCopy is one page's content, as some bots got it.
type pageCopy struct {
	id       site.ID
	response site.ResponseID
}

func duplicateWithoutCanonical(p *pass) {
	fingerprints := func(yield func(uint64, pageCopy) bool) {
		for id, answer := range p.contentPages() {
			fingerprint := p.Response(answer).Fingerprint
			if fingerprint != 0 && p.TextIsKnown(answer.Properties) && !yield(fingerprint, pageCopy{id, answer.Fetch.Response}) {
				return
			}
		}
	}
	// Half of each fingerprint is enough to rule out nearly all pages, in little memory.
	halves := make([]uint32, 0, p.summary.Pages)
	for fingerprint := range fingerprints {
		halves = append(halves, uint32(fingerprint))
	}
	repeated, copies := packed.Repeated(halves), map[uint64][]pageCopy{}
	if len(repeated) == 0 {
		return
	}
	for fingerprint, page := range fingerprints {
		if repeated[uint32(fingerprint)] {
			copies[fingerprint] = append(copies[fingerprint], page)
		}
	}
	for _, pages := range copies {
		if len(pages) > 1 {
			p.addDuplicates(pages)
		}
	}
}

// addDuplicates takes pages with the same text, and adds a finding for each group of them that has the same images too.
func (p *pass) addDuplicates(pages []pageCopy) {
	byImages := map[string][]site.Arrival{}
	for _, page := range pages {
		for answer := range p.Answers(page.id, p.readers(page.id)) {
			images, hasCanonical := p.imagesOf(answer)
			if answer.Fetch.Response == page.response && !hasCanonical {
				indexable := answer.Bots.Where(func(bot int) bool { return p.indexBy(page.id, answer, bot) == Indexable })
				byImages[images] = append(byImages[images], site.Arrival{URL: page.id, Bots: indexable})
			}
		}
	}
	for _, copies := range byImages {
		for bot := range p.All.All() {
			urls := p.distinctURLs(copies, bot)
			if len(urls) < 2 {
				continue
			}
			evidence := strings.Join(urls[1:min(len(urls), maxSources+1)], " ")
			if more := len(urls) - 1 - maxSources; more > 0 {
				evidence += fmt.Sprintf(" (+%d)", more)
			}
			p.addFor(site.BotAt(bot), Finding{id: p.Find(urls[0]), Evidence: evidence})
		}
	}
}

// imagesOf returns a key for a page's images, and whether the page names a canonical or its versions for other regions.
func (v *view) imagesOf(answer graph.Answer) (key string, declared bool) {
	var images []site.ID
	for link := range v.Links(answer).All() {
		declared = declared || link.Kind == site.Canonical || link.Kind == site.Hreflang
		if link.Kind == site.Image {
			images = append(images, link.To)
		}
	}
	return fmt.Sprint(images), declared
}

// distinctURLs returns a bot's URLs, shortest first. A folder and its index file count once:
// nearly every static site has both, and it does not matter which of them an engine picks.
func (v *view) distinctURLs(copies []site.Arrival, bot int) (urls []string) {
	for _, page := range copies {
		if page.Bots.Has(bot) {
			urls = append(urls, v.URL(page.URL))
		}
	}
	slices.SortFunc(urls, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(urls, func(url string) bool {
		folder := graph.WithoutIndexFile(url)
		isRepeat := seen[folder]
		seen[folder] = true
		return isRepeat
	})
}
