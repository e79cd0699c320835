package domain

import "github.com/google/uuid"

// A PayloadHash is the digest of what a keyed create asked for.
type PayloadHash string

// CreateRequested fixes the outcome of a keyed create before the link is
// written, so that any retry finishes the same create.
type CreateRequested struct {
	Code Code `json:"code"`
	// EventID will be the ID of the LinkCreated. It is absent when an existing link was reused.
	EventID     uuid.UUID   `json:"eventId,omitzero"`
	PayloadHash PayloadHash `json:"-"`
}

// CreateCodeReplaced moves a keyed create on from a generated code that turned out to be taken.
type CreateCodeReplaced struct {
	Code Code `json:"code"`
}

func (CreateRequested) Type() EventType    { return "CreateRequested" }
func (CreateCodeReplaced) Type() EventType { return "CreateCodeReplaced" }

// A Request is the state of one idempotency key. The zero Request is an unused key.
type Request struct {
	CreateRequested
	Last Fact
}

// ErrKeyReused refuses a second, different create under one idempotency key.
var ErrKeyReused = invalid("idempotency-key-reused", "Idempotency-Key", "was already used with another payload; use a new key")

// Exists reports whether the key has been used.
func (r Request) Exists() bool { return r.Code != "" }

// Reused reports whether the request was answered with a link that already existed.
func (r Request) Reused() bool { return r.EventID == uuid.Nil }

// Evolve applies a recorded event.
func (r Request) Evolve(fact Fact) Request {
	switch e := fact.Event.(type) {
	case CreateRequested:
		r.CreateRequested = e
	case CreateCodeReplaced:
		r.Code = e.Code
	}
	r.Last = fact
	return r
}
