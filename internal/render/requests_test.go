package render

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/site"
)

func TestOnlyWhatCanChangeThePageIsLoaded(t *testing.T) {
	t.Parallel()
	web := serving(map[string]string{"/app.js": `note("app")`, "/app.css": `@font-face { font-family: f; src: url(/f.woff2) } p { font-family: f }`})
	rendering := mustRender(t, web.job(`<link rel=stylesheet href=/app.css><link rel=icon href=/icon.png><link rel=prefetch href=/next>
		<p>text <img src=/a.png><video src=/a.mp4></video><script src=/blocked.js></script><script src=/app.js></script>`+
		script(`new EventSource("/events"); open("/popup"); note(navigator.userAgent)`)))

	assert.ElementsMatch(t, []string{origin + "/app.css", origin + "/blocked.js", origin + "/app.js"}, web.asked)
	assert.Contains(t, string(rendering.HTML), noted("app"))
	assert.Contains(t, string(rendering.HTML), noted("TestBot/1.0"))
	assert.Empty(t, rendering.Withheld)
}

func TestEachRedirectHopReachesLoad(t *testing.T) {
	t.Parallel()
	web := serving(map[string]string{"https://cdn.test/new.js": `noindex()`})
	web.resources[origin+"/old.js"] = site.Resource{Status: http.StatusFound, Header: http.Header{"Location": {"https://cdn.test/new.js"}}}
	rendering := mustRender(t, web.job(`<script src=/old.js></script>`))

	assert.Equal(t, []string{origin + "/old.js", "https://cdn.test/new.js"}, web.asked)
	assert.Contains(t, string(rendering.HTML), noindex)
}

func TestOddResponsesReachThePage(t *testing.T) {
	t.Parallel()
	web := serving(nil)
	web.resources[origin+"/odd"] = site.Resource{Status: 599, Header: http.Header{"Bad Name": {"x"}, "X-Latin": {"\xe9"}, "Content-Length": {"9"}}}
	rendering := mustRender(t, web.job(script(`fetch("/odd").then(async r => note(r.status + r.headers.get("X-Latin") + await r.text()))`)))
	assert.Contains(t, string(rendering.HTML), noted("599é"))
}

func TestOnlyGetIsSent(t *testing.T) {
	t.Parallel()
	web := serving(nil)
	rendering := mustRender(t, web.job(`<form method=post action=/pixel target=frame></form><iframe name=frame></iframe>`+script(`
		fetch("/api", {method: "POST"}); fetch("/api", {method: "POST"});
		fetch("https://api.test/item", {method: "DELETE"});
		navigator.sendBeacon("/beacon");
		document.forms[0].submit()`)+script(`noindex()`)))

	assert.Equal(t, []string{"DELETE https://api.test/item", "POST " + origin + "/api"}, rendering.Withheld)
	assert.Empty(t, web.asked)
	assert.Contains(t, string(rendering.HTML), noindex)
}

func TestAPageThatPostsAFormIsNotRendered(t *testing.T) {
	t.Parallel()
	for _, source := range []string{`send.click()`, `document.forms[0].submit()`} {
		web := serving(nil)
		_, err := sharedBrowser(t, "").Render(t.Context(), web.job(`<form method=post action=/form><button id=send></button></form>`+script(source)))
		assert.ErrorContains(t, err, "POST "+origin+"/form")
		assert.Empty(t, web.asked)
	}
}

func TestPreflightedGetCarriesScriptHeadersButNoCookies(t *testing.T) {
	t.Parallel()
	const api = "https://api.test/data.json"
	web := serving(map[string]string{api: `{}`})
	web.resources[api].Header.Set("Access-Control-Allow-Origin", "*")
	rendering := mustRender(t, web.job(script(`document.cookie = "a=1"; fetch("/own");
		fetch("`+api+`", {headers: {"X-Key": "k", Accept: "application/json"}}).then(noindex)`)))

	assert.Contains(t, string(rendering.HTML), noindex)
	assert.Empty(t, rendering.Withheld)
	assert.Equal(t, http.Header{"X-Key": {"k"}, "Accept": {"application/json"}, "Origin": {origin}, "Referer": {origin + "/"}}, web.headers[api])
	assert.Equal(t, http.Header{"Accept": {"*/*"}, "Referer": {pageURL}}, web.headers[origin+"/own"])
}

