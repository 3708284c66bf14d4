package edit

import (
	"slices"

	"botaudit/robots"
)

// regrouping picks the corrections of single lines that can be proved as one batch, though they change where groups start and end.
//
// In a file with a wrong colon on every line, no rule is in its own group until the lines above it are corrected.
// So regrouping follows the groups as the corrections leave them, from the top, and takes a rule only if its group is then for no other bot.
func regrouping(file *robots.File, edits []*Edit, withSearchBots bool) (batch []*Edit) {
	byLine := map[int]*Edit{}
	for _, e := range slices.Backward(edits) {
		if e.correctsOneLine() {
			byLine[e.Changes[0].Line] = e
		}
	}
	var group openGroup
	for _, line := range file.Lines {
		read := readByBots(line)
		if e := byLine[line.Number]; e != nil {
			written := readByBots(robots.Parse(e.Changes[0].Text).Lines...)
			if group.accepts(e.For, line, written) && (withSearchBots || !isForSearchBot(e, written)) {
				batch, read = append(batch, e), written
			}
		}
		for _, r := range read {
			group.add(r)
		}
	}
	return batch
}

// isForSearchBot reports whether a correction names a search bot, or writes a rule for one.
func isForSearchBot(e *Edit, written []rule) bool {
	if !written[0].isAgent() {
		return e.For.hasSearchBot()
	}
	return slices.ContainsFunc(written, func(r rule) bool { return AgentsNamed(r.value).hasSearchBot() })
}

// openGroup is the last group of a file that is being read.
type openGroup struct {
	agents   []string
	hasRules bool
	within   *Agents // the last set that was found to have all of its agents
}

func (g *openGroup) add(r rule) {
	if r.isAgent() && g.hasRules {
		*g = openGroup{}
	}
	if r.isAgent() {
		g.agents, g.within = append(g.agents, r.value), nil
	}
	g.hasRules = g.hasRules || r.isRule()
}

// accepts reports whether the lines that replace the next line would reach only the bots that they are meant for.
func (g *openGroup) accepts(meant *Agents, line *robots.Line, written []rule) bool {
	if slices.ContainsFunc(written, rule.isAgent) {
		return namesOnly(meant, line, written)
	}
	return len(written) > 0 && g.isWithin(meant)
}

func (g *openGroup) isWithin(meant *Agents) bool {
	if meant == nil || meant != g.within && !meant.AddressesAll(g.agents) {
		return false
	}
	g.within = meant
	return true
}
