package weburl

import (
	"path"
	"strings"
)

var fileExtensions = wordSet(`css js mjs map json xml txt rss atom gz zip webmanifest wasm
	ico png jpg jpeg gif webp avif svg bmp woff woff2 ttf otf eot mp3 mp4 webm ogg`)

// Section returns the first folder of a normalised URL's path, such as "/blog/" for /blog/post.
// It is "/" for /about and /about/, which name a page at the top of the site.
func Section(normal string) string {
	bare, _, _ := strings.Cut(Path(normal), "?")
	if folder, rest, _ := strings.Cut(strings.TrimPrefix(bare, "/"), "/"); rest != "" {
		return bare[:len(folder)+2]
	}
	return "/"
}

// LooksLikeFile reports whether a normalised URL's extension is that of a script, an image, a sitemap or the like, and not of a page.
func LooksLikeFile(normal string) bool {
	bare, _, _ := strings.Cut(Path(normal), "?")
	return fileExtensions[strings.ToLower(strings.TrimPrefix(path.Ext(bare), "."))]
}
