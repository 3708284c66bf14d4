package graph

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"botaudit/internal/weburl"
	"botaudit/site"
)

const (
	// A page that the start URL got stands in for the site if this many other paths got it, and nothing else was served.
	minPathsLikeStart = 3
	// Otherwise this many URLs must have got it.
	minLookalikes = 5
	// A page that does not say that the site is closed must outnumber the real pages by this factor.
	overwhelming = 10
)

// StandIn is a page that some bots got in place of the site's own pages.
type StandIn struct {
	Reason  site.IncompleteReason
	Bots    site.BotSet
	Answers []Answer
	// Midway says that pages which had been served get it now, so the bots were not singled out.
	Midway bool
}

// StandIns answers the question "did these bots see the site?". It leaves out a login at a URL that
// is meant to be private, and a redirect at one that has moved, since many may be meant to go to one page.
func (s *Survey) StandIns(isPrivate, hasMoved func(site.ID) bool) (found []StandIn) {
	for _, group := range s.Groups {
		isIntended := func(id site.ID) bool {
			if group.isLogin() {
				return isPrivate(id)
			}
			return group.likeness&redirectBit != 0 && hasMoved(id)
		}
		members := func(bots site.BotSet) iter.Seq[Answer] {
			return func(yield func(Answer) bool) {
				for answer := range s.Members(group, bots) {
					if !isIntended(answer.Fetch.URL) && !yield(answer) {
						return
					}
				}
			}
		}
		standIn := StandIn{Reason: site.StandInPage, Midway: s.replacedPages(group), Bots: s.All}
		if !standIn.Midway {
			standIn.Bots = s.All.Where(func(bot int) bool { return s.crowdsOut(group, members(site.BotAt(bot)), bot) })
		}
		switch {
		case group.likeness == shellLikeness:
			standIn.Reason = site.UnrenderedShell
		case group.isLogin() && standIn.Midway && s.crawl.HadCredentials:
			standIn.Reason = site.LoginExpired
		case group.likeness == loginLikeness:
			standIn.Reason = site.LoginRedirects
		}
		standIn.Answers = slices.SortedFunc(members(standIn.Bots), func(x, y Answer) int { return strings.Compare(s.URL(x.Fetch.URL), s.URL(y.Fetch.URL)) })
		if len(standIn.Answers) > 0 {
			found = append(found, standIn)
		}
	}
	return found
}

func count(answers iter.Seq[Answer]) (n int) {
	for range answers {
		n++
	}
	return n
}

// replacedPages reports whether the closing checks got a group's page where the crawl had got something else.
func (s *Survey) replacedPages(group *Lookalikes) bool {
	var start, madeUp, otherPageServed bool
	var pages, urls int
	for i := range s.checks.Closing {
		check := &s.checks.Closing[i]
		replaced := s.likenessOfCheck(check) == group.likeness && s.Changed(check)
		switch {
		case check.URL == 0:
			madeUp = replaced
		case s.isStart(check.URL, check.For.First()):
			start = replaced
		case replaced:
			pages++
		default:
			otherPageServed = true
		}
		if replaced {
			urls = count(s.Members(group, site.BotAt(check.For.First())))
		}
	}
	// A start page may change at any time, and a catch-all site's missing pages with it.
	if pages == 0 && (otherPageServed || !start) {
		return false
	}
	// One replaced page is not enough by itself: it may be a page that changes often and has two URLs.
	return pages > 1 || pages == 1 && start || madeUp || urls >= minPathsLikeStart || group.saysClosed()
}

// crowdsOut reports whether a bot got a group's page, and next to nothing else.
func (s *Survey) crowdsOut(group *Lookalikes, answers iter.Seq[Answer], bot int) bool {
	// A site may say of any number of pages that they are gone, or have moved.
	if group.appearance == site.SaysNotFound || group.likeness&permanentBit != 0 {
		return false
	}
	// Pages that differ only in their numbers are real, unless a made-up URL gets one too.
	everywhere := group.likeness == s.missingPage
	isOnePage := everywhere || s.haveOneText(answers) && !s.haveOwnLinks(answers)
	if !isOnePage && !group.saysClosed() {
		return false
	}
	size, logged, atStart := 0, 0, false
	for answer := range answers {
		size, atStart = size+1, atStart || s.isStart(answer.Fetch.URL, bot)
		if s.LedByLogs(answer.Fetch.URL).Has(bot) {
			logged++
		}
	}
	if !atStart {
		size -= logged
	}
	others := s.distinctPages(bot) - 1 // the real pages, apart from the start page
	if !atStart && group.likeness != loginLikeness {
		others-- // the group's own page, or the one that it redirects to
	}
	// A list is no sample of the site: all of it may well be copies, empty pages or redirects to one place.
	if s.Inspection {
		isCommon := everywhere || size >= max(minLookalikes, 2*others)
		return group.appearance == site.SaysUnavailable || group.saysClosed() && group.appearance != site.Empty && isCommon
	}
	if atStart && others <= 0 {
		// Wording cannot always tell a business card from a notice, but a sitemap can.
		isDoubtful := group.appearance != site.Ordinary || s.hidesSitemap()
		isMessage := group.saysClosed() && !group.isLogin() || everywhere && isDoubtful && !s.listsOnlyStart(bot)
		if isMessage || isOnePage && s.havePaths(answers, minPathsLikeStart+1) {
			return true
		}
	}
	switch {
	case size < minLookalikes:
		return false
	case group.saysClosed():
		return size > 2*(others+1)
	}
	return size >= overwhelming*others && (everywhere || s.havePaths(answers, minLookalikes))
}

