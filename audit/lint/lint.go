// Package lint finds the mistakes that show in a robots.txt alone: a parsed file in, problems out.
package lint

import (
	"cmp"
	"slices"
	"sync"

	"botaudit/audit/check"
	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/robots"
)

// Check is one kind of problem.
type Check struct {
	check.Description
	Cosmetic bool // as Problem.Cosmetic, for all of its problems

	run     func(*pass)
	anyBody bool // it also runs on a file that is HTML or UTF-16
}

// Problem is one mistake in a file.
type Problem struct {
	Check        *Check
	Line         *robots.Line // nil if the problem is with the whole file
	Severity     check.Severity
	Evidence     string
	Subject      string     // identifies the problem from run to run, even if its line moves
	Message, Fix lang.Text  // zero where the check's own Why and Fix apply
	Edit         *edit.Edit // the change that corrects it, if one can be worked out
	Cosmetic     bool       // it comes and goes with comments and line order, so a diff leaves it out
	Bots         []string   // as robots.Bot.Name gives them; empty if it holds whoever reads the file
}

// checks are in order of importance within each severity.
var checks = slices.Concat(fileChecks, groupChecks, lineChecks)

// Checks returns every check.
func Checks() []*Check { return slices.Clone(checks) }

// Run returns a file's problems of that severity or worse. Their edits are proved, and Fix gives the advice of each.
func Run(file File, least check.Severity) []Problem {
	problems := Find(file, least)
	var edits []*edit.Edit
	for _, problem := range problems {
		if problem.Edit != nil {
			edits = append(edits, problem.Edit)
		}
	}
	edit.Prove(file.Parsed, file.Site, edits)
	for i, problem := range problems {
		if problem.Edit != nil {
			problems[i].Fix = problem.Edit.Advice()
		}
	}
	return problems
}

// Find is Run without the proofs: no edit that it returns may be shown or applied before edit.Prove.
func Find(file File, least check.Severity) []Problem {
	p := newPass(file)
	for _, c := range checks {
		if c.Severity >= least {
			p.run(c)
		}
	}
	return slices.DeleteFunc(p.problems, func(p Problem) bool { return p.Severity < least })
}

// Run returns the problems that the check finds in a file. Their edits are not proved yet.
func (c *Check) Run(file File) []Problem {
	p := newPass(file)
	p.run(c)
	return p.problems
}

// pass holds the problems that have been found in one file, and what the checks share.
type pass struct {
	File
	check    *Check // the one that is running
	problems []Problem

	// These are worked out on first use.

	sections  func() sections
	wildcard  func() *WildcardRules
	hosts     func() map[string]bool
	agentsOf  func(*robots.Group) *edit.Agents
	blocksAny func(*robots.Group) bool
	isCovered func(groupAndName) bool
}

func newPass(file File) *pass {
	p := &pass{File: file, hosts: sync.OnceValue(file.ownHosts), agentsOf: memo(edit.AgentsOf)}
	p.sections = sync.OnceValue(func() sections { return readSections(file.Parsed) })
	p.wildcard = sync.OnceValue(func() *WildcardRules { return newWildcardRules(file, p.sections) })
	p.isCovered = memo(func(g groupAndName) bool { return g.isCoveredIn(file.Parsed) })
	p.blocksAny = memo(func(group *robots.Group) bool { return slices.ContainsFunc(group.Rules, restricts) })
	return p
}

// memo remembers what a function returns: a group can have thousands of lines, each of which asks the same about it.
func memo[K comparable, V any](compute func(K) V) func(K) V {
	values := map[K]V{}
	return func(key K) V {
		value, known := values[key]
		if !known {
			value = compute(key)
			values[key] = value
		}
		return value
	}
}

func (p *pass) run(c *Check) {
	if c.anyBody || p.IsText() {
		p.check = c
		c.run(p)
	}
}

func (p *pass) add(problem Problem) {
	problem.Severity = cmp.Or(problem.Severity, p.check.Severity)
	problem.Cosmetic = problem.Cosmetic || p.check.Cosmetic
	problem.Check = p.check
	if problem.Edit != nil && problem.Severity == check.Notice {
		problem.Edit.Optional = true
	}
	p.problems = append(p.problems, problem)
}

// addLine adds a problem about a line. Its subject is the line's text, unless it has one.
func (p *pass) addLine(line *robots.Line, problem Problem) {
	problem.Line = line
	problem.Subject = cmp.Or(problem.Subject, line.Text)
	p.add(problem)
}

// say declares a phrase in English and Chinese.
var say = lang.New
