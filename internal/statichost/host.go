// Package statichost answers requests for a built folder as Netlify, Cloudflare Pages or Vercel would,
// by the rules in _redirects, _headers and vercel.json.
package statichost

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"botaudit/internal/weburl"
	"botaudit/site"
)

// Host serves one folder. It is safe for concurrent use.
type Host struct {
	// Unapplied is the rules that Answer does not follow.
	Unapplied []site.UnappliedRule

	files    fs.FS
	hostname string
	prefix   string // the path at which the folder is published, ending in "/"
	vendor   vendor // that reads _redirects and _headers
	vercel   *vercelOptions
	// needsExtension means that about.html does not answer for /about.
	needsExtension bool
	routes         []route
	headers        []headerRule
}

// Request is the parts of a URL, escaped as they are sent.
type Request struct{ Scheme, Host, Path, Query string }

// Answer is a response without its body.
type Answer struct {
	Status int
	Header http.Header
	File   string // that holds the body, if there is one
}

// route is a redirect or a rewrite.
type route struct {
	source  site.UnappliedRule // its place and text, in case it has to be listed
	from    pattern
	to      string
	status  int
	force   bool // it applies even where there is a file
	proxied bool
}

type headerRule struct {
	from    pattern
	changes []headerChange
}

type headerChange struct {
	name, value string
	action      headerAction
}

type headerAction uint8

const (
	addHeader headerAction = iota
	setHeader
	removeHeader
)

const (
	redirectsFile = "_redirects"
	headersFile   = "_headers"
	vercelFile    = "vercel.json"
)

// errProxied is for a URL that a rule passes to another server or to a function.
var errProxied = errors.New(site.ErrorProxied)

// errOutsideFolder is for a URL that is not under the base URL, where the host may have other content.
var errOutsideFolder = errors.New(site.ErrorOutsideFolder)

// New reads the rules of a folder that is published at a normalised URL ending in "/".
func New(files fs.FS, project Project, baseURL string) (*Host, error) {
	h := &Host{files: files, hostname: weburl.Hostname(baseURL), prefix: weburl.Path(baseURL)}
	redirects, redirectsErr := readIfExists(files, redirectsFile)
	headers, headersErr := readIfExists(files, headersFile)
	vercel, vercelName, vercelErr := project.read(files, vercelFile)
	netlify, netlifyName, netlifyErr := project.read(files, "netlify.toml")
	if err := errors.Join(redirectsErr, headersErr, vercelErr, netlifyErr); err != nil {
		return nil, err
	}
	if vercelName != "" {
		h.readVercel(vercelName, vercel)
	}
	if netlifyRules.MatchString(netlify) {
		h.skip(site.UnappliedRule{File: netlifyName}, site.RuleUnsupported)
	}
	h.vendor = findVendor(files, project, redirects, headers)
	h.readRedirects(h.ruleLines(redirectsFile, redirects))
	h.readHeaders(h.ruleLines(headersFile, headers))
	if h.vendor == eitherVendor {
		h.noteShadowedRoutes()
	}
	return h, nil
}

func readIfExists(files fs.FS, name string) (string, error) {
	if !isFile(files, name) {
		return "", nil
	}
	content, err := fs.ReadFile(files, name)
	return strings.TrimPrefix(string(content), "\uFEFF"), err
}

func isFile(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && info.Mode().IsRegular()
}

// skip lists a rule as one that is not applied.
func (h *Host) skip(rule site.UnappliedRule, reason site.UnappliedReason) {
	rule.Text, rule.Reason = fmt.Sprintf("%.200s", rule.Text), reason
	h.Unapplied = append(h.Unapplied, rule)
}

func (h *Host) addRoute(r route) {
	if !r.from.reaches(h.prefix) {
		h.skip(r.source, site.RuleOutsideBase)
		return
	}
	if r.proxied {
		h.skip(r.source, site.RuleProxied)
	}
	h.routes = append(h.routes, r)
}

// addHeaders adds a rule for headers, or lists it as unapplied.
func (h *Host) addHeaders(source site.UnappliedRule, rule headerRule, supported bool) {
	switch {
	case supported && rule.from.reaches(h.prefix):
		h.headers = append(h.headers, rule)
	case !affectsAudit(rule.changes):
	case supported:
		h.skip(source, site.RuleOutsideBase)
	default:
		h.skip(source, site.RuleUnsupported)
	}
}

// auditedHeaders are those that can change an audit. A rule for others need not be listed as unapplied.
var auditedHeaders = []string{"X-Robots-Tag", "Link", "Refresh", "Content-Type"}

