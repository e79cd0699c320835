package eventstore

import (
	"errors"
	"fmt"

	"github.com/google/uuid"

	"linkledger/domain"
)

// A Checkpoint is the last record that a read model has applied. It names the event as well as
// its position, because a database restored to an earlier time hands out positions again.
// The zero Checkpoint is that of an empty model.
type Checkpoint struct {
	Position Position
	Stream   Stream
	EventID  uuid.UUID
}

// Text gives the form in which a model stores the checkpoint. It is empty for the zero Checkpoint.
func (c Checkpoint) Text() string {
	if c == (Checkpoint{}) {
		return ""
	}
	return fmt.Sprintf("%d %d %s %s", c.Position.Commit, c.Position.Prepare, c.Stream, c.EventID)
}

// ParseCheckpoint reads what Text wrote.
func ParseCheckpoint(text string) (Checkpoint, error) {
	var c Checkpoint
	if text == "" {
		return c, nil
	}
	var id string
	_, err := fmt.Sscan(text, &c.Position.Commit, &c.Position.Prepare, &c.Stream, &id)
	if err == nil {
		c.EventID, err = uuid.Parse(id)
	}
	if err != nil {
		return Checkpoint{}, fmt.Errorf("the stored checkpoint is damaged; a rebuild replaces it: %w", err)
	}
	return c, nil
}

// Checkpoint marks the record as the last one applied.
func (r Record) Checkpoint() Checkpoint {
	return Checkpoint{Position: r.Position, Stream: r.Stream, EventID: r.ID}
}

// A Mark is the last event that a store saw, and the epoch in which it saw it. Positions mean nothing in another epoch.
type Mark struct {
	Epoch      domain.Epoch
	Checkpoint Checkpoint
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
