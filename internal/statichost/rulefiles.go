package statichost

import (
	"io/fs"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"botaudit/site"
)

// vendor is the host that reads _redirects and _headers. The two differ in the default status,
// in whether a final slash counts, and in whether a file wins over a redirect.
type vendor uint8

const (
	eitherVendor vendor = iota // nothing tells which, so Netlify's behaviour is used
	netlify
	cloudflare
)

var (
	netlifyRules     = regexp.MustCompile(`(?m)^\s*(?:\[\[\s*(?:redirects|headers)\s*\]\]|(?:redirects|headers)\s*=\s*\[)`)
	netlifySyntax    = regexp.MustCompile(`(?m)^[^#\n]*\s\d{3}!`)
	cloudflareSyntax = regexp.MustCompile(`(?m)^\s*!|^https://\S+\.(?:pages|workers)\.dev/`)
	cloudflareFiles  = []string{"wrangler.toml", "wrangler.json", "wrangler.jsonc", "_routes.json", "_worker.js"}
)

func findVendor(files fs.FS, project Project, redirects, headers string) vendor {
	has := func(name string) bool { return isFile(files, name) || project.has(name) }
	isNetlify := has("netlify.toml") || netlifySyntax.MatchString(redirects)
	isCloudflare := slices.ContainsFunc(cloudflareFiles, has) || cloudflareSyntax.MatchString(headers)
	switch {
	case isNetlify == isCloudflare:
		return eitherVendor
	case isNetlify:
		return netlify
	default:
		return cloudflare
	}
}

// ruleLines returns a file's lines, without blank ones and comments. A file whose lines a host would not find is listed as invalid.
func (h *Host) ruleLines(file, content string) (lines []site.UnappliedRule) {
	if strings.Contains(content, "\x00") {
		h.skip(site.UnappliedRule{File: file, Text: "(UTF-16, not UTF-8)"}, site.RuleInvalid)
		return nil
	}
	for i, line := range strings.Split(content, "\n") {
		rule := site.UnappliedRule{File: file, Line: i + 1, Text: strings.TrimSpace(line)}
		switch {
		case strings.Contains(rule.Text, "\r"):
			rule.Text = "(CR, not LF or CRLF, between lines)"
			h.skip(rule, site.RuleInvalid)
		case rule.Text != "" && rule.Text[0] != '#':
			lines = append(lines, rule)
		}
	}
	return lines
}

var (
	absoluteURL  = regexp.MustCompile(`^(https?)://([^/]+)(.*)$`)
	splatOrName  = regexp.MustCompile(`\\\*|:[A-Za-z]\w*`) // after regexp.QuoteMeta
	statusSyntax = regexp.MustCompile(`^([2-5]\d\d)(!?)$`)
)

// parsePattern reads a path or URL with "*" and ":name" in it.
func (h *Host) parsePattern(source string) (p pattern, ok bool) {
	expand := func(text, segment string) string {
		return splatOrName.ReplaceAllStringFunc(regexp.QuoteMeta(escapeLiteral(text)), func(token string) string {
			if token[0] == ':' {
				return "(?P<" + token[1:] + ">" + segment + ")"
			}
			return "(?P<splat>.*)"
		})
	}
	var err error
	if parts := absoluteURL.FindStringSubmatch(source); parts != nil {
		p.scheme, source = parts[1], "/"+strings.TrimPrefix(parts[3], "/")
		p.host, err = regexp.Compile("(?i)^" + expand(parts[2], `[^./]+`) + "$")
	}
	if err != nil || !strings.HasPrefix(source, "/") || strings.Contains(source, "?") {
		return p, false
	}
	expression := expand(source, `[^/]+`)
	if h.vendor != cloudflare { // Netlify matches with or without a final slash
		if folder, found := strings.CutSuffix(expression, "/(?P<splat>.*)"); found {
			expression = folder + "(?:/(?P<splat>.*))?"
		} else {
			expression = strings.TrimSuffix(expression, "/") + "/?"
		}
	}
	p.start = literalStart(source, "*:")
	p.path, err = regexp.Compile("^" + expression + "$")
	return p, err == nil
}

