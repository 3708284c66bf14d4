package audit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/site"
)

func TestLintProblemsBecomeFindings(t *testing.T) {
	t.Parallel()
	a := serve(t, routes{"/robots.txt": text(anyBot + "Disallow: /x\nHost: example.com\nSitemap: /s.xml")}).audit(bots("googlebot", "adsbot-google"))
	assert.Equal(t, []string{
		"sitemap-line-invalid /robots.txt:4", "wildcard-ignored-by-bot /robots.txt:1 adsbot-google", "unsupported-field /robots.txt:3",
	}, briefs(a, a.Findings, func(f *audit.Finding) bool { return f.Check.AboutRobotsFile() }))
	assert.Equal(t, "Write:\nSitemap: "+a.Home()+"/s.xml\nIt opens and closes nothing.", first(t, a, "sitemap-line-invalid").Fix(lang.English))
}

func FuzzExplainRobotsFile(f *testing.F) {
	f.Add(anyBot + "Disallow: /a\nUser-agent: Googlebot/2.1 (x\nAllow: $\nUser-agent:\nDisalow： .pdf$ #")
	f.Fuzz(func(t *testing.T, body string) {
		a := auditFile(t, body, "adsbot-google")
		for _, cause := range audit.Causes(a.Findings) {
			assert.NotEmpty(t, cause.Message(lang.English))
			assert.NotEmpty(t, cause.Fix(lang.Chinese))
		}
		assert.NotEmpty(t, a.Explain("https://example.com/a", a.AllBots()))
	})
}

func TestARuleThatHidesANoindexIsNotCopied(t *testing.T) {
	t.Parallel()
	a := serve(t, routes{
		"/robots.txt": text(anyBot + "Disallow: /old/\nDisallow: /account/\nUser-agent: GPTBot\nDisallow: /products/"),
		"/":           linking("/old/a", "/account/a"), "/old/a": noindex, "/account/a": plain,
	}).audit(probing, bots("googlebot", "gptbot"))
	assert.Equal(t, "Add below line 4:\nDisallow: /account/\nIt closes URLs that match /account/ (1 crawled URL: /account/a) to gptbot.",
		first(t, a, "group-drops-wildcard-rules").Fix(lang.English))
	for _, f := range a.Findings {
		if f.Check.ID == "exposed-by-named-group" {
			assert.Equal(t, f.Rule.Value == "/account/", f.Edit.Offered(), f.URL)
		}
	}
}

func TestARuleThatMissesItsURLsGetsAProvedEdit(t *testing.T) {
	t.Parallel()
	a := serve(t, routes{
		"/robots.txt": text(anyBot + "Disallow: /a\nDisallow: /*.pdf$"), "/": linking("/about", "/a?q=1", "/x/B.PDF"), "/x/B.PDF": plain,
	}).audit()
	assert.Contains(t, first(t, a, "prefix-overreach").Fix(lang.English), "(1 crawled URL: /about)")
	assert.Contains(t, first(t, a, "case-mismatch").Fix(lang.English), "Disallow: /*.PDF$\nIt closes")
}

func TestARefusedEditIsATaskOfItsOwn(t *testing.T) {
	t.Parallel()
	var fixes []string
	for _, cause := range audit.Causes(auditFile(t, anyBot+"Disallow：/a\nDisallow：/b\nDisallow：/", "googlebot").Findings) {
		fixes = append(fixes, cause.Fix(lang.English))
	}
	if assert.Len(t, fixes, 2) {
		assert.Contains(t, fixes[1], "No edit is offered")
	}
}

func TestABotThatAWideSetBroughtInIsNotSaidToIgnoreTheWildcard(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]int{"all": 0, "ai": 0, "yandexadditional": 0, "ads": 1, "adsbot-google": 1} {
		assert.Len(t, auditFile(t, anyBot+"Disallow: /x", name).Findings, want, name)
	}
}

func TestAnUnreachableRobotsFileGetsTheAdviceForItsCause(t *testing.T) {
	t.Parallel()
	for failure, advice := range map[string]string{
		"DNS: no such host":  "spelling",
		"connection refused": "server is running",
		"http: server gave HTTP response to HTTPS client": "Use http://",
		"certificate signed by unknown authority":         "--ca-file",
		"timed out": "Make it answer 200",
	} {
		run := site.Run{Settings: site.NewSettings("https://example.com/")}
		a, err := audit.Lint("robots.txt", site.RobotsFile{Origin: "https://example.com", Detail: failure}, run, audit.Notice)
		require.NoError(t, err)
		assert.Contains(t, first(t, a, "robots-unreachable").Fix(lang.English), advice)
	}
}

func TestAnOutageIsTheFirstTaskAheadOfWhatItLeftUnchecked(t *testing.T) {
	t.Parallel()
	a := serve(t, routes{"/robots.txt": status(503).With("Retry-After", "0")}).audit(mustIndex("/$"))
	tasks := audit.NewTaskList(a.Findings).Tasks
	require.Len(t, tasks, 2)
	assert.Equal(t, "robots-unreachable", tasks[0].Check.ID)
}
