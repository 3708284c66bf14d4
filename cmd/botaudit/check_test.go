package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"botaudit/internal/sitetest"
)

func TestARefusalThatHidesRobotsTxtIsNoPass(t *testing.T) {
	file, refusal := sitetest.Text("User-agent: *\nDisallow: /\n"), sitetest.Status(http.StatusForbidden)
	challenge := refusal.With("Cf-Mitigated", "challenge")
	const notChecked, noRules = "was not checked for googlebot:", "HTTP 403"
	for name, c := range map[string]struct {
		robots      http.Handler
		bots, says  string
		check, lint exitCode
	}{
		"a browser gets the file":     {sitetest.ByAgent("Googlebot", refusal, file), "googlebot", notChecked, exitIncomplete, exitIncomplete},
		"a firewall's challenge":      {challenge, "googlebot", notChecked, exitIncomplete, exitIncomplete},
		"another bot gets the file":   {sitetest.ByAgent("GPTBot", sitetest.Text("User-agent: *\nAllow: /\n"), refusal), "googlebot,gptbot", notChecked, exitIncomplete, exitDone},
		"everyone is refused":         {refusal, "googlebot", noRules, exitDone, exitDone},
		"a browser finds none either": {sitetest.ByAgent("Googlebot", refusal, sitetest.Status(http.StatusNotFound)), "googlebot", noRules, exitDone, exitDone},
	} {
		t.Run(name, func(t *testing.T) {
			server := sitetest.Serve(t, sitetest.Routes{"/robots.txt": c.robots})
			for command, want := range map[string]exitCode{"check": c.check, "lint": c.lint} {
				var printed strings.Builder
				code := run(t.Context(), []string{command, server.URL + "/", "--bot", c.bots}, &console{out: &printed, err: &printed})
				assert.Equal(t, want, exitCode(code), command)
				assert.Contains(t, printed.String(), c.says, command)
				if c.says == notChecked {
					assert.NotContains(t, printed.String(), "everything may be fetched", command)
				}
			}
		})
	}
}
