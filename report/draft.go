package report

import (
	"botaudit/audit"
	"botaudit/audit/diff"
	"botaudit/audit/lang"
	"botaudit/site"
)

var (
	draftTitle     = say("%s: draft robots.txt", "%s：robots.txt 草稿")
	draftFile      = say("Draft for %s (not the live file)", "%s 的草稿（并非线上文件）")
	judgedByDraft  = say("This is under a draft robots.txt, not the live one.", "以下结果基于 robots.txt 草稿，而非线上文件。")
	underThatDraft = say("With it: %s", "若采用该草稿：%s")
	draftChanges   = say("What the draft would change", "草稿将带来的变化")

	draftShutsOut       = say("The draft would shut %s out of the whole site.", "该草稿会把 %s 挡在整个网站之外。")
	draftBlocks         = say("The draft would block %s that %s may fetch now.", "该草稿会屏蔽 %s（%s 目前可以抓取）。")
	draftOpens          = say("The draft would open %s to %s.", "该草稿会开放 %s（对 %s）。")
	alsoBlocks          = say("It would newly block %s.", "它会多屏蔽 %s。")
	alsoOpens           = say("It would open %s to %s.", "它会开放 %s（对 %s）。")
	draftChangesNothing = say("The draft would block and open none of the pages found.", "该草稿不会屏蔽或开放任何已发现的网页。")

	wouldBlock = say("Line %d of the draft (%s) would block %s (now: %s)", "草稿第 %d 行（%s）会屏蔽 %s（目前：%s）")
	wouldOpen  = say("The draft would open %s that the old line %d (%s) blocks (then: %s)", "草稿会开放 %s，它们目前被原第 %d 行（%s）屏蔽（届时：%s）")
	wouldTurn  = say("%s would go from %s to %s", "%s将从“%s”变为“%s”")

	draftCounts = say("Findings under the draft: %d would be new, %d would be fixed, %d would stay, and %d would only be out of sight.",
		"若采用草稿：将新增 %d 处问题，修复 %d 处，%d 处不变，%d 处只是不再可见。")
	draftLabels = map[diff.Change]*lang.Phrase{
		diff.New: say("would be new", "将新增"), diff.Fixed: say("would be fixed", "将修复"),
		diff.StillOpen: say("would stay", "不变"), diff.NotRechecked: say("out of sight, not fixed", "不再可见，但未修复"),
	}
)

// isWhatIf reports whether the document compares one crawl under a draft with the same crawl without it.
func (d *Document) isWhatIf() bool {
	return d.diff != nil && d.diff.Before.ID == d.audit.ID && d.audit.Settings.Draft != nil
}

func (d *Document) titleWithDraft(title string) string {
	if d.audit.Settings.Draft == nil {
		return title
	}
	return d.say(draftTitle, title)
}

// flipped is the pages that a draft blocks, or those that it opens.
type flipped struct {
	urls  []string
	bots  site.BotSet
	flips int
}

func (d *Document) draftFlips() (blocked, opened flipped) {
	gather := func(involves func(*diff.Flip) bool) (pages flipped) {
		seen := map[string]bool{}
		for _, flip := range d.flips() {
			if !involves(flip) {
				continue
			}
			pages.bots, pages.flips = pages.bots.Or(flip.Bots.And(d.bots)), pages.flips+1
			for _, url := range flip.URLs {
				if !seen[url] {
					seen[url], pages.urls = true, append(pages.urls, url)
				}
			}
		}
		return pages
	}
	return gather(func(f *diff.Flip) bool { return f.To == audit.URLOnly }), gather(func(f *diff.Flip) bool { return f.From == audit.URLOnly })
}

// shutOut returns the bots that could enter the site, and that the draft leaves no page.
func (d *Document) shutOut() site.BotSet {
	before := d.diff.Before.Coverage().ByBot
	return d.bots.Where(func(bot int) bool { return d.isShutOut(bot) && before[bot].Robots != audit.RobotsBlocksStart })
}

// draftVerdict puts what the draft would block and open in front of the audit's own verdict, the gravest first.
func (d *Document) draftVerdict(v verdict) verdict {
	blocked, opened := d.draftFlips()
	blocks, opens := pageCount.With(len(blocked.urls)), pageCount.With(len(opened.urls))
	var parts []string
	if shut := d.shutOut(); !shut.IsEmpty() {
		parts = append(parts, d.say(draftShutsOut, d.someBots(shut)), d.say(alsoBlocks, blocks))
	} else if blocked.urls != nil {
		parts = append(parts, d.say(draftBlocks, blocks, d.someBots(blocked.bots)))
	}
	switch {
	case opened.urls != nil && parts != nil:
		parts = append(parts, d.say(alsoOpens, opens, d.someBots(opened.bots)))
	case opened.urls != nil:
		parts = append(parts, d.say(draftOpens, opens, d.someBots(opened.bots)))
	case parts == nil:
		parts = append(parts, d.say(draftChangesNothing))
	}
	if blocked.urls != nil && v.Tone == toneClean {
		v.Tone = toneWarning
	}
	v.Headline, v.Next, v.Tasks = parts[0], d.sentences(append(parts[1:], d.say(underThatDraft, v.Headline))...), d.sentences(v.Next, v.Tasks)
	return v
}

// draftFlip is Flip.Message for what has not happened yet.
func (d *Document) draftFlip(flip *diff.Flip) string {
	urls, from, to := urlCount.With(len(flip.URLs)), flip.From.Label().With(), flip.To.Label().With()
	switch {
	case flip.To == audit.URLOnly:
		return d.say(wouldBlock, flip.Rule.Number, flip.Rule.Text, urls, from)
	case flip.From == audit.URLOnly:
		return d.say(wouldOpen, urls, flip.Rule.Number, flip.Rule.Text, to)
	}
	return d.say(wouldTurn, urls, from, to)
}
