package extract

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"regexp"

	"botaudit/internal/weburl"
	"botaudit/site"
)

// The limits of the sitemap protocol. Bots ignore what lies past them.
const (
	MaxSitemapBytes = 50 << 20
	maxSitemapURLs  = 50_000
)

// Sitemap is the URLs that can be read from a sitemap, and one of its faults:
// the first that leaves URLs unread, or else the first of all.
type Sitemap struct {
	URLs       []string
	Alternates []Alternate
	IsIndex    bool
	Problem    site.SitemapProblem
	Detail     string
}

// Alternate is an hreflang link of the entry at a position in Sitemap.URLs.
type Alternate struct {
	Entry int
	URL   string
}

// sitemapReader fills a Sitemap from a document in UTF-8.
type sitemapReader struct {
	Sitemap
	doc []byte
	at  int // the start of the line or token that is being read
}

var (
	sitemapRoot = regexp.MustCompile(`<(?:[\w.-]+:)?(?:urlset|sitemapindex|rss|feed)[\s/>]`)
	webPage     = regexp.MustCompile(`(?i)^\s*(?:<[?!][^>]*>\s*)*<(?:!doctype\s+)?html[\s>]`)
)

// ReadSitemap reads a sitemap in any format, gzipped or not, without the secrets that it repeats.
func ReadSitemap(body []byte, scrubber weburl.Scrubber) Sitemap {
	body, err := gunzipIfPacked(body)
	r := sitemapReader{doc: scrubber.Scrub(decode(body[:min(len(body), MaxSitemapBytes)], xhtmlType).doc)}
	r.read()
	switch {
	case len(body) > MaxSitemapBytes:
		r.Problem, r.Detail = site.SitemapTooLarge, ""
	case err != nil:
		r.Problem, r.Detail = site.SitemapMalformed, "the gzip data is damaged: "+err.Error()
	}
	return r.Sitemap
}

// gunzipIfPacked returns what it could unpack, even with an error.
func gunzipIfPacked(body []byte) ([]byte, error) {
	if !bytes.HasPrefix(body, []byte("\x1f\x8b")) {
		return body, nil
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(unpacked, MaxSitemapBytes+1))
}

func (r *sitemapReader) read() {
	content := bytes.TrimSpace(r.doc)
	hasLoc := bytes.Contains(content, []byte("<loc>"))
	switch {
	case len(content) == 0:
		r.Problem, r.Detail = site.SitemapUnrecognized, "the file is empty"
	// A site's layout is sometimes wrapped around its sitemap, so a page with entries is read.
	case !hasLoc && webPage.Match(content):
		r.Problem, r.Detail = site.SitemapUnrecognized, "the file is a web page"
	case content[0] == '<' || sitemapRoot.Match(content):
		readXML(r)
	default:
		r.readLines()
	}
}

func (r *sitemapReader) readLines() {
	for line := range bytes.Lines(r.doc) {
		if entry := bytes.TrimSpace(line); len(entry) > 0 {
			r.add(entry)
		}
		r.at += len(line)
	}
	if len(r.URLs) == 0 {
		r.Problem, r.Detail = site.SitemapUnrecognized, "the file is neither XML nor a list of URLs"
	}
}

func (r *sitemapReader) add(entry []byte) {
	if len(r.URLs) == maxSitemapURLs {
		r.Problem, r.Detail = site.SitemapTooManyURLs, ""
	} else if url, ok := weburl.Normalize(string(entry)); ok {
		r.URLs = append(r.URLs, url)
	} else {
		r.fault(site.SitemapBadEntries, fmt.Sprintf("%.200q", entry))
	}
}

// fault records a problem at r.at. The first is kept, unless a later one leaves URLs unread and the first does not.
func (r *sitemapReader) fault(problem site.SitemapProblem, detail string) {
	losesURLs := r.Problem == site.SitemapMalformed || r.Problem == site.SitemapTooManyURLs
	if r.Problem == site.SitemapOK || problem == site.SitemapMalformed && !losesURLs {
		r.Problem, r.Detail = problem, fmt.Sprintf("line %d: %.250s", 1+bytes.Count(r.doc[:r.at], []byte("\n")), detail)
	}
}
