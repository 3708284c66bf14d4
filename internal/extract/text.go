package extract

import (
	"fmt"
	"html"
	"strings"

	"github.com/cespare/xxhash/v2"

	"botaudit/internal/weburl"
)

const (
	maxLabelBytes  = 200 // of a link's text or a title
	maxLabelMarkup = 4096
	// maxShellText is how much text a page may have and still be waiting for its scripts to fill it.
	maxShellText = 80
)

// Label is the markup from the start of a link's text on. Most texts are never needed, so they are read only on demand.
type Label []byte

// Text returns the text up to the link's end, with images as their alt text.
func (l Label) Text() string {
	s := scanner{doc: l[:min(len(l), maxLabelMarkup)]}
	var text []byte
	for len(text) < maxLabelMarkup/4 {
		more := s.next()
		text = append(text, s.text()...)
		if !more || s.element == anchorElement {
			break
		}
		if s.element == imageElement {
			alt, _ := s.attribute("alt")
			text = append(append(append(text, ' '), html.EscapeString(string(alt))...), ' ')
		}
	}
	return tidy(text)
}

func tidy(text []byte) string {
	words := strings.Join(strings.Fields(html.UnescapeString(string(text))), " ")
	return strings.ToValidUTF8(words[:min(len(words), maxLabelBytes)], "")
}

func (p *Page) addText(text []byte) {
	start, end := skipWhile(text, 0, spaceByte), len(text)
	if start == end {
		return
	}
	for byteClass[text[end-1]]&spaceByte != 0 {
		end--
	}
	if p.landmarks == 0 {
		p.contentLength += end - start
	}
	p.prose.add(len(p.Text), len(p.Text)+end-start)
	p.Text = append(append(p.Text, text[start:end]...), ' ')
}

// Title returns the text of the page's <title>.
func (p *Page) Title() string { return tidy(p.title[:min(len(p.title), maxLabelMarkup)]) }

// Fingerprint is the same for pages with the same title and text, whatever their markup. It is zero if there is no text.
func (p *Page) Fingerprint() uint64 {
	if p.fingerprint == 0 && len(p.Text) > 0 {
		p.fingerprint = xxhash.Sum64(p.Text) + 31*xxhash.Sum64(p.title)
	}
	return p.fingerprint
}

// IsAppShell reports whether the page has scripts, but no links and hardly any text.
func (p *Page) IsAppShell() bool {
	return p.Scripts > 0 && p.Anchors == 0 && len(p.Text) <= maxShellText
}

// ForBrowser returns the page in a form that means the same when it is parsed as HTML.
// In XHTML, that takes an end tag for each element such as <script/>, which would hide what follows.
func (p *Page) ForBrowser() []byte {
	if !p.xml {
		return p.HTML
	}
	var doc []byte
	copied := 0
	for s := (scanner{doc: p.HTML, xml: true}); s.next(); {
		if s.selfClosing && !s.closing && s.foreignDepth == 0 && s.element >= templateElement && s.element < plaintextElement {
			name := s.doc[s.start+1 : skipUntil(s.doc, s.start, spaceByte|slashByte)]
			doc, copied = fmt.Appendf(doc, "%s</%s>", s.doc[copied:s.end], name), s.end
		}
	}
	return append(doc, p.HTML[copied:]...)
}

// Base returns the base against which the links of the page at a URL are resolved.
func (p *Page) Base(url string) *weburl.Base {
	base := weburl.NewBase(url)
	if p.hasBase {
		if declared, ok := base.Resolve(string(p.base)); ok {
			base = weburl.NewBase(declared)
		}
	}
	base.Encoding = p.queryEncoding
	return base
}
