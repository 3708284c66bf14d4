package render

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"botaudit/site"
)

func TestNavigationIsReturnedAndNotFollowed(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		`location = "/next#part"`: origin + "/next#part",
		`setTimeout(() => location.replace("http://other.test/"), 2000)`: "http://other.test/",
		`location = "/first"; location = "/last"`:                        origin + "/last",
	} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			web := serving(nil)
			assert.Equal(t, site.Rendering{Redirect: want}, mustRender(t, web.job(script(source))))
			assert.Empty(t, web.asked)
		})
	}
}

func TestStayingOnThePageIsNoRedirect(t *testing.T) {
	t.Parallel()
	for name, source := range map[string]string{
		"reload":       `location.reload(); location = location.href; setInterval(() => location.reload(), 100)`,
		"history":      `location.hash = "a"; history.pushState(null, "", "/route"); location.reload()`,
		"back":         `history.back()`,
		"other scheme": `location = "about:blank"`,
		"download":     `Object.assign(document.createElement("a"), {href: "/file", download: ""}).click()`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			web := serving(nil)
			rendering := mustRender(t, web.job(script(source)+script(`setTimeout(noindex, 500)`)))
			assert.Empty(t, rendering.Redirect)
			assert.Contains(t, string(rendering.HTML), noindex)
			assert.Empty(t, web.asked)
		})
	}
}

func TestSerializationIgnoresOverriddenPrototypes(t *testing.T) {
	t.Parallel()
	html := string(mustRender(t, serving(nil).job(`<div id=host></div>`+script(`
		noindex();
		host.attachShadow({mode: "open"}).append(Object.assign(document.createElement("a"), {href: "/inside"}));
		Object.defineProperty(Element.prototype, "outerHTML", {get: () => "fooled"});
		Object.defineProperty(Document.prototype, "documentElement", {get: () => null});
		requestAnimationFrame = Promise = XMLSerializer = Element.prototype.getHTML = null`))).HTML)

	assert.Contains(t, html, noindex)
	assert.Contains(t, html, `<template shadowrootmode="open"><a href="/inside"></a></template>`)
}

func TestDocumentIsReadAsTheCrawlerFetchedIt(t *testing.T) {
	t.Parallel()
	for name, document := range map[string]site.Resource{
		"declared charset": resource("text/html; charset=windows-1252", "<p>caf\xe9</p>"),
		"undeclared UTF-8": {Body: []byte("<p>café</p>")},
		"error with transfer headers": {Status: http.StatusNotFound, Body: []byte("<p>café</p>"), Header: http.Header{
			"Content-Type": {"text/html"}, "Content-Encoding": {"gzip"}, "Content-Disposition": {"attachment"},
		}},
		"strict policy": {Body: []byte("<p>café</p>" + script("document.body.remove()")), Header: http.Header{
			"Content-Security-Policy": {"default-src 'none'; sandbox"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rendering := mustRender(t, site.RenderJob{URL: "http://site.test:6000/", Document: document})
			assert.Contains(t, string(rendering.HTML), "<p>café</p>")
		})
	}
}

func TestOnlyWebURLsAreRendered(t *testing.T) {
	t.Parallel()
	_, err := sharedBrowser(t, "").Render(t.Context(), site.RenderJob{URL: "about:blank"})
	assert.ErrorContains(t, err, "not an http or https URL")
}
