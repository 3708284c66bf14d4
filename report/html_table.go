package report

import (
	"cmp"
	"slices"
	"strconv"

	"botaudit/audit"
	"botaudit/internal/weburl"
	"botaudit/site"
)

// tableControls is what the table's filters offer. The script adds the tasks and rules, from the links to them.
type tableControls struct {
	Bots      []string
	Outcomes  []tableOutcome
	CanDiffer bool
}

type tableOutcome struct {
	ID     string `json:"id"`
	Label  string `json:"label"`
	Answer string `json:"answer"`
}

func (d *Document) tableControls() *tableControls {
	c := &tableControls{Bots: d.audit.BotNames(d.bots), CanDiffer: d.bots.And(d.audit.Coverage().Admitted).Len() > 1}
	for state := range audit.IndexState(audit.IndexStates) {
		c.Outcomes = append(c.Outcomes, tableOutcome{state.String(), d.say(state.Label()), d.say(answers[state])})
	}
	return c
}

// listSource is rows that some links on the page open: the findings of a cause, or plain URLs.
type listSource struct {
	group findingGroup
	cause *audit.Cause
	urls  []string
	bots  site.BotSet // of the URLs

	number, added int // of the group in the data, and how many of its rows are there
}

func (s *listSource) length() int {
	if s.cause != nil {
		return len(s.cause.Findings)
	}
	return len(s.urls)
}

// findingGroup describes a listSource to the script.
type findingGroup struct {
	Lists     []string `json:"lists"` // the keys under which its rows show
	Task      int      `json:"task,omitempty"`
	InStory   bool     `json:"inStory,omitempty"` // false where another group has the same findings
	Settled   bool     `json:"settled,omitempty"`
	Unchanged bool     `json:"-"`
	Status    string   `json:"status,omitempty"`
	Title     string   `json:"title,omitempty"`
	Severity  string   `json:"severity,omitempty"`
	Priority  string   `json:"priority,omitempty"`
}

// tableBuilder fills the table's data in order of importance, until it has no more room.
type tableBuilder struct {
	*tableData
	d    *Document
	room int // in bytes

	referrers     *audit.Referrers
	verdicts      *verdictPool
	advice        adviceCache
	rowByID       []int32        // one more than the row; zero if there is none
	rowByURL      map[string]int // for URLs that the crawl does not know
	ids           []site.ID      // in the order of their rows, those of findings first
	botSetNumbers map[site.BotSet]int
	visitors      []audit.BotVisits

	rowsShown, rowsInAll, entriesLeftOut int
}

// These are the parts of the room, in percent, that may be full after each step. Links take the rest.
const (
	roomForFindings     = 55
	roomForFirstSources = 66
	roomForRows         = 76
)

// maxPageLinks is the most links that the page holds to URLs with findings, and to the others.
const maxPageLinks = 400_000

func (d *Document) gatherTable(lists []listSource, room int) *tableBuilder {
	b := &tableBuilder{
		tableData: &tableData{}, d: d, room: room, referrers: d.audit.Referrers(d.bots), advice: adviceCache{language: d.Lang},
		rowByID: make([]int32, d.audit.IDLimit()), rowByURL: map[string]int{}, botSetNumbers: map[site.BotSet]int{},
	}
	b.verdicts = newVerdictPool(d, b.tableData)
	if d.visits != nil {
		b.visitors = d.visits.Bots
	}
	if d.isInspection() {
		b.addInspected()
	}
	// What has not changed comes last, so that a URL with a change too gets its row for that.
	b.addLists(slices.DeleteFunc(slices.Clone(lists), func(s listSource) bool { return s.group.Unchanged }))
	b.addLists(slices.DeleteFunc(lists, func(s listSource) bool { return !s.group.Unchanged }))
	if d.isInspection() {
		return b
	}
	withFindings := slices.Clone(b.ids)
	b.collectReferrers()
	b.addSources(withFindings, 3, roomForFirstSources)
	b.addSources(withFindings, maxPageLinks, roomForRows)
	if d.main != Changes {
		b.addOtherRows()
	}
	for _, id := range b.ids {
		b.addLinks(id)
	}
	return b
}

func (b *tableBuilder) hasRoom(percent int) bool { return b.size < b.room/100*percent }

