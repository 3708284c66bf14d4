package extract

import "math/rand/v2"

// element is a tag name that matters to extraction.
type element uint8

const (
	otherElement element = iota
	anchorElement
	areaElement
	baseElement
	frameElement
	imageElement
	linkElement
	metaElement
	sourceElement
	headingElement  // h1, h2
	landmarkElement // header, nav, footer, aside
	mediaElement    // others that show something without any text
	templateElement
	iframeElement // from here to plaintextElement, the content is text
	scriptElement
	noscriptElement
	titleElement
	headTextElement // style, noframes
	bodyTextElement // textarea, xmp, noembed
	plaintextElement
	foreignElement // svg, math
	headElement    // others that do not end the head
	rootElement    // html, whose end tag ends the head
	bodyElement    // body and br, whose either tag does
)

var elementsByName = map[string]element{
	"a": anchorElement, "area": areaElement, "base": baseElement, "frame": frameElement, "img": imageElement, "link": linkElement,
	"meta": metaElement, "source": sourceElement, "template": templateElement, "iframe": iframeElement, "script": scriptElement,
	"noscript": noscriptElement, "title": titleElement, "style": headTextElement, "noframes": headTextElement,
	"textarea": bodyTextElement, "xmp": bodyTextElement, "noembed": bodyTextElement, "plaintext": plaintextElement,
	"svg": foreignElement, "math": foreignElement, "html": rootElement, "body": bodyElement, "br": bodyElement,
	"h1": headingElement, "h2": headingElement, "video": mediaElement, "audio": mediaElement, "embed": mediaElement, "object": mediaElement, "input": mediaElement,
	"header": landmarkElement, "nav": landmarkElement, "footer": landmarkElement, "aside": landmarkElement,
	"head": headElement, "basefont": headElement, "bgsound": headElement,
}

// packedName holds a tag's name in lower case, with seven bits for each byte. It is zero for a name too long for that.
type packedName uint64

const longestName = len("plaintext")

// nameBits gives each byte its seven bits, or zero if it ends a name. Bytes that no known name has share a value.
var nameBits = func() (bits [256]uint8) {
	for i := range bits {
		switch c := byte(i); {
		case isLetter(c), '0' <= c && c <= '9':
			bits[c] = c | 0x20
		case byteClass[c]&(spaceByte|slashByte|closeByte) == 0:
			bits[c] = '?'
		}
	}
	return bits
}()

// readName returns the name that starts at a letter, and where it ends.
func readName(doc []byte, start int) (name packedName, end int) {
	for end = start; end < len(doc) && nameBits[doc[end]] != 0; end++ {
		name = name<<7 | packedName(nameBits[doc[end]])
	}
	if end-start > longestName {
		return 0, end
	}
	return name, end
}

// elementTable finds a name with one comparison, since its multiplier gives each a slot of its own.
type elementTable struct {
	multiplier packedName
	names      [256]packedName
	elements   [256]element
}

var knownElements = newElementTable()

func newElementTable() (t elementTable) {
	for random := rand.NewPCG(1, 1); !t.fill(); {
		t = elementTable{multiplier: packedName(random.Uint64())}
	}
	return t
}

func (t *elementTable) slot(name packedName) uint8 { return uint8(name * t.multiplier >> 56) }

func (t *elementTable) fill() bool {
	for text, element := range elementsByName {
		name, _ := readName([]byte(text), 0)
		slot := t.slot(name)
		if t.names[slot] != 0 {
			return false
		}
		t.names[slot], t.elements[slot] = name, element
	}
	return true
}

func (t *elementTable) find(name packedName) element {
	if slot := t.slot(name); t.names[slot] == name {
		return t.elements[slot]
	}
	return otherElement
}
