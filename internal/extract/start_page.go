package extract

import (
	"html"
	"net/http"
	"strings"
	"unicode"

	"botaudit/site"
)

// StartAppearance is Appearance for a page that may be all that is left of a site. It is too slow for every page.
// It knows more languages, and takes a longer text for site.Brief if that reads like a notice.
func (p *Page) StartAppearance(header http.Header) site.Appearance {
	appearance := p.Appearance()
	if appearance != site.Brief && appearance != site.Ordinary || p.prose.length > maxHeadedProse {
		return appearance
	}
	if p.says(func(message []byte, _ bool) bool { return countPhrases(plainWords(message), closedPhrases) > 0 }) {
		return site.SaysUnavailable
	}
	words := plainWords(p.title)
	for _, s := range p.prose.passages {
		words += plainWords(p.Text[s.start:s.end])
	}
	if header.Get("Retry-After") != "" || countPhrases(words, noticePhrases)+countPhrases(words, closedPhrases) >= minNoticePhrases {
		return site.Brief
	}
	return appearance
}

// minNoticePhrases lets a real page have one, such as "Sorry, no dogs".
const minNoticePhrases = 2

// plainWords returns a text in lower case, with one space before each of its words, and no punctuation but apostrophes.
func plainWords(text []byte) string {
	lower := strings.ReplaceAll(strings.ToLower(html.UnescapeString(string(text))), "’", "'")
	isSeparator := func(r rune) bool {
		return r != '\'' && (unicode.IsSpace(r) || unicode.IsPunct(r) || unicode.IsSymbol(r))
	}
	return " " + strings.Join(strings.FieldsFunc(lower, isSeparator), " ")
}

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
