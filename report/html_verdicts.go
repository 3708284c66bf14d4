package report

import (
	"cmp"
	"encoding/binary"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/internal/weburl"
	"botaudit/metatags"
	"botaudit/robots"
	"botaudit/site"
)

// tableVerdict is a URL as some bots meet it.
type tableVerdict struct {
	Outcome audit.IndexState `json:"outcome"`
	Rule    string           `json:"rule,omitempty"` // its key
	Detail  string           `json:"detail"`         // for the table
	Facts   [][2]string      `json:"facts"`          // for the URL's story: a label and its value
}

// verdictKey is equal for verdicts that read the same.
type verdictKey struct {
	outcome                                          audit.IndexState
	crawl                                            audit.CrawlState
	reachable                                        bool
	served                                           *site.Properties
	rule                                             *robots.Line
	group, directives, hidden, target, note, remarks string
	title, fetchedAs                                 string // if those are not the row's and the bot's own
	rendered                                         bool
}

type pooledVerdict struct {
	number int
	cell   string // what the table shows
}

// verdictPool numbers verdicts and profiles, and learns which bots fare alike on every URL.
type verdictPool struct {
	d        *Document
	data     *tableData
	names    []string
	ruleKeys map[*robots.Line]string
	verdicts map[verdictKey]pooledVerdict
	profiles map[string]int
	row      []pooledVerdict // of the row being added, for each bot so far
	alike    []int           // for each bot, the first one that has fared the same so far
}

func newVerdictPool(d *Document, data *tableData) *verdictPool {
	return &verdictPool{
		d: d, data: data, names: d.audit.BotNames(d.audit.AllBots()), ruleKeys: d.ruleKeys(),
		verdicts: map[verdictKey]pooledVerdict{}, profiles: map[string]int{}, alike: make([]int, d.bots.Len()),
	}
}

// add takes the next bot's verdict. Remarks, if there are any, take the place of the usual detail.
func (p *verdictPool) add(v *audit.Verdict, rowTitle, remarks string) {
	key := verdictKey{
		outcome: v.Index, crawl: v.Crawl, reachable: v.Reachable, served: p.d.audit.Served(v.ID, v.Bot), rule: v.Rule, group: v.Group,
		directives: strings.Join(v.Directives, ", "), hidden: strings.Join(v.Hidden, ", "), target: v.Target, note: v.Note.In(p.d.Lang), remarks: remarks,
	}
	if v.Status == 0 && v.Hidden == nil && v.HiddenStatus == 0 {
		key.served = nil
	}
	key.rendered = key.served != nil && key.served.Rendered && key.served.RenderedFor.Has(v.Bot)
	if v.Title != rowTitle {
		key.title = v.Title
	}
	if v.FetchedAs != p.names[v.Bot] {
		key.fetchedAs = v.FetchedAs
	}
	pooled, known := p.verdicts[key]
	if !known {
		if len(p.verdicts) == maxPooled {
			clear(p.verdicts)
		}
		worded := tableVerdict{v.Index, p.ruleKeys[v.Rule], p.d.verdictDetail(key), p.d.verdictFacts(key)}
		pooled = pooledVerdict{p.data.addObject(&p.data.verdicts, worded), v.Index.String() + worded.Detail}
		p.verdicts[key] = pooled
	}
	p.row = append(p.row, pooled)
}

// endRow returns the profile of the verdicts that were added since the last call.
func (p *verdictPool) endRow() int {
	row, key := p.row, make([]byte, 0, 2*site.MaxBots)
	p.row = p.row[:0]
	for _, v := range row {
		key = binary.AppendUvarint(key, uint64(v.number))
	}
	if profile, known := p.profiles[string(key)]; known {
		return profile
	}
	numbers, before := make([]int, len(row)), slices.Clone(p.alike)
	for i, v := range row {
		numbers[i], p.alike[i] = v.number, before[i]
		for before[p.alike[i]] != before[i] || row[p.alike[i]].cell != v.cell {
			p.alike[i]++
		}
	}
	if len(p.profiles) == maxPooled {
		clear(p.profiles)
	}
	profile := p.data.addNumbers(&p.data.profiles, numbers...)
	p.profiles[string(key)] = profile
	return profile
}

