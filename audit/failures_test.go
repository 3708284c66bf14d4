package audit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/audit"
	"botaudit/audit/lang"
)

func TestFailuresAreWordedInChinese(t *testing.T) {
	for _, c := range []struct{ check, evidence, want string }{
		{"broken-link", "connection refused", "连接被拒绝"},
		{"broken-link", "HTTP 404", "HTTP 404"},
		{"broken-link", "HTTP 302 without a usable Location", "HTTP 302 重定向没有可用的 Location"},
		{"broken-link", "stream error: something new", "请求未能完成"},
		{"robots-unreachable", "tls: failed to verify certificate: x509: certificate signed by unknown authority", "证书无效或不受信任"},
		{"bot-refused", "timed out | browser: HTTP 200", "请求超时 | 浏览器：HTTP 200"},
		{"redirect-to-broken", "→ https://example.com/timeout DNS: no such host", "→ https://example.com/timeout 找不到该域名"},
		{"redirect-missing", "→ https://example.com/a ≠ HTTP 410", "→ https://example.com/a ≠ HTTP 410"},
		{"sitemap-invalid", `line 3: "/reset"`, `第 3 行："/reset"`},
		{"sitemap-invalid", "", ""},
		{"bot-fetched-blocked", "2026-03-01 00:30 UTC HTTP 200 (claimed) | Disallow: /a to b", "2026-03-01 00:30 UTC HTTP 200（未验证） | Disallow: /a to b"},
		{"directive-invalid", `<meta name="robots" content="timed out">`, `<meta name="robots" content="timed out">`},
	} {
		check, err := audit.FindCheck(c.check)
		require.NoError(t, err)
		f := audit.Finding{Check: check, Evidence: c.evidence}
		assert.Equal(t, c.want, f.EvidenceIn(lang.Chinese))
		assert.Equal(t, c.evidence, f.EvidenceIn(lang.English))
	}
}
