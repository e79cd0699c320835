package eventstore

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	fastjson "github.com/go-json-experiment/json"
)

// A PrivateName says what a private value is, and so who may read it.
type PrivateName string

// The private values.
const (
	PrivateURL            PrivateName = "url"
	PrivateTargetURLs     PrivateName = "targetUrls"
	PrivateFallbackURL    PrivateName = "fallbackUrl"
	PrivateTitle          PrivateName = "title"
	PrivatePasswordHash   PrivateName = "passwordHash"
	PrivateExternalID     PrivateName = "externalId"
	PrivateNote           PrivateName = "note"
	PrivateStatement      PrivateName = "statement"
	PrivateWebhookURL     PrivateName = "webhookUrl"
	PrivateWebhookSecret  PrivateName = "webhookSecret"
	PrivateKeyHash        PrivateName = "keyHash"
	PrivatePayloadHash    PrivateName = "payloadHash"
	PrivatePermutationKey PrivateName = "permutationKey"
)

// IsDestination reports whether the value says where a link leads.
func (n PrivateName) IsDestination() bool {
	return n == PrivateURL || n == PrivateTargetURLs || n == PrivateFallbackURL
}

// A PrivateValue is a part of an event that can be withheld from a reader.
// Its salt keeps a reader who has only the digest from guessing it.
type PrivateValue struct {
	Salt  string `json:"salt"`
	Value string `json:"value"`
	// Sealed takes the place of both while they are encrypted.
	Sealed string `json:"sealed,omitempty"`
	// Blank is the digest of a value that was erased. It has nothing else.
	Blank *Digest `json:"-"`
}

// PrivateValues are all of one event's private values.
type PrivateValues map[PrivateName]PrivateValue

func newPrivateValue(value string) PrivateValue { return PrivateValue{Salt: rand.Text(), Value: value} }

// ErrSealed means that a private value could not be opened.
var ErrSealed = errors.New("is sealed")

// StoredValues reads the record's private part as it is, sealed values and blanks included.
func (r Record) StoredValues() (PrivateValues, error) {
	var values PrivateValues
	if err := fastjson.Unmarshal(r.Private, &values); err != nil {
		return nil, fmt.Errorf("read its private values: %w", err)
	}
	return values, nil
}

// PrivateValues reads the record's private part. A value that was erased is empty. It refuses any other that cannot be
// read, so that none is taken to be empty.
func (r Record) PrivateValues() (PrivateValues, error) {
	values, err := r.StoredValues()
	for name, value := range values {
		_, isErased := r.Erasures[name]
		switch {
		case value.Sealed != "":
			keyID, _, _ := strings.Cut(value.Sealed, ".")
			return nil, fmt.Errorf("its private value %q %w with the key %.16q; "+
				"either --encryption-key-file lacks that key, or the value was changed", name, ErrSealed, keyID)
		case value.Salt == "" && !isErased:
			return nil, fmt.Errorf("its private value %q %w", name, ErrUnlistedBlank)
		}
	}
	return values, err
}

// A Digest is a SHA-256.
type Digest [sha256.Size]byte

// Digest stands in for the value in its event's hash.
func (v PrivateValue) Digest() Digest {
	if v.Blank != nil {
		return *v.Blank
	}
	return digestOf([]byte(v.Salt), []byte(v.Value))
}

// Hash covers the record's envelope, its data and the digest of each private value, in order
// of name. It leaves out the position, which changes when a log moves to another store.
func (r Record) Hash() (Digest, error) {
	values, err := r.PrivateValues()
	if err != nil {
		return Digest{}, r.Fault(err)
	}
	digests := make(map[PrivateName]Digest, len(values))
	for name, value := range values {
		digests[name] = value.Digest()
	}
	return HashOf(r.Envelope, r.Data, digests), nil
}

// HashOf is Record.Hash, for a reader who may have only the digests of the private values.
func HashOf(envelope, data []byte, private map[PrivateName]Digest) Digest {
	parts := [][]byte{envelope, data}
	for _, name := range slices.Sorted(maps.Keys(private)) {
		digest := private[name]
		parts = append(parts, []byte(name), digest[:])
	}
	return digestOf(parts...)
}

// digestOf puts each part's length before it, so that no byte can move from one part to the next.
func digestOf(parts ...[]byte) Digest {
	joined := make([]byte, 0, 1024)
	for _, part := range parts {
		joined = append(binary.BigEndian.AppendUint64(joined, uint64(len(part))), part...)
	}
	return sha256.Sum256(joined)
}
