package edit

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"sync"

	"botaudit/audit/lang"
	"botaudit/robots"
)

// Effect is how the verdicts differ between two versions of a file.
type Effect struct {
	// Changed has each bot whose rules or Crawl-delay differ: the known bots, the
	// other names in the file, and "*" for any bot that the file does not name.
	Changed []ChangedBot
	Flips   []Flip

	harm lang.Text // what it closes that a search bot needs
}

// Harmful reports whether a search bot loses the start page, the site or a URL that it needs.
func (e *Effect) Harmful() bool { return !e.harm.IsZero() }

// ChangedBot is a bot whose rules differ.
type ChangedBot struct {
	Name                    string
	groupBefore, groupAfter string // the names of the groups that it obeys
}

// Flip is what some bots gain or lose.
type Flip struct {
	Opens    bool
	Bots     []string // "*" covers the known bots that obey that group
	Patterns []string // of the rules that make the difference
	Paths    []string // of the site's known URLs
}

// Compare judges two versions of a file for every known bot and every name in the later one.
func Compare(before, after *robots.File, site *Site) *Effect {
	return compare(newVersion(before), newVersion(after), site.orEmpty())
}

// version is a file with a checksum of each group's rules, so that unchanged policies need no comparison.
type version struct {
	*robots.File
	sums map[*robots.Group]uint64
}

// rule is a line as bots read it.
type rule struct {
	field robots.Field
	value string
}

func (r rule) isAgent() bool { return r.field == robots.UserAgent }

func (r rule) isRule() bool { return r.field == robots.Allow || r.field == robots.Disallow }

var seed = maphash.MakeSeed()

func newVersion(file *robots.File) version {
	v := version{file, make(map[*robots.Group]uint64, len(file.Groups))}
	for _, group := range file.Groups {
		var sum uint64
		for _, line := range group.Rules {
			if line.Value != "" {
				sum += maphash.Comparable(seed, rule{line.Field, line.Value})
			}
		}
		v.sums[group] = sum
	}
	return v
}

func (v version) sum(policy *robots.Policy) (sum uint64) {
	for _, group := range policy.Groups {
		sum += v.sums[group]
	}
	return sum
}

// knownBots has "*", which stands for every bot without a group, and then one bot for each token.
var knownBots = sync.OnceValue(func() []robots.Bot {
	bots := []robots.Bot{{Token: robots.Wildcard}}
	for _, bot := range robots.Bots() {
		if bot.Variant == "" {
			bot.Token, bot.Fallback = bot.Name(), strings.ToLower(bot.Fallback) // saves doing so at each proof
			bots = append(bots, bot)
		}
	}
	return bots
})

var knownNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, bot := range knownBots() {
		names[bot.Token] = true
	}
	return names
})

// botsToJudge yields the known bots, and then one for each other name in a file.
func botsToJudge(file *robots.File) iter.Seq[robots.Bot] {
	return func(yield func(robots.Bot) bool) {
		for _, bot := range knownBots() {
			if !yield(bot) {
				return
			}
		}
		seen := map[string]bool{"": true}
		for _, line := range file.Lines {
			if line.Field != robots.UserAgent {
				continue
			}
			// A line that addresses a known bot, as "Googlebot Images" does, names no other.
			names := robots.AgentNames(line.Value)
			whole := names[len(names)-1]
			if seen[whole] || knownNames()[whole] || knownNames()[names[0]] {
				continue
			}
			seen[whole] = true
			if !yield(robots.Bot{Token: whole, Purpose: robots.Custom}) {
				return
			}
		}
	}
}

// maxComparisons bounds the work on a file with thousands of names. It leaves room for all known bots,
// which come first. Past it, a name whose checksum differs counts as changed, and its flips are not listed.
const maxComparisons = 100

func compare(before, after version, site *Site) *Effect {
	effect, differences := &Effect{}, map[[2]uint64]*difference{}
	var inOrder []*difference
	for bot := range botsToJudge(after.File) {
		was, is := before.For(bot), after.For(bot)
		sums := [2]uint64{before.sum(was), after.sum(is)}
		d := differences[sums]
		if d == nil && sums[0] != sums[1] && len(differences) < maxComparisons {
			d = differ(was, is, site)
			differences[sums], inOrder = d, append(inOrder, d)
		}
		sameRules := sums[0] == sums[1] || d != nil && d.sameRules
		if sameRules && (bot.MaxCrawlDelay == 0 || before.CrawlDelay(bot) == after.CrawlDelay(bot)) {
			continue
		}
		effect.Changed = append(effect.Changed, ChangedBot{bot.Name(), was.Name, is.Name})
		if d == nil {
			continue
		}
		if bot.Token == robots.Wildcard || isNamed(was) || isNamed(is) {
			d.bots = append(d.bots, bot.Name())
		}
		if bot.Purpose == robots.Search && effect.harm.IsZero() {
			effect.harm = harm(bot, was, is, d, site)
		}
	}
	for _, d := range inOrder {
		effect.add(d.closed, d.bots)
		effect.add(d.opened, d.bots)
	}
	return effect
}