// addLists gives every list its first rows before any gets the rest.
func (b *tableBuilder) addLists(lists []listSource) {
	for _, most := range []int{maxExamples, 200, b.room} {
		for i := range lists {
			for s := &lists[i]; s.added < min(most, s.length()) && b.hasRoom(roomForFindings); s.added++ {
				b.addEntry(s)
			}
		}
	}
	for i := range lists {
		b.entriesLeftOut += lists[i].length() - lists[i].added
	}
}

func (b *tableBuilder) addEntry(s *listSource) {
	d := b.d
	if s.added == 0 {
		group := s.group
		if s.cause != nil {
			group.Title, group.Severity, group.Priority = d.say(s.cause.Check.Title), s.cause.Severity.String(), d.priority(s.cause.Severity).text
		}
		if s.cause != nil && s.cause.Accepted != nil {
			group.Status, group.Settled = oneLine(d.say(acceptedFor, s.cause.Accepted.Reason)), true
		}
		s.number = b.addObject(&b.groups, group)
	}
	if s.cause == nil {
		b.addNumbers(&b.entries, s.number, b.row(s.urls[s.added], true), b.botSet(s.bots))
		return
	}
	f := s.cause.Findings[s.added]
	var line string
	if f.Rule != nil && f.Check.AboutRobotsFile() {
		line = d.line(f.Rule)
	}
	advice, evidence := b.advice.of(f), joinFilled("\n", line, clip(d.shortEvidence(f), maxLineBytes))
	b.addNumbers(&b.entries, s.number, b.row(f.URL, !s.group.Unchanged), b.botSet(s.cause.BotsAt(s.added)), b.text(evidence), b.text(advice.message), b.text(advice.fix))
}

// botSet numbers a set of bots. The empty one stands for all.
func (b *tableBuilder) botSet(bots site.BotSet) int {
	bots = cmp.Or(bots.And(b.d.bots), b.d.bots)
	n, known := b.botSetNumbers[bots]
	if !known {
		n = b.addObject(&b.botSets, b.d.namedBots(b.d.someBots(bots), bots))
		b.botSetNumbers[bots] = n
	}
	return n
}

// row finds a URL's row, or adds one. A report of changes lists a row only if its URL is one of those that changed.
func (b *tableBuilder) row(url string, changed bool) int {
	if id := b.d.audit.Find(url); id != 0 {
		return b.rowOf(id, changed)
	}
	row, known := b.rowByURL[url]
	if !known {
		row = b.addRow(tableRow{url: url, profile: -1, depth: audit.NoDepth, listed: changed && b.d.main == Changes})
		b.rowByURL[url] = row
	}
	return row
}

func (b *tableBuilder) rowOf(id site.ID, changed bool) int {
	if b.rowByID[id] != 0 {
		return int(b.rowByID[id]) - 1
	}
	a := b.d.audit
	r := tableRow{id: id, url: a.URL(id), profile: -1, depth: audit.NoDepth, listed: changed}
	if b.d.main != Changes {
		r.listed = b.d.main == Findings && a.IsListed(id)
	}
	if a.IsListed(id) {
		for bot := range b.d.bots.All() {
			b.addVerdict(&r, new(a.Verdict(id, bot)), "")
		}
		r.profile = b.verdicts.endRow()
	}
	return b.addRow(r)
}

// tableRow is a URL, as all the bots meet it.
type tableRow struct {
	id                              site.ID
	url, title                      string
	profile, depth, position        int // the position is in the user's list
	listed, isPage, sitemap, inList bool
}

func (b *tableBuilder) addVerdict(r *tableRow, v *audit.Verdict, remarks string) {
	a := b.d.audit
	if r.title == "" {
		r.title = v.Title
	}
	if depth := a.Depth(v.ID, v.Bot); depth != audit.NoDepth && (r.depth == audit.NoDepth || depth < r.depth) {
		r.depth = depth
	}
	r.isPage, r.sitemap, r.inList = a.KindOf(v.ID) == audit.Page, r.sitemap || v.InSitemap, v.InList
	b.verdicts.add(v, r.title, remarks)
	if v.Hits == nil || v.Hits.Count == 0 {
		return
	}
	// Bots that go by one name in the logs share their hits.
	if visitor := slices.IndexFunc(b.visitors, func(bot audit.BotVisits) bool { return bot.Bots.First() == v.Bot }); visitor >= 0 {
		b.addNumbers(&b.hits, b.rows.length, visitor, v.Hits.Count, b.text(joinFilled("\n", b.d.hitLines(v.Hits)...)))
	}
}

