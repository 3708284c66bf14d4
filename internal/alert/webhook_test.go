package alert

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const token = "s3cr3t-t0ken"

func TestMain(m *testing.M) {
	retryDelays = []time.Duration{time.Millisecond, time.Millisecond}
	os.Exit(m.Run())
}

func shortenTimeout(t *testing.T) {
	usual := attemptTimeout
	attemptTimeout = 200 * time.Millisecond
	t.Cleanup(func() { attemptTimeout = usual })
}

type received struct {
	method, contentType, body string
	query                     url.Values
}

// serveHook gives the answers in turn and then repeats the last one.
func serveHook(t *testing.T, answers ...answer) (string, chan received) {
	requests := make(chan received, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		next := answers[min(len(requests), len(answers)-1)]
		requests <- received{r.Method, r.Header.Get("Content-Type"), string(body), r.URL.Query()}
		w.Header().Set("Location", "/moved/"+token)
		w.WriteHeader(next.status)
		_, _ = w.Write(next.body)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/hook/" + token + "?key=" + token, requests
}

func reply(status int, body string) answer { return answer{status, []byte(body)} }

func send(t *testing.T, format Format, hookURL, signingSecret string) error {
	channel, err := Webhook(format, hookURL, signingSecret)
	require.NoError(t, err)
	return channel.Send(t.Context(), sample)
}

func TestPayloads(t *testing.T) {
	for format, c := range map[Format]struct{ success, payload string }{
		JSON: {"", `{"id":"shop-7","site":"shop","url":"https://shop.example/","kind":"changed",
			"time":"2026-03-04T02:00:00Z","title":"shop：1 项变化","text":%q,"items":[{"change":"new",
			"id":"site-blocked","severity":"error","text":"line 7 blocks 2 URLs","count":2,"examples":["/a","/b"]}]}`},
		Slack:    {"ok", `{"text":%q,"mrkdwn":false,"unfurl_links":false,"unfurl_media":false}`},
		Feishu:   {`{"StatusCode":0,"code":0,"data":{},"msg":"success"}`, `{"msg_type":"text","content":{"text":%q}}`},
		DingTalk: {`{"errcode":0,"errmsg":"ok"}`, `{"msgtype":"text","text":{"content":%q}}`},
		WeCom:    {`{"errcode":0,"errmsg":"ok"}`, `{"msgtype":"text","text":{"content":%q}}`},
	} {
		t.Run(string(format), func(t *testing.T) {
			hookURL, requests := serveHook(t, reply(200, c.success))
			require.NoError(t, send(t, format, hookURL+"\n", ""))
			require.Len(t, requests, 1)
			got := <-requests
			assert.Equal(t, http.MethodPost, got.method)
			assert.Equal(t, "application/json; charset=utf-8", got.contentType)
			assert.Equal(t, url.Values{"key": {token}}, got.query)
			assert.JSONEq(t, fmt.Sprintf(c.payload, sampleText), got.body)
		})
	}
}

func TestSiteTextInCardsAndCodeBlocks(t *testing.T) {
	m := Message{Title: "T", URL: "U", Items: []Item{{Text: "/*_a_* ``` <users/all> @everyone", Examples: []string{"{{DATE(x)}}"}}}}
	const fenced = "```\nT\nU\n\n• /*_a_* ˋˋˋ ‹users/all› ＠everyone\n    {{DATE(x)}}\n```"
	for format, c := range map[Format]struct {
		status        int
		wait, payload string
	}{
		GoogleChat: {200, "", fmt.Sprintf(`{"text":%q}`, fenced)},
		Discord:    {200, "true", fmt.Sprintf(`{"content":%q,"allowed_mentions":{"parse":[]}}`, fenced)},
		Teams: {202, "", `{"type":"message","attachments":[{"contentType":"application/vnd.microsoft.card.adaptive","contentUrl":null,"content":{
			"$schema":"http://adaptivecards.io/schemas/adaptive-card.json","type":"AdaptiveCard","version":"1.2","body":[
			{"type":"RichTextBlock","inlines":[{"type":"TextRun","text":"T","weight":"Bolder"}]},
			{"type":"RichTextBlock","spacing":"None","inlines":[{"type":"TextRun","text":"U"}]},
			{"type":"RichTextBlock","inlines":[{"type":"TextRun","text":"• /*_a_* ` + "```" + ` ‹users/all› ＠everyone"}]},
			{"type":"RichTextBlock","spacing":"None","inlines":[{"type":"TextRun","text":"｛｛DATE(x)}}"}]}]}}]}`},
	} {
		hookURL, requests := serveHook(t, reply(c.status, ""))
		channel, err := Webhook(format, hookURL, "")
		require.NoError(t, err)
		require.NoError(t, channel.Send(t.Context(), m))
		got := <-requests
		assert.JSONEq(t, c.payload, got.body, format)
		assert.Equal(t, c.wait, got.query.Get("wait"), format)
		assert.Equal(t, token, got.query.Get("key"), format)
	}
}

func TestACardOfManyShortLinesFits(t *testing.T) {
	m := Message{Title: "T", Items: slices.Repeat([]Item{{Text: "a", Examples: []string{"/", "/"}}}, 2000)}
	p, err := protocols[Teams].postFor(draft{message: m})
	require.NoError(t, err)
	assert.LessOrEqual(t, len(p.body), 20_000)
	assert.Contains(t, string(p.body), "… +19")
}

func TestAMessageSurvivesBeingStored(t *testing.T) {
	stored, err := json.Marshal(sample)
	require.NoError(t, err)
	var loaded Message
	require.NoError(t, json.Unmarshal(stored, &loaded))
	assert.Equal(t, sample, loaded)
}

func TestItemsAreNeverNull(t *testing.T) {
	p, err := composeJSON(draft{})
	require.NoError(t, err)
	assert.Contains(t, string(p.body), `"items":[]`)
}

// The expected signatures agree with openssl dgst -sha256 -hmac.
func TestSignatures(t *testing.T) {
	d := draft{text: "hi", signingSecret: "demo", now: time.Unix(1599360473, 0)}

	feishu, err := composeFeishu(d)
	require.NoError(t, err)
	assert.JSONEq(t, `{"timestamp":"1599360473","sign":"l1N0gAcBjdwBvGm1xMjOF0XSyaLRpR7tuO5dHfhAYc8=",
		"msg_type":"text","content":{"text":"hi"}}`, string(feishu.body))

	dingTalk, err := composeDingTalk(d)
	require.NoError(t, err)
	assert.Equal(t, url.Values{"timestamp": {"1599360473000"}, "sign": {"eblRZvilBzXa6Ce18IeBM4pMy1rYNWKicaCg6VMwQe0="}}, dingTalk.query)
}

func TestAnOldMessageIsSignedWithThePresentTime(t *testing.T) {
	hookURL, requests := serveHook(t, reply(200, `{"errcode":0}`))
	require.NoError(t, send(t, DingTalk, hookURL+"&timestamp=1", "demo"))
	query := (<-requests).query
	millis, err := strconv.ParseInt(query.Get("timestamp"), 10, 64)
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now(), time.UnixMilli(millis), time.Minute)
	assert.Equal(t, sign("demo", query.Get("timestamp")+"\ndemo"), query.Get("sign"))
	assert.Equal(t, token, query.Get("key"))
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		format   Format
		answer   answer
		want     string
		attempts int
	}{
		{JSON, reply(404, "Cannot POST /hook/"+token), "json webhook: HTTP 404 Not Found", 1},
		{JSON, reply(307, ""), "redirects are not followed", 1},
		{JSON, reply(500, ""), "HTTP 500", 3},
		{Slack, reply(429, "rate_limited"), "rate_limited", 3},
		{Slack, reply(410, "channel_is_archived"), "HTTP 410 Gone: channel_is_archived", 1},
		{Feishu, reply(200, `{"code":19021,"msg":"sign match fail"}`), "code 19021: sign match fail", 1},
		{Feishu, reply(400, `{"code":9499,"msg":"Bad Request"}`), "code 9499", 1},
		{Feishu, reply(200, `{"code":11232,"msg":"frequency limited"}`), "code 11232", 3},
		{Feishu, reply(502, "<html>"), "HTTP 502", 3},
		{DingTalk, reply(200, `{"errcode":300001,"errmsg":"no token `+token+`"}`), "code 300001: no token ***", 1},
		{Teams, reply(401, `{"error":{"code":"AuthorizationFailed","message":"bad sig `+token+`"}}`), "HTTP 401 Unauthorized: bad sig ***", 1},
		{GoogleChat, reply(400, `{"error":{"code":400,"message":"Invalid JSON payload"}}`), "Invalid JSON payload", 1},
		{Discord, reply(404, `{"message":"Unknown Webhook","code":10015}`), "Unknown Webhook", 1},
		{DingTalk, reply(200, `{}`), "no result code", 1},
		{WeCom, reply(200, `{"errcode":-1,"errmsg":"system busy"}`), "system busy", 3},
		{WeCom, reply(200, "<html>Log in</html>"), "no result code", 1},
	} {
		t.Run(c.want, func(t *testing.T) {
			hookURL, requests := serveHook(t, c.answer)
			err := send(t, c.format, hookURL, "")
			require.ErrorContains(t, err, c.want)
			assert.NotContains(t, err.Error(), token)
			assert.Len(t, requests, c.attempts)
		})
	}
}

