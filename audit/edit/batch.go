package edit

import (
	"slices"

	"botaudit/robots"
)

// inBatches puts first, in batches of that size, the edits that may share a proof, and then each of the others alone.
//
// The proof of a batch shows only what its edits do together, and one could hide the fault of another.
// So an edit joins a batch only if its form shows that it can neither reach another bot nor block a start page.
func inBatches(file *robots.File, site *Site, edits []*Edit, size int) [][]*Edit {
	b := batcher{file: file, starts: append(site.starts(), AnyPage), hasDelay: map[*robots.Group]bool{}, covered: map[agentsAndGroup]bool{}}
	for _, line := range file.Lines {
		if line.Field == robots.CrawlDelay {
			b.hasDelay[line.Group] = true
		}
	}
	var shared, single []*Edit
	for _, e := range edits {
		if size > 1 && b.mayShare(e) {
			shared = append(shared, e)
		} else {
			single = append(single, e)
		}
	}
	return slices.AppendSeq(slices.Collect(slices.Chunk(shared, size)), slices.Chunk(single, 1))
}

type batcher struct {
	file     *robots.File
	starts   []string
	hasDelay map[*robots.Group]bool // nil stands for the lines above the first group
	covered  map[agentsAndGroup]bool
}

type agentsAndGroup struct {
	agents *Agents
	group  *robots.Group
}

func (b batcher) mayShare(e *Edit) bool {
	removed := 0
	for _, change := range e.Changes {
		if change.Op == Append {
			return false
		}
		line, written := b.file.Lines[change.Line-1], readByBots(robots.Parse(change.Text).Lines...)
		if change.Op == Replace && line.IsRule() && !slices.ContainsFunc(written, rule.isRule) {
			removed++
		}
		switch {
		case change.Op == Replace && slices.Equal(readByBots(line), written):
		case change.Op == Replace && slices.ContainsFunc(written, rule.isAgent):
			if !b.mayShareAgents(e.For, line, written) {
				return false
			}
		case line.Group == nil || !b.covers(e.For, line.Group),
			line.Field == robots.UserAgent && change.Op != After, // above it may be the end of another group
			slices.ContainsFunc(written, rule.isAgent),
			removed > 0 && removed >= len(line.Group.Rules), // the group would join the next
			slices.ContainsFunc(written, b.blocksStart) && e.For.hasSearchBot():
			return false
		}
	}
	return true
}

// mayShareAgents is mayShare for the User-agent lines that take the place of a line.
func (b batcher) mayShareAgents(meant *Agents, line *robots.Line, written []rule) bool {
	if meant.hasSearchBot() || !namesOnly(meant, line, written) {
		return false
	}
	// A new User-agent line splits its group, and could hand a Crawl-delay on to the next.
	return line.Field == robots.UserAgent || !b.hasDelay[line.Group] && (line.Group == nil || b.covers(meant, line.Group))
}

// namesOnly reports whether a line is replaced by User-agent lines alone, and neither it nor they name a bot outside the set.
func namesOnly(meant *Agents, line *robots.Line, written []rule) bool {
	namesOthers := slices.ContainsFunc(written, func(r rule) bool { return !r.isAgent() || !meant.addresses(r.value) })
	return !namesOthers && (line.Field != robots.UserAgent || meant.addresses(line.Value))
}

// covers is hasAll, worked out once: a group can have thousands of names, and as many edits.
func (b batcher) covers(agents *Agents, group *robots.Group) bool {
	key := agentsAndGroup{agents, group}
	covered, known := b.covered[key]
	if !known {
		covered = agents.hasAll(group)
		b.covered[key] = covered
	}
	return covered
}

func (b batcher) blocksStart(r rule) bool {
	return r.field == robots.Disallow && r.value != "" && slices.ContainsFunc(b.starts, robots.NewPattern(r.value).Match)
}

// readByBots returns those of the lines that bear on a bot's rules or its Crawl-delay.
func readByBots(lines ...*robots.Line) (read []rule) {
	for _, line := range lines {
		if r := (rule{line.Field, line.Value}); r.isAgent() || r.isRule() || r.field == robots.CrawlDelay {
			read = append(read, r)
		}
	}
	return read
}
