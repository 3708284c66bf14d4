package fleet

import (
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/internal/config"
	"botaudit/internal/nightly"
	"botaudit/internal/pgtest"
	"botaudit/internal/pipeline"
	"botaudit/internal/sitetest"
	"botaudit/internal/store"
	"botaudit/report"
)

// rowsOf returns the findings and URLs of a site's only run, which must be complete.
func rowsOf(t *testing.T, s *store.Store, shop *sitetest.Site) string {
	records, err := s.Runs(t.Context(), shop.URL+"/")
	require.NoError(t, err)
	require.Len(t, records, 1)
	require.True(t, records[0].Summary.Complete(), records[0].Summary.Reasons())
	result, err := pipeline.Runner{Store: s}.Rejudge(t.Context(), records[0], config.Default())
	require.NoError(t, err)
	document, err := result.Document()
	require.NoError(t, err)
	var rows strings.Builder
	for _, document.View = range []report.View{"findings", "urls"} {
		require.NoError(t, document.Write(&rows, report.CSV))
	}
	return rows.String()
}

// assertAuditedOnce checks that each shop was resumed rather than begun again, and has one alert and the run that SQLite gives.
func assertAuditedOnce(t *testing.T, f *fixture, shops ...*sitetest.Site) {
	fleet, alone := openStore(t, f.db), openStore(t, filepath.Join(t.TempDir(), "alone.db"))
	for _, shop := range shops {
		assert.Len(t, shop.Requests("/shelf"), 1)
		assert.Len(t, f.alertsAbout(shop), 1)
		_, err := pipeline.Runner{Store: alone, Notice: func(string) {}}.Audit(t.Context(), settingsOf(t, shop.URL))
		require.NoError(t, err)
		rows := rowsOf(t, fleet, shop)
		assert.Contains(t, rows, "noindex-behind-disallow")
		assert.Equal(t, rowsOf(t, alone, shop), rows)
	}
}

// It takes over half a minute, since River looks for dead jobs every 30 seconds.
func TestKilledWorkersSitesAreResumed(t *testing.T) {
	const sites, parallel = 30, 2
	f, gate := newFixture(t), make(chan struct{})
	var shops []*sitetest.Site
	var queued []config.Settings
	for number := range sites {
		shops = append(shops, serveShop(t, number, gate))
		queued = append(queued, settingsOf(t, shops[number].URL, "heartbeat", "env:BEAT"))
	}
	workers := []process{f.startWorker(parallel), f.startWorker(parallel), f.startWorker(parallel)}
	f.enqueue(queued...)
	f.awaitMidCrawl(len(workers) * parallel)
	require.NoError(t, workers[0].Process.Kill())
	_ = workers[0].Wait()
	assert.Empty(t, f.receiver.Log())
	close(gate)

	f.awaitDone(sites)
	assert.Equal(t, parallel, f.count("river_job WHERE metadata ? 'river:rescue_count'"))
	assertAuditedOnce(t, f, shops...)
	f.await("the heartbeat", func() bool { return len(f.receiver.Requests("/beat")) > 0 })
	for _, request := range f.receiver.Log()[:sites] {
		assert.Equal(t, "/hook", request.Target, "the heartbeat comes last")
	}
}

func TestStoppedWorkerHandsItsSiteBack(t *testing.T) {
	f, gate := newFixture(t), make(chan struct{})
	shop := serveShop(t, 1, gate)
	f.enqueue(settingsOf(t, shop.URL))
	first := f.startWorker(1)
	f.awaitMidCrawl(1)
	assert.Equal(t, stateRunning, f.statuses()[0].State)
	assert.Equal(t, "skipped", f.enqueue(settingsOf(t, shop.URL))[0].State)

	f.stop(first)
	assert.Equal(t, 1, f.count("river_job WHERE state = 'available' AND attempt = 0 AND errors IS NULL"))
	assert.Equal(t, stateQueued, f.statuses()[0].State)
	assert.Empty(t, f.receiver.Log())

	close(gate)
	f.startWorker(1)
	f.awaitDone(1)
	assertAuditedOnce(t, f, shop)
	assert.Empty(t, f.statuses()[0].State)
	assert.Equal(t, stateQueued, f.enqueue(settingsOf(t, shop.URL))[0].State, "the next night")
}

func TestLongCrawlIsNotTakenForDead(t *testing.T) {
	f, gate := newFixture(t), make(chan struct{})
	shop := serveShop(t, 1, gate)
	f.enqueue(settingsOf(t, shop.URL, "timeout", "5m"))
	f.startWorker(2)
	f.awaitMidCrawl(1)
	// River's rescuer looks at least once in this time, when the job is well past its timeout.
	time.Sleep(quickRescue + 31*time.Second)
	close(gate)
	f.awaitDone(1)
	assert.Equal(t, 1, f.count("river_job WHERE attempt = 1 AND errors IS NULL"))
	assert.Len(t, shop.Requests("/slow"), 1)
}