func TestATransientFailureIsRetried(t *testing.T) {
	hookURL, requests := serveHook(t, reply(503, ""), reply(204, ""))
	require.NoError(t, send(t, JSON, hookURL, ""))
	require.Len(t, requests, 2)
	first, second := <-requests, <-requests
	assert.Equal(t, first, second)
}

func TestNetworkErrorsHideTheURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	assert.EqualError(t, send(t, JSON, server.URL+"/"+token, ""), "json webhook: EOF")
	assert.EqualError(t, Heartbeat(t.Context(), server.URL+"/"+token), "heartbeat: EOF")
}

func TestASilentHookTimesOut(t *testing.T) {
	shortenTimeout(t)
	release := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer server.Close()
	defer close(release)
	err := send(t, JSON, server.URL+"/"+token, "")
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.NotContains(t, err.Error(), token)
}

func TestBadWebhookSettings(t *testing.T) {
	for _, c := range []struct {
		format            Format
		url, secret, want string
	}{
		{"irc", "https://x.example/" + token, "", "[dingtalk discord feishu googlechat json slack teams wecom]"},
		{Slack, "https://x.example/", token, "signing secret"},
		{JSON, "x.example/" + token, "", "not a valid"},
		{JSON, "https://x.example/%zz" + token, "", "not a valid"},
		{JSON, "", "", "not a valid"},
	} {
		_, err := Webhook(c.format, c.url, c.secret)
		require.ErrorContains(t, err, c.want)
		assert.NotContains(t, err.Error(), token)
	}
}

