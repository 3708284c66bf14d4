package audit

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"botaudit/audit/lang"
	"botaudit/audit/lint"
	"botaudit/robots"
	"botaudit/site"
)

var (
	blockedUnchecked = lang.Counted("%d blocked URL was not checked for a hidden noindex.",
		"%d blocked URLs were not checked for a hidden noindex.", "%d 个被屏蔽的网址未检查是否藏有 noindex。").
		Hint("Add --probe-blocked to check.", "可用 --probe-blocked 检查。")
	blockedSkipped = lang.Counted("%d blocked URL was not checked, though the audit looked behind the rules: it looks like an action, has only nofollow links, is past the limit on such checks, or gave no answer.",
		"%d blocked URLs were not checked, though the audit looked behind the rules: they look like actions, have only nofollow links, are past the limit on such checks, or gave no answer.", "尽管审计查看了被屏蔽的内容，仍有 %d 个被屏蔽的网址未被检查：疑似操作类网址、只有 nofollow 链接、超出此类检查的上限或没有响应。").
		Hint("--probe-limit sets that limit.", "该上限由 --probe-limit 设置。")
	carriedOverPages = lang.Counted("For %d blocked URL, the report uses what a previous run saw there.", "For %d blocked URLs, the report uses what a previous run saw there.", "%d 个被屏蔽的网址使用了此前运行的记录。")
	failedPages      = lang.Counted("%d URL failed and was not checked.", "%d URLs failed and were not checked.", "%d 个网址请求失败，未被检查。")
	refusedPages     = lang.Counted("%d URL was refused and not checked.", "%d URLs were refused and not checked.", "%d 个网址拒绝访问，未被检查。")
	excludedPages    = lang.Counted("%d URL was left out of the audit on purpose.", "%d URLs were left out of the audit on purpose.", "%d 个网址被有意排除在审计之外。").
				Hint("See --include and --exclude.", "参见 --include 和 --exclude。")
	unfetchedPages  = lang.Counted("%d URL that the bot can reach was not fetched, so it is not checked.", "%d URLs that the bot can reach were not fetched, so they are not checked.", "%d 个爬虫可到达的网址尚未抓取，因此未被检查。")
	unfollowedPages = lang.Counted("%d URL that no followed link leads to was not checked.",
		"%d URLs that no followed link leads to were not checked.", "%d 个没有可跟踪链接的网址未被检查。").
		Hint("--follow-nofollow follows nofollow links.", "--follow-nofollow 可跟踪 nofollow 链接。")
	shellPages = lang.Counted("%d page looks like an empty app shell: the links and tags that its scripts add were not checked.",
		"%d pages look like empty app shells: the links and tags that their scripts add were not checked.", "%d 个网页像是空的应用外壳：由脚本添加的链接和标记未被检查。").
		Hint("Add --render.", "请加上 --render。")
	unrenderedPages = lang.Counted("%d page was not rendered, so what its scripts do was not checked.", "%d pages were not rendered, so what their scripts do was not checked.", "%d 个网页未能渲染，其脚本的行为未被检查。")
	withheldSome    = say("Some requests that pages' scripts wanted were not made, such as %s, so what depends on them was not checked.", "网页脚本的部分请求未被发出（如 %s），依赖这些请求的内容未被检查。")
	unreadSitemaps  = say("A sitemap could not be read in full, so URLs that only it lists were not checked.", "有站点地图未能完整读取，仅列于其中的网址未被检查。")
	foreignStarts   = lang.Counted("%d listed URL is on another host and was not checked.", "%d listed URLs are on other hosts and were not checked.", "列表中有 %d 个网址位于其他主机，未被检查。").
			Hint("--allow-host adds a host.", "可用 --allow-host 添加主机。")
	keptOutBots = say("The server kept these bots out at the start, so no other page was checked for them: %s.", "服务器在起始处就拒绝了以下爬虫，因此未替它们检查其他网页：%s。")
	sampledBots = lang.Counted("%d bot was served like the others on a sample of URLs (at least %d). Its other rows rest on another bot's request.",
		"%d bots were served alike on a sample of URLs (at least %d). Their other rows rest on another bot's request.",
		"%d 个爬虫在至少 %d 个抽样网址上得到的响应一致，其余网址的结果取自另一爬虫的请求。").Hint("--bot-sample all checks each.", "可用 --bot-sample all 逐一检查。")
	underBlanket = lang.Counted("%d page has no robots tag but staging's blanket one. A noindex of its own may be merged into that tag, so it was not checked. Move the blanket noindex to an X-Robots-Tag header.",
		"%d pages have no robots tag but staging's blanket one. A noindex of their own may be merged into that tag, so they were not checked. Move the blanket noindex to an X-Robots-Tag header.",
		"%d 个网页只有预发布站点的全站 robots 标记。其自身的 noindex 可能已并入该标记，因此未被检查。请改用 X-Robots-Tag 响应头来设置全站 noindex。")
	rawOnly  = say("JavaScript was not run.", "未执行 JavaScript。").Hint("--render runs it.", "可用 --render 执行。")
	lintOnly = say("Only robots.txt was checked, and no page.", "只检查了 robots.txt，未检查任何网页。").
			Hint("`botaudit crawl` shows which URLs each line decides.", "`botaudit crawl` 可显示每一行影响的网址。")
)

