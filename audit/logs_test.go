package audit_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/audit/lang"
	"botaudit/crawler"
	"botaudit/internal/accesslog"
	"botaudit/internal/sitetest"
	"botaudit/internal/store"
	"botaudit/site"
)

const (
	realGooglebot = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
	visitor       = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
	googleAddress = "192.0.2.1"
	hours         = 1
	days          = 24
)

// loggedSite is a site with stored runs and an access log. Times are in hours before its clock.
type loggedSite struct {
	*fixture
	now      time.Time
	store    *store.Store
	runs     []site.Run // newest first
	lines    []string
	verifies bool
}

func serveLogged(t *testing.T, pages routes) *loggedSite {
	t.Parallel()
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "runs.db"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return &loggedSite{fixture: serve(t, pages), now: time.Now().UTC().Truncate(24 * time.Hour).Add(-time.Hour), store: db}
}

func (s *loggedSite) ago(count int) time.Time { return s.now.Add(-time.Duration(count) * time.Hour) }

func (s *loggedSite) log(ago int, address, agent, target string, status int) {
	s.lines = append(s.lines, fmt.Sprintf("%s - - [%s] \"GET %s HTTP/1.1\" %d 5 \"-\" %q\n", address, s.ago(ago).Format("02/Jan/2006:15:04:05 -0700"), target, status, agent))
}

func (s *loggedSite) hit(ago, status int, targets ...string) {
	for _, target := range targets {
		s.log(ago, googleAddress, realGooglebot, target, status)
	}
}

// crawl stores a run, with the log if that has lines.
func (s *loggedSite) crawl(ago int, options ...option) *audit.Audit {
	t, settings := s.t, site.NewSettings(s.URL)
	for _, set := range options {
		set(&settings)
	}
	crawl, how := site.NewCrawl(settings, s.ago(ago)), crawler.Options{}
	require.NoError(t, crawl.ResolveBots())
	var err error
	how.Save, err = s.store.Begin(t.Context(), &crawl.Run, "")
	require.NoError(t, err)
	if s.lines != nil {
		source := s.open()
		how.Logs = func(ctx context.Context, crawl *site.Crawl) *site.Logs {
			logs, err := source.Count(ctx, crawl, accesslog.History{Runs: s.runs, Store: s.store})
			assert.NoError(t, err)
			return logs
		}
	}
	require.NoError(t, crawler.Run(t.Context(), crawl, how))
	crawl.Finished = crawl.Started.Add(time.Minute)
	a := judge(t, crawl)
	s.runs = slices.Insert(s.runs, 0, a.Run)
	assertWorded(t, a)
	return a
}

func (s *loggedSite) open() *accesslog.Source {
	path := filepath.Join(s.t.TempDir(), "access.log")
	require.NoError(s.t, os.WriteFile(path, []byte(strings.Join(s.lines, "")), 0o600))
	options := accesslog.Options{Files: []string{path}}
	if s.verifies {
		require.NoError(s.t, os.WriteFile(path+".json", []byte(`{"prefixes": [{"ipv4Prefix": "192.0.2.0/24"}]}`), 0o600))
		options.Ranges = []string{"googlebot=" + path + ".json"}
	}
	source, err := accesslog.Open(s.t.Context(), options)
	require.NoError(s.t, err)
	return source
}

func allNotes(a *audit.Audit) (notes string) {
	for _, note := range append(a.Unchecked(), a.Conditions()...) {
		notes += note.In(lang.English) + note.In(lang.Chinese) + "\n"
	}
	return notes
}

func severityByPath(a *audit.Audit, id string) map[string]audit.Severity {
	byPath := map[string]audit.Severity{}
	for _, f := range a.Findings {
		if f.Check.ID == id {
			byPath[strings.TrimPrefix(f.URL, a.Home())] = f.Severity
		}
	}
	return byPath
}

