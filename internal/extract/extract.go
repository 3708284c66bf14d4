// Package extract reads the links, directives and text of a page, and the entries of a sitemap. It does no I/O.
package extract

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"botaudit/internal/weburl"
	"botaudit/metatags"
	"botaudit/site"
)

// Reference is a link as written, but for the text of its fragment.
type Reference struct {
	Href []byte
	Kind site.LinkKind
	site.LinkTraits
	Label Label
}

// Page is what one pass over an HTML page finds. It holds until its Reader reads the next.
type Page struct {
	References         []Reference // without most repeats
	Tags, LateTags     []metatags.Tag
	Anchors, Scripts   int
	CanonicalInBody    bool
	CanonicalQualifier string // the attribute of the first site.QualifiedCanonical
	HTML               []byte // in UTF-8
	Text               []byte // of the body, with a space after each piece and character references as written

	prose            prose
	landmarks        int // open at this point
	contentLength    int // of the text outside them
	hasMedia         bool
	streamedNotFound bool
	fingerprint      uint64 // worked out on first use
	scratch          []byte
	title            []byte
	base             []byte
	hasBase          bool
	xml              bool
	baseIsGuessed    bool // it depends on an encoding that the page does not declare
	pageEncoding
}

// Reader reads pages, reusing its memory from one to the next.
type Reader struct {
	page     Page
	botNames []string
	scrubber weburl.Scrubber
	parsed   map[string][]metatags.Tag // by the tag's text, since a site repeats a few
	scanner  scanner
	recent   [512]int32 // positions from 1 in page.References, by a hash of the href
}

const maxParsedTags = 1024

// NewReader returns a reader that looks for meta tags under these lower-case names, beside the usual ones.
// The scrubber runs on the decoded text, where a secret cannot hide in another encoding.
func NewReader(botNames []string, scrubber weburl.Scrubber) *Reader {
	return &Reader{botNames: botNames, scrubber: scrubber}
}

// Read decodes a body as a browser would, and reads it.
func (e *Reader) Read(body []byte, contentType string) *Page {
	return e.readText(decode(body, contentType))
}

// ReadRendered reads what a browser made of the page that was read last.
func (e *Reader) ReadRendered(doc []byte) *Page {
	return e.readText(text{doc: doc, lateFrom: len(doc), pageEncoding: e.page.pageEncoding})
}

func (e *Reader) readText(t text) *Page {
	t.doc = e.scrubber.Scrub(t.doc)
	clear(e.page.References) // those past the new page's would keep an old body in memory
	clear(e.recent[:])
	e.page = Page{
		References: e.page.References[:0], Text: e.page.Text[:0], HTML: t.doc, xml: t.xml, pageEncoding: t.pageEncoding,
		prose: prose{passages: e.page.prose.passages[:0]}, scratch: e.page.scratch,
	}
	e.scanner = scanner{doc: t.doc, xml: t.xml, attributes: e.scanner.attributes}
	e.walk(&e.scanner, metatags.Head, t.lateFrom)
	e.page.addText(e.scanner.text())
	return &e.page
}

func (e *Reader) walk(s *scanner, place metatags.Place, lateFrom int) {
	inertDepth := 0
	for s.next() {
		if place == metatags.Head && inertDepth == 0 && endsHead(s) {
			place = metatags.Body
		}
		if s.hasText && inertDepth == 0 && place != metatags.Noscript {
			e.page.addText(s.text())
		}
		switch {
		case s.element == otherElement, s.element == templateElement && s.selfClosing && s.xml:
		case s.element == landmarkElement:
			e.page.landmarks = s.nesting(e.page.landmarks)
		case s.element == headingElement:
			e.page.prose.inHeading, e.page.prose.headingIsOpen = !s.closing, false
		case s.element == anchorElement && s.closing:
			e.page.prose.inLink = false
		case s.element == templateElement:
			digest, _ := s.attribute("data-dgst")
			e.page.streamedNotFound = e.page.streamedNotFound || containsAny(digest, streamedNotFound)
			// A declarative shadow root is shown, unlike other templates.
			if _, shown := s.attribute("shadowrootmode"); s.closing {
				inertDepth = max(0, inertDepth-1)
			} else if inertDepth > 0 || !shown {
				inertDepth++
			}
		case s.closing || inertDepth > 0:
		case s.element == noscriptElement && place != metatags.Noscript:
			e.walk(&scanner{doc: s.content, xml: s.xml}, metatags.Noscript, lateFrom-s.end)
		default:
			e.read(s, place, site.LinkTraits{Late: s.end > lateFrom})
		}
	}
}

// endsHead reports whether a parser starts the body at or just before this tag.
func endsHead(s *scanner) bool {
	if skipWhile(s.text(), 0, spaceByte) < len(s.text()) {
		return true
	}
	switch s.element {
	case baseElement, linkElement, metaElement, templateElement, scriptElement, noscriptElement, titleElement, headTextElement, headElement:
		return false
	case rootElement:
		return s.closing
	case bodyElement:
		return true
	default:
		return !s.closing
	}
}