// noteList collects the notes of a report.
type noteList []lang.Text

func (l *noteList) addIf(applies bool, phrase *lang.Phrase, args ...any) {
	if applies {
		*l = append(*l, phrase.With(args...))
	}
}

// addCount adds a phrase whose one argument is a count, unless that is zero.
func (l *noteList) addCount(phrase *lang.Phrase, count int) { l.addIf(count > 0, phrase, count) }

// Unchecked says what the run did not check, and how to check it.
func (a *Audit) Unchecked() []lang.Text {
	var notes noteList
	if a.LintOnly {
		for _, file := range a.Files {
			if file.For.Overlaps(a.view.keptOut) {
				notes = append(notes, DescribeWithheld(file.RobotsFile, a.BotNames(file.For)))
			}
		}
		return append(notes, lintOnly.With())
	}
	v, c := a.view, a.Coverage()
	blocked := blockedUnchecked
	if a.Settings.ProbeBlocked {
		blocked = blockedSkipped
	}
	foreign := 0
	for _, id := range v.Starts() {
		if !a.InScope(a.URL(id)) && !v.isOld(id) && !a.Settings.Inspection {
			foreign++
		}
	}
	notes.addCount(blocked, c.BlockedNotProbed)
	notes.addCount(carriedOverPages, c.unchecked[carriedOver])
	notes.addCount(failedPages, c.unchecked[failed])
	notes.addCount(refusedPages, c.unchecked[refused])
	notes.addCount(unfetchedPages, c.unchecked[unfetched])
	notes.addCount(excludedPages, c.unchecked[excluded])
	notes.addCount(unfollowedPages, c.unchecked[unfollowed])
	notes.addCount(foreignStarts, foreign)
	notes.addCount(underBlanket, v.countUnderBlanket())
	notes.addCount(shellPages, c.unchecked[appShell])
	notes.addCount(unrenderedPages, c.unchecked[notRendered])
	notes = slices.Concat(notes, a.skippedByGuards(), a.view.onePageNotes(), a.unappliedHosting(), v.listNotes(), v.uncheckedInLogs())
	notes.addIf(c.withheld != "", withheldSome, c.withheld)
	notes.addIf(v.hasUnreadSitemap(), unreadSitemaps)
	notes.addIf(!v.keptOut.IsEmpty() && v.keptOut != v.All, keptOutBots, strings.Join(a.BotNames(v.keptOut), ", "))
	notes.addIf(!c.borrowing.IsEmpty(), sampledBots, c.borrowing.Len(), a.Settings.BotSample.URLs())
	notes.addIf(!a.Settings.Render && c.unchecked[appShell] == 0 && !v.Scripted.IsEmpty(), rawOnly)
	return notes
}

var (
	usedDraft   = say("A draft robots.txt (SHA-256 %s) was used in place of the served one.", "使用了 robots.txt 草稿（SHA-256 %s），而非线上文件。")
	usedStaging = say("Pages were fetched from staging and are shown under their live names: %s.", "网页取自预发布站点，并以正式网址显示：%s。")
	noBlanket   = say("Staging was said to have a blanket noindex (%s), but the start page has no such noindex, so nothing was set aside.", "预发布站点被声明带有全站 noindex（%s），但起始网页上没有这样的 noindex，因此未作任何排除。").
			Hint("Check --staging-noindex.", "请检查 --staging-noindex。")
	noRobotsFile  = say("%s is missing (%s), so everything may be fetched.", "%s 不存在（%s），因此所有网址都允许抓取。")
	sharedFetch   = say("Each page was fetched once, as the first of these bots that may fetch it; what a site shows only to the others was not checked.", "每个网页只抓取一次，使用第一个获准抓取的爬虫身份；网站仅向其他爬虫展示的内容未被检查。")
	ownAgent      = say("Pages were fetched with the User-Agent %q.", "抓取网页时使用的 User-Agent 为 %q。")
	disobedient   = say("These bots may not obey robots.txt, so a verdict says what the file asks, not what happens: %s.", "以下爬虫可能不遵守 robots.txt，结论只表示文件的要求，而非实际行为：%s。")
	controlTokens = say("These are control tokens that never fetch; a verdict says how content may be used: %s.", "以下名称只是控制令牌，从不抓取网页；结论表示内容可被如何使用：%s。")
	assumedMerge  = say("These bots do not document all page directives, such as noindex; Google's reading is assumed: %s.", "以下爬虫未完整说明对 noindex 等网页指令的支持，此处假定与 Google 相同：%s。")
	mayIgnoreTag  = say("These bots may ignore a robots tag that does not name them, though it is counted here: %s.", "以下爬虫可能会忽略未指名它们的 robots 标记，但此处仍计入该标记：%s。")
	statedWishes  = say("Stated preferences, which change no verdict: %s", "网站声明的偏好（不影响任何结论）：%s")
	lapsed        = say("The acceptance of %s expired on %s, so its findings count again.", "对 %s 的接受已于 %s 到期，相关问题重新计入。")
)