func TestAHitIsJudgedByTheRobotsFileOfItsTime(t *testing.T) {
	s := serveLogged(t, routes{"/robots.txt": disallow("/always", "/lifted")})
	s.crawl(10 * days)
	s.crawl(6 * days)
	s.Change(routes{"/robots.txt": disallow("/always", "/new")})
	s.crawl(4 * days)
	s.hit(11*days, 200, "/always/before-any-run")
	s.hit(8*days, 200, "/always/x", "/lifted/while-blocked", "/new/before-the-rule", "/a")
	s.hit(6*days-2*hours, 200, "/new/cached", "/lifted/perhaps-open")
	s.hit(4*days-2*hours, 200, "/new/perhaps-cached")
	s.hit(2*days, 200, "/new/x", "/lifted/open", "/robots.txt")
	a := s.crawl(0)
	assert.Equal(t, map[string]audit.Severity{
		"/always/x": audit.Warning, "/lifted/while-blocked": audit.Warning, "/new/x": audit.Warning,
		"/always/before-any-run": audit.Notice, "/new/perhaps-cached": audit.Notice,
	}, severityByPath(a, "bot-fetched-blocked"))
	assert.Contains(t, found(a, "bot-fetched-blocked"), "bot-fetched-blocked /new/x:3")
	assert.Contains(t, found(a, "bot-fetched-blocked"), "bot-fetched-blocked /lifted/while-blocked", "the line is gone")
	assert.Empty(t, s.Requests("/always/x"))
}

func TestADraftDoesNotJudgePastHits(t *testing.T) {
	s := serveLogged(t, nil)
	s.hit(1, 200, "/a")
	a := s.crawl(0, func(s *site.Settings) { s.Draft = []byte("User-agent: *\nDisallow: /a") })
	assert.Empty(t, found(a, "bot-fetched-blocked"))
	assert.Contains(t, allNotes(a), "1 hit was not checked against robots.txt")
}

func TestErrorsCountOnlyIfTheyAreTheLatestAndThePageServesUs(t *testing.T) {
	s := serveLogged(t, routes{"/": linking("/a", "/once", "/recovered", "/members", "/impatient", "/refused"), "/members": status(403), "/robots.txt": text(""), "*": plain})
	s.hit(5, 503, "/a", "/recovered", "/robots.txt")
	s.hit(4, 503, "/a", "/recovered", "/robots.txt", "/once")
	s.hit(4, 403, "/members", "/members", "/refused")
	s.hit(4, 499, "/impatient", "/impatient")
	s.hit(3, 200, "/recovered")
	assert.Equal(t, []string{"bot-got-errors /a", "bot-got-errors /robots.txt"}, found(s.crawl(0), "bot-got-errors"))
	assert.Contains(t, first(t, s.crawl(0), "bot-got-errors").Fix(lang.English), "first verify")
	s.verifies = true
	verified := s.crawl(0)
	assert.Contains(t, found(verified, "bot-got-errors"), "bot-got-errors /refused")
	assert.NotContains(t, first(t, verified, "bot-got-errors").Fix(lang.English), "verify")

	s.hit(2, 403, "/a", "/once", "/recovered", "/impatient", "/refused")
	a := s.crawl(0)
	assert.Equal(t, []string{"bot-got-errors /"}, found(a, "bot-got-errors"))
	assert.True(t, first(t, a, "bot-got-errors").IsAboutWholeSite())
}

func TestImpostorsRaiseNoFinding(t *testing.T) {
	s := serveLogged(t, routes{"/robots.txt": disallow("/x"), "/bait": plain})
	s.verifies = true
	s.hit(3, 200, "/")
	for _, target := range []string{"/a", "/a", "/x"} {
		s.log(2, "203.0.113.9", realGooglebot, target, 403)
	}
	s.log(2, "203.0.113.9", realGooglebot, "/bait", 200)
	a := s.crawl(0)
	assert.Empty(t, briefs(a, a.Findings, func(f *audit.Finding) bool { return f.Check.NeedsLogs() }))
	assert.Zero(t, a.Find(s.URL+"/bait"))
	bot := a.Visits(a.AllBots()).Bots[0]
	assert.Equal(t, []int{1, 0, 4}, []int{bot.Verified, bot.Claimed, bot.Impostors})
}

