package queries

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A changeCursor is how far a client has followed its changes. It names events and holds no position, so it outlasts a
// rebuild, and a restore into any kind of store. Clients keep cursors for good, so this form must never change.
type changeCursor struct {
	// Scope is the digest of the client's scope, up to After.
	Scope shortHash `json:"s"`
	// After is the last event that the client has passed. It is zero at the start.
	After eventMark `json:"a,omitzero"`
	// Shown is the newest event whose outcome the client was shown in a link, if that is later than After.
	Shown eventMark `json:"n,omitzero"`
	// Listing is set from "now" until the client has first caught up. Meanwhile its copy comes from lists, which may
	// show anything that followed After. So it holds only while the log's epoch and the client's teams stay the same.
	Listing shortHash `json:"l,omitzero"`
}

var errBadChangeCursor = domain.InvalidValue("after", "must be the cursor of an earlier answer, or now")

// These refuse a cursor from which the client's copy could not be brought up to date.
var (
	errCursorOfLostEvents = cursorLost("the log was restored or recovered, and has lost events that you were shown")
	errCursorOfOtherLog   = cursorLost("it comes from another installation")
	errCursorOfOtherLinks = cursorLost("it follows other links than this request does: " +
		"the account, the owner, your teams or your roles have changed")
	errCursorOfOldLists = cursorLost("the log was restored or recovered, or your teams changed, " +
		"before you had caught up with it")
)

func cursorLost(why string) error {
	return &domain.Refusal{
		Kind:    domain.Conflict,
		Cause:   "cursor-lost",
		Field:   "after",
		Message: "the cursor cannot be used, since " + why + "; drop your copy, and start again without it",
	}
}

type shortHash string

func shortHashOf(text []byte) shortHash {
	sum := sha256.Sum256(text)
	return shortHash(base64.RawURLEncoding.EncodeToString(sum[:12]))
}

// An eventMark names one event. It hashes the envelope, since an import that is repeated gives the same event IDs.
type eventMark struct {
	Stream   eventstore.Stream `json:"s"`
	Revision domain.Revision   `json:"r"`
	Envelope shortHash         `json:"h"`
}

func markOf(record eventstore.Record) eventMark {
	return eventMark{Stream: record.Stream, Revision: record.Revision, Envelope: shortHashOf(record.Envelope)}
}

// find gives the event's position in this log. A log only ever loses its end, so it also has every earlier event.
func (m eventMark) find(ctx context.Context, log eventstore.Reader) (eventstore.Position, error) {
	if m == (eventMark{}) {
		return eventstore.Position{}, nil
	}
	records, err := eventstore.ReadPage(ctx, log, m.Stream, m.Revision, 1)
	if err != nil {
		return eventstore.Position{}, err
	}
	if len(records) == 0 || markOf(records[0]) != m {
		return eventstore.Position{}, errCursorOfLostEvents
	}
	return records[0].Position, nil
}

// A cursorSeal encrypts cursors, since a mark may name an event that its client may not see.
// A sealed cursor is the log's ID, a full stop, and the rest in Base64.
type cursorSeal struct {
	log    domain.LogID
	secret domain.PermutationKey
	cipher cipher.AEAD
}

// newCursorSeal uses what a restore and a recovery both keep.
func newCursorSeal(ledger domain.Ledger) (cursorSeal, error) {
	seal := cursorSeal{log: ledger.ID, secret: ledger.PermutationKey}
	block, err := aes.NewCipher(seal.derive("change cursor key"))
	if err != nil {
		return cursorSeal{}, err
	}
	seal.cipher, err = cipher.NewGCM(block)
	return seal, err
}

func (s cursorSeal) derive(purpose string) []byte {
	mac := hmac.New(sha256.New, []byte(s.secret))
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

// close derives the nonce from the cursor, so that a cursor which has not moved keeps its text.
func (s cursorSeal) close(cursor changeCursor) string {
	plain, _ := json.Marshal(cursor) // Strings and whole numbers always encode.
	nonce := s.derive("change cursor nonce " + string(plain))[:s.cipher.NonceSize()]
	sealed := slices.Concat(nonce, s.cipher.Seal(nil, nonce, plain, nil))
	return string(s.log) + "." + base64.RawURLEncoding.EncodeToString(sealed)
}

func (s cursorSeal) open(text string) (changeCursor, error) {
	log, rest, _ := strings.Cut(text, ".")
	sealed, err := base64.RawURLEncoding.DecodeString(rest)
	nonceSize := s.cipher.NonceSize()
	switch {
	case err != nil || len(sealed) < nonceSize+s.cipher.Overhead():
		return changeCursor{}, errBadChangeCursor
	case domain.LogID(log) != s.log:
		return changeCursor{}, errCursorOfOtherLog
	}
	var cursor changeCursor
	plain, err := s.cipher.Open(nil, sealed[:nonceSize], sealed[nonceSize:], nil)
	if err != nil || json.Unmarshal(plain, &cursor) != nil {
		return changeCursor{}, errBadChangeCursor
	}
	return cursor, nil
}
