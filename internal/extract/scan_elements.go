package extract

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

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

const longestName = len("plaintext")

// readName returns the element whose name starts at a letter, and where the name ends.
func readName(doc []byte, at int) (element, int) {
	// Nearly every name is a few letters. Reading those as one word avoids a branch for each.
	if at+8 <= len(doc) {
		word := binary.LittleEndian.Uint64(doc[at:])
		length := leadingLetters(word)
		if length < 8 && byteClass[doc[at+length]]&(spaceByte|slashByte|closeByte) != 0 {
			return shortNames.find((word | lowerCaseBits) & (1<<(8*length) - 1)), at + length
		}
	}
	end := skipUntil(doc, at, spaceByte|slashByte|closeByte)
	if end-at > longestName {
		return otherElement, end
	}
	var lower [longestName]byte
	for i, c := range doc[at:end] {
		if isLetter(c) {
			c |= 0x20
		}
		lower[i] = c
	}
	return elementsByName[string(lower[:end-at])], end
}

// In each byte of a word: the bit that letters have and the bytes that end a name lack, and the bit that makes a letter lower case.
const letterBits, lowerCaseBits = 0x4040404040404040, 0x2020202020202020

// leadingLetters counts a word's first bytes that cannot end a name.
func leadingLetters(word uint64) int { return bits.TrailingZeros64(^word&letterBits) / 8 }

// wordTable finds a name of up to eight bytes with one comparison, since its multiplier gives each a slot of its own.
type wordTable struct {
	multiplier uint64
	words      [256]uint64
	elements   [256]element
}

var shortNames = newWordTable()

func newWordTable() (t wordTable) {
	for random := rand.NewPCG(1, 1); !t.fill(); {
		t = wordTable{multiplier: random.Uint64()}
	}
	return t
}

func (t *wordTable) fill() bool {
	for name, element := range elementsByName {
		var padded [8]byte
		if copy(padded[:], name) < len(name) {
			continue
		}
		word := binary.LittleEndian.Uint64(padded[:])
		slot := word * t.multiplier >> 56
		if t.words[slot] != 0 {
			return false
		}
		t.words[slot], t.elements[slot] = word, element
	}
	return true
}

func (t *wordTable) find(word uint64) element {
	if slot := word * t.multiplier >> 56; t.words[slot] == word {
		return t.elements[slot]
	}
	return otherElement
}
