// Package hosts refuses destinations by their host: other shorteners, and names that resolve to private addresses.
package hosts

import (
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
)

// builtIn holds shorteners through which anybody can link anywhere.
// Those that lead only to their owner's site, such as youtu.be, are left out.
func builtIn() []domain.Domain {
	return []domain.Domain{
		"adf.ly",
		"bc.vc",
		"bit.do",
		"bit.ly",
		"bitly.com",
		"bl.ink",
		"buff.ly",
		"clck.ru",
		"cutt.ly",
		"cutt.us",
		"da.gd",
		"dub.sh",
		"goo.su",
		"ht.ly",
		"is.gd",
		"j.mp",
		"kutt.it",
		"lnkd.in",
		"ouo.io",
		"ow.ly",
		"qrco.de",
		"rb.gy",
		"rebrand.ly",
		"reurl.cc",
		"s.id",
		"short.gy",
		"shorte.st",
		"shorturl.at",
		"snip.ly",
		"soo.gd",
		"surl.li",
		"t.co",
		"t.ly",
		"t2m.io",
		"tiny.cc",
		"tiny.one",
		"tinyurl.com",
		"u.to",
		"v.gd",
		"vk.cc",
	}
}

// A ShortenerList names other link shorteners. The zero value is empty.
type ShortenerList struct{ domains []domain.Domain }

// Shorteners applies changes, in order, to the built-in list: "name" or "+name" adds, "-name" removes and "none"
// clears.
func Shorteners(changes []string) (ShortenerList, error) {
	domains := builtIn()
	for i, change := range changes {
		change = strings.TrimSpace(change)
		if change == "" {
			continue
		}
		if strings.EqualFold(change, "none") {
			domains = nil
			continue
		}
		name, remove := strings.CutPrefix(change, "-")
		if !remove {
			name = strings.TrimPrefix(name, "+")
		}
		host, err := domain.ParseDomain("shortener", name)
		// A single label is a typing mistake, and would cover a whole top-level domain.
		if err != nil || !strings.Contains(string(host), ".") {
			return ShortenerList{}, fmt.Errorf(
				"change %d to the shorteners must be a domain alone, such as example.org or -bit.ly, or the word none",
				i+1,
			)
		}
		domains = slices.DeleteFunc(domains, func(d domain.Domain) bool { return d == host })
		if !remove {
			domains = append(domains, host)
		}
	}
	return ShortenerList{domains}, nil
}

// Check gives domain.ErrShortener for a destination on a listed domain or one of its subdomains.
func (l ShortenerList) Check(d domain.Destination) error {
	host := d.Host()
	if slices.ContainsFunc(l.domains, func(shortener domain.Domain) bool { return shortener.Covers(host) }) {
		return domain.ErrShortener
	}
	return nil
}
