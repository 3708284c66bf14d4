// Package alert delivers an already worded message to a webhook, a chat group
// or a mailbox. No error it returns holds a webhook's URL or a password.
package alert

import (
	"context"
	"time"
)

// Kind says why a message was sent.
type Kind string

// The kinds of message.
const (
	Baseline    Kind = "baseline"
	Changed     Kind = "changed"
	Unauditable Kind = "unauditable"
	Collapsed   Kind = "collapsed"
	Recovered   Kind = "recovered"
	Failed      Kind = "failed"
)

// Message is one alert about one site. People see its Title, URL and Items.
type Message struct {
	ID    string    `json:"id"`
	Site  string    `json:"site"`
	URL   string    `json:"url"`
	Kind  Kind      `json:"kind"`
	Time  time.Time `json:"time"`
	Title string    `json:"title"`
	Items []Item    `json:"items"`
}

// Item is one cause. People see its Text, FindingID and Examples.
// The other fields are for programs, so only the JSON format carries them.
type Item struct {
	Change    string   `json:"change"`
	FindingID string   `json:"id"`
	Severity  string   `json:"severity"`
	Text      string   `json:"text"`
	Count     int      `json:"count"`
	Examples  []string `json:"examples,omitempty"`
}

// Channel is a place that messages go to. It is safe for concurrent use.
type Channel interface {
	Send(ctx context.Context, m Message) error
}
