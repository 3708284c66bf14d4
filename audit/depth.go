package audit

import (
	"math"

	"botaudit/internal/graph"
	"botaudit/internal/packed"
	"botaudit/site"
)

// NoDepth is the depth of a URL to which no links lead from the start page.
const NoDepth = -1

// depths is the fewest links from the start page to each URL. A redirect does not count as one.
type depths struct {
	first     []uint16 // by URL, for the bots in firstBots
	firstBots site.BotsByURL
	later     map[site.ID][]laterDepth // for bots that have a longer way
}

type laterDepth struct {
	bots  site.BotSet
	depth uint16
}

func (d *depths) of(id site.ID, bot int) int {
	if d.firstBots.Get(id).Has(bot) {
		return int(d.first[id])
	}
	for _, later := range d.later[id] {
		if later.bots.Has(bot) {
			return int(later.depth)
		}
	}
	return NoDepth
}

func (d *depths) set(id site.ID, bots site.BotSet, depth uint16) {
	if d.firstBots.Get(id).IsEmpty() || d.first[id] == depth {
		d.first[id] = depth
		d.firstBots.Add(id, bots)
	} else {
		d.later[id] = append(d.later[id], laterDepth{bots, depth})
	}
}

// depthLevel is a queue of the URLs at one depth, each with the bots that got there. It is packed, since it may hold most of a site.
type depthLevel struct {
	urls packed.Queue[site.ID]
	bots site.BotsByURL
}

func (l *depthLevel) add(id site.ID, bots site.BotSet) {
	if !bots.IsEmpty() && l.bots.Get(id).IsEmpty() {
		l.urls.Push(id)
	}
	l.bots.Add(id, bots)
}

func (l *depthLevel) take() (site.ID, site.BotSet) {
	id := l.urls.Pop()
	bots := l.bots.Get(id)
	l.bots.Set(id, site.BotSet{})
	return id, bots
}

func (v *view) measureDepths() *depths {
	d := &depths{later: map[site.ID][]laterDepth{}}
	if v.Inspection || len(v.Starts()) == 0 {
		return d
	}
	d.first = make([]uint16, v.Len())
	reach, start := v.NewReach(), v.Starts()[0]
	var level, settled depthLevel
	level.add(start, reach.Add(start, v.All))
	for depth := uint16(0); level.urls.Len() > 0 && depth < math.MaxUint16; depth++ {
		// Redirects are followed first: their targets are at this depth, even if a page of this level links to them too.
		for level.urls.Len() > 0 {
			id, arrived := level.take()
			d.set(id, arrived, depth)
			settled.add(id, arrived)
			if !v.pointsElsewhere[id] {
				continue
			}
			for to, bots := range site.GroupBots(arrived.And(v.MayFetch(id)), func(bot int) site.ID { return v.redirect(id, bot) }) {
				if to != 0 {
					level.add(to, reach.Add(to, bots))
				}
			}
		}
		for settled.urls.Len() > 0 {
			id, arrived := settled.take()
			reach.Follow(id, arrived, func(step graph.Step) { level.add(step.Link.To, step.Bots) })
		}
	}
	return d
}

// Depth returns the fewest links that lead a bot from the start page to a URL, or NoDepth.
func (a *Audit) Depth(id site.ID, bot int) int {
	if a.depths == nil {
		a.depths = a.view.measureDepths()
	}
	return a.depths.of(id, bot)
}
