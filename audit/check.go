package audit

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"botaudit/audit/check"
	"botaudit/audit/lang"
	"botaudit/internal/graph"
	"botaudit/internal/spell"
	"botaudit/metatags"
	"botaudit/site"
)

// Check is one kind of finding. Its declaration feeds the audit, the help and the docs.
type Check struct {
	check.Description

	run     func(*pass)
	sources sourceKind
	needs   needs
}

// needs is what a later run must have seen before a finding's absence means that it is fixed.
type needs uint16

const (
	needsPage       needs = 1 << iota // read by the bot
	needsRobots                       // the finding is about robots.txt itself
	needsSitemaps                     // all read
	needsRendering                    // of the page, or of its sources
	needsAllLinks                     // the finding is that a link is missing
	needsHidden                       // the content of a blocked page
	needsOwnRequest                   // the bot's own, not the answer to another
	needsSameBots                     // the finding compares bots
	needsMap                          // the URL is an old one of --redirects
	needsLogs                         // with hits by the bot
	needsHit                          // in the logs, on this URL
)

// AboutRobotsFile reports whether the check is one of those that lint runs.
func (c *Check) AboutRobotsFile() bool { return c.needs&needsRobots != 0 }

// checks are in order of importance within each severity.
var checks = slices.Concat(
	accessChecks, identityChecks, robotsResponseChecks, intentChecks, redirectMapChecks, blockingChecks, sitemapChecks,
	canonicalTargetChecks, blockedOrNoindexTargetChecks, ruleScopeChecks, directiveChecks, scriptChecks, linkChecks, hostingChecks,
	contentChecks, trapChecks, reachChecks, logChecks, robotsChecks(),
)

// Checks returns every check.
func Checks() []*Check { return slices.Clone(checks) }

// FindCheck returns the check with that id.
func FindCheck(id string) (*Check, error) {
	var ids []string
	for _, check := range checks {
		if strings.EqualFold(check.ID, id) {
			return check, nil
		}
		ids = append(ids, check.ID)
	}
	nearest, _ := spell.Nearest(id, ids)
	return nil, fmt.Errorf("unknown finding %q: did you mean %s?", id, nearest)
}

// pass is one check at work. It reads the view and collects the check's findings.
type pass struct {
	*view
	check    *Check
	findings []*Finding
}

func (p *pass) add(f Finding) {
	f.Check, f.Severity = p.check, cmp.Or(f.Severity, p.check.Severity)
	if f.URL == "" {
		f.URL = p.URL(f.id)
	}
	p.findings = append(p.findings, &f)
}

// addFor adds a finding if it holds for any bot.
func (p *pass) addFor(bots site.BotSet, f Finding) {
	if !bots.IsEmpty() {
		f.Bots = bots
		p.add(f)
	}
}

// addBlocked is addByRule for the bots that the site does not block on purpose.
func (p *pass) addBlocked(bots site.BotSet, blocked site.ID, f Finding) {
	bots = bots.And(p.Blocked(blocked))
	p.addByRule(bots.Without(p.blockedOnPurpose(p.URL(blocked), bots)), blocked, f)
}

// addByRule adds a finding for each rule that keeps some of the bots from a URL.
func (p *pass) addByRule(bots site.BotSet, blocked site.ID, f Finding) {
	bots = bots.And(p.Blocked(blocked))
	if bots.IsEmpty() {
		return
	}
	for sharing, verdict := range p.Verdicts(p.URL(blocked), bots) {
		f.Rule = verdict.Rule
		p.addFor(sharing, f)
	}
}

// addNoindex adds a finding for each tag that makes a page noindex for some of the bots.
func (p *pass) addNoindex(bots site.BotSet, page site.ID, f Finding) {
	for answer := range p.Answers(page, bots) {
		for tag, sharing := range p.noindexTags(answer) {
			g := f
			g.Evidence = strings.TrimSpace(f.Evidence + " " + tag.String())
			p.addFor(sharing, g)
		}
	}
}

// noindexTags yields each tag that makes an answer noindex, with the bots for which it does.
func (v *view) noindexTags(answer graph.Answer) iter.Seq2[metatags.Tag, site.BotSet] {
	directives := v.Directives(answer.Properties)
	return site.GroupBots(answer.Bots.And(directives.Noindex), func(bot int) metatags.Tag {
		directive, _ := directives.Effective[bot].Find(metatags.Noindex)
		return directive.Tag
	})
}

// say declares a phrase in English and Chinese.
var say = lang.New
