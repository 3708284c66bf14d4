package weburl

import (
	"path"
	"strings"
)

// LooksLikeAction reports whether a GET of a normalised URL may change something: sign out, delete,
// fill a cart. It tells a command from a title by its words and their position, and in doubt says yes.
func LooksLikeAction(normalisedURL string) bool {
	escapedPath, query, _ := strings.Cut(Path(normalisedURL), "?")
	static := staticExtensions[strings.ToLower(path.Ext(escapedPath))]
	hasID := queryHasID(query)
	return pathIsAction(escapedPath, static, hasID) || queryIsAction(query, static, hasID)
}

var (
	staticExtensions = wordSet(`.js .mjs .css .map .wasm .png .jpg .jpeg .gif .svg .webp .avif .ico .bmp .woff .woff2 .ttf .otf .eot
		.mp3 .mp4 .webm .ogg .pdf .zip .gz .txt .md`)
	scriptExtensions   = wordSet(".php .asp .aspx .ashx .jsp .jspx .do .action .cgi .pl .cfm")
	documentExtensions = wordSet(".html .htm .shtml .xhtml")

	assetFolders = wordSet("js css img images icons fonts assets static _static _next dist lib vendor node_modules scripts themes plugins wp-content wp-includes")
	// What follows one of these is a title, a tag or a search term.
	titleFolders = wordSet(`blog blogs news articles docs doc documentation manual reference guide guides tutorials help support faq kb
		wiki glossary tag tags category search questions 博客 帮助 标签`)

	// Under one of these there are no articles.
	accountFolders = wordSet("settings account accounts my-account myaccount profile preferences admin dashboard manage billing")

	// Parameters that say what to do, and those that hold a path or a page's name.
	commandParameters = wordSet("action act ac a do dopost op operation cmd command task mode mod method func function event wcajax 操作")
	routeParameters   = wordSet("route r controller page mainpage view p")
	searchParameters  = wordSet("q s")
	tokenNames        = wordSet(`authenticitytoken formkey formhash formtoken sesskey securitytoken requestverificationtoken logouthash
		confirmationtoken unlocktoken uenc`)
)

// position is what surrounds a phrase in its URL.
type position struct {
	idBefore, idAfter bool // the segment before or after it is an ID
	idInQuery         bool
	script            bool // it is the name of a script, such as del.php
	document          bool // the path ends in .html
	afterObject       bool // as in /comments/approve
	inCart            bool
	isTitle           bool // it ends the path, directly under a folder of titles
	underTitles       bool // such a folder is somewhere above it
	inAccount         bool // it is under a folder such as /settings/
	endsDeepPath      bool // as in /posts/hello/like
}

// isCall reports whether the URL is written as a call to a program rather than as a page's name.
func (at position) isCall() bool { return at.idInQuery || at.script }

// hasTarget reports whether the URL names something for a verb to act on.
func (at position) hasTarget() bool { return at.isCall() || at.idBefore || at.idAfter }

func (at position) mayBeArticle() bool { return at.underTitles || at.document }

// isCommand weighs a phrase's verb against the signs that it is applied to something: the weaker the verb, the more it takes.
func (p phrase) isCommand(at position) bool {
	switch {
	case p.verb == unknownWord:
		return false
	case p.prose: // an FAQ or a policy can be deleted too
		return p.first >= deleteVerb && p.words == 2 && (at.idInQuery || at.idAfter)
	case p.verb == signOutVerb && p.unknown == 0:
		return true
	case at.isTitle && !at.hasTarget() && !p.number:
		return false
	case p.unknown > 0:
		return p.isCommandOnUnknown(at)
	case p.cart || at.inCart || p.verb >= undoVerb:
		return true
	case p.verb == changeVerb: // /vote.php?id=2, /clear-cache
		return at.hasTarget() || at.afterObject || p.object && p.first == p.verb || !at.document && (p.object || p.number || at.endsDeepPath)
	case p.verb == nounVerb: // /issues/3/close, /buy.php?id=3
		return at.idBefore || p.first == nounVerb && (at.script && at.idInQuery || p.object && at.hasTarget())
	}
	return false
}

