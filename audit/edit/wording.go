package edit

import (
	"slices"
	"strings"

	"botaudit/audit/lang"
	"botaudit/robots"
)

var (
	closesStart = lang.New("No edit is offered, because the obvious one would close the start page to %s. Decide whether that is meant; if not, remove the line or narrow the rule.",
		"不提供修改建议：直接修改会使 %s 无法抓取起始页。请确认这是否是本意；若不是，请删除这一行或缩小规则的范围。")
	closesSite = lang.New("No edit is offered, because the obvious one would close nearly the whole site to %s. Decide whether that is meant; if not, remove the line or narrow the rule.",
		"不提供修改建议：直接修改会使 %s 几乎无法抓取整个网站。请确认这是否是本意；若不是，请删除这一行或缩小规则的范围。")
	closesNeeded = lang.New("No edit is offered, because the obvious one would close %s to %s, and %s. Decide which of the two is meant.",
		"不提供修改建议：直接修改会使 %[2]s 无法抓取 %[1]s，而%[3]s。请确认哪一个才是本意。")
	hitsOthers = lang.New("No edit is offered, because the obvious one would also change the rules for %s. Give the bots that are meant a group of their own first.",
		"不提供修改建议：直接修改还会改变其他爬虫适用的规则，包括%s。请先为目标爬虫单独建一个组。")
	tooLarge = lang.New("No edit is offered, because bots read only 500 KiB and the file would be longer. Shorten it first.",
		"不提供修改建议：爬虫只读取前 500 KiB，而修改后的文件会超过该大小。请先精简文件。")
	notProved = lang.New("No edit is offered: the file needs so many that this one was not checked. Make the others, and run this again.",
		"不提供修改建议：需要修改的地方太多，这一处未经检查。请先完成其他修改，再重新运行。")
	correctFirst = lang.New("Settle the other finding on line %d first, and run this again.", "请先处理第 %d 行的另一个问题，再重新运行。")

	opens       = lang.New("It opens %s to %s.", "此修改会开放%s，对象是%s。")
	closes      = lang.New("It closes %s to %s.", "此修改会屏蔽%s，对象是%s。")
	withURLs    = lang.Counted("%[2]s (%[1]d crawled URL: %[3]s)", "%[2]s (%[1]d crawled URLs: %[3]s)", "%[2]s（%[1]d 个已发现的网址：%[3]s）")
	matching    = lang.New("URLs that match %s", "匹配 %s 的网址")
	moreFlips   = lang.New("Other bots are affected too.", "其他爬虫也会受到影响。")
	noChange    = lang.New("It opens and closes nothing.", "此修改不会开放或屏蔽任何网址。")
	noFlipFound = lang.New("No URL was found that it opens or closes.", "未发现因此而开放或被屏蔽的网址。")
	inBatch     = lang.New("This edit was checked as one of %d, and what follows is true of them together.", "此修改与其他修改共 %d 处一并检查，以下是它们的总体效果。")
	notAlone    = lang.New("Make this edit only together with the others for this file.", "此修改必须与该文件的其他修改一并进行。")

	unnamedBots = lang.New("every bot without a group of its own", "所有没有专属组的爬虫")
	botNames    = lang.New("%s", " %s")
	both        = lang.New("%s, and %s", "%s以及%s")
	andMore     = lang.New("%s and %d more", "%s 及另外 %d 个")
	verbatim    = lang.New("%s", "%s")
	twoLines    = lang.New("%s\n%s", "%s\n%s")
)

// CorrectFirst is the Refusal for an edit that must wait until a line has been corrected.
func CorrectFirst(line int) lang.Text { return correctFirst.With(line) }

// ClosesStart is the Refusal for an edit that would close the start page to a search bot.
func ClosesStart(bot robots.Bot) lang.Text { return closesStart.With(bot.Name()) }

// Advice says what to do and what that opens and closes, or why no edit is offered.
func (e *Edit) Advice() lang.Text {
	if !e.Offered() {
		return e.Refusal
	}
	advice := e.Action
	if e.Dependent {
		advice = twoLines.With(advice, notAlone.With())
	}
	if e.batchSize > 1 && len(e.Effect.Changed) > 0 {
		advice = twoLines.With(advice, inBatch.With(e.batchSize))
	}
	return twoLines.With(advice, e.Effect.Summary(shortList))
}

// shortList is how many paths, bots or flips a piece of advice names.
const shortList = 3

// Summary says what is opened and closed, with a line for each of at most that many flips.
func (e *Effect) Summary(most int) lang.Text {
	switch {
	case len(e.Changed) == 0:
		return noChange.With()
	case len(e.Flips) == 0:
		return noFlipFound.With()
	}
	summary := e.Flips[0].summary()
	for i, flip := range e.Flips[1:] {
		if i+1 == most {
			return twoLines.With(summary, moreFlips.With())
		}
		summary = twoLines.With(summary, flip.summary())
	}
	return summary
}

func (f Flip) summary() lang.Text {
	what := matching.With(list(widest(f.Patterns)))
	if f.Patterns == nil {
		what = samples(f.Paths)
	} else if f.Paths != nil {
		what = withURLs.With(len(f.Paths), what, samples(f.Paths))
	}
	if f.Opens {
		return opens.With(what, botList(f.Bots))
	}
	return closes.With(what, botList(f.Bots))
}

// widest leaves "/" alone of patterns that include it, since it matches all that the others do.
func widest(patterns []string) []string {
	if slices.Contains(patterns, "/") {
		return []string{"/"}
	}
	return patterns
}

// samples lists the first few paths, or only the first if one of them has to be cut to fit a line.
func samples(paths []string) lang.Text {
	const longest = 70
	if !slices.ContainsFunc(paths[:min(len(paths), shortList)], func(path string) bool { return len(path) > longest }) {
		return list(paths)
	}
	first := paths[0]
	if len(first) > longest {
		first = first[:longest] + "…" // an escaped path is ASCII
	}
	if len(paths) == 1 {
		return verbatim.With(first)
	}
	return andMore.With(first, len(paths)-1)
}

func botList(names []string) lang.Text {
	named := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == robots.Wildcard })
	switch len(named) {
	case 0:
		return unnamedBots.With()
	case len(names):
		return botNames.With(list(named))
	}
	return both.With(unnamedBots.With(), botNames.With(list(named)))
}

func list(items []string) lang.Text {
	if len(items) <= shortList {
		return verbatim.With(strings.Join(items, ", "))
	}
	return andMore.With(strings.Join(items[:shortList], ", "), len(items)-shortList)
}
