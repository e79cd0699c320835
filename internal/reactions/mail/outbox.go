package mail

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/internal/sidetable"
)

const (
	outboxPrefix = "outbox/"
	outboxEnd    = outboxPrefix + "z"
	// outboxPage is the most rows that are read at once.
	outboxPage = 5000
	// maxListed is how many notices or outcomes one mail spells out. It only counts the rest.
	maxListed = 20
)

// A letter is what waits for one recipient. It holds no address: that is looked up when it is sent.
type letter struct {
	// ID follows from the first event that it tells of.
	ID uuid.UUID `json:"id"`
	// Owner is set for an owner's letter, which has Notices.
	Owner   domain.AccountID `json:"owner,omitempty"`
	Notices []domain.Notice  `json:"notices,omitempty"`
	// Reporter is the digest of an address. It is set for a reporter's letter, which has Outcomes.
	Reporter string    `json:"reporter,omitempty"`
	Outcomes []outcome `json:"outcomes,omitempty"`
	// Unlisted counts those beyond maxListed.
	Unlisted int `json:"unlisted,omitempty"`

	QueuedAt time.Time `json:"queuedAt"`
	DueAt    time.Time `json:"dueAt"`
	// HeldSince is when it was first put off. Refusal is the SMTP server's latest, if that was why.
	HeldSince time.Time `json:"heldSince,omitzero"`
	Refusal   string    `json:"refusal,omitempty"`

	// keys are the rows that it was read from, and grewAt is when the newest of them was queued.
	keys   []string
	grewAt time.Time
}

// An outcome is what became of one report.
type outcome struct {
	Report domain.ReportID     `json:"report"`
	Status domain.ReportStatus `json:"status"`
}

func (l *letter) count() int { return len(l.Notices) + len(l.Outcomes) + l.Unlisted }

// absorb adds what another letter for the same recipient has to tell.
func (l *letter) absorb(other letter) {
	total := l.count() + other.count()
	l.Notices = firstListed(slices.Concat(l.Notices, other.Notices))
	l.Outcomes = firstListed(slices.Concat(l.Outcomes, other.Outcomes))
	l.Unlisted = total - len(l.Notices) - len(l.Outcomes)
	l.keys = append(l.keys, other.keys...)
	if other.grewAt.After(l.grewAt) {
		l.grewAt = other.grewAt
	}
}

func firstListed[T any](items []T) []T { return items[:min(len(items), maxListed)] }

// byRecipient joins the letters of each recipient into the first of them, and keeps their order.
func byRecipient(letters []letter) []letter {
	type recipient struct {
		owner    domain.AccountID
		reporter string
	}
	var joined []letter
	indexOf := map[recipient]int{}
	for _, l := range letters {
		to := recipient{l.Owner, l.Reporter}
		if i, seen := indexOf[to]; seen {
			joined[i].absorb(l)
			continue
		}
		indexOf[to] = len(joined)
		joined = append(joined, l)
	}
	return joined
}

// dueKey begins the keys of the letters that are due at a time. Keys sort by it, so later ones are not read.
func dueKey(at time.Time) string { return fmt.Sprintf("%s%015d", outboxPrefix, at.UnixMilli()) }

func (l *letter) row() (sidetable.Row, error) {
	text, err := json.Marshal(l)
	return sidetable.Row{Key: dueKey(l.DueAt) + "/" + l.ID.String(), Value: string(text)}, err
}

// removal gives the rows that take the letter out of the outbox.
func (l *letter) removal() []sidetable.Row {
	rows := make([]sidetable.Row, len(l.keys))
	for i, key := range l.keys {
		rows[i].Key = key
	}
	return rows
}

// readOutbox gives a page of the letters whose keys are before one, the longest due first.
func readOutbox(ctx context.Context, table *sidetable.Table, before string) ([]letter, error) {
	rows, err := table.Between(ctx, outboxPrefix, before, outboxPage)
	letters := make([]letter, len(rows))
	for i, row := range rows {
		if json.Unmarshal([]byte(row.Value), &letters[i]) != nil {
			letters[i] = letter{} // It has no recipient, so the sender drops it and goes on.
		}
		letters[i].keys = []string{row.Key}
		letters[i].grewAt = letters[i].QueuedAt
	}
	return letters, err
}
