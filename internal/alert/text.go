package alert

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

const ellipsis = "…"

// textStyle is how one destination wants a message as plain text.
type textStyle struct {
	maxBytes int
	escape   func(string) string
}

// render keeps as many whole items as fit and counts the rest. A first item
// that is too long by itself is clipped, so that a cause is always shown.
func (s textStyle) render(m Message) string {
	text := clip(s.line(m.Title), s.maxBytes/4)
	if m.URL != "" {
		text += "\n" + clip(s.line(m.URL), s.maxBytes/4)
	}
	for i, item := range m.Items {
		block := s.block(item)
		room := s.maxBytes - len(text) - len(omitted(len(m.Items)-i-1))
		if i > 0 && len(block) > room {
			return text + omitted(len(m.Items)-i)
		}
		text += clip(block, room)
	}
	return text
}

func (s textStyle) block(item Item) string {
	heading := item.Text
	if item.FindingID != "" {
		heading = "[" + item.FindingID + "] " + heading
	}
	lines := []string{"\n\n• " + s.line(heading)}
	for _, example := range item.Examples {
		lines = append(lines, s.line(example))
	}
	return strings.Join(lines, "\n    ")
}

func (s textStyle) line(text string) string {
	return s.escape(oneLine(text))
}

func omitted(items int) string {
	if items == 0 {
		return ""
	}
	return fmt.Sprintf("\n\n%s +%d", ellipsis, items)
}

func clip(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes-len(ellipsis)], "") + ellipsis
}

// oneLine keeps a site's text from starting a line or a mail header, or from
// reversing what follows it. The result is valid UTF-8.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

var (
	// An @ inside a URL, as in /@alice, is left alone so that the link works.
	mention       = regexp.MustCompile(`(?i)(^|\s)@|@((all|here|channel|everyone)\b|所有人)`)
	slackEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	harmlessTags  = strings.NewReplacer("<", "‹", ">", "›", "](", "] (")
)

func defuseMentions(text string) string {
	return mention.ReplaceAllStringFunc(text, func(match string) string {
		return strings.Replace(match, "@", "＠", 1)
	})
}

func escapeSlack(text string) string {
	return slackEntities.Replace(defuseMentions(text))
}

// defuseMarkup is for chats that act on tags in plain text and have no escape.
func defuseMarkup(text string) string {
	return harmlessTags.Replace(defuseMentions(text))
}

// defuseCodeBlock keeps text from ending the code block that it stands in.
func defuseCodeBlock(text string) string {
	return strings.ReplaceAll(defuseMarkup(text), "`", "ˋ")
}

// defuseCard also stops an Adaptive Card's {{DATE()}} and {{TIME()}}.
func defuseCard(text string) string {
	return strings.ReplaceAll(defuseMarkup(text), "{{", "｛｛")
}

func verbatim(text string) string { return text }