func isNamed(policy *robots.Policy) bool { return policy.Name != "" && policy.Name != robots.Wildcard }

// add joins a flip to an equal one for other bots, if there is one.
func (e *Effect) add(flip Flip, bots []string) {
	if flip.Patterns == nil && flip.Paths == nil {
		return
	}
	at := slices.IndexFunc(e.Flips, func(f Flip) bool {
		return f.Opens == flip.Opens && slices.Equal(f.Patterns, flip.Patterns) && slices.Equal(f.Paths, flip.Paths)
	})
	if at < 0 {
		at, e.Flips = len(e.Flips), append(e.Flips, flip)
	}
	e.Flips[at].Bots = append(e.Flips[at].Bots, bots...)
}

// harm says what a search bot loses that it needs, or is zero.
func harm(bot robots.Bot, was, is *robots.Policy, d *difference, site *Site) lang.Text {
	closes := func(path string) bool { return was.Check(path).Allowed && !is.Check(path).Allowed }
	if slices.ContainsFunc(site.starts(), closes) {
		return closesStart.With(bot.Name())
	}
	if closes(AnyPage) {
		return closesSite.With(bot.Name())
	}
	if d.neededPath != "" {
		return closesNeeded.With(d.neededPath, bot.Name(), d.whyNeeded)
	}
	return lang.Text{}
}

// difference is what changes for the bots that go from one policy to another.
type difference struct {
	sameRules      bool
	opened, closed Flip
	bots           []string
	neededPath     string // the first closed one, in alphabetical order, that search bots need
	whyNeeded      lang.Text
}

func differ(was, is *robots.Policy, site *Site) *difference {
	changed := append(onlyIn(is, was), onlyIn(was, is)...)
	d := &difference{sameRules: len(changed) == 0, opened: Flip{Opens: true}}
	flipOf := func(path string) *Flip {
		switch allowed := is.Check(path).Allowed; {
		case allowed == was.Check(path).Allowed:
			return nil
		case allowed:
			return &d.opened
		}
		return &d.closed
	}
	var patterns []robots.Pattern
	for _, r := range changed {
		pattern := robots.NewPattern(r.value)
		patterns = append(patterns, pattern)
		// Allowing a folder's index page allows the folder's own URL.
		if at := strings.LastIndex(r.value, "/index.htm"); at >= 0 {
			patterns = append(patterns, robots.NewPattern(r.value[:at]+"/$"))
		}
		// Another rule may win for the pattern's own path, so try one below it too.
		for _, path := range []string{pattern.Example(), pattern.Example() + AnyPage[1:]} {
			if flip := flipOf(path); flip != nil && canBeSent(path) && pattern.Match(path) {
				flip.Patterns = append(flip.Patterns, r.value)
				break
			}
		}
	}
	for number, path := range site.affectedBy(patterns) {
		flip := flipOf(path)
		if flip != nil {
			flip.Paths = append(flip.Paths, path)
		}
		if flip == &d.closed && (d.neededPath == "" || path < d.neededPath) {
			if why := site.WhyNeeded(number); !why.IsZero() {
				d.neededPath, d.whyNeeded = path, why
			}
		}
	}
	for _, flip := range []*Flip{&d.opened, &d.closed} {
		slices.Sort(flip.Paths)
		flip.Paths = slices.Compact(flip.Paths)
	}
	return d
}

// canBeSent is false for the example of a rule that matches no URL, such as one with a raw space.
func canBeSent(path string) bool { return path[0] == '/' && !strings.ContainsAny(path, " \t\"<>") }

// onlyIn returns the rules that one policy has and the other lacks.
func onlyIn(policy, other *robots.Policy) (rules []rule) {
	lines := other.Rules()
	seen := make(map[rule]bool, len(lines))
	for _, line := range lines {
		seen[rule{line.Field, line.Value}] = true
	}
	for _, line := range policy.Rules() {
		if r := (rule{line.Field, line.Value}); r.value != "" && !seen[r] {
			seen[r] = true
			rules = append(rules, r)
		}
	}
	return rules
}
