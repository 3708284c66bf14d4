package robots

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Purpose is what a bot fetches pages for.
type Purpose string

// The purposes.
const (
	Search     Purpose = "search"
	Media      Purpose = "media"
	Ads        Purpose = "ads"
	AITraining Purpose = "ai-training"
	AISearch   Purpose = "ai-search"
	AIUser     Purpose = "ai-user"
	Preview    Purpose = "preview"
	Tool       Purpose = "tool"
	Custom     Purpose = "custom"
)

// Obedience is whether a bot obeys robots.txt, according to its vendor.
type Obedience string

// The levels of obedience. For a bot that does not obey, a verdict only says what the file asks of it.
const (
	Obeys    Obedience = "yes"
	MayNot   Obedience = "may not"
	Disobeys Obedience = "no"
	Unstated Obedience = "unconfirmed"
)

// Assumption marks what we apply to a bot although its vendor does not document it.
type Assumption uint8

// The assumptions.
const (
	AssumedChain      Assumption = 1 << iota // which robots.txt groups it uses, and in what order
	AssumedDirectives                        // how it reads robots meta tags and X-Robots-Tag
	AssumedUserAgent                         // its exact User-Agent header
)

// Names lists the assumptions.
func (a Assumption) Names() []string {
	names := []string{}
	for i, name := range []string{"chain", "directives", "user-agent"} {
		if a&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// How many uncompressed bytes of a page a bot reads.
const (
	ShortPageLimit = 2 << 20
	PageLimit      = 15 << 20
)

// Bot describes a crawler. It is plain data and no method consults the table of
// known bots, so a stored Bot keeps its meaning when the table changes.
type Bot struct {
	Token   string // its name in robots.txt
	Variant string // tells apart bots that share a token, such as "desktop"; usually empty
	Purpose Purpose

	Fallback        string   // the group used when the bot has none of its own
	MoreFallbacks   []string // the groups tried after Fallback, in order
	IgnoresWildcard bool
	Obeys           Obedience
	MaxCrawlDelay   time.Duration // zero if Crawl-delay is not known to be honoured

	MetaNames []string // meta tag names that it reads besides "robots" and its token
	// MayIgnoreRobotsTag is set when the vendor warns that a directive for all robots
	// may not reach this bot, so that only one that names the bot is certain to apply.
	MayIgnoreRobotsTag bool

	// ControlOnly marks a control token, such as Google-Extended, which sends no requests.
	// UserAgent, FetcherToken and FetcherFallback then describe the crawler that fetches for it.
	ControlOnly     bool
	FetcherToken    string // empty if the token belongs to no particular crawler
	FetcherFallback string

	RunsScripts bool
	ShortPages  bool // reads ShortPageLimit, not PageLimit
	Assumed     Assumption
	UserAgent   string
	Docs        string
}

// NewCustom returns the bot that "custom:Token" stands for.
func NewCustom(token string) (Bot, error) {
	isInvalid := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune("*/#", r) }
	if token == "" || strings.ContainsFunc(token, isInvalid) {
		return Bot{}, fmt.Errorf("%q is no robots.txt token; write it as custom:MyBot", customPrefix+token)
	}
	return Bot{
		Token: token, Purpose: Custom, Obeys: Obeys, Assumed: AssumedChain | AssumedDirectives | AssumedUserAgent,
		UserAgent: "Mozilla/5.0 (compatible; " + token + ")",
	}, nil
}

// Name identifies the bot in options and reports: its token in lower case, followed by its
// variant if it has one, as in "googlebot-desktop". Use Token to look for it in a robots.txt.
func (b Bot) Name() string {
	if b.Variant == "" {
		return strings.ToLower(b.Token)
	}
	return strings.ToLower(b.Token + "-" + b.Variant)
}

// Chain lists the group names that the bot looks for, in order.
func (b Bot) Chain() []string {
	chain := []string{b.Token}
	if b.Fallback != "" {
		chain = append(chain, b.Fallback)
	}
	chain = append(chain, b.MoreFallbacks...)
	if !b.IgnoresWildcard {
		chain = append(chain, Wildcard)
	}
	return chain
}

// Fetcher returns the crawler that makes the bot's requests, which is the bot itself unless it
// is a control token. A control token's fetcher has only what a request depends on: its groups,
// User-Agent and page limit. It is called "botaudit" if the token belongs to no particular crawler.
func (b Bot) Fetcher() Bot {
	if !b.ControlOnly {
		return b
	}
	return Bot{
		Token: cmp.Or(b.FetcherToken, "botaudit"), Fallback: b.FetcherFallback,
		Obeys: Obeys, ShortPages: b.ShortPages, UserAgent: b.UserAgent,
	}
}

// DirectiveNames lists the meta names and X-Robots-Tag prefixes that address this bot, apart from "robots".
func (b Bot) DirectiveNames() []string {
	return append([]string{strings.ToLower(b.Token)}, b.MetaNames...)
}

// NamesItself reports whether the bot's User-Agent has its token, so that an access log can show its requests.
func (b Bot) NamesItself() bool {
	return !b.ControlOnly && strings.Contains(strings.ToLower(b.UserAgent), strings.ToLower(b.Token))
}