func (e *Reader) read(s *scanner, place metatags.Place, traits site.LinkTraits) {
	add := func(attribute string, kind site.LinkKind) {
		if href, found := s.attribute(attribute); found {
			e.add(s, attribute, &Reference{Href: href, Kind: kind, LinkTraits: traits})
		}
	}
	switch s.element {
	case anchorElement, areaElement:
		href, found := s.attribute("href")
		e.page.prose.inLink = found && s.element == anchorElement
		if !found || len(href) > 0 && href[0] == '#' && !e.page.hasBase {
			return
		}
		rel, _ := s.attribute("rel")
		traits.Nofollow = hasWord(rel, "nofollow", "ugc", "sponsored")
		link := Reference{Href: href, LinkTraits: traits}
		if s.element == anchorElement {
			link.Label = s.doc[s.end:]
		}
		e.add(s, "href", &link)
		e.page.Anchors++
	case mediaElement, foreignElement:
		e.page.hasMedia = true
	case frameElement, iframeElement:
		e.page.hasMedia = true
		add("src", site.Anchor)
	case imageElement:
		add("src", site.Image)
		fallthrough
	case sourceElement:
		srcset, _ := s.attribute("srcset")
		for href, rest := nextCandidate(srcset); len(href) > 0; href, rest = nextCandidate(rest) {
			e.add(s, "srcset", &Reference{Href: href, Kind: site.Image, LinkTraits: traits})
		}
	case scriptElement:
		e.page.Scripts++
		e.page.streamedNotFound = e.page.streamedNotFound || isStreamedNotFound(s.content)
		add("src", site.Asset)
	case titleElement:
		if e.page.title == nil && s.foreignDepth == 0 {
			e.page.title = s.content
		}
	case baseElement:
		if !e.page.hasBase && place != metatags.Noscript {
			e.page.base, e.page.hasBase = s.attribute("href")
			e.page.baseIsGuessed = e.page.undeclared && e.dependsOnEncoding(s, "href", e.page.base)
		}
	case linkElement:
		kind, qualifier, counts := linkKind(s.attribute)
		if kind == site.Canonical && place != metatags.Head {
			kind, e.page.CanonicalInBody = site.BodyCanonical, true
		}
		if counts && (place == metatags.Head || kind == site.Asset || kind.IsCanonical()) {
			e.page.CanonicalQualifier = cmp.Or(e.page.CanonicalQualifier, qualifier)
			add("href", kind)
		}
	case metaElement:
		e.readMeta(s, place, traits)
	default:
	}
}

// add takes a reference that was read from an attribute of the scanner's tag, unless it is known to be a repeat.
// Pages link to the same URL many times, often with another fragment.
func (e *Reader) add(s *scanner, attribute string, ref *Reference) {
	ref.CharsetGuessed = e.page.undeclared && e.dependsOnEncoding(s, attribute, ref.Href)
	target := withEmptyFragment(ref.Href)
	slot := &e.recent[xxhash.Sum64(target)%uint64(len(e.recent))]
	if *slot != 0 {
		known := &e.page.References[*slot-1]
		if known.Kind == ref.Kind && known.LinkTraits == ref.LinkTraits && bytes.Equal(known.Href, target) {
			return
		}
	}
	ref.Href = target
	e.page.References = append(e.page.References, *ref)
	*slot = int32(len(e.page.References))
}

// withEmptyFragment keeps the "#", since a URL parser trims spaces only from the very end.
func withEmptyFragment(href []byte) []byte {
	if hash := bytes.IndexByte(href, '#'); hash >= 0 {
		return href[:hash+1]
	}
	return href
}

// dependsOnEncoding reports whether href would lead elsewhere if the page had another encoding.
func (e *Reader) dependsOnEncoding(s *scanner, attribute string, href []byte) bool {
	href, _, _ = bytes.Cut(href, []byte("#"))
	path, query, _ := bytes.Cut(href, []byte("?"))
	if !isASCII(path) {
		// A character reference means the same in every encoding, except in a query, which is sent in the page's.
		if raw, _ := s.rawAttribute(attribute); !isASCII(raw) {
			return true
		}
	}
	return !isASCII(query) || e.page.baseIsGuessed && !bytes.HasPrefix(path, []byte("/")) && !bytes.Contains(path, []byte(":"))
}

func isASCII(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf })
}

func hasWord(list []byte, words ...string) bool {
	if len(list) == 0 {
		return false
	}
	for item := range bytes.FieldsFuncSeq(list, func(r rune) bool { return r <= ' ' || r == ',' }) {
		for _, word := range words {
			if bytes.EqualFold(item, []byte(word)) {
				return true
			}
		}
	}
	return false
}

func (e *Reader) readMeta(s *scanner, place metatags.Place, traits site.LinkTraits) {
	if equiv, _ := s.attribute("http-equiv"); hasWord(equiv, "refresh") {
		content, _ := s.attribute("content")
		if ref, found := refreshReference(content); found {
			if place == metatags.Noscript {
				ref.Kind = site.Anchor
			}
			ref.LinkTraits = traits
			e.add(s, "content", &ref)
		}
		return
	}
	for _, attribute := range metatags.NameAttributes {
		written, found := s.attribute(attribute)
		if !found {
			continue
		}
		switch string(written) {
		case "viewport", "description", "keywords", "generator": // most meta tags are these
			continue
		}
		name := strings.ToLower(string(bytes.TrimSpace(written)))
		if slices.Contains(previewImageNames, name) {
			if href, _ := s.attribute("content"); len(href) > 0 {
				e.add(s, "content", &Reference{Href: href, Kind: site.PreviewImage, LinkTraits: traits})
			}
			continue
		}
		if !metatags.MayAddressBots(name, e.botNames) {
			continue
		}
		for _, tag := range e.parseMeta(s.doc[s.start:s.end]) {
			tag.Place = place
			if traits.Late {
				e.page.LateTags = append(e.page.LateTags, tag)
			} else {
				e.page.Tags = append(e.page.Tags, tag)
			}
		}
		return
	}
}

func (e *Reader) parseMeta(text []byte) []metatags.Tag {
	tags, known := e.parsed[string(text)]
	if !known {
		if e.parsed == nil || len(e.parsed) >= maxParsedTags {
			e.parsed = map[string][]metatags.Tag{}
		}
		tags, _ = metatags.FromHTML(string(text), e.botNames...) // only deep nesting fails, and this is one tag
		e.parsed[string(text)] = tags
	}
	return tags
}
