package render

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestLateNoindexIsSeen(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"/wide.css":                     `p { width: 321px }`,
		"/data.json":                    `{}`,
		"/large.json":                   strings.Repeat(" ", 3<<20),
		"/module.js":                    `import("/noindex.js")`,
		"/noindex.js":                   `noindex()`,
		"/worker.js":                    `fetch("/data.json").then(() => postMessage(1))`,
		"https://other.test/frame.html": script(`fetch("/none").catch(() => setTimeout(() => parent.postMessage(1, "*"), 1500))`),
	}
	for name, body := range map[string]string{
		"timer":                          script(`onload = () => setTimeout(noindex, 5000)`),
		"fetches and timers":             script(`setTimeout(() => fetch("/data.json").then(r => r.json()).then(() => setTimeout(noindex, 2000)), 2000)`),
		"unread response":                script(`fetch("/data.json"); fetch("/large.json").then(() => setTimeout(noindex, 1000))`),
		"module":                         `<script type=module src=/module.js></script>`,
		"animation frames":               script(`requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(noindex, 2000)))`),
		"view transition":                script(`onload = () => document.startViewTransition(() => new Promise(r => setTimeout(r, 1500))).updateCallbackDone.then(noindex)`),
		"long document":                  strings.Repeat("<p>text</p>", 5000) + script(`setTimeout(noindex, 4000)`),
		"idle callback":                  script(`requestIdleCallback(noindex)`),
		"observer":                       `<p id=p>x</p>` + script(`new IntersectionObserver(() => import("/noindex.js")).observe(p)`),
		"storage and crypto":             script(`indexedDB.open("a").onsuccess = () => crypto.subtle.digest("SHA-256", new Uint8Array(9)).then(noindex)`),
		"slow job":                       script(`crypto.subtle.importKey("raw", new Uint8Array(9), "PBKDF2", false, ["deriveBits"]).then(key => crypto.subtle.deriveBits({name: "PBKDF2", hash: "SHA-512", salt: new Uint8Array(9), iterations: 1.5e6}, key, 512)).then(noindex)`),
		"endless jobs":                   script(`(function list() { caches.keys().then(list) })(); setTimeout(noindex, 2000)`),
		"many transactions":              script(`const r = indexedDB.open("a"); r.onupgradeneeded = () => r.result.createObjectStore("s"); let left = 15; r.onsuccess = function write() { const t = r.result.transaction("s", "readwrite"); t.objectStore("s").put(1, 1); t.oncomplete = left-- ? write : noindex }`),
		"rejected job":                   script(`onunhandledrejection = noindex; WebAssembly.compile(new Uint8Array(9))`),
		"late storage":                   script(`setTimeout(() => { let late; setTimeout(() => late = true, 2500); indexedDB.open("a").onsuccess = () => late || noindex() }, 1500)`),
		"late frame, or else a redirect": script(`setTimeout(() => { const t = setTimeout(() => location = "/old-browser", 2500); requestAnimationFrame(() => { clearTimeout(t); noindex() }) }, 1500)`),
		"CSS animation":                  fading(".2s") + `<p onanimationend=noindex()>x</p>`,
		"animation that ends at once":    fading("0s") + `<p onanimationend=noindex()>x</p>`,
		"animation handler":              fading("0s") + `<p>x</p>` + script(`document.onanimationstart = noindex`),
		"animation listener":             fading("3s") + `<p>x</p>` + script(`addEventListener("animationend", noindex)`),
		"animation promise":              fading("3s") + `<p id=p>x</p>` + script(`p.getAnimations()[0].finished.then(noindex)`),
		"scripted animation":             script(`const a = new Animation(new KeyframeEffect(document.body, {opacity: 0}, 3000)); a.onfinish = noindex; a.play()`),
		"SVG animation":                  `<svg><rect><animate attributeName=x to=9 dur=.2s onend=noindex() /></rect></svg>`,
		"CSS transition":                 `<p id=p style="transition: opacity .2s">x</p>` + script(`p.ontransitionend = noindex; setTimeout(() => p.style.opacity = 0, 1500)`),
		"resize observer":                `<p id=p>x</p>` + script(`new ResizeObserver(noindex).observe(p)`),
		"scroll":                         `<p style=height:9000px>x</p>` + script(`onscroll = noindex; scrollTo(0, 500)`),
		"autofocus":                      `<input autofocus onfocus=noindex()>`,
		"fonts":                          `<style>@font-face { font-family: f; src: url(/f.woff2) } p { font-family: f }</style><p>x</p>` + script(`document.fonts.ready.then(noindex)`),
		"failed image":                   `<img src=/a.png onerror=noindex()>`,
		"many frames":                    script(`let left = 12; (function frame() { left-- ? requestAnimationFrame(frame) : noindex() })()`),
		"layout and styles":              `<link rel=stylesheet href=/wide.css><p id=p>x</p>` + script(`if (p.offsetWidth === 321) noindex()`),
		"skipped layout":                 `<div id=d style="content-visibility: auto"><p style=height:99px></div>` + script(`setTimeout(() => d.offsetHeight > 90 && noindex(), 3000)`),
		"lazy image":                     `<img loading=lazy src=/a.png onerror=noindex()>`,
		"WebAssembly":                    script(`WebAssembly.instantiate(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).then(noindex)`),
		"closed socket":                  script(`new WebSocket("wss://site.test/").onclose = noindex`),
		"worker":                         script(`new Worker("/worker.js").onmessage = noindex`),
		"cross-site frame":               script(`onmessage = noindex`) + `<iframe sandbox=allow-scripts src=https://other.test/frame.html></iframe>`,
		"busy wait":                      script(`for (const now of [Date.now, () => +new Date, () => performance.now()]) for (const end = now() + 50; now() < end;); noindex()`),
		"dialogs":                        script(`alert(1); if (!confirm(1) && prompt(1) === null) noindex()`),
		"endless activity":               script(`setInterval(() => {}, 1); (function frame() { requestAnimationFrame(frame) })(); setTimeout(noindex, 2000)`),
		"unclosed document":              script(`onload = () => setTimeout(() => { document.open(); document.write("<p>"); setTimeout(noindex, 2000) })`),
		"stopped loading":                script(`setTimeout(noindex, 2000); stop()`),
		"request after the last round":   script(`setTimeout(() => fetch("/data.json"), 5500); setTimeout(noindex, 6500)`),
		"endless messages":               script(`const c = new MessageChannel; c.port1.onmessage = () => c.port2.postMessage(1); c.port2.postMessage(1); setTimeout(noindex, 2000)`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inEachBrowser(t, func(t *testing.T, b *Browser) {
				job := serving(files).job(body)
				job.Cache = t.Name() // no earlier page suggests that this one needs frames
				assert.Contains(t, string(renderWith(t, b, job).HTML), noindex)
			})
		})
	}
}

