package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/audit/fix"
	"botaudit/internal/config"
	"botaudit/internal/pipeline"
	"botaudit/internal/store"
	"botaudit/internal/weburl"
	"botaudit/report"
	"botaudit/robots"
	"botaudit/site"
)

func fixCommand(c *console) *cobra.Command {
	var options fix.Options
	var output string
	cmd := &cobra.Command{
		Use:   "fix [FILE|URL]",
		Short: "Write a corrected robots.txt, or one that blocks or allows chosen bots",
		Long: `Write the corrected robots.txt to standard output. With no argument it is the latest run's file.
The diff, what it opens and closes, and what is left for you to decide go to standard error.
No correction closes the start page to a search bot. With --block or --allow, no other bot's rules change.`,
		Example: `  botaudit fix robots.txt -o robots.txt
  botaudit fix https://example.com --block ai-training --allow ai-search > robots.txt`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, _, err := c.settings(cmd)
			if err != nil {
				return err
			}
			if err := checkFixOutput(output, s); err != nil {
				return err
			}
			input, err := c.readFixInput(cmd, argument(args, 0), s)
			if err != nil {
				return err
			}
			options.URL = input.url
			if input.audit != nil {
				options.Site = input.audit.Files[0].Site
			}
			result, err := fix.File(input.body, options)
			if err != nil {
				return fmt.Errorf("cannot fix %s: %w", input.location, err)
			}
			correction := report.Correction{Result: result, Before: input.body}
			if input.audit != nil && result.Body != input.body {
				correction.Run, err = input.flipsUnder(result.Body)
				if err != nil {
					return err
				}
			}
			if err := c.writeFixed(output, result.Body); err != nil {
				return err
			}
			return correction.Write(c.err, s.Lang)
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringSliceVar(&options.Block, "block", nil, "shut these `bots` or sets out of the whole site")
	cmd.Flags().StringSliceVar(&options.Allow, "allow", nil, "let these `bots` or sets in, under the rules of the * group")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the robots.txt to this `file`, which may be the input")
	return c.addFlags(cmd, []string{"lang", "db", "timeout"}, config.AccessFlags, []string{configFlag})
}

func checkFixOutput(path string, s config.Settings) error {
	target, err := os.Stat(path)
	database, dbErr := os.Stat(s.DB)
	if err == nil && dbErr == nil && os.SameFile(target, database) {
		return fmt.Errorf("%s is the database, and the robots.txt would replace it", path)
	}
	return nil
}

func (c *console) writeFixed(path, body string) error {
	if path == "" || path == "-" {
		_, err := io.WriteString(c.out, body)
		return err
	}
	if err := pipeline.WriteFile(path, body); err != nil {
		return err
	}
	c.notice("wrote " + path)
	return nil
}

// fixInput is the robots.txt to correct and, if there is one, the stored run of its site.
type fixInput struct {
	location, url, body string
	crawl               *site.Crawl
	audit               *audit.Audit // of the crawl, with body as its robots.txt
}

func (c *console) readFixInput(cmd *cobra.Command, arg string, s config.Settings) (input fixInput, err error) {
	switch {
	case arg == "":
	case isSite(arg):
		input, err = fetchFixInput(cmd.Context(), arg, s)
	default:
		var body []byte
		body, err = config.ReadRobots(arg, c.in)
		input = fixInput{location: arg, body: string(body)}
	}
	if err != nil {
		return input, err
	}
	isSameSite := arg == "" || input.url != "" || cmd.Flags().Changed("db")
	err = c.withRunner(cmd.Context(), s, store.OpenExisting, func(runner pipeline.Runner) error {
		return input.attachRun(cmd.Context(), runner, isSameSite)
	})
	if arg != "" && errors.Is(err, store.ErrNoRuns) {
		return input, nil // the report says that no run was used
	}
	return input, err
}

func fetchFixInput(ctx context.Context, typed string, s config.Settings) (fixInput, error) {
	s.TakeLogin(typed)
	url, err := weburl.ParseTyped(typed)
	if err != nil {
		return fixInput{}, err
	}
	s.Draft = nil
	location, versions, err := readRobots(ctx, s, weburl.Origin(url), true)
	if err != nil {
		return fixInput{}, err
	}
	body, err := servedText(versions[0])
	return fixInput{location: location, url: location, body: body}, err
}

// servedText is empty for a site that has no robots.txt. One that we could not see is an error, since a new file would replace it unread.
func servedText(file site.RobotsFile) (string, error) {
	switch {
	case file.KeptOut():
		return "", fmt.Errorf("%w: %s could not be read (%s), so there is nothing to correct", pipeline.ErrCutShort, file.URL(), file.Detail)
	case file.Availability() == robots.Missing:
		return "", nil
	}
	return file.Body, nil
}

// findRunOf returns the newest crawl of a URL's origin or, with no URL, the newest of all.
func findRunOf(ctx context.Context, runner pipeline.Runner, url string) (store.Record, error) {
	if url == "" {
		return runner.FindCrawl(ctx, "")
	}
	records, err := runner.Store.Runs(ctx, "")
	if err != nil {
		return store.Record{}, err
	}
	record, found := store.Newest(records, func(r store.Record) bool {
		return !r.Settings.Inspection && weburl.Origin(r.Settings.Start) == weburl.Origin(url)
	})
	if !found {
		return record, fmt.Errorf("%w is of %s", store.ErrNoRuns, weburl.Origin(url))
	}
	return record, nil
}

// attachRun audits the latest run under the input, if that run is known to be of its site or has much the same robots.txt.
// An input that has no text yet takes the run's own.
func (in *fixInput) attachRun(ctx context.Context, runner pipeline.Runner, isSameSite bool) error {
	record, err := findRunOf(ctx, runner, in.url)
	if err != nil {
		return err
	}
	if !isSameSite {
		if related, err := hasVersionOf(ctx, runner.Store, record, in.body); !related {
			return err
		}
	}
	crawl, err := runner.Store.Load(ctx, record.Run)
	if err != nil {
		return err
	}
	if in.location != "" {
		crawl.Settings.Draft = []byte(in.body)
	}
	a, err := audit.Run(crawl)
	if err != nil {
		return err
	}
	if len(a.Files) == 0 {
		return fmt.Errorf("%w has a robots.txt: run %d ended before it was fetched", store.ErrNoRuns, a.ID)
	}
	in.crawl, in.audit = crawl, a
	// Two sites can have the same file, so a likeness is not enough to write the run's address into it.
	if isSameSite && a.Settings.Folder == "" {
		in.url = cmp.Or(in.url, a.Files[0].URL())
	}
	if in.location == "" {
		in.location = a.Files[0].Location
		in.body, err = servedText(a.Files[0].RobotsFile)
	}
	return err
}

// hasVersionOf reports whether a run had much the same robots.txt. It reads the run only as far as its start page.
func hasVersionOf(ctx context.Context, runs *store.Store, record store.Record, body string) (bool, error) {
	if draft := record.Settings.Draft; draft != nil && isVersionOf(body, string(draft)) {
		return true, nil
	}
	for batch, err := range runs.Batches(ctx, record.ID) {
		found := slices.ContainsFunc(batch.Robots, func(file site.RobotsFile) bool { return isVersionOf(body, file.Body) })
		if found || err != nil || len(batch.Landings) > 0 {
			return found, err
		}
	}
	return false, nil
}

// isVersionOf reports whether a text has at least half of a stored file's lines, apart from those that most files have.
func isVersionOf(body, stored string) bool {
	distinctive := func(body string) map[string]bool {
		texts := map[string]bool{}
		for _, line := range robots.Parse(body).Lines {
			isCommon := line.Field == robots.UserAgent || line.Value == "/" || line.Value == "" && line.Field == robots.Disallow
			if line.Text != "" && !isCommon {
				texts[line.Text] = true
			}
		}
		return texts
	}
	ours, theirs, shared := distinctive(body), distinctive(stored), 0
	for text := range theirs {
		if ours[text] {
			shared++
		}
	}
	return strings.TrimSpace(body) == strings.TrimSpace(stored) || shared > 0 && 2*shared >= len(theirs)
}

// flipsUnder judges the run again under another robots.txt.
func (in *fixInput) flipsUnder(body string) (*diff.Diff, error) {
	drafted := *in.crawl
	drafted.Settings.Draft = []byte(body)
	after, err := audit.Run(&drafted)
	if err != nil {
		return nil, err
	}
	return diff.Between(in.audit, after), nil
}
