package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"botaudit/internal/config"
	"botaudit/internal/fleet"
	"botaudit/internal/pipeline"
	"botaudit/internal/store"
	"botaudit/report"
)

func runsCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "runs [SITE]",
		Short: "List the stored runs, or prune old ones",
		Long: `List the stored runs, newest first. On PostgreSQL, queued, running and failed sites are listed too.
--prune deletes all but each site's newest runs, and spares those that diff and alerts compare with.`,
		Example: "  botaudit runs\n  botaudit runs example.com --prune --keep 7",
		Args:    arguments(0, 1),
	}
	prune := cmd.Flags().Bool("prune", false, "delete each site's runs beyond --keep")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settings, e, err := c.settings(cmd)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("keep") && !*prune {
			return errors.New("--keep deletes nothing by itself; add --prune")
		}
		return c.withRunner(cmd.Context(), settings, store.OpenExisting, func(runner pipeline.Runner) error {
			if *prune {
				if err := c.prune(cmd, runner, argument(args, 0)); err != nil {
					return err
				}
			}
			records, err := runner.RunsOf(cmd.Context(), argument(args, 0))
			if err != nil {
				return err
			}
			statuses, err := statusesOf(cmd.Context(), settings, records, argument(args, 0))
			if err != nil {
				return err
			}
			if len(statuses) == 0 && len(args) > 0 {
				c.notice("no runs are stored for that site; `botaudit runs` lists every site's")
			} else if len(statuses) == 0 {
				c.notice("no runs are stored")
			}
			return c.publish(e, report.OfRuns(statuses, e.Options))
		})
	}
	return c.addFlags(cmd, []string{"keep", "db", configFlag}, config.ListFlags)
}

// statusesOf lists the runs, and the sites that are on the database's queue.
func statusesOf(ctx context.Context, settings config.Settings, records []store.Record, wanted string) ([]report.Status, error) {
	location, err := settings.Database()
	if err != nil {
		return nil, err
	}
	statuses, err := fleet.Statuses(ctx, location, records)
	isWanted := pipeline.IsOf(wanted)
	return slices.DeleteFunc(statuses, func(s report.Status) bool { return !isWanted(s.Run) }), err
}

func (c *console) prune(cmd *cobra.Command, runner pipeline.Runner, wanted string) error {
	file, err := configFile(cmd)
	if err != nil {
		return err
	}
	ctx := cmd.Context()
	records, err := runner.RunsOf(ctx, wanted)
	if err != nil {
		return err
	}
	total, pruned := 0, map[string]bool{}
	for _, record := range records {
		name := record.Settings.Site()
		if pruned[name] {
			continue
		}
		pruned[name] = true
		configured, _, err := file.For(record.Settings.SiteName()) // a site may keep more runs than the defaults say
		if err != nil {
			return err
		}
		settings, err := c.layeredToRead(cmd, configured)
		if err != nil {
			return err
		}
		release, err := runner.Store.Lock(ctx, name)
		if errors.Is(err, store.ErrBusy) {
			c.notice(name + " is not pruned: " + err.Error())
			continue
		} else if err != nil {
			return err
		}
		deleted, err := runner.Store.Prune(ctx, name, settings.Keep)
		release()
		if err != nil {
			return err
		}
		total += deleted
	}
	c.notice(fmt.Sprintf("runs deleted: %d", total))
	return nil
}
