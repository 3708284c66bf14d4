package edit

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"botaudit/robots"
)

// Agents is a set of the names in User-agent lines. It covers each bot that obeys a group of one of those names.
type Agents struct {
	names map[string]bool
	parts []*Agents // the sets that it is the union of
}

// AgentsNamed returns the set that these User-agent values address.
func AgentsNamed(values ...string) *Agents {
	agents := &Agents{names: map[string]bool{}}
	for _, value := range values {
		for _, name := range robots.AgentNames(value) {
			agents.names[name] = name != ""
		}
	}
	return agents
}

// AgentsOf returns the set that a group addresses; nil for no group.
func AgentsOf(group *robots.Group) *Agents {
	if group == nil {
		return nil
	}
	values := make([]string, len(group.Agents))
	for i, agent := range group.Agents {
		values[i] = agent.Value
	}
	return AgentsNamed(values...)
}

// Union joins sets without copying them, since one may be large and shared by many edits.
func Union(sets ...*Agents) *Agents { return &Agents{parts: sets} }

// Has reports whether the set has a lower-case name.
func (a *Agents) Has(name string) bool {
	return a != nil && (a.names[name] || slices.ContainsFunc(a.parts, func(part *Agents) bool { return part.Has(name) }))
}

// addTo copies the names of the sets that have not been seen yet.
func (a *Agents) addTo(names map[string]bool, seen map[*Agents]bool) {
	if seen[a] {
		return
	}
	seen[a] = true
	maps.Copy(names, a.names)
	for _, part := range a.parts {
		part.addTo(names, seen)
	}
}

// AddressesAll reports whether the set has the bots that some User-agent values are for.
func (a *Agents) AddressesAll(values []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return !a.addresses(value) })
}

// addresses reports whether the set has the bot that a User-agent value is for.
func (a *Agents) addresses(value string) bool {
	names := robots.AgentNames(value)
	return a.Has(names[len(names)-1]) || a.Has(names[0]) && knownNames()[names[0]]
}

func (a *Agents) hasAll(group *robots.Group) bool {
	return !slices.ContainsFunc(group.Agents, func(agent *robots.Line) bool { return !a.addresses(agent.Value) })
}

// searchNames are the names of the groups that a search bot may obey.
var searchNames = sync.OnceValue(func() (names []string) {
	for _, bot := range knownBots() {
		if bot.Purpose == robots.Search {
			for _, name := range bot.Chain() {
				names = append(names, strings.ToLower(name))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
})

func (a *Agents) hasSearchBot() bool { return slices.ContainsFunc(searchNames(), a.Has) }
