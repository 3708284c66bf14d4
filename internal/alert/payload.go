package alert

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strconv"
	"time"
)

// draft is what a webhook request is composed from.
type draft struct {
	message       Message
	text          string
	signingSecret string
	now           time.Time
}

// post is a request's body and the parameters that it sets in the URL.
type post struct {
	body  []byte
	query url.Values
}

func composeJSON(d draft) (post, error) {
	if d.message.Items == nil {
		d.message.Items = []Item{}
	}
	return jsonPost(struct {
		Message
		Text string `json:"text"`
	}{d.message, d.text})
}

func composeSlack(d draft) (post, error) {
	return jsonPost(struct {
		Text        string `json:"text"`
		Markup      bool   `json:"mrkdwn"`
		UnfurlLinks bool   `json:"unfurl_links"`
		UnfurlMedia bool   `json:"unfurl_media"`
	}{Text: d.text})
}

func composeFeishu(d draft) (post, error) {
	var payload struct {
		Timestamp string `json:"timestamp,omitempty"`
		Sign      string `json:"sign,omitempty"`
		Type      string `json:"msg_type"`
		Content   struct {
			Text string `json:"text"`
		} `json:"content"`
	}
	payload.Type, payload.Content.Text = "text", d.text
	if d.signingSecret != "" {
		payload.Timestamp = strconv.FormatInt(d.now.Unix(), 10)
		// Feishu's scheme takes this text as the HMAC key, and signs an empty message.
		payload.Sign = sign(payload.Timestamp+"\n"+d.signingSecret, "")
	}
	return jsonPost(payload)
}

func composeDingTalk(d draft) (post, error) {
	p, err := composeWeCom(d)
	if d.signingSecret != "" {
		timestamp := strconv.FormatInt(d.now.UnixMilli(), 10)
		p.query = url.Values{
			"timestamp": {timestamp},
			"sign":      {sign(d.signingSecret, timestamp+"\n"+d.signingSecret)},
		}
	}
	return p, err
}

// composeWeCom makes a body that DingTalk takes too.
func composeWeCom(d draft) (post, error) {
	var payload struct {
		Type string `json:"msgtype"`
		Text struct {
			Content string `json:"content"`
		} `json:"text"`
	}
	payload.Type, payload.Text.Content = "text", d.text
	return jsonPost(payload)
}

// codeBlock keeps the * and _ of URLs and robots.txt rules from being read as emphasis.
func codeBlock(text string) string { return "```\n" + text + "\n```" }

func composeGoogleChat(d draft) (post, error) {
	return jsonPost(struct {
		Text string `json:"text"`
	}{codeBlock(d.text)})
}

func composeDiscord(d draft) (post, error) {
	var payload struct {
		Content         string `json:"content"`
		AllowedMentions struct {
			Parse []string `json:"parse"`
		} `json:"allowed_mentions"`
	}
	payload.Content, payload.AllowedMentions.Parse = codeBlock(d.text), []string{}
	p, err := jsonPost(payload)
	// Without wait, Discord reports success even for a message that it does not save.
	p.query = url.Values{"wait": {"true"}}
	return p, err
}

func sign(key, data string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(data))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func jsonPost[Payload any](payload Payload) (post, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // six bytes for each & would break the size limits
	err := encoder.Encode(payload)
	return post{body: body.Bytes()}, err
}
