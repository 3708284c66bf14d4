package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"botaudit/audit/edit"
	"botaudit/audit/lint"
	"botaudit/robots"
)

// edits returns the one edit that makes a file meet the policy, or none if it does already.
func (p policy) edits(file *robots.File) ([]*edit.Edit, error) {
	unmet := slices.DeleteFunc(slices.Clone(p), func(c choice) bool { return c.isMet(file) })
	if len(unmet) == 0 {
		return nil, nil
	}
	w := policyWriter{file: file, unmet: unmet, done: map[*robots.Group]bool{}}
	for _, c := range unmet {
		w.write(c)
	}
	for _, bot := range w.followers(p) {
		w.addGroup(bot.Token, linesOf(file, file.For(bot), nil), "Disallow:")
	}
	for _, group := range w.newGroups {
		w.changes = append(w.changes, edit.NewGroup(file, group.agents, group.lines)...)
	}
	e := &edit.Edit{File: file, Changes: w.changes}
	return []*edit.Edit{e}, p.verify(file, robots.Parse(edit.Apply(file, e)))
}

// verify is the proof of a policy's edit: the chosen bots are treated as asked, and no other is touched.
func (p policy) verify(before, after *robots.File) error {
	if after.Truncated {
		return errors.New("with those groups it would be over 500 KiB, and bots ignore the rest; shorten it first")
	}
	if other := p.otherBot(edit.Compare(before, after, nil)); other != "" {
		return fmt.Errorf("that policy cannot be written without changing the rules for %q; give that bot a User-agent line and a group of its own first", other)
	}
	for _, c := range p {
		if !c.isMet(after) {
			return fmt.Errorf("that policy cannot be written for %s; give it a User-agent line and a group of its own first", c.Name())
		}
	}
	return nil
}

type policyWriter struct {
	file      *robots.File
	unmet     policy
	done      map[*robots.Group]bool
	changes   []edit.Change
	newGroups []*newGroup
}

type newGroup struct{ agents, lines []string }

// write edits a bot's group in place if only bots that get the same treatment share it. Otherwise it moves the bot to a new one.
func (w *policyWriter) write(c choice) {
	own := w.file.Named(c.Name())
	if w.canEditInPlace(c, own) {
		w.editInPlace(c, own)
		return
	}
	for _, group := range own.Groups {
		w.leave(group)
	}
	if c.block {
		w.addGroup(c.Token, nil, "Disallow: /")
		return
	}
	w.addGroup(c.Token, withoutRepeats(linesOf(w.file, w.file.For(c.Bot), shutsOut), w.wildcardLines()), "Allow: /")
}

func (w *policyWriter) canEditInPlace(c choice, own *robots.Policy) bool {
	for _, group := range own.Groups {
		for _, agent := range group.Agents {
			at := w.unmet.find(lint.AgentName(agent))
			if at < 0 || w.unmet[at].block != c.block || !slices.Equal(w.file.Named(lint.AgentName(agent)).Groups, own.Groups) {
				return false
			}
		}
	}
	return len(own.Groups) > 0
}

// editInPlace takes out the rules that stand against the choice, and writes those that it needs where the first of them was.
func (w *policyWriter) editInPlace(c choice, own *robots.Policy) {
	if w.done[own.Groups[0]] {
		return
	}
	w.done[own.Groups[0]] = true
	unwanted, add, soleRule := isException, []string{"Disallow: /"}, "Disallow: /"
	if !c.block {
		has := linesOf(w.file, own, nil)
		unwanted, add, soleRule = shutsOut, withoutRepeats(has, w.wildcardLines())[len(has):], "Allow: /"
	} else if slices.ContainsFunc(own.Rules(), blocksAll) {
		add = nil
	}
	for _, group := range own.Groups {
		var removed []*robots.Line
		for _, rule := range group.Rules {
			if unwanted(rule) || c.block && rule.Value == "" {
				removed = append(removed, rule)
			}
		}
		// A group must keep a rule, or it would be read as one with the next.
		if len(removed) == len(group.Rules) && !slices.ContainsFunc(add, isRuleText) {
			add = append(add, soleRule)
		}
		for _, rule := range removed {
			w.changes = append(w.changes, edit.Rewrite(rule, strings.Join(add, "\n")))
			add = nil
		}
		if len(add) > 0 {
			w.changes = append(w.changes, edit.Change{Op: edit.After, Line: group.Agents[len(group.Agents)-1].Number, Text: strings.Join(add, "\n")})
			add = nil
		}
	}
}

