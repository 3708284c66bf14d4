package extract

import (
	"bytes"

	"golang.org/x/net/html"
)

// scanner steps through a page's tags by the states of the WHATWG tokenizer. It
// copies nothing and keeps attributes only for the named elements, which makes it
// several times as fast as x/net/html's tokenizer; the tests hold the two equal.
type scanner struct {
	doc []byte
	at  int  // where the next step starts
	xml bool // the page is XHTML, in which any element can close itself

	textAt      int  // where the text between the previous token and this one starts
	hasText     bool // text is more than a line feed
	element     element
	closing     bool
	selfClosing bool
	start, end  int    // the tag's place in doc
	content     []byte // of an element whose content is text
	attributes  []attribute

	foreignDepth int
}

// attribute has places in doc. Slices would cost a write barrier each while the garbage collector runs.
type attribute struct{ name, nameEnd, value, valueEnd int }

func (s *scanner) text() []byte { return s.doc[s.textAt:s.start] }

const (
	spaceByte = 1 << iota
	slashByte
	closeByte
	equalsByte
)

var byteClass = [256]uint8{
	' ': spaceByte, '\t': spaceByte, '\n': spaceByte, '\f': spaceByte, '\r': spaceByte,
	'/': slashByte, '>': closeByte, '=': equalsByte,
}

func skipWhile(doc []byte, at int, class uint8) int {
	for at < len(doc) && byteClass[doc[at]]&class != 0 {
		at++
	}
	return at
}

