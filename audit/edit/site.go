package edit

import (
	"cmp"
	"iter"
	"slices"

	"botaudit/audit/lang"
	"botaudit/robots"
)

// AnyPage stands for the pages that no rule names. A policy that blocks it blocks the site as a whole.
const AnyPage = "/~0any0page~"

// CoversSite reports whether a rule's pattern is for the site as a whole, as "/" and "*" are.
func CoversSite(pattern string) bool {
	return pattern != "" && robots.NewPattern(pattern).Match(AnyPage)
}

// Site is what is known of the site that a file governs. A nil Site knows only that it starts at "/".
type Site struct {
	Start []string // the paths of start pages other than "/"
	// Paths yields a number and the escaped path of each known URL. It is read for each proof, so that a large site is not copied.
	Paths iter.Seq2[int, string]
	// WhyNeeded says why search bots must be able to fetch the URL with that number. It is zero if they need not.
	WhyNeeded func(number int) lang.Text
}

// orEmpty returns a site whose Paths can be read.
func (s *Site) orEmpty() *Site {
	readable := *cmp.Or(s, &Site{})
	if readable.Paths == nil {
		readable.Paths = slices.All([]string{})
	}
	return &readable
}

func (s *Site) size() (count int) {
	for range s.Paths {
		count++
	}
	return count
}

func (s *Site) starts() []string { return append([]string{"/"}, s.Start...) }

// Harmful returns the Disallow lines of a policy that block a start page or a URL that search bots need.
// Such a line is to be changed, not copied to other groups.
func (s *Site) Harmful(policy *robots.Policy) map[*robots.Line]bool {
	s = s.orEmpty()
	harmful := map[*robots.Line]bool{}
	mark := func(path string) {
		for _, line := range policy.Matches(path) {
			harmful[line] = line.Field == robots.Disallow
		}
	}
	for _, path := range s.starts() {
		if !policy.Check(path).Allowed {
			mark(path)
		}
	}
	for number, path := range s.Paths {
		if !policy.Check(path).Allowed && !s.WhyNeeded(number).IsZero() {
			mark(path)
		}
	}
	return harmful
}

// manyPatterns is the number above which judging every path is quicker than trying each pattern.
const manyPatterns = 8

// affectedBy yields known paths among which are all that the patterns match.
func (s *Site) affectedBy(patterns []robots.Pattern) iter.Seq2[int, string] {
	if len(patterns) > manyPatterns {
		return s.Paths
	}
	return func(yield func(int, string) bool) {
		for number, path := range s.Paths {
			matches := func(pattern robots.Pattern) bool { return pattern.Match(path) }
			if slices.ContainsFunc(patterns, matches) && !yield(number, path) {
				return
			}
		}
	}
}
