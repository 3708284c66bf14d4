package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/internal/pgtest"
	"botaudit/internal/sitetest"
)

const (
	lastAttemptNext = "UPDATE river_job SET attempt = max_attempts - 1"
	alertDone       = `river_job WHERE metadata @> '{"alert_done": true}'`
)

func TestExhaustedJobAlertsEachChannelOnce(t *testing.T) {
	f, shop := newFixture(t), serveShop(t, 1, openGate())
	spare := sitetest.Serve(t, sitetest.Routes{"/": sitetest.Status(403)})
	settings := settingsOf(t, shop.URL, "lang", "zh")
	settings.Webhooks = []string{"env:SPARE", "env:HOOK"}
	f.enqueue(settings)
	pgtest.Exec(t, f.db, lastAttemptNext+`, args = jsonb_set(args, '{spec,values,from-a-later-version}', '["1"]')`)
	f.startWorker(1, "SPARE="+spare.URL)
	f.startWorker(1, "SPARE="+spare.URL)
	f.awaitCount(1, `river_job WHERE metadata @> '{"alert_done": false}'`)

	spare.Change(sitetest.Routes{"/": sitetest.Text("ok")})
	pgtest.Exec(t, f.db, "UPDATE river_job SET metadata = metadata - 'alert_due'")
	f.awaitCount(1, alertDone)
	assert.Len(t, spare.Log(), 2)
	alerts := f.alertsAbout(shop)
	require.Len(t, alerts, 1)
	for _, want := range []string{`"kind":"failed"`, "已失败 10 次", "unknown setting"} {
		assert.Contains(t, alerts[0], want)
	}
}

func TestWorkerKilledOnTheLastAttemptIsAnnounced(t *testing.T) {
	f, shop := newFixture(t), serveShop(t, 1, make(chan struct{}))
	f.enqueue(settingsOf(t, shop.URL, "heartbeat", "env:BEAT"))
	pgtest.Exec(t, f.db, lastAttemptNext)
	worker := f.startWorker(1)
	f.awaitMidCrawl(1)
	require.NoError(t, worker.Process.Kill())
	assert.Empty(t, f.receiver.Log())

	f.startWorker(1)
	f.awaitCount(1, alertDone)
	alerts := f.alertsAbout(shop)
	require.Len(t, alerts, 1)
	assert.Contains(t, alerts[0], "The worker crashed or was cut off")
	assert.Len(t, f.receiver.Requests("/beat"), 1)
	statuses, err := Statuses(t.Context(), f.db, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"attempt 10 of 10: the worker crashed or was cut off"}, statuses[0].Remarks)
}
