package extract

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"
)

var (
	charsetParameter = regexp.MustCompile(`(?i)charset\s*=\s*["']?\s*([^\s"';,]+)`)
	xmlDeclaration   = regexp.MustCompile(`^\s*<\?xml\s(?:[^>]*?encoding\s*=\s*["']([^"'>]*)["'])?[^>]*>`)
)

// declaredCharset returns the name of the encoding that a page declares, in the HTML standard's order, or "".
func declaredCharset(body []byte, contentType string, isXML bool) string {
	if name := headerCharset(contentType); name != "" {
		return name
	}
	if isXML {
		return cmp.Or(xmlCharset(body), "utf-8")
	}
	if name := metaCharset(body); name != "" {
		return name
	}
	return xmlCharset(body)
}

// headerCharset follows the Fetch standard: the last media type that has a charset counts, and its first charset.
func headerCharset(contentType string) (name string) {
	for media := range strings.SplitSeq(contentType, ",") {
		if label := charsetLabel(media); label != "" {
			name = encodingName(label)
		}
	}
	return name
}

// encodingName returns the standard name for a label, or "".
func encodingName(label string) (name string) {
	switch {
	case strings.EqualFold(label, "utf-8"): // nearly every page says this, and the look-up is slow
		name = "utf-8"
	case label != "":
		_, name = charset.Lookup(label)
	}
	return name
}

// charsetLabel returns the value of the first charset parameter in a media type, or "".
func charsetLabel(media string) string {
	if strings.EqualFold(media, "text/html; charset=utf-8") {
		return "utf-8" // nearly every page says this, and the regexp is slow
	}
	if !strings.Contains(media, "=") {
		return ""
	}
	if match := charsetParameter.FindStringSubmatch(media); match != nil {
		return match[1]
	}
	return ""
}

// metaCharset looks through the whole page, since a browser starts again when it meets a late declaration.
func metaCharset(body []byte) string {
	for s := (scanner{doc: body}); s.next(); {
		if s.element != metaElement || s.closing {
			continue
		}
		label, _ := s.attribute("charset")
		name := charsetInDocument(label)
		if equiv, _ := s.attribute("http-equiv"); name == "" && hasWord(equiv, "content-type") {
			content, _ := s.attribute("content")
			name = charsetInDocument([]byte(charsetLabel(string(content))))
		}
		if name != "" {
			return name
		}
	}
	return ""
}

func xmlCharset(body []byte) string {
	if match := xmlDeclaration.FindSubmatch(body); match != nil {
		return charsetInDocument(match[1])
	}
	return ""
}

// charsetInDocument looks up a label that a document gives for itself, with the HTML standard's two corrections.
// A document whose label could be read as ASCII cannot be in UTF-16.
func charsetInDocument(label []byte) string {
	switch name := encodingName(string(label)); name {
	case "utf-16le", "utf-16be":
		return "utf-8"
	case "x-user-defined":
		return "windows-1252"
	default:
		return name
	}
}