func TestFormatOf(t *testing.T) {
	for hookURL, want := range map[string]Format{
		"https://hooks.slack.com/services/T/B/x":                              Slack,
		"https://open.feishu.cn/open-apis/bot/v2/hook/x":                      Feishu,
		"https://Open.LarkSuite.com:443/open-apis/bot/v2/hook/x":              Feishu,
		"https://oapi.dingtalk.com/robot/send?access_token=x":                 DingTalk,
		"https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=x":              WeCom,
		"https://hooks.slack.com.example/hooks.slack.com":                     JSON,
		"https://a1.b2.environment.api.powerplatform.com:443/powerautomate/x": Teams,
		"https://prod-1.westus.logic.azure.com/workflows/x":                   Teams,
		"https://chat.googleapis.com/v1/spaces/x/messages?key=x":              GoogleChat,
		"https://discord.com/api/webhooks/1/x":                                Discord,
		"https://ptb.discord.com/api/webhooks/1/x":                            Discord,
		"https://discord.com/api/webhooks/1/x/slack":                          Slack,
		"https://notdiscord.com/api/webhooks/1/x":                             JSON,
		"%": JSON,
	} {
		assert.Equal(t, want, FormatOf(hookURL), hookURL)
	}
}

func TestHeartbeat(t *testing.T) {
	monitorURL, requests := serveHook(t, reply(502, ""), reply(200, "OK"), reply(404, token))
	require.NoError(t, Heartbeat(t.Context(), monitorURL))
	assert.EqualError(t, Heartbeat(t.Context(), monitorURL), "heartbeat: HTTP 404 Not Found")
	assert.Equal(t, http.MethodGet, (<-requests).method)
	assert.ErrorContains(t, Heartbeat(t.Context(), token), "not a valid")
}
