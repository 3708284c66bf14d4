package weburl

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// HostMap says from which staging origin each live site is fetched.
type HostMap []struct{ live, staging string }

// ParseHostMap reads pairs written as LIVE=STAGING.
func ParseHostMap(pairs []string) (HostMap, error) {
	hosts := make(HostMap, len(pairs))
	for i, pair := range pairs {
		live, staging, found := strings.Cut(pair, "=")
		if !found || strings.Contains(pair, "@") || strings.Contains(live, "?") {
			return nil, errors.New("write map-host as LIVE=STAGING, such as https://example.com=https://staging.example.com, and give any password with basic-auth")
		}
		var liveErr, stagingErr error
		hosts[i].live, liveErr = parseOrigin(live)
		hosts[i].staging, stagingErr = parseOrigin(staging)
		if err := cmp.Or(liveErr, stagingErr); err != nil {
			return nil, err
		}
	}
	return hosts, nil
}

func parseOrigin(typed string) (string, error) {
	url, err := ParseTyped(typed)
	if err != nil {
		return "", fmt.Errorf("map-host: %w", err)
	}
	if Path(url) != "/" {
		return "", fmt.Errorf("map-host takes whole hosts: write %s without a path or query", Origin(url))
	}
	return Origin(url), nil
}

// FetchFrom returns the origin that serves a URL, and whether it may be requested at all.
func (m HostMap) FetchFrom(url string) (string, bool) {
	for _, pair := range m {
		if Key(pair.live) == Key(url) {
			return pair.staging, true
		}
	}
	return Origin(url), len(m) == 0
}

// Live returns a staging URL under its live name.
func (m HostMap) Live(url string) (string, bool) {
	for _, pair := range m {
		if Host(pair.staging) == Host(url) && Key(pair.live) != Key(url) {
			return pair.live + Path(url), true
		}
	}
	return url, false
}

// Staging returns the staging origins.
func (m HostMap) Staging() []string {
	origins := make([]string, len(m))
	for i, pair := range m {
		origins[i] = pair.staging
	}
	return origins
}
