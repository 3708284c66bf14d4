package extract

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"botaudit/site"
)

// Prose is a page's text outside links. Menus are mostly links, so its length tells a message from an article.
const (
	maxBriefText    = 300  // of all text, for a page to be site.Brief
	maxMessageProse = 300  // for any sentence to speak for the page
	maxHeadedProse  = 1000 // for the title or a heading to speak for it
	maxMessage      = 200  // of one title, heading or paragraph
)

// passage is a heading, or a piece of other prose, in Page.Text.
type passage struct {
	start, end int
	isHeading  bool
}

// prose is collected only until a page has too much of it to be a message.
type prose struct {
	passages          []passage
	length            int
	inLink, inHeading bool
	headingIsOpen     bool // the last passage is the heading that is being read
}

func (p *prose) add(start, end int) {
	if p.inLink || p.length > maxHeadedProse {
		return
	}
	p.length += end - start
	if p.headingIsOpen {
		p.passages[len(p.passages)-1].end = end
		return
	}
	p.passages, p.headingIsOpen = append(p.passages, passage{start, end, p.inHeading}), p.inHeading
}

const (
	apology    = `(?:(?:oops|whoops|uh.oh|(?:we(?:'re| are) )?sorry(?:,? but)?|error|http|404|抱歉|很抱歉|对不起|對不起|哎呀|糟糕|出错了|错误|錯誤)[\s\pP]*)*`
	thing      = `(?:web ?page|page|product|item|article|post|file|document|resource|content|url|listing|job|user|profile|video|category|event|story)`
	thingInZH  = `(?:[您你]所?要?(?:访问|訪問|查找|寻找|找|请求|浏览|查看)的|该|該|此|这个|指定的|相关)?(?:页面|頁面|网页|網頁|商品|产品|文章|内容|內容|文件|资源|地址|链接|帖子)`
	notFoundEN = `(?:(?:the |this |that )?(?:requested )?` + thing + `(?: (?:that )?you.{0,30}?| \S*/\S*)? )?(?:was |is )?` +
		`(?:not found|(?:could|can)(?: ?not|n?'t) be found|does(?: not|n't) exist|no longer exists)(?: on this \w+)?|` +
		`we (?:could|can)(?: ?not|n?'t) (?:seem to )?find (?:that|this|the) (?:requested )?` + thing + `(?: you.{0,30})?|no such ` + thing
	notFoundZH = thingInZH + `(?:不存在|未找到|没有?找到|找不到|无法找到|不见|走丢|已被?删除)了?(?:或.{0,10})?|(?:找不到|未找到|没有?找到|无法找到)` + thingInZH
)

var (
	// notFound must match a whole sentence, since an article about the error names it within a longer one.
	// Compiling it would slow the start of every command.
	notFound = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^` + apology + `(?:` + notFoundEN + `|` + notFoundZH + `)(?:[\s\pP]*(?:404|error))*(?:[\s\pP]*$|[.!。！，])`)
	})
	only404     = regexp.MustCompile(`^` + apology + `404[\s\pP]*` + apology + `$`)
	titleJoint  = regexp.MustCompile(`\s[-–—·»]\s|\s*[|｜_]\s*|-`)
	unavailable = []string{
		"under maintenance", "for maintenance", "maintenance mode", "scheduled maintenance", "back soon", "back shortly", "right back",
		"coming soon", "under construction", "temporarily unavailable", "service unavailable", "access denied", "request blocked",
		"request rejected", "been blocked", "checking your browser", "just a moment", "you are human",
		"维护中", "維護中", "正在维护", "系统维护", "网站维护", "升级中", "建设中", "敬请期待", "拒绝访问", "访问被拒绝", "已被拦截", "安全验证", "人机验证",
	}
	// notFoundHints spare nearly all passages the slow regexp.
	notFoundHints = []string{"404", "found", "find", "exist", "no such", "不", "找", "走丢", "删除"}
)

// Next.js streams notFound() with status 200, and leaves only one of these in the page for its scripts to act on.
var streamedNotFound = []string{"NEXT_HTTP_ERROR_FALLBACK;404", "NEXT_NOT_FOUND"}

const maxStreamingScript = 2048

// isStreamedNotFound reports whether a script is React's call that fails a part of the page with "not found".
func isStreamedNotFound(script []byte) bool {
	if len(script) == 0 || len(script) > maxStreamingScript {
		return false
	}
	_, call, found := bytes.Cut(script, []byte(`$RX("`))
	return found && containsAny(call, streamedNotFound)
}

func containsAny(text []byte, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(text, []byte(phrase)) })
}

// Appearance says whether the page is a message, such as "not found", rather than a page of the site's content.
func (p *Page) Appearance() site.Appearance {
	switch {
	case p.streamedNotFound:
		return site.SaysNotFound
	case p.prose.length > maxHeadedProse:
		return site.Ordinary
	case p.saysNotFound():
		return site.SaysNotFound
	case len(p.Text) == 0 && p.Scripts == 0 && !p.hasMedia && !slices.ContainsFunc(p.References, isContent):
		return site.Empty
	case p.hasMedia && p.hasFewLinks(true) && bytes.Contains(p.HTML, []byte("assword")) && p.IsLoginForm(true):
		return site.AsksForPassword
	case p.says(func(message []byte, _ bool) bool { return containsAny(message, unavailable) }):
		return site.SaysUnavailable
	case len(p.Text) <= maxBriefText:
		return site.Brief
	}
	return site.Ordinary
}

func isContent(ref Reference) bool {
	return ref.Kind == site.Anchor || ref.Kind == site.Image || ref.Kind == site.Redirect
}

// says reports whether the title, or a passage that speaks for the page, passes a test. The test is given lower case.
func (p *Page) says(test func(message []byte, isHeading bool) bool) bool {
	return test(p.lower(p.title), true) || slices.ContainsFunc(p.prose.passages, func(s passage) bool {
		return (s.isHeading || p.prose.length <= maxMessageProse) && test(p.lower(p.Text[s.start:s.end]), s.isHeading)
	})
}

func (p *Page) saysNotFound() bool {
	if p.says(isNotFoundMessage) {
		return true
	}
	if !containsAny(p.lower(p.title), notFoundHints) {
		return false
	}
	// A title usually has the site's name at one end, unless a heading repeats all of it.
	title := strings.ToLower(p.Title())
	parts := titleJoint.Split(title, -1)
	isRepeated := slices.ContainsFunc(p.prose.passages, func(s passage) bool {
		return s.isHeading && strings.EqualFold(tidy(p.Text[s.start:s.end]), title)
	})
	return !isRepeated && slices.ContainsFunc(parts, func(part string) bool { return isNotFoundMessage([]byte(part), false) })
}

func isNotFoundMessage(message []byte, isHeading bool) bool {
	if !containsAny(message, notFoundHints) {
		return false
	}
	words := strings.Join(strings.Fields(strings.ReplaceAll(html.UnescapeString(string(message)), "’", "'")), " ")
	return notFound().MatchString(words) || isHeading && only404.MatchString(words)
}

// lower returns the start of a text with its ASCII letters in lower case. It holds until scratch is next used.
func (p *Page) lower(text []byte) []byte {
	p.scratch = append(p.scratch[:0], text[:min(len(text), maxMessage)]...)
	for i, c := range p.scratch {
		if isLetter(c) {
			p.scratch[i] |= 0x20
		}
	}
	return p.scratch
}
