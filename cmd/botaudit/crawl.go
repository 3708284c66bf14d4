package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"botaudit/internal/config"
	"botaudit/internal/pipeline"
	"botaudit/internal/store"
)

func crawlCommand(c *console) *cobra.Command {
	return c.addFlags(&cobra.Command{
		Use:   "crawl URL|FOLDER|NAME",
		Short: "Crawl a site as a bot, store the run and report",
		Long: `Crawl a site, or a built folder, as one or more bots. The run is stored as it goes.
NAME is that of a [[site]] in the --config file.

A URL that robots.txt blocks is not requested. If the site is yours, add --probe-blocked
to find a noindex that a Disallow hides.`,
		Example: `  botaudit crawl https://example.com --probe-blocked -o audit.csv
  botaudit crawl example.com --bot ai
  botaudit crawl ./dist --base-url https://example.com --must-index '/products/*'`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := c.crawlSettings(cmd, argument(args, 0))
			if err != nil {
				return err
			}
			return c.crawl(cmd.Context(), s)
		},
	}, config.ScopeFlags, config.LimitFlags, config.AccessFlags, config.StagingFlags, config.LogFlags, config.GateFlags, config.ListFlags, config.ReportFlags, []string{"name", "db", "resume", configFlag})
}

// crawlSettings returns the loaded settings for a URL, a folder or a site that the config names.
func (c *console) crawlSettings(cmd *cobra.Command, wanted string) (config.Settings, error) {
	file, err := configFile(cmd)
	if err != nil {
		return config.Settings{}, err
	}
	configured, listed, err := file.For(wanted)
	if err != nil {
		return config.Settings{}, err
	}
	if allowed, withheld := configured.CredentialsFor(wanted); withheld && !listed {
		c.notice("the config's credentials are for its own url, so they are not sent to this one")
		configured = allowed
	}
	s, err := c.layered(cmd, configured)
	if err != nil {
		return s, err
	}
	switch {
	case listed:
		s.TakeLogin(wanted)
	// A mistyped name must not be taken for a host, and be sent the credentials.
	case len(file.Sites) > 0 && !strings.ContainsAny(wanted, ".:/") && !s.Has("base-url"):
		return s, fmt.Errorf("give a URL, or the name of one of the config's sites: %s", file.Names())
	case wanted != "":
		s.URL = wanted
	}
	return c.load(s)
}

func (c *console) crawl(ctx context.Context, s config.Settings) error {
	if err := pipeline.Preflight(s); err != nil {
		return err // before a database is made
	}
	return c.withRunner(ctx, s, store.Open, func(runner pipeline.Runner) error {
		runner.Progress, runner.AskToProbe = c.progress(), c.askToProbe(s)
		result, err := runner.Audit(ctx, s)
		if err != nil {
			return err
		}
		if err := c.publishAudit(result); err != nil {
			return fmt.Errorf("%w\nthe run is stored, so `botaudit report` can write it again", err)
		}
		return c.conclude(result, result.Fails())
	})
}

func (c *console) publishAudit(result *pipeline.Result) error {
	document, err := result.Document()
	if err != nil {
		return err
	}
	return c.publish(result.Exporter, document)
}

// conclude gives an audit's exit code, and says why it is incomplete unless that is on the screen already.
func (c *console) conclude(result *pipeline.Result, fails bool) error {
	if terminalWidth(c.out) == 0 {
		for _, gap := range result.Audit.Gaps() {
			c.notice(gap.In(result.Exporter.Lang))
		}
	}
	return exitFor(result.Audit.Complete(), fails)
}
