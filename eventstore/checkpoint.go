package eventstore

import (
	"errors"

	"github.com/google/uuid"
)

// A Checkpoint is the last record that a read model has applied. It names the event as well as
// its position, because a database restored to an earlier time hands out positions again.
// The zero Checkpoint is that of an empty model.
type Checkpoint struct {
	Position Position  `json:"position"`
	Stream   Stream    `json:"stream"`
	EventID  uuid.UUID `json:"eventId"`
}

// Checkpoint marks the record as the last one applied.
func (r Record) Checkpoint() Checkpoint {
	return Checkpoint{Position: r.Position, Stream: r.Stream, EventID: r.ID}
}

// Progress is how far a read model has come.
type Progress struct {
	Checkpoint Checkpoint
	// Halted says why the model cannot go on, if it cannot.
	Halted string
}

// ErrCheckpointMoved means that a read model was not at the checkpoint given, so nothing
// was applied: another worker was first, or the model was replaced.
var ErrCheckpointMoved = errors.New("the read model's checkpoint has moved")
