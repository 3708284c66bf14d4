package extract

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
)

// challengeMarks are in the pages with which firewalls test for a human: Cloudflare,
// Imperva, DataDome, Sucuri, SiteGround, AWS WAF and Anubis.
var challengeMarks = []string{
	"_cf_chl_opt", `src="/_Incapsula_Resource?CWUDNSAI`, "captcha-delivery.com", "sucuri_cloudproxy_js",
	"/.well-known/sgcaptcha", "awsWafCookieDomainList", `id="anubis_challenge"`,
}

// HasChallengeHeader reports whether a firewall marked a response as its own.
func HasChallengeHeader(header http.Header) bool {
	return header.Get("Cf-Mitigated") != "" || header.Get("X-Amzn-Waf-Action") != ""
}

// HasChallengeMark reports whether a body holds a firewall's test for a human.
func HasChallengeMark(body []byte) bool {
	return slices.ContainsFunc(challengeMarks, func(mark string) bool { return bytes.Contains(body, []byte(mark)) })
}

// A page in the site's place has a few links, such as "forgot your password?"; a home page with a login box has more.
const maxBarrierLinks, maxLoginLinksAfterRedirect = 2, 10

// IsChallenge reports whether a page is a firewall's test, rather than an article that mentions one.
func (p *Page) IsChallenge() bool {
	return p.Anchors <= maxBarrierLinks && p.Scripts+len(p.Tags) > 0 && HasChallengeMark(p.HTML)
}

var passwordField = regexp.MustCompile(`(?i)<input[^>]*\stype\s*=\s*["']?password`)

// IsLoginForm reports whether a page is little more than a login form.
func (p *Page) IsLoginForm(afterRedirect bool) bool {
	return p.hasFewLinks(afterRedirect) && passwordField.Match(p.HTML)
}

func (p *Page) hasFewLinks(afterRedirect bool) bool {
	return p.Anchors <= maxBarrierLinks || afterRedirect && p.Anchors <= maxLoginLinksAfterRedirect
}
