package nightly

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"botaudit/internal/accesslog"
	"botaudit/internal/config"
	"botaudit/internal/pipeline"
	"botaudit/site"
)

// defaultDeadline keeps one site from holding up the night.
const defaultDeadline = 4 * time.Hour

// Sites returns each site's settings with the flags over them, checked before anything is requested.
func Sites(file config.File, flags config.Settings) ([]config.Settings, error) {
	if len(file.Sites) == 0 {
		return nil, errors.New("the config has no [[site]]; add one with a url")
	}
	base := config.Settings{Deadline: defaultDeadline}
	base.MarkGiven("deadline")
	var sites []config.Settings
	numberByName, numberByOutput := map[string]int{}, map[string]int{}
	for i, configured := range file.Sites {
		number, s := i+1, config.Merge(base, configured, flags)
		name, outputs, err := checkSite(s)
		if err := cmp.Or(checkShared(configured, file.Defaults), err); err != nil {
			return nil, fmt.Errorf("[[site]] %d: %w", number, err)
		}
		if other, taken := numberByName[name]; taken {
			return nil, fmt.Errorf("[[site]] %d and %d are both %s; give each its own name", other, number, name)
		}
		numberByName[name] = number
		for _, path := range outputs {
			if other, taken := numberByOutput[filepath.Clean(path)]; taken {
				return nil, fmt.Errorf("[[site]] %d and %d would write the same file; put {site} in output", other, number)
			}
			numberByOutput[filepath.Clean(path)] = number
		}
		sites = append(sites, s)
	}
	return sites, nil
}

// checkShared refuses a site's own value for a setting that all sites share.
func checkShared(s, defaults config.Settings) error {
	const message = "%s is for the whole night; put it under [defaults]"
	switch {
	case s.DB != defaults.DB || s.Has("db") != defaults.Has("db"):
		return fmt.Errorf(message, "db")
	case s.Parallel != defaults.Parallel:
		return fmt.Errorf(message, "parallel")
	}
	return nil
}

// checkSite returns the site's name and the files that it would write.
func checkSite(settings config.Settings) (name string, outputs []string, err error) {
	s, err := settings.Resolve()
	if err != nil {
		return "", nil, err
	}
	exporter, err := pipeline.NewExporter(s)
	if err != nil {
		return "", nil, err
	}
	if s.StandardInputs() > 0 {
		return "", nil, errors.New("a night has no standard input; give robots-file, urls and redirects as files")
	}
	if _, err := accesslog.Prepare(accesslog.Options{Format: s.LogFormat, Ranges: s.BotRanges}); err != nil {
		return "", nil, err
	}
	return s.Site(), exporter.Paths(site.Run{Settings: s.Settings}), checkAlerts(s)
}
