// Package backup writes the log, the side table and clicks to one file, and
// fills empty stores of any kind from it. docs/backup.md describes the file.
package backup

import (
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

const (
	formatName    = "linkledger-backup"
	formatVersion = 1
	// sealedVersion is that of a backup whose private values are sealed.
	sealedVersion = 2
)

// A line of the file has exactly one of these, and the kinds come in this order.
type line struct {
	Header   *header        `json:"header,omitempty"`
	Event    *event         `json:"event,omitempty"`
	Cursor   *cursor        `json:"cursor,omitempty"`
	Row      *sidetable.Row `json:"row,omitempty"`
	Boundary *time.Time     `json:"boundary,omitempty"`
	Total    *clicks.Total  `json:"total,omitempty"`
	Click    *clicks.Click  `json:"click,omitempty"`
	Trailer  *trailer       `json:"trailer,omitempty"`
}

type header struct {
	Format  string       `json:"format"`
	Version int          `json:"version"`
	Time    time.Time    `json:"time"`
	Epoch   domain.Epoch `json:"epoch"`
	// KeyID names the one key that the private values are sealed with, if they are.
	KeyID domain.EncryptionKeyID `json:"encryptionKeyId,omitempty"`
}

// An event's parts are base64, so that no JSON encoder can change a byte of them.
type event struct {
	ID       uuid.UUID         `json:"id"`
	Stream   eventstore.Stream `json:"stream"`
	Revision domain.Revision   `json:"revision"`
	Type     domain.EventType  `json:"type"`
	Envelope []byte            `json:"envelope"`
	Data     []byte            `json:"data"`
	Private  []byte            `json:"private"`
}

func eventOf(r eventstore.Record) *event {
	return &event{
		ID:       r.ID,
		Stream:   r.Stream,
		Revision: r.Revision,
		Type:     r.Type,
		Envelope: r.Envelope,
		Data:     r.Data,
		Private:  r.Private,
	}
}

func (e *event) record() eventstore.Record {
	return eventstore.Record{
		ID:       e.ID,
		Stream:   e.Stream,
		Revision: e.Revision,
		Type:     e.Type,
		Envelope: e.Envelope,
		Data:     e.Data,
		Private:  e.Private,
	}
}

// A cursor names the last event that a reaction dealt with. Its position would mean nothing in another store.
type cursor struct {
	Name    string            `json:"name"`
	Stream  eventstore.Stream `json:"stream"`
	EventID uuid.UUID         `json:"eventId"`
}

type trailer struct {
	Counts
	SHA256 string `json:"sha256"`
}

// Counts say how many lines of each kind a backup has.
type Counts struct {
	Events  int64 `json:"events"`
	Cursors int64 `json:"cursors"`
	Rows    int64 `json:"rows"`
	Totals  int64 `json:"totals"`
	Clicks  int64 `json:"clicks"`
}

func (c *Counts) add(l line) {
	switch {
	case l.Event != nil:
		c.Events++
	case l.Cursor != nil:
		c.Cursors++
	case l.Row != nil:
		c.Rows++
	case l.Total != nil:
		c.Totals++
	case l.Click != nil:
		c.Clicks++
	}
}

// A Summary describes a whole backup.
type Summary struct {
	Time  time.Time              `json:"time"`
	Epoch domain.Epoch           `json:"epoch"`
	KeyID domain.EncryptionKeyID `json:"encryptionKeyId,omitempty"`
	Counts
	// SHA256 is the digest of every line before the trailer, in hexadecimal.
	SHA256 string `json:"sha256"`
}
