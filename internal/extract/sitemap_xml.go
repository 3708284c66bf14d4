package extract

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"

	"botaudit/internal/weburl"
	"botaudit/site"
)

// sitemapFormat names the elements that hold a format's URLs.
type sitemapFormat struct {
	entry, url string
	urlDepth   int  // the root's is 1
	isProtocol bool // it is of sitemaps.org, not a feed
}

// sitemapFormats is keyed by the root element.
var sitemapFormats = map[string]sitemapFormat{
	"urlset":       {"url", "loc", 3, true},
	"sitemapindex": {"sitemap", "loc", 3, true},
	"rss":          {"item", "link", 4, false},
	"feed":         {"entry", "link", 3, false},
}

const (
	sitemapNamespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
	// googleNamespace is from before sitemaps.org, and is still in use.
	googleNamespace = "http://www.google.com/schemas/sitemap/0.84"

	// maxUnreadableTokens bounds the time spent on a file that is mostly not XML.
	maxUnreadableTokens = 100_000
)

// xmlSitemap finds entries by their names rather than their nesting, so that it can go on past a fault.
type xmlSitemap struct {
	*sitemapReader
	nesting nesting
	root    xml.Name
	format  sitemapFormat
	inRoot  bool

	inEntry, hasURL   bool
	entryAt, firstURL int // the open entry's place in the document, and in URLs
	alternates        []string
	inURL             bool
	url               []byte
}

func readXML(r *sitemapReader) {
	x := xmlSitemap{sitemapReader: r}
	x.readTokens()
	x.closeEntry()
	x.at = len(bytes.TrimRight(x.doc, " \t\r\n"))
	switch {
	case x.root.Local == "":
		x.Problem, x.Detail = site.SitemapUnrecognized, "the file has no <urlset> or <sitemapindex>"
		if bytes.Contains(x.doc, []byte("<loc>")) && !webPage.Match(x.doc) {
			x.Problem = site.SitemapMalformed
		}
	case x.inRoot:
		x.fault(site.SitemapMalformed, fmt.Sprintf("the file ends before </%s>", x.root.Local))
	case len(x.URLs) == 0:
		x.fault(site.SitemapNoEntries, fmt.Sprintf("<%s> has no <%s>", x.root.Local, x.format.entry))
	}
}

// readTokens reads strictly up to the first syntax error, and leniently from there. What fails even so is skipped.
func (x *xmlSitemap) readTokens() {
	// A new decoder reads the failed token again, so both the failures and the bytes read twice are bounded.
	from, strict := len(xmlDeclaration.Find(x.doc)), true
	for failures, reread := 0, 0; failures < maxUnreadableTokens && reread <= 4*len(x.doc); failures++ {
		decoder := xml.NewDecoder(bytes.NewReader(x.doc[from:]))
		decoder.Strict = strict
		decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
		err := x.takeTokens(decoder, from)
		if errors.Is(err, io.EOF) {
			return
		}
		reread += from + int(decoder.InputOffset()) - x.at
		x.noteSyntaxError(err, strict)
		from = x.at
		if !strict {
			skip := bytes.IndexByte(x.doc[from+1:], '<')
			if skip < 0 {
				return
			}
			from += 1 + skip
		}
		strict = false
	}
	x.fault(site.SitemapMalformed, "too many syntax errors")
}

func (x *xmlSitemap) takeTokens(decoder *xml.Decoder, from int) error {
	for {
		x.at = from + int(decoder.InputOffset())
		token, err := decoder.RawToken()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			x.start(token)
		case xml.EndElement:
			x.end(token.Name)
		case xml.CharData:
			if x.inURL && len(x.url) <= weburl.MaxURLLength {
				x.url = append(x.url, token...)
			} else if !x.inRoot && len(bytes.TrimSpace(token)) > 0 {
				x.noteStrayText()
			}
		case xml.ProcInst:
			if token.Target == "xml" {
				x.fault(site.SitemapStrayText, "an XML declaration that is not at the start")
			}
		}
	}
}

func (x *xmlSitemap) noteSyntaxError(err error, willRetry bool) {
	message := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		message = syntax.Msg // its own line number counts from where the decoder began
	}
	rest := x.doc[x.at:]
	isText := rest[0] != '<' || bytes.HasPrefix(rest, []byte("<![CDATA["))
	switch {
	case !x.inRoot && (isText || sitemapRoot.FindIndex(rest[:min(len(rest), len("<sitemapindex "))]) == nil):
		x.noteStrayText()
	case willRetry, isText && !x.inURL:
		x.fault(site.SitemapNotWellFormed, message)
	default:
		x.fault(site.SitemapMalformed, message)
		x.inURL, x.nesting.lost = false, true
	}
}

func (x *xmlSitemap) noteStrayText() {
	if x.Problem != site.SitemapOK {
		return
	}
	x.at = skipWhile(x.doc, x.at, spaceByte)
	place := "after"
	if x.root.Local == "" {
		place = "before"
	}
	text := bytes.Join(bytes.Fields(x.doc[x.at:min(len(x.doc), x.at+200)]), []byte(" "))
	x.fault(site.SitemapStrayText, fmt.Sprintf("%.60q is %s the document", text, place))
}

