package edit

import (
	"cmp"
	"maps"
	"slices"

	"botaudit/audit/lang"
	"botaudit/robots"
)

// Each proof parses the whole file and reads the site's URLs, so the work is limited, in bytes and URLs.
const (
	// batchAbove is the most that a file's edits may cost one by one. Past it, those that can be are proved in batches.
	batchAbove = 1 << 20
	// regroupAbove is the most that those proofs may cost. Past it, the corrections of single lines are proved as one batch.
	regroupAbove = 4 << 20
	// maxWork is the cost past which the remaining edits are not offered.
	maxWork = 16 << 20
)

// Prove decides which of a file's edits are offered, and fills in their Effect or Refusal.
//
// Each is applied on top of those accepted before it, so the edits that are offered agree with each other.
// An edit is refused if it closes the start page, the site or a needed URL
// to a search bot, changes the rules of a bot that it is not for, or takes the file over the size limit.
// One that has a Refusal already keeps it.
func Prove(file *robots.File, site *Site, edits []*Edit) {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e *Edit) bool { return !e.Refusal.IsZero() })
	if len(edits) == 0 {
		return
	}
	slices.SortStableFunc(edits, func(a, b *Edit) int { return cmp.Compare(a.rank(), b.rank()) })
	site = site.orEmpty()
	p := prover{site: site, original: newVersion(file), replaced: map[int]string{}, formerNames: map[string][]string{}}
	p.current = p.original
	p.cost = len(Apply(file)) + site.size()
	for _, e := range edits {
		e.Refusal = notProved.With()
	}
	size := 1 + len(edits)*p.cost/batchAbove
	queue := inBatches(file, site, edits, size)
	if len(queue)*p.cost > regroupAbove && p.tryRegrouping(edits) {
		queue = inBatches(file, site, slices.DeleteFunc(edits, (*Edit).Offered), size)
	}
	// An edit that is accepted later may make a refused one safe.
	for accepted := -1; accepted < len(p.accepted); {
		accepted = len(p.accepted)
		queue = p.tryAll(queue)
	}
}

// rank puts the edits that need no decision first, and of those the corrections of single lines, from the top.
func (e *Edit) rank() int {
	switch {
	case e.Optional:
		return 2 * robots.MaxSize
	case e.correctsOneLine():
		return e.Changes[0].Line
	}
	return robots.MaxSize + 1
}

func (e *Edit) correctsOneLine() bool {
	return !e.Optional && len(e.Changes) == 1 && e.Changes[0].Op == Replace
}

type prover struct {
	site              *Site
	original, current version // current has the accepted edits
	accepted          []*Edit
	replaced          map[int]string      // the text that they give to each line
	formerNames       map[string][]string // the names in the User-agent lines that they corrected, by the new name
	cost, spent       int
}

// tryRegrouping accepts the corrections of single lines together or, if that is unsafe, those that concern no search bot.
func (p *prover) tryRegrouping(edits []*Edit) bool {
	for _, withSearchBots := range []bool{true, false} {
		batch := regrouping(p.original.File, edits, withSearchBots)
		if len(batch) > 1 && p.try(batch).IsZero() {
			for _, e := range batch {
				e.Dependent = true
			}
			return true
		}
	}
	return false
}

// tryAll tries each batch, and then the halves of those that fail. It returns the single edits that were refused.
func (p *prover) tryAll(queue [][]*Edit) (refused [][]*Edit) {
	for ; len(queue) > 0 && p.spent <= maxWork; queue = queue[1:] {
		batch := queue[0]
		switch refusal := p.try(batch); {
		case refusal.IsZero():
		case len(batch) > 1:
			queue = append(queue, batch[:len(batch)/2], batch[len(batch)/2:])
		default:
			batch[0].Refusal, refused = refusal, append(refused, batch)
		}
	}
	return refused
}

// try accepts a batch, or says why not.
func (p *prover) try(batch []*Edit) (refusal lang.Text) {
	replaced, conflict := p.replacements(batch)
	if conflict != 0 {
		return CorrectFirst(conflict)
	}
	meant := namesFor(batch)
	together := p.apply(slices.Concat(p.accepted, batch))
	effect, refusal := p.judge(p.current, together, func(name string) bool {
		return meant[name] || slices.ContainsFunc(p.formerNames[name], func(former string) bool { return meant[former] })
	})
	if !refusal.IsZero() {
		return refusal
	}
	var dependent bool
	if len(p.accepted) > 0 {
		// A person may make this edit and no other.
		alone, unsafe := p.judge(p.original, p.apply(batch), func(name string) bool { return meant[name] })
		dependent = !unsafe.IsZero()
		if !dependent && len(alone.Flips) > 0 {
			effect = alone
		}
	}
	for _, e := range batch {
		e.Effect, e.Refusal, e.Dependent, e.batchSize = effect, lang.Text{}, dependent, len(batch)
	}
	p.current, p.accepted = together, append(p.accepted, batch...)
	maps.Copy(p.replaced, replaced)
	for number, text := range replaced {
		p.noteRename(p.original.Lines[number-1], text)
	}
	return lang.Text{}
}

// replacements returns the text that a batch gives to each line, or a line that two edits would write differently.
func (p *prover) replacements(batch []*Edit) (replaced map[int]string, conflict int) {
	replaced = map[int]string{}
	for _, e := range batch {
		for _, change := range e.Changes {
			if change.Op != Replace {
				continue
			}
			for _, others := range []map[int]string{p.replaced, replaced} {
				if text, taken := others[change.Line]; taken && text != change.Text {
					return nil, change.Line
				}
			}
			replaced[change.Line] = change.Text
		}
	}
	return replaced, 0
}

// noteRename lets an edit that is for a misspelt name be for the corrected one too.
func (p *prover) noteRename(line *robots.Line, text string) {
	if line.Field != robots.UserAgent {
		return
	}
	former := robots.AgentNames(line.Value)
	for _, group := range robots.Parse(text).Groups {
		for name := range AgentsOf(group).names {
			p.formerNames[name] = append(p.formerNames[name], former[len(former)-1])
		}
	}
}

// namesFor returns the names of the groups whose rules a batch may change.
func namesFor(batch []*Edit) map[string]bool {
	names, seen := map[string]bool{}, map[*Agents]bool{nil: true}
	for _, e := range batch {
		e.For.addTo(names, seen)
	}
	return names
}

func (p *prover) apply(edits []*Edit) version {
	text := Apply(p.original.File, edits...)
	p.spent += max(p.cost, len(text))
	return newVersion(robots.Parse(text))
}

func (p *prover) judge(before, after version, isMeant func(name string) bool) (effect *Effect, refusal lang.Text) {
	if after.Truncated {
		return nil, tooLarge.With()
	}
	effect = compare(before, after, p.site)
	if effect.Harmful() {
		return nil, effect.harm
	}
	var others []string
	for _, bot := range effect.Changed {
		if !isMeant(bot.groupBefore) && !isMeant(bot.groupAfter) {
			others = append(others, bot.Name)
		}
	}
	if others != nil {
		return nil, hitsOthers.With(botList(others))
	}
	return effect, lang.Text{}
}
