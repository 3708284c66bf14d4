package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"time"
)

const loggedPages = 50_000

// accessLog writes four weeks of a combined log for the generated shop. A third of its lines are bots'.
// If endless, each of those has a URL of its own, as in a crawler trap.
func (b *bench) accessLog(lines int, endless bool) string {
	agents := []string{
		"Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
		"Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)",
		"Mozilla/5.0 (compatible; Baiduspider/2.0; +http://www.baidu.com/search/spider.html)",
		"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.2; +https://openai.com/gptbot)",
	}
	for version := range 8 {
		agents = append(agents, fmt.Sprintf("Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Safari/537.36", 140+version))
	}
	const period = 28 * 24 * time.Hour
	file := must(os.Create(b.path("access.log")))
	out, random, start := bufio.NewWriter(file), rand.New(rand.NewPCG(5, 6)), time.Now().Add(-period-time.Hour)
	for i := range lines {
		share := random.Float64()
		page := int(share * share * loggedPages)
		if endless {
			page = loggedPages + i
		}
		must(fmt.Fprintf(out, "%s.%d - - [%s] \"GET /catalogue/item-%d/details.html HTTP/1.1\" 200 %d \"-\" %q\n",
			[]string{"192.0.2", "198.51.100", "203.0.113"}[random.IntN(3)], random.IntN(256),
			start.Add(period/time.Duration(lines)*time.Duration(i)).Format("02/Jan/2006:15:04:05 -0700"), page, 2000+page%9000, agents[random.IntN(len(agents))]))
	}
	check(out.Flush())
	check(file.Close())
	return file.Name()
}

// logs joins a log to a stored run of four bots. GoAccess makes only its panels of requests, 404s, statuses and agents.
func (b *bench) logs() {
	server := (&shop{pages: loggedPages}).serve()
	defer server.Close()
	b.once(b.audit("crawl", server.URL, "--bot", "googlebot,bingbot,baiduspider,gptbot", "--bot-sample", "100"))
	path := b.accessLog(1_000_000, false)
	programs := []program{b.botaudit("`report --logs`, a million lines", "report", "--logs", path), b.botaudit("`report` without logs", "report")}
	if goaccess, err := exec.LookPath("goaccess"); err == nil {
		args := []string{goaccess, path, "--no-global-config", "--log-format=COMBINED", "--no-progress", "--no-term-resolver", "-o", "goaccess.json"}
		for panel := range strings.FieldsSeq(`VISITORS REQUESTS_STATIC HOSTS OS VISIT_TIMES VIRTUAL_HOSTS REFERRERS REFERRING_SITES
			KEYPHRASES REMOTE_USER CACHE_STATUS GEO_LOCATION MIME_TYPE TLS_TYPE`) {
			args = append(args, "--ignore-panel="+panel)
		}
		programs = append(programs, program{name: "GoAccess, a million lines", args: args})
	}
	header("Command, 50,000 pages", "Wall", "Peak memory", "CPU", "Time ÷ the first's")
	times := b.inTurn(programs...)
	row := func(name string, took measurement) {
		fmt.Printf("| %s | %s | %.2f s | %.1f |\n", name, took, took.cpu.Seconds(), took.over(times[0]))
	}
	for i, p := range programs {
		row(p.name, times[i])
	}
	b.accessLog(20_000_000, false)
	row("`report --logs`, twenty million lines", b.once(programs[0]))
	b.accessLog(20_000_000, true)
	row("the same, each line with a new URL", b.once(programs[0]))
	check(os.Remove(path))
}
