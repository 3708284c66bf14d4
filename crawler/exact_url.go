package crawler

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"

	"botaudit/internal/weburl"
)

type exactURLKey struct{}

// withExactURL lets restoreURL know the URL as it was before Colly parsed it.
func withExactURL(ctx context.Context, url string) context.Context {
	if !strings.Contains(url, "%") {
		return ctx
	}
	return context.WithValue(ctx, exactURLKey{}, url)
}

// restoreURL undoes Colly's escaping of a bare "%", so that the URL that robots.txt allowed is the one that is sent.
func restoreURL(req *http.Request) *http.Request {
	url, found := req.Context().Value(exactURLKey{}).(string)
	if !found {
		return req
	}
	path, query, _ := strings.Cut(weburl.Path(url), "?")
	req.URL.RawQuery = query
	if req.URL.EscapedPath() == path {
		return req
	}
	// net/url can hold such a path only as Opaque, which net/http sends with no host before it. An HTTP proxy needs
	// the host, and so does a path that starts with "//". Host and proxy are settled only when a connection is chosen.
	req.URL.Opaque = path
	trace := &httptrace.ClientTrace{GetConn: func(address string) {
		viaProxy := req.URL.Scheme == "http" && address != net.JoinHostPort(req.URL.Hostname(), cmp.Or(req.URL.Port(), "80"))
		if viaProxy || strings.HasPrefix(path, "//") {
			req.URL.Opaque = "//" + req.Host + path
		}
	}}
	req = req.WithContext(httptrace.WithClientTrace(req.Context(), trace))
	return req
}
