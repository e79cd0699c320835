package demo

import (
	"math/rand/v2"

	"linkledger/clicks"
)

const botShare = 0.07

// A share is a value, and how often it comes up beside the others.
type share[T any] struct {
	weight int
	value  T
}

func pick[T any](random *rand.Rand, shares []share[T]) T {
	total := 0
	for _, share := range shares {
		total += share.weight
	}
	i := 0
	left := random.IntN(total)
	for left >= shares[i].weight {
		left -= shares[i].weight
		i++
	}
	return shares[i].value
}

var countries = []share[clicks.Country]{
	{26, "US"}, {15, "GB"}, {12, "DE"}, {9, "IN"}, {7, "FR"}, {6, "CA"}, {5, "BR"},
	{4, "NL"}, {4, "JP"}, {3, "AU"}, {2, "SE"}, {2, "NG"}, {3, ""},
}

var cities = map[clicks.Country][]clicks.City{
	"US": {"New York, US", "Chicago, US", "Austin, US", ""},
	"GB": {"London, GB", "Leeds, GB"},
	"DE": {"Berlin, DE", "Munich, DE"},
	"IN": {"Mumbai, IN"},
	"FR": {"Paris, FR", "Lyon, FR"},
}

var referrers = []share[clicks.Host]{
	{32, ""}, {21, "social.example"}, {16, "search.example"}, {11, "news.example.org"}, {8, "mail.example.com"},
	{6, "forum.example.net"}, {4, "blog.example.com"}, {2, "chat.example"},
}

var platforms = []share[clicks.Audience]{
	{23, clicks.Audience{Device: clicks.Mobile, Browser: "Chrome", OS: "Android"}},
	{21, clicks.Audience{Device: clicks.Mobile, Browser: "Safari", OS: "iOS"}},
	{4, clicks.Audience{Device: clicks.Mobile, Browser: "Samsung Browser", OS: "Android"}},
	{19, clicks.Audience{Device: clicks.Desktop, Browser: "Chrome", OS: "Windows"}},
	{7, clicks.Audience{Device: clicks.Desktop, Browser: "Edge", OS: "Windows"}},
	{3, clicks.Audience{Device: clicks.Desktop, Browser: "Firefox", OS: "Windows"}},
	{7, clicks.Audience{Device: clicks.Desktop, Browser: "Chrome", OS: "macOS"}},
	{6, clicks.Audience{Device: clicks.Desktop, Browser: "Safari", OS: "macOS"}},
	{4, clicks.Audience{Device: clicks.Desktop, Browser: "Firefox", OS: "Linux"}},
	{4, clicks.Audience{Device: clicks.Tablet, Browser: "Safari", OS: "iOS"}},
	{2, clicks.Audience{Device: clicks.Tablet, Browser: "Chrome", OS: "Android"}},
}

// audience makes up a visitor, with the names that package enrich would give.
func audience(random *rand.Rand) clicks.Audience {
	country := pick(random, countries)
	if random.Float64() < botShare {
		return clicks.Audience{Country: country, Bot: true}
	}
	visitor := pick(random, platforms)
	visitor.Country = country
	if known := cities[country]; known != nil {
		visitor.City = known[random.IntN(len(known))]
	}
	visitor.ReferrerHost = pick(random, referrers)
	return visitor
}
