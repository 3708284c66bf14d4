package render

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/html/charset"
	"golang.org/x/net/http/httpguts"

	"botaudit/site"
)

// privateHeaders describe the browser, its state or its connection, or turn a GET into something else.
var (
	privateHeaders = []string{
		"Accept-Encoding", "Accept-Language", "Connection", "Cookie", "Host", "If-Modified-Since", "If-None-Match",
		"Upgrade-Insecure-Requests", "User-Agent", "X-Client-Data",
		"X-Http-Method", "X-Http-Method-Override", "X-Method-Override",
	}
	privateHeaderPrefixes = []string{"Proxy-", "Sec-", "X-Devtools-"}
)

// transferHeaders describe a transfer that is over, or would make the body a download.
var transferHeaders = []string{"Content-Disposition", "Content-Encoding", "Content-Length", "Transfer-Encoding"}

// forwardedHeader returns the part of a request's header that Load may send on.
func forwardedHeader(sent network.Headers) http.Header {
	header := http.Header{}
	for name, value := range sent {
		if text, ok := value.(string); ok && !isPrivate(http.CanonicalHeaderKey(name)) {
			header.Set(name, text)
		}
	}
	return header
}

func isPrivate(name string) bool {
	return slices.Contains(privateHeaders, name) ||
		slices.ContainsFunc(privateHeaderPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// encodeHeader uses the protocol's binary form, as header values need not be UTF-8.
func encodeHeader(header http.Header) []byte {
	var encoded bytes.Buffer
	for name, values := range header {
		if !httpguts.ValidHeaderFieldName(name) || slices.Contains(transferHeaders, http.CanonicalHeaderKey(name)) {
			continue
		}
		for _, value := range values {
			if httpguts.ValidHeaderFieldValue(value) {
				fmt.Fprintf(&encoded, "%s: %s\x00", name, value)
			}
		}
	}
	return encoded.Bytes()
}

// skipMediaPolicy fails the requests that would be refused anyway, without the cost of asking us.
const skipMediaPolicy = "img-src data: blob:; media-src data: blob:; font-src data: blob:"

// asFile lets the tab keep a file for its later pages if the file is reusable, whatever the server says.
func asFile(fetched site.Resource, kind network.ResourceType) site.Resource {
	// A kept file would not set its cookie again.
	keep := fetched.Reusable && fetched.Header.Get("Set-Cookie") == "" && (kind == network.ResourceTypeScript || kind == network.ResourceTypeStylesheet)
	header := http.Header{}
	maps.Copy(header, fetched.Header)
	header.Set("Cache-Control", "no-store")
	if keep {
		header.Set("Cache-Control", "max-age=31536000")
		for _, name := range []string{"Age", "Date", "Expires", "Pragma", "Vary"} {
			header.Del(name)
		}
	}
	fetched.Header = header
	return fetched
}

// asDocument makes the browser show a response as the page that the crawler took it for.
func asDocument(fetched site.Resource) site.Resource {
	header := http.Header{}
	maps.Copy(header, fetched.Header.Clone())
	contentType := header.Get("Content-Type")
	if contentType == "" {
		contentType = "text/html"
	}
	// Chrome alone would read undeclared UTF-8 as windows-1252, and so seem to change the page's links.
	if _, name, declared := charset.DetermineEncoding(fetched.Body, contentType); !declared && name == "utf-8" {
		contentType += "; charset=utf-8"
	}
	header.Set("Content-Type", contentType)
	header.Add("Content-Security-Policy", skipMediaPolicy)
	// Under some other statuses Chrome shows a page of its own, or none.
	return site.Resource{Status: http.StatusOK, Header: header, Body: fetched.Body}
}

// emptySuccess answers a request that is not sent. As the answer to a preflight, it lets the real request
// come forward, to be loaded or withheld. The browser still checks the CORS headers of the real response.
func emptySuccess(request http.Header) site.Resource {
	return site.Resource{Status: http.StatusOK, Header: http.Header{
		"Access-Control-Allow-Origin":      request.Values("Origin"),
		"Access-Control-Allow-Methods":     request.Values("Access-Control-Request-Method"),
		"Access-Control-Allow-Headers":     request.Values("Access-Control-Request-Headers"),
		"Access-Control-Allow-Credentials": {"true"},
	}}
}
