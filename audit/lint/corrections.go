package lint

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"botaudit/audit/edit"
	"botaudit/internal/spell"
	"botaudit/internal/weburl"
	"botaudit/robots"
)

var (
	fieldNames = map[robots.Field]string{
		robots.UserAgent: "User-agent", robots.Allow: "Allow", robots.Disallow: "Disallow", robots.Sitemap: "Sitemap", robots.CrawlDelay: "Crawl-delay",
	}
	standardFields = slices.Sorted(maps.Values(fieldNames))
)

// meantField returns the standard field that a name is, or is a misspelling of.
func meantField(name string) (robots.Field, bool) {
	if meant, near := spell.Meant(name, standardFields); near {
		for field, spelling := range fieldNames {
			if spelling == meant {
				return field, true
			}
		}
	}
	return robots.Other, false
}

// meantLine returns the field and value that a line's author meant, whether or not bots can read them.
func meantLine(line *robots.Line) (robots.Field, string) {
	name, value := line.Name, line.Value
	switch {
	case line.Field == robots.Other && sitemapURL.MatchString(line.Text):
		return robots.Sitemap, sitemapURL.FindStringSubmatch(line.Text)[1]
	case hasFullWidthColon(line):
		name, value, _ = strings.Cut(line.Text, "：")
	case line.Field == robots.Unreadable || splitsAtLaterColon(line):
		name, value, _ = strings.Cut(line.Text, " ")
	case line.Field != robots.Other:
		return line.Field, line.Value
	}
	if field, found := meantField(strings.TrimFunc(name, isInvisible)); found {
		return field, strings.TrimSpace(value)
	}
	return line.Field, line.Value
}

// sitemapURL matches a sitemap's URL on a line of its own, or after a name such as "Video Sitemap".
var sitemapURL = regexp.MustCompile(`(?i)^(?:[\w-]+ sitemap: *)?(https?://\S*sitemap\S*)$`)

func isRule(field robots.Field) bool { return field == robots.Allow || field == robots.Disallow }

func isInvisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

var writeLine = say("Write:\n%s", "请写成：\n%s")

func (p *pass) rewrite(line *robots.Line, text string, meant *edit.Agents) *edit.Edit {
	return &edit.Edit{File: p.Parsed, Changes: []edit.Change{edit.Rewrite(line, text)}, For: meant, Action: writeLine.With(text)}
}

// correct returns the edit that writes a line as its author meant it.
func (p *pass) correct(line *robots.Line, field robots.Field, value string) *edit.Edit {
	in := p.sections().of(line)
	meant := in.meantFor()
	if field == robots.UserAgent && line.Field != robots.UserAgent {
		// The rules below the line have been binding the group above it, and would bind the section above once that is corrected.
		meant = edit.Union(edit.AgentsNamed(value), p.agentsOf(line.Group), in.above.meantFor())
	}
	if isRule(field) && p.isOnOtherHost(value) {
		return &edit.Edit{File: p.Parsed, Refusal: otherHost.With()}
	}
	e := p.rewrite(line, corrected(field, value), meant)
	if !isRule(field) || canMatch(value) {
		return e
	}
	// "/*.php" for ".php" is likely, but closes too much to be left to a guess.
	e.Optional = strings.Count(e.Changes[0].Text, "*") > strings.Count(line.Raw, "*")
	if host := hostOf(value); host != "" && len(p.hosts()) == 0 {
		e.Action, e.Optional = ifOwnHost.With(host, e.Action), true
	}
	return e
}

var ifOwnHost = say("If this is not the robots.txt of %s, move the rule there. %s", "如果这不是 %s 的 robots.txt，请把规则移到那里。%s")

var otherHost = say("A robots.txt governs its own host only. Move the rule to that host's robots.txt, with the path alone.",
	"robots.txt 只对它所在的主机有效。请把这条规则移到该主机的 robots.txt 中，并且只写路径。")

// isOnOtherHost reports whether a rule's value is a URL, on a host that is known not to be the file's.
func (p *pass) isOnOtherHost(value string) bool {
	host := hostOf(value)
	return host != "" && len(p.hosts()) > 0 && !p.hosts()[host]
}

