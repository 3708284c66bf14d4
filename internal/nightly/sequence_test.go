package nightly

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"botaudit/internal/sitetest"
)

// A modelled site has sections. The home page links to each section's hub, the hub to a post, and the post may link to a missing page.
type section struct {
	post   string // its outcome, in the words of an alert
	broken bool
	fault  fault

	// What the alerts have said so far.
	toldPost                          string
	toldBroken, toldFailing, toldShut bool
}

type fault int

const (
	noFault fault = iota
	postRefused
	postFails
	postNofollow
	hubRefused
	hubFails
	hubMissing
	hubNofollow
	faults
)

var postOutcomes = []string{"indexable", "noindex", "canonicalized", "redirected"}

func (s *section) hasLink() bool { return s.broken && s.post != "redirected" }

func (s *section) routes(n int) sitetest.Routes {
	hubPath, postPath := fmt.Sprint("/hub", n), fmt.Sprint("/post", n)
	var head, body string
	if s.broken {
		body = sitetest.Links(fmt.Sprint("/gone", n))
	}
	if s.fault == postNofollow {
		head = sitetest.Meta("nofollow")
	}
	routes := sitetest.Routes{
		hubPath: sitetest.Page("", sitetest.Links(postPath)),
		postPath: map[string]http.Handler{
			"indexable":     sitetest.Page(head, body),
			"noindex":       sitetest.Page(head+sitetest.Meta("noindex"), body),
			"canonicalized": sitetest.Page(head+fmt.Sprintf(`<link rel="canonical" href="/filler%d">`, n), body),
			"redirected":    sitetest.Redirect(fmt.Sprint("/filler", n)),
		}[s.post],
	}
	switch s.fault {
	case postRefused:
		routes[postPath] = sitetest.Status(http.StatusForbidden)
	case postFails:
		routes[postPath] = sitetest.Status(http.StatusNotImplemented)
	case hubRefused:
		routes[hubPath] = sitetest.Status(http.StatusForbidden)
	case hubFails:
		routes[hubPath] = sitetest.Status(http.StatusNotImplemented)
	case hubMissing:
		routes[hubPath] = sitetest.Status(http.StatusNotFound)
	case hubNofollow:
		routes[hubPath] = sitetest.Page(sitetest.Meta("nofollow"), sitetest.Links(postPath))
	}
	return routes
}

// expect returns what a night that audits the site must say of a section's post and its link, and notes that it has been said.
func (s *section) expect(n int) (lines []string) {
	post, gone := fmt.Sprint(" /post", n), fmt.Sprint(" /gone", n)
	tell := func(told *bool, holds bool, finding string) {
		if *told != holds {
			lines = append(lines, map[bool]string{true: "new ", false: "fixed "}[holds]+finding)
		}
		*told = holds
	}
	switch s.fault {
	case noFault, postNofollow:
		if s.post != s.toldPost && (s.post == "indexable" || s.toldPost == "indexable" || s.post == "noindex") {
			lines = append(lines, s.toldPost+" to "+s.post+post)
		} else if s.toldFailing && s.post == "indexable" {
			lines = append(lines, "failing to indexable"+post)
		}
		s.toldPost = s.post
		tell(&s.toldFailing, false, "broken-link"+post)
		tell(&s.toldShut, false, "auditor-refused"+post)
		if !s.hasLink() || s.fault == noFault {
			tell(&s.toldBroken, s.hasLink(), "broken-link"+gone)
		}
	case postRefused:
		tell(&s.toldShut, true, "auditor-refused"+post)
	case postFails:
		if !s.toldFailing && s.toldPost == "indexable" {
			lines = append(lines, "indexable to failing"+post)
		}
		tell(&s.toldFailing, true, "broken-link"+post)
	}
	return lines
}

// change moves a section on by a night. A post behind a faulty hub is left as it was last seen, since
// the crawl may or may not come back to it unlinked, and the model would have to know which.
func (s *section) change(random *rand.Rand, siteWasDown bool) {
	wasHidden := s.fault >= hubRefused
	if random.IntN(3) == 0 && (!wasHidden || !siteWasDown) {
		s.fault = noFault
	}
	isSettled := s.toldPost == s.post && !s.toldFailing && !s.toldShut && s.toldBroken == s.hasLink()
	next := fault(random.IntN(3 * int(faults)))
	if next < hubRefused && !wasHidden || next < faults && isSettled {
		s.fault = next
	}
	if s.fault >= hubRefused {
		return
	}
	if random.IntN(4) == 0 {
		s.post = postOutcomes[random.IntN(len(postOutcomes))]
	}
	if random.IntN(5) == 0 {
		s.broken = !s.broken
	}
}

func TestEachChangeIsAnnouncedOnceAndNothingElseIs(t *testing.T) {
	t.Parallel()
	const sectionCount, fillers, nightCount = 4, 40, 80
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			sections, routes := make([]section, sectionCount), sitetest.Routes{}
			var menu []string
			for i := range fillers {
				menu = append(menu, fmt.Sprint("/filler", i))
				routes[menu[i]] = sitetest.Page("", "")
			}
			for i := range sections {
				sections[i] = section{post: "indexable", toldPost: "indexable", broken: i%2 == 0, toldBroken: i%2 == 0}
				menu = append(menu, fmt.Sprint("/hub", i))
				maps.Copy(routes, sections[i].routes(i))
			}
			home := sitetest.Page("", sitetest.Links(menu...))
			routes["/"] = home
			n := newNights(t, routes, "keep = 1")
			n.next()

			wasDown := false
			for night := range nightCount {
				isDown := random.IntN(6) == 0
				var want []string
				for i := range sections {
					sections[i].change(random, wasDown)
					n.Change(sections[i].routes(i))
					if !isDown {
						want = append(want, sections[i].expect(i)...)
					}
				}
				n.Change(sitetest.Routes{"/": home})
				switch {
				case isDown:
					n.Change(sitetest.Routes{"/": sitetest.Status(http.StatusNotImplemented)})
					if !wasDown {
						want = append(want, "unauditable")
					}
				case wasDown:
					want = append(want, "recovered")
				}
				wasDown = isDown
				// The hubs' own faults are real changes too, but of the kinds that the posts already cover.
				got := slices.DeleteFunc(n.next(), func(line string) bool {
					return strings.Contains(line, " /hub") || strings.Contains(line, "noindex-with-canonical")
				})
				if !assert.ElementsMatch(t, want, got, "night %d: %+v", night, sections) {
					return
				}
			}
		})
	}
}
