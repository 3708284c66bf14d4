package extract

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"botaudit/robots"
)

const xhtmlType = "application/xhtml+xml"

// text is a page in UTF-8.
type text struct {
	doc      []byte
	lateFrom int // where robots.ShortPageLimit falls in doc
	xml      bool
	pageEncoding
}

// pageEncoding is what a page's links need to know of its encoding.
type pageEncoding struct {
	queryEncoding encoding.Encoding // nil for UTF-8
	undeclared    bool
}

func decode(body []byte, contentType string) text {
	decoded := text{xml: strings.Contains(strings.ToLower(contentType), xhtmlType)}
	// The library looks only at the first 1,024 bytes and gives up on a faulty header, so it is given the declared charset.
	source, name, declared := charset.DetermineEncoding(body, "text/html; charset="+declaredCharset(body, contentType, decoded.xml))
	decoded.undeclared = !declared
	if name == "utf-8" {
		decoded.doc, decoded.lateFrom = bytes.TrimPrefix(body, []byte("\uFEFF")), robots.ShortPageLimit
		return decoded
	}
	toUTF8 := func(raw []byte) []byte {
		doc, _, _ := transform.Bytes(unicode.BOMOverride(source.NewDecoder()), raw) // bad bytes become U+FFFD
		return doc
	}
	decoded.doc = toUTF8(body)
	decoded.lateFrom = len(decoded.doc)
	if len(body) > robots.ShortPageLimit {
		decoded.lateFrom = len(toUTF8(body[:robots.ShortPageLimit]))
	}
	if !strings.HasPrefix(name, "utf-16") {
		decoded.queryEncoding = source
	}
	return decoded
}
