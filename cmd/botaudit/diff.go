package main

import (
	"github.com/spf13/cobra"

	"botaudit/audit/diff"
	"botaudit/internal/config"
	"botaudit/internal/pipeline"
	"botaudit/report"
)

func diffCommand(c *console) *cobra.Command {
	return c.addFlags(&cobra.Command{
		Use:   "diff [[PREVIOUS] RUN]",
		Short: "Show what is new, fixed or not rechecked since a previous run",
		Long: `Compare the latest run with its baseline, or two runs named by number. The baseline is
the site's previous run, leaving out any that failed or was interrupted.
A URL or finding that the baseline did not see is compared with its last known state.
One argument names the later run, or its site. It exits 1 on new findings at or above --fail-on.`,
		Example: "  botaudit diff\n  botaudit diff example.com --format markdown\n  botaudit diff 12 15 -o changes.csv",
		Args:    arguments(0, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.withStored(cmd, pipeline.Runner.FindCrawl, argument(args, len(args)-1), func(runner pipeline.Runner, result *pipeline.Result) error {
				if err := runner.CompareWith(cmd.Context(), result, argument(args, len(args)-2)); err != nil {
					return err
				}
				document, err := report.OfDiff(result.History, result.Exporter.Options)
				if err != nil {
					return err
				}
				if err := c.publish(result.Exporter, document); err != nil {
					return err
				}
				return c.conclude(result, pipeline.AnyFails(result.History.Diff.Findings[diff.New], result.Exporter.FailOn))
			})
		},
	}, []string{"fail-on"}, config.ListFlags, config.ReportFlags, storedFlags)
}
