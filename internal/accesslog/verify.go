package accesslog

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"botaudit/robots"
)

// network is all that verification reaches outside the logs.
type network struct {
	vendors  []vendor
	client   *http.Client
	resolver *net.Resolver
	cache    string // a folder; empty if the user has none
}

func defaultNetwork(proxy *url.URL) network {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	if proxy != nil {
		transport.Proxy = http.ProxyURL(proxy)
	}
	n := network{vendors: vendors, client: &http.Client{Transport: transport, Timeout: 20 * time.Second}, resolver: net.DefaultResolver}
	if folder, err := os.UserCacheDir(); err == nil {
		n.cache = filepath.Join(folder, "botaudit")
	}
	return n
}

// readRanges reads each BOT=FILE. The files of one bot add up.
func readRanges(pairs []string) (map[string][]netip.Prefix, error) {
	byToken := map[string][]netip.Prefix{}
	for _, pair := range pairs {
		names, path, found := strings.Cut(pair, "=")
		if !found {
			return nil, errors.New("write bot-ranges as BOT=FILE, such as googlebot=common-crawlers.json")
		}
		bots, chooseErr := robots.Choose(strings.Split(names, ",")...)
		data, readErr := os.ReadFile(path)
		ranges, parseErr := parseRanges(data)
		if err := cmp.Or(chooseErr, readErr, parseErr); err != nil {
			return nil, fmt.Errorf("bot-ranges %s: %w", pair, err)
		}
		for _, bot := range bots {
			token := strings.ToLower(bot.Token)
			byToken[token] = append(byToken[token], ranges...)
		}
	}
	return byToken, nil
}

// parseRanges refuses a file without ranges, by which every hit would be an impostor's.
func parseRanges(data []byte) (ranges []netip.Prefix, err error) {
	var file struct {
		Prefixes []struct{ IPv4Prefix, IPv6Prefix string }
	}
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &file) != nil || len(file.Prefixes) == 0 {
		return nil, errors.New(`it is not JSON of the form {"prefixes": [{"ipv4Prefix": "192.0.2.0/24"}]}`)
	}
	for _, listed := range file.Prefixes {
		text := cmp.Or(listed.IPv4Prefix, listed.IPv6Prefix)
		if addr, err := netip.ParseAddr(text); err == nil {
			text = netip.PrefixFrom(addr, addr.BitLen()).String()
		}
		prefix, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, fmt.Errorf("%q is no address range", text)
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}

const (
	cacheFresh = 24 * time.Hour
	// cacheUsable is how long a copy stands in for a file that cannot be fetched. An older one may lack new addresses.
	cacheUsable = 14 * 24 * time.Hour
)

// fetchRanges returns a vendor's file, from the cache if that is fresh.
func (n network) fetchRanges(ctx context.Context, address string) ([]netip.Prefix, error) {
	path, age := filepath.Join(n.cache, fmt.Sprintf("ranges-%.8x.json", sha256.Sum256([]byte(address)))), cacheUsable
	var cached []netip.Prefix
	if info, err := os.Stat(path); err == nil && n.cache != "" {
		data, _ := os.ReadFile(path)
		cached, _ = parseRanges(data)
		age = time.Since(info.ModTime())
	}
	if cached != nil && age < cacheFresh {
		return cached, nil
	}
	data, fetchErr := n.get(ctx, address)
	ranges, parseErr := parseRanges(data)
	if err := cmp.Or(fetchErr, parseErr); err != nil {
		if cached != nil && age < cacheUsable {
			return cached, nil
		}
		return nil, err
	}
	// A copy that is not written, or only in part, is fetched again.
	if n.cache != "" && os.MkdirAll(n.cache, 0o700) == nil {
		_ = os.WriteFile(path, data, 0o600)
	}
	return ranges, nil
}

func (n network) get(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "botaudit")
	response, err := n.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("HTTP %d", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, 4<<20))
}