func TestPagesThatOnlyTheLogsName(t *testing.T) {
	s := serveLogged(t, routes{
		"/":       sitetest.Page("", sitetest.Links("/a")+`<a rel="nofollow" href="/hinted">x</a><a rel="nofollow" href="/logout">x</a>`),
		"/hidden": noindex, "/old": linking("/deeper"), "*": plain,
	})
	s.hit(1, 200, "/", "/a", "/old", "/hidden", "/hinted", "/logout", "/cart/remove/3", "/style.css", "/find?q=Ada+Byron")
	s.hit(1, 404, "/wp-config.php.bak")
	a := s.crawl(0)
	assert.Equal(t, []string{"log-orphan /old"}, found(a, "log-orphan"))
	for _, target := range []string{"/logout", "/cart/remove/3", "/style.css", "/find?q=Ada+Byron", "/wp-config.php.bak", "/deeper"} {
		assert.Empty(t, s.Requests(target), target)
	}
	row := a.Verdict(a.Find(s.URL+"/wp-config.php.bak"), 0)
	assert.Contains(t, a.Listed(), row.ID)
	assert.Equal(t, 404, row.Hits.Latest[0].Status)
	assert.Contains(t, row.Note.In(lang.English), "only the logs")
	assert.True(t, a.Complete())
	assert.Empty(t, found(s.crawl(0, exclude("/a")), "log-orphan"), "a page that was left out may link to it")
}

func TestUnvisitedSitemapURLsNeedLogsThatCouldShowAVisit(t *testing.T) {
	s := serveLogged(t, routes{"/sitemap.xml": sitemap("/", "/a", "/b", "/closed"), "/b": plain, "/closed": noindex})
	s.log(1, "198.51.100.7", visitor, "/b", 200)
	a := s.crawl(0)
	assert.Empty(t, found(a, "sitemap-url-not-visited"))
	assert.Contains(t, allNotes(a), "no hit by these bots")

	s.hit(1, 200, "/")
	a = s.crawl(0)
	assert.Empty(t, found(a, "sitemap-url-not-visited"))
	assert.Contains(t, allNotes(a), "less than a week")

	for day := range 7 {
		s.hit(day*days, 200, "/")
	}
	assert.Equal(t, []string{"sitemap-url-not-visited /a", "sitemap-url-not-visited /b"}, found(s.crawl(0), "sitemap-url-not-visited"))

	s.lines = append(s.lines, "another format\n", "another format\n", "another format\n")
	assert.Empty(t, found(s.crawl(0), "sitemap-url-not-visited"))
}

func TestANoindexIsUnseenUntilTheBotReturns(t *testing.T) {
	s := serveLogged(t, routes{"/": linking("/a", "/lifted", "/seen", "/old"), "/robots.txt": disallow("/lifted"), "/lifted": noindex, "/seen": plain, "/old": noindex})
	s.crawl(5 * days)
	s.Change(routes{"/robots.txt": nil, "/a": noindex, "/seen": noindex})
	s.crawl(4 * days)
	s.crawl(3 * days)
	s.hit(6*days, 200, "/a", "/seen")
	s.hit(2*days+1, 200, "/seen")
	waiting := []string{"noindex-not-seen-yet /a", "noindex-not-seen-yet /lifted"}
	assert.Equal(t, waiting, found(s.crawl(2*days), "noindex-not-seen-yet"))

	s.lines = nil
	s.hit(2*days-1, 200, "/")
	assert.Equal(t, waiting, found(s.crawl(1*days), "noindex-not-seen-yet"), "after the old logs are gone")
	s.hit(2, 304, "/a")
	assert.Equal(t, waiting[1:], found(s.crawl(0), "noindex-not-seen-yet"))
}

