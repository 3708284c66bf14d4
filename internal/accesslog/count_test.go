package accesslog

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"botaudit/robots"
	"botaudit/site"
)

const (
	home      = "https://example.com"
	googlebot = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
	firefox   = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
)

var noon = time.Date(2025, time.June, 9, 12, 0, 0, 0, time.UTC)

func line(minutes int, address, agent, target string) string {
	at := noon.Add(time.Duration(minutes) * time.Minute).Format("02/Jan/2006:15:04:05 -0700")
	return fmt.Sprintf("%s - - [%s] \"GET %s HTTP/1.1\" 200 5 \"-\" %q\n", address, at, target, agent)
}

func hit(minutes int, target string) string { return line(minutes, "192.0.2.1", googlebot, target) }

func write(tb testing.TB, contents ...string) (paths []string) {
	folder := tb.TempDir()
	for i, content := range contents {
		paths = append(paths, filepath.Join(folder, fmt.Sprint("access.log.", i)))
		require.NoError(tb, os.WriteFile(paths[i], []byte(content), 0o600))
	}
	return paths
}

func zipped(text string) string {
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return buffer.String()
}

// reading is a crawl of example.com that met /a and /a?b=c, a day after noon.
type reading struct {
	Options
	bots    []string
	runs    []site.Run
	network network // the zero value reaches nothing
}

func (r reading) try(tb testing.TB) (*site.Crawl, *site.Logs, error) {
	settings := site.NewSettings(home + "/")
	settings.Bots = append(settings.Bots, r.bots...)
	crawl := site.NewCrawl(settings, noon.AddDate(0, 0, 1))
	require.NoError(tb, crawl.ResolveBots())
	crawl.ID, crawl.Finished = 99, crawl.Started
	crawl.AddURL([]byte(home + "/a"))
	crawl.AddURL([]byte(home + "/a?b=c"))
	crawl.Record(site.Batch{
		Hosts:  []site.Host{{Key: "example.com", Bots: crawl.AllBots()}},
		Robots: []site.RobotsFile{{Origin: home, Status: 200, Body: "User-agent: *\nDisallow: /x/"}},
	})
	source, err := Open(tb.Context(), r.Options)
	if err != nil {
		return nil, nil, err
	}
	source.network = r.network
	logs, err := source.Count(tb.Context(), crawl, History{Runs: r.runs})
	return crawl, logs, err
}

// count returns the hits by path, too.
func (r reading) count(tb testing.TB) (*site.Logs, map[string]int) {
	tb.Helper()
	crawl, logs, err := r.try(tb)
	require.NoError(tb, err)
	byPath := map[string]int{}
	for _, hits := range logs.Hits {
		byPath[strings.TrimPrefix(crawl.URL(hits.URL)+hits.Address, home)] += int(hits.Count)
	}
	return logs, byPath
}

func of(tb testing.TB, contents ...string) reading {
	return reading{Options: Options{Files: write(tb, contents...)}}
}