func (h *Host) readRedirects(lines []site.UnappliedRule) {
	for _, line := range lines {
		fields := strings.Fields(line.Text)
		if comment := slices.IndexFunc(fields, func(field string) bool { return field[0] == '#' }); comment >= 0 {
			fields = fields[:comment]
		}
		if slices.ContainsFunc(fields[1:], isCondition) {
			h.skip(line, site.RuleConditional)
			continue
		}
		r, valid := h.parseRoute(fields)
		from, supported := h.parsePattern(fields[0])
		switch {
		case !valid:
			h.skip(line, site.RuleInvalid)
		case !supported:
			h.skip(line, site.RuleUnsupported)
		default:
			r.source, r.from = line, from
			h.addRoute(r)
		}
	}
}

// isCondition reports whether a field is such as Country=de, or a query parameter such as id=:id.
func isCondition(field string) bool {
	name, _, found := strings.Cut(field, "=")
	return found && !strings.ContainsAny(name, "/?") && name != "Signed"
}

// parseRoute reads the target and status of "from to [status][!]".
func (h *Host) parseRoute(fields []string) (r route, ok bool) {
	if len(fields) < 2 {
		return r, false
	}
	r.to, r.status = fields[1], http.StatusMovedPermanently
	if h.vendor == cloudflare {
		r.status = http.StatusFound
	}
	if len(fields) > 2 {
		status := statusSyntax.FindStringSubmatch(fields[2])
		if status == nil {
			return r, false
		}
		r.status, _ = strconv.Atoi(status[1])
		r.force = status[2] != ""
	}
	isAbsolute := absoluteURL.MatchString(r.to)
	r.force = r.force || h.vendor == cloudflare && isRedirect(r.status)
	r.proxied = !isRedirect(r.status) && (isAbsolute || strings.HasPrefix(r.to, "/.netlify/"))
	return r, isAbsolute || strings.HasPrefix(r.to, "/")
}

// noteShadowedRoutes lists the redirects that match an existing page, which Cloudflare would follow and Netlify would not.
func (h *Host) noteShadowedRoutes() {
	var redirects []route
	for _, r := range h.routes {
		if !r.force && isRedirect(r.status) {
			redirects = append(redirects, r)
		}
	}
	// A folder that cannot be listed shows up when its pages are requested.
	_ = fs.WalkDir(h.files, ".", func(name string, _ fs.DirEntry, _ error) error {
		if len(redirects) == 0 {
			return fs.SkipAll
		}
		if !strings.HasSuffix(name, ".html") {
			return nil
		}
		file := h.prefix + escapeLiteral(name)
		paths := []string{file, strings.TrimSuffix(strings.TrimSuffix(file, "index.html"), ".html")}
		redirects = slices.DeleteFunc(redirects, func(r route) bool {
			for _, path := range paths {
				// The hosts agree on a rule that only leads to the page's usual URL.
				if found, matches := r.from.match(Request{Scheme: "https", Host: h.hostname, Path: path}); matches && found.fill(r.to) != paths[1] {
					h.skip(r.source, site.RuleShadowed)
					return true
				}
			}
			return false
		})
		return nil
	})
}

// readHeaders reads rules that are each a line with a pattern, and then lines with headers.
func (h *Host) readHeaders(lines []site.UnappliedRule) {
	var source site.UnappliedRule
	var changes []headerChange
	finishRule := func() {
		from, supported := h.parsePattern(source.Text)
		h.addHeaders(source, headerRule{from, changes}, supported)
	}
	for _, line := range lines {
		name, value, isHeader := strings.Cut(line.Text, ":")
		switch {
		case line.Text[0] == '!':
			changes = append(changes, headerChange{name: strings.TrimSpace(line.Text[1:]), action: removeHeader})
		case !isHeader && strings.ContainsAny(line.Text, " \t") && line.Text[0] != '/':
			h.skip(line, site.RuleInvalid)
		case !isHeader || line.Text[0] == '/' || absoluteURL.MatchString(line.Text):
			finishRule()
			source, changes = line, nil
		case source.Line == 0:
			h.skip(line, site.RuleInvalid)
		default:
			changes = append(changes, headerChange{name: strings.TrimSpace(name), value: strings.TrimSpace(value)})
		}
	}
	finishRule()
}
