package config

import (
	"github.com/spf13/pflag"

	"botaudit/audit"
	"botaudit/audit/lang"
	"botaudit/report"
)

// Flag names by topic, for commands to pick from and help to be grouped by.
var (
	ScopeFlags   = []string{"bot", "bot-sample", "probe-blocked", "probe-limit", "robots-file", "sitemap", "urls", "redirects", "allow-host", "include", "exclude", "follow-nofollow", "render", "chrome"}
	LimitFlags   = []string{"concurrency", "rate", "timeout", "max-urls", "max-depth", "deadline"}
	AccessFlags  = []string{"user-agent", "basic-auth", "header", "cookie", "proxy", "ca-file", "insecure", "map-host"}
	StagingFlags = []string{"base-url", "staging-noindex"}
	LogFlags     = []string{"logs", "log-format", "bot-ranges", "verify-bots"}
	GateFlags    = []string{"must-index", "must-not-index", "fail-on"}
	ListFlags    = []string{"format", "output", "lang", "semicolon"}
	ReportFlags  = []string{"view", "severity", "finding", "title", "logo"}
)

// Flags returns a flag for every setting. Parsing them fills s; GivenIn then says which were used.
func (s *Settings) Flags() *pflag.FlagSet { return s.declarations().flags }

// GivenIn returns s as a layer of the settings that a parsed command line gave.
func (s Settings) GivenIn(parsed *pflag.FlagSet) Settings {
	for _, setting := range s.declarations().settings {
		if parsed.Changed(setting.Name) {
			s.MarkGiven(setting.Name)
		}
	}
	return s
}

