package graph

import (
	"cmp"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"botaudit/internal/packed"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// likeness is equal for answers that a visitor would take for the same: a page's template, or a redirect's target.
// It is zero for any other answer.
type likeness uint64

const (
	redirectBit   likeness = 1 << 63
	permanentBit  likeness = 1 << 62
	loginLikeness          = redirectBit // a redirect to any login page
	shellLikeness likeness = 1 << 32     // any app shell that was not rendered
)

func (l likeness) hash() uint32 { return uint32(l ^ l>>32) }

// Lookalikes is answers that have one likeness. It keeps only their URLs, since a catalogue's pages may all be alike.
type Lookalikes struct {
	First, Last Answer // in alphabetical order of their URLs
	Size        int
	bots        site.BotSet
	urls        packed.Ascending[site.ID]
	likeness    likeness
	appearance  site.Appearance
}

func (l *Lookalikes) isLogin() bool {
	return l.likeness == loginLikeness || l.appearance == site.AsksForPassword
}

// saysClosed reports whether even one such answer shows a visitor nothing of the site.
func (l *Lookalikes) saysClosed() bool {
	return l.isLogin() || l.likeness == shellLikeness || l.appearance == site.Empty || l.appearance == site.SaysUnavailable
}

// Survey is a crawl's answers, sorted by what they look like. A run without spot checks has an empty one.
type Survey struct {
	*Access
	// Groups is the answers that several URLs got, that the start page or a spot check got, or that say
	// that the site is closed. The largest is first.
	Groups []*Lookalikes

	checks    site.SpotChecks
	madeUp    likeness
	newcomers []likeness // what the closing checks got in place of something else
	// missingPage is madeUp, unless the pages that read like it each have links of their own.
	missingPage likeness
	groups      map[likeness]*Lookalikes
	pages       map[site.BotSet]int // with content, each group counted once
}

// Survey looks through the answers so far.
func (a *Access) Survey() *Survey {
	s := &Survey{Access: a, groups: map[likeness]*Lookalikes{}, pages: map[site.BotSet]int{}}
	if a.crawl.SpotChecks == nil {
		return s
	}
	s.checks = *a.crawl.SpotChecks
	s.madeUp = s.likenessOfCheck(s.checks.Opening)
	for i := range s.checks.Closing {
		if check := &s.checks.Closing[i]; s.Changed(check) {
			s.newcomers = append(s.newcomers, s.likenessOfCheck(check))
		}
	}
	wanted := s.repeated()
	for i := range s.checks.Closing {
		wanted[s.likenessOfCheck(&s.checks.Closing[i]).hash()] = true
	}
	for key, answer := range s.likenesses() {
		group := Lookalikes{likeness: key, appearance: answer.Appearance}
		switch {
		case s.isOwnRedirect(answer, key, wanted):
		case wanted[key.hash()] || group.saysClosed() || s.isStart(answer.Fetch.URL, answer.Bots.First()):
			if s.groups[key] == nil {
				s.groups[key] = new(group)
			}
			s.add(s.groups[key], answer)
		case answer.HasContent():
			s.pages[answer.Bots]++
		}
	}
	for _, group := range s.groups {
		if group.likeness&redirectBit == 0 {
			s.pages[group.bots]++
		}
	}
	if group := s.groups[s.madeUp]; group == nil || !s.haveOwnLinks(s.Members(group, s.All)) {
		s.missingPage = s.madeUp
	}
	s.Groups = slices.SortedFunc(maps.Values(s.groups), func(x, y *Lookalikes) int {
		return cmp.Or(cmp.Compare(y.Size, x.Size), cmp.Compare(x.likeness, y.likeness))
	})
	return s
}

func (s *Survey) add(group *Lookalikes, answer Answer) {
	id := answer.Fetch.URL
	if group.Size == 0 || s.URL(id) < s.URL(group.First.Fetch.URL) {
		group.First = answer
	}
	if group.Size == 0 || s.URL(id) > s.URL(group.Last.Fetch.URL) {
		group.Last = answer
	}
	group.urls.Add(id)
	group.Size, group.bots = group.Size+1, group.bots.Or(answer.Bots)
}

// Members yields the answers of a group that some of the bots got.
func (s *Survey) Members(group *Lookalikes, bots site.BotSet) iter.Seq[Answer] {
	return func(yield func(Answer) bool) {
		if !bots.Overlaps(group.bots) {
			return
		}
		for id := range group.urls.All() {
			for answer := range s.Answers(id, bots) {
				if s.counts(answer) && s.likenessOf(answer) == group.likeness && !yield(answer) {
					return
				}
			}
		}
	}
}

// counts reports whether an answer is part of the survey. Blocked pages may well be all alike,
// so one that the probe got counts only if it is like a page that has since replaced another.
func (s *Survey) counts(answer Answer) bool {
	return answer.Fetch.IsOfCrawl() || answer.Fetch.Probe && len(s.newcomers) > 0 && slices.Contains(s.newcomers, s.likenessOf(answer))
}

// likenesses yields each answer that counts and has a likeness.
func (s *Survey) likenesses() iter.Seq2[likeness, Answer] {
	return func(yield func(likeness, Answer) bool) {
		for id := range s.IDs() {
			for answer := range s.Answers(id, s.All) {
				if !s.counts(answer) {
					continue
				}
				if key := s.likenessOf(answer); key != 0 && !yield(key, answer) {
					return
				}
			}
		}
	}
}

// repeated returns the hashes of the likenesses that several URLs have.
func (s *Survey) repeated() map[uint32]bool {
	hashes, last := make([]uint32, 0, s.Len()), site.ID(0)
	for key, answer := range s.likenesses() {
		if answer.Fetch.URL != last || key.hash() != hashes[len(hashes)-1] {
			hashes, last = append(hashes, key.hash()), answer.Fetch.URL
		}
	}
	return packed.Repeated(hashes)
}

// isOwnRedirect reports whether an answer sends a visitor on to a page of its own: by a refresh, or as from /go?id=1 to /view?id=1.
func (s *Survey) isOwnRedirect(answer Answer, key likeness, repeated map[uint32]bool) bool {
	if key == loginLikeness || answer.HasContent() && answer.Appearance == site.Ordinary {
		return false
	}
	to, _ := s.Target(answer, site.Redirect, answer.Bots.First())
	if to == 0 || answer.HasContent() {
		return to != 0
	}
	target, found := s.AnswerFor(to, answer.Bots.First())
	return found && strings.Contains(s.URL(to), "?") && !repeated[s.likenessOf(target).hash()]
}

func (s *Survey) likenessOf(answer Answer) likeness {
	var location string
	if answer.Status/100 == 3 {
		to, _ := s.Target(answer, site.Redirect, answer.Bots.First())
		location = s.URL(to)
	}
	return s.likeness(answer.Properties, s.Response(answer).Template, s.URL(answer.Fetch.URL), location)
}

func (s *Survey) likenessOfCheck(check *site.SpotCheck) likeness {
	if check == nil {
		return 0
	}
	return s.likeness(&check.Properties, check.Template, s.URL(check.URL), check.Location)
}

func (s *Survey) likeness(p *site.Properties, template uint32, url, location string) likeness {
	switch {
	case !p.Served():
		return 0
	case location != "" && weburl.LeadsToLogin(url, location):
		return loginLikeness
	case location != "":
		target := redirectBit | likeness(xxhash.Sum64String(weburl.WithoutQuery(location))>>2)
		if !p.IsTemporaryRedirect() {
			return target | permanentBit
		}
		return target
	case !p.HasContent():
		return 0
	case (p.AppShell || p.EmptyRaw) && !s.Run.Settings.Render && template != 0:
		return shellLikeness
	case !s.TextIsKnown(p):
		return 0
	}
	return likeness(template)
}

// TextIsKnown reports whether a response is a page whose text is not waiting for scripts that were not run, or did not fill it.
func (a *Access) TextIsKnown(p *site.Properties) bool {
	othersRender := a.Run.Settings.Render && !a.Scripted.IsEmpty() && p.Appearance != site.Empty
	return p.HasContent() && !p.EmptyRendered && (p.Rendered || !p.AppShell && !p.EmptyRaw && !othersRender)
}

func (s *Survey) distinctPages(bot int) (count int) {
	for bots, pages := range s.pages {
		if bots.Has(bot) {
			count += pages
		}
	}
	return count
}

func (s *Survey) isStart(id site.ID, bot int) bool {
	return s.Run.Settings.HasStartPage() && id == s.Starts()[0] || s.LandedOn(id).Has(bot)
}

// ReadsAsMissing reports whether an answer is the page that the made-up URL got.
func (s *Survey) ReadsAsMissing(answer Answer) bool {
	return s.missingPage != 0 && s.TextIsKnown(answer.Properties) && s.likenessOf(answer) == s.missingPage
}

// HasOnlyMissingPage reports whether an answer is the page that the made-up URL got, and its bots got no other.
func (s *Survey) HasOnlyMissingPage(answer Answer) bool {
	return s.ReadsAsMissing(answer) && s.distinctPages(answer.Bots.First()) == 1
}

// IsUnique reports whether an answer is a page that no other URL got.
func (s *Survey) IsUnique(answer Answer) bool {
	key := s.likenessOf(answer)
	return key != 0 && answer.HasContent() && s.groups[key] == nil
}

// IsSuspicious reports whether a group may be a stand-in.
func (l *Lookalikes) IsSuspicious() bool {
	return l.urls.Len() > 1 || l.saysClosed()
}

// Changed reports whether a closing check got something other than what its URL had got before.
func (s *Survey) Changed(check *site.SpotCheck) bool {
	if check.URL == 0 {
		return s.checks.Opening != nil && (check.Status != s.checks.Opening.Status || s.likenessOfCheck(check) != s.madeUp)
	}
	before, found := s.AnswerFor(check.URL, check.For.First())
	return found && s.likenessOfCheck(check) != s.likenessOf(before)
}

// IsNew reports whether a check got a page that is in none of the groups, and that does not say that the site is closed.
func (s *Survey) IsNew(check *site.SpotCheck) bool {
	alone := Lookalikes{likeness: s.likenessOfCheck(check), appearance: check.Appearance}
	return s.groups[alone.likeness] == nil && !alone.saysClosed()
}

// HasSpotChecks reports whether the run recorded what pages look like.
func (a *Access) HasSpotChecks() bool { return a.crawl.SpotChecks != nil }

// HadCredentials reports whether the run's requests carried a login.
func (a *Access) HadCredentials() bool { return a.crawl.HadCredentials }

var indexFile = regexp.MustCompile(`(?i)/(?:index|default)\.\w{2,5}$`)

// WithoutIndexFile turns the URL of a folder's index file into that of the folder.
func WithoutIndexFile(url string) string { return indexFile.ReplaceAllString(url, "/") }

// PlainURL is the same for the spellings that servers commonly answer alike: with a query, a last slash or an index file.
func PlainURL(url string) string {
	return strings.TrimSuffix(WithoutIndexFile(weburl.WithoutQuery(url)), "/")
}
