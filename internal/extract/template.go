package extract

import (
	"bytes"
	"net/url"
	"strings"

	"github.com/cespare/xxhash/v2"

	"botaudit/internal/weburl"
)

// TemplateOptions say how much work Template is worth.
type TemplateOptions struct {
	// Long is for when a page with the site's whole menu and footer may be a template too.
	Long bool
	// Missing is the template of the site's answer to a made-up URL, or zero.
	Missing uint32
}

// Past these lengths a text is hashed as it is, since reading each word of a large site takes too long.
const maxTemplateText, maxLongTemplateText = 2 << 10, 64 << 10

// Template is the same for pages whose title and text differ only in paths, ids, times and other numbers,
// and in their echo of the URL at which they were served. It is never zero.
func (p *Page) Template(pageURL string, options TemplateOptions) uint32 {
	if len(p.Text) > maxLongTemplateText || len(p.Text) > maxTemplateText && !options.Long {
		return max(1, uint32(p.Fingerprint()))
	}
	path, _, _ := strings.Cut(weburl.Path(pageURL), "?")
	echo := echo{name: strings.TrimSuffix(path, "/")}
	echo.name = echo.name[strings.LastIndexByte(echo.name, '/')+1:]
	if decoded, err := url.PathUnescape(path); err == nil && decoded != path {
		echo.decodedPath = decoded
	}
	// A name such as "help" may as well be a word of the text, so without quotes it is an echo only if that makes the page the missing one.
	if options.Missing != 0 && p.hashWithout(echo) == options.Missing {
		return options.Missing
	}
	echo.onlyInQuotes = !strings.ContainsAny(echo.name, "-_.")
	return p.hashWithout(echo)
}

// echo is the parts of a URL that a page may repeat, and that are not known by their form alone.
type echo struct {
	name         string // the last segment
	decodedPath  string // empty unless the path has escapes
	onlyInQuotes bool
}

func (p *Page) hashWithout(e echo) uint32 {
	p.scratch = appendConstantWords(append(appendConstantWords(p.scratch[:0], p.title, e), 0), p.Text, e)
	return max(1, uint32(xxhash.Sum64(p.scratch)))
}

const (
	wordByte    = 1 << iota // ASCII and no space, so that a path within Chinese text is a word
	varyingByte             // a word that has one is a number, an id or a path
)

var wordClass = func() (class [256]uint8) {
	for c := '!'; c <= '~'; c++ {
		class[c] = wordByte
	}
	for _, c := range "0123456789/" {
		class[c] |= varyingByte
	}
	return class
}()

// appendConstantWords leaves out white space too.
func appendConstantWords(kept, text []byte, e echo) []byte {
	if e.decodedPath != "" && bytes.Contains(text, []byte(e.decodedPath)) {
		text = bytes.ReplaceAll(text, []byte(e.decodedPath), []byte("/"))
	}
	for at := 0; at < len(text); {
		start, seen := at, uint8(0)
		for ; at < len(text) && wordClass[text[at]] != 0; at++ {
			seen |= wordClass[text[at]]
		}
		switch word := text[start:at]; {
		case len(word) == 0:
			if text[at] > ' ' {
				kept = append(kept, text[at])
			}
			at++
		case seen&varyingByte == 0 && !e.isName(word):
			kept = append(kept, word...)
		}
	}
	return kept
}

// isName reports whether a word is the name, perhaps in quotes or before a full stop.
func (e echo) isName(word []byte) bool {
	if e.name == "" || len(word) < len(e.name) || !bytes.Contains(word, []byte(e.name)) {
		return false
	}
	word = bytes.TrimRight(word, ".,:!?")
	bare := bytes.Trim(bytes.TrimSuffix(bytes.TrimPrefix(word, []byte("&quot;")), []byte("&quot;")), `"'()`)
	return string(bare) == e.name && (len(bare) < len(word) || !e.onlyInQuotes)
}
