package resolution

import (
	"encoding/json"
	"time"

	"linkledger/domain"
)

// A Route is what a visit needs to know of a link.
type Route struct {
	Code      domain.Code
	Owner     domain.OwnerID
	URL       domain.Destination
	Revision  domain.Revision
	Permanent bool
	ExpiresAt time.Time

	standing   domain.Status
	blocksJSON string
}

// Status gives what domain.Link.Status would.
func (r *Route) Status(now time.Time) domain.Status {
	return domain.StatusAt(now, r.standing, r.ExpiresAt)
}

// Blocks gives the blocks in force, without their notes.
func (r *Route) Blocks() (blocks []domain.Block) {
	_ = json.Unmarshal([]byte(r.blocksJSON), &blocks) // It fails only if there are none.
	return blocks
}
