package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"botaudit/internal/config"
	"botaudit/internal/pipeline"
	"botaudit/internal/store"
	"botaudit/site"
)

// configFile reads the file that --config names. Without one, the file is empty.
func configFile(cmd *cobra.Command) (config.File, error) {
	if flag := cmd.Flags().Lookup(configFlag); flag != nil && flag.Changed {
		return config.ReadFile(flag.Value.String())
	}
	return config.File{}, nil
}

// layered returns the flags, over a config's entry, over the environment.
func (c *console) layered(cmd *cobra.Command, configured config.Settings) (config.Settings, error) {
	environment, err := config.FromEnvironment("db", "basic-auth", "header", "cookie")
	s := config.Merge(environment, configured, c.flags.GivenIn(cmd.Flags()))
	if len(s.Logs) == 0 && slices.ContainsFunc(config.LogFlags, cmd.Flags().Changed) {
		return s, errors.New("log-format, bot-ranges and verify-bots apply to logs as they are read; add --logs")
	}
	return s, cmp.Or(err, s.Validate())
}

// layeredToRead is layered for a command that does not crawl. Of the config it takes only the keys that
// are its flags, and no output: those files hold the crawl's reports, which a diff or a lint must not replace.
// Nor does it take the logs, whose counts the run has stored.
func (c *console) layeredToRead(cmd *cobra.Command, configured config.Settings) (config.Settings, error) {
	return c.layered(cmd, configured.Only(func(name string) bool {
		return name != "output" && name != "view" && name != "logs" && cmd.Flags().Lookup(name) != nil
	}))
}

// loadToRead is layeredToRead, with the files that the settings name read.
func (c *console) loadToRead(cmd *cobra.Command, configured config.Settings) (config.Settings, error) {
	s, err := c.layeredToRead(cmd, configured)
	if err != nil {
		return s, err
	}
	return c.load(s)
}

// load reads the files that the settings name.
func (c *console) load(s config.Settings) (config.Settings, error) {
	s, err := s.Load(c.in)
	if err == nil && s.Draft != nil && len(s.Draft) == 0 {
		c.notice("the draft robots.txt is empty, so it allows everything")
	}
	return s, err
}

// firstWholeURL returns the first entry that is not a path, or nothing.
func firstWholeURL(typed []string) string {
	return argument(typed, slices.IndexFunc(typed, func(text string) bool { return !strings.HasPrefix(text, "/") }))
}

// settings returns the loaded settings of a command that crawls nothing, with its output made ready.
func (c *console) settings(cmd *cobra.Command) (config.Settings, *pipeline.Exporter, error) {
	file, err := configFile(cmd)
	if err != nil {
		return config.Settings{}, nil, err
	}
	configured, _, _ := file.For("")
	loaded, err := c.loadToRead(cmd, configured)
	if err != nil {
		return loaded, nil, err
	}
	// Whether the config's credentials apply depends on the first URL, which may come from the list just read.
	configured, _ = configured.CredentialsFor(cmp.Or(firstWholeURL(cmd.Flags().Args()), firstWholeURL(loaded.URLs)))
	s, err := c.layeredToRead(cmd, configured)
	if err != nil {
		return s, nil, err
	}
	s.Draft, s.URLs = loaded.Draft, loaded.URLs
	e, err := pipeline.PrepareExporter(s, site.Run{Started: time.Now()})
	if err != nil {
		return s, nil, err
	}
	return s, e, c.checkFormat(e)
}

func (c *console) exporter(s config.Settings) (*pipeline.Exporter, error) {
	e, err := pipeline.NewExporter(s)
	if err != nil {
		return nil, err
	}
	return e, c.checkFormat(e)
}

type opener func(ctx context.Context, location string) (*store.Store, error)

// withRunner does some work on the database that the settings name.
func (c *console) withRunner(ctx context.Context, settings config.Settings, open opener, work func(pipeline.Runner) error) error {
	if _, err := c.exporter(settings); err != nil {
		return err
	}
	location, err := settings.Database()
	if err != nil {
		return err
	}
	s, err := open(ctx, location)
	if err != nil {
		return err
	}
	defer func() { _ = s.Close() }()
	return work(pipeline.Runner{Store: s, Notice: c.notice})
}

// argument returns the argument at a position, or nothing.
func argument(args []string, position int) string {
	if position < 0 || position >= len(args) {
		return ""
	}
	return args[position]
}
