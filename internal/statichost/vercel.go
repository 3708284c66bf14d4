package statichost

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"botaudit/site"
)

type vercelSettings struct {
	vercelOptions
	Redirects, Rewrites, Headers []vercelRule
	Routes                       []json.RawMessage
	BulkRedirectsPath            string
}

type vercelOptions struct {
	CleanURLs     bool
	TrailingSlash *bool
}

type vercelRule struct {
	Source, Destination string
	Permanent           *bool
	StatusCode          int
	Has, Missing        []vercelCondition
	Headers             []struct{ Key, Value string }
}

type vercelCondition struct {
	Type  string
	Value json.RawMessage // a regular expression, or an object of operators
}

func (h *Host) readVercel(file, content string) {
	var settings vercelSettings
	if err := json.Unmarshal([]byte(content), &settings); err != nil {
		h.skip(describeJSONError(file, content, err), site.RuleInvalid)
		return
	}
	h.vercel = &settings.vercelOptions
	_, err := fs.Stat(h.files, "_next") // Vercel routes a Next.js site by the framework's own rules
	h.needsExtension = !settings.CleanURLs && err != nil
	if len(settings.Routes) > 0 {
		h.skip(site.UnappliedRule{File: file, Text: "routes"}, site.RuleUnsupported)
	}
	if settings.BulkRedirectsPath != "" {
		h.skip(site.UnappliedRule{File: file, Text: "bulkRedirectsPath"}, site.RuleUnsupported)
	}
	for _, rule := range settings.Redirects {
		r := route{to: rule.Destination, status: cmp.Or(rule.StatusCode, http.StatusPermanentRedirect), force: true}
		if rule.Permanent != nil && !*rule.Permanent {
			r.status = http.StatusTemporaryRedirect
		}
		h.addVercelRoute(site.UnappliedRule{File: file, Text: "redirects: " + rule.Source}, rule, r)
	}
	for _, rule := range settings.Rewrites {
		r := route{to: rule.Destination, status: cmp.Or(rule.StatusCode, http.StatusOK)}
		r.proxied = absoluteURL.MatchString(r.to) || strings.HasPrefix(r.to+"/", "/api/") && !h.HasFile("api/index.html")
		h.addVercelRoute(site.UnappliedRule{File: file, Text: "rewrites: " + rule.Source}, rule, r)
	}
	for _, rule := range settings.Headers {
		h.addVercelHeaders(site.UnappliedRule{File: file, Text: "headers: " + rule.Source}, rule)
	}
}

// describeJSONError gives the line at which a file could not be read, and why.
func describeJSONError(file, content string, err error) site.UnappliedRule {
	offset, cause := int64(0), err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, cause = mismatch.Offset, "unexpected "+mismatch.Value
	}
	return site.UnappliedRule{File: file, Line: 1 + strings.Count(content[:offset], "\n"), Text: "(" + cause + ")"}
}

func (h *Host) addVercelRoute(source site.UnappliedRule, rule vercelRule, r route) {
	applies, known := rule.appliesTo(h.hostname)
	from, supported := parseVercelSource(rule.Source)
	switch {
	case !known:
		h.skip(source, site.RuleConditional)
	case !applies:
	case !supported:
		h.skip(source, site.RuleUnsupported)
	case r.to == "" || r.status < http.StatusOK || r.status > 599:
		h.skip(source, site.RuleInvalid)
	default:
		r.source, r.from = source, from
		h.addRoute(r)
	}
}

func (h *Host) addVercelHeaders(source site.UnappliedRule, rule vercelRule) {
	var changes []headerChange
	for _, header := range rule.Headers {
		changes = append(changes, headerChange{header.Key, header.Value, setHeader})
	}
	applies, known := rule.appliesTo(h.hostname)
	if applies {
		from, supported := parseVercelSource(rule.Source)
		h.addHeaders(source, headerRule{from, changes}, supported)
	} else if !known && affectsAudit(changes) {
		h.skip(source, site.RuleConditional)
	}
}

// appliesTo tests a rule's conditions. Only those on the host can be known without a visitor.
func (r vercelRule) appliesTo(hostname string) (applies, known bool) {
	known = true
	for i, condition := range slices.Concat(r.Has, r.Missing) {
		mustHold := i < len(r.Has)
		holds, ok := condition.holdsFor(hostname)
		if ok && holds != mustHold {
			return false, true
		}
		known = known && ok
	}
	return known, known
}

func (c vercelCondition) holdsFor(hostname string) (holds, known bool) {
	var expression string
	if c.Type != "host" || json.Unmarshal(c.Value, &expression) != nil {
		return false, false
	}
	holds, err := regexp.MatchString("^(?:"+expression+")$", hostname)
	return holds, err == nil
}

var (
	indexPath     = regexp.MustCompile(`/index(?:\.html)?/?$`)
	htmlExtension = regexp.MustCompile(`\.html/?$`)
)

// preferredPath returns where cleanUrls or trailingSlash redirect a path, or else the path itself.
func (o *vercelOptions) preferredPath(requested string) string {
	if o == nil || requested == "/" {
		return requested
	}
	addsSlash := o.TrailingSlash != nil && *o.TrailingSlash
	if o.CleanURLs {
		for _, ending := range []*regexp.Regexp{indexPath, htmlExtension} {
			if at := ending.FindStringIndex(requested); at != nil {
				if addsSlash || at[0] == 0 {
					return requested[:at[0]] + "/"
				}
				return requested[:at[0]]
			}
		}
	}
	bare := strings.TrimSuffix(requested, "/")
	switch {
	case o.TrailingSlash == nil, addsSlash && strings.HasPrefix(requested, "/.well-known"):
		return requested
	case addsSlash && path.Ext(bare) == "":
		return bare + "/"
	default:
		return bare
	}
}
