package crawler

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"botaudit/site"
)

func TestOnlyAPageInWhichNothingCanRunSkipsTheBrowser(t *testing.T) {
	for doc, want := range map[string]bool{
		`<SCRIPT src=a.js></SCRIPT>`:                                   true,
		`<svg><style><script>a()</script>`:                             true,
		`<script type=application/json></script><script>a()</script>`:  true,
		`<script title=" type=application/json ">a()</script>`:         true,
		`<script type=module type=application/json>a()</script>`:       true,
		"<body\nONLOAD =a()>":                                          true,
		`<img src=""onerror=a()>`:                                      true,
		`<svg/onload=a()>`:                                             true,
		`<iframe srcdoc="">`:                                           true,
		`<object data=a.svg>`:                                          true,
		`<meta http-equiv="Refresh" content=1>`:                        true,
		`<style>@import "a.css"</style>`:                               true,
		`<link rel=stylesheet href=a.css><a href="javascript:a()">`:    false,
		`<script id=a type="application/ld+json">{}</script>`:          false,
		`<meta http-equiv="Content-Type" content="text/html">`:         false,
		`<pre>&lt;script&gt; JOIN b ON a = b; one = 1; config=2</pre>`: false,
	} {
		assert.Equal(t, want, canRun(site.Resource{Body: []byte(doc)}), doc)
	}
	assert.True(t, canRun(site.Resource{Header: http.Header{"Refresh": {"1; url=/a"}}}))
}
