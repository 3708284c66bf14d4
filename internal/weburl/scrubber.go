package weburl

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Scrubber removes secrets from text in which a site has repeated them.
type Scrubber []scrubbedSecret

type scrubbedSecret struct {
	plainPart []byte         // letters and digits that every spelling has; most texts are ruled out by them alone
	parameter *regexp.Regexp // in a query, with what stands before and after it
	elsewhere *regexp.Regexp
}

var (
	lettersAndDigits = regexp.MustCompile(`[A-Za-z0-9]+`)
	// otherSpellings are those that do not follow from a character's number. In a query, a plus sign stands for a space.
	otherSpellings = map[rune]string{
		'&': `&amp;`, '<': `&lt;`, '>': `&gt;`, '\'': `&apos;`, '"': `&quot;|\\"`, '/': `\\/`, '\\': `\\\\`,
		' ': `\+|%(?:25)*2B`, '+': ` |%(?:25)*20`,
	}
)

// NewScrubber finds each secret however it is escaped for a URL, HTML or JSON.
func NewScrubber(secrets []Secret) (scrubber Scrubber) {
	const ampersand = `&amp;|&#0*38;|&#x26;|\\u0026|&`
	for _, secret := range secrets {
		sent := secret.sentValue()
		text := Unescape(sent)
		name, value := quote(secret.Name), "(?:"+anySpelling(text)+"|"+quote(sent)+")"
		var s scrubbedSecret
		for _, run := range lettersAndDigits.FindAllString(text, -1) {
			if len(run) > len(s.plainPart) && strings.Contains(sent, run) {
				s.plainPart = []byte(run)
			}
		}
		s.parameter = regexp.MustCompile(`(\?|` + ampersand + `)` + name + `=` + value + `(?:(` + ampersand + `)|([^\w%.~-]|$))`)
		// A plain word may also be a part of the site's own URLs, so it is replaced only after its name.
		if looksRandom(sent) {
			s.elsewhere = regexp.MustCompile(`()` + value + `()`)
		} else {
			s.elsewhere = regexp.MustCompile(`(` + name + anySpelling("=") + `)` + value + `([^\w.~-]|$)`)
		}
		scrubber = append(scrubber, s)
	}
	return scrubber
}

// anySpelling returns an expression for a text in which each character, other than an ASCII letter or digit,
// may be percent-encoded once or more, an HTML character reference, or a JSON escape.
func anySpelling(text string) string {
	var expression strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		text = text[size:]
		if lettersAndDigits.MatchString(character) {
			expression.WriteString(character)
			continue
		}
		var escapes string
		for _, b := range []byte(character) {
			escapes += fmt.Sprintf(`%%(?:25)*%02X`, b)
		}
		escapes += fmt.Sprintf(`|&#0*%d;|&#x0*%[1]x;|\\u%04[1]x`, r)
		if other, found := otherSpellings[r]; found {
			escapes += "|" + other
		}
		fmt.Fprintf(&expression, `(?:(?i:%s)|%s)`, escapes, quote(character))
	}
	return expression.String()
}

// quote is regexp.QuoteMeta for text that may not be UTF-8. Each invalid byte becomes U+FFFD, which matches it.
func quote(text string) string { return regexp.QuoteMeta(string([]rune(text))) }

// Scrub takes each secret's parameter out of the URLs in a text, and masks its value anywhere else.
func (scrubber Scrubber) Scrub(text []byte) []byte {
	for _, s := range scrubber {
		if !bytes.Contains(text, s.plainPart) {
			continue
		}
		text = s.parameter.ReplaceAllFunc(text, func(match []byte) []byte {
			parts := s.parameter.FindSubmatch(match)
			if len(parts[2]) > 0 {
				return parts[1] // another parameter follows, and takes its place
			}
			return parts[3]
		})
		text = s.elsewhere.ReplaceAll(text, []byte("${1}REDACTED${2}"))
	}
	return text
}

// ScrubString is Scrub for a string.
func (scrubber Scrubber) ScrubString(text string) string { return string(scrubber.Scrub([]byte(text))) }
