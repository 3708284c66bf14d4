package crawler

import (
	"context"
	"slices"
	"strings"

	"botaudit/internal/weburl"
	"botaudit/site"
)

// maxSessionProofs is on how many paths a parameter must hold a session id before it is taken for one on all.
const maxSessionProofs = 3

// sessionGuard lets each page through under one session id. A crawl has no cookies, so such a site hands out new ids without end.
type sessionGuard struct {
	met       map[string]metPage    // by the URL without its id
	isSession map[sessionPlace]bool // for those that were tested
	proofs    map[string]int        // by the parameter's name
}

type metPage struct {
	first site.ID
	bots  site.BotSet
}

// sessionPlace is a parameter on one path. The same name may number stories on another.
type sessionPlace struct{ path, name string }

func sessionPlaceOf(bare, name string) sessionPlace {
	return sessionPlace{weburl.WithoutQuery(bare), name}
}

func newSessionGuard() sessionGuard {
	return sessionGuard{map[string]metPage{}, map[sessionPlace]bool{}, map[string]int{}}
}

// verdict says whether a parameter holds a session id, if that is known.
func (g *sessionGuard) verdict(place sessionPlace) (isSession, known bool) {
	isSession, known = g.isSession[place]
	byName := slices.Contains([]string{"phpsessid", "jsessionid", "oscsid", "zenid"}, strings.ToLower(place.name))
	if !known && (byName || g.proofs[place.name] >= maxSessionProofs) {
		return true, true
	}
	return isSession, known
}

// sessionTest is two URLs that differ only in what may be a session id, and the page that linked to the second.
type sessionTest struct {
	place                       sessionPlace
	bots                        site.BotSet
	bare, first, second, source string
}

func (f *frontier) sessionTests(suspects []suspect) (tests []sessionTest) {
	g, planned := &f.traps.sessions, map[sessionPlace]bool{}
	for _, s := range suspects {
		bare, name, found := weburl.CutSessionID(f.URL(s.id))
		if !found {
			continue
		}
		met, place := g.met[bare], sessionPlaceOf(bare, name)
		if met.first == 0 {
			g.met[bare] = metPage{first: s.id}
		} else if _, known := g.verdict(place); !known && met.first != s.id && !planned[place] {
			planned[place] = true
			tests = append(tests, sessionTest{place, s.bots, bare, f.URL(met.first), f.URL(s.id), f.URL(s.source)})
		}
	}
	return tests
}

func (c *crawler) testSession(ctx context.Context, test sessionTest) {
	var known bool
	c.shared.with(func(f *frontier) { _, known = f.traps.sessions.verdict(test.place) })
	if known {
		return
	}
	isSession := c.showsSession(ctx, test)
	c.shared.with(func(f *frontier) {
		f.traps.sessions.isSession[test.place] = isSession
		if isSession {
			f.traps.sessions.proofs[test.place.name]++
		}
	})
}

// showsSession looks for either sign: the linking page gives a new id when it is asked again, or two ids have the same text.
func (c *crawler) showsSession(ctx context.Context, test sessionTest) bool {
	source := c.peekAs(ctx, test.source, test.bots)
	linksToPage := slices.ContainsFunc(source.links, func(link string) bool {
		bare, _, found := weburl.CutSessionID(link)
		return found && bare == test.bare
	})
	if linksToPage && !slices.Contains(source.links, test.second) {
		return true
	}
	first := c.peekAs(ctx, test.first, test.bots)
	if first.Fingerprint == 0 {
		return false
	}
	second := c.peekAs(ctx, test.second, test.bots)
	return first.Fingerprint == second.Fingerprint
}

// withoutRepeatedSession takes from a task the bots that have had its page under another session id.
func (f *frontier) withoutRepeatedSession(t task) task {
	bare, name, found := weburl.CutSessionID(f.URL(t.id))
	if !found {
		return t
	}
	g := &f.traps.sessions
	met := g.met[bare]
	g.met[bare] = metPage{met.first, met.bots.Or(t.bots)}
	if isSession, _ := g.verdict(sessionPlaceOf(bare, name)); isSession && t.bots.Overlaps(met.bots) {
		f.stopForParameters(t.id, []string{name})
		t.bots = t.bots.Without(met.bots)
	}
	return t
}