const maxPreferences = 5

// Conditions says how the run was made, and what it assumes.
func (a *Audit) Conditions() []lang.Text {
	var notes noteList
	s := a.Settings
	notes.addIf(s.Draft != nil, usedDraft, fmt.Sprintf("%.6x", sha256.Sum256(s.Draft)))
	notes.addIf(len(s.MapHosts) > 0, usedStaging, strings.Join(s.MapHosts, ", "))
	notes.addIf(s.Folder != "", usedFolder, s.Folder)
	notes = append(notes, a.view.logConditions()...)
	hasBlanket := !a.AllBots().Where(func(bot int) bool { return a.view.Blankets(bot) != nil }).IsEmpty()
	notes.addIf(s.StagingNoindex != "" && !hasBlanket, noBlanket, string(s.StagingNoindex))
	for _, acceptance := range s.Accept {
		notes.addIf(hasExpired(acceptance, a.Started), lapsed, strings.TrimSpace(acceptance.ID+" "+acceptance.URL), day(acceptance.Expires))
	}
	var preferences []string
	for _, file := range a.Files {
		notes.addIf(file.Availability() == robots.Missing && !a.lacksRootRobots() && !file.Challenge && !file.For.Without(a.view.keptOut).IsEmpty(), noRobotsFile, file.Location, file.Detail)
		first, last := lint.CloudflareLines(file.File)
		notes.addIf(first != 0, cloudflarePart, first, last, file.Location)
		for _, line := range file.File.Lines {
			if (strings.EqualFold(line.Name, "content-signal") || strings.EqualFold(line.Name, "content-usage")) && len(preferences) < maxPreferences {
				preferences = append(preferences, line.Text)
			}
		}
	}
	notes.addIf(preferences != nil, statedWishes, strings.Join(preferences, "; "))
	notes.addIf(s.UserAgent != "", ownAgent, s.UserAgent)
	notes.addIf(a.view.sharedRequests(), sharedFetch)
	var bots []robots.Bot
	for _, bot := range a.Bots {
		bots = append(bots, bot.Bot)
	}
	notes = append(notes, VerdictCaveats(bots)...)
	if !a.LintOnly {
		notes = append(notes, caveat(bots, assumedMerge, func(b robots.Bot) bool { return b.Assumed&robots.AssumedDirectives != 0 })...)
		notes = append(notes, caveat(bots, mayIgnoreTag, func(b robots.Bot) bool { return b.MayIgnoreRobotsTag })...)
	}
	return notes
}

// VerdictCaveats names the bots for which a robots.txt verdict means less than it seems to.
func VerdictCaveats(bots []robots.Bot) []lang.Text {
	return append(caveat(bots, disobedient, func(b robots.Bot) bool { return b.Obeys != robots.Obeys }),
		caveat(bots, controlTokens, func(b robots.Bot) bool { return b.ControlOnly })...)
}

var allBotsBut = say("all but %s", "除 %s 以外的全部")

// caveat words a phrase with the bots that it applies to, if there are any. It names the others if those are far fewer.
func caveat(bots []robots.Bot, phrase *lang.Phrase, applies func(robots.Bot) bool) []lang.Text {
	const many = 8
	var names, others []string
	for _, bot := range bots {
		if applies(bot) {
			names = append(names, bot.Name())
		} else {
			others = append(others, bot.Name())
		}
	}
	switch {
	case names == nil:
		return nil
	case others != nil && len(names) >= max(many, 2*len(others)):
		return []lang.Text{phrase.With(allBotsBut.With(strings.Join(others, ", ")))}
	}
	return []lang.Text{phrase.With(strings.Join(names, ", "))}
}

// sharedRequests reports whether one request stood for bots with different User-Agents, as in runs stored in format 1.
func (v *view) sharedRequests() bool {
	for _, landing := range v.Landings() {
		for bot := range landing.Bots.All() {
			if answer, found := v.AnswerFor(landing.URL, bot); found && answer.Fetch.For.Has(bot) && !answer.Fetch.CarriedOver && v.fetchedAs(answer.Fetch, bot) != v.requesters[bot].name {
				return true
			}
		}
	}
	return false
}

func (v *view) countUnderBlanket() (count int) {
	if v.Run.Settings.StagingNoindex == "" {
		return 0
	}
	var last site.ID
	for id, answer := range v.contentPages() {
		isUnknown := func(bot int) bool {
			return v.BlanketMayHideNoindex(answer.Properties, bot) && v.indexBy(id, answer, bot) == Unknown
		}
		if id != last && !answer.Bots.Where(isUnknown).IsEmpty() {
			count, last = count+1, id
		}
	}
	return count
}
