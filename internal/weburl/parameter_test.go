package weburl

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestChangedParameter(t *testing.T) {
	for target, want := range map[string]string{
		"/a?view=day&d=2": "/a?view=day&d=X", "/b?d=2&new=1": "/b?d=X&new=1", "/a?flag&d=": "/a?flag&d=X",
		"/a?view=week&d=2": "", "/a?view=day&d=1&new=1": "", "/a": "",
	} {
		got := ""
		if p, found := ChangedParameter("/a?view=day&d=1", target); found {
			got = p.With("X")
		}
		assert.Equal(t, want, got, target)
	}
}

func FuzzAParameterGivesItsURLBack(f *testing.F) {
	f.Add("/a?x=1&&y&z==?&")
	f.Fuzz(func(t *testing.T, url string) {
		for p := range parameters(url) {
			assert.Equal(t, url, p.With(p.Value))
		}
	})
}
