package domain

import (
	"slices"
	"time"
)

// A PublicKey verifies checkpoints and evidence. It is written NAME+ID+KEY.
type PublicKey string

// SigningKeySet names the one key that signs the log from now on. Only a change of key has a reason.
type SigningKeySet struct {
	PublicKey PublicKey `json:"publicKey"`
	Reason    Reason    `json:"reason,omitempty"`
}

func (SigningKeySet) Type() EventType { return "SigningKeySet" }

// A SigningKey is a key that a log has, or once had.
type SigningKey struct {
	SigningKeySet
	RecordedAt time.Time
}

// SigningKeys is the state of the one stream of signing keys.
type SigningKeys struct {
	// List is oldest first.
	List []SigningKey
	StreamEnd
}

// Evolve applies a recorded event.
func (k SigningKeys) Evolve(fact Fact) SigningKeys {
	if set, ok := fact.Event.(SigningKeySet); ok {
		k.List = append(slices.Clip(k.List), SigningKey{SigningKeySet: set, RecordedAt: fact.At})
	}
	k.StreamEnd = endAfter(fact)
	return k
}

// Current gives the key that signs, or "" if the log records none.
func (k SigningKeys) Current() PublicKey {
	if len(k.List) == 0 {
		return ""
	}
	return k.List[len(k.List)-1].PublicKey
}

// Includes reports whether the log has ever had a key.
func (k SigningKeys) Includes(key PublicKey) bool {
	return slices.ContainsFunc(k.List, func(had SigningKey) bool { return had.PublicKey == key })
}

// SetFirst gives a log its first key. It records nothing if the log has one.
func (k SigningKeys) SetFirst(key PublicKey) []Event {
	if k.Current() != "" {
		return nil
	}
	return []Event{SigningKeySet{PublicKey: key}}
}

// Change replaces the key. Naming the current one records nothing.
func (k SigningKeys) Change(key PublicKey, reason Reason) ([]Event, error) {
	if reason == "" {
		return nil, required("reason")
	}
	if key == k.Current() {
		return nil, nil
	}
	return []Event{SigningKeySet{PublicKey: key, Reason: reason}}, nil
}