var formatSamples = func() map[string]string {
	const combined = `192.0.2.1 - - [09/Jun/2025:20:00:00 +0800] "GET /a?b=c HTTP/1.1" 200 5 "-" "` + googlebot + `"`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(combined + "\r\n")
	return map[string]string{
		"combined":          combined,
		"gzip":              zipped(combined),
		"BOM and CRLF":      "\uFEFF" + combined + "\r\n\r\n",
		"UTF-16":            utf16,
		"truncated in use":  "\x00\x00\x00" + combined,
		"host in front":     "example.com " + combined,
		"host and port":     "www.example.com:8080 " + combined,
		"more fields":       combined + ` 42 "web@docker" "http://10.0.0.2:80" 3ms`,
		"Apache's escapes":  strings.Replace(combined, `"-"`, `"a\" \"b\\"`, 1),
		"Aliyun":            `[9/Jun/2025:20:00:00 +0800] 192.0.2.1 - 1542 "-" "GET http://example.com/a?b=c" 200 191 2830 MISS "` + googlebot + `" "text/html"`,
		"IIS":               "#Fields: date time cs-uri-stem\n#Fields: date time cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status\n2025-06-09 12:00:00 GET /a b=c 192.0.2.1 " + strings.ReplaceAll(googlebot, " ", "+") + " 200",
		"CloudFront":        "#Version: 1.0\n#Fields: date time x-edge-location c-ip cs-method cs(Host) cs-uri-stem sc-status cs(User-Agent) cs-uri-query x-host-header cs-protocol\n" + strings.ReplaceAll("2025-06-09 12:00:00 FRA2 192.0.2.1 GET d1.cloudfront.net /a 200 "+strings.ReplaceAll(googlebot, " ", "%20")+" b=c example.com https", " ", "\t"),
		"Cloudflare":        `{"ClientIP":"192.0.2.1","ClientRequestHost":"example.com","ClientRequestMethod":"GET","ClientRequestURI":"/a?b\u003dc","ClientRequestUserAgent":"` + googlebot + `","EdgeResponseStatus":200,"EdgeStartTimestamp":1749470400000000000}`,
		"Caddy":             `{"level":"info","ts":1749470400.25,"request":{"remote_ip":"10.0.0.1","client_ip":"192.0.2.1","method":"GET","host":"example.com","uri":"/a?b=c","headers":{"User-Agent":["` + googlebot + `"]}},"status":200,"resp_headers":{"status":["9"]}}`,
		"Aliyun, real time": `{"unixtime":"1749470400","domain":"example.com","method":"GET","uri":"/a","uri_param":"b=c","client_ip":"192.0.2.1","return_code":"200","user_agent":"` + googlebot + `"}`,
	}
}()

func rangesFile(tb testing.TB) string {
	return write(tb, `{"creationTime": "2025-06-01", "prefixes": [{"ipv4Prefix": "192.0.2.0/24"}, {"ipv6Prefix": "2001:db8::/32"}]}`)[0]
}

func TestEachFormatGivesTheSameHit(t *testing.T) {
	for name, content := range formatSamples {
		t.Run(name, func(t *testing.T) {
			r := of(t, content)
			r.Ranges = []string{"googlebot=" + rangesFile(t)}
			logs, byPath := r.count(t)
			require.Equal(t, map[string]int{"/a?b=c": 1}, byPath)
			assert.Equal(t, site.Hit{At: site.TimestampOf(noon), Status: 200, Verified: true}, logs.Hits[0].Latest[0])
			assert.Zero(t, logs.Unread)
		})
	}
}

func TestLogsThatNginxWrote(t *testing.T) {
	const main = `log_format main '$remote_addr - $remote_user [$time_local] "$request" '
		'$status $body_bytes_sent "$http_referer" ' '"$http_user_agent" "$http_x_forwarded_for"';`
	for _, c := range []struct {
		file, format string
		verified     int
	}{
		{"combined", "", 0}, {"main", "", 11}, {"main", main, 11}, {"json", "", 0},
		{"json", `{"time":"$time_iso8601","remote_addr":"$remote_addr","host":"$host","request":"$request","status":$status,"http_user_agent":"$http_user_agent"}`, 0},
		{"custom", "$time_iso8601|$host|$http_x_forwarded_for|$remote_addr|$request_method|$request_uri|$status|$request_time|$http_user_agent", 11},
	} {
		logs, byPath := reading{Options: Options{Files: []string{"testdata/nginx-" + c.file + ".log"}, Format: c.format, Ranges: []string{"googlebot=" + rangesFile(t)}}}.count(t)
		assert.Equal(t, map[string]int{"/robots.txt": 1, "/": 1, "/a": 2, "/blog": 1, "/%E8%8C%B6": 2, "/x/1": 1, "/walled": 1, "/dropped": 1, "/a?q=*": 1}, byPath, c)
		assert.Equal(t, []int{16, 0, c.verified}, []int{logs.Lines, logs.Unread, logs.Of(site.Bot{Bot: robots.Bots()[0]}).Verified}, c)
		assert.Equal(t, c.verified == 0, logs.BehindProxy, c)
	}
}

