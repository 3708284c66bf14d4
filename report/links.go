package report

import (
	"iter"
	"slices"
	"strings"

	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/internal/weburl"
	"botaudit/site"
)

var (
	linksTitle = say("Links", "链接")

	sourceColumn         = column{"source", say("Linked from", "链接来源"), 50, everywhere}
	readableSourceColumn = column{"readable_source", say("Readable source", "可读的链接来源"), 50, inData}
	linkKindColumn       = column{"link", say("Kind of link", "链接类型"), 16, everywhere}
	nofollowColumn       = column{"nofollow", say("Nofollow", "是否 nofollow"), 10, inFiles}
	inlinkColumn         = column{"inlink", say("Counts as an inlink", "计入内链数"), 10, inFiles}
	problemsColumn       = column{"problem", problemColumn.label, 36, everywhere}
	idsColumn            = column{"ids", idColumn.label, 26, inFiles}

	linkKinds = map[site.LinkKind]cell{
		site.Anchor: code("link", say("link", "链接")), site.Redirect: code("redirect", say("redirect", "重定向")),
		site.Canonical: canonicalLink, site.BodyCanonical: canonicalLink, site.QualifiedCanonical: canonicalLink,
		site.Hreflang: code("hreflang", say("language version", "语言版本")), site.Asset: code("asset", say("script or style", "脚本或样式表")),
		site.Image: imageLink, site.PreviewImage: imageLink, site.Feed: code("feed", say("feed", "订阅源")),
		site.Leak: code("mention", say("mention", "提及")),
	}
	canonicalLink = code("canonical", say("canonical", "规范标记"))
	imageLink     = code("image", say("image", "图片"))
)

// linkTarget is a URL with findings.
type linkTarget struct {
	id       site.ID
	findings []*audit.Finding // worst first
}

type linkRow struct {
	*linkTarget
	audit.Referrer
}

// maxHeldLinks bounds the memory of the links view. A site with more is read in several passes.
const maxHeldLinks = 2_000_000

// linkTargets returns the URLs with findings, in alphabetical order.
func (d *Document) linkTargets() iter.Seq[linkTarget] {
	findings := slices.DeleteFunc(slices.Clone(d.findings), func(f *audit.Finding) bool { return f.Check.AboutRobotsFile() })
	slices.SortStableFunc(findings, func(f, g *audit.Finding) int { return strings.Compare(f.URL, g.URL) })
	return func(yield func(linkTarget) bool) {
		for start, end := 0, 0; start < len(findings); start = end {
			for end < len(findings) && findings[end].URL == findings[start].URL {
				end++
			}
			if id := d.audit.Find(findings[start].URL); id != 0 && !yield(linkTarget{id, findings[start:end]}) {
				return
			}
		}
	}
}

// linkRows yields every page that refers to a URL with findings.
func (d *Document) linkRows(yield func(linkRow) bool) {
	if len(d.findings) == 0 {
		return
	}
	const targetCost = 4 // in links
	referrers, limits := d.audit.Referrers(d.bots), make([]int32, d.audit.IDLimit())
	var batch []linkTarget
	held := 0
	flush := func() bool {
		referrers.Collect(func(id site.ID) int { return int(limits[id]) })
		for i := range batch {
			for _, referrer := range referrers.Of(batch[i].id) {
				if !yield(linkRow{&batch[i], referrer}) {
					return false
				}
			}
		}
		clear(limits)
		batch, held = batch[:0], 0
		return true
	}
	for target := range d.linkTargets() {
		inlinks, others := referrers.Count(target.id)
		batch, held, limits[target.id] = append(batch, target), held+targetCost+inlinks+others, int32(inlinks+others)
		if held >= maxHeldLinks && !flush() {
			return
		}
	}
	flush()
}

func (d *Document) linksSheet() *sheet {
	taskOf := d.taskNumbers()
	var ids []string
	return newSheet(Links, linksTitle, d.linkRows, []field[linkRow]{
		{urlColumn, func(r linkRow) cell { return text(r.findings[0].URL) }},
		{readableColumn, func(r linkRow) cell { return text(weburl.Readable(r.findings[0].URL)) }},
		{statusColumn, func(r linkRow) cell { return positive(d.audit.Status(r.findings[0])) }},
		{problemsColumn, func(r linkRow) cell { return text(d.say(r.findings[0].Check.Title)) }},
		{sourceColumn, func(r linkRow) cell { return text(d.audit.URL(r.From)) }},
		{readableSourceColumn, func(r linkRow) cell { return text(weburl.Readable(d.audit.URL(r.From))) }},
		{linkKindColumn, func(r linkRow) cell { return linkKinds[r.Kind] }},
		{anchorColumn, func(r linkRow) cell { return text(d.audit.LinkText(r.From, r.id)) }},
		{nofollowColumn, func(r linkRow) cell { return flag(r.Nofollow) }},
		{inlinkColumn, func(r linkRow) cell { return flag(r.Inlink) }},
		{idsColumn, func(r linkRow) cell {
			ids = ids[:0]
			for _, f := range r.findings {
				if !slices.Contains(ids, f.Check.ID) {
					ids = append(ids, f.Check.ID)
				}
			}
			return list(ids)
		}},
		{taskColumn, func(r linkRow) cell { return positive(taskOf(r.findings[0], diff.New)) }},
	})
}
