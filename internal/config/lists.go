package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"botaudit/crawler"
	"botaudit/internal/urllist"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// loadLists reads the list of URLs and the redirect map, unless a queued job has brought them.
func (s *Settings) loadLists(stdin io.Reader) error {
	if s.URLsFile != "" && s.URLs == nil {
		entries, err := readList(s.URLsFile, stdin, urllist.List)
		if err != nil {
			return err
		}
		s.URLs = make([]string, len(entries))
		for i, entry := range entries {
			s.URLs[i] = entry.URL
		}
		if slices.ContainsFunc(entries, func(e urllist.Entry) bool { return e.Reported != "" }) {
			for _, entry := range entries {
				s.Reported = append(s.Reported, entry.Reported)
			}
		}
	}
	if s.RedirectsFile != "" && s.Redirects == nil {
		entries, err := readList(s.RedirectsFile, stdin, urllist.RedirectMap)
		if err != nil {
			return err
		}
		s.Redirects = make([]crawler.Redirect, len(entries))
		for i, entry := range entries {
			s.Redirects[i] = crawler.Redirect{Old: entry.URL, New: entry.Target, Gone: entry.Gone}
		}
	}
	return nil
}

func readList(path string, stdin io.Reader, kind urllist.Kind) ([]urllist.Entry, error) {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
		return readInput(path, stdin, func(r io.Reader) ([]urllist.Entry, error) { return urllist.Read(r, kind) })
	}
	entries, err := urllist.ReadFolder(os.DirFS(path), kind)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return entries, nil
}

// ForInspection returns loaded settings that fetch the given URLs, the list and the map, and nothing else.
// Unless they name a site, it is the origin that most of those URLs are on. Paths belong to it, and so do the credentials.
func (s Settings) ForInspection(urls []string) (Settings, error) {
	s.Inspection, s.URLs = true, slices.Concat(urls, s.URLs)
	if s.Reported != nil {
		s.Reported = slices.Concat(make([]string, len(urls)), s.Reported)
	}
	if len(s.URLs)+len(s.Redirects) == 0 {
		return s, errors.New("name the URLs to inspect, or give a list with --urls or a redirect map with --redirects")
	}
	if s.URL == "" && s.BaseURL != "" {
		s.URL, s.BaseURL = s.BaseURL, ""
	}
	if s.URL == "" && len(s.MapHosts) > 0 {
		s.URL, _, _ = strings.Cut(s.MapHosts[0], "=")
	}
	if s.URL == "" {
		s.URL = s.listedOrigin()
	}
	if s.URL == "" {
		return s, errors.New("these are paths, so name their site with --base-url https://example.com")
	}
	// As in a start URL, a secret that is typed into one of these is sent and not kept.
	for i, typed := range urls {
		if HasLogin(typed) && originOf(typed) == originOf(s.URL) {
			s.TakeLogin(typed)
		}
		whole := typed
		if strings.HasPrefix(typed, "/") {
			whole = strings.TrimSuffix(originOf(s.URL), "/") + typed
		}
		s.takeSecrets(site.Settings{Start: whole})
		s.URLs[i] = weburl.WithoutSecrets(typed)
	}
	return s, nil
}

// listedOrigin returns the commonest origin of the listed and old URLs or, if those are all paths, of the map's targets.
func (s Settings) listedOrigin() (commonest string) {
	counts, known := map[string]int{}, ""
	count := func(typed string) {
		if known == "" || !strings.HasPrefix(typed, known) {
			known = originOf(typed) // lists are long, and mostly on one origin
		}
		if known != "" {
			counts[known]++
			if counts[known] > counts[commonest] {
				commonest = known
			}
		}
	}
	for _, typed := range s.URLs {
		count(typed)
	}
	for _, redirect := range s.Redirects {
		count(redirect.Old)
	}
	if commonest == "" {
		for _, redirect := range s.Redirects {
			count(redirect.New)
		}
	}
	return commonest
}

// originOf returns a URL's origin with a final slash. It is empty for a path or an invalid URL.
func originOf(typed string) string {
	if typed == "" || strings.HasPrefix(typed, "/") {
		return ""
	}
	url, err := weburl.ParseTyped(typed)
	if err != nil {
		return ""
	}
	return weburl.Origin(url) + "/"
}
