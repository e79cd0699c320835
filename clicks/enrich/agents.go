package enrich

import (
	"cmp"
	"hash/maphash"
	"strings"

	"github.com/maypok86/otter/v2"
	"github.com/medama-io/go-useragent"

	"linkledger/clicks"
)

// maxCached bounds the cache of agents, and that of referrers, to a few megabytes.
const maxCached = 20_000

// agents describes user agents, and caches its verdicts.
type agents struct {
	parser   *useragent.Parser
	crawlers crawlers
	// verdicts is keyed by a hash, so that no user agent stays in memory. It evicts what is used least often, so a
	// flood of new agents does not push out the common ones.
	verdicts *otter.Cache[uint64, clicks.Audience]
	seed     maphash.Seed
}

func newAgents() *agents {
	return &agents{
		parser:   useragent.NewParser(),
		crawlers: newCrawlers(),
		verdicts: otter.Must(&otter.Options[uint64, clicks.Audience]{MaximumSize: maxCached}),
		seed:     maphash.MakeSeed(),
	}
}

// describe returns the parts of an audience that a user agent and its client hints decide. A bot has the device,
// browser and OS that it claims.
func (a *agents) describe(sent clicks.Agent) clicks.Audience {
	key := maphash.Comparable(a.seed, sent)
	if verdict, cached := a.verdicts.GetIfPresent(key); cached {
		return verdict
	}
	verdict := a.judge(sent)
	a.verdicts.Set(key, verdict)
	return verdict
}

// judge answers only with constants, ours or the parser's, and never with a visitor's text.
func (a *agents) judge(sent clicks.Agent) clicks.Audience {
	parsed := a.parser.Parse(sent.UserAgent)
	agent := plainAgent(sent.UserAgent)
	hinted := readHints(sent)
	return clicks.Audience{
		Bot:     hinted.isHeadless || isBot(a.crawlers, agent),
		Device:  device(agent, hinted),
		Browser: cmp.Or(hinted.browser, clicks.Browser(parsed.Browser())),
		OS:      system(parsed, agent, hinted),
	}
}

// plainAgent gives an agent in lower case, without the name of the phone's carrier, which some apps add.
// "Orange Botswana" is no bot, and "T-Mobile" does not make a tablet a phone.
func plainAgent(agent string) string {
	agent = strings.ToLower(agent)
	for _, label := range []string{"fbcr/", "carrier/", "carrier=", "carrier:"} {
		before, carrier, found := strings.Cut(agent, label)
		if !found {
			continue
		}
		agent = before
		if end := strings.IndexAny(carrier, ";])"); end >= 0 {
			agent += carrier[end:]
		}
	}
	// Other apps give the carrier or the country with no label. Only this country has "bot" in its name.
	return strings.ReplaceAll(agent, "botswana", "")
}
