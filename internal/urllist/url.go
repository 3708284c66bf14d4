package urllist

import (
	"fmt"
	"net"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"
)

// mistypedURL tells a slip such as htp://x or blog/post from a title or a header.
var mistypedURL = regexp.MustCompile(`^[\w-]*(:/|//)|^[a-z.][\w.-]*(/\S*|\.html?|\.php)$`)

func newEntry(value string, line int) (Entry, error) {
	if !utf8.ValidString(value) {
		return Entry{}, fmt.Errorf(`line %d: %.100q is not UTF-8 text, but perhaps GBK: save the file as "CSV UTF-8"`, line, value)
	}
	if !isURL(value) {
		return Entry{}, fmt.Errorf("line %d: %.100q is not a URL: write it as https://example.com/page or /page, or remove the line", line, value)
	}
	return Entry{URL: value, Line: line}, nil
}

// isURL accepts an http(s) URL, a path from the root, or example.com/page.
func isURL(value string) bool {
	for i := range len(value) {
		if value[i] < ' ' {
			return false
		}
	}
	if strings.HasPrefix(value, "/") {
		return true
	}
	rest, hasScheme := cutScheme(value)
	end := strings.IndexAny(rest, "/?#")
	if end < 0 {
		end = len(rest)
	}
	authority := rest[:end]
	if authority == "" || strings.ContainsAny(authority, ` ,;|"<>`) {
		return false
	}
	return hasScheme || isBareHost(authority, strings.HasPrefix(rest[end:], "/"))
}

func cutScheme(value string) (rest string, found bool) {
	for _, scheme := range [...]string{"https://", "http://"} {
		if len(value) >= len(scheme) && strings.EqualFold(value[:len(scheme)], scheme) {
			return value[len(scheme):], true
		}
	}
	return value, false
}

// isBareHost reports whether text without a scheme is a host. Without a path or port it needs a real suffix, since about.html is not a host.
func isBareHost(authority string, hasPath bool) bool {
	host, port, hasPort := strings.Cut(authority, ":")
	if hasPort && (port == "" || strings.Trim(port, "0123456789") != "") || strings.Contains(host, "@") {
		return false
	}
	dot := strings.LastIndexByte(host, '.')
	suffix := strings.ToLower(host[dot+1:])
	first, _ := utf8.DecodeRuneInString(suffix)
	if dot < 1 || len(suffix) < 2 || !unicode.IsLetter(first) {
		return (hasPath || hasPort) && (host == "localhost" || net.ParseIP(host) != nil)
	}
	if hasPath || hasPort {
		return true
	}
	_, isRealSuffix := publicsuffix.PublicSuffix("example." + suffix)
	return isRealSuffix
}

// trim also takes off the invisible marks that joined files and pasted text carry.
func trim(value string) string {
	return strings.TrimFunc(value, func(r rune) bool {
		return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b'
	})
}

func isComment(value string) bool {
	return strings.HasPrefix(value, "#")
}
