package report

import (
	"slices"
	"strings"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/internal/weburl"
	"botaudit/robots"
	"botaudit/site"
)

const maxExampleBytes = 300

var (
	atLine        = say("line %d: %s", "第 %d 行：%s")
	allBots       = say("all %d bots", "全部 %d 个爬虫")
	allBotsBut    = say("all but %s", "除 %s 以外的全部")
	linkedFrom    = say("linked from %s", "链接来源：%s")
	moreThanThis  = say("and %d more", "另有 %d 项")
	labelled      = say("%s: %s", "%s：%s")
	listSeparator = say(", ", "，")
)

func (d *Document) word(texts []lang.Text) []string {
	lines := make([]string, len(texts))
	for i, t := range texts {
		lines[i] = Plain(t.In(d.Lang))
	}
	return lines
}

// sentences joins those that are not empty. Chinese puts no space between them.
func (d *Document) sentences(parts ...string) string {
	if d.Lang.IsChinese() {
		return strings.Join(parts, "")
	}
	return joinFilled(" ", parts...)
}

// ifAny words a count, unless it is zero.
func (d *Document) ifAny(phrase *lang.Phrase, count int) string {
	if count == 0 {
		return ""
	}
	return d.say(phrase, count)
}

func joinFilled(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// someBots names a set of the document's bots, by those that it leaves out if they are far fewer.
func (d *Document) someBots(bots site.BotSet) string {
	const few = 4
	switch others := d.bots.Without(bots); {
	case bots.Len() <= max(few, 2*others.Len()):
		return strings.Join(d.audit.BotNames(bots), ", ")
	case others.IsEmpty():
		return d.say(allBots, bots.Len())
	default:
		return d.say(allBotsBut, strings.Join(d.audit.BotNames(others), ", "))
	}
}

// example shows a finding in a line.
func (d *Document) example(f *audit.Finding) string {
	if f.Check.AboutRobotsFile() && f.Rule != nil {
		return d.line(f.Rule)
	}
	return oneLine(joinFilled("  ", d.short(f.URL), d.shortEvidence(f)))
}

// shortEvidence gives the URLs in a finding's evidence as paths, if they are on the site's main origin.
func (d *Document) shortEvidence(f *audit.Finding) string {
	if f.Evidence == "" {
		return ""
	}
	return strings.ReplaceAll(f.EvidenceIn(d.Lang), d.audit.Home()+"/", "/")
}

// linkedFrom names the first linking page, if there is one.
func (d *Document) linkedFrom(sources *audit.Sources) string {
	if sources == nil || sources.Count == 0 {
		return ""
	}
	from := d.short(sources.Sample[0])
	if sources.Anchor != "" {
		from += " “" + sources.Anchor + "”"
	}
	if sources.Count > 1 {
		from += " " + d.say(moreThanThis, sources.Count-1)
	}
	return oneLine(d.say(linkedFrom, from))
}

func oneLine(value string) string {
	return strings.ReplaceAll(Plain(clip(value, maxExampleBytes)), "\n", " ")
}

func (d *Document) line(line *robots.Line) string {
	words := atLine.With(line.Number, line.Text)
	if d.audit != nil && d.audit.AddedByCloudflare(line) {
		words = byCloudflare.With(words)
	}
	return oneLine(words.In(d.Lang))
}

// short gives a URL in its readable form, as a path if it is on the site's main origin.
func (d *Document) short(url string) string {
	if weburl.Origin(url) != d.audit.Home() {
		return weburl.Readable(url)
	}
	return weburl.Path(weburl.Readable(url))
}

// firstLines cuts a list to a length, of which the last line says how many are left out.
func (d *Document) firstLines(lines []string, limit int) []string {
	if len(lines) > limit {
		return append(slices.Clip(lines[:limit-1]), d.say(moreThanThis, len(lines)-limit+1))
	}
	return lines
}

// adviceCache words a finding's message and fix once for each run of findings that share them.
type adviceCache struct {
	language     lang.Language
	last         *audit.Finding
	message, fix string
}

func (c *adviceCache) of(f *audit.Finding) *adviceCache {
	if c.last == nil || f != c.last && !f.IsWordedLike(c.last) {
		c.message, c.fix = f.Message(c.language), f.Fix(c.language)
	}
	c.last = f
	return c
}