func affectsAudit(changes []headerChange) bool {
	return slices.ContainsFunc(changes, func(c headerChange) bool { return slices.Contains(auditedHeaders, http.CanonicalHeaderKey(c.name)) })
}

// Answer says what the host sends for a URL. An error has the text site.ErrorProxied or site.ErrorOutsideFolder.
func (h *Host) Answer(r Request) (Answer, error) {
	if r.Path+"/" == h.prefix {
		return redirect(http.StatusMovedPermanently, h.prefix, r), nil
	}
	if !strings.HasPrefix(r.Path, h.prefix) {
		return h.answerOutside(r.Path)
	}
	if to := h.vercel.preferredPath(r.Path); to != r.Path && to+"/" != h.prefix {
		return redirect(http.StatusPermanentRedirect, to, r), nil
	}
	file, needsSlash := h.fileAt(r.Path)
	answer := Answer{Status: http.StatusOK, Header: h.headersFor(r), File: file}
	route, to := h.routeFor(r, file != "")
	switch {
	case route == nil && needsSlash:
		return redirect(http.StatusMovedPermanently, r.Path+"/", r), nil
	case route == nil:
	case route.proxied:
		return Answer{}, errProxied
	case isRedirect(route.status):
		return redirect(route.status, to, r), nil
	default:
		to, _, _ = strings.Cut(to, "?")
		answer.Status = route.status
		answer.File, _ = h.fileAt(to)
	}
	if answer.File == "" && answer.Status == http.StatusOK {
		answer.Status = http.StatusNotFound
	}
	return answer, nil
}

// answerOutside answers a URL that is not under the base. A URL of the folder that lacks only the base path gets a 404, since that is
// the usual mistake of a site that is published below the root. /robots.txt gets one too, since a failure there would stop the crawl.
func (h *Host) answerOutside(path string) (Answer, error) {
	file, _ := h.fileAt(h.prefix + strings.TrimPrefix(path, "/"))
	if path == "/robots.txt" || file != "" && path != "/" {
		return Answer{Status: http.StatusNotFound, Header: http.Header{}}, nil
	}
	return Answer{}, errOutsideFolder
}

func isRedirect(status int) bool { return status/100 == 3 }

// redirect passes the request's query on, unless the target has one.
func redirect(status int, to string, r Request) Answer {
	to, _, _ = strings.Cut(to, "#")
	if r.Query != "" && !strings.Contains(to, "?") {
		to += "?" + r.Query
	}
	return Answer{Status: status, Header: http.Header{"Location": {to}}}
}

func (h *Host) routeFor(r Request, hasFile bool) (found *route, to string) {
	for i := range h.routes {
		route := &h.routes[i]
		if hasFile && !route.force {
			continue
		}
		if values, matches := route.from.match(r); matches {
			return route, values.fill(route.to)
		}
	}
	return nil, ""
}

func (h *Host) headersFor(r Request) http.Header {
	header := http.Header{}
	for _, rule := range h.headers {
		values, matches := rule.from.match(r)
		if !matches {
			continue
		}
		for _, change := range rule.changes {
			switch before := header.Get(change.name); {
			case change.action == removeHeader:
				header.Del(change.name)
			case change.action == addHeader && before != "":
				header.Set(change.name, before+", "+values.fill(change.value))
			default:
				header.Set(change.name, values.fill(change.value))
			}
		}
	}
	return header
}

// fileAt returns the file that a path names, and whether the host first redirects to the path with a final slash.
func (h *Host) fileAt(path string) (file string, needsSlash bool) {
	name, inside := strings.CutPrefix(path, h.prefix)
	if !inside {
		return "", false
	}
	name, hasSlash := strings.CutSuffix(weburl.Unescape(name), "/")
	index := strings.TrimPrefix(name+"/index.html", "/")
	isVercel := h.vercel != nil // which serves a page with or without a final slash
	var candidates []string
	switch {
	case name == "", hasSlash && (!isVercel || h.needsExtension):
		candidates = []string{index}
	case h.needsExtension:
		candidates = []string{name, index}
	case hasSlash:
		candidates = []string{index, name + ".html"}
	default:
		candidates = []string{name, name + ".html", index}
	}
	at := slices.IndexFunc(candidates, h.HasFile)
	if at < 0 {
		return "", false
	}
	return candidates[at], candidates[at] == index && name != "" && !hasSlash && !isVercel
}

// HasFile reports whether the folder has a file of that name for the host to publish.
func (h *Host) HasFile(name string) bool {
	return name != redirectsFile && name != headersFile && name != vercelFile && isFile(h.files, name)
}