// ownHosts returns the hosts that may be the file's: that of its URL or else those of its sitemaps.
func (f File) ownHosts() map[string]bool {
	hosts := map[string]bool{hostOf(f.URL): true}
	for line := range f.Lines() {
		if f.URL == "" && line.Field == robots.Sitemap {
			hosts[hostOf(line.Value)] = true
		}
	}
	delete(hosts, "")
	return hosts
}

// bareHost matches a host name or an IP address at the start of a value, and not a file's name such as jquery.min.js.
var bareHost = regexp.MustCompile(`(?i)^(www\.[a-z0-9.-]+|[a-z0-9.-]+\.(com|org|net|edu|gov|cn|uk|de|io)|\d+(\.\d+){3})(/|$)|^([a-z0-9-]+\.){2,}[a-z]{2}/`)

// asURL normalises a value that is a URL, with or without its scheme.
func asURL(value string) (url string, ok bool) {
	if bareHost.MatchString(value) {
		value = "http://" + value
	}
	return weburl.Normalize(value)
}

func hostOf(value string) string {
	url, ok := asURL(value)
	if !ok {
		return ""
	}
	_, host, _ := strings.Cut(weburl.Origin(url), "://")
	return strings.TrimPrefix(host, "www.")
}

// corrected writes a line as it should be. It corrects a rule's path too, so that the new line raises no other problem.
func corrected(field robots.Field, value string) string {
	values := []string{value}
	if isRule(field) && !canMatch(value) {
		if meant := meantPatterns(value); meant != nil {
			values = meant
		}
	}
	start := fieldNames[field] + ": "
	return strings.TrimSpace(start + strings.Join(values, "\n"+start))
}

// canMatch reports whether a rule's value is empty, or could be found in an escaped path and query.
func canMatch(value string) bool {
	path, _, _ := strings.Cut(value, "?")
	return value == "" || startsLikePattern(value) && value == strings.TrimSpace(value) && !strings.ContainsAny(value, " \t\"<>") &&
		(strings.Contains(path, "*") || !strings.ContainsAny(path, "\\|^`{}"))
}

func startsLikePattern(value string) bool { return value[0] == '/' || value[0] == '*' }

// meantPatterns returns the patterns that a value which cannot match was meant to be, or nil if that is unclear.
func meantPatterns(value string) []string {
	if !utf8.ValidString(value) || secondField.MatchString(value) || notAPath.MatchString(value) {
		return nil
	}
	values := strings.FieldsFunc(value, func(r rune) bool { return unicode.IsSpace(r) || r == ',' })
	if slices.ContainsFunc(values, func(v string) bool { return !startsLikePattern(v) }) {
		values = []string{value} // one path with spaces in it, not a list
	}
	var patterns []string
	for _, value := range values {
		pattern := meantPattern(value)
		// A guess must never block the whole site.
		if pattern == "" || pattern == "/" || pattern == "/*" || !canMatch(pattern) {
			return nil
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

var notAPath = regexp.MustCompile(`(?i)^(all|everything|none|null|nothing|yes|no|true|false)$|^/\s|^\w+:([^/]|$)`)

var fileType = regexp.MustCompile(`^\.(\w+\$|pdf|jpe?g|png|gif|php|html?|js|css|xml|zip)$`)

var queryPart = regexp.MustCompile(`^([?&]|[\w-]+=)`)

func meantPattern(value string) string {
	value = strings.Trim(strings.TrimSpace(value), "\"'“”^")
	if fileType.MatchString(value) || queryPart.MatchString(value) {
		value = "*" + value
	}
	url, absolute := asURL(value)
	if !absolute {
		url, _ = weburl.Normalize("http://host/" + strings.TrimLeft(value, "/／\\"))
	}
	pattern := weburl.Path(weburl.Readable(url))
	if strings.HasPrefix(value, "*/") {
		return strings.TrimPrefix(pattern, "/") // "/*/a" would miss /a
	}
	return pattern
}
