package graph

import (
	"iter"
	"math"
	"net/http"
	"slices"

	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// Rules is an origin's robots.txt as the bots in For got it, or the draft that replaces it.
type Rules struct {
	site.RobotsFile
	File *robots.File
}

// Policy is the rules of one group, and the bots that obey them.
type Policy struct {
	*robots.Policy
	Bots site.BotSet
	From *Rules
}

type originRules struct {
	files    []*Rules
	policies []Policy // none for a bot whose file is unreachable
}

func (a *Access) rulesAt(url string) *originRules {
	origin := weburl.Origin(url)
	if known := a.origins[origin]; known != nil {
		return known
	}
	rules := &originRules{}
	a.origins[origin] = rules
	drafted := a.Drafted(origin)
	a.addRules(rules, site.RobotsFile{Origin: origin, For: drafted, Status: http.StatusOK, Body: string(a.Run.Settings.Draft)})
	for _, file := range a.crawl.Robots {
		if file.Origin == origin {
			file.For = file.For.Without(drafted)
			a.addRules(rules, file)
		}
	}
	return rules
}

// Drafted returns the bots for which a draft takes the place of the robots.txt that governs a URL.
func (a *Access) Drafted(url string) site.BotSet {
	settings := &a.Run.Settings
	if settings.Draft == nil || settings.Inspection && weburl.Key(url) != weburl.Key(settings.Start) {
		return site.BotSet{}
	}
	return botsOn(a.hosts, weburl.Key(url))
}

func (a *Access) addRules(to *originRules, file site.RobotsFile) {
	if file.For.IsEmpty() {
		return
	}
	if a.parsed[file.Body] == nil {
		a.parsed[file.Body] = robots.Parse(file.Body)
	}
	rules := &Rules{file, a.parsed[file.Body]}
	to.files = append(to.files, rules)
	if file.Availability() == robots.Unreachable {
		return
	}
	for policy, bots := range site.GroupBots(file.For, func(bot int) *robots.Policy { return rules.File.For(a.Run.Bots[bot].Bot) }) {
		to.policies = append(to.policies, Policy{policy, bots, rules})
	}
}

// Rules returns each version of the robots.txt that governs a URL. It is empty if none was asked for.
func (a *Access) Rules(url string) []*Rules { return a.rulesAt(url).files }

// RulesFor returns the robots.txt that governs a URL for a bot, or nil.
func (a *Access) RulesFor(url string, bot int) *Rules {
	for _, rules := range a.Rules(url) {
		if rules.For.Has(bot) {
			return rules
		}
	}
	return nil
}

// Policies returns the policies that govern a URL.
func (a *Access) Policies(url string) []Policy { return a.rulesAt(url).policies }

// Origins returns the origins whose robots.txt is known: Home first, and then the others in alphabetical order.
func (a *Access) Origins() []string {
	var origins []string
	for _, file := range a.crawl.Robots {
		origins = append(origins, file.Origin)
	}
	for _, landing := range a.crawl.Landings {
		origins = append(origins, weburl.Origin(a.URL(landing.URL))) // under a draft it has no file
	}
	slices.Sort(origins)
	home := a.Home()
	return append([]string{home}, slices.DeleteFunc(slices.Compact(origins), func(origin string) bool { return origin == home })...)
}

// Verdicts yields the verdicts on a URL for the given bots, each with the bots that share it.
// It yields nothing for a bot whose robots.txt is unknown.
func (a *Access) Verdicts(url string, bots site.BotSet) iter.Seq2[site.BotSet, robots.Verdict] {
	return func(yield func(site.BotSet, robots.Verdict) bool) {
		for _, policy := range a.Policies(url) {
			if policy.Bots.Overlaps(bots) && !yield(policy.Bots.And(bots), policy.Check(weburl.Path(url))) {
				return
			}
		}
	}
}

// VerdictFor returns one bot's verdict on a URL, and whether its robots.txt is known.
func (a *Access) VerdictFor(url string, bot int) (robots.Verdict, bool) {
	for _, verdict := range a.Verdicts(url, site.BotAt(bot)) {
		return verdict, true
	}
	return robots.Verdict{}, false
}

// Permission is what robots.txt says of one URL. A bot whose robots.txt is unknown is in none of the sets.
type Permission struct {
	Allowed, Blocked site.BotSet
	// MayFetch is Allowed, without the control tokens whose own crawler is blocked.
	MayFetch site.BotSet
}

// Permission judges any URL for all bots.
func (a *Access) Permission(url string) (p Permission) {
	for bots, verdict := range a.Verdicts(url, a.All) {
		if verdict.Allowed {
			p.Allowed = p.Allowed.Or(bots)
		} else {
			p.Blocked = p.Blocked.Or(bots)
		}
	}
	p.MayFetch = p.Allowed
	for bot := range p.Allowed.And(a.controls).All() {
		if !a.RulesFor(url, bot).File.For(a.Run.Bots[bot].Fetcher()).Check(weburl.Path(url)).Allowed {
			p.MayFetch = p.MayFetch.Without(site.BotAt(bot))
		}
	}
	return p
}

// verdictCache keeps each URL's Permission in a byte, since a site has few distinct ones.
type verdictCache struct {
	byURL    []uint8 // one more than the position in distinct; zero until judged, and for those in rare
	distinct []Permission
	rare     map[site.ID]*Permission // once distinct is full
}

func (a *Access) permissionOf(id site.ID) *Permission {
	if cache := &a.verdicts; int(id) < len(cache.byURL) && cache.byURL[id] != 0 {
		return &cache.distinct[cache.byURL[id]-1]
	}
	return a.judge(id)
}

func (a *Access) judge(id site.ID) *Permission {
	cache := &a.verdicts
	if known := cache.rare[id]; known != nil {
		return known
	}
	permission := a.Permission(a.URL(id))
	at := slices.Index(cache.distinct, permission)
	if at < 0 && len(cache.distinct) == math.MaxUint8 {
		cache.rare[id] = new(permission)
		return cache.rare[id]
	}
	if at < 0 {
		at, cache.distinct = len(cache.distinct), append(cache.distinct, permission)
	}
	cache.byURL = append(cache.byURL, make([]uint8, a.Len()-len(cache.byURL))...)
	cache.byURL[id] = uint8(at + 1)
	return &cache.distinct[at]
}

// Allowed returns the bots that robots.txt lets in at a URL.
func (a *Access) Allowed(id site.ID) site.BotSet { return a.permissionOf(id).Allowed }

// Blocked returns the bots that a rule keeps from a URL.
func (a *Access) Blocked(id site.ID) site.BotSet { return a.permissionOf(id).Blocked }

// MayFetch returns the bots for which a URL may be requested.
func (a *Access) MayFetch(id site.ID) site.BotSet { return a.permissionOf(id).MayFetch }
