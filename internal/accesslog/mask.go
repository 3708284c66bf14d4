package accesslog

import (
	"regexp"
	"strings"

	"botaudit/internal/packed"
	"botaudit/internal/weburl"
	"botaudit/robots"
)

// masker numbers the URLs that the crawl did not meet. No page of the site links to them, so they may be
// a visitor's private URLs, or endless in number. The parts that look like either are replaced with *.
type masker struct {
	addresses packed.Table
	masked    map[string]uint32 // the URLs whose path is not kept as it is
}

const maxKeptLength = 600

func (m *masker) number(url string, purpose robots.Purpose) uint32 {
	// These bots go wherever a person pastes a link or opens a page.
	followsVisitors := purpose == robots.AIUser || purpose == robots.Preview || purpose == robots.Ads
	if followsVisitors && weburl.Path(url) != "/robots.txt" || len(url) > maxKeptLength {
		return m.add(maskBelowSection(url))
	}
	url = maskQuery(url)
	if number := m.addresses.Find(url); number != 0 {
		return number
	}
	if number, known := m.masked[url]; known {
		return number
	}
	if m.addresses.Len() > maxCached {
		return m.add(maskBelowSection(url))
	}
	address := maskPath(url)
	number := m.add(address)
	if address != url && len(m.masked) < maxCached/10 {
		m.masked[url] = number
	}
	return number
}

// add numbers an address. Once there are too many even of masked ones, it keeps only the origin.
func (m *masker) add(address string) uint32 {
	if m.addresses.Len() > maxCached+maxCached/10 && m.addresses.Find(address) == 0 {
		address = weburl.Origin(address) + "/*"
	}
	return m.addresses.Add([]byte(address))
}

var (
	// pageQuery is how sites address a page, as in ?p=12.
	pageQuery = regexp.MustCompile(`^(?:(?:(?:id|p|page|paged|cat|(?:page|post|product|article|cat|category)_?id)=\d{1,8}|lang=[a-zA-Z-]{2,7})(?:&|$))+$`)
	plainName = regexp.MustCompile(`^[a-z][a-z_-]{0,23}=`)
)

// maskQuery keeps only the first parameter's name, unless the query names a page.
func maskQuery(url string) string {
	bare, query, found := strings.Cut(url, "?")
	if !found || pageQuery.MatchString(query) {
		return url
	}
	return bare + "?" + plainName.FindString(query) + "*"
}

func maskPath(url string) string {
	bare, _, _ := strings.Cut(url, "?")
	if weburl.LooksLikeAction(bare) {
		return maskBelowSection(url)
	}
	kept := len(weburl.Origin(url)) + 1
	for segment := range strings.SplitSeq(bare[kept:], "/") {
		if mayBePersonal(segment) {
			return url[:kept] + "*"
		}
		kept += len(segment) + 1
	}
	return url
}

// mayBePersonal looks for an e-mail address, a phone or account number, a session, a token, or a scanner's payload.
func mayBePersonal(segment string) bool {
	const longNumber, tokenChanges = 9, 5
	digits, changes, previous := 0, 0, byte('-')
	for i := 0; i < len(segment); i++ {
		kind := byte('-')
		switch c := segment[i]; {
		case c == '%' && i+2 < len(segment):
			if oddEscapes[segment[i+1:i+3]] {
				return true
			}
			i += 2
		case c == '@', c == ';', c == '$', c == '=', c == '.' && i == 0:
			return true
		case '0' <= c && c <= '9':
			kind = '0'
		case 'a' <= c && c <= 'z':
			kind = 'a'
		case 'A' <= c && c <= 'Z':
			kind = 'A'
		}
		digits++
		if kind != '0' {
			digits = 0
		}
		// Words seldom go from letters to digits or capitals, and tokens often do.
		if kind != previous && kind != '-' && previous != '-' && (previous != 'A' || kind != 'a') {
			changes++
		}
		if digits == longNumber || changes == tokenChanges {
			return true
		}
		previous = kind
	}
	return false
}

var oddEscapes = map[string]bool{"00": true, "22": true, "25": true, "3C": true, "40": true, "5C": true, "7B": true}

// maskBelowSection keeps only a URL's first folder, unless that may be personal too.
func maskBelowSection(url string) string {
	const longestName = 49
	section := weburl.Section(url)
	if name := strings.Trim(section, "/"); len(name) > longestName || mayBePersonal(name) {
		section = "/"
	}
	return weburl.Origin(url) + section + "*"
}
