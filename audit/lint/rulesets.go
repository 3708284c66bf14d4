package lint

import (
	"encoding/binary"
	"slices"

	"botaudit/robots"
)

// ruleSet is the rules that one or more names lead to.
type ruleSet struct {
	*robots.Policy
	agent     *robots.Line // the first User-agent line that leads to it
	values    []string     // of the first User-agent line with each of its names
	subject   string       // the first of its names in the alphabet, so that reordering lines does not change it
	size      int
	known     bool // it is for * or a known bot
	forPages  bool // it is for a search or AI bot
	renders   bool // it is for a search bot that runs scripts
	important bool // a search, advertising or AI crawler obeys it
}

// ruleSets returns each distinct set of rules that a wanted name leads to.
func ruleSets(file *robots.File, wanted func(name string) bool) (sets []*ruleSet) {
	seen, byGroups := map[string]bool{}, map[string]*ruleSet{}
	// No crawler obeys the group of msnbot if bingbot has its own, and none obeys that of a control token.
	obeyed := map[string]bool{}
	for _, bot := range knownBots() {
		if !bot.ControlOnly {
			obeyed[file.For(bot).Name] = true
		}
	}
	for _, line := range file.Lines {
		if line.Field != robots.UserAgent {
			continue
		}
		name := AgentName(line)
		if seen[name] || !wanted(name) {
			continue
		}
		seen[name] = true
		policy, size := file.Named(name), 0
		var groups []byte
		for _, group := range policy.Groups {
			groups = binary.AppendUvarint(groups, uint64(group.Agents[0].Number))
			size += len(group.Rules)
		}
		set := byGroups[string(groups)]
		if set == nil {
			set = &ruleSet{Policy: policy, agent: line, subject: name, size: size}
			byGroups[string(groups)] = set
			sets = append(sets, set)
		}
		bot, known := knownBots()[name]
		set.values = append(set.values, line.Value)
		set.subject = min(set.subject, name)
		set.known = set.known || known || name == robots.Wildcard
		set.forPages = set.forPages || slices.Contains([]robots.Purpose{robots.Search, robots.AISearch, robots.AITraining, robots.AIUser}, bot.Purpose)
		set.renders = set.renders || bot.Purpose == robots.Search && bot.RunsScripts
		set.important = set.important || known && obeyed[name] && bot.Purpose != robots.Tool && bot.Purpose != robots.Preview
	}
	return sets
}

// budget is how many more rules may be compared for bots that we do not know. Comparing thousands of
// groups with thousands of rules is quadratic; the known bots are few, and are always judged.
type budget int

func newBudget(file *robots.File) budget { return budget(1<<14 + 4*len(file.Lines)) }

// take reports whether a set may be judged at that cost, and spends it if so.
func (b *budget) take(set *ruleSet, cost int) bool {
	if set.known {
		return true
	}
	affordable := budget(cost) <= *b
	if affordable {
		*b -= budget(cost)
	}
	return affordable
}

// exampleRule is a rule and a path that it decides.
type exampleRule struct {
	*robots.Line
	path string
}

// decidingRules returns those of a policy's lines that win for some path, each with such a path.
func decidingRules(policy *robots.Policy, lines []*robots.Line) (rules []exampleRule) {
	for _, line := range lines {
		// Another rule may win for the folder's own URL, so try a URL inside it too.
		example := robots.NewPattern(line.Value).Example()
		for _, path := range []string{example, example + "x"} {
			if canMatch(line.Value) && policy.Check(path).Rule == line {
				rules = append(rules, exampleRule{line, path})
				break
			}
		}
	}
	return rules
}
