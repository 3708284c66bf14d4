// Package config holds a site's settings in one struct, and fills it from flags,
// a TOML file, the environment and a queued job.
package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/crawler"
	"botaudit/report"
	"botaudit/site"
)

// Settings is every setting. To add one, add a field here or to site.Settings, and a line to declarations.
//
// A Settings also knows which settings were given, so it can serve as a layer for Merge.
// The zero value is an empty layer.
type Settings struct {
	site.Settings // the part that is stored with a run

	URL, BaseURL, RobotsFile, URLsFile, RedirectsFile string
	URLs, Reported                                    []string           // read from URLsFile by Load; Reported is nil, or Search Console's reason for each
	Redirects                                         []crawler.Redirect // read from RedirectsFile by Load
	DB                                                string
	Resume                                            bool

	Logs, BotRanges []string
	LogFormat       string
	VerifyBots      bool

	Concurrency       int
	Rate              float64
	Timeout, Deadline time.Duration
	Chrome            string

	BasicAuth, Proxy, CAFile string
	Headers, Cookies         []string
	Insecure                 bool

	Format            report.Format
	View              report.View
	Lang              lang.Language
	FailOn, Severity  audit.Severity
	Outputs, Findings []string
	Semicolon         bool
	Title, Logo       string

	Webhooks                     []string
	WebhookFormat, WebhookSecret string
	SMTP, EmailFrom              string
	EmailTo                      []string
	Heartbeat                    string
	Keep, Parallel               int

	given      []string            // flag names; shared between copies, so never changed in place
	login      string              // user:password, from a URL
	urlSecrets []crawler.URLSecret // from the queries of URLs; shared between copies too
}

// Default returns the settings that apply when none is given.
func Default() Settings {
	return Settings{
		Settings: site.NewSettings(""), DB: "botaudit.db",
		Concurrency: crawler.DefaultConcurrency, Timeout: crawler.DefaultTimeout,
		Format: report.Table, Lang: lang.English, FailOn: audit.Error, Severity: audit.Notice,
		Keep: 30, Parallel: 4,
	}
}

// Has reports whether a setting was given.
func (s Settings) Has(name string) bool { return slices.Contains(s.given, name) }

// MarkGiven makes fields that were assigned directly count as given. Merge and the JSON form carry no others.
func (s *Settings) MarkGiven(names ...string) {
	for _, name := range names {
		if !s.Has(name) {
			s.given = append(slices.Clip(s.given), name)
		}
	}
}

// Set parses a setting's text into its field, and marks it as given.
func (s *Settings) Set(name string, texts ...string) error {
	setting, found := s.declarations().find(name)
	if !found {
		return fmt.Errorf("unknown setting %q", name)
	}
	if err := setting.parse(texts); err != nil {
		return err
	}
	s.MarkGiven(name)
	return nil
}

// Merge applies layers to the defaults, in order. A later value replaces one before it; acceptances add up.
func Merge(layers ...Settings) Settings {
	merged := Default()
	for _, layer := range layers {
		merged.apply(layer)
		merged.Accept = slices.Concat(merged.Accept, layer.Accept)
	}
	return merged
}

// OverRun returns a stored run's settings under those given in s. Acceptances, unless nil, replace the run's.
func (s Settings) OverRun(stored site.Settings) Settings {
	merged := s
	merged.Settings = stored
	merged.apply(s)
	if s.Accept != nil {
		merged.Accept = s.Accept
	}
	return merged
}

func (s *Settings) apply(layer Settings) {
	targets := s.declarations().settings
	for i, source := range layer.declarations().settings {
		if layer.Has(source.Name) {
			source.field.copyTo(targets[i].field)
		}
	}
	s.MarkGiven(layer.given...)
	if layer.Draft != nil {
		s.Draft = layer.Draft
	}
	if layer.URLs != nil {
		s.URLs, s.Reported = layer.URLs, layer.Reported
	}
	if layer.Redirects != nil {
		s.Redirects = layer.Redirects
	}
}

// Only returns the given settings that keep approves, with the rest at their defaults.
func (s Settings) Only(keep func(name string) bool) Settings {
	s.given = slices.DeleteFunc(slices.Clone(s.given), func(name string) bool { return !keep(name) })
	return Merge(s)
}

// Without returns the settings as if these had not been given.
func (s Settings) Without(names ...string) Settings {
	return s.Only(func(name string) bool { return !slices.Contains(names, name) })
}

// maxConcurrency is far above what any site should be sent.
const maxConcurrency = 1024

// Validate refuses values that are out of range.
func (s Settings) Validate() error {
	switch {
	case s.Concurrency < 1 || s.Concurrency > maxConcurrency:
		return fmt.Errorf("concurrency must be from 1 to %d", maxConcurrency)
	case !(s.Rate >= 0) || s.Timeout <= 0 || s.Deadline < 0: // written so that NaN fails
		return errors.New("rate, timeout and deadline must be above zero")
	case s.Keep < 1 || s.Parallel < 1:
		return errors.New("keep and parallel must be at least 1")
	case strings.ContainsAny(strings.Join(s.AllowHosts, ""), "@?"):
		return errors.New("allow-host takes a host without a user, password or query; credentials go to the start URL's origin only")
	case strings.ContainsFunc(s.UserAgent, func(r rune) bool { return r < ' ' }):
		return errors.New("user-agent must be one line")
	}
	return nil
}