// leave takes out of a group the bots that move to a new one. If that leaves it without bots, its rules go too.
func (w *policyWriter) leave(group *robots.Group) {
	stays := false
	for _, agent := range group.Agents {
		if slices.ContainsFunc(robots.AgentNames(agent.Value), func(name string) bool { return w.unmet.find(name) >= 0 }) {
			w.changes = append(w.changes, edit.Rewrite(agent, ""))
		} else {
			stays = true
		}
	}
	if stays {
		return
	}
	for _, line := range w.file.Lines[group.Agents[0].Number:] {
		if line.Group == group && belongsToGroup(line) {
			w.changes = append(w.changes, edit.Rewrite(line, ""))
		}
	}
}

// followers returns the bots that must keep their rules, but would fall back to a group that changes, as Applebot does to Googlebot's.
func (w *policyWriter) followers(chosen policy) (bots []robots.Bot) {
	for _, bot := range robots.Bots() {
		if bot.Variant != "" || w.unmet.find(bot.Name()) >= 0 {
			continue
		}
		for _, name := range bot.Chain() {
			if at := w.unmet.find(name); at >= 0 {
				// A bot that is itself to be blocked may fall back to a group that blocks.
				if own := chosen.find(bot.Name()); own < 0 || !chosen[own].block || !w.unmet[at].block {
					bots = append(bots, bot)
				}
				break
			}
			if strings.EqualFold(name, w.file.For(bot).Name) {
				break
			}
		}
	}
	return bots
}

// addGroup gives a bot these lines, in one group with every other bot that gets the same. If none of them is a rule, it adds soleRule.
func (w *policyWriter) addGroup(token string, lines []string, soleRule string) {
	if !slices.ContainsFunc(lines, isRuleText) {
		lines = append(lines, soleRule)
	}
	for _, group := range w.newGroups {
		if slices.Equal(group.lines, lines) {
			group.agents = append(group.agents, token)
			return
		}
	}
	w.newGroups = append(w.newGroups, &newGroup{[]string{token}, lines})
}

// wildcardLines returns what the * group asks of the bots that it lets in.
func (w *policyWriter) wildcardLines() []string {
	return linesOf(w.file, w.file.Named(robots.Wildcard), shutsOut)
}

// belongsToGroup reports whether a line holds for its group's bots only.
func belongsToGroup(line *robots.Line) bool {
	return line.IsRule() || line.Field == robots.CrawlDelay ||
		slices.Contains([]string{"content-signal", "content-usage", "request-rate"}, strings.ToLower(line.Name))
}

// linesOf returns the text of a policy's lines, without repeats, empty rules and those that leaveOut picks, if it is given.
func linesOf(file *robots.File, policy *robots.Policy, leaveOut func(*robots.Line) bool) (texts []string) {
	for _, group := range policy.Groups {
		for _, line := range file.Lines[group.Agents[0].Number:] {
			if line.Group != group {
				break
			}
			if belongsToGroup(line) && line.Value != "" && (leaveOut == nil || !leaveOut(line)) {
				texts = append(texts, standardText(line))
			}
		}
	}
	return withoutRepeats(texts)
}

func standardText(line *robots.Line) string {
	switch line.Field {
	case robots.Allow:
		return "Allow: " + line.Value
	case robots.Disallow:
		return "Disallow: " + line.Value
	}
	return line.Text
}

func isRuleText(text string) bool {
	return strings.HasPrefix(text, "Allow:") || strings.HasPrefix(text, "Disallow:")
}

func withoutRepeats(lists ...[]string) (texts []string) {
	seen := map[string]bool{}
	for _, text := range slices.Concat(lists...) {
		if !seen[text] {
			seen[text] = true
			texts = append(texts, text)
		}
	}
	return texts
}