func TestABotThatCameDailyHasStopped(t *testing.T) {
	s := serveLogged(t, nil)
	var firing []int
	for day := 8; day >= 0; day-- {
		s.lines = nil // each night has one day's log
		s.log(day*days+1, "198.51.100.7", visitor, "/", 200)
		if day > 4 || day == 0 {
			s.hit(day*days+1, 200, "/")
		}
		if day == 7 {
			s.log(day*days+1, googleAddress, "bingbot/2.0", "/", 200)
		}
		if stopped := found(s.crawl(day*days, bots("googlebot", "bingbot")), "bot-stopped-coming"); stopped != nil {
			assert.Equal(t, []string{"bot-stopped-coming / googlebot"}, stopped)
			firing = append(firing, day)
		}
	}
	assert.Equal(t, []int{2, 1}, firing)
}

func TestLogsConfirmOrClearARefusal(t *testing.T) {
	refusing := routes{"/a": sitetest.ByAgent("Googlebot", status(403), plain)}
	for name, c := range map[string]struct {
		ago, status           int
		verifies, servedUntil bool
		want                  audit.Severity
		says                  string
	}{
		"verified and served":          {ago: 2, status: 200, verifies: true},
		"claimed and served":           {ago: 2, status: 200, want: audit.Notice, says: "admits the real bot"},
		"refused too":                  {ago: 2, status: 403, want: audit.Error, says: "The logs confirm it"},
		"served long ago":              {ago: 3 * days, status: 200, verifies: true, want: audit.Error},
		"served before it was refused": {ago: 2, status: 200, verifies: true, servedUntil: true, want: audit.Error},
	} {
		t.Run(name, func(t *testing.T) {
			s := serveLogged(t, nil)
			if c.servedUntil {
				s.crawl(1 * days)
			}
			s.Change(refusing)
			s.verifies = c.verifies
			s.hit(c.ago, c.status, "/a")
			a := s.crawl(0)
			require.Equal(t, c.want, severityByPath(a, "bot-refused")["/a"])
			if c.want == 0 {
				assert.Contains(t, allNotes(a), "it serves the verified bots: googlebot")
			} else {
				assert.Contains(t, first(t, a, "bot-refused").Message(lang.English), c.says)
			}
		})
	}
}

func TestVisitsAreCountedOnceByKindAndSection(t *testing.T) {
	s := serveLogged(t, routes{"/": linking("/a", "/blog/1", "/blog/2", "/blog/1?sort=up"), "/robots.txt": disallow("/x/"), "/blog/2": noindex, "*": plain})
	s.hit(2, 200, "/", "/blog/1", "/blog/2", "/blog/1?sort=up", "/blog/1?utm_source=x", "/x/1", "/robots.txt", "/orders/4f9a1c77e2b0d3a8")
	s.hit(1, 304, "/a")
	s.hit(1, 301, "/blog/0")
	s.hit(1, 404, "/blog/9", "/x/2")
	a := s.crawl(0, bots("googlebot", "googlebot-desktop", "google-extended"))
	visits := a.Visits(a.AllBots())
	require.Len(t, visits.Bots, 1)
	assert.Equal(t, []audit.SectionVisits{
		{Path: "/blog/", VisitCounts: audit.VisitCounts{audit.VisitIndexable: 1, audit.VisitNoindex: 1, audit.VisitRedirect: 1, audit.VisitError: 1, audit.VisitParameters: 2}},
		{Path: "/", VisitCounts: audit.VisitCounts{audit.VisitIndexable: 2, audit.VisitFile: 1}},
		{Path: "/x/", VisitCounts: audit.VisitCounts{audit.VisitBlocked: 2}},
		{Path: "/orders/", VisitCounts: audit.VisitCounts{audit.VisitOther: 1}},
	}, visits.Bots[0].Sections)
	assert.Equal(t, visits.Bots[0].Claimed, visits.Bots[0].Total())
	assert.Equal(t, 1, a.Verdict(a.Find(s.URL+"/a"), 1).Hits.Count)
	assert.Nil(t, a.Verdict(a.Find(s.URL+"/a"), 2).Hits, "a control token sends no requests")
}