// isCommandOnUnknown is for a verb among words that may as well make a title, such as remove-wine-stains.
func (p phrase) isCommandOnUnknown(at position) bool {
	leads, ends, isShort := p.first == p.verb, p.last == p.verb, p.words <= 3
	switch {
	case p.cart && leads && isShort && !at.mayBeArticle():
		return true
	case p.verb < changeVerb:
		return false
	case at.inAccount && leads && !at.mayBeArticle(): // /settings/unlink-github
		return true
	case p.verb < deleteVerb:
		isUndo := leads && p.verb == undoVerb && !at.mayBeArticle() // /cancelInvoice
		return isShort && (leads || ends) && (at.isCall() || !p.slug && (at.hasTarget() || isUndo))
	case at.isCall() || at.hasTarget() && isShort:
		return true
	case at.mayBeArticle():
		return false
	case p.slug && p.verb == deleteVerb: // /delete-widget
		return leads && p.words == 2
	}
	return (leads || ends) && p.words <= 4
}

// segment is a piece of a path between slashes.
type segment struct {
	text      string // unescaped, without its extension
	lower     string
	extension string
}

// splitPath appends to segments, so that a short path needs no allocation.
func splitPath(segments []segment, escaped string) []segment {
	for piece := range strings.SplitSeq(escaped, "/") {
		piece, _, _ = strings.Cut(piece, ";") // ;jsessionid=
		if piece == "" {
			continue
		}
		text := unescapeText(piece)
		extension := strings.ToLower(path.Ext(text))
		if staticExtensions[extension] || scriptExtensions[extension] || documentExtensions[extension] || extension == ".json" {
			text = strings.TrimSuffix(text, path.Ext(text))
		}
		segments = append(segments, segment{text, strings.ToLower(text), extension})
	}
	return segments
}

func pathIsAction(escaped string, static, idInQuery bool) bool {
	segments := splitPath(make([]segment, 0, 8), escaped)
	if static {
		return fileIsAction(segments)
	}
	if len(segments) == 0 {
		return false
	}
	at := position{idInQuery: idInQuery, document: documentExtensions[segments[len(segments)-1].extension]}
	var before segment
	dateBefore := false // as in /2024/01/02/
	for i, s := range segments {
		var after segment
		isLast := i == len(segments)-1
		if !isLast {
			after = segments[i+1]
		}
		if page, isSpecial := specialPage(s.text); isSpecial {
			return page.verb == signOutVerb
		}
		if isPlatformAction(before, s, after) {
			return true
		}
		p := readPhrase(s.text)
		isWikiTitle := before.lower == "wiki" && s.text != s.lower && !scriptExtensions[s.extension]
		isPasswordForm := (before.lower == "password" || strings.Contains(s.lower, "password")) && p.verb < undoVerb && !idInQuery && !isID(before.lower)
		hasTopic := i == len(segments)-2 && !idInQuery && p.verb != signOutVerb && isTopic(after)
		at.idBefore = isID(before.lower) && !dateBefore
		at.idAfter = isID(after.lower) || after.lower == "id"
		at.script = scriptExtensions[s.extension]
		at.isTitle = isLast && (titleFolders[before.lower] || dateBefore)
		at.endsDeepPath = isLast && i >= 2
		if !isWikiTitle && !isPasswordForm && !hasTopic && p.isCommand(at) {
			return true
		}

		// What this segment means for those after it.
		dateBefore = len(s.lower) == 2 && isID(s.lower) && (isYear(before.lower) || dateBefore)
		at.afterObject = p.object && p.words == 1
		at.inCart = at.inCart || p.cart && p.unknown == 0
		at.inAccount = at.inAccount || accountFolders[s.lower]
		at.underTitles = at.underTitles || titleFolders[s.lower] || dateBefore
		before = s
	}
	return false
}

// specialPage reads the name of one of MediaWiki's special pages. All but the logout are lists and forms.
func specialPage(title string) (name phrase, isSpecial bool) {
	namespace, page, found := strings.Cut(title, ":")
	if found && (strings.EqualFold(namespace, "special") || namespace == "特殊") {
		return readPhrase(page), true
	}
	return phrase{}, false
}

// isPlatformAction knows the links that have no verb: Magento's /form_key/KEY, and Shopify's /cart/VARIANT:QUANTITY and /discount/CODE.
func isPlatformAction(before, s, after segment) bool {
	switch s.lower {
	case "form_key", "uenc":
		return after.text != ""
	case "cart":
		variant, _, found := strings.Cut(after.lower, ":")
		return found && isID(variant)
	case "discount":
		return before.text == "" && after.text != after.lower
	}
	return false
}

