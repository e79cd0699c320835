package sealing

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"

	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/chacha20poly1305"

	"linkledger/domain"
)

var errChanged = errors.New("a sealed value was changed or moved")

// A Sealer seals with a log's newest key, and opens with any in its keyring. A nil Sealer seals nothing, and opens
// nothing. It is safe for concurrent use.
type Sealer struct {
	ring   *Keyring
	newest key
	// oldest conceals what is looked up by equality, since a rotation does not change it.
	oldest key
}

// NewSealer gives the Sealer of a log. It fails with ErrKeyMissing unless the keyring has every key that the log needs.
// It gives nil if there is no keyring, and the log needs none.
func NewSealer(ring *Keyring, log domain.Encryption) (*Sealer, error) {
	var s *Sealer
	for _, id := range log.With(ring.IDs()) {
		found, err := ring.find(id)
		if err != nil {
			return nil, err
		}
		if s == nil {
			s = &Sealer{ring: ring, oldest: found}
		}
		s.newest = found
	}
	return s, nil
}

// KeyID names the key that seals. It is empty for a nil Sealer.
func (s *Sealer) KeyID() domain.EncryptionKeyID {
	if s == nil {
		return ""
	}
	return s.newest.id
}

// ConcealingKeyID names the key of Conceal. It is empty for a nil Sealer.
func (s *Sealer) ConcealingKeyID() domain.EncryptionKeyID {
	if s == nil {
		return ""
	}
	return s.oldest.id
}

// appendSealed appends plain in a form that opens only in one place.
func (s *Sealer) appendSealed(text, plain, place []byte) []byte {
	var nonce [chacha20poly1305.NonceSizeX]byte
	_, _ = rand.Read(nonce[:]) // It never fails.
	return s.newest.appendSealed(text, nonce[:], plain, place)
}

// appendSealed appends the key's ID, a dot, and the nonce and the ciphertext in base64.
func (k key) appendSealed(text, nonce, plain, place []byte) []byte {
	raw := append(make([]byte, 0, len(nonce)+len(plain)+k.aead.Overhead()), nonce...)
	raw = k.aead.Seal(raw, raw, plain, place)
	text = append(text, k.id...)
	text = append(text, '.')
	return base64.RawURLEncoding.AppendEncode(text, raw)
}

func (s *Sealer) open(sealed, place []byte) ([]byte, error) {
	var ring *Keyring
	if s != nil {
		ring = s.ring
	}
	id, encoded, _ := bytes.Cut(sealed, []byte("."))
	found, err := ring.find(domain.EncryptionKeyID(id))
	if err != nil {
		return nil, err
	}
	raw, err := base64.RawURLEncoding.AppendDecode(nil, encoded)
	if err != nil || len(raw) < chacha20poly1305.NonceSizeX {
		return nil, errChanged
	}
	nonce, ciphertext := raw[:chacha20poly1305.NonceSizeX], raw[chacha20poly1305.NonceSizeX:]
	plain, err := found.aead.Open(ciphertext[:0], nonce, ciphertext, place)
	if err != nil {
		return nil, errChanged
	}
	return plain, nil
}

const concealedPlace = "concealed"

// Conceal seals a text the same way each time, so that a column can still be compared. It shows which texts are equal.
// The empty text stays empty.
func (s *Sealer) Conceal(text string) string {
	if s == nil || text == "" {
		return text
	}
	nonce := s.oldest.mac(nonceUse, text)
	return string(s.oldest.appendSealed(nil, nonce[:chacha20poly1305.NonceSizeX], []byte(text), []byte(concealedPlace)))
}

// Hash gives the SHA-256 of a text or, with a key, a digest against which no guess can be checked without that key.
func (s *Sealer) Hash(text string) [sha256.Size]byte {
	if s == nil {
		return sha256.Sum256([]byte(text))
	}
	return s.oldest.mac(hashUse, text)
}

// A macUse keeps the digests that are made for one purpose apart from those for another.
type macUse byte

const (
	nonceUse macUse = iota
	hashUse
)

func (k key) mac(use macUse, text string) (sum [blake2b.Size256]byte) {
	mac, _ := blake2b.New256(k.macSecret) // Only a longer secret fails.
	mac.Write(append([]byte{byte(use)}, text...))
	mac.Sum(sum[:0])
	return sum
}

// Reveal undoes Conceal.
func (s *Sealer) Reveal(concealed string) (string, error) {
	if s == nil || concealed == "" {
		return concealed, nil
	}
	plain, err := s.open([]byte(concealed), []byte(concealedPlace))
	return string(plain), err
}
