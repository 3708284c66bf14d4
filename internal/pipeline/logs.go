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
	history, settings := accesslog.History{Store: r.Store}, crawl.Settings
	for _, inspections := range []bool{false, true} { // they are stored under two names, and both show in the logs
		settings.Inspection = inspections
		records, err := r.Store.Runs(ctx, settings.Site())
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

// logsOrProblem turns an error into the logs' Problem, since a crawl is still worth reporting without them.
// For a night, stale logs are a problem too, since they cannot show what has changed.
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
