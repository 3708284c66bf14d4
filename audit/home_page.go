package audit

import (
	"regexp"
	"strings"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

var (
	// homePath matches the root of a host or of a language, such as /de or /zh-hans, and a page named home there.
	homePath = regexp.MustCompile(`(?i)^(/[a-z]{2}([-_]([a-z]{2}|han[st]|latn|cyrl|419))?)?(/(home|homepage|main)(\.[a-z]+)?)?$`)
	// campaignQuery matches a query that only says where a visitor came from.
	campaignQuery = regexp.MustCompile(`^((utm_\w+|ref|from|source)=[^&]*&?)*$`)
)

// isHomePage reports whether a URL is the root of its host or of a language, the page to which the host's root redirects,
// or a directory at which the crawl began.
func (v *view) isHomePage(id site.ID, bot int) bool {
	url := v.URL(id)
	origin := weburl.Origin(url)
	if root := v.Find(origin + "/"); root != 0 && v.destination(root, bot) == id {
		return true
	}
	if _, query, _ := strings.Cut(url, "?"); !campaignQuery.MatchString(query) {
		return false
	}
	plain := graph.PlainURL(url)
	if homePath.MatchString(strings.TrimPrefix(plain, origin)) {
		return true
	}
	if v.Inspection && v.Run.Settings.Folder == "" { // it has no start page
		return false
	}
	start := v.Run.Settings.Start
	if landing := v.startPageOf(bot); landing != 0 {
		start = v.URL(landing)
	}
	return plain+"/" == graph.WithoutIndexFile(start)
}