func TestAnUnquotedFormatKeepsValuesWithSpacesTogether(t *testing.T) {
	r := of(t, "09/Jun/2025:12:00:00 +0000 0.1, 0.2 GET /a HTTP/2.0 200 "+googlebot)
	r.Format = "$time_local $upstream_response_time ${request} $status $http_user_agent"
	_, byPath := r.count(t)
	assert.Equal(t, map[string]int{"/a": 1}, byPath)
}

func TestWhatCannotShowBotsIsRefusedWithTheCause(t *testing.T) {
	common, _, _ := strings.Cut(hit(0, "/reset?token=s3cret"), ` "-"`)
	withFormat := func(format string) reading { return reading{Options: Options{Files: write(t, common), Format: format}} }
	for cause, readings := range map[string][]reading{
		"no User-Agent field": {
			of(t, common), of(t, hit(0, "/a"), "example.com "+common), withFormat(commonFormat),
			of(t, "#Fields: date time cs-uri-stem sc-status\n2025-06-09 12:00:00 /a 200"), of(t, `{"ClientRequestURI":"/a","EdgeResponseStatus":200,"EdgeStartTimestamp":1749470400}`),
		},
		"every User-Agent is empty": {of(t, line(0, "192.0.2.1", "-", "/a"))},
		"known format":              {of(t, "2025/06/09 12:00:00 [error] 7#7: open() failed, s3cret"), of(t, "PK\x03\x04"), of(t, strings.Repeat("x", 2*maxLineLength))},
		"no line fits log-format":   {withFormat("$msec;$status;$uri;$http_user_agent")},
		"needs a time":              {withFormat("$http_user_agent")},
		"nothing separates":         {withFormat("$status$request")},
		"empty":                     {of(t, "", "\n")},
		"LF or CRLF":                {of(t, strings.ReplaceAll(hit(0, "/a")+hit(1, "/a"), "\n", "\r"))},
		"unexpected EOF":            {of(t, zipped(hit(0, "/a"))[:40])},
		"no line is for":            {of(t, "example.org "+hit(0, "/a"))},
		"no file matches":           {{Options: Options{Files: []string{filepath.Join(t.TempDir(), "*.log")}}}},
		"is a folder":               {{Options: Options{Files: []string{t.TempDir()}}}},
		"BOT=FILE":                  {{Options: Options{Ranges: []string{"file.json"}}}},
		"prefixes":                  {{Options: Options{Ranges: []string{"googlebot=" + write(t, `{"prefixes": []}`)[0]}}}},
	} {
		for i, r := range readings {
			_, _, err := r.try(t)
			if assert.ErrorContains(t, err, cause, i) {
				assert.NotContains(t, err.Error(), "s3cret")
			}
		}
	}
}

func TestUnreadLinesAndOtherHostsAreCounted(t *testing.T) {
	future := strings.Replace(hit(0, "/a"), "2025", "2095", 1)
	logs, byPath := of(t, hit(5, "/a")+"example.org "+hit(99, "/a")+"example.com "+hit(-5, "/a")+future+strings.Repeat("x", maxLineLength+9)+"\n"+hit(0, "/a")[:70], "").count(t)
	assert.Equal(t, map[string]int{"/a": 2}, byPath)
	assert.Equal(t, []int{6, 3, 1}, []int{logs.Lines, logs.Unread, logs.OtherHosts})
	assert.Equal(t, 10*time.Minute, logs.To.Time().Sub(logs.From.Time()))
}

func TestOverlappingFilesCountEachHitOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lines []string
	for i := range 40 {
		lines = append(lines, hit(i, "/a"), line(i, "198.51.100.7", firefox, "/a"))
	}
	want, _ := of(t, strings.Join(lines, "")).count(t)
	for range 50 {
		var files []string
		for from := 0; from < len(lines); {
			to := min(len(lines), from+1+random.IntN(30))
			files, from = append(files, strings.Join(lines[max(0, from-random.IntN(40)):to], "")), to
		}
		files = append(files, zipped(files[random.IntN(len(files))]))
		random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
		logs, _ := of(t, files...).count(t)
		require.Equal(t, want.Hits, logs.Hits)
	}
	_, byPath := of(t, hit(0, "/a")+hit(0, "/a"), line(0, "192.0.2.2", googlebot, "/a")).count(t)
	assert.Equal(t, 3, byPath["/a"], "a repeated request, and another server's")
}

func TestEachBotIsKnownByItsOwnUserAgent(t *testing.T) {
	agents, want := newAgents(nil), map[string]string{
		firefox: "", "TelegramBot (like TwitterBot)": "", "Mozilla/5.0 (compatible; SemrushBot-BA; +http://www.semrush.com/bot.html)": "", "Yetis/1.0": "",
		"Mozilla/5.0 (compatible; MicrosoftPreview/2.0; +http://www.bing.com/bingbot.htm)": "", "GOOGLEBOT": "googlebot",
	}
	for _, bot := range slices.DeleteFunc(robots.Bots(), func(b robots.Bot) bool { return !b.NamesItself() }) {
		want[bot.UserAgent] = strings.ToLower(bot.Token)
	}
	for userAgent, token := range want {
		got := ""
		if bot := agents.name([]byte(userAgent)).bot; bot != nil {
			got = bot.token
		}
		assert.Equal(t, token, got, userAgent)
	}
}

func TestURLsThatTheCrawlDidNotMeetKeepNothingPersonal(t *testing.T) {
	for target, want := range map[string]string{
		"/a?b=c": "/a?b=c", "/?p=123": "/?p=123", "/wiki/List_of_2020_Olympic_winners": "/wiki/List_of_2020_Olympic_winners", "//other.example/a": "//other.example/a",
		"/search?q=Ada+Byron&n=2": "/search?q=*", "/a?Zq7abc": "/a?*", "/?p=1&token=abc": "/?p=*", "/u/ada@example.org/edit": "/u/*", "/u/ada%40example.org": "/u/*",
		"/order/13800138000": "/order/*", "/s/3fa85f64-5717-4562-b3fc-2c963f66afa6": "/s/*", "/i/dQw4w9WgXcQ": "/i/*", "/page;jsessionid=A1": "/*",
		"/unsubscribe/ada": "/unsubscribe/*", "/.env": "/*", "/long/" + strings.Repeat("x", 900): "/long/*",
	} {
		_, byPath := of(t, hit(0, target)).count(t)
		assert.Equal(t, map[string]int{want: 1}, byPath)
	}
	r := of(t, line(0, "192.0.2.1", "ChatGPT-User/1.0", "/people/ada")+line(0, "192.0.2.1", "ChatGPT-User/1.0", "/a"))
	r.bots = []string{"chatgpt-user"}
	_, byPath := r.count(t)
	assert.Equal(t, map[string]int{"/people/*": 1, "/a": 1}, byPath, "a person chose that bot's URLs")
}

func TestEndlessURLsAreBoundedAndCrowdOutNoPage(t *testing.T) {
	var log strings.Builder
	const lines = maxCached + maxCached/4
	for i := range lines {
		fmt.Fprintf(&log, "1749470400 200 /s%d/p Googlebot\n", i)
	}
	r := of(t, log.String()+"1749470400 200 /a Googlebot")
	r.Format = "$msec $status $request_uri $http_user_agent"
	logs, byPath := r.count(t)
	assert.Less(t, len(logs.Hits), maxCached+maxCached/9)
	assert.Equal(t, []int{1, lines + 1}, []int{byPath["/a"], logs.Bots[0].Claimed})
}

