package resolution

import (
	"encoding/json"

	"linkledger/domain"
)

// A Route is what a visit needs to know of a link.
type Route struct {
	domain.Route
	domain.LinkSeen
	Permanent bool

	blocksJSON string
}

// RouteOf gives the Route of a link that was read from the log.
func RouteOf(link domain.Link) Route { return pack(&link, 0, false).route() }

// Blocks gives the blocks in force, without their notes.
func (r *Route) Blocks() (blocks []domain.Block) {
	_ = json.Unmarshal([]byte(r.blocksJSON), &blocks) // It fails only if there are none.
	return blocks
}
