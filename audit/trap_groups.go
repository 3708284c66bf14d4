package audit

import (
	"cmp"
	"slices"
	"strings"

	"botaudit/internal/weburl"
	"botaudit/site"
)

// endlessSpace is the URLs at which the crawl stopped in one trap.
type endlessSpace struct {
	urls       []site.ID
	example    site.ID
	bots       site.BotSet
	parameters []string // that multiply, if that is the cause
	isSeries   bool     // its one parameter has values without end
}

// stoppedAt returns the bots that a trap guard kept from a URL.
func (v *view) stoppedAt(id site.ID) site.BotSet {
	if v.Skipped(id) != site.Trapped {
		return site.BotSet{}
	}
	return v.readers(id).Without(v.Requested(id)).Without(v.Blocked(id))
}

// findTraps groups the stopped URLs: by the parameters that the crawler named, or else by their form and the pages that link to them.
func (v *view) findTraps() (traps []*endlessSpace) {
	byKey, keys := map[string]*endlessSpace{}, map[site.ID]string{}
	var stopped []site.ID
	for id := range v.IDs() {
		if !v.stoppedAt(id).IsEmpty() {
			stopped = append(stopped, id)
		}
	}
	recorded, parameters, inSeries := v.trapParameters(), map[site.ID][]string{}, map[site.ID]bool{}
	for _, id := range stopped {
		if names := parametersOf(v.URL(id), recorded); names != nil {
			parameters[id] = names
		} else if names := v.endlessParameter(v.URL(id)); names != nil {
			parameters[id], inSeries[id] = names, true
		} else {
			keys[id] = formOf(v.URL(id))
		}
	}
	joined := v.joinBySource(keys)
	for _, id := range stopped {
		key := cmp.Or(strings.Join(parameters[id], "&"), joined.root(keys[id]))
		trap := byKey[key]
		if trap == nil {
			trap = &endlessSpace{example: id, parameters: parameters[id], isSeries: inSeries[id]}
			byKey[key], traps = trap, append(traps, trap)
		}
		trap.urls, trap.bots = append(trap.urls, id), trap.bots.Or(v.stoppedAt(id))
		if url, best := v.URL(id), v.URL(trap.example); len(url) < len(best) || len(url) == len(best) && url < best {
			trap.example = id
		}
	}
	return traps
}

// endlessParameter returns the name of a URL's parameter that was found to have no end, or nil.
func (v *view) endlessParameter(url string) []string {
	for _, trap := range v.Traps() {
		if !trap.IsEndlessParameter() {
			continue
		}
		if _, found := weburl.FindParameter(url, trap.Parameters[0]); found {
			return trap.Parameters
		}
	}
	return nil
}

// trapParameters returns the parameters of each recorded filter or session id. Traps that share one are the same trap, as different bots met it.
func (v *view) trapParameters() (sets [][]string) {
	for _, trap := range v.Traps() {
		if trap.IsEndlessParameter() {
			continue
		}
		names := slices.Clone(trap.Parameters)
		var others [][]string
		for _, set := range sets {
			if slices.ContainsFunc(set, func(name string) bool { return slices.Contains(trap.Parameters, name) }) {
				names = append(names, set...)
			} else {
				others = append(others, set)
			}
		}
		slices.Sort(names)
		sets = append(others, slices.Compact(names))
	}
	slices.SortFunc(sets, slices.Compare)
	return sets
}

// parametersOf returns the set of parameters that a URL uses most, or nil if it uses none.
func parametersOf(url string, sets [][]string) (best []string) {
	_, session, _ := weburl.CutSessionID(url)
	most := 0
	for _, names := range sets {
		if slices.Equal(names, []string{session}) {
			return names
		}
		_, facets := weburl.Facets(url, names)
		if choices := weburl.Choices(facets, names); choices > most {
			best, most = names, choices
		}
	}
	return best
}

// firstAddress returns the first in alphabetical order of a trap's URLs, without its query.
func (v *view) firstAddress(trap *endlessSpace) string {
	first := slices.MinFunc(trap.urls, func(a, b site.ID) int { return strings.Compare(v.URL(a), v.URL(b)) })
	return weburl.WithoutQuery(v.URL(first))
}

// formOf is the same for URLs that differ only in their query, their numbers, or what follows a folder that repeats.
func formOf(url string) string {
	if _, name, found := weburl.CutSessionID(url); found {
		return weburl.Origin(url) + ";" + name
	}
	path := weburl.WithoutQuery(weburl.Shape(url))
	folders := strings.Split(path, "/")
	for i, name := range folders {
		if name != "" && name != "*" && slices.Contains(folders[i+1:], name) {
			return strings.Join(folders[:i+1], "/")
		}
	}
	return path
}

// joinedKeys is a union-find structure: it leads from a key towards the root of its group.
type joinedKeys map[string]string

func (j joinedKeys) root(key string) string {
	for j[key] != "" {
		key = j[key]
	}
	return key
}

// joinBySource joins the keys of URLs that one page links to, or pages with the same body.
func (v *view) joinBySource(keys map[site.ID]string) joinedKeys {
	joined, byBody := joinedKeys{}, map[uint32]string{}
	if len(keys) < 2 {
		return joined
	}
	for from := range v.IDs() {
		for answer := range v.Answers(from, v.All) {
			body := v.Response(answer).Checksum
			for link := range v.Links(answer).All() {
				if keys[link.To] == "" || body == 0 {
					continue
				}
				key := joined.root(keys[link.To])
				byBody[body] = joined.root(cmp.Or(byBody[body], key))
				if key != byBody[body] {
					joined[key] = byBody[body]
				}
			}
		}
	}
	return joined
}
