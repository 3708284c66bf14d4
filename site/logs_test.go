package site

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestHitsAreFoundInWhateverOrderTheyAreReplayed(t *testing.T) {
	crawl := NewCrawl(NewSettings("https://example.com/"), time.Time{})
	crawl.Replay(Batch{Logs: &Logs{Hits: []Hits{{URL: 3, Count: 3}, {URL: 2, Bot: 1, Count: 9}, {URL: 2, Count: 2}, {Address: "https://example.com/*", Count: 7}}}})
	for id, want := range []uint32{0, 0, 2, 3} {
		assert.Equal(t, want, crawl.Logs.HitsAt(ID(id), 0).Count)
	}
}
