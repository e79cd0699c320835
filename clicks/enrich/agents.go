package enrich

import (
	"hash/maphash"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/medama-io/go-useragent"
	"github.com/x-way/crawlerdetect"
	"golang.org/x/time/rate"

	"linkledger/clicks"
)

// maxCached bounds the cache of agents, and that of referrers, to a few megabytes.
const maxCached = 20_000

// Searching crawlerdetect's list takes up to 4 µs for each byte of an agent, so a visitor who sent a new agent every
// time could stall all clicks. These limits keep the searches to a fifth of a core: about 280 new browsers a second,
// after a burst of 1,700.
const (
	searchedBytesPerSecond = 50_000
	searchedBytesBurst     = 300_000
)

// agents describes user agents, and caches its verdicts.
type agents struct {
	parser   *useragent.Parser
	searches *rate.Limiter
	// verdicts is keyed by a hash, so that no user agent stays in memory. It evicts what is used least often, so a
	// flood of new agents does not push out the common ones.
	verdicts *otter.Cache[uint64, clicks.Audience]
	seed     maphash.Seed
}

func newAgents() *agents {
	return &agents{
		parser:   useragent.NewParser(),
		searches: rate.NewLimiter(searchedBytesPerSecond, searchedBytesBurst),
		verdicts: otter.Must(&otter.Options[uint64, clicks.Audience]{MaximumSize: maxCached}),
		seed:     maphash.MakeSeed(),
	}
}

// describe returns the parts of an audience that a user agent decides.
func (a *agents) describe(agent string) clicks.Audience {
	key := maphash.String(a.seed, agent)
	if verdict, cached := a.verdicts.GetIfPresent(key); cached {
		return verdict
	}
	verdict := clicks.Audience{Bot: true}
	if !looksLikeBot(agent) {
		if !a.searches.AllowN(time.Now(), len(agent)) {
			// There is no time to search the list, so count this click as a person's. That is not cached, so that the
			// agent's next click gets another chance of a search.
			return platform(a.parser, agent)
		}
		if !crawlerdetect.IsCrawler(agent) {
			verdict = platform(a.parser, agent)
		}
	}
	a.verdicts.Set(key, verdict)
	return verdict
}
