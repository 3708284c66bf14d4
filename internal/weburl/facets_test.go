package weburl

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFolderPairsAreFacetsOnlyOnEvidence(t *testing.T) {
	const origin = "https://example.com"
	known := []string{"/shop/marke/x/", "/s/b/2/a/1", "/docs/v2", "/en/page", "/user/1", "/category/x", "/page/2"}
	for path, want := range map[string][]string{
		"/shop/farbe/rot/marke/x/":  {"/farbe/", "/marke/"},
		"/s/a/1/b/2":                {"/a/", "/b/"},
		"/shop/color/red/fit/m?q=1": {"/color/", "/fit/"},
		"/docs/v2/en/page":          nil,
		"/2024/05/17/slug":          nil,
		"/category/x/page/2":        nil,
		"/user/1/post/2":            nil,
	} {
		assert.Equal(t, want, FolderPairNames(origin+path, func(url string) bool { return slices.Contains(known, Path(url)) }), path)
	}
	base, facets := Facets(origin+"/shop/color/red/sale/size/m?sort=up&page=2", []string{"/color/", "/size/"})
	assert.Equal(t, origin+"/shop/sale", base)
	assert.Equal(t, []Facet{{"/color/", "red"}, {"/size/", "m"}, {"sort", "up"}}, facets)
}
