// Package weburl normalises, resolves and matches URLs. A URL has one form, in which it is judged, requested and reported.
package weburl

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"

	"botaudit/robots"
)

// MaxURLLength is the longest link read, in bytes. Servers commonly refuse longer ones.
const MaxURLLength = 8192

// maxHostLength is the longest name in DNS.
const maxHostLength = 253

var (
	parser = whatwg.NewParser()
	// net/url would re-encode a whole path that held one of these, and so send another URL.
	pathEscaper = strings.NewReplacer("|", "%7C", "^", "%5E")
)

// Normalize turns an absolute http(s) URL into the one form in which it is judged,
// requested and reported: as a browser sends it, with upper-case escapes and no
// fragment or user name. A "%" that starts no escape stays as it is.
func Normalize(raw string) (string, bool) {
	return (&Base{}).Resolve(raw)
}

// ParseTyped normalises a URL as a person types it: a bare host means https.
func ParseTyped(typed string) (string, error) {
	text := strings.TrimSpace(typed)
	if scheme, _, found := strings.Cut(text, "://"); !found || strings.ContainsAny(scheme, "/?") {
		text = "https://" + text
	}
	if normal, ok := Normalize(text); ok && !strings.HasPrefix(text, "https:///") {
		return normal, nil
	}
	typed = WithoutSecrets(typed)
	if at := strings.LastIndexByte(typed, '@'); at >= 0 {
		typed = "..." + typed[at:] // what precedes it may be a password
	}
	return "", fmt.Errorf("%.200q is not an http or https URL; write it as https://example.com/page", typed)
}

// ResolveTyped is ParseTyped, except that a path is taken to be on the origin of a normalised URL.
func ResolveTyped(typed, on string) (string, error) {
	typed = strings.TrimSpace(typed)
	if strings.HasPrefix(typed, "/") {
		typed = Origin(on) + typed
	}
	return ParseTyped(typed)
}

func normalForm(parsed *whatwg.Url) (string, bool) {
	if scheme := parsed.Scheme(); scheme != "http" && scheme != "https" || len(parsed.Hostname()) > maxHostLength {
		return "", false
	}
	target := pathEscaper.Replace(parsed.Pathname())
	if _, query, found := strings.Cut(parsed.Href(true), "?"); found {
		target += "?" + query
	}
	return parsed.Scheme() + "://" + parsed.Host() + robots.Escape(target), true
}

// Origin returns the scheme, host and port of a normalised URL.
func Origin(normal string) string {
	const schemeLength = len("https://")
	if len(normal) > schemeLength {
		if slash := strings.IndexByte(normal[schemeLength:], '/'); slash >= 0 {
			return normal[:schemeLength+slash]
		}
	}
	return normal
}

// Path returns the path and query of a normalised URL: the text that robots.txt matches.
func Path(normal string) string { return normal[len(Origin(normal)):] }

// Host returns the host and port of a normalised URL.
func Host(normal string) string {
	_, host, _ := strings.Cut(Origin(normal), "://")
	return host
}

// Hostname returns the host of a normalised URL without port or brackets.
func Hostname(normal string) string { return (&url.URL{Host: Host(normal)}).Hostname() }

// Key names the site of a normalised URL: its host and port, whatever the scheme and "www.".
func Key(normal string) string { return strings.TrimPrefix(Host(normal), "www.") }

// WithoutQuery returns a URL or a path up to its "?".
func WithoutQuery(url string) string {
	address, _, _ := strings.Cut(url, "?")
	return address
}

// WithoutQueryValues keeps only the names in a query, since values often change with each request.
func WithoutQueryValues(url string) string {
	path, query, found := strings.Cut(url, "?")
	if !found {
		return url
	}
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		pairs[i], _, _ = strings.Cut(pair, "=")
	}
	return path + "?" + strings.Join(pairs, "&")
}

var escapeSequence = regexp.MustCompile(`%[[:xdigit:]]{2}`)

// Unescape decodes percent-encoded bytes. It leaves a bare "%" as it is, which url.PathUnescape refuses.
func Unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	return escapeSequence.ReplaceAllStringFunc(text, func(escape string) string {
		character, _ := url.PathUnescape(escape)
		return character
	})
}

// Readable undoes the escaping of non-ASCII text, for display beside the exact URL.
func Readable(normal string) string {
	if !strings.Contains(normal, "%") && !strings.Contains(normal, "xn--") {
		return normal
	}
	origin := Origin(normal)
	if host, err := idna.ToUnicode(Hostname(origin)); err == nil {
		origin = strings.Replace(origin, Hostname(origin), host, 1)
	}
	readable := []byte(origin)
	for rest := Path(normal); rest != ""; {
		letter, width := unescapeLetter(rest)
		readable, rest = append(readable, letter...), rest[width:]
	}
	return string(readable)
}

// unescapeLetter decodes a visible non-ASCII character at the start of text, or else passes one byte.
func unescapeLetter(text string) (letter string, width int) {
	for width = 6; text[0] == '%' && width <= min(len(text), 3*utf8.UTFMax); width += 3 {
		letter, _ = url.PathUnescape(text[:width])
		if r, size := utf8.DecodeRuneInString(letter); size > 1 && size == len(letter) && unicode.IsPrint(r) {
			return letter, width
		}
	}
	return text[:1], 1
}
