package wire

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
)

// An Entry is one event in a link's history.
type Entry struct {
	ID       uuid.UUID        `json:"id"`
	Revision domain.Revision  `json:"revision"`
	Type     domain.EventType `json:"type"`
	At       time.Time        `json:"at"`
	Actor    Actor            `json:"actor"`
	// Data holds the event's fields, and the private values that the reader may see.
	Data map[string]json.RawMessage `json:"data"`
	// Withheld names the private values that an auditor may not see, whether or not they are empty.
	Withheld []string `json:"withheld,omitempty"`
	// Erased names those that nobody can read any more.
	Erased []string `json:"erased,omitempty"`
}

// An Actor is who caused an event. Only an account has a name.
type Actor struct {
	domain.Actor
	Name domain.AccountName `json:"name,omitempty"`
}

// A LogEntry is an event of any stream, as GET /audit/events lists it.
type LogEntry struct {
	Entry
	Stream    string    `json:"stream"`
	Operation uuid.UUID `json:"operation"`
}
