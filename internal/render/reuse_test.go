package render

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// findState notes all that a page or frame can find of earlier ones, and then stores all that it can.
const findState = `
async function findState() {
	const files = await Array.fromAsync((await navigator.storage.getDirectory()).keys());
	return JSON.stringify([document.cookie, localStorage.length, sessionStorage.length, window.name, window.leftOver, document.referrer,
		history.length, history.state, navigation.entries().length, navigation.currentEntry?.getState(), navigation.activation?.from?.url,
		await indexedDB.databases(), await caches.keys(), files, (await navigator.locks.query()).held]);
}
function storeNow() {
	document.cookie = "a=1; max-age=9999; secure; samesite=none"; document.cookie = "b=1; domain=site.test";
	localStorage.a = sessionStorage.a = window.name = window.leftOver = "a";
	navigator.locks.request("a", () => new Promise(() => {}));
}
const backgroundWrites = [
	() => indexedDB.open("a"), () => caches.open("a"), () => cookieStore.set("c", "1"),
	() => navigator.storage.getDirectory().then(folder => folder.getFileHandle("a", {create: true})),
];
function store() {
	storeNow();
	for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
		for (const write of [storeNow, ...backgroundWrites]) addEventListener(type, write);
	}
	setInterval(storeNow, 500);
}`

var notes = regexp.MustCompile(`<!--note:.*?-->`)

func TestNoStatePassesFromPageToPage(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"/state.js":                     findState,
		"/worker.js":                    `setInterval(() => indexedDB.open("worker"), 5); onconnect = e => e.ports[0].postMessage(self.count = (self.count ?? 0) + 1)`,
		"/frame.html":                   script(findState + `store()`),
		"https://other.test/frame.html": script(findState + `parent.postMessage([localStorage.length, sessionStorage.length, document.cookie].join(), "*"); store()`),
	}
	for name, c := range map[string]struct {
		body, header string
		reusesTab    bool
	}{
		"plain":             {reusesTab: true},
		"history":           {body: script(`setTimeout(() => { history.pushState(1, "", "/other"); history.pushState(2, "", "/page"); navigation.updateCurrentEntry({state: 1}) }, 4500)`), reusesTab: true},
		"rewritten":         {body: script(`setTimeout(() => { const kept = [...document.head.childNodes].filter(n => n.nodeType === 8); document.open(); document.write("<p>"); document.body.append(...kept); store() }, 4500)`), reusesTab: true},
		"own frame":         {body: script(`setTimeout(() => document.body.innerHTML += "<iframe src=/frame.html></iframe>", 4500)`), reusesTab: true},
		"isolated by COOP":  {header: "Cross-Origin-Opener-Policy", reusesTab: true},
		"third-party frame": {body: script(`onmessage = e => note(e.data)`) + `<iframe src=https://other.test/frame.html></iframe>`},
		"database":          {body: script(`setTimeout(backgroundWrites[0], 4500)`)},
		"cache":             {body: script(`setTimeout(backgroundWrites[1], 4500)`)},
		"cookie store":      {body: script(`setTimeout(backgroundWrites[2], 4500)`)},
		"file":              {body: script(`setTimeout(backgroundWrites[3], 4500)`)},
		"own frame's cache": {body: `<iframe></iframe>` + script(`setTimeout(() => frames[0].caches.open("a"), 4500)`)},
		"worker":            {body: script(`setTimeout(() => new Worker("/worker.js"), 4500)`)},
		"shared worker":     {body: script(`setTimeout(() => { const w = new SharedWorker("data:text/javascript," + encodeURIComponent("onconnect = e => { if (self.seen) e.ports[0].postMessage(1); self.seen = 1 }"), {extendedLifetime: true}); w.port.onmessage = () => note("shared") }, 1000)`)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inEachBrowser(t, func(t *testing.T, b *Browser) {
				web := serving(files)
				web.markReusable("/state.js")
				job := web.job(`<script src=/state.js></script>` + script(`findState().then(note).then(store)`) + c.body)
				job.Cache = t.Name()
				job.Document.Header.Set("Set-Cookie", "own=1")
				if c.header != "" {
					job.Document.Header.Set(c.header, "same-origin")
				}
				first := notes.FindAllString(string(renderWith(t, b, job).HTML), -1)
				assert.Contains(t, first, noted(`["own=1",0,0,"",null,"",1,null,1,null,null,[],[],[],[]]`))
				askedByFirst := web.timesAsked("/state.js")
				for _, job.URL = range []string{pageURL, origin + "/next"} {
					assert.ElementsMatch(t, first, notes.FindAllString(string(renderWith(t, b, job).HTML), -1), job.URL)
				}
				assert.Equal(t, c.reusesTab, web.timesAsked("/state.js") < askedByFirst+2, "whether the tab was reused")
			})
		})
	}
}

func TestALaterPageStartsLikeTheFirst(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, b *Browser) {
		web := serving(nil)
		job := web.job(`<noscript><p id=p></p></noscript>` + script(`
			note([window.p === undefined, matchMedia("(scripting: enabled)").matches, performance.now() < 1000, new Event("e").timeStamp < 1000]);
			requestAnimationFrame(time => note("frame " + (time < 3000)));
			note(Date.now());
			setTimeout(() => fetch("/late"), 12000)`))
		job.Cache = t.Name()
		for range 4 {
			began := time.Now()
			html := string(renderWith(t, b, job).HTML)
			assert.Contains(t, html, noted("true,true,true,true"))
			assert.Contains(t, html, noted("frame true"))
			date, err := strconv.ParseInt(regexp.MustCompile(`\d{13}`).FindString(html), 10, 64)
			require.NoError(t, err)
			assert.WithinRange(t, time.UnixMilli(date), began.Add(-time.Second), time.Now().Add(time.Second))
		}
		assert.Empty(t, web.asked, "a timer outlived its page")
	})
}

func TestOnlyReusableFilesAreKept(t *testing.T) {
	b := ownBrowser(t, Options{})
	web := serving(map[string]string{"/kept.js": `note("kept")`, "/own.js": `note("own")`, "/cookie.js": `note(document.cookie)`})
	web.markReusable("/kept.js", "/cookie.js")
	web.resources[origin+"/kept.js"].Header.Set("Vary", "Accept-Encoding")
	web.resources[origin+"/own.js"].Header.Set("Cache-Control", "max-age=3600")
	web.resources[origin+"/cookie.js"].Header.Set("Set-Cookie", "a=1")
	job := web.job(`<script src=/kept.js></script><script src=/own.js></script><script src=/cookie.js></script>`)
	for i, cache := range []string{"one", "one", "another"} {
		job.Cache, job.URL = cache, fmt.Sprint(pageURL, i)
		assert.Contains(t, string(renderWith(t, b, job).HTML), noted("kept")+noted("own")+noted("a=1"))
	}
	assert.Equal(t, []int{2, 3, 3}, []int{web.timesAsked("/kept.js"), web.timesAsked("/own.js"), web.timesAsked("/cookie.js")})
}
