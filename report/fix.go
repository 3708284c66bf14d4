package report

import (
	"cmp"
	"io"
	"strings"

	"botaudit/audit/diff"
	"botaudit/audit/fix"
	"botaudit/audit/lang"
)

// Correction is what `fix` did to a robots.txt.
type Correction struct {
	*fix.Result
	Before string
	Run    *diff.Diff // the stored run under both versions; nil if there is none
}

var (
	nothingToFix  = lang.New("Nothing was changed.", "未作任何修改。")
	effectHeading = lang.New("What changes:", "修改的效果：")
	flipsHeading  = lang.New("On run %d (%s):", "对第 %d 次运行（%s）的影响：")
	noPageFlips   = lang.New("No page changes its outcome for the bots of that run: %s.", "对该次运行的爬虫（%s）而言，没有网页的结果发生变化。")
	noRunToJudge  = lang.New("No stored run has this robots.txt, so the edits were not checked against the site's URLs.", "没有使用这份 robots.txt 的已保存运行，因此未用网站的网址检查这些修改。")
	leftHeading   = lang.New("Left for you to decide, by line of the corrected file:", "以下问题需要由您决定（行号以修改后的文件为准）：")
	leftLine      = lang.New("Line %d (%s) [%s]", "第 %d 行（%s）[%s]")
	flipOfBots    = lang.New("%s, for %s: %s", "%s，涉及 %s：%s")
	leftOut       = lang.New("%d more.", "另有 %d 项。").Hint("`botaudit lint` lists them.", "可用 `botaudit lint` 查看。")
	moreFlipped   = lang.New("%d more.", "另有 %d 项。").Hint("`botaudit report --robots-file` lists them.", "可用 `botaudit report --robots-file` 查看。")
)

// maxCorrectionItems keeps each list to about a screen.
const maxCorrectionItems = 20

// Write gives the diff, what it opens and closes, and what is left for a person.
func (c Correction) Write(w io.Writer, l lang.Language) error {
	var parts []string
	section := func(heading string, items ...string) {
		parts = append(parts, heading+"\n  "+strings.ReplaceAll(strings.Join(items, "\n"), "\n", "\n  "))
	}
	if c.Body == c.Before {
		parts = append(parts, nothingToFix.In(l))
	} else {
		parts = append(parts, strings.TrimSuffix(diff.Unified(c.Before, c.Body), "\n"))
		section(effectHeading.In(l), c.Effect.Summary(maxCorrectionItems).In(l))
		if c.Run == nil {
			parts = append(parts, noRunToJudge.In(l))
		} else {
			section(flipsHeading.In(l, c.Run.After.ID, c.Run.After.Settings.Site()), c.flips(l)...)
		}
	}
	for _, note := range c.Notes {
		parts = append(parts, note.In(l))
	}
	if len(c.Left) > 0 {
		section(leftHeading.In(l), c.left(l)...)
	}
	_, err := io.WriteString(w, Plain(strings.ReplaceAll(strings.Join(parts, "\n\n"), "\t", " "))+"\n")
	return err
}

func (c Correction) flips(l lang.Language) (lines []string) {
	for i, flip := range c.Run.Flips {
		if i == maxCorrectionItems {
			return append(lines, moreFlipped.In(l, len(c.Run.Flips)-i))
		}
		examples := flip.URLs[:min(len(flip.URLs), maxExamples)]
		lines = append(lines, flipOfBots.In(l, flip.Message(l), strings.Join(c.Run.After.BotNames(flip.Bots), ", "), strings.Join(examples, "  ")))
	}
	if lines == nil {
		return []string{noPageFlips.In(l, strings.Join(c.Run.After.BotNames(c.Run.After.AllBots()), ", "))}
	}
	return lines
}

func (c Correction) left(l lang.Language) (lines []string) {
	for i, problem := range c.Left {
		if i == maxCorrectionItems {
			return append(lines, leftOut.In(l, len(c.Left)-i))
		}
		heading := "[" + problem.Check.ID + "]"
		if problem.Line != nil {
			heading = leftLine.In(l, problem.Line.Number, problem.Line.Text, problem.Check.ID)
		}
		text := cmp.Or(problem.Message, problem.Check.Why.With()).In(l) + "\n" + cmp.Or(problem.Fix, problem.Check.Fix.With()).In(l)
		lines = append(lines, heading+"\n  "+strings.ReplaceAll(text, "\n", "\n  "))
	}
	return lines
}
