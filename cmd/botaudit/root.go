package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"botaudit/internal/config"
	"botaudit/internal/pipeline"
)

// exitCode is the process's status. As an error, it means that the command has printed its own messages.
type exitCode int

const (
	exitDone exitCode = iota
	exitFindings
	exitUsage
	exitIncomplete
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// exitFor gives an audit's exit code; being incomplete outranks findings.
func exitFor(complete, fails bool) exitCode {
	switch {
	case !complete:
		return exitIncomplete
	case fails:
		return exitFindings
	}
	return exitDone
}

// version is set by the release build.
var version string

func run(ctx context.Context, args []string, c *console) int {
	root := newRoot(c)
	root.SetArgs(args)
	err := checkCommandName(root, args)
	if err == nil {
		err = root.ExecuteContext(ctx)
	}
	c.clearProgress()
	code := exitDone
	if err != nil && !errors.As(err, &code) {
		c.notice(err.Error())
		code = exitUsage
		if errors.Is(err, pipeline.ErrCutShort) || ctx.Err() != nil {
			code = exitIncomplete
		}
	}
	return int(code)
}

// Help lists the commands in the order of a user's work.
func init() { cobra.EnableCommandSorting = false }

func newRoot(c *console) *cobra.Command {
	c.flags = config.Default()
	root := &cobra.Command{
		Use:   "botaudit",
		Short: "Find where robots.txt and noindex work against each other",
		Long: `botaudit crawls a site as a chosen bot. At each URL it applies robots.txt first and
the page's robots meta tags and X-Robots-Tag headers second, and reports where they clash.

Exit codes: 0 done; 1 findings at or above --fail-on; 2 bad usage or input;
3 the audit is incomplete, whatever it found.`,
		Example: `  botaudit demo
  botaudit crawl https://example.com --probe-blocked -o audit.csv
  botaudit explain https://example.com/some/page`,
		Version:       buildVersion(),
		SilenceErrors: true, SilenceUsage: true, DisableAutoGenTag: true,
	}
	root.SetIn(c.in)
	root.SetOut(c.out)
	root.SetErr(c.err)
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		crawlCommand(c), inspectCommand(c), demoCommand(c), checkCommand(c), lintCommand(c), fixCommand(c), reportCommand(c), explainCommand(c),
		diffCommand(c), runsCommand(c), nightlyCommand(c), workerCommand(c), botsCommand(c),
	)
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

const configFlag = "config"

// addFlags gives a command some of the settings, in the order named.
func (c *console) addFlags(cmd *cobra.Command, groups ...[]string) *cobra.Command {
	all := c.flags.Flags()
	all.String(configFlag, "", "a TOML `file` whose keys are these flags' names; flags win")
	cmd.Flags().SortFlags = false
	for _, name := range slices.Concat(groups...) {
		cmd.Flags().AddFlag(all.Lookup(name))
	}
	return cmd
}
