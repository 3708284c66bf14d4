package accesslog

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"

	"botaudit/internal/sitetest"
	"botaudit/robots"
)

// serveDNS answers from records by name: a name, an IPv4 address, or "fail". It counts the questions.
func serveDNS(t *testing.T, records map[string]string) (*net.Resolver, *atomic.Int32) {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	var questions atomic.Int32
	go func() {
		for buffer := make([]byte, 1500); ; {
			n, from, err := conn.ReadFrom(buffer)
			var m dnsmessage.Message
			if err != nil || m.Unpack(buffer[:n]) != nil {
				return
			}
			questions.Add(1)
			question := m.Questions[0]
			answer := dnsmessage.Resource{Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}}
			m.Response, m.RecursionAvailable, m.Additionals = true, true, nil
			switch record := records[question.Name.String()]; {
			case record == "":
				m.RCode = dnsmessage.RCodeNameError
			case record == "fail":
				m.RCode = dnsmessage.RCodeServerFailure
			case question.Type == dnsmessage.TypePTR:
				answer.Body = &dnsmessage.PTRResource{PTR: dnsmessage.MustNewName(record)}
			default:
				answer.Body = &dnsmessage.AResource{A: netip.MustParseAddr(record).As4()}
			}
			if answer.Body != nil {
				m.Answers = []dnsmessage.Resource{answer}
			}
			packed, _ := m.Pack()
			_, _ = conn.WriteTo(packed, from)
		}
	}()
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return (&net.Dialer{}).DialContext(ctx, "udp", conn.LocalAddr().String())
	}}, &questions
}

// trusts returns the verified, claimed and impostors' hits.
func (r reading) trusts(t *testing.T) [3]int {
	t.Helper()
	logs, _ := r.count(t)
	return [3]int{logs.Bots[0].Verified, logs.Bots[0].Claimed, logs.Bots[0].Impostors}
}

func TestReverseDNSIsConfirmedForward(t *testing.T) {
	resolver, questions := serveDNS(t, map[string]string{
		"1.2.0.192.in-addr.arpa.": "crawl-1.bots.test.", "crawl-1.bots.test.": "192.0.2.1",
		"2.2.0.192.in-addr.arpa.": "crawl-1.bots.test.",
		"3.2.0.192.in-addr.arpa.": "crawl.notbots.test.", "crawl.notbots.test.": "192.0.2.3",
		"4.2.0.192.in-addr.arpa.": "fail",
		"5.2.0.192.in-addr.arpa.": "crawl-5.bots.test.", "crawl-5.bots.test.": "fail",
	})
	from := func(verify, unconfirmed bool, addresses ...string) [3]int {
		var log string
		for _, address := range addresses {
			log += line(0, "192.0.2."+address, googlebot, "/a")
		}
		r := of(t, log)
		r.Verify, r.network = verify, network{resolver: resolver, vendors: []vendor{{tokens: "googlebot", domains: "bots.test", unconfirmed: unconfirmed}}}
		return r.trusts(t)
	}
	assert.Equal(t, [3]int{0, 2, 0}, from(false, false, "1", "2"))
	assert.Zero(t, questions.Load(), "nothing is asked without the flag")
	assert.Equal(t, [3]int{2, 0, 0}, from(true, false, "1", "1"))
	assert.EqualValues(t, 2, questions.Load())
	assert.Equal(t, [3]int{0, 0, 2}, from(true, false, "2", "3"), "a forged name, and a lookalike")
	assert.Equal(t, [3]int{0, 2, 0}, from(true, false, "4", "5"), "failed look-ups")
	assert.Equal(t, [3]int{1, 0, 1}, from(true, false, "1", "6"), "no name")
	assert.Equal(t, [3]int{0, 1, 0}, from(true, false, "6"), "no name, from a resolver that may know none")
	assert.Equal(t, [3]int{1, 1, 0}, from(true, true, "1", "3"), "a domain that the vendor does not document")
}

func TestAVendorsFileIsFetchedOnlyOnRequestAndCached(t *testing.T) {
	server := sitetest.Serve(t, sitetest.Routes{"/bots.json": sitetest.Text(`{"prefixes": [{"ipv4Prefix": "192.0.2.1"}]}`)})
	r, notices := of(t, hit(0, "/a")+line(0, "203.0.113.9", googlebot, "/a")), ""
	r.Notice = func(notice string) { notices += notice }
	r.network = network{client: &http.Client{}, cache: t.TempDir(), vendors: []vendor{{tokens: "googlebot", file: server.URL + "/bots.json"}}}
	assert.Equal(t, [3]int{0, 2, 0}, r.trusts(t))
	assert.Empty(t, server.Log())

	r.Verify = true
	assert.Equal(t, [3]int{1, 0, 1}, r.trusts(t))
	assert.Equal(t, [3]int{1, 0, 1}, r.trusts(t))
	assert.Len(t, server.Log(), 1)

	server.Change(sitetest.Routes{"/bots.json": sitetest.Page("", "moved")})
	age := func(days int) {
		cached, _ := filepath.Glob(filepath.Join(r.network.cache, "*"))
		require.NoError(t, os.Chtimes(cached[0], time.Time{}, time.Now().AddDate(0, 0, -days)))
	}
	age(2)
	assert.Equal(t, [3]int{1, 0, 1}, r.trusts(t))
	assert.Len(t, server.Log(), 2)
	age(20)
	assert.Equal(t, [3]int{0, 2, 0}, r.trusts(t))
	assert.Contains(t, notices, "cannot read googlebot's addresses")
}

func TestEachVendorRunsKnownBotsAndNoBotHasTwo(t *testing.T) {
	used := map[string]bool{}
	for _, bot := range robots.Bots() {
		running := slices.DeleteFunc(slices.Clone(vendors), func(v vendor) bool { return !v.runs(strings.ToLower(bot.Token)) })
		require.LessOrEqual(t, len(running), 1, bot.Token)
		for _, v := range running {
			used[v.tokens] = true
		}
	}
	assert.Len(t, used, len(vendors))
}
