package alert

import "strings"

type textRun struct {
	Type   string `json:"type"`
	Text   string `json:"text"`
	Weight string `json:"weight,omitempty"`
}

// richTextBlock is used because a TextBlock would read a site's text as Markdown.
type richTextBlock struct {
	Type    string    `json:"type"`
	Spacing string    `json:"spacing,omitempty"`
	Inlines []textRun `json:"inlines"`
}

type adaptiveCard struct {
	Schema  string          `json:"$schema"`
	Type    string          `json:"type"`
	Version string          `json:"version"`
	Body    []richTextBlock `json:"body"`
}

type teamsAttachment struct {
	ContentType string       `json:"contentType"`
	ContentURL  *string      `json:"contentUrl"` // always null, as in Microsoft's example
	Content     adaptiveCard `json:"content"`
}

// composeTeams makes a block of each line, so as not to depend on how a client shows a line break.
func composeTeams(d draft) (post, error) {
	card := adaptiveCard{Schema: "http://adaptivecards.io/schemas/adaptive-card.json", Type: "AdaptiveCard", Version: "1.2"}
	for paragraph := range strings.SplitSeq(d.text, "\n\n") {
		for i, line := range strings.Split(paragraph, "\n") {
			block := richTextBlock{Type: "RichTextBlock", Inlines: []textRun{{Type: "TextRun", Text: strings.TrimSpace(line)}}}
			if i > 0 {
				block.Spacing = "None"
			}
			if len(card.Body) == 0 {
				block.Inlines[0].Weight = "Bolder"
			}
			card.Body = append(card.Body, block)
		}
	}
	return jsonPost(struct {
		Type        string            `json:"type"`
		Attachments []teamsAttachment `json:"attachments"`
	}{"message", []teamsAttachment{{"application/vnd.microsoft.card.adaptive", nil, card}}})
}
