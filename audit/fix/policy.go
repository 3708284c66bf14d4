package fix

import (
	"fmt"
	"slices"
	"strings"

	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/audit/lint"
	"botaudit/robots"
)

// policy is the bots to block and to allow, one for each token.
type policy []choice

type choice struct {
	robots.Bot
	block   bool
	setSize int // of the name that chose it; the narrower name wins
}

func newPolicy(block, allow []string) (p policy, err error) {
	for i, name := range slices.Concat(block, allow) {
		bots, err := robots.Choose(name)
		if err != nil {
			return nil, err
		}
		if len(bots) == 1 && bots[0].Variant != "" {
			return nil, fmt.Errorf("%s has no name of its own in robots.txt, so it cannot be told from %s; name that instead", bots[0].Name(), strings.ToLower(bots[0].Token))
		}
		for _, bot := range bots {
			chosen := choice{bot, i < len(block), len(bots)}
			switch at := p.find(bot.Name()); {
			case bot.Variant != "":
			case at < 0:
				p = append(p, chosen)
			case chosen.setSize < p[at].setSize:
				p[at] = chosen
			case chosen.setSize == p[at].setSize && chosen.block != p[at].block:
				return nil, fmt.Errorf("%s is both to be blocked and to be allowed", bot.Name())
			}
		}
	}
	return p, nil
}

func (p policy) find(name string) int {
	return slices.IndexFunc(p, func(c choice) bool { return strings.EqualFold(c.Token, name) })
}

// otherBot returns a bot that is not in the policy and whose rules have changed, or "".
func (p policy) otherBot(effect *edit.Effect) string {
	for _, changed := range effect.Changed {
		// Google reads "MJ12bot" as "MJ", so a group for one is a group for both.
		isAlias := func(c choice) bool { return robots.AgentNames(c.Token)[0] == changed.Name }
		if p.find(changed.Name) < 0 && !slices.ContainsFunc(p, isAlias) {
			return changed.Name
		}
	}
	return ""
}

// keepOthers drops the corrections that would change the rules of a bot which the policy does not name.
func (p policy) keepOthers(file *robots.File, edits []*edit.Edit) []*edit.Edit {
	if len(p) == 0 {
		return edits
	}
	edits = slices.DeleteFunc(edits, func(e *edit.Edit) bool { return e.Dependent || p.otherBot(e.Effect) != "" })
	// What is left was not proved as a whole, and two edits can do what neither does alone.
	for len(edits) > 0 && !p.isSafe(file, edits) {
		edits = edits[:len(edits)/2]
	}
	return edits
}

func (p policy) isSafe(file *robots.File, edits []*edit.Edit) bool {
	effect := edit.Compare(file, robots.Parse(edit.Apply(file, edits...)), nil)
	return p.otherBot(effect) == "" && !effect.Harmful()
}

// isMet reports whether a file treats the bot as chosen. An allowed bot stays bound by rules for parts of the site.
func (c choice) isMet(file *robots.File) bool {
	rules := file.For(c.Bot).Rules()
	if c.block {
		return slices.ContainsFunc(rules, blocksAll) && !slices.ContainsFunc(rules, isException)
	}
	return !slices.ContainsFunc([]string{"/", edit.AnyPage}, func(path string) bool {
		verdict := file.For(c.Bot).Check(path)
		return !verdict.Allowed && shutsOut(verdict.Rule)
	})
}

func isException(rule *robots.Line) bool { return rule.Field == robots.Allow && rule.Value != "" }

// shutsOut reports whether a rule blocks the start page, alone or with all else.
func shutsOut(rule *robots.Line) bool {
	return rule.Field == robots.Disallow && rule.Value != "" && robots.NewPattern(rule.Value).Match("/")
}

func blocksAll(rule *robots.Line) bool { return shutsOut(rule) && edit.CoversSite(rule.Value) }

var (
	ignoreRobots = lang.New("These bots ignore robots.txt, so only the server can keep them out: %s.", "以下爬虫不遵守 robots.txt，只能在服务器上拦截：%s。")
	mayIgnore    = lang.New("These bots may ignore robots.txt: %s.", "以下爬虫可能不遵守 robots.txt：%s。")
	notStated    = lang.New("It is not confirmed that these obey robots.txt: %s.", "尚未证实以下爬虫会遵守 robots.txt：%s。")
	sharedToken  = lang.New("The same rules bind these bots, which have no name of their own in robots.txt: %s.", "以下爬虫在 robots.txt 中没有自己的名称，因此受同样的规则约束：%s。")
	inCloudflare = lang.New("Lines %d to %d are added by Cloudflare's managed robots.txt. Leave them out of your own file; a change to them needs that feature turned off.",
		"第 %d 至 %d 行由 Cloudflare 的托管 robots.txt 功能添加。请勿把它们写进自己的文件；如需更改，须先关闭该功能。")
)

func (p policy) notes(file *robots.File) (notes []lang.Text) {
	byObedience := map[robots.Obedience][]string{}
	for _, c := range p {
		byObedience[c.Obeys] = append(byObedience[c.Obeys], c.Name())
	}
	var variants []string
	for _, bot := range robots.Bots() {
		if bot.Variant != "" && p.find(bot.Token) >= 0 {
			variants = append(variants, bot.Name())
		}
	}
	add := func(phrase *lang.Phrase, names []string) {
		if len(names) > 0 {
			notes = append(notes, phrase.With(strings.Join(names, ", ")))
		}
	}
	add(ignoreRobots, byObedience[robots.Disobeys])
	add(mayIgnore, byObedience[robots.MayNot])
	add(notStated, byObedience[robots.Unstated])
	add(sharedToken, variants)
	if first, last := lint.CloudflareLines(file); first != 0 {
		notes = append(notes, inCloudflare.With(first, last))
	}
	return notes
}
