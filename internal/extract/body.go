package extract

import (
	"bytes"
	"regexp"
)

// Body is what a page has besides its header, menus and footer.
type Body struct {
	text  []byte // collected only until there is plenty
	media int
	// expectsContent means that the page has a <main> element or no links, so that it is more than a menu.
	expectsContent bool
}

const (
	plentyOfText = 5 * maxShellText
	// A spinner and a logo are no content.
	maxShellMedia = 2
)

var (
	waitingWords = regexp.MustCompile(`(?i)\b(loading|cargando|chargement|wird geladen)\s*(\.\.|…|&hellip;|$)|please wait|(enable|requires?) javascript|加载中|正在加载|載入中|请稍候|启用 ?javascript|読み込み中`)
	failureWords = regexp.MustCompile(`(?i)error|fail|went wrong|try again|(not|n't|unable to) load|错误|出错|失败`)
)

// Body looks only at a page with scripts and little text, and takes any other to be full.
// Text in <noscript> counts unless the scripts have run.
func (p *Page) Body(scriptsRan bool) (body Body) {
	if p.Scripts == 0 || p.prose.length > maxHeadedProse || p.contentLength > plentyOfText {
		return Body{media: plentyOfText}
	}
	body.expectsContent = p.Anchors == 0
	body.add(&scanner{doc: p.HTML, xml: p.xml}, !scriptsRan)
	return body
}

func (b *Body) add(s *scanner, withNoscript bool) {
	depth := 0          // in a header, menu or footer
	inFallback := false // React shows one until content that is later in the same HTML has arrived
	for more := true; more && len(b.text) < plentyOfText; {
		more = s.next()
		if text := bytes.TrimSpace(s.text()); depth == 0 && !inFallback && len(text) > 0 {
			b.text = append(append(b.text, ' '), text[:min(len(text), plentyOfText)]...)
		}
		switch {
		case !more:
		case bytes.HasPrefix(s.doc[s.start:], []byte("<!--")):
			comment := string(s.doc[s.start:s.at])
			inFallback = comment == "<!--$?-->" || inFallback && comment != "<!--/$-->"
		case s.element == landmarkElement:
			depth = s.nesting(depth)
		case s.closing || depth > 0:
		case s.element == otherElement:
			b.expectsContent = b.expectsContent || startsWithName(s.doc[s.start+1:], []byte("main"))
		case s.element == imageElement, s.element == mediaElement, s.element == iframeElement, s.element == frameElement, s.element == foreignElement:
			b.media++
		case s.element == noscriptElement && withNoscript:
			media := b.media // those of a <noscript> are trackers
			b.add(&scanner{doc: s.content, xml: s.xml}, false)
			b.media = media
		}
	}
}

func (b Body) isScant() bool { return len(b.text) <= maxShellText && b.media <= maxShellMedia }

// IsUnfilled reports whether there is only a message such as "Loading…", or nothing where content belongs.
func (b Body) IsUnfilled() bool {
	return b.isScant() && waitingWords.Match(b.text) || b.expectsContent && len(b.text)+b.media == 0
}

// IsMissing is a wider test, for a page that is known to lack a file or an answer.
func (b Body) IsMissing() bool {
	return b.IsUnfilled() || len(b.text)+b.media == 0 || b.isScant() && failureWords.Match(b.text)
}

// IsDwarfedBy reports whether there is next to nothing, and far more in another view of the page.
func (b Body) IsDwarfedBy(other Body) bool {
	return b.isScant() && (other.media > maxShellMedia || len(other.text) > 4*len(b.text)+maxShellText/4)
}