// fading is a style that animates each paragraph.
func fading(duration string) string {
	return `<style>@keyframes a { to { opacity: 0 } } p { animation: a ` + duration + ` }</style>`
}

func TestAnimationsKeepToThePagesClock(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, b *Browser) {
		web := serving(map[string]string{"/slow.js": `;`})
		web.delay = 3 * time.Second // which puts real time ahead of the page's
		job := web.job(script(`requestAnimationFrame(() => {})`) + `<script src=/slow.js></script>` + fading("3s") +
			`<p onanimationend="note('short')">x</p><p style="animation-duration: 60s" onanimationend="note('long')">x</p><div id=host></div>` +
			script(`host.attachShadow({mode: "open"}).innerHTML = "`+fading("3s")+`<p onanimationend=noindex()>x</p>"`))
		job.Cache = t.Name()
		html := string(renderWith(t, b, job).HTML)
		assert.Contains(t, html, noted("short"))
		assert.Contains(t, html, noindex)
		assert.NotContains(t, html, noted("long"))
	})
}

func TestSlowLoadDoesNotTripThePagesTimeouts(t *testing.T) {
	t.Parallel()
	web := serving(map[string]string{"/data.json": `{}`})
	web.delay = 600 * time.Millisecond
	rendering := mustRender(t, web.job(script(`fetch("/data.json", {signal: AbortSignal.timeout(300)}).then(noindex)`)))
	assert.Contains(t, string(rendering.HTML), noindex)
}

func TestAPageWhoseJobNeverEndsHasNotSettled(t *testing.T) {
	t.Parallel()
	b := ownBrowser(t, Options{Timeout: (minRounds + 2) * patience})
	_, err := b.Render(t.Context(), serving(nil).job(script(`WebAssembly.instantiateStreaming(new Promise(() => {})).then(noindex)`)))
	assert.ErrorIs(t, err, ErrTimeout)
}

func TestPollingEnds(t *testing.T) {
	t.Parallel()
	web := serving(map[string]string{"/poll.json": `{}`})
	rendering := mustRender(t, web.job(script(`
		setInterval(() => fetch("/poll.json?t=" + Date.now()), 100);
		setTimeout(noindex, 2000)`)))
	assert.Contains(t, string(rendering.HTML), noindex)
	assert.Len(t, web.asked, maxPolls)
}
