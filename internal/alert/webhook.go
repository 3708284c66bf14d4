package alert

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

type webhook struct {
	format        Format
	protocol      protocol
	endpoint      endpoint
	signingSecret string
}

// Webhook returns a channel that posts to url. The signing secret is optional,
// and only Feishu and DingTalk take one.
func Webhook(format Format, url, signingSecret string) (Channel, error) {
	p, known := protocols[format]
	if !known {
		return nil, fmt.Errorf("unknown webhook format %q: use one of %v", format, slices.Sorted(maps.Keys(protocols)))
	}
	signingSecret = strings.TrimSpace(signingSecret)
	if signingSecret != "" && !p.signs {
		return nil, fmt.Errorf("%s webhook: only %s and %s take a signing secret", format, Feishu, DingTalk)
	}
	hook, err := parseEndpoint(url)
	if err != nil {
		return nil, fmt.Errorf("%s webhook: %w", format, err)
	}
	hook.secrets = append(hook.secrets, signingSecret)
	hook.pacer = p.quota.pacerFor(hook)
	return webhook{format: format, protocol: p, endpoint: hook, signingSecret: signingSecret}, nil
}

func (w webhook) Send(ctx context.Context, m Message) error {
	err := retry(ctx, w.endpoint.pacer, func(ctx context.Context) error { return w.deliver(ctx, m) })
	if err != nil {
		return fmt.Errorf("%s webhook: %w", w.format, err)
	}
	return nil
}

func (w webhook) deliver(ctx context.Context, m Message) error {
	p, err := w.protocol.postFor(draft{message: m, signingSecret: w.signingSecret, now: time.Now()})
	if err != nil {
		return err
	}
	target := w.endpoint
	if p.query != nil {
		query := target.url.Query()
		maps.Copy(query, p.query)
		target.url.RawQuery = query.Encode()
	}
	got, err := target.call(ctx, http.MethodPost, p.body)
	if err != nil {
		return err
	}
	return w.protocol.check(got, target.secrets)
}
