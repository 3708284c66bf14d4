package pipeline

import (
	"context"
	"fmt"
	"strings"
	"time"

	"botaudit/internal/accesslog"
	"botaudit/internal/config"
	"botaudit/site"
)

// openLogs returns nil if the settings name no logs.
func openLogs(ctx context.Context, s config.Settings, notice func(string)) (*accesslog.Source, error) {
	if len(s.Logs) == 0 {
		return nil, nil
	}
	options, err := s.LogOptions()
	if err != nil {
		return nil, err
	}
	options.Notice = notice
	return accesslog.Open(ctx, options)
}

func (r Runner) countLogs(ctx context.Context, crawl *site.Crawl, s config.Settings) (*site.Logs, error) {
	source, err := openLogs(ctx, s, r.Notice)
	if err != nil {
		return nil, err
	}
	history, kind := accesslog.History{Store: r.Store}, crawl.Settings
	for _, kind.Inspection = range []bool{false, true} {
		records, err := r.Store.Runs(ctx, kind.Site())
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			// A new run has its number only once it is saved.
			if record.ID != crawl.ID && record.Started.UnixMilli() != crawl.Started.UnixMilli() {
				history.Runs = append(history.Runs, record.Run)
			}
		}
	}
	return source.Count(ctx, crawl, history)
}

// logsOrProblem is for a crawl, which stands without its logs. A night does not use stale ones, since it is to tell what is new.
func (r Runner) logsOrProblem(ctx context.Context, crawl *site.Crawl, s config.Settings) *site.Logs {
	logs, err := r.countLogs(ctx, crawl, s)
	switch {
	case ctx.Err() != nil:
		return &site.Logs{Problem: "the crawl was stopped first"}
	case err != nil:
		return &site.Logs{Problem: strings.TrimPrefix(err.Error(), "logs: ")}
	case r.Nightly && logs.IsStaleAt(crawl.Started):
		return &site.Logs{Problem: fmt.Sprintf("they are stale; the last line is from %s", logs.To.Time().UTC().Format(time.DateOnly))}
	}
	return logs
}