func skipUntil(doc []byte, at int, class uint8) int {
	for at < len(doc) && byteClass[doc[at]]&class == 0 {
		at++
	}
	return at
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// next moves to the next tag. A comment or doctype is a closing tag of no element.
// At the end it returns false, with the last text.
func (s *scanner) next() bool {
	doc := s.doc
	s.textAt, s.hasText = s.at, false
	for at := s.at; at+2 < len(doc); at++ {
		switch {
		case doc[at] == '<':
		case doc[at] == '\n' && doc[at+1] == '<': // most text between tags is one line feed, which is not worth a search
			at++
		default:
			skip := bytes.IndexByte(doc[at:], '<')
			if skip < 0 {
				skip = len(doc) - at
			}
			at, s.hasText = at+skip, true
		}
		if at+2 >= len(doc) {
			break
		}
		s.start = at
		if isLetter(doc[at+1]) {
			return s.readTag(at+1, false)
		}
		closing := doc[at+1] == '/'
		if closing && isLetter(doc[at+2]) {
			return s.readTag(at+2, true)
		}
		if closing || doc[at+1] == '!' || doc[at+1] == '?' {
			s.element, s.closing, s.at = otherElement, true, s.commentEnd(at)
			return true
		}
		s.hasText = true
	}
	s.start, s.at = len(doc), len(doc)
	return false
}

func (s *scanner) readTag(nameAt int, closing bool) bool {
	doc := s.doc
	name, nameEnd := readName(doc, nameAt)
	element := knownElements.find(name)
	s.element, s.closing, s.attributes = element, closing, s.attributes[:0]
	at, selfClosing := nameEnd, false
	if at == len(doc) || doc[at] != '>' {
		at, selfClosing = s.readAttributes(at)
		if at == len(doc) {
			s.at = at
			return false
		}
	}
	s.at, s.end, s.selfClosing = at+1, at+1, selfClosing
	switch {
	case element < iframeElement:
	case element == foreignElement && closing:
		s.foreignDepth = max(0, s.foreignDepth-1)
	case element == foreignElement && !selfClosing:
		s.foreignDepth++
	case closing || selfClosing && s.followsXML() || element > plaintextElement:
		s.content = nil
	default:
		s.at = s.textEnd(doc[nameAt:nameEnd])
		s.content = doc[s.end:s.at]
	}
	return true
}

// nesting returns how many elements of its kind are open after this tag.
func (s *scanner) nesting(before int) int {
	if s.closing {
		return max(0, before-1)
	}
	return before + 1
}

func (s *scanner) followsXML() bool { return s.xml || s.foreignDepth > 0 }

// readAttributes returns the place of the tag's ">", or the document's end.
func (s *scanner) readAttributes(at int) (end int, selfClosing bool) {
	doc := s.doc
	// Nearly all attributes have the form name="value".
	for at < len(doc) && doc[at] == ' ' {
		nameEnd := skipUntil(doc, at+1, spaceByte|slashByte|closeByte|equalsByte)
		if nameEnd == at+1 || nameEnd+1 >= len(doc) || doc[nameEnd] != '=' || doc[nameEnd+1] != '"' {
			break
		}
		length := bytes.IndexByte(doc[nameEnd+2:], '"')
		if length < 0 {
			break
		}
		s.keep(attribute{at + 1, nameEnd, nameEnd + 2, nameEnd + 2 + length})
		at = nameEnd + length + 3
	}
	if at < len(doc) && doc[at] == '>' {
		return at, false
	}
	for {
		gap := at
		at = skipWhile(doc, at, spaceByte|slashByte)
		if at == len(doc) || doc[at] == '>' {
			return at, at > gap && doc[at-1] == '/'
		}
		nameEnd := skipUntil(doc, at+1, spaceByte|slashByte|closeByte|equalsByte)
		a := attribute{name: at, nameEnd: nameEnd}
		at = skipWhile(doc, nameEnd, spaceByte)
		if at < len(doc) && doc[at] == '=' {
			at = skipWhile(doc, at+1, spaceByte)
			if at < len(doc) && (doc[at] == '"' || doc[at] == '\'') {
				length := bytes.IndexByte(doc[at+1:], doc[at])
				if length < 0 {
					return len(doc), false
				}
				a.value, a.valueEnd, at = at+1, at+1+length, at+length+2
			} else {
				valueEnd := skipUntil(doc, at, spaceByte|closeByte)
				a.value, a.valueEnd, at = at, valueEnd, valueEnd
			}
		}
		s.keep(a)
	}
}

func (s *scanner) keep(a attribute) {
	if s.element != otherElement {
		s.attributes = append(s.attributes, a)
	}
}

func (s *scanner) commentEnd(at int) int {
	rest := s.doc[at+2:]
	after := func(marker string) int {
		_, tail, _ := bytes.Cut(rest, []byte(marker))
		return len(s.doc) - len(tail)
	}
	if s.doc[at+1] == '!' && s.followsXML() && bytes.HasPrefix(rest, []byte("[CDATA[")) {
		return after("]]>")
	}
	if s.doc[at+1] != '!' || !bytes.HasPrefix(rest, []byte("--")) {
		return after(">")
	}
	for i := 0; ; i++ {
		skip := bytes.IndexByte(rest[i:], '>')
		if skip < 0 {
			return len(s.doc)
		}
		i += skip
		// The opening dashes can also close a comment, as in "<!-->", but not as part of "--!>".
		if bytes.HasSuffix(rest[:i], []byte("--")) || bytes.HasSuffix(rest[2:i], []byte("--!")) {
			return at + 2 + i + 1
		}
	}
}

// textEnd finds the end tag of an element whose content is text.
func (s *scanner) textEnd(name []byte) int {
	doc := s.doc
	// In a script, "<!--" and then "<script" hide the next end tag, until "-->".
	commentAt, hidden := -1, false
	for at := s.end; s.element != plaintextElement; at++ {
		skip := bytes.IndexByte(doc[at:], '<')
		if skip < 0 {
			break
		}
		at += skip
		if commentAt >= 0 {
			if bytes.Contains(doc[commentAt:at], []byte("-->")) {
				commentAt, hidden = -1, false
			} else {
				commentAt = at
			}
		}
		switch rest := doc[at+1:]; {
		case len(rest) > 0 && rest[0] == '/' && startsWithName(rest[1:], name):
			if !hidden {
				return at
			}
			hidden = false
		case commentAt >= 0:
			hidden = hidden || startsWithName(rest, name)
		case s.element == scriptElement && bytes.HasPrefix(rest, []byte("!--")):
			commentAt = at
		}
	}
	return len(doc)
}

func startsWithName(text, name []byte) bool {
	return len(text) > len(name) && byteClass[text[len(name)]]&(spaceByte|slashByte|closeByte) != 0 &&
		bytes.EqualFold(text[:len(name)], name)
}

// attribute returns the value of the first attribute with that lower-case name.
func (s *scanner) attribute(name string) ([]byte, bool) {
	value, found := s.rawAttribute(name)
	if !found {
		return nil, false
	}
	return s.unescape(name, value), true
}

// rawAttribute leaves character references as they are written.
func (s *scanner) rawAttribute(name string) ([]byte, bool) {
	for _, a := range s.attributes {
		if a.nameEnd-a.name != len(name) {
			continue
		}
		if written := s.doc[a.name:a.nameEnd]; string(written) == name || bytes.EqualFold(written, []byte(name)) {
			return s.doc[a.value:a.valueEnd], true
		}
	}
	return nil, false
}

// hasOnlyQueryAmpersands reports whether each "&" starts "&amp;" or "&name=", which is no entity in an attribute.
func hasOnlyQueryAmpersands(value []byte) bool {
	for _, rest, more := bytes.Cut(value, ampersand); more; _, rest, more = bytes.Cut(rest, ampersand) {
		after := bytes.TrimLeftFunc(rest, func(r rune) bool { return r < 0x80 && isLetter(byte(r)) })
		if !bytes.HasPrefix(rest, escapedAmpersand[1:]) && !bytes.HasPrefix(after, []byte("=")) {
			return false
		}
	}
	return true
}

var ampersand, escapedAmpersand = []byte("&"), []byte("&amp;")

func (s *scanner) unescape(name string, value []byte) []byte {
	if bytes.IndexByte(value, 0) < 0 {
		if bytes.IndexByte(value, '&') < 0 {
			return value
		}
		if hasOnlyQueryAmpersands(value) {
			return bytes.ReplaceAll(value, escapedAmpersand, ampersand)
		}
	}
	// html.UnescapeString has the rules for text, so the tokenizer must read the tag.
	tokenizer := html.NewTokenizer(bytes.NewReader(s.doc[s.start:s.end]))
	tokenizer.Next()
	for more := true; more; {
		var key, unescaped []byte
		key, unescaped, more = tokenizer.TagAttr()
		if string(key) == name {
			return unescaped
		}
	}
	return value
}
