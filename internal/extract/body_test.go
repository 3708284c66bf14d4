package extract

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUnfilledPages(t *testing.T) {
	const script, menu = `<script src=a.js></script>`, `<header><nav><a href=/>Home</a></nav><img src=logo.png></header><footer>© Shop</footer>`
	article := strings.Repeat("A sentence. ", 10)
	for doc, want := range map[string]bool{
		script + `<div id=root></div>`: true,
		script + `<noscript>You need to enable JavaScript to run this app.</noscript>`:        true,
		script + menu + `<main></main><noscript><img src=pixel.gif></noscript>`:               true,
		script + menu + `<h1>Shoes</h1><svg></svg><p>Loading...</p>`:                          true,
		script + menu + `<p>加载中</p>`:                                                          true,
		menu + `<p>Loading…</p>`:                                                              false,
		script + menu:                                                                         false,
		script + menu + `<main><img src=photo.jpg></main>`:                                    false,
		script + menu + `<main><h1>Loading a kiln</h1></main>`:                                false,
		script + menu + `<main><!--$?-->Loading…<!--/$--></main><div hidden id="S:0">A spade`: false,
		script + menu + `<main></main><noscript>` + article + `</noscript>`:                   false,
	} {
		assert.Equal(t, want, extract(doc).Body(false).IsUnfilled(), doc)
	}
}
