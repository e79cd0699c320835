package eventstore

import (
	"errors"
	"fmt"

	"github.com/google/uuid"

	"linkledger/domain"
)

// A Bookmark is the last record that a read model has applied. It names the event as well as
// its position, because a database restored to an earlier time hands out positions again.
// The zero Bookmark is that of an empty model.
type Bookmark struct {
	Position Position
	Stream   Stream
	EventID  uuid.UUID
}

// Text gives the form in which a model stores the bookmark. It is empty for the zero Bookmark.
func (b Bookmark) Text() string {
	if b == (Bookmark{}) {
		return ""
	}
	return fmt.Sprintf("%d %d %s %s", b.Position.Commit, b.Position.Prepare, b.Stream, b.EventID)
}

// ParseBookmark reads what Text wrote.
func ParseBookmark(text string) (Bookmark, error) {
	var b Bookmark
	if text == "" {
		return b, nil
	}
	var id string
	_, err := fmt.Sscan(text, &b.Position.Commit, &b.Position.Prepare, &b.Stream, &id)
	if err == nil {
		b.EventID, err = uuid.Parse(id)
	}
	if err != nil {
		return Bookmark{}, fmt.Errorf("the stored bookmark is damaged; a rebuild replaces it: %w", err)
	}
	return b, nil
}

// Bookmark gives the bookmark of a model that applied this record last.
func (r Record) Bookmark() Bookmark {
	return Bookmark{Position: r.Position, Stream: r.Stream, EventID: r.ID}
}

// A Mark is the last event that a store saw, and the epoch in which it saw it. Positions mean nothing in another epoch.
type Mark struct {
	Epoch    domain.Epoch
	Bookmark Bookmark
}

// Progress is how far a read model has come.
type Progress struct {
	Bookmark Bookmark
	// Halted says why the model cannot go on, if it cannot.
	Halted string
}

// ErrBookmarkMoved means that a read model was not at the bookmark given, so nothing
// was applied: another worker was first, or the model was replaced.
var ErrBookmarkMoved = errors.New("the read model's bookmark has moved")
