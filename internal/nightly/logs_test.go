package nightly

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/internal/sitetest"
)

func TestLogsAlertOnceWhenARefusalStartsAndWhenTheyGoMissing(t *testing.T) {
	t.Parallel()
	folder, page := t.TempDir(), sitetest.Page("", "")
	n := newNights(t, sitetest.Routes{"/": sitetest.Page("", sitetest.Links("/a", "/b")), "/a": page, "/b": page}, fmt.Sprintf("logs = '%s/access.log*'", folder))
	var lines []byte
	hit := func(hoursAgo, status int, targets ...string) {
		for _, target := range targets {
			at := time.Now().Add(-time.Duration(hoursAgo) * time.Hour).Format("02/Jan/2006:15:04:05 -0700")
			lines = fmt.Appendf(lines, "192.0.2.1 - - [%s] \"GET %s HTTP/1.1\" %d 5 \"-\" \"Googlebot/2.1\"\n", at, target, status)
		}
		require.NoError(t, os.WriteFile(filepath.Join(folder, "access.log"), lines, 0o600))
	}
	hit(9, 200, "/", "/a", "/b")
	assert.Equal(t, []string{"baseline"}, n.next())
	hit(8, 403, "/a", "/a")
	assert.Equal(t, []string{"new bot-got-errors /a"}, n.next())
	hit(7, 403, "/b", "/b")
	assert.Empty(t, n.next())
	hit(6, 403, "/")
	assert.Equal(t, []string{"new bot-got-errors /"}, n.next(), "it gets in nowhere now")
	hit(5, 403, "/", "/a")
	assert.Empty(t, n.next())
	hit(4, 200, "/", "/a", "/b")
	assert.Contains(t, n.next(), "fixed bot-got-errors /")

	lines = nil
	hit(100, 403, "/a", "/a")
	sent := len(n.hook.Log())
	assert.Empty(t, n.next())
	require.Len(t, n.hook.Log(), sent+1)
	assert.Contains(t, n.hook.Log()[sent].Body, "The access logs were not checked: they are stale")
	require.NoError(t, os.Remove(filepath.Join(folder, "access.log")))
	outcome := n.runner.RunSite(t.Context(), n.settings)
	assert.NoError(t, outcome.Err)
	assert.Equal(t, []string{"logs not checked"}, outcome.Remarks)
	assert.Len(t, n.hook.Log(), sent+1)
}
