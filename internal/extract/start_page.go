package extract

import (
	"html"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"botaudit/internal/weburl"
	"botaudit/site"
)

const (
	// minNoticePhrases lets a real page have one, such as "Sorry, no dogs".
	minNoticePhrases = 2
	// minProfiles is how many other sites a business card links to. A notice often links to one, such as its host.
	minProfiles = 2
)

// StartAppearance is Appearance for a page that may be all that is left of a site. It is too slow for every page.
// It knows more languages, and gives site.Brief for a page that may be a notice, rather than for any short one.
func (p *Page) StartAppearance(url string, header http.Header) site.Appearance {
	appearance := p.Appearance()
	isClosed := func(message []byte, _ bool) bool { return closedPhrases.countIn(plainWords(message)) > 0 }
	switch {
	case appearance != site.Brief && appearance != site.Ordinary:
		return appearance
	case isClosed(p.lower(p.title), true):
		return site.SaysUnavailable
	case p.prose.length > maxHeadedProse:
		return site.Ordinary
	}
	words := plainWords(p.title)
	for _, s := range p.prose.passages {
		words += plainWords(p.Text[s.start:s.end])
	}
	closed, troubles, courtesies := closedPhrases.countIn(words), troublePhrases.countIn(words), courtesyPhrases.countIn(words)
	// A gardener has "maintenance" in the text as well as in a file's name.
	markup := plainWords(p.HTML)
	madeAsNotice := noticeMarkup.countIn(markup) > noticeMarkup.countIn(words)
	switch {
	case p.says(isClosed), p.isTitledAsTrouble(), closed+troubles > 0 && courtesies > 0:
		return site.SaysUnavailable
	case header.Get("Retry-After") != "", madeAsNotice, closed > 0, max(troubles, courtesies) >= minNoticePhrases:
		return site.Brief
	case troubles+courtesies == 0 && p.linksToProfiles(url) && !strings.Contains(markup, " type email"): // a launch page collects addresses
		return site.Ordinary
	}
	return appearance
}

// isTitledAsTrouble reports whether a part of the title names a trouble and nothing else, as in "Maintenance | Acme".
func (p *Page) isTitledAsTrouble() bool {
	return slices.ContainsFunc(titleJoint.Split(p.Title(), -1), func(part string) bool {
		words := plainWords([]byte(part))
		return slices.Contains(troublePhrases, words[1:]) || strings.Count(words, " ") == 1 && troublePhrases.countIn(words) > 0
	})
}

// linksToProfiles reports whether a page sends its reader to several other sites, as a business card does.
func (p *Page) linksToProfiles(url string) bool {
	base, sites := p.Base(url), map[string]bool{}
	for _, ref := range p.References {
		if target, ok := base.Resolve(string(ref.Href)); ok && ref.Kind == site.Anchor && weburl.Key(target) != weburl.Key(url) {
			sites[weburl.Key(target)] = true
		}
	}
	return len(sites) >= minProfiles
}

// plainWords returns a text in lower case, with one space before each of its words, and no punctuation but apostrophes.
func plainWords(text []byte) string {
	lower := strings.ReplaceAll(strings.ToLower(html.UnescapeString(string(text))), "’", "'")
	isSeparator := func(r rune) bool {
		return r != '\'' && (unicode.IsSpace(r) || unicode.IsPunct(r) || unicode.IsSymbol(r))
	}
	return " " + strings.Join(strings.FieldsFunc(lower, isSeparator), " ")
}

// countIn counts the phrases that a text from plainWords has.
func (list phrases) countIn(words string) (count int) {
	for _, phrase := range list {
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
