package alert

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wneessen/go-mail"
)

const maxSubjectBytes = 250

type email struct {
	server smtpServer
	from   string
	to     []string
}

// Email returns a channel that sends plain-text mail through the server at
// smtp://user:password@host:587, which must offer STARTTLS unless it is on
// loopback, or at smtps://user:password@host:465.
func Email(smtpURL, from string, to []string) (Channel, error) {
	server, err := parseSMTPServer(smtpURL)
	if err != nil {
		return nil, fmt.Errorf("email: %w", err)
	}
	channel := email{server: server, from: from, to: slices.Clone(to)}
	if _, err := channel.compose(Message{}); err != nil {
		return nil, fmt.Errorf("email: %w", err)
	}
	return channel, nil
}

func (e email) Send(ctx context.Context, m Message) error {
	letter, err := e.compose(m)
	if err == nil {
		err = retry(ctx, quota{}.newPacer(), func(ctx context.Context) error { return e.server.deliver(ctx, letter) })
	}
	if err != nil {
		return fmt.Errorf("email: %w", err)
	}
	return nil
}

func (e email) compose(m Message) (*mail.Msg, error) {
	if len(e.to) == 0 {
		return nil, errors.New("there is no recipient")
	}
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := letter.From(e.from); err != nil {
		return nil, fmt.Errorf("sender: %w", err)
	}
	if err := letter.To(e.to...); err != nil {
		return nil, fmt.Errorf("recipient: %w", err)
	}
	letter.Subject(clip(oneLine(m.Title), maxSubjectBytes))
	letter.SetGenHeader("Auto-Submitted", "auto-generated") // no out-of-office replies
	letter.SetBodyString(mail.TypeTextPlain, textStyle{defaultTextBytes, verbatim}.render(m))
	return letter, nil
}
