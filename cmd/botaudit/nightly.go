package main

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"botaudit/internal/config"
	"botaudit/internal/fleet"
	"botaudit/internal/nightly"
	"botaudit/internal/pipeline"
	"botaudit/internal/store"
	"botaudit/report"
)

func nightlyCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "nightly --config FILE",
		Short: "Audit every site of a config file, export, and alert on change",
		Long: `For each [[site]] of a TOML file: crawl, compare with the last night that is usable as a baseline,
write the reports, send an alert if something changed, and prune.
The file's keys are url, and the names of the flags of crawl and of this command.
It ends with a row for each site, and exits 3 if a site's audit is incomplete or an alert was not delivered.
With --enqueue, it only puts the sites on a queue in PostgreSQL, for botaudit worker to take.`,
		Example: "  botaudit nightly --config sites.toml\n  botaudit nightly --config sites.toml --db postgres://db.example/botaudit --enqueue",
		Args:    arguments(0, 0),
	}
	enqueue := cmd.Flags().Bool("enqueue", false, "leave the sites to the workers of a PostgreSQL --db")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		path, _ := cmd.Flags().GetString(configFlag)
		if path == "" {
			return errors.New("name the sites' file with --config")
		}
		act := c.night
		if *enqueue {
			act = c.enqueue
			// The config's paths must not depend on where a worker was started.
			if absolute, err := filepath.Abs(path); err == nil {
				path = absolute
			}
		}
		file, err := config.ReadFile(path)
		if err != nil {
			return err
		}
		flags := c.flags.GivenIn(cmd.Flags())
		if flags.Has("redirects") && len(file.Sites) > 1 {
			return errors.New("a redirect map is for one site; put redirects = \"FILE\" in its [[site]]")
		}
		if flags.Has("logs") && len(file.Sites) > 1 {
			return errors.New("logs are of one site; put logs = \"GLOB\" in its [[site]]")
		}
		sites, err := nightly.Sites(file, flags)
		if err != nil {
			return err
		}
		environment, err := config.FromEnvironment("db")
		if err != nil {
			return err
		}
		night := config.Merge(environment, file.Defaults, flags).Without("output") // output names the sites' reports
		return act(cmd.Context(), night, sites)
	}
	return c.addFlags(cmd, []string{
		configFlag, "db", "parallel", "deadline", "bot-sample", "redirects", "logs", "log-format", "bot-ranges", "verify-bots", "keep", "fail-on", "format", "lang",
		"webhook", "webhook-format", "webhook-secret", "smtp", "email-from", "email-to", "heartbeat",
	})
}

func (c *console) night(ctx context.Context, night config.Settings, sites []config.Settings) error {
	e, err := c.exporter(night)
	if err != nil {
		return err
	}
	return c.withRunner(ctx, night, store.Open, func(runner pipeline.Runner) error {
		outcomes := nightly.Runner(runner).Run(ctx, sites, night.Parallel)
		complete, fails := true, false
		for _, outcome := range outcomes {
			complete, fails = complete && outcome.Err == nil && outcome.Summary.Complete(), fails || outcome.Fails
		}
		// No heartbeat is sent if every site was skipped because the previous night is still running.
		if slices.ContainsFunc(outcomes, func(outcome nightly.Outcome) bool { return !errors.Is(outcome.Err, store.ErrBusy) }) {
			var heartbeats []string
			for _, s := range sites {
				heartbeats = append(heartbeats, s.Heartbeat)
			}
			if err := nightly.Heartbeat(ctx, heartbeats...); err != nil {
				c.notice(err.Error())
				complete = false
			}
		}
		if err := c.publishOutcomes(e, outcomes); err != nil {
			return err
		}
		return exitFor(complete, fails)
	})
}

func (c *console) enqueue(ctx context.Context, night config.Settings, sites []config.Settings) error {
	e, err := c.exporter(night)
	if err != nil {
		return err
	}
	location, err := night.Database()
	if err != nil {
		return err
	}
	outcomes, err := fleet.Enqueue(ctx, location, sites)
	if err == nil {
		err = c.publishOutcomes(e, outcomes)
	}
	if err != nil {
		return err
	}
	return exitFor(!slices.ContainsFunc(outcomes, func(outcome nightly.Outcome) bool { return outcome.Err != nil }), false)
}

func (c *console) publishOutcomes(e *pipeline.Exporter, outcomes []nightly.Outcome) error {
	var statuses []report.Status
	for _, outcome := range outcomes {
		statuses = append(statuses, outcome.Status)
		if outcome.Err != nil {
			c.notice(outcome.Settings.Site() + ": " + outcome.Err.Error())
		}
	}
	return c.publish(e, report.OfRuns(statuses, e.Options))
}
