package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/audit/lint"
	"botaudit/crawler"
	"botaudit/internal/config"
	"botaudit/internal/pipeline"
	"botaudit/internal/weburl"
	"botaudit/report"
	"botaudit/robots"
	"botaudit/site"
)

// anyOrigin stands in for the site of a robots.txt that is only a file.
const anyOrigin = "https://example.com"

func checkCommand(c *console) *cobra.Command {
	return c.addFlags(&cobra.Command{
		Use:   "check [URL...]",
		Short: "Give the robots.txt verdict for URLs, without crawling",
		Long: `Give the robots.txt verdict for each URL and bot, in input order, with its group, rule and line.
With --robots-file nothing is requested, and you may give paths in place of URLs.
It exits 1 if any URL is blocked, and 3 if a robots.txt could not be read.`,
		Example: `  botaudit check https://example.com/private/a --bot googlebot,gptbot
  botaudit check --robots-file robots.txt --urls export.csv -o verdicts.csv`,
		Args: arguments(0, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, e, err := c.settings(cmd)
			if err != nil {
				return err
			}
			bots, err := robots.Choose(s.Bots...)
			if err != nil {
				return err
			}
			if s.Draft != nil && !cmd.Flags().Changed("robots-file") {
				c.notice("these verdicts are by the config's draft, " + s.RobotsFile)
			}
			typed := append(args, s.URLs...)
			s.TakeLogin(firstWholeURL(typed))
			urls, err := normalizeAll(typed, s.Draft != nil)
			if err != nil {
				return err
			}
			policies, err := c.policiesFor(cmd.Context(), urls, bots, s)
			if err != nil {
				return err
			}
			met := map[audit.CrawlState]bool{}
			if err := c.publish(e, report.OfVerdicts(func(yield func(report.Verdict) bool) {
				names := make([]string, len(bots))
				for i, bot := range bots {
					names[i] = bot.Name()
				}
				for _, url := range urls {
					origin, path := splitURL(url)
					for i, policy := range policies[origin] {
						row := report.Verdict{URL: url, Bot: names[i], Purpose: bots[i].Purpose, Crawl: audit.CrawlUnknown}
						if policy != nil {
							verdict := policy.Check(path)
							row.Crawl, row.Group, row.Rule = audit.CrawlStateOf(verdict), verdict.Group, verdict.Rule
						}
						met[row.Crawl] = true
						if !yield(row) {
							return
						}
					}
				}
			}, e.Options)); err != nil {
				return err
			}
			return exitFor(!met[audit.CrawlUnknown], met[audit.Blocked])
		},
	}, []string{"bot", "robots-file", "urls", "timeout"}, config.AccessFlags, config.ListFlags, []string{configFlag})
}

// normalizeAll normalises URLs in place. Paths are put on the origin of the first whole URL, or stay paths if there is none.
func normalizeAll(typed []string, pathsWillDo bool) (urls []string, err error) {
	if len(typed) == 0 {
		return nil, errors.New("name the URLs to check, or give a list with --urls")
	}
	origin, placeholder := anyOrigin, anyOrigin
	if whole := firstWholeURL(typed); whole != "" {
		origin, err = weburl.ParseTyped(whole)
		if err != nil {
			return nil, err
		}
		placeholder = ""
	} else if !pathsWillDo {
		return nil, fmt.Errorf("%s is a path: give whole URLs, or the robots.txt with --robots-file", typed[0])
	}
	for i, text := range typed {
		typed[i], err = weburl.ResolveTyped(text, origin)
		if err != nil {
			return nil, err
		}
		typed[i] = strings.TrimPrefix(typed[i], placeholder)
	}
	return typed, nil
}

func splitURL(url string) (origin, path string) {
	if url[0] == '/' {
		return "", url
	}
	return weburl.Origin(url), weburl.Path(url)
}

// policiesFor returns each bot's policy at each origin; nil where it could not read robots.txt.
func (c *console) policiesFor(ctx context.Context, urls []string, bots []robots.Bot, s config.Settings) (map[string][]*robots.Policy, error) {
	byOrigin := map[string][]*robots.Policy{}
	var policies []*robots.Policy
	for _, url := range urls {
		origin, _ := splitURL(url)
		if byOrigin[origin] != nil {
			continue
		}
		if s.Draft == nil || policies == nil {
			location, versions, err := readRobots(ctx, s, origin, policies == nil)
			if err != nil {
				return nil, err
			}
			policies = make([]*robots.Policy, len(bots))
			for _, version := range versions {
				c.readPolicies(location, version, audit.IsWithheld(version, versions), bots, policies, s.Lang)
			}
		}
		byOrigin[origin] = policies
	}
	for _, caveat := range audit.VerdictCaveats(bots) {
		c.notice(caveat.In(s.Lang))
	}
	return byOrigin, nil
}

// readPolicies fills in the policies of the bots that got a file, and warns of what would make their verdicts mislead.
func (c *console) readPolicies(location string, version site.RobotsFile, withheld bool, bots []robots.Bot, policies []*robots.Policy, language lang.Language) {
	file := lint.File{URL: version.URL(), Body: version.Body, Parsed: robots.Parse(version.Body)}
	var names []string
	for i, bot := range bots {
		if version.For.IsEmpty() || version.For.Has(i) {
			names = append(names, bot.Name())
			if version.Availability() != robots.Unreachable && !withheld {
				policies[i] = file.Parsed.For(bot)
			}
		}
	}
	if withheld {
		c.notice(audit.DescribeWithheld(version, names).In(language))
		return
	}
	if len(names) < len(bots) {
		location += " (for " + strings.Join(names, ", ") + ")"
	}
	switch version.Availability() {
	case robots.Unreachable:
		c.notice(fmt.Sprintf("%s [robots-unreachable]: it cannot be fetched (%s), so the verdicts are unknown: a bot may pause, go by an old copy or take everything as allowed", location, version.Detail))
	case robots.Missing:
		c.notice(fmt.Sprintf("%s answers %s, which means that there are no rules", location, version.Detail))
	case robots.Served:
		for _, check := range lint.Checks() {
			if check.Severity != audit.Error {
				continue
			}
			for _, problem := range check.Run(file) {
				if cmp.Or(problem.Severity, check.Severity) == audit.Error {
					c.notice(strings.TrimSpace(fmt.Sprintf("%s [%s]: %s %s", location, check.ID, cmp.Or(problem.Message, check.Why.With()).In(language), problem.Evidence)))
				}
			}
		}
	}
}

// readRobots returns the draft in s, or else each version of the robots.txt that an origin serves to the bots.
// Credentials are for the first origin that the user named, and no other.
func readRobots(ctx context.Context, s config.Settings, origin string, first bool) (location string, versions []site.RobotsFile, err error) {
	if s.Draft != nil {
		return s.RobotsFile, []site.RobotsFile{{Origin: anyOrigin, Status: http.StatusOK, Body: string(s.Draft)}}, nil
	}
	network, err := s.CrawlerOptions()
	if err != nil {
		return "", nil, err
	}
	if !first && len(s.MapHosts) == 0 {
		network.Credentials = nil
	}
	s.Start = origin
	versions, err = crawler.FetchRobots(ctx, s.Settings, network)
	if err != nil {
		return "", nil, err
	}
	file := versions[0]
	if file.Status == http.StatusUnauthorized && len(network.Credentials) > 0 {
		return "", nil, fmt.Errorf("%w: %s refused the credentials (%s); check the user and password", pipeline.ErrCutShort, file.URL(), file.Detail)
	}
	return file.URL(), versions, nil
}