// columns returns the sets of bots that fared alike on every URL.
func (p *verdictPool) columns() (columns []site.BotSet) {
	bots := slices.Collect(p.d.bots.All())
	for _, alike := range site.GroupBots(p.d.bots, func(bot int) int { return p.alike[slices.Index(bots, bot)] }) {
		columns = append(columns, alike)
	}
	return columns
}

var (
	hiddenDetail  = say("the bot never sees: %s", "爬虫看不到：%s")
	responseLabel = say("Response", "响应")
	behindLabel   = say("Behind the rule", "被屏蔽的内容")
	tagsLabel     = say("Tags and headers", "标记和响应头")
	addedByScript = say("%s (added by a script)", "%s（由脚本添加）")
	goneByScript  = say("%s (removed by a script)", "%s（被脚本移除）")
	pastSizeLimit = say("%s (past the size that some bots read)", "%s（超出部分爬虫读取的大小）")
)

func (d *Document) verdictDetail(v verdictKey) string {
	if v.remarks != "" {
		return Plain(v.remarks)
	}
	var rule, status, hidden, target string
	if v.rule != nil {
		rule = d.line(v.rule)
	}
	if v.served != nil && v.crawl == audit.Allowed && v.served.Status != http.StatusOK {
		status = "HTTP " + strconv.Itoa(v.served.Status)
	}
	if v.hidden != "" {
		hidden = d.say(hiddenDetail, v.hidden)
	}
	if v.target != "" {
		target = "→ " + d.short(v.target)
	}
	// The outcome's own word is above the detail already.
	label, directives := d.say(v.outcome.Label()), v.directives
	if directives == label {
		directives = ""
	}
	note := strings.TrimPrefix(strings.TrimPrefix(v.note, label+": "), label+"：")
	return Plain(clip(joinFilled("\n", rule, joinFilled(" ", status, target), directives, hidden, note), maxLineBytes))
}

func (d *Document) verdictFacts(v verdictKey) [][2]string {
	facts := [][2]string{}
	add := func(label *lang.Phrase, value string) {
		if value != "" {
			facts = append(facts, [2]string{d.say(label), Plain(clip(value, 2*maxLineBytes))})
		}
	}
	if v.rule != nil {
		add(ruleColumn.label, d.line(v.rule))
	} else if v.crawl != audit.CrawlUnknown {
		add(ruleColumn.label, d.say(noRule))
	}
	if v.group != "" {
		add(groupColumn.label, "User-agent: "+v.group)
	}
	if v.served != nil {
		label := responseLabel
		if v.crawl == audit.Blocked {
			label = behindLabel
		}
		add(label, joinFilled(" · ", "HTTP "+strconv.Itoa(v.served.Status), v.served.ContentType))
	}
	if v.served != nil && v.served.HasContent() {
		add(tagsLabel, cmp.Or(d.tagLines(v.served, v.rendered), d.say(noDirectives)))
	}
	add(directivesColumn.label, v.directives)
	add(hiddenLabel, v.hidden)
	add(targetColumn.label, weburl.Readable(v.target))
	add(titleColumn.label, v.title)
	add(fetchedAsColumn.label, v.fetchedAs)
	if !v.reachable && v.outcome != audit.Unknown && !d.isInspection() {
		add(pathLabel, d.say(noPath))
	}
	add(noteColumn.label, v.note)
	add(resultColumn.label, v.remarks)
	return facts
}

// tagLines gives each robots tag and header of a response as it was written.
func (d *Document) tagLines(served *site.Properties, rendered bool) string {
	var lines []string
	for _, tag := range served.Tags {
		if rendered && tag.Place != metatags.Header && !slices.Contains(served.RenderedTags, tag) {
			lines = append(lines, d.say(goneByScript, tag.String()))
		} else {
			lines = append(lines, tag.String())
		}
	}
	for _, tag := range served.LateTags {
		lines = append(lines, d.say(pastSizeLimit, tag.String()))
	}
	for _, tag := range served.RenderedTags {
		if rendered && !slices.Contains(served.Tags, tag) && !slices.Contains(served.LateTags, tag) {
			lines = append(lines, d.say(addedByScript, tag.String()))
		}
	}
	return strings.Join(lines, "\n")
}
