package accesslog

import (
	"slices"
	"strings"

	"botaudit/robots"
	"botaudit/site"
)

// agents finds the bot that a User-Agent names.
type agents struct {
	bots []*namedBot     // the longest token first, so that Googlebot-Image is not taken for Googlebot
	ours map[string]bool // those that botaudit sends, folded
	seen map[string]agent
}

type namedBot struct {
	robots.Bot
	token string // in lower case
	index int    // in agents.bots
}

type agent struct {
	bot *namedBot // nil for a visitor
	// mayBeOurs says that botaudit sends exactly this User-Agent.
	mayBeOurs bool
}

// maxCached bounds each cache, since a client can make up a new User-Agent or URL for every request.
const maxCached = 100_000

// newAgents knows the table of bots, and those of some runs.
func newAgents(runs []site.Run) *agents {
	a := &agents{ours: map[string]bool{}, seen: map[string]agent{}}
	for _, bot := range robots.Bots() {
		a.add(bot)
	}
	for _, run := range runs {
		a.ours[fold(run.Settings.UserAgent)] = true
		for _, bot := range run.Bots {
			a.add(bot.Bot)
		}
	}
	slices.SortStableFunc(a.bots, func(x, y *namedBot) int { return len(y.token) - len(x.token) })
	for i, bot := range a.bots {
		bot.index = i
	}
	return a
}

func (a *agents) add(bot robots.Bot) {
	token := strings.ToLower(bot.Token)
	a.ours[fold(bot.UserAgent)] = true
	if bot.NamesItself() && !slices.ContainsFunc(a.bots, func(b *namedBot) bool { return b.token == token }) {
		a.bots = append(a.bots, &namedBot{Bot: bot, token: token})
	}
}

// spaces undoes how IIS and CloudFront write a User-Agent.
var spaces = strings.NewReplacer("+", " ", "%20", " ", "%2520", " ")

func fold(userAgent string) string { return strings.ToLower(spaces.Replace(userAgent)) }

func (a *agents) name(userAgent []byte) agent {
	const longest = 400
	userAgent = userAgent[:min(len(userAgent), longest)]
	if known, found := a.seen[string(userAgent)]; found {
		return known
	}
	folded := fold(string(userAgent))
	named := agent{mayBeOurs: a.ours[folded]}
	if at := slices.IndexFunc(a.bots, func(bot *namedBot) bool { return names(folded, bot.token) }); at >= 0 {
		named.bot = a.bots[at]
	}
	if len(a.seen) == maxCached/10 {
		clear(a.seen)
	}
	a.seen[string(userAgent)] = named
	return named
}

// names reports whether a token stands in a User-Agent as the client's name: not in a longer name or a URL, nor after "like".
func names(userAgent, token string) bool {
	for from := 0; ; from++ {
		at := strings.Index(userAgent[from:], token)
		if at < 0 {
			return false
		}
		from += at
		before, after := userAgent[:from], userAgent[from+len(token):]
		starts := before == "" || strings.ContainsAny(before[from-1:], " (;,") && !strings.HasSuffix(before, "like ")
		if starts && (after == "" || strings.ContainsAny(after[:1], " /();,")) {
			return true
		}
	}
}
