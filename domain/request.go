package domain

import "github.com/google/uuid"

type (
	// A PayloadHash is the digest of what a request with an idempotency key asked for.
	PayloadHash string
	// A StepID names one change that a request with an idempotency key makes to one stream.
	// It is in the envelope of that change's events, which is how a repeat finds them.
	StepID string
)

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

// RequestAccepted binds an idempotency key to a payload, before the request changes anything.
type RequestAccepted struct {
	PayloadHash PayloadHash `json:"-"`
}

// RequestFinished notes that the request succeeded. From then on a repeat decides nothing.
type RequestFinished struct {
	// Unchanged has each step that found nothing to change, with the revision at which it found its stream.
	Unchanged map[StepID]Revision `json:"unchanged,omitempty"`
}

// RequestReleased frees the key of a request that was accepted, and then refused before it changed anything.
type RequestReleased struct{}

// ReuseClaimed fixes the code of the link that requests with reuseExisting for one destination will share.
type ReuseClaimed struct {
	Code Code `json:"code"`
}

func (CreateRequested) Type() EventType    { return "CreateRequested" }
func (CreateCodeReplaced) Type() EventType { return "CreateCodeReplaced" }
func (RequestAccepted) Type() EventType    { return "RequestAccepted" }
func (RequestFinished) Type() EventType    { return "RequestFinished" }
func (RequestReleased) Type() EventType    { return "RequestReleased" }
func (ReuseClaimed) Type() EventType       { return "ReuseClaimed" }

// A Request is the state of one idempotency key. The zero Request is an unused key.
type Request struct {
	StreamEnd
	PayloadHash PayloadHash
	// Code and EventID are those of CreateRequested, for a request that creates a link.
	Code    Code
	EventID uuid.UUID
	// Finished and Unchanged come from RequestFinished, for any other request.
	Finished  bool
	Unchanged map[StepID]Revision
}

const idempotencyKeyField = "Idempotency-Key"

// Refusals of an idempotency key.
var (
	ErrKeyReused = invalid("idempotency-key-reused", idempotencyKeyField,
		"was already used with another payload; use a new key")
	ErrKeyNotRandom = InvalidValue(idempotencyKeyField,
		"must be a random (version 4) UUID when the request has no API key")
)

// CheckIdempotencyKey refuses a key that an account may not use.
func CheckIdempotencyKey(key string) error {
	const maxLength = 255
	_, err := ParseLine(idempotencyKeyField, key, maxLength)
	return err
}

// IsRandomUUID reports whether an idempotency key will do for a caller with no account. All such
// callers share one set of keys, so a key that another could guess or also choose would mix up their requests.
func IsRandomUUID(key string) bool {
	id, err := uuid.Parse(key)
	return err == nil && id.Version() == 4 && id.Variant() == uuid.RFC4122
}

// Exists reports whether the key is bound to a payload.
func (r Request) Exists() bool { return r.PayloadHash != "" }

// Reused reports whether a create was answered with a link that already existed.
func (r Request) Reused() bool { return r.EventID == uuid.Nil }

// Evolve applies a recorded event.
func (r Request) Evolve(fact Fact) Request {
	switch e := fact.Event.(type) {
	case CreateRequested:
		r = Request{PayloadHash: e.PayloadHash, Code: e.Code, EventID: e.EventID}
	case CreateCodeReplaced:
		r.Code = e.Code
	case RequestAccepted:
		r = Request{PayloadHash: e.PayloadHash}
	case RequestFinished:
		r.Finished = true
		r.Unchanged = e.Unchanged
	case RequestReleased:
		r = Request{}
	}
	r.StreamEnd = endAfter(fact)
	return r
}
