// Package audit judges a crawl's facts: it finds where robots.txt, page directives
// and the site's other signals work against each other. It uses no network, database or clock.
package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// Audit is what was found in a crawl. It is not safe for concurrent use.
type Audit struct {
	site.Run            // its Summary is this audit's, not the stored one
	Findings []*Finding // worst first, in a stable order
	Files    []RobotsFile
	LintOnly bool

	view       *view
	coverage   *Coverage
	inlinks    *inlinkCounts
	depths     *depths
	cloudflare map[*robots.Line]bool
}

// Run audits a crawl, and does not change it. The error is for bad settings.
func Run(crawl *site.Crawl) (*Audit, error) {
	v, err := newView(crawl)
	if err != nil {
		return nil, err
	}
	v.listFiles()
	v.judgeContent()
	v.findSingledOut()
	v.summarize()
	if v.Inspection { // notices on how robots.txt is written concern the site, not the listed URLs
		return judge(v, slices.DeleteFunc(Checks(), func(c *Check) bool { return c.AboutRobotsFile() && c.Severity == Notice }))
	}
	return judge(v, checks)
}

// Lint audits a robots.txt alone. Location is its URL or path. Checks below the least severity are not run.
func Lint(location string, file site.RobotsFile, run site.Run, least Severity) (*Audit, error) {
	return LintVersions(location, []site.RobotsFile{file}, run, least)
}

// LintVersions is Lint for an origin that may have given different answers to the run's bots.
func LintVersions(location string, versions []site.RobotsFile, run site.Run, least Severity) (*Audit, error) {
	if err := run.ResolveBots(); err != nil {
		return nil, err
	}
	crawl := site.NewCrawl(run.Settings, run.Started)
	crawl.Run = run
	crawl.Record(site.Batch{Robots: versions})
	v, err := newView(crawl)
	if err != nil {
		return nil, err
	}
	v.summary.Audited = true
	for _, rules := range v.Rules(versions[0].Origin) {
		v.files = append(v.files, v.newFile(rules, location))
		if IsWithheld(rules.RobotsFile, versions) {
			v.keptOut = v.keptOut.Or(rules.For)
		}
		if rules.Availability() == robots.Unreachable || v.keptOut == v.All {
			v.summary.Incomplete = []site.IncompleteReason{site.RobotsUnreachable}
		}
	}
	a, err := judge(v, slices.DeleteFunc(Checks(), func(c *Check) bool { return !c.AboutRobotsFile() || c.Severity < least }))
	if err == nil {
		a.LintOnly = true
	}
	return a, err
}

// Validate reports what Run would refuse in these settings.
func Validate(settings site.Settings) error {
	if _, err := newView(site.NewCrawl(settings, time.Time{})); err != nil {
		return err
	}
	return accept(site.Run{Settings: settings}, nil)
}

func judge(v *view, chosen []*Check) (*Audit, error) {
	a := &Audit{Run: v.Run, Files: v.files, view: v}
	for _, check := range chosen {
		p := &pass{view: v, check: check}
		check.run(p)
		slices.SortStableFunc(p.findings, compareFindings)
		a.Findings = append(a.Findings, mergeBots(p.findings)...)
	}
	v.findSources(a.Findings)
	if err := accept(a.Run, a.Findings); err != nil {
		return nil, err
	}
	v.planOpenings(a.Findings)
	a.markCloudflare()
	a.proveEdits()
	v.nameSettings(a.Findings)
	slices.SortStableFunc(a.Findings, func(f, g *Finding) int { return cmp.Compare(g.Severity, f.Severity) })
	a.Summary = v.summary
	a.Summary.Tally = Count(a.Findings)
	return a, nil
}

// Complete reports whether everything in scope was checked. Ask before calling a site clean.
func (a *Audit) Complete() bool { return a.Summary.Complete() }

// Home returns the origin at which the start URL's redirects end.
func (a *Audit) Home() string { return a.view.Home() }

// InScope reports whether the crawl covers a URL's host.
func (a *Audit) InScope(url string) bool { return a.view.InScope(url) }

// URL returns the URL with that ID.
func (a *Audit) URL(id site.ID) string { return a.view.URL(id) }

// Find returns a normalised URL's ID, or zero.
func (a *Audit) Find(url string) site.ID { return a.view.Find(url) }

// ChooseBots returns those of the run's bots that the names pick, as robots.Choose reads them.
func (a *Audit) ChooseBots(names []string) (site.BotSet, error) {
	picked, err := robots.Choose(names...)
	if err != nil {
		return site.BotSet{}, err
	}
	bots := a.view.Where(func(b site.Bot) bool {
		return slices.ContainsFunc(picked, func(p robots.Bot) bool { return p.Name() == b.Name() })
	})
	if bots.IsEmpty() {
		return bots, fmt.Errorf("this run was made as %s; crawl again with --bot %s", strings.Join(a.BotNames(a.AllBots()), ", "), strings.Join(names, ","))
	}
	return bots, nil
}

// compareFindings orders one check's findings by what they say, since the order
// in which they were found follows the crawl's timing.
func compareFindings(f, g *Finding) int {
	if byURL := strings.Compare(f.URL, g.URL); byURL != 0 {
		return byURL
	}
	return cmp.Or(cmp.Compare(lineNumber(f.Rule), lineNumber(g.Rule)), strings.Compare(f.Evidence, g.Evidence),
		strings.Compare(f.subject, g.subject), cmp.Compare(g.Severity, f.Severity), f.Bots.Compare(g.Bots))
}

// mergeBots joins, in place, the sorted findings that differ only in their bots.
func mergeBots(findings []*Finding) []*Finding {
	merged := findings[:0]
	for _, f := range findings {
		if last := len(merged) - 1; last >= 0 && merged[last].saysTheSameAs(f) {
			merged[last].Bots = merged[last].Bots.Or(f.Bots)
		} else {
			merged = append(merged, f)
		}
	}
	return merged
}

func lineNumber(line *robots.Line) int {
	if line == nil {
		return 0
	}
	return line.Number
}

// accept marks the findings that an acceptance covers. One that had expired when the run began covers none.
func accept(run site.Run, findings []*Finding) error {
	for i := range run.Settings.Accept {
		acceptance := &run.Settings.Accept[i]
		check, err := FindCheck(acceptance.ID)
		if err != nil {
			return fmt.Errorf("accept: %w", err)
		}
		pattern, err := weburl.ParsePattern(cmp.Or(acceptance.URL, "*"))
		if err != nil {
			return fmt.Errorf("accept: %w", err)
		}
		if hasExpired(*acceptance, run.Started) {
			continue
		}
		for _, f := range findings {
			if f.Check == check && (acceptance.URL == "" || pattern.Match(f.URL)) {
				f.Accepted = acceptance
			}
		}
	}
	return nil
}

func hasExpired(acceptance site.Acceptance, at time.Time) bool {
	return !acceptance.Expires.IsZero() && !at.Before(acceptance.Expires)
}

// StartURLs returns the start URL and those that the user listed, in alphabetical order.
func (a *Audit) StartURLs() (urls []string) {
	for _, id := range a.view.Starts() {
		urls = append(urls, a.URL(id))
	}
	slices.Sort(urls)
	return urls
}
