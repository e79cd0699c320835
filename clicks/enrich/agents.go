package enrich

import (
	"hash/maphash"

	"github.com/medama-io/go-useragent"

	"linkledger/clicks"
)

// maxVerdicts bounds the cache to a few megabytes.
const maxVerdicts = 20_000

// agents describes user agents, and remembers its verdicts.
type agents struct {
	crawlers *crawlers
	parser   *useragent.Parser
	// verdicts is keyed by a hash, so that no user agent stays in memory.
	verdicts map[uint64]clicks.Audience
	seed     maphash.Seed
}

func newAgents() (*agents, error) {
	crawlers, err := newCrawlers()
	if err != nil {
		return nil, err
	}
	return &agents{
		crawlers: crawlers,
		parser:   useragent.NewParser(),
		verdicts: map[uint64]clicks.Audience{},
		seed:     maphash.MakeSeed(),
	}, nil
}

// describe returns the parts of an audience that a user agent decides.
func (a *agents) describe(agent string) clicks.Audience {
	key := maphash.String(a.seed, agent)
	if verdict, ok := a.verdicts[key]; ok {
		return verdict
	}
	verdict := clicks.Audience{Bot: true}
	if !isBot(a.crawlers, agent) {
		verdict = platform(a.parser, agent)
	}
	// Misses are cheap enough that starting again beats tracking what was used last.
	if len(a.verdicts) == maxVerdicts {
		clear(a.verdicts)
	}
	a.verdicts[key] = verdict
	return verdict
}
