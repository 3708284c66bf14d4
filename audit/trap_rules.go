package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"botaudit/audit/edit"
	"botaudit/audit/lint"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

var unlessWanted = say("Unless these pages should be in search results, block them.\n%s", "如果这些网页无需出现在搜索结果中，请屏蔽它们。\n%s")

// blockEdit returns the edit that adds rules for the bots that went into a trap.
func (v *view) blockEdit(trap *endlessSpace, rules []string) *edit.Edit {
	var all *edit.Edit
	done := map[string]bool{}
	for _, policy := range v.Policies(v.URL(trap.example)) {
		file, name := policy.From.File, cmp.Or(policy.Name, robots.Wildcard)
		if !policy.Bots.Overlaps(trap.bots) || done[name] || all != nil && all.File != file {
			continue
		}
		done[name] = true
		// The owner cannot edit the groups that Cloudflare puts first.
		_, managed := lint.CloudflareLines(file)
		own := slices.DeleteFunc(slices.Clone(file.Named(name).Groups), func(g *robots.Group) bool { return g.Agents[0].Number < managed })
		e := edit.AddRules(file, own, []string{name}, rules...)
		if all != nil {
			e.Changes, e.For, e.Action = append(all.Changes, e.Changes...), edit.Union(all.For, e.For), twoLines.With(all.Action, e.Action)
		}
		all = e
	}
	if all != nil {
		all.Action, all.Optional = unlessWanted.With(all.Action), true
	}
	return all
}

// closingRules returns Disallow rules for a filter's URLs. None of them matches a page that should stay open.
func (v *view) closingRules(trap *endlessSpace) []string {
	open, prefix := v.pathsToKeepOpen(trap.parameters), v.filterPrefix(trap)
	rules, harmful := map[string]bool{}, map[string]bool{}
	// choose takes the first of the candidates that blocks no such page.
	choose := func(candidates ...string) bool {
		for _, text := range candidates {
			if _, known := harmful[text]; !known {
				harmful[text] = slices.ContainsFunc(open, robots.NewPattern(text).Match)
			}
			if !harmful[text] {
				rules["Disallow: "+text] = true
				return true
			}
		}
		return false
	}
	// A rule for each filter closes it altogether. Where that would block too much, its combinations are closed.
	var kept []string
	for _, name := range trap.parameters {
		if !choose(prefix + "*" + weburl.Mark(name)) {
			kept = append(kept, name)
		}
	}
	for _, id := range trap.urls {
		_, facets := weburl.Facets(v.URL(id), trap.parameters)
		if weburl.Choices(facets, kept) < weburl.Choices(facets, trap.parameters) {
			continue // one of the rules above matches it
		}
		facets = slices.DeleteFunc(facets, func(f weburl.Facet) bool { return !slices.Contains(kept, f.Name) })
		choose(combinationRules(prefix, weburl.Path(v.URL(id)), facets)...)
	}
	return slices.Sorted(maps.Keys(rules))
}

// parameterRules returns Disallow rules for the URLs with an endless parameter, or nil if a sitemap lists one of those.
func (v *view) parameterRules(trap *endlessSpace) (rules []string) {
	prefix, mark := v.filterPrefix(trap), weburl.Mark(trap.parameters[0])
	for _, rule := range []string{prefix + mark, prefix + "*&" + mark} {
		pattern := robots.NewPattern(rule)
		matches := func(id site.ID) bool { return pattern.Match(weburl.Path(v.URL(id))) }
		if !slices.ContainsFunc(trap.urls, matches) {
			continue
		}
		for id := range v.IDs() {
			if !v.listed.Get(id).IsEmpty() && matches(id) {
				return nil
			}
		}
		rules = append(rules, "Disallow: "+rule)
	}
	return rules
}

// combinationRules returns patterns that match a path for combining facets, the widest first.
func combinationRules(prefix, path string, facets []weburl.Facet) (rules []string) {
	if len(facets) == 0 {
		return nil
	}
	first := prefix + "*" + weburl.Mark(facets[0].Name) + "*"
	next := weburl.Mark(facets[min(1, len(facets)-1)].Name)
	if !weburl.InPath(facets[0].Name) {
		next = "&" + next
	}
	rules = []string{prefix + "*" + next, first + next, first + ",", first + "%2C", first + "|", first + "%7C", first + "+"}
	return slices.DeleteFunc(rules, func(rule string) bool { return !robots.NewPattern(rule).Match(path) })
}

// filterPrefix returns the start of a pattern for all of a filter's URLs, up to their first facet.
func (v *view) filterPrefix(trap *endlessSpace) string {
	inPath := slices.ContainsFunc(trap.parameters, weburl.InPath)
	baseOf := func(id site.ID) string {
		path := weburl.WithoutQuery(weburl.Path(v.URL(id)))
		for _, name := range trap.parameters {
			if weburl.InPath(name) {
				path, _, _ = strings.Cut(path, name)
			}
		}
		return path
	}
	prefix, wildcard := baseOf(trap.example), ""
	for _, id := range trap.urls {
		base := baseOf(id)
		if base != prefix {
			wildcard = "*"
		}
		for !strings.HasPrefix(base, prefix) {
			prefix = prefix[:strings.LastIndexByte(strings.TrimSuffix(prefix, "/"), '/')+1] // the folder above
		}
	}
	if inPath {
		return prefix
	}
	return cmp.Or(prefix, "/") + wildcard + "?"
}

// pathsToKeepOpen returns the pages that use none of a filter's facets, those that a sitemap lists,
// and those with one facet that the start page or a page on another path links to.
func (v *view) pathsToKeepOpen(names []string) (paths []string) {
	entrances := map[site.ID]bool{}
	for from := range v.IDs() {
		base, facets := weburl.Facets(v.URL(from), names)
		if weburl.Choices(facets, names) > 0 {
			continue
		}
		isStart := !v.LandedOn(from).IsEmpty()
		for answer := range v.Answers(from, v.All) {
			for link := range v.Links(answer).All() {
				if !entrances[link.To] {
					linkBase, _ := weburl.Facets(v.URL(link.To), names)
					entrances[link.To] = isStart || linkBase != base
				}
			}
		}
	}
	for id := range v.IDs() {
		_, facets := weburl.Facets(v.URL(id), names)
		choices := weburl.Choices(facets, names)
		if choices == 0 || choices == 1 && entrances[id] || !v.listed.Get(id).IsEmpty() {
			paths = append(paths, weburl.Path(v.URL(id)))
		}
	}
	return paths
}
