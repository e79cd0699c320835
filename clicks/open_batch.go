package clicks

import (
	"encoding/binary"
	"time"

	"github.com/google/uuid"
)

// An openBatch is a batch that is being filled.
type openBatch struct {
	clicks encoder
	// began is the time of its first click.
	began time.Time
	// The IDs in a batch share one random UUID, whose last two bytes are replaced by each click's index.
	// That leaves 106 random bits, and the IDs sort and compress well.
	id uuid.UUID
}

func newOpenBatch(began time.Time) *openBatch {
	const expected = 1000
	return &openBatch{clicks: newEncoder(expected), began: began, id: uuid.New()}
}

// add gives a click its ID, and packs it.
func (b *openBatch) add(click *Click) {
	click.ID = b.id
	binary.BigEndian.PutUint16(click.ID[14:], uint16(b.clicks.count))
	b.clicks.add(click)
}
