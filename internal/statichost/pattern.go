package statichost

import (
	"regexp"
	"strconv"
	"strings"

	"botaudit/robots"
)

// pattern matches the URLs to which a rule applies.
type pattern struct {
	scheme string         // empty for any
	host   *regexp.Regexp // nil for any
	// start is the text before the first placeholder. It rules out most of a long list of rules without running their expressions.
	start string
	path  *regexp.Regexp
}

// values is what a pattern's placeholders matched, by name and by number.
type values map[string]string

func (p *pattern) match(r Request) (values, bool) {
	if !strings.HasPrefix(r.Path, p.start) || p.scheme != "" && p.scheme != r.Scheme {
		return nil, false
	}
	found := values{}
	matches := (p.host == nil || found.capture(p.host, r.Host)) && found.capture(p.path, r.Path)
	return found, matches
}

// reaches reports whether the pattern may match a path that starts with prefix.
func (p *pattern) reaches(prefix string) bool {
	return strings.HasPrefix(p.start, prefix) || strings.HasPrefix(prefix, p.start)
}

func (v values) capture(expression *regexp.Regexp, text string) bool {
	match := expression.FindStringSubmatch(text)
	for i := 1; i < len(match); i++ {
		v["$"+strconv.Itoa(i)] = match[i]
		if name := expression.SubexpNames()[i]; name != "" {
			v[":"+name] = match[i]
		}
	}
	return match != nil
}

var placeholderUse = regexp.MustCompile(`/?(?::[A-Za-z_]\w*[*+]?|\$\d)`)

// fill puts the values in place of ":name" and "$1".
func (v values) fill(template string) string {
	if len(v) == 0 {
		return template
	}
	filled := placeholderUse.ReplaceAllStringFunc(template, func(use string) string {
		name := strings.TrimPrefix(use, "/")
		value, known := v[strings.TrimRight(name, "*+")]
		switch {
		case !known:
			return use
		case value == "" && strings.HasSuffix(name, "*"):
			return "" // Vercel drops the slash with an empty list of segments
		default:
			return use[:len(use)-len(name)] + value
		}
	})
	if strings.HasPrefix(template, "/") && !strings.HasPrefix(filled, "/") {
		return "/" + filled
	}
	return filled
}

// escapeLiteral puts a rule's text in the form that paths are sent in.
func escapeLiteral(text string) string { return robots.Escape(strings.ReplaceAll(text, " ", "%20")) }

// literalStart returns the text before any of the special characters, without a slash that may be optional.
func literalStart(source, special string) string {
	if at := strings.IndexAny(source, special); at >= 0 {
		source = source[:at]
	}
	return strings.TrimRight(escapeLiteral(source), "/.")
}
