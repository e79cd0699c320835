package enrich

import (
	"hash/maphash"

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

// describe returns the parts of an audience that a user agent decides.
func (a *agents) describe(sent clicks.Agent) clicks.Audience {
	agent := sent.UserAgent
	key := maphash.String(a.seed, agent)
	if verdict, cached := a.verdicts.GetIfPresent(key); cached {
		return verdict
	}
	verdict := clicks.Audience{Bot: true}
	if !isBot(a.crawlers, agent) {
		verdict = platform(a.parser, agent)
	}
	a.verdicts.Set(key, verdict)
	return verdict
}