// hidesSitemap reports whether something else answered for a sitemap that robots.txt or the user names.
func (s *Survey) hidesSitemap() bool {
	for sitemap := range s.Sitemaps() {
		if !sitemap.Guessed && sitemap.Problem == site.SitemapUnrecognized {
			return true
		}
	}
	return false
}

// listsOnlyStart reports whether the site's sitemaps say that the start page is its only page.
func (s *Survey) listsOnlyStart(bot int) (listed bool) {
	for sitemap := range s.Sitemaps() {
		for entry := range sitemap.Entries.All() {
			if entry.Kind == site.Anchor && !s.isStart(entry.To, bot) {
				return false
			}
			listed = listed || entry.Kind == site.Anchor
		}
	}
	return listed
}

func (s *Survey) haveOneText(answers iter.Seq[Answer]) bool {
	texts := map[uint64]bool{}
	for answer := range answers {
		texts[s.Response(answer).Fingerprint] = true
		if len(texts) > 1 {
			return false
		}
	}
	return true
}

// haveOwnLinks reports whether pages have links or images that the others lack, as those of a gallery have.
// A stand-in's relative links lead elsewhere from each folder, so they are compared without it.
func (s *Survey) haveOwnLinks(answers iter.Seq[Answer]) bool {
	const enough = 1000
	relative, absolute := map[string]bool{}, map[string]bool{}
	pages, most := 0, 0
	for answer := range answers {
		url, links := weburl.WithoutQuery(s.URL(answer.Fetch.URL)), 0
		folder := url[:strings.LastIndexByte(url, '/')+1]
		for link := range s.Links(answer).All() {
			if target := weburl.WithoutQuery(s.URL(link.To)); target != url && (link.Kind == site.Anchor || link.Kind == site.Image) {
				absolute[target], relative[strings.TrimPrefix(target, folder)] = true, true
				links++
			}
		}
		pages, most = pages+1, max(most, links)
		if pages == enough {
			break
		}
	}
	return pages > 0 && 2*(min(len(absolute), len(relative))-most-1) >= pages
}

// havePaths reports whether answers are from at least so many different paths.
func (s *Survey) havePaths(answers iter.Seq[Answer], least int) bool {
	paths := map[string]bool{}
	for answer := range answers {
		paths[PlainURL(s.URL(answer.Fetch.URL))] = true
		if len(paths) >= least {
			return true
		}
	}
	return false
}

// WentDown returns the bots whose closing checks failed or were refused on pages that had been served, and with which answer.
// A cache may still hold the start page, so half of the checks are enough.
func (s *Survey) WentDown() (bots site.BotSet, answer *site.Properties) {
	asked, lost := 0, 0
	for i := range s.checks.Closing {
		check := &s.checks.Closing[i]
		if check.URL == 0 {
			continue
		}
		asked++
		if !check.Answered() {
			lost++
			bots, answer = bots.Or(check.For), cmp.Or(answer, &check.Properties)
		}
	}
	if 2*lost < asked {
		return site.BotSet{}, nil
	}
	return bots, answer
}

// Replace makes the answers that got a stand-in read as refused, so that nothing is concluded from their content.
func (a *Access) Replace(standIn StandIn) {
	if a.replaced == nil {
		a.replaced = map[site.ResponseID]*site.Properties{}
	}
	byStatus := map[int]*site.Properties{}
	for _, answer := range standIn.Answers {
		if byStatus[answer.Status] == nil {
			byStatus[answer.Status] = &site.Properties{Status: answer.Status, Barrier: site.StandIn}
		}
		a.replaced[answer.Fetch.Response] = byStatus[answer.Status]
	}
}

func (a *Access) properties(id site.ResponseID) *site.Properties {
	if len(a.replaced) > 0 && a.replaced[id] != nil {
		return a.replaced[id]
	}
	return a.crawl.Properties(id)
}
