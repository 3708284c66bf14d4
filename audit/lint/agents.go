package lint

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"botaudit/internal/spell"
	"botaudit/robots"
)

// knownBots maps each lower-case name that a known bot answers to, such as "yandex", to that bot.
var knownBots = sync.OnceValue(func() map[string]robots.Bot {
	bots := map[string]robots.Bot{}
	for _, bot := range robots.Bots() {
		if bot.Variant == "" { // a variant has no name of its own in robots.txt
			bots[bot.Name()] = bot
		}
	}
	for _, bot := range robots.Bots() {
		if _, own := bots[strings.ToLower(bot.Fallback)]; !own && bot.Purpose == robots.Search && bot.Fallback != "" {
			bots[strings.ToLower(bot.Fallback)] = bot
		}
	}
	return bots
})

// tokens maps each known bot's lower-case names to their usual spelling.
var tokens = sync.OnceValue(func() map[string]string {
	tokens := map[string]string{}
	for _, bot := range robots.Bots() {
		for _, name := range bot.Chain() {
			tokens[strings.ToLower(name)] = name
		}
	}
	delete(tokens, robots.Wildcard)
	return tokens
})

// knownAgents holds the tokens, and other real crawlers whose names would pass for misspellings of them.
var knownAgents = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{"amazonadbot": true, "yandexadnet": true, "msnbot-media": true, "msrbot": true, "getbot": true, "binget": true}
	for name := range tokens() {
		known[name] = true
	}
	return known
})

// KnownBot returns the listed bot that answers to a lower-case name.
func KnownBot(name string) (robots.Bot, bool) {
	bot, known := knownBots()[name]
	return bot, known
}

// IsKnownAgent reports whether a lower-case name is that of a real crawler, and so is no misspelling.
func IsKnownAgent(name string) bool { return knownAgents()[name] }

// AgentName returns the lower-case name that a User-agent line addresses: its first token
// if only that is a known name, as in "Googlebot/2.1", and otherwise its whole name.
func AgentName(agent *robots.Line) string {
	names := robots.AgentNames(agent.Value)
	token, whole := names[0], names[len(names)-1]
	if IsKnownAgent(token) && !IsKnownAgent(whole) {
		return token
	}
	return whole
}

// AgentLine returns the first User-agent line that leads to a policy, which must have a group.
func AgentLine(policy *robots.Policy) *robots.Line {
	agents := policy.Groups[0].Agents
	return agents[slices.IndexFunc(agents, func(l *robots.Line) bool { return slices.Contains(robots.AgentNames(l.Value), policy.Name) })]
}

// brandNames maps names that people write, but no bot answers to, to the bot that they mean.
var brandNames = map[string]string{
	"google": "Googlebot", "bing": "bingbot", "baidu": "Baiduspider", "baidubot": "Baiduspider", "openai": "GPTBot",
	"duckduckgo": "DuckDuckBot", "duckduckgobot": "DuckDuckBot",
}

// longName is the length from which a name that is one letter from a token is taken for a typo.
// Many real bots are a letter or two away from a short one, as Birubot is from bingbot.
const longName = 9

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// bareToken is a token in lower case and without separators, and its usual spelling.
type bareToken struct{ bare, spelling string }

var bareTokens = sync.OnceValue(func() (all []bareToken) {
	for _, name := range slices.Sorted(maps.Keys(tokens())) {
		all = append(all, bareToken{separators.Replace(name), tokens()[name]})
	}
	return all
})

// meantAgent returns the known token that a lower-case name is a misspelling of, if any.
func meantAgent(name string) string {
	if meant, isBrand := brandNames[name]; isBrand {
		return meant
	}
	name = separators.Replace(name)
	for _, token := range bareTokens() {
		if name != "" && isTypoOf(name, token.bare) {
			return token.spelling
		}
	}
	return ""
}

// isTypoOf reports whether a name is a token in the plural, with two letters swapped or one doubled or, if long, with one letter wrong.
func isTypoOf(name, token string) bool {
	if name[0] != token[0] || max(len(token)-len(name), len(name)-len(token)) > 1 {
		return false
	}
	if name == token || name == token+"s" {
		return true
	}
	for i := 1; i < len(name)-1; i++ {
		swapped := name[:i] + name[i+1:i+2] + name[i:i+1] + name[i+2:]
		if len(token) > len("ccbot") && (swapped == token || name[i] == name[i+1] && name[:i]+name[i+1:] == token) {
			return true
		}
	}
	// A digit makes another name, as in Googlebot2 or 365Spider.
	_, edits := spell.Nearest(name, []string{token})
	return edits == 1 && len(token) >= longName && !strings.ContainsAny(name, "0123456789")
}