func TestAFindingFromTheLogsIsNotFixedByTheirAbsence(t *testing.T) {
	s := serveLogged(t, nil)
	s.hit(50, 503, "/a", "/a")
	before := crawlOf(s.crawl(48))
	changeAfter := func(targets ...string) (changes []diff.Change) {
		s.lines = nil
		s.hit(1, 200, targets...)
		d, err := diff.Compare(before, s.crawl(0))
		require.NoError(t, err)
		for change, findings := range d.Findings {
			if slices.ContainsFunc(findings, func(f *audit.Finding) bool { return f.Check.ID == "bot-got-errors" }) {
				changes = append(changes, change)
			}
		}
		return changes
	}
	assert.Equal(t, []diff.Change{diff.NotRechecked}, changeAfter())
	assert.Equal(t, []diff.Change{diff.NotRechecked}, changeAfter("/"))
	assert.Equal(t, []diff.Change{diff.Fixed}, changeAfter("/a"))
}

func TestOldURLsInTheLogsLeaveTheRunComplete(t *testing.T) {
	for name, answer := range map[string]sitetest.Reply{
		"failing": status(500), "closed": status(403), "sent to a login": redirect("/login"), "one page": sitetest.SamePage("", "We have moved our catalogue."),
	} {
		t.Run(name, func(t *testing.T) {
			s := serveLogged(t, routes{"*": answer, "/robots.txt": text(""), "/sitemap.xml": status(404)})
			for i := range 30 {
				s.hit(5*days, 200, fmt.Sprint("/old/", i))
			}
			a := s.crawl(0)
			assert.NotEmpty(t, s.Requests("/old/7"))
			assert.Empty(t, a.Summary.Incomplete)
		})
	}
}

func TestAScannersGuessesAreNotRepeatedOnASiteThatServesAnyURL(t *testing.T) {
	s := serveLogged(t, routes{"*": plain, sitetest.MadeUp: plain})
	s.hit(1, 200, "/phpinfo.php")
	s.crawl(0)
	assert.Empty(t, s.Requests("/phpinfo.php"))
	s.verifies = true
	s.crawl(0)
	assert.Len(t, s.Requests("/phpinfo.php"), 1)
}

func TestLogsOfOneHostSayNothingOfAnother(t *testing.T) {
	other := sitetest.Serve(t, routes{"/p": plain})
	s := serveLogged(t, routes{"/sitemap.xml": sitemap("/", "/a", other.URL+"/p")})
	s.hit(1, 200, "/", "/a")
	a := s.crawl(0, func(s *site.Settings) { s.AllowHosts = []string{other.URL} })
	require.NotEmpty(t, other.Requests("/p"))
	assert.Empty(t, found(a, "sitemap-url-not-visited"))
	assert.Nil(t, a.Verdict(a.Find(other.URL+"/p"), 0).Hits)
}

func TestLogsDoNotHideAStandInPage(t *testing.T) {
	s := serveLogged(t, routes{"/": linking("/0", "/1", "/2", "/3", "/4", "/5"), "*": plain})
	s.hit(30, 200, "/0", "/1", "/2", "/3", "/4", "/5")
	placeholder := sitetest.SamePage("", "Our new shop opens in spring.")
	s.Change(routes{"/": placeholder, "*": placeholder})
	assert.Contains(t, s.crawl(0).Summary.Incomplete, site.StandInPage)
}

func TestAPageThatTheLogsRevealIsNoChangeOfTheSite(t *testing.T) {
	s := serveLogged(t, routes{"/old": noindex, "/kept": plain})
	s.hit(30, 200, "/kept")
	before := crawlOf(s.crawl(24))
	s.hit(1, 200, "/old")
	s.Change(routes{"/kept": noindex})
	a := s.crawl(0)
	d, err := diff.Compare(before, a)
	require.NoError(t, err)
	assert.Len(t, found(a, "noindex-page"), 2)
	assert.Equal(t, []string{"noindex-page /kept"}, briefs(a, d.Findings[diff.New], withID("noindex-page")))
}
