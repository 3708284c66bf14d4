package extract

import (
	"bytes"
	"regexp"
	"slices"
)

// Body is what a page has besides its header, menus and footer.
type Body struct {
	text  []byte // collected only until there is plenty
	media int
}

const (
	plentyOfText = 5 * maxShellText
	// A spinner and a logo are no content.
	maxShellMedia = 2
)

var (
	surroundings = []string{"header", "nav", "footer", "aside"}
	waitingWords = regexp.MustCompile(`(?i)\b(loading|cargando|chargement|wird geladen)\s*(\.\.|…|&hellip;|$)|please wait|(enable|requires?) javascript|加载中|正在加载|載入中|请稍候|启用 ?javascript|読み込み中`)
	failureWords = regexp.MustCompile(`(?i)error|fail|went wrong|try again|(not|n't|unable to) load|错误|出错|失败`)
)

// Body looks only at a page with scripts and little prose, and takes any other to be full.
// Text in <noscript> counts unless the scripts have run.
func (p *Page) Body(scriptsRan bool) (body Body) {
	if p.Scripts == 0 || p.prose.length > maxHeadedProse {
		return Body{media: plentyOfText}
	}
	body.add(&scanner{doc: p.HTML, xml: p.xml}, !scriptsRan)
	return body
}

func (b *Body) add(s *scanner, withNoscript bool) {
	depth := 0 // in surroundings
	for more := true; more && len(b.text) < plentyOfText; {
		more = s.next()
		if text := bytes.TrimSpace(s.text); depth == 0 && len(text) > 0 {
			b.text = append(append(b.text, ' '), text[:min(len(text), plentyOfText)]...)
		}
		switch {
		case !more:
		case s.element == otherElement && isSurrounding(s):
			depth = max(0, depth+1-2*oneIf(s.closing))
		case s.closing || depth > 0:
		case s.element == imageElement, s.element == mediaElement, s.element == iframeElement, s.element == frameElement, s.element == foreignElement:
			b.media++
		case s.element == noscriptElement && withNoscript:
			media := b.media // those of a <noscript> are trackers
			b.add(&scanner{doc: s.content, xml: s.xml}, false)
			b.media = media
		}
	}
}

func isSurrounding(s *scanner) bool {
	name := s.doc[s.start+1+oneIf(s.closing):]
	return slices.ContainsFunc(surroundings, func(element string) bool { return startsWithName(name, []byte(element)) })
}

func (b Body) isScant() bool { return len(b.text) <= maxShellText && b.media <= maxShellMedia }

// IsWaiting reports whether there is only a message such as "Loading…".
func (b Body) IsWaiting() bool { return b.isScant() && waitingWords.Match(b.text) }

// IsMissing reports whether there is nothing, or only a message of waiting or of failure.
func (b Body) IsMissing() bool {
	return len(b.text)+b.media == 0 || b.IsWaiting() || b.isScant() && failureWords.Match(b.text)
}

// IsDwarfedBy reports whether there is next to nothing, and far more in another view of the page.
func (b Body) IsDwarfedBy(other Body) bool {
	return b.isScant() && (!other.isScant() && other.media > maxShellMedia || len(other.text) > 4*len(b.text)+maxShellText/4)
}
