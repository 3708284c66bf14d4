package weburl

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSection(t *testing.T) {
	for path, want := range map[string]string{"/": "/", "/about": "/", "/about/": "/", "/blog/?next=/a/b": "/", "/blog/post": "/blog/", "/blog/2024/post/": "/blog/"} {
		assert.Equal(t, want, Section("https://example.com"+path), path)
	}
}
