package extract

import (
	"bytes"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"botaudit/internal/weburl"
	"botaudit/metatags"
	"botaudit/site"
)

// StartAppearance is Appearance for a page that may be the whole site, or all that is left of it. It is too slow for every page.
// Length does not decide here: a business card is Ordinary, and a page that may be a notice is Brief.
func (p *Page) StartAppearance(pageURL string, header http.Header) site.Appearance {
	appearance := p.Appearance()
	if appearance != site.Brief && appearance != site.Ordinary || p.prose.length > maxHeadedProse {
		return appearance
	}
	if p.says(func(message []byte, _ bool) bool { return hasPhrase(plainWords(message), closedPhrases) }) {
		return site.SaysUnavailable
	}
	var prose string
	for _, s := range p.prose.passages {
		prose += plainWords(p.Text[s.start:s.end])
	}
	words := plainWords(p.title) + prose
	doubts := countPhrases(words, noticePhrases) + countPhrases(words, closedPhrases)
	if hasPhrase(words, tradeWords) && !p.hasPhoneNumber() {
		doubts++
	}
	switch {
	case header.Get("Retry-After") != "", doubts > 2, doubts == 2 && !p.leadsWithItsSubject():
		return site.Brief
	case appearance == site.Ordinary:
		return site.Ordinary
	case doubts > 0, hasPhrase(prose, statePhrases), weAreDoing.MatchString(prose):
		return site.Brief
	case header.Get("Refresh") != "", metaRefresh.Match(p.HTML), metatags.Merge(p.Tags).Has(metatags.Noindex):
		return site.Brief
	case p.leadsWithItsSubject() && p.addressesVisitors(pageURL):
		return site.Ordinary
	}
	return site.Brief
}

var (
	metaRefresh = regexp.MustCompile(`(?i)<meta[^>]*\shttp-equiv\s*=\s*["']?refresh`)
	// metaDescription is what a page says of itself for search results and previews.
	metaDescription = regexp.MustCompile(`(?i)<meta[^>]*\s(?:name|property)\s*=\s*["']?(?:description|og:title|og:description)\b[^>]*`)
	contactMarkup   = regexp.MustCompile(`(?i)href\s*=\s*["']?mailto:|\stype\s*=\s*["']?(?:email|application/ld\+json)`)
	emailAddress    = regexp.MustCompile(`\w(?:@| ?[\[(]at[\])] ?)[\w-]+\.\w`)
	phoneNumber     = regexp.MustCompile(`(?:\d[ ()-]{0,2}){9}\d`)
	statusPage      = regexp.MustCompile(`(?i)^https?://[^/]*status`)
	// A name has no long word in lower case, up to what follows it as in "Dr Roy, dentist".
	lowerCaseWord = regexp.MustCompile(`\s\p{Ll}{4}`)
	afterName     = regexp.MustCompile(`(?s)(?:[,:|–—·]| - ).*`)
	weAreDoing    = regexp.MustCompile(` we(?:'re| are) (?:\w+ )?\w+ing\b`)
)

// leadsWithItsSubject reports whether the first heading says what the page is about: it is a name that the title has,
// or it is in the description. A notice leads with its own news. That holds in any language.
func (p *Page) leadsWithItsSubject() bool {
	if len(p.prose.passages) == 0 {
		return p.Anchors > 1 // it is only links
	}
	first := p.prose.passages[max(0, slices.IndexFunc(p.prose.passages, func(s passage) bool { return s.isHeading }))]
	lead := p.Text[first.start:first.end]
	words := strings.Fields(plainWords(lead))
	hasHalf := func(text []byte) bool { return len(words) > 0 && 2*countPhrases(plainWords(text), words) >= len(words) }
	name := lead[:len(lead)-len(afterName.Find(lead))]
	return hasHalf(p.title) && !lowerCaseWord.Match(name) || hasHalf(bytes.Join(metaDescription.FindAll(p.HTML, -1), []byte(" ")))
}

func (p *Page) hasPhoneNumber() bool {
	return phoneNumber.Match(p.Text) || slices.ContainsFunc(p.References, func(ref Reference) bool { return bytes.HasPrefix(ref.Href, []byte("tel:")) })
}

// addressesVisitors reports whether a page describes itself, gives a contact or links to another site, and to no status page.
func (p *Page) addressesVisitors(pageURL string) bool {
	found := metaDescription.Match(p.HTML) || contactMarkup.Match(p.HTML) || emailAddress.Match(p.Text) || p.hasPhoneNumber()
	base := weburl.NewBase(pageURL)
	for _, ref := range p.References {
		found = found || ref.Kind == site.Canonical || ref.Kind == site.PreviewImage
		if url, ok := base.Resolve(string(ref.Href)); ok && ref.Kind == site.Anchor && weburl.Key(url) != weburl.Key(pageURL) {
			if statusPage.MatchString(url) {
				return false
			}
			found = true
		}
	}
	return found
}

// plainWords returns a text in lower case, with one space before each of its words, and no punctuation but apostrophes.
func plainWords(text []byte) string {
	lower := strings.ReplaceAll(strings.ToLower(html.UnescapeString(string(text))), "’", "'")
	isSeparator := func(r rune) bool {
		return r != '\'' && (unicode.IsSpace(r) || unicode.IsPunct(r) || unicode.IsSymbol(r))
	}
	return " " + strings.Join(strings.FieldsFunc(lower, isSeparator), " ")
}

func hasPhrase(words string, phrases []string) bool { return countPhrases(words, phrases) > 0 }

func countPhrases(words string, phrases []string) (count int) {
	for _, phrase := range phrases {
		// A phrase in Latin letters begins at a word, or "garden maintenance" would be French.
		if isLetter(phrase[0]) {
			phrase = " " + phrase
		}
		if strings.Contains(words, phrase) {
			count++
		}
	}
	return count
}
