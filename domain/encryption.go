package domain

import "slices"

// An EncryptionKeyID names an encryption key, and tells nothing of it.
type EncryptionKeyID string

// EncryptionKeysSet lists every key that the log's private values may be sealed with. The last seals new ones.
type EncryptionKeysSet struct {
	KeyIDs []EncryptionKeyID `json:"encryptionKeyIds"`
	// Retired are the other keys that a restore was given. None is later taken to be new.
	Retired []EncryptionKeyID `json:"retiredKeyIds,omitempty"`
}

func (EncryptionKeysSet) Type() EventType { return "EncryptionKeysSet" }

// Encryption is what a log says of its keys. It is zero if the log was never sealed.
type Encryption struct {
	StreamEnd
	// Needed are the keys without which the log cannot be read.
	Needed []EncryptionKeyID
	// Used are all that it has ever needed or retired.
	Used []EncryptionKeyID
}

// Evolve applies a recorded event.
func (e Encryption) Evolve(fact Fact) Encryption {
	if set, isSet := fact.Event.(EncryptionKeysSet); isSet {
		e = e.SealedWith(set.KeyIDs...)
		e.Used = withNew(e.Used, set.Retired...)
	}
	e.StreamEnd = endAfter(fact)
	return e
}

// SealedWith gives the state once the log needs these keys and no other.
func (e Encryption) SealedWith(keys ...EncryptionKeyID) Encryption {
	e.Needed = keys
	e.Used = withNew(e.Used, keys...)
	return e
}

// With gives the keys that the log will need once it has taken up those of a file. A key that it has never had is the
// newest, wherever the file has it. One that it has retired stays retired.
func (e Encryption) With(file []EncryptionKeyID) []EncryptionKeyID {
	isUsed := func(id EncryptionKeyID) bool { return slices.Contains(e.Used, id) }
	return withNew(e.Needed, slices.DeleteFunc(slices.Clone(file), isUsed)...)
}

// Adopt records the keys of a file that are new to the log.
func (e Encryption) Adopt(file []EncryptionKeyID) []Event {
	keys := e.With(file)
	if len(keys) == len(e.Needed) {
		return nil
	}
	return []Event{EncryptionKeysSet{KeyIDs: keys}}
}

// SealedWithOnly gives what a restore records: that one of a file's keys seals the whole log.
func SealedWithOnly(key EncryptionKeyID, file []EncryptionKeyID) EncryptionKeysSet {
	others := slices.DeleteFunc(slices.Clone(file), func(id EncryptionKeyID) bool { return id == key })
	return EncryptionKeysSet{KeyIDs: []EncryptionKeyID{key}, Retired: others}
}
