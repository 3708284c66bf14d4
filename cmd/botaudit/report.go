package main

import (
	"context"

	"github.com/spf13/cobra"

	"botaudit/internal/config"
	"botaudit/internal/pipeline"
	"botaudit/internal/store"
	"botaudit/site"
)

var storedFlags = []string{"bot", "db", configFlag}

func reportCommand(c *console) *cobra.Command {
	return c.addFlags(&cobra.Command{
		Use:   "report [RUN|SITE]",
		Short: "Report a stored run in any format, with no network",
		Long: `Report a stored run: the latest, one by its number, or a site's latest by its name or URL.
With --robots-file the run is judged again under that draft, and the report shows what it changes.`,
		Example: `  botaudit report -o audit.xlsx -o audit.html --lang zh
  botaudit report --robots-file draft.txt
  botaudit report example.com --view urls --format csv`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.withStored(cmd, pipeline.Runner.Find, argument(args, 0), func(runner pipeline.Runner, result *pipeline.Result) error {
				if err := runner.AddHistory(cmd.Context(), result); err != nil {
					return err
				}
				if err := c.publishAudit(result); err != nil {
					return err
				}
				return c.conclude(result, result.Fails())
			})
		},
	}, []string{"robots-file"}, config.LogFlags, config.GateFlags, config.ListFlags, config.ReportFlags, storedFlags)
}

type runFinder func(runner pipeline.Runner, ctx context.Context, wanted string) (store.Record, error)

// withStored audits a stored run again, and hands it on.
func (c *console) withStored(cmd *cobra.Command, find runFinder, wanted string, work func(pipeline.Runner, *pipeline.Result) error) error {
	file, err := configFile(cmd)
	if err != nil {
		return err
	}
	configured, listed, err := file.For(wanted)
	if err != nil {
		return err
	}
	if resolved, err := configured.Resolve(); err == nil && (listed || wanted == "") {
		wanted = resolved.Site()
	}
	settings, err := c.layeredToRead(cmd, configured)
	if err != nil {
		return err
	}
	return c.withRunner(cmd.Context(), settings, store.OpenExisting, func(runner pipeline.Runner) error {
		record, err := find(runner, cmd.Context(), wanted)
		if err != nil {
			return err
		}
		// If the run was chosen by number or by default, its site is known only now.
		if own, listed, _ := file.For(record.Settings.SiteName()); listed {
			configured = own
		}
		given, err := c.loadToRead(cmd, configured)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed(configFlag) && given.Accept == nil {
			given.Accept = []site.Acceptance{} // not nil, so that it replaces the run's acceptances
		}
		result, err := runner.Rejudge(cmd.Context(), record, given)
		if err != nil {
			return err
		}
		return work(runner, result)
	})
}