// isTopic is true of the end of /refund/policy.
func isTopic(s segment) bool { return len(s.lower) > len("the") && vocabulary[s.lower] == proseWord }

// fileIsAction finds the few commands that end like a static file: /files/delete/a.pdf, /posts/3/delete.js, /cart/add.js.
func fileIsAction(segments []segment) bool {
	before := ""
	for i, s := range segments {
		kind := vocabulary[s.lower]
		switch {
		case assetFolders[s.lower] || titleFolders[s.lower]:
			return false
		case i < len(segments)-1 && kind >= deleteVerb:
			return true
		case s.extension == ".js" && (before == "cart" && kind >= formVerb || isID(before) && kind >= undoVerb):
			return true
		}
		before = s.lower
	}
	return false
}

func queryIsAction(query string, static, hasID bool) bool {
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' }) {
		name, value, _ := strings.Cut(pair, "=")
		name = unescapeText(name)
		key := parameterKey(name)
		if isCSRFToken(key, value, static) || valueIsAction(key, value, hasID) {
			return true
		}
		// A name is a command in ?logout, ?delete=5, ?add-to-cart=1 and ?mark=forums.
		p := readPhrase(name)
		// A name of known words counts as having a target, and one with a weak verb is judged as warily as a document.
		at := position{idAfter: p.unknown == 0, document: p.verb < deleteVerb, idBefore: p.words == 1 && vocabulary[value] == objectWord}
		// MediaWiki's undo only fills in the edit form.
		if !static && key != "undo" && (p.isCommand(at) || strings.HasPrefix(name, "/") && pathIsAction(name, false, hasID)) {
			return true
		}
	}
	return false
}

func valueIsAction(key, value string, hasID bool) bool {
	switch {
	case commandParameters[key]:
		p := readPhrase(unescapeText(value))
		return p.verb >= changeVerb || p.verb != unknownWord && p.first == p.verb && key != "mode" && key != "mod"
	case routeParameters[key] && (key != "page" || value == strings.ToLower(value)): // a page with capitals is a wiki's title
		return pathIsAction(strings.ReplaceAll(value, "%2F", "/"), false, false) || hasID && vocabulary[value] >= changeVerb
	case searchParameters[key]: // Drupal and ThinkPHP keep the path here
		route := strings.ReplaceAll(value, "%2F", "/")
		return strings.Contains(route, "/") && !strings.Contains(route, "+") && pathIsAction(route, false, hasID)
	case key == "title":
		page, _ := specialPage(unescapeText(value))
		return page.verb == signOutVerb
	}
	return hasID && vocabulary[value] >= undoVerb // ?type=del&id=4
}

// isCSRFToken reports a parameter that sites add only to links that change something.
func isCSRFToken(key, value string, static bool) bool {
	const digestLength = 32
	switch {
	case static: // signed and versioned files have tokens and hashes too
		return false
	case key == "token": // Drupal and MediaWiki; a shorter one is more likely an API's public key
		return len(value) >= digestLength
	case key == "hash": // phpBB
		return len(value) == 8 && isHex(value)
	case len(key) == digestLength && isHex(key): // Joomla
		return value == "1"
	}
	return tokenNames[key] || strings.HasSuffix(key, "nonce") && !strings.HasSuffix(key, "annonce") || strings.Contains(key, "csrf") || strings.Contains(key, "xsrf")
}

// parameterKey makes one name of form_key, form-key and FormKey.
func parameterKey(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// queryHasID reports whether a parameter picks out a record, rather than a page of a list or a campaign.
func queryHasID(query string) bool {
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		key := parameterKey(name)
		picks := strings.HasSuffix(key, "id") || strings.HasSuffix(key, "ids") || key == "slug" || vocabulary[key] == objectWord && isID(value)
		if picks && value != "" && key != "page" && !strings.HasSuffix(key, "clid") && !strings.HasPrefix(key, "utm") {
			return true
		}
	}
	return false
}

// isID is true of a number, a UUID and a long hex key.
func isID(text string) bool {
	const shortestHexID = 12
	return text != "" && strings.Trim(text, "0123456789") == "" || len(text) >= shortestHexID && isHex(text)
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef-") == "" }

func isYear(text string) bool {
	return len(text) == 4 && isID(text) && (strings.HasPrefix(text, "19") || strings.HasPrefix(text, "20"))
}
