package nightly

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"botaudit/internal/alert"
	"botaudit/internal/config"
)

func channelAt(s config.Settings, position int, reveal func(setting, value string) (string, error)) (alert.Channel, error) {
	if position == len(s.Webhooks) {
		server, err := reveal("smtp", s.SMTP)
		if err != nil {
			return nil, err
		}
		return alert.Email(server, s.EmailFrom, s.EmailTo)
	}
	url, err := reveal("webhook", s.Webhooks[position])
	if err != nil {
		return nil, err
	}
	format, secret := cmp.Or(alert.Format(strings.ToLower(s.WebhookFormat)), alert.FormatOf(url)), ""
	if format == alert.Feishu || format == alert.DingTalk {
		secret, err = reveal("webhook-secret", s.WebhookSecret)
		if err != nil {
			return nil, err
		}
	}
	return alert.Webhook(format, url, secret)
}

// checkAlerts tries the alert settings with placeholders for secrets that are only named, since they may be set elsewhere.
func checkAlerts(s config.Settings) error {
	if len(s.EmailTo) > 0 && (s.SMTP == "" || s.EmailFrom == "") {
		return errors.New("email-to needs smtp and email-from")
	}
	return checkChannels(s, func(setting, value string) (string, error) {
		if config.IsReference(value) {
			return map[string]string{"smtp": "smtp://mail.example", "webhook": "https://hook.example/"}[setting], nil
		}
		return value, nil
	})
}

func checkChannels(s config.Settings, reveal func(setting, value string) (string, error)) error {
	for position := range channelCount(s) {
		if _, err := channelAt(s, position, reveal); err != nil {
			return err
		}
	}
	return nil
}

// keepUnclaimed is how long an alert waits for a channel that the config no longer has, in case it comes back.
const keepUnclaimed = 30 * 24 * time.Hour

// deliver sends a site's waiting alerts, oldest first. What fails stays for the next run.
func (r Runner) deliver(ctx context.Context, s config.Settings) (sent int, err error) {
	waiting, err := r.Store.Undelivered(ctx, s.Site())
	failed, unclaimed := map[int]bool{}, 0
	for _, entry := range waiting {
		var message alert.Message
		if failure := json.Unmarshal(entry.Message, &message); failure != nil {
			err = errors.Join(err, fmt.Errorf("a waiting alert cannot be read: %w", failure))
			continue
		}
		position, found := findChannel(s, entry.Channel)
		switch {
		case !found && time.Since(message.Time) < keepUnclaimed:
			unclaimed++
			continue
		case !found:
			r.Notice("an undelivered alert is dropped, since it is 30 days old and the config no longer has its channel")
		case failed[position]: // each channel gets its alerts in order
			continue
		default:
			if failure := send(ctx, s, position, message); failure != nil {
				failed[position] = true
				err = errors.Join(err, fmt.Errorf("an alert was not delivered to %s, and is kept for the next run: %w", channelLabel(s, position), failure))
				continue
			}
			sent++
		}
		err = errors.Join(err, r.Store.Delivered(context.WithoutCancel(ctx), entry.ID))
	}
	if unclaimed > 0 {
		r.Notice(fmt.Sprintf("alerts kept for a channel that the config no longer has: %d", unclaimed))
	}
	if err != nil {
		return sent, err
	}
	// Report a missing secret now, before there is an alert that needs it.
	return sent, checkChannels(s, config.Reveal)
}

func send(ctx context.Context, s config.Settings, position int, message alert.Message) error {
	channel, err := channelAt(s, position, config.Reveal)
	if err != nil {
		return err
	}
	return channel.Send(ctx, message)
}
