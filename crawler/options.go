package crawler

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// The defaults for Options.
const (
	DefaultConcurrency = 8
	DefaultTimeout     = 30 * time.Second
)

// Options say how to fetch. Unlike site.Settings they are never stored. The zero value works.
type Options struct {
	URLs        []string      // more start URLs, or those of an inspection
	Reported    []string      // optionally, Search Console's reason for each of URLs
	Redirects   []Redirect    // a map that the site is held to
	Concurrency int           // requests under way to each host
	Rate        float64       // requests a second to each host; it overrides Crawl-delay
	Timeout     time.Duration // for each request, body included
	Credentials http.Header   // sent only to the start URL's origin and to staging origins
	Secrets     []URLSecret   // besides those in the settings' URLs
	Proxy       *url.URL      // by default, from the environment
	TLS         *tls.Config
	Resolver    Resolver
	Renderer    Renderer // required if the settings say to render
	Previous    *PreviousRun
	// Logs, if set, counts the bots' hits once the site's own links have been followed. It must not change the crawl.
	Logs func(context.Context, *site.Crawl) *site.Logs

	// Save is given what is new several times a second. If it fails, the crawl stops.
	Save     func(site.Batch) error
	Progress func(Progress)
	Notice   func(string)

	dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Progress counts URLs while a crawl runs.
type Progress struct{ Requested, Waiting, Known int }

func (o Options) withDefaults() Options {
	o.Concurrency, o.Timeout = cmp.Or(o.Concurrency, DefaultConcurrency), cmp.Or(o.Timeout, DefaultTimeout)
	if o.Save == nil {
		o.Save = func(site.Batch) error { return nil }
	}
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	return o
}

// hasLogin reports whether pages are requested with more rights than a bot has. A sitemap's secret gives none.
func (o Options) hasLogin() bool {
	return len(o.Credentials) > 0 || slices.ContainsFunc(o.Secrets, func(s URLSecret) bool { return weburl.Path(s.For) == "" })
}

// forSettings fills in the defaults, and takes the secrets of settings that Prepare has not seen yet.
func (o Options) forSettings(settings site.Settings) Options {
	o = o.withDefaults()
	o.Secrets = slices.Concat(o.Secrets, SecretsIn(settings))
	scrubber := newScrubber(o.Secrets)
	o.URLs = slices.Clone(o.URLs)
	for i := range o.URLs {
		o.URLs[i] = scrubber.ScrubString(o.URLs[i])
	}
	return o
}

// Prepare checks settings and returns them with their URLs normalised and without secrets. Run calls it too.
func Prepare(settings site.Settings) (site.Settings, error) {
	settings.Start = weburl.WithoutSecrets(settings.Start)
	settings.MapHosts, settings.Sitemaps = withoutSecrets(settings.MapHosts), withoutSecrets(settings.Sitemaps)
	hosts, err := weburl.ParseHostMap(settings.MapHosts)
	if err != nil {
		return settings, err
	}
	settings.Start, err = weburl.ParseTyped(settings.Start)
	if err != nil {
		return settings, err
	}
	settings.Start, _ = hosts.Live(settings.Start)
	settings.Sitemaps = slices.Clone(settings.Sitemaps)
	for i, typed := range settings.Sitemaps {
		settings.Sitemaps[i], err = resolveTyped(typed, settings.Start, hosts)
		if err != nil {
			return settings, fmt.Errorf("sitemap: %w", err)
		}
	}
	if _, err := graph.NewAccess(site.NewCrawl(settings, time.Time{})); err != nil {
		return settings, err
	}
	for _, typed := range append(slices.Clone(settings.AllowHosts), settings.Start) {
		url, _ := weburl.ParseTyped(typed)
		if _, mapped := hosts.FetchFrom(url); !mapped {
			return settings, fmt.Errorf("map-host does not name %s, so it would never be requested; map it too", weburl.Host(url))
		}
	}
	if settings.Folder != "" && len(settings.AllowHosts)+len(hosts) > 0 {
		return settings, errors.New("a folder is audited without a network, so allow-host and map-host do not apply")
	}
	if settings.MaxURLs < 1 || settings.ProbeLimit < 1 {
		return settings, errors.New("max-urls and probe-limit must be at least 1")
	}
	settings.ProbeBlocked = settings.ProbeBlocked || settings.Folder != ""
	return settings, nil
}

// resolveTyped normalises a URL that the user gave, taking a path as one on the start URL's host.
func resolveTyped(typed, start string, hosts weburl.HostMap) (string, error) {
	url, err := weburl.ResolveTyped(typed, start)
	if err != nil {
		return "", err
	}
	url, _ = hosts.Live(url)
	return url, nil
}