func TestBrowserHasNoNetworkOfItsOwn(t *testing.T) {
	t.Parallel()
	var connections atomic.Int64
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	server.Start()
	defer server.Close()
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { assert.NoError(t, udp.Close()) }()

	worker := `fetch("/from-worker"); new WebSocket("/socket")`
	web := serving(map[string]string{server.URL + "/worker.js": worker, server.URL + "/frame.html": script(worker)})
	web.delay = 300 * time.Millisecond // real time in which anything could get out
	// The page is on the server's own origin, so that no other rule of the browser protects the server.
	job := web.job(strings.NewReplacer("$TCP", server.Listener.Addr().String(), "$UDP", udp.LocalAddr().String()).Replace(`
		<link rel=preconnect href=http://$TCP><link rel=prefetch href=/next><img src=/a.png>
		<script type=speculationrules>{"prefetch": [{"urls": ["/a"]}], "prerender": [{"urls": ["/b"]}]}</script>
		<iframe sandbox=allow-scripts src=/frame.html></iframe>` + script(`
		new WebSocket("ws://$TCP/socket"); navigator.sendBeacon("/beacon"); open("/popup");
		new Worker("/worker.js"); new SharedWorker("/worker.js"); navigator.serviceWorker.register("/worker.js");
		new WebTransport("https://$UDP/");
		const peer = new RTCPeerConnection({iceServers: [{urls: "stun:$UDP"}, {urls: "turn:$TCP?transport=tcp", username: "u", credential: "c"}]});
		peer.createDataChannel("d");
		peer.setLocalDescription(); setTimeout(() => fetch("/slow").catch(() => note("tried")), 1000)`)))
	job.URL = server.URL + "/page"
	rendering := mustRender(t, job)

	assert.Contains(t, string(rendering.HTML), noted("tried"))
	assert.Contains(t, web.asked, server.URL+"/from-worker")
	assert.Zero(t, connections.Load())
	require.NoError(t, udp.SetReadDeadline(time.Now().Add(50*time.Millisecond)))
	_, _, err = udp.ReadFrom(make([]byte, 1500))
	assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
}

func TestWithheldIsBounded(t *testing.T) {
	r := newRequests(site.RenderJob{})
	for i := range 2 * maxWithheld {
		r.withhold(fmt.Sprint("POST ", origin, "/", i))
	}
	assert.Len(t, r.sortedWithheld(), maxWithheld)
}

func TestAWithheldRequestIsAwaitedOnlyIfItsAnswerIsRead(t *testing.T) {
	t.Parallel()
	const post, xhr = `fetch("/api", {method: "POST"})`, `const x = new XMLHttpRequest; x.open("POST", "/api"); x.send();`
	for source, want := range map[string][]string{
		post + `.then(r => r.json())`:                      {"POST " + origin + "/api"},
		post + `.then(r => r.clone().body.getReader())`:    {"POST " + origin + "/api"},
		post + `.then(r => r.headers.get("Content-Type"))`: {"POST " + origin + "/api"},
		post + `.then(r => r.headers.get("Retry-After"))`:  nil,
		xhr + `x.onload = () => x.responseText`:            {"POST " + origin + "/api"},
		post + `.then(r => r.ok || noindex(), noindex)`:    nil,
		xhr + `x.onerror = noindex`:                        nil,
		`navigator.sendBeacon("/api")`:                     nil,
		post + `; fetch("/get.json").then(r => r.json())`:  nil,
	} {
		rendering := mustRender(t, serving(map[string]string{"/get.json": `{}`}).job(script(source)))
		assert.Equal(t, want, rendering.Awaited, source)
		assert.NotContains(t, string(rendering.HTML), noindex, source)
	}
}
