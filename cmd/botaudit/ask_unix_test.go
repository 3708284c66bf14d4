//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/internal/sitetest"
)

func TestACrawlOnATerminalOffersToProbe(t *testing.T) {
	t.Parallel()
	const question, unchecked = "Is this site yours to check? [y/N]", "1 blocked URL was not checked.\n"
	for _, c := range []struct {
		name, typed, env, flag string
		piped, paged, probes   bool
		asks                   string
	}{
		{name: "yes", typed: "Y\n", asks: question, probes: true},
		{name: "in Chinese", typed: "是\n", flag: "--lang=zh", asks: "您是否有权检查该网站", probes: true},
		{name: "just Enter", typed: "\n", asks: question},
		{name: "Ctrl-D", typed: "\x04", asks: question},
		{name: "in CI", typed: "y\n", env: "CI=true"},
		{name: "in a pipe", typed: "y\n", piped: true},
		{name: "into a pipe", typed: "y\n", paged: true},
		{name: "refused by flag", typed: "y\n", flag: "--probe-blocked=false"},
		{name: "allowed by flag", typed: "n\n", flag: "--probe-blocked", probes: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			served := sitetest.Serve(t, sitetest.Routes{
				"/robots.txt": sitetest.Text("User-agent: *\nDisallow: /old/\n"), "/": sitetest.Page("", sitetest.Links("/a", "/old/a")),
				"/a": sitetest.Page("", "a"), "/old/a": sitetest.Page(sitetest.Meta("noindex"), "old"),
			})
			terminal, device, err := pty.Open()
			if err != nil {
				t.Skip("no pseudo-terminal: ", err)
			}
			defer func() { _ = terminal.Close() }()
			folder := t.TempDir()
			out, err := os.Create(filepath.Join(folder, "out.txt"))
			require.NoError(t, err)
			defer func() { _ = out.Close() }()
			cmd := exec.CommandContext(t.Context(), "botaudit", strings.Fields("crawl "+served.URL+" "+c.flag)...)
			cmd.Dir, cmd.Env = folder, strings.Fields(c.env)
			cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0")
			cmd.Stdin, cmd.Stdout, cmd.Stderr = device, out, device
			if c.paged {
				cmd.Stdout = io.MultiWriter(out) // exec makes a pipe for a writer that is no file
			}
			if c.piped {
				cmd.Stdin = strings.NewReader(c.typed)
			}
			require.NoError(t, cmd.Start())
			_, err = terminal.WriteString(c.typed)
			require.NoError(t, err)
			require.NoError(t, device.Close())
			shown, _ := io.ReadAll(terminal) // on Linux it ends with an error, when the process does
			code := exitCodeOf(cmd.Wait())
			stdout, err := os.ReadFile(out.Name())
			require.NoError(t, err)

			assert.Contains(t, string(shown), c.asks)
			assert.Equal(t, min(1, len(c.asks)), strings.Count(string(shown), "[y/N]"))
			assert.Len(t, served.Requests("/a"), 1, "no page is requested again")
			if !c.probes {
				assert.Empty(t, served.Requests("/old/a"))
				assert.Equal(t, int(exitDone), code)
				assert.True(t, strings.HasSuffix(string(stdout), unchecked), string(stdout))
				return
			}
			assert.Equal(t, int(exitFindings), code)
			assert.Contains(t, string(stdout), "noindex-behind-disallow")
			stored := startProcess(t, folder, "report", "1").mustExit(t, exitFindings)
			assert.Contains(t, stored.stdout.String(), "noindex-behind-disallow", "the probe is part of the first run")
			startProcess(t, folder, "report", "2").mustExit(t, exitUsage)
		})
	}
}
