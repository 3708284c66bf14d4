package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"botaudit/audit"
	"botaudit/internal/config"
	"botaudit/internal/pipeline"
	"botaudit/internal/store"
	"botaudit/internal/weburl"
	"botaudit/report"
)

func explainCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain URL|FINDING-ID",
		Short: "Say why a URL can or cannot be indexed, or what a finding means",
		Long: `From the latest stored run of its site, show a URL's group, winning and losing rules,
directives with their sources, and the way to it from the start page. A path is taken to be on the latest run's site.

A URL that no stored run knows is fetched, as by inspect, and nothing is stored. That is not done
with --run, or if the site's latest crawl was of staging or a folder.`,
		Example: "  botaudit explain https://example.com/old/page\n  botaudit explain noindex-behind-disallow --lang zh",
		Args:    arguments(1, 1),
	}
	runID := cmd.Flags().Int64("run", 0, "the `number` of the run to use")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settings, e, err := c.settings(cmd)
		if err != nil {
			return err
		}
		if !strings.ContainsAny(args[0], "/.:") {
			check, err := audit.FindCheck(args[0])
			if err != nil {
				return err
			}
			return report.ExplainCheck(c.out, check, c.fitToTerminal(e.Options))
		}
		return c.explainURL(cmd.Context(), settings, e.Options, *runID, args[0])
	}
	return c.addFlags(cmd, []string{"robots-file"}, config.LogFlags, []string{"lang", "bot", "db", configFlag})
}

// explainURL answers from a stored run that knows the URL, or else inspects it and stores nothing.
func (c *console) explainURL(ctx context.Context, settings config.Settings, options report.Options, runID int64, typed string) error {
	explained := false
	err := c.withRunner(ctx, settings, store.OpenExisting, func(runner pipeline.Runner) error {
		records, err := runsToExplain(ctx, runner.Store, runID, typed)
		if err != nil {
			return err
		}
		for i, record := range records {
			result, err := runner.Rejudge(ctx, record, settings)
			if err != nil {
				return err
			}
			a := result.Audit
			url, err := urlIn(a, typed)
			if err != nil {
				return err
			}
			// A request to the live site would not tell what staging or a folder has.
			mustNotFetch := runID != 0 || i == len(records)-1 && !a.Settings.IsLive()
			if a.Knows(url) || mustNotFetch && a.InScope(url) {
				explained = true
				return report.ExplainURL(c.out, a, url, c.fitToTerminal(result.Exporter.Options))
			}
			if runID != 0 {
				return fmt.Errorf("run %d does not cover %s; leave out --run to fetch it", runID, url)
			}
			if a.InScope(url) && !strings.Contains(typed, "://") {
				typed = url
			}
		}
		return nil
	})
	canInspect := errors.Is(err, store.ErrNoRuns) && runID == 0 && !strings.HasPrefix(typed, "/")
	if explained || err != nil && !canInspect {
		return err
	}
	return c.explainLive(ctx, settings, options, typed)
}

// runsToExplain returns the runs to look in, in order. With an ID, it is that run. For a URL, it is its site's latest run
// and, if that is an inspection, its latest crawl. For a path or an unknown site, it is the latest run of all.
func runsToExplain(ctx context.Context, s *store.Store, id int64, typed string) ([]store.Record, error) {
	var found []store.Record
	if url, err := weburl.ParseTyped(typed); err == nil && id == 0 {
		records, err := s.Runs(ctx, "")
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			if weburl.Key(record.Settings.Start) != weburl.Key(url) || found != nil && record.Settings.Inspection {
				continue
			}
			found = append(found, record)
			if !record.Settings.Inspection {
				break
			}
		}
	}
	if found != nil {
		return found, nil
	}
	record, err := s.Run(ctx, id)
	return []store.Record{record}, err
}

// urlIn normalises a URL or path. If no scheme was typed, it takes the one under which the run knows the site.
func urlIn(a *audit.Audit, typed string) (string, error) {
	url, err := weburl.ResolveTyped(typed, a.Home())
	if err != nil {
		return "", err
	}
	if a.Find(url) == 0 {
		url = weburl.WithoutSecrets(url)
	}
	plain := strings.Replace(url, "https://", "http://", 1)
	if _, known := a.RobotsVerdict(plain, 0); known && !strings.Contains(typed, "://") && a.Find(url) == 0 {
		return plain, nil
	}
	return url, nil
}

func (c *console) explainLive(ctx context.Context, settings config.Settings, options report.Options, typed string) error {
	settings.URL, settings.BaseURL = "", ""
	settings, err := settings.ForInspection([]string{typed})
	if err != nil {
		return err
	}
	a, err := pipeline.AuditUnstored(ctx, settings, c.notice)
	if err != nil {
		return err
	}
	if err := report.ExplainURL(c.out, a, a.StartURLs()[0], c.fitToTerminal(options)); err != nil {
		return err
	}
	return exitFor(a.Complete(), false)
}
