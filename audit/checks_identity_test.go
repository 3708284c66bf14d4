package audit_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/internal/sitetest"
	"botaudit/site"
)

func TestEveryPageMayBeClosedToAnotherSetOfBots(t *testing.T) {
	t.Parallel()
	names := strings.Fields("googlebot bingbot baiduspider gptbot claudebot ccbot bytespider perplexitybot duckduckbot")
	pages := hrefsLike("/%09b", 1<<len(names))
	var rules strings.Builder
	for bot, name := range names {
		rules.WriteString("User-agent: " + name + "\n")
		for _, page := range pages {
			if page[1+bot] == '1' {
				rules.WriteString("Disallow: " + page + "\n")
			}
		}
	}
	f := serve(t, routes{"/robots.txt": sitetest.Reply{Body: rules.String()}, "/": linking(pages...), "*": noindex})
	a := f.audit(bots(names...))
	for _, page := range pages {
		for bot, name := range names {
			assert.Equal(t, page[1+bot] == '1', f.verdict(a, page, a.BotPosition(name)).Index == audit.URLOnly, "%s %s", page, name)
		}
	}
}

func TestARandomPageIsNotServedDifferently(t *testing.T) {
	t.Parallel()
	inTurn := func(targets ...string) http.Handler {
		var asked atomic.Int32
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			temporarily(targets[int(asked.Add(1)-1)%len(targets)]).ServeHTTP(w, r)
		})
	}
	for _, sample := range []site.BotSample{{}, {Given: true, Size: 10}} {
		f := serve(t, routes{
			"/": linking("/lucky", "/unlucky", "/random"), "/robots.txt": text(""), "*": plain,
			"/lucky": inTurn("/a", "/b", "/c"), "/unlucky": inTurn("/a", "/b", "/b", "/b", "/c"),
			"/random": sitetest.ByAgent("GPTBot", temporarily("/a"), temporarily("/b")),
		})
		a := f.audit(bots("googlebot", "gptbot"), func(s *site.Settings) { s.BotSample = sample })
		assert.Equal(t, []string{"served-differently /random"}, problems(a))
	}
}

func TestTheDefaultSampleHasEverySection(t *testing.T) {
	t.Parallel()
	var pages []string
	for section := range 2 * site.DefaultBotSample {
		pages = append(pages, numbered(fmt.Sprintf("/s%d/", section), 3)...)
	}
	f := serve(t, routes{"/": linking(pages...), "*": plain})
	f.audit(bots("googlebot", "ai-user"))
	sections := map[string]int{}
	for _, request := range f.Log() {
		if strings.Contains(request.Header.Get("User-Agent"), "ChatGPT-User") && strings.Count(request.Target, "/") == 2 {
			sections[strings.Split(request.Target, "/")[1]]++
		}
	}
	assert.Len(t, sections, 2*site.DefaultBotSample)
	assert.Equal(t, 1, sections["s0"])
}

func TestASampledBotThatIsLetInAgainRechecksEveryPage(t *testing.T) {
	t.Parallel()
	f := serve(t, routes{"/": linking(numbered("/p/", 30)...), "/robots.txt": text(""), "/sitemap.xml": status(404), "*": sitetest.ByAgent("GPTBot", status(403), plain)})
	options := []option{bots("googlebot", "gptbot"), func(s *site.Settings) { s.BotSample = site.BotSample{Given: true, Size: 5} }}
	refused := f.audit(options...)
	f.Change(routes{"*": plain})
	d := compare(t, refused, f.audit(options...))
	assert.Len(t, d.Findings[diff.Fixed], 30)
	assert.Empty(t, d.Findings[diff.NotRechecked])

	asked := len(f.Log())
	f.audit(options...)
	assert.Less(t, len(f.Log())-asked, 45, "the night after, it takes a sample again")
}
