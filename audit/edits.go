package audit

import (
	"iter"
	"sync"

	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/internal/graph"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

// proveEdits proves the findings' edits, those of each file together, and makes each finding's Fix the edit's advice.
func (a *Audit) proveEdits() {
	byFile, seen := map[*robots.File][]*edit.Edit{}, map[*edit.Edit]bool{nil: true}
	for _, f := range a.Findings {
		if !seen[f.Edit] {
			seen[f.Edit] = true
			byFile[f.Edit.File] = append(byFile[f.Edit.File], f.Edit)
		}
	}
	for file, edits := range byFile {
		edit.Prove(file, a.view.siteOf(file), edits)
	}
	advice := map[*edit.Edit]lang.Text{}
	for _, f := range a.Findings {
		if f.Edit == nil {
			continue
		}
		if advice[f.Edit].IsZero() {
			advice[f.Edit] = f.Edit.Advice()
		}
		f.fix = advice[f.Edit]
	}
}

// siteOf returns what the run knows of the URLs that a file governs; nil for a file out of scope.
func (v *view) siteOf(file *robots.File) *edit.Site {
	for _, listed := range v.files {
		if listed.File == file {
			return listed.Site
		}
	}
	return nil
}

func (v *view) newFile(rules *graph.Rules, location string) RobotsFile {
	governs := func(id site.ID) bool {
		for _, version := range v.Rules(v.URL(id)) {
			if version.File == rules.File {
				return true
			}
		}
		return false
	}
	known := &edit.Site{Paths: v.knownPaths(governs), WhyNeeded: func(number int) lang.Text { return v.whyNeeded(site.ID(number)) }}
	if starts := v.Starts(); len(starts) > 0 && governs(starts[0]) {
		known.Start = append(known.Start, weburl.Path(v.URL(starts[0])))
	}
	for _, landing := range v.Landings() {
		if governs(landing.URL) {
			known.Start = append(known.Start, weburl.Path(v.URL(landing.URL)))
		}
	}
	return RobotsFile{rules.RobotsFile, rules.File, location, known}
}

func (v *view) knownPaths(wanted func(site.ID) bool) iter.Seq2[int, string] {
	isKnown := sync.OnceValue(func() []bool {
		known := make([]bool, v.Len())
		for id := range v.IDs() {
			known[id] = v.isListed(id) && wanted(id)
		}
		return known
	})
	return func(yield func(int, string) bool) {
		for number, known := range isKnown() {
			if known && !yield(number, weburl.Path(v.URL(site.ID(number)))) {
				return
			}
		}
	}
}

var (
	neededByIntent  = say("must-index names it", "must-index 要求收录它").With()
	neededBySitemap = say("a sitemap lists it", "站点地图列出了它").With()
	neededNoindex   = say("that would hide its noindex", "这会使爬虫看不到它的 noindex").With()
	neededByPage    = say("a page needs it to render", "有网页需要它才能正常显示").With()
	neededAsTarget  = say("a canonical or hreflang names it", "有规范网址或 hreflang 指向它").With()
	neededByName    = say("a rule for a shorter name catches it by accident", "它只是被一条针对更短名称的规则误伤").With()
)

// whyNeeded says why a block on a URL is a finding in itself. No edit may make such a block, or spread it.
func (v *view) whyNeeded(id site.ID) lang.Text {
	switch {
	case v.mustIndex.Match(v.URL(id)):
		return neededByIntent
	case !v.listed.Get(id).IsEmpty():
		return neededBySitemap
	case v.mustShowNoindex(id) && parametersOf(v.URL(id), v.trapParameters()) == nil: // an endless space is better blocked
		return neededNoindex
	case v.assets[id].Overlaps(v.displayed[id]):
		return neededByPage
	case v.isWorthOpening(id, v.blockedTargets[id]):
		return neededAsTarget
	}
	for _, verdict := range v.Verdicts(v.URL(id), v.reach.At(id).And(v.Blocked(id))) {
		if overreaches(verdict.Rule, weburl.Path(v.URL(id))) {
			return neededByName
		}
	}
	return lang.Text{}
}
