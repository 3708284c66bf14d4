package accesslog

import (
	"net/netip"
	"slices"
	"strings"
)

// vendor says how the hits of some bots are verified.
type vendor struct {
	tokens  string // in lower case; a token also stands for those that add to it after a hyphen
	file    string // lists their addresses
	domains string // their addresses' names are under one of these
	// unconfirmed says that the vendor does not document the domains, so another name proves nothing.
	unconfirmed bool
}

const googleFiles = "https://developers.google.com/static/crawling/ipranges/"

var vendors = []vendor{
	{tokens: "googlebot googleother google-inspectiontool google-cloudvertexbot storebot-google", file: googleFiles + "common-crawlers.json", domains: "googlebot.com"},
	{tokens: "adsbot-google mediapartners-google apis-google", file: googleFiles + "special-crawlers.json", domains: "google.com googlebot.com"},
	{tokens: "google-agent", file: googleFiles + "user-triggered-agents.json"},
	{tokens: "bingbot", file: "https://www.bing.com/toolbox/bingbot.json", domains: "search.msn.com"},
	{tokens: "adidxbot", domains: "search.msn.com"},
	{tokens: "gptbot", file: "https://openai.com/gptbot.json"},
	{tokens: "oai-searchbot", file: "https://openai.com/searchbot.json"},
	{tokens: "chatgpt-user", file: "https://openai.com/chatgpt-user.json"},
	{tokens: "oai-adsbot", file: "https://openai.com/adsbot.json"},
	{tokens: "claudebot claude", file: "https://claude.com/crawling/bots.json"},
	{tokens: "perplexitybot", file: "https://www.perplexity.ai/perplexitybot.json"},
	{tokens: "perplexity-user", file: "https://www.perplexity.ai/perplexity-user.json"},
	{tokens: "applebot", file: "https://search.developer.apple.com/applebot.json", domains: "applebot.apple.com"},
	{tokens: "duckduckbot", file: "https://duckduckgo.com/duckduckbot.json"},
	{tokens: "duckassistbot", file: "https://duckduckgo.com/duckassistbot.json"},
	{tokens: "ccbot", file: "https://index.commoncrawl.org/ccbot.json"},
	{tokens: "mistralai-user", file: "https://mistral.ai/mistralai-user-ips.json"},
	{tokens: "baiduspider", domains: "baidu.com baidu.jp"},
	{tokens: "yandexbot yandeximages", domains: "yandex.ru yandex.net yandex.com"},
	{tokens: "petalbot", domains: "petalsearch.com aspiegel.com"},
	{tokens: "yeti", domains: "naver.com"},
	{tokens: "seznambot", domains: "seznam.cz"},
	{tokens: "sogou", domains: "crawl.sogou.com", unconfirmed: true},
	{tokens: "yisouspider", domains: "crawl.sm.cn", unconfirmed: true},
	{tokens: "bytespider", domains: "crawl.bytedance.com", unconfirmed: true},
	{tokens: "amazonbot", domains: "crawl.amazonbot.amazon", unconfirmed: true},
}

func (v vendor) runs(token string) bool {
	return slices.ContainsFunc(strings.Fields(v.tokens), func(name string) bool {
		return token == name || strings.HasPrefix(token, name+"-") || strings.HasPrefix(token, name+" ")
	})
}

func (v vendor) owns(hostname string) bool {
	hostname = strings.ToLower(strings.TrimSuffix(hostname, "."))
	return slices.ContainsFunc(strings.Fields(v.domains), func(domain string) bool { return strings.HasSuffix(hostname, "."+domain) })
}

// cdnRanges are those that Cloudflare and Fastly publish, and the shared range of cloud load balancers.
// Other CDNs show by carrying visitors and bots alike.
var cdnRanges = func() (ranges []netip.Prefix) {
	for text := range strings.FieldsSeq(`173.245.48.0/20 103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 141.101.64.0/18 108.162.192.0/18
		190.93.240.0/20 188.114.96.0/20 197.234.240.0/22 198.41.128.0/17 162.158.0.0/15 104.16.0.0/13 104.24.0.0/14 172.64.0.0/13 131.0.72.0/22
		2400:cb00::/32 2606:4700::/32 2803:f800::/32 2405:b500::/32 2405:8100::/32 2a06:98c0::/29 2c0f:f248::/32
		23.235.32.0/20 43.249.72.0/22 103.244.50.0/24 103.245.222.0/23 103.245.224.0/24 104.156.80.0/20 140.248.64.0/18 140.248.128.0/17
		146.75.0.0/17 151.101.0.0/16 157.52.64.0/18 167.82.0.0/17 167.82.128.0/20 167.82.160.0/20 167.82.224.0/20 172.111.64.0/18
		185.31.16.0/22 199.27.72.0/21 199.232.0.0/16 2a04:4e40::/32 2a04:4e42::/32
		100.64.0.0/10`) {
		ranges = append(ranges, netip.MustParsePrefix(text))
	}
	return ranges
}()

func isProxy(addr netip.Addr) bool {
	return !addr.IsGlobalUnicast() || addr.IsPrivate() || inRanges(addr, cdnRanges)
}

func inRanges(addr netip.Addr, ranges []netip.Prefix) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(addr) })
}
