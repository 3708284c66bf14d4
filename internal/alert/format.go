package alert

import (
	"slices"
	"strings"
)

// Format is the protocol that a webhook speaks.
type Format string

// The webhook formats.
const (
	JSON       Format = "json"
	Slack      Format = "slack"
	Feishu     Format = "feishu"
	DingTalk   Format = "dingtalk"
	WeCom      Format = "wecom"
	Teams      Format = "teams"
	GoogleChat Format = "googlechat"
	Discord    Format = "discord"
)

const (
	// Slack may split longer text into several messages.
	slackTextBytes = 4000
	// Feishu and DingTalk take a body of 20,000 bytes, and JSON at most doubles our text.
	textBytesFor20KBody = 9800
	weComTextBytes      = 2048
	// Teams takes about 28 KB, some of which goes to what the workflow adds.
	teamsTextBytes = 8000
	teamsBodyBytes = 20_000
	// Google Chat takes 32,000 bytes; a chat message is of no use at that length.
	googleChatTextBytes = 4000
	// Discord takes 2,000 characters, the fences of the code block included.
	discordTextBytes = 1990
	// For destinations with no limit of their own.
	defaultTextBytes = 100_000
)

// protocol is all that differs between formats.
type protocol struct {
	hosts   []string // one that starts with a dot stands for its subdomains
	style   textStyle
	maxBody int  // 0 if the limit on the text is enough
	signs   bool // it takes a signing secret
	quota   quota
	compose func(draft) (post, error)
	check   func(answer, secrets) error
}

var protocols = map[Format]protocol{
	JSON: {
		// Chats such as Mattermost show the text field of any JSON they are sent.
		style:   textStyle{defaultTextBytes, defuseMarkup},
		compose: composeJSON,
		check:   checkStatus,
	},
	Slack: {
		hosts:   []string{"hooks.slack.com", "hooks.slack-gov.com"},
		style:   textStyle{slackTextBytes, escapeSlack},
		quota:   oneASecond,
		compose: composeSlack,
		check:   checkSlack,
	},
	Feishu: {
		hosts:   []string{"open.feishu.cn", "open.larksuite.com", "open.larkoffice.com"},
		style:   textStyle{textBytesFor20KBody, defuseMarkup},
		signs:   true,
		quota:   hundredAMinute,
		compose: composeFeishu,
		check:   checkResultCode,
	},
	DingTalk: {
		hosts:   []string{"oapi.dingtalk.com"},
		style:   textStyle{textBytesFor20KBody, defuseMarkup},
		signs:   true,
		quota:   twentyAMinute,
		compose: composeDingTalk,
		check:   checkResultCode,
	},
	WeCom: {
		hosts:   []string{"qyapi.weixin.qq.com"},
		style:   textStyle{weComTextBytes, defuseMarkup},
		quota:   twentyAMinute,
		compose: composeWeCom,
		check:   checkResultCode,
	},
	Teams: {
		hosts:   []string{".api.powerplatform.com", ".logic.azure.com", ".logic.azure.us"},
		style:   textStyle{teamsTextBytes, defuseCard},
		maxBody: teamsBodyBytes,
		// The hook takes more, but the workflow behind it may post no faster.
		quota:   twentyFiveInFiveMinutes,
		compose: composeTeams,
		check:   checkErrorMessage,
	},
	GoogleChat: {
		hosts:   []string{"chat.googleapis.com"},
		style:   textStyle{googleChatTextBytes, defuseCodeBlock},
		quota:   oneASecond,
		compose: composeGoogleChat,
		check:   checkErrorMessage,
	},
	Discord: {
		hosts: []string{"discord.com", ".discord.com", "discordapp.com", ".discordapp.com"},
		style: textStyle{discordTextBytes, defuseCodeBlock},
		// Discord publishes no figure, and gives its limits in headers. This pace seldom reaches them.
		quota:   thirtyAMinute,
		compose: composeDiscord,
		check:   checkErrorMessage,
	},
}

// postFor writes the draft's text, and shortens it until the request is small enough.
func (p protocol) postFor(d draft) (post, error) {
	for style := p.style; ; style.maxBytes -= style.maxBytes / 4 {
		d.text = style.render(d.message)
		request, err := p.compose(d)
		if err != nil || p.maxBody == 0 || len(request.body) <= p.maxBody {
			return request, err
		}
	}
}

// FormatOf tells a vendor's webhook by its host. Any other URL is JSON.
func FormatOf(url string) Format {
	hook, err := parseEndpoint(url)
	if err != nil {
		return JSON
	}
	host := strings.ToLower(hook.url.Hostname())
	matches := func(known string) bool { return host == known || known[0] == '.' && strings.HasSuffix(host, known) }
	for format, p := range protocols {
		if !slices.ContainsFunc(p.hosts, matches) {
			continue
		}
		if format == Discord && strings.HasSuffix(hook.url.Path, "/slack") {
			return Slack // Discord's address for Slack's payload
		}
		return format
	}
	return JSON
}