func TestDatabaseOutageIsSurvived(t *testing.T) {
	f, gate := newFixture(t), make(chan struct{})
	shops := []*sitetest.Site{serveShop(t, 1, gate), serveShop(t, 2, gate), serveShop(t, 3, gate)}
	f.enqueue(settingsOf(t, shops[0].URL), settingsOf(t, shops[1].URL), settingsOf(t, shops[2].URL))
	worker := f.startWorker(2)
	f.awaitMidCrawl(2)

	end := pgtest.Outage(t, f.db)
	close(gate)
	f.await("both crawls to fail", func() bool { return strings.Count(worker.log(), "result=failed") == 2 })
	status, _ := worker.get(t, "/healthz")
	assert.Equal(t, http.StatusServiceUnavailable, status)
	end()

	f.awaitDone(len(shops))
	assertAuditedOnce(t, f, shops...)
	status, _ = worker.get(t, "/healthz")
	assert.Equal(t, http.StatusOK, status)
	_, metrics := worker.get(t, "/metrics")
	for _, line := range []string{`botaudit_attempts_total{result="complete"} 3`, "botaudit_pages_total 15", "botaudit_sites_queued 0", "botaudit_sites_running 0"} {
		assert.Contains(t, metrics, line+"\n")
	}
}

func (p process) get(t *testing.T, path string) (status int, body string) {
	response, err := http.Get("http://" + regexp.MustCompile(`address=(\S+)`).FindStringSubmatch(p.log())[1] + path)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(text)
}

func TestUndeliveredAlertIsRetriedWithoutACrawl(t *testing.T) {
	f, shop := newFixture(t), serveShop(t, 1, openGate())
	f.enqueue(settingsOf(t, shop.URL))
	withoutHook := f.startWorker(1, "HOOK=")
	f.awaitCount(1, "river_job WHERE errors IS NOT NULL")
	f.stop(withoutHook)
	assert.Contains(t, f.statuses()[0].Remarks[0], "HOOK is not set")

	f.startWorker(1)
	f.awaitDone(1)
	assertAuditedOnce(t, f, shop)
}

func TestSiteThatCouldNotStartIsCrawledOnRetry(t *testing.T) {
	f, shop := newFixture(t), serveShop(t, 1, openGate())
	f.enqueue(settingsOf(t, shop.URL, "basic-auth", "env:SHOP_LOGIN"))
	withoutLogin := f.startWorker(1)
	f.awaitCount(1, "river_job WHERE cardinality(errors) > 1")
	f.stop(withoutLogin)

	f.startWorker(1, "SHOP_LOGIN=me:password")
	f.awaitDone(1)
	statuses, alerts := f.statuses(), f.alertsAbout(shop)
	require.Len(t, statuses, 2)
	assert.True(t, statuses[0].Summary.Complete())
	require.Len(t, alerts, 2)
	assert.Contains(t, alerts[0], "could not be audited")
	assert.Contains(t, alerts[1], "can be audited again")
}

func TestLastAttemptLeavesTheSiteFailed(t *testing.T) {
	f, shop := newFixture(t), serveShop(t, 1, openGate())
	f.enqueue(settingsOf(t, shop.URL, "basic-auth", "env:SHOP_LOGIN"))
	pgtest.Exec(t, f.db, "UPDATE river_job SET attempt = max_attempts - 1")
	f.startWorker(1)
	f.awaitCount(1, "river_job WHERE state = 'discarded'")
	statuses := f.statuses()
	require.Len(t, statuses, 1)
	assert.Equal(t, nightly.StateFailed, statuses[0].State)
	assert.Equal(t, []string{"attempt 10 of 10: basic-auth: the environment variable SHOP_LOGIN is not set"}, statuses[0].Remarks)

	f.enqueue(settingsOf(t, shop.URL))
	f.awaitDone(1)
	assert.Empty(t, f.statuses()[1].State, "a later job makes up for it")
}

func TestBusySiteWaitsWithoutSpendingAnAttempt(t *testing.T) {
	f, shop := newFixture(t), serveShop(t, 1, openGate())
	release, err := openStore(t, f.db).Lock(t.Context(), shop.URL+"/")
	require.NoError(t, err)
	f.enqueue(settingsOf(t, shop.URL))
	f.startWorker(1)
	f.awaitCount(1, "river_job WHERE metadata ? 'snoozes'")
	assert.Empty(t, shop.Log())
	release()
	f.awaitCount(1, "river_job WHERE state = 'completed' AND attempt = 1")
}

func TestFilesTravelWithTheJob(t *testing.T) {
	f, inputs := newFixture(t), t.TempDir()
	shop := serveShop(t, 1, openGate())
	secure := httptest.NewTLSServer(shop)
	defer secure.Close()
	output := filepath.Join(t.TempDir(), "findings.csv")
	settings := settingsOf(t, secure.URL, "output", output)
	for setting, content := range map[string]string{
		"ca-file":     string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})),
		"logo":        "<svg></svg>",
		"robots-file": "User-agent: *\nDisallow: /shelf\n",
		"urls":        secure.URL + "/listed\n",
	} {
		path := filepath.Join(inputs, setting)
		require.NoError(t, settings.Set(setting, path))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	f.enqueue(settings)
	require.NoError(t, os.RemoveAll(inputs))

	f.startWorker(1)
	f.awaitDone(1)
	assert.Len(t, shop.Requests("/listed"), 1)
	findings, err := os.ReadFile(output)
	require.NoError(t, err)
	assert.Contains(t, string(findings), "Disallow: /shelf")
}
