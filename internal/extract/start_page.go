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
	words := plainWords(p.title)
	for _, s := range p.prose.passages {
		words += plainWords(p.Text[s.start:s.end])
	}
	doubts := countPhrases(words, noticePhrases) + countPhrases(words, closedPhrases)
	if hasPhrase(words, tradeWords) && !slices.ContainsFunc(p.References, isPhoneLink) {
		doubts++
	}
	switch {
	case header.Get("Retry-After") != "", doubts > 1:
		return site.Brief
	case appearance == site.Ordinary:
		return site.Ordinary
	case doubts > 0, header.Get("Refresh") != "", metaRefresh.Match(p.HTML), metatags.Merge(p.Tags).Has(metatags.Noindex):
		return site.Brief
	case p.addressesVisitors(pageURL):
		return site.Ordinary
	}
	return site.Brief
}

var (
	metaRefresh = regexp.MustCompile(`(?i)<meta[^>]*\shttp-equiv\s*=\s*["']?refresh`)
	// descriptiveMarkup is what a page has for search results and previews.
	descriptiveMarkup = regexp.MustCompile(`(?i)<meta[^>]*\s(?:name|property)\s*=\s*["']?(?:description|og:title|og:description)\b|application/ld\+json`)
	contactInText     = regexp.MustCompile(`\w@[\w-]+\.\w|\+\d[\d ()-]{7,}\d|\b\d{3,5}\)? \d{3,4}[ -]\d{3,4}\b|\b0\d{2,3}-\d{7,8}\b`)
	statusPage        = regexp.MustCompile(`(?i)^https?://[^/]*status`)
)

func isPhoneLink(ref Reference) bool { return bytes.HasPrefix(ref.Href, []byte("tel:")) }

// addressesVisitors reports whether a page describes itself, gives a contact or links to another site, and to no status page.
func (p *Page) addressesVisitors(pageURL string) bool {
	found, base := descriptiveMarkup.Match(p.HTML) || contactInText.Match(p.Text), weburl.NewBase(pageURL)
	for _, ref := range p.References {
		found = found || ref.Kind == site.Canonical || ref.Kind == site.PreviewImage || isPhoneLink(ref) || bytes.HasPrefix(ref.Href, []byte("mailto:"))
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
