package accesslog

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
	"time"

	"botaudit/site"
)

// clients finds the address from which a request came. Addresses stay in memory, and are never stored.
type clients struct {
	byText   map[string]*client
	networks map[netip.Prefix]*traffic
	// allProxies says that every address in the logs has turned out to be a CDN's.
	allProxies bool
}

type client struct {
	addr    netip.Addr
	isProxy bool // or no address at all
	// hits counts its requests in a bot's name. Of those, notOurs have a User-Agent that botaudit does not send.
	hits, notOurs int
	*traffic
}

// traffic counts the lines from one network.
type traffic struct{ bots, visitors int }

func (c *clients) parse(text []byte) *client {
	if known := c.byText[string(text)]; known != nil {
		return known
	}
	addr, err := netip.ParseAddr(string(bytes.TrimSpace(text)))
	if withPort, portErr := netip.ParseAddrPort(string(text)); err != nil && portErr == nil {
		addr = withPort.Addr()
	}
	addr = addr.Unmap()
	network := networkOf(addr, 24, 48)
	found := &client{addr: addr, isProxy: isProxy(addr), traffic: c.networks[network]}
	if found.traffic == nil {
		found.traffic = &traffic{}
	}
	if len(c.byText) < maxCached {
		c.byText[string(text)], c.networks[network] = found, found.traffic
	}
	return found
}

func networkOf(addr netip.Addr, bits4, bits6 int) netip.Prefix {
	if addr.Is4() {
		bits6 = bits4
	}
	network, _ := addr.Prefix(bits6)
	return network
}

// behind returns the address of the client behind any proxies, or none. X-Forwarded-For is trusted only
// from a proxy, and is read from its end, since the client can forge the start.
func (c *clients) behind(peer *client, forwarded []byte) netip.Addr {
	if !peer.isProxy && !c.allProxies {
		return peer.addr
	}
	for len(forwarded) > 0 {
		comma := bytes.LastIndexByte(forwarded, ',')
		if hop := c.parse(forwarded[comma+1:]); !hop.isProxy {
			return hop.addr
		}
		forwarded = forwarded[:max(comma, 0)]
	}
	return netip.Addr{}
}

// sharesNetworks reports whether the logs show bots and visitors in the same networks, which means that the addresses are a CDN's.
func (c *clients) sharesNetworks() bool {
	const enoughVisitors = 100
	var all, shared traffic
	for _, t := range c.networks {
		all.bots, all.visitors = all.bots+t.bots, all.visitors+t.visitors
		if t.bots > 0 && t.visitors > 0 {
			shared.bots, shared.visitors = shared.bots+t.bots, shared.visitors+t.visitors
		}
	}
	return all.visitors >= enoughVisitors && 10*shared.bots >= 9*all.bots && 4*shared.visitors >= all.visitors
}

// ownCrawls tells botaudit's requests from those of the bots whose User-Agents it sends.
// Stored runs say when it crawled, and its request for the made-up URL says from where.
type ownCrawls struct {
	times     []ownTime
	addresses map[netip.Addr]bool
}

type ownTime struct {
	from, to site.Timestamp
	near     netip.Prefix // where the crawl came from, if that is known
}

const (
	clockSkew = 2 * time.Minute
	// longCrawl is the length of a crawl whose end is not known.
	longCrawl = 4 * time.Hour
)

func ownTimeOf(started, finished time.Time) ownTime {
	if finished.IsZero() {
		finished = started.Add(longCrawl)
	}
	return ownTime{from: site.TimestampOf(started.Add(-clockSkew)), to: site.TimestampOf(finished.Add(clockSkew))}
}

func (t ownTime) includes(at site.Timestamp) bool { return t.from <= at && at <= t.to }

// made reports whether a request came from one of botaudit's addresses, or from its network while it crawled.
func (o *ownCrawls) made(at site.Timestamp, addr netip.Addr, peer *client) bool {
	return o.addresses[cmp.Or(addr, peer.addr)] || slices.ContainsFunc(o.times, func(t ownTime) bool {
		return t.includes(at) && (!t.near.IsValid() || !addr.IsValid() || t.near.Contains(addr))
	})
}

// madeUp is a request for the made-up URL.
type madeUp struct {
	at   site.Timestamp
	addr netip.Addr // none if only a proxy's is known
	peer *client
}

// learn takes the time and address of a crawl from its request for the made-up URL, and reports whether either is new.
func (o *ownCrawls) learn(request madeUp) (isNews bool) {
	isStored := false
	for i := range o.times {
		if t := &o.times[i]; t.includes(request.at) {
			isStored = true
			if request.addr.IsValid() && !t.near.IsValid() {
				t.near, isNews = networkOf(request.addr, 16, 32), true
			}
		}
	}
	// Where only a proxy's or private address was logged, it is taken for botaudit's own if under 2% of its hits are
	// from other bots. A proxy in front of the site would carry many more.
	carriesBots := 50*request.peer.notOurs > request.peer.hits
	if addr := cmp.Or(request.addr, request.peer.addr); addr.IsValid() && (request.addr.IsValid() || !carriesBots) {
		isNews, o.addresses[addr] = isNews || !o.addresses[addr], true
	}
	if !request.addr.IsValid() && !isStored {
		o.times, isNews = append(o.times, ownTimeOf(request.at.Time(), time.Time{})), true
	}
	return isNews
}