// declarations names each setting once, for flags, config files and queued jobs alike. It changes no field.
func (s *Settings) declarations() *table {
	f := pflag.NewFlagSet("", pflag.ContinueOnError)
	t := &table{flags: f}
	arrayWithShorthand := func(letter string) defineFunc[[]string] {
		return func(value *[]string, name string, initial []string, usage string) {
			f.StringArrayVarP(value, name, letter, initial, usage)
		}
	}

	declare(t, f.StringVar, &s.URL, "url", "the start URL, or a built folder", mayHoldLogin)
	declare(t, f.StringVar, &s.Name, "name", "the `name` under which the site's runs are kept (default: the start URL)")
	declare(t, f.StringVar, &s.DB, "db", "where runs are kept: a SQLite `file` or a postgres:// URL", isPath)
	declare(t, f.BoolVar, &s.Resume, "resume", "go on with the site's unfinished run, under its settings")

	declare(t, f.StringSliceVar, &s.Bots, "bot", "bot `names`, custom:Token, or the sets search, ai, ai-training, ai-search, ai-user and all")
	declare(t, parsedBy(f, parseBotSample), &s.BotSample, "bot-sample", "URLs that each bot fetches itself: `N|all` (default: all for a bot named on its own, 100 for one of a set)")
	declare(t, f.BoolVar, &s.ProbeBlocked, "probe-blocked", "as the site's owner, fetch blocked pages to find a hidden noindex")
	declare(t, f.IntVar, &s.ProbeLimit, "probe-limit", "the most URLs probed behind each rule")
	declare(t, f.StringVar, &s.RobotsFile, "robots-file", "a draft `file` to use in place of the served robots.txt", isPath)
	declare(t, f.StringArrayVar, &s.Sitemaps, "sitemap", "one more sitemap's `URL` (repeatable)", mayHoldLogin)
	declare(t, f.StringVar, &s.URLsFile, "urls", "a `file` of URLs: a list, CSV, workbook or Search Console export; - for standard input", isPath)
	declare(t, f.StringVar, &s.RedirectsFile, "redirects", "a `file` of old URLs and, optionally, where each must land", isPath)
	declare(t, f.StringSliceVar, &s.AllowHosts, "allow-host", "more `hosts` to crawl")
	declare(t, f.StringArrayVar, &s.Include, "include", "crawl only URLs that match a robots.txt `pattern` (repeatable)")
	declare(t, f.StringArrayVar, &s.Exclude, "exclude", "leave out URLs that match a robots.txt `pattern` (repeatable)")
	declare(t, f.BoolVar, &s.FollowNofollow, "follow-nofollow", "follow nofollow links too")
	declare(t, f.BoolVar, &s.Render, "render", "run each page's JavaScript in Chrome or Chromium")
	declare(t, f.StringVar, &s.Chrome, "chrome", "the browser's `path` (default: search for it)")

	declare(t, f.IntVar, &s.Concurrency, "concurrency", "requests at once to each host")
	declare(t, f.Float64Var, &s.Rate, "rate", "requests a second to each host; overrides Crawl-delay")
	declare(t, f.DurationVar, &s.Timeout, "timeout", "time for each request")
	declare(t, f.IntVar, &s.MaxURLs, "max-urls", "the most URLs requested")
	declare(t, f.IntVar, &s.MaxDepth, "max-depth", "the most links from a start URL or sitemap; -1 for no limit")
	declare(t, f.DurationVar, &s.Deadline, "deadline", "time for the whole crawl, such as 30m")

	declare(t, f.StringVar, &s.UserAgent, "user-agent", "the `header` to send; the bot's rules still apply")
	declare(t, f.StringVar, &s.BasicAuth, "basic-auth", "`user:password`, env:NAME or file:PATH", isSecret)
	declare(t, f.StringArrayVar, &s.Headers, "header", "a `header` as 'Name: value', env:NAME or file:PATH (repeatable)", isSecret)
	declare(t, f.StringArrayVar, &s.Cookies, "cookie", "a cookie as `name=value`, env:NAME or file:PATH (repeatable)", isSecret)
	declare(t, f.StringVar, &s.Proxy, "proxy", "a proxy's `URL` (default: HTTPS_PROXY and HTTP_PROXY)", isSecret, mayHoldLogin)
	declare(t, f.StringVar, &s.CAFile, "ca-file", "a PEM `file` of more certificate authorities to trust", isPath)
	declare(t, f.BoolVar, &s.Insecure, "insecure", "do not verify TLS certificates")
	declare(t, f.StringArrayVar, &s.MapHosts, "map-host", "fetch a live host's URLs from staging: `LIVE=STAGING` (repeatable)")
	declare(t, f.StringVar, &s.BaseURL, "base-url", "the `URL` at which a folder will be published", mayHoldLogin)
	declare(t, parsedBy(f, parseStagingNoindex), &s.StagingNoindex, "staging-noindex", "set aside staging's blanket noindex: `header|meta|header,meta`")

	declare(t, f.StringArrayVar, &s.Logs, "logs", "access logs, plain or gzip: a `file` or a quoted glob (repeatable)", isPath)
	declare(t, f.StringVar, &s.LogFormat, "log-format", "the logs' nginx log_format `string` (default: recognise the format)")
	declare(t, f.StringArrayVar, &s.BotRanges, "bot-ranges", "verify a bot's hits by its vendor's address file: `BOT=FILE` (repeatable)", isPath)
	declare(t, f.BoolVar, &s.VerifyBots, "verify-bots", "verify hits by fetching the vendors' address files and asking DNS")

	declare(t, f.StringArrayVar, &s.MustIndex, "must-index", "URLs that match the `pattern` must be indexable (repeatable)")
	declare(t, f.StringArrayVar, &s.MustNotIndex, "must-not-index", "URLs that match the `pattern` must stay out of results (repeatable)")
	declare(t, parsedBy(f, audit.ParseSeverity), &s.FailOn, "fail-on", "exit 1 at this `severity`: error, warning, notice or never")

	declare(t, parsedBy(f, report.ParseFormat), &s.Format, "format", "the `format` for standard output: table, csv, json, xlsx, html, markdown or junit")
	declare(t, arrayWithShorthand("o"), &s.Outputs, "output", "also write a `file`, in the format of its extension; VIEW=FILE picks its view (repeatable)", isPath)
	declare(t, parsedBy(f, lang.Parse), &s.Lang, "lang", "the report's language: `en|zh`")
	declare(t, f.BoolVar, &s.Semicolon, "semicolon", "separate CSV fields with semicolons")
	declare(t, parsedBy(f, report.ParseView), &s.View, "view", "the `rows`: summary, findings, urls, links, visits, inspected, changes or flips (table: summary; CSV: findings, or inspected for an inspection)")
	declare(t, parsedBy(f, audit.ParseSeverity), &s.Severity, "severity", "show only findings at or above this `severity`")
	declare(t, f.StringSliceVar, &s.Findings, "finding", "show only these finding `ids`")
	declare(t, f.StringVar, &s.Title, "title", "the report's `title`")
	declare(t, f.StringVar, &s.Logo, "logo", "an image `file` for the HTML report", isPath)

	declare(t, f.StringArrayVar, &s.Webhooks, "webhook", "a webhook's `URL`, or env:NAME (repeatable)", isSecret)
	declare(t, f.StringVar, &s.WebhookFormat, "webhook-format", "the webhooks' `FORMAT`: json, slack, teams, googlechat, discord, feishu, dingtalk or wecom (default: by the URL's host)")
	declare(t, f.StringVar, &s.WebhookSecret, "webhook-secret", "Feishu's or DingTalk's signing secret, as `env:NAME`", isSecret)
	declare(t, f.StringVar, &s.SMTP, "smtp", "the mail server's `URL`, such as smtp://user:password@host:587, or env:NAME", isSecret)
	declare(t, f.StringVar, &s.EmailFrom, "email-from", "the sender's `address`")
	declare(t, f.StringSliceVar, &s.EmailTo, "email-to", "the recipients' `addresses`")
	declare(t, f.StringVar, &s.Heartbeat, "heartbeat", "a `URL` to GET when the night has run, or env:NAME", isSecret)
	declare(t, f.IntVar, &s.Keep, "keep", "runs to keep for each site, beside its baseline")
	declare(t, f.IntVar, &s.Parallel, "parallel", "sites audited at once")
	return t
}