// trust is what an address says about a hit.
type trust uint8

const (
	claimed trust = iota
	verified
	impostor
	unnamed // DNS has no name for the address
)

// verifier judges the addresses under one bot's name.
type verifier struct {
	ranges  []netip.Prefix
	vendor  vendor // its domains are used if there are no ranges
	trusts  map[netip.Addr]trust
	pending []netip.Addr // to look up
}

func (s *Source) newVerifier(ctx context.Context, token string) *verifier {
	v := &verifier{ranges: s.ranges[token], trusts: map[netip.Addr]trust{}}
	at := slices.IndexFunc(s.network.vendors, func(v vendor) bool { return v.runs(token) })
	if v.ranges != nil || !s.options.Verify || at < 0 {
		return v
	}
	v.vendor = s.network.vendors[at]
	if v.vendor.file != "" {
		var err error
		v.ranges, err = s.network.fetchRanges(ctx, v.vendor.file)
		if err != nil && s.options.Notice != nil {
			s.options.Notice(fmt.Sprintf("cannot read %s's addresses from %s: %v", token, v.vendor.file, err))
		}
	}
	return v
}

func (v *verifier) canVerify() bool { return v.ranges != nil || v.vendor.domains != "" }

const (
	maxLookups    = 10_000 // for each bot
	lookupTimeout = 5 * time.Second
	lookupsTime   = 3 * time.Minute
)

// trustOf says claimed for an address that has yet to be looked up.
func (v *verifier) trustOf(addr netip.Addr) trust {
	if !addr.IsValid() || !v.canVerify() {
		return claimed
	}
	t, known := v.trusts[addr]
	switch {
	case known:
		return t
	case v.ranges == nil && len(v.trusts) < maxLookups:
		v.pending = append(v.pending, addr)
	case v.ranges == nil:
		return claimed
	case inRanges(addr, v.ranges):
		t = verified
	default:
		t = impostor
	}
	if len(v.trusts) < maxCached {
		v.trusts[addr] = t
	}
	return t
}

// lookUp asks DNS about the pending addresses, and reports whether there were any.
func (v *verifier) lookUp(ctx context.Context, resolver *net.Resolver) bool {
	ctx, cancel := context.WithTimeout(ctx, lookupsTime)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(16)
	pending, answers := v.pending, make([]trust, len(v.pending))
	for i, addr := range pending {
		group.Go(func() error {
			answers[i] = v.vendor.confirm(ctx, resolver, addr)
			return nil
		})
	}
	_ = group.Wait()
	// A resolver without a network may say "no such name" to everything, which must not make impostors of all.
	resolverWorks := slices.Contains(answers, verified) || slices.Contains(answers, impostor)
	for i, t := range answers {
		switch {
		case t == unnamed && !resolverWorks, t != verified && v.vendor.unconfirmed:
			t = claimed
		case t == unnamed:
			t = impostor
		}
		v.trusts[pending[i]] = t
	}
	v.pending = nil
	return len(pending) > 0
}

// confirm asks for an address's name and then for that name's addresses, since anyone can give their address any name.
func (v vendor) confirm(ctx context.Context, resolver *net.Resolver, addr netip.Addr) trust {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	names, err := resolver.LookupAddr(ctx, addr.String())
	if isNotFound(err) {
		return unnamed
	}
	if err != nil {
		return claimed
	}
	result, family := impostor, "ip6"
	if addr.Is4() {
		family = "ip4"
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !v.owns(name) }) {
		addrs, err := resolver.LookupNetIP(ctx, family, name)
		if slices.ContainsFunc(addrs, func(a netip.Addr) bool { return a.Unmap() == addr }) {
			return verified
		}
		if err != nil {
			result = claimed
		}
	}
	return result
}

func isNotFound(err error) bool {
	failure, ok := errors.AsType[*net.DNSError](err)
	return ok && failure.IsNotFound
}