func (x *xmlSitemap) start(element xml.StartElement) {
	if !x.inRoot && !x.openRoot(element) {
		return
	}
	x.closeURL()
	if prefix := x.nesting.open(element); prefix != "" {
		x.fault(site.SitemapUndeclaredPrefix, fmt.Sprintf("the prefix %.50q has no xmlns declaration", prefix))
	}
	isAt := func(depth int) bool { return x.nesting.lost || len(x.nesting.elements) == depth }
	isOwn := element.Name.Space == x.root.Space
	switch name := element.Name.Local; {
	case isOwn && name == x.format.entry:
		x.closeEntry()
		x.inEntry, x.hasURL, x.entryAt, x.firstURL = true, false, x.at, len(x.URLs)
	case isOwn && name == x.format.url && x.inEntry:
		// An extension may have an element of the same name, deeper down and in a namespace of its own.
		if isAt(x.format.urlDepth) || x.format.isProtocol && !x.nesting.changedDefault() {
			x.inURL, x.url = true, append(x.url[:0], alternateHref(element)...)
		}
	case isOwn && name == x.format.url && x.format.isProtocol:
		x.fault(site.SitemapBadEntries, fmt.Sprintf("<loc> is outside <%s>", x.format.entry))
		x.inURL, x.url = true, x.url[:0]
	case name == "link" && x.inEntry && x.root.Local == "urlset":
		if slices.ContainsFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == "hreflang" }) {
			x.alternates = append(x.alternates, alternateHref(element))
		}
	}
}

// openRoot reports whether an element outside the document starts one. A second document of the same format is read too.
func (x *xmlSitemap) openRoot(element xml.StartElement) bool {
	format, isRoot := sitemapFormats[element.Name.Local]
	if !isRoot || x.root.Local != "" {
		x.noteStrayText()
	}
	if x.root.Local != "" && element.Name == (xml.Name{Space: x.root.Space, Local: x.format.entry}) {
		x.inRoot, x.nesting.lost = true, true // the root was closed too early
		return true
	}
	if !isRoot {
		if element.Name.Local == "loc" {
			x.fault(site.SitemapMalformed, "<loc> is outside the document")
		}
		return false
	}
	if x.root.Local != "" && x.root.Local != element.Name.Local {
		x.fault(site.SitemapMalformed, fmt.Sprintf("<%s> follows </%s>", element.Name.Local, x.root.Local))
		return false
	}
	x.root, x.format, x.inRoot, x.IsIndex = element.Name, format, true, element.Name.Local == "sitemapindex"
	x.nesting = nesting{}
	switch namespace := ownNamespace(element); {
	case !format.isProtocol, namespace == sitemapNamespace, namespace == googleNamespace:
	case namespace == "":
		x.fault(site.SitemapWrongNamespace, fmt.Sprintf("<%s> lacks xmlns=%q", x.root.Local, sitemapNamespace))
	default:
		x.fault(site.SitemapWrongNamespace, fmt.Sprintf("the namespace is %.100q, not %q", namespace, sitemapNamespace))
	}
	return true
}

func (x *xmlSitemap) end(name xml.Name) {
	if !x.inRoot {
		x.noteStrayText()
		return
	}
	if open, matches := x.nesting.close(name); !matches {
		x.fault(site.SitemapNotWellFormed, fmt.Sprintf("<%.50s> is closed by </%.50s>", open.Local, name.Local))
	}
	x.closeURL()
	if name == x.root || name == (xml.Name{Space: x.root.Space, Local: x.format.entry}) {
		x.closeEntry()
		x.inRoot = name != x.root
	}
}

func (x *xmlSitemap) closeURL() {
	if url := bytes.TrimSpace(x.url); x.inURL && len(url) > 0 {
		x.hasURL = true
		x.add(url)
	}
	x.inURL = false
}

func (x *xmlSitemap) closeEntry() {
	if x.inEntry && !x.hasURL && x.format.isProtocol {
		problem := site.SitemapMissingLoc
		if x.nesting.lost {
			problem = site.SitemapMalformed // the broken markup may have been its <loc>
		}
		x.at = x.entryAt
		x.fault(problem, fmt.Sprintf("<%s> has no <loc>", x.format.entry))
	}
	for _, href := range x.alternates {
		if url, ok := weburl.Normalize(href); ok && x.firstURL < len(x.URLs) && url != x.URLs[x.firstURL] {
			x.Alternates = append(x.Alternates, Alternate{x.firstURL, url})
		}
	}
	x.inEntry, x.alternates = false, x.alternates[:0]
}

// alternateHref returns the target of an Atom link to the entry itself, or of an hreflang link.
func alternateHref(element xml.StartElement) (href string) {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == "rel" && attribute.Value != "alternate" {
			return ""
		}
		if attribute.Name.Local == "href" {
			href = attribute.Value
		}
	}
	return href
}