func TestOurOwnRequestsAreNotTheBots(t *testing.T) {
	ours, madeUp := robots.Bots()[0].UserAgent, "/"+site.MadeUpName
	stored := []site.Run{{ID: 1, Settings: site.Settings{MapHosts: []string{"a=b"}}, Started: noon, Finished: noon.Add(time.Hour)}}
	for name, c := range map[string]struct {
		log       string
		runs      []site.Run
		own, real int
	}{
		"in a stored run":       {line(30, "203.0.113.9", ours, "/a") + hit(30, "/a") + line(90, "192.0.2.1", ours, "/a"), stored, 1, 2},
		"the bot in that time":  {line(0, "203.0.113.9", ours, madeUp) + line(30, "203.0.113.10", ours, "/a") + line(30, "192.0.2.1", ours, "/a"), stored, 2, 1},
		"in another database":   {line(-900, "203.0.113.9", ours, "/a") + line(0, "203.0.113.9", ours, madeUp) + line(1, "192.0.2.1", ours, "/a"), nil, 2, 1},
		"from the same machine": {line(-900, "127.0.0.1", ours, "/a") + line(0, "127.0.0.1", ours, madeUp), nil, 2, 0},
		"through a proxy":       {line(-900, "10.0.0.1", ours, "/a") + line(0, "10.0.0.1", ours, madeUp) + line(9, "10.0.0.2", ours, "/a") + line(9, "10.0.0.1", googlebot, "/a"), nil, 2, 2},
	} {
		r := of(t, c.log)
		r.runs = c.runs
		logs, byPath := r.count(t)
		assert.Equal(t, []int{c.own, c.real}, []int{logs.Own, byPath["/a"]}, name)
	}
}

func TestACDNsAddressesMakeNoImpostors(t *testing.T) {
	behind := func(address, forwarded string) string {
		visitors := strings.Repeat(line(0, address, firefox, "/"), 100)
		return visitors + strings.TrimSpace(line(0, address, googlebot, "/a")) + " " + forwarded + "\n"
	}
	for log, want := range map[string]site.LoggedBot{
		behind("162.158.1.1", ""):                           {Claimed: 1},
		behind("198.51.100.1", `"-"`):                       {Claimed: 1},
		behind("198.51.100.1", `"192.0.2.1"`):               {Verified: 1},
		behind("10.0.0.1", `"2001:db8::7, 162.158.1.1"`):    {Verified: 1},
		behind("162.158.1.1", `"192.0.2.1, 203.0.113.9"`):   {Impostors: 1},
		behind("203.0.113.9", `"192.0.2.1"`) + hit(0, "/a"): {Verified: 1, Impostors: 1},
	} {
		r := of(t, log)
		r.Ranges = []string{"googlebot=" + rangesFile(t)}
		logs, _ := r.count(t)
		got := logs.Bots[0]
		got.Name, got.Days = "", nil
		assert.Equal(t, want, got, log[len(log)-200:])
		assert.Equal(t, want.Claimed > 0, logs.BehindProxy)
	}
	assert.False(t, isProxy(netip.MustParseAddr("66.249.66.1")))
}

func FuzzLine(f *testing.F) {
	for _, sample := range formatSamples {
		f.Add(sample, combinedFormat)
	}
	f.Add("1749470400|200|example.com/a|Googlebot", "$msec|$status|$host$request_uri|$http_user_agent")
	source, err := Prepare(Options{})
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, text, format string) {
		p := parser{templates: source.templates, latest: noon.Unix() * 2}
		if custom, err := compile(format); err == nil {
			p.templates = append([]*template{custom}, p.templates...)
		}
		for line := range bytes.Lines([]byte(text)) {
			line = trim(line)
			if p.isComment(line) || !p.parse(line) {
				continue
			}
			first, fresh := p.entry.at, parser{templates: p.templates, header: p.header, w3c: p.w3c, latest: p.latest}
			require.True(t, fresh.parse(line))
			require.Equal(t, fresh.entry.at, first, "the remembered hour changes nothing")
			require.Less(t, p.entry.status, uint16(1000))
			if _, _, target := p.entry.location(); len(target) > 0 {
				require.Equal(t, byte('/'), p.entry.appendTarget(nil, target)[0])
			}
		}
	})
}