// addRow writes the row as page/data.js reads it.
func (b *tableBuilder) addRow(r tableRow) (row int) {
	written, readable := b.d.asWritten(r.url), b.d.short(r.url)
	if readable == written {
		readable = ""
	}
	flags := 0
	for bit, isSet := range []bool{r.listed, r.isPage, r.sitemap, r.inList} {
		if isSet {
			flags |= 1 << bit
		}
	}
	inlinks, others := b.referrers.Count(r.id)
	item := append(b.scratch[:0], '[')
	for _, value := range []string{written, readable, clip(r.title, maxExampleBytes)} {
		item = append(appendQuoted(item, Plain(value)), ',')
	}
	for _, value := range []int{r.profile, flags, inlinks, others, r.depth, r.position} {
		item = append(strconv.AppendInt(item, int64(value), 10), ',')
	}
	item[len(item)-1] = ']'
	row = b.add(&b.rows, item)
	if r.listed {
		b.rowsShown++
	}
	if r.id != 0 && b.rowByID[r.id] == 0 {
		b.rowByID[r.id], b.ids = int32(row)+1, append(b.ids, r.id)
	}
	return row
}

// asWritten gives a URL as it is sent, as a path if it is on the site's main origin.
func (d *Document) asWritten(url string) string {
	if weburl.Origin(url) == d.audit.Home() {
		return weburl.Path(url)
	}
	return url
}

// addOtherRows adds the URLs without findings, unless some with findings had to stay out.
func (b *tableBuilder) addOtherRows() {
	b.rowsInAll = b.d.audit.Coverage().URLs
	if b.entriesLeftOut > 0 {
		return
	}
	// The order in which the crawl found them puts the pages near the start first.
	for id := site.ID(1); int(id) < len(b.rowByID) && b.hasRoom(roomForRows); id++ {
		if b.d.audit.IsListed(id) {
			b.rowOf(id, false)
		}
	}
}

// addInspected adds a row for each entry of the user's list, first for those that call for something.
func (b *tableBuilder) addInspected() {
	d := b.d
	b.rowsInAll = d.audit.ListLength()
	for _, needed := range []bool{true, false} {
		var entry []audit.Inspected
		position := 0
		for row := range d.audit.Inspected(d.bots) {
			entry = append(entry, *row)
			if len(entry) < d.bots.Len() {
				continue
			}
			if !b.hasRoom(roomForFindings) {
				return
			}
			if slices.ContainsFunc(entry, func(r audit.Inspected) bool { return r.Action.Needed }) == needed {
				r := tableRow{id: row.ID, url: row.URL, depth: audit.NoDepth, position: position, listed: true}
				for i := range entry {
					b.addVerdict(&r, &entry[i].Verdict, d.inspectedRemarks(&entry[i]))
				}
				r.profile = b.verdicts.endRow()
				b.addRow(r)
			}
			entry, position = entry[:0], position+1
		}
	}
}

var (
	rowsLeftOut = say("To stay small enough to send, this file lists only some URLs (%d of %d), those with findings first.",
		"为便于发送，本文件只列出 %d 个网址（共 %d 个），有问题的网址优先。")
	listsCut      = say("To stay small enough to send, this file cuts its longest lists short.", "为便于发送，本文件截短了最长的几个列表。")
	exportsHaveIt = say("Tasks and totals count everything. The XLSX and CSV reports have every URL, finding and link.",
		"处理事项和总数均按全部数据计算。XLSX 和 CSV 报告包含全部网址、问题和链接。")
)

// leftOut says what the table lacks, and where to find it. It is empty if the table is whole.
func (b *tableBuilder) leftOut() string {
	d := b.d
	switch {
	case b.rowsShown < b.rowsInAll:
		return d.sentences(d.say(rowsLeftOut, b.rowsShown, b.rowsInAll), d.say(exportsHaveIt))
	case b.entriesLeftOut > 0:
		return d.sentences(d.say(listsCut), d.say(exportsHaveIt))
	}
	return ""
}
