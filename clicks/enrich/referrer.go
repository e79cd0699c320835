package enrich

import (
	"hash/maphash"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"linkledger/clicks"
)

const (
	// ipAddress stands for every referrer whose host is an IP address, since none may be stored.
	ipAddress clicks.Host = "ip-address"

	maxHostBytes = 253
	digits       = "0123456789"
)

// referrers caches the hosts of referrers. The key is a hash of the referrer without its path.
type referrers struct {
	mu    sync.Mutex
	hosts map[uint64]clicks.Host
	seed  maphash.Seed
}

func (r *referrers) host(referrer string) clicks.Host {
	if referrer == "" {
		return ""
	}
	_, afterScheme, _ := strings.Cut(referrer, "://")
	_, path, _ := strings.Cut(afterScheme, "/")
	referrer = strings.TrimSuffix(referrer, path)
	key := maphash.String(r.seed, referrer)
	r.mu.Lock()
	defer r.mu.Unlock()
	host, known := r.hosts[key]
	if !known {
		if len(r.hosts) == maxCached {
			clear(r.hosts)
		}
		host = referrerHost(referrer)
		r.hosts[key] = host
	}
	return host
}

// referrerHost reads no further than the authority, so it does not matter how the rest was cut short.
func referrerHost(referrer string) clicks.Host {
	scheme, authority, ok := strings.Cut(strings.TrimSpace(referrer), "://")
	if !ok || !isScheme(scheme) {
		return ""
	}
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority = authority[:end]
	} else if len(authority) > maxHostBytes+len(".:65535") {
		return "" // cut short inside the authority, where what looks like a host may be user info
	}
	authority = authority[strings.LastIndexByte(authority, '@')+1:]
	if isIPv6(authority) {
		return ipAddress
	}
	name, port, _ := strings.Cut(authority, ":")
	if !consistsOf(port, digits) {
		return ""
	}
	name = strings.TrimSuffix(asciiName(name), ".")
	switch {
	case !isPlainName(name):
		return ""
	case endsInNumber(name):
		return ipAddress
	}
	// A substring would keep the whole referrer in memory.
	return clicks.Host(strings.Clone(name))
}

func isScheme(text string) bool {
	return text != "" && isLetter(text[0]) && consistsOf(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz+-."+digits)
}

// isIPv6 also accepts an address without its brackets, as careless clients send it.
func isIPv6(authority string) bool {
	if strings.HasPrefix(authority, "[") {
		authority, _, _ = strings.Cut(authority[1:], "]")
	}
	if strings.Count(authority, ":") < 2 {
		return false
	}
	_, err := netip.ParseAddr(authority)
	return err == nil
}

// asciiName decodes and maps a name as browsers do. It returns "" if they could not.
func asciiName(name string) string {
	name, err := url.PathUnescape(name)
	if err != nil || !utf8.ValidString(name) {
		return ""
	}
	if utf8.RuneCountInString(name) == len(name) {
		return strings.ToLower(name)
	}
	name, err = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(name)
	if err != nil {
		return ""
	}
	return name
}

func isPlainName(name string) bool {
	for label := range strings.SplitSeq(name, ".") {
		if label == "" || !consistsOf(label, "abcdefghijklmnopqrstuvwxyz-_"+digits) {
			return false
		}
	}
	return len(name) <= maxHostBytes
}

// endsInNumber is the URL Standard's test for IPv4, which covers 127.1, 0x7f.1, 0177.0.0.1 and 2130706433.
func endsInNumber(name string) bool {
	last := name[strings.LastIndexByte(name, '.')+1:]
	if hex, ok := strings.CutPrefix(last, "0x"); ok {
		return consistsOf(hex, digits+"abcdef")
	}
	return consistsOf(last, digits)
}

func consistsOf(text, characters string) bool { return strings.TrimLeft(text, characters) == "" }
