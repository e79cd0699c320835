package sealing

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strings"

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

// seal binds plain to a place, and opens nowhere else.
func (s *Sealer) seal(plain, place []byte) string {
	nonce := make([]byte, chacha20poly1305.NonceSizeX)
	_, _ = rand.Read(nonce) // It never fails.
	return s.newest.seal(nonce, plain, place)
}

// seal gives the key's ID, a dot, and the nonce and the ciphertext in base64.
func (k key) seal(nonce, plain, place []byte) string {
	return string(k.id) + "." + base64.RawURLEncoding.EncodeToString(k.aead.Seal(nonce, nonce, plain, place))
}

func (s *Sealer) open(sealed string, place []byte) ([]byte, error) {
	var ring *Keyring
	if s != nil {
		ring = s.ring
	}
	id, encoded, _ := strings.Cut(sealed, ".")
	found, err := ring.find(domain.EncryptionKeyID(id))
	if err != nil {
		return nil, err
	}
	raw, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil || len(raw) < chacha20poly1305.NonceSizeX {
		return nil, errChanged
	}
	plain, err := found.aead.Open(nil, raw[:chacha20poly1305.NonceSizeX], raw[chacha20poly1305.NonceSizeX:], place)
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
	mac := hmac.New(sha256.New, s.oldest.nonceSecret)
	mac.Write([]byte(text))
	return s.oldest.seal(mac.Sum(nil)[:chacha20poly1305.NonceSizeX], []byte(text), []byte(concealedPlace))
}

// Reveal undoes Conceal.
func (s *Sealer) Reveal(concealed string) (string, error) {
	if s == nil || concealed == "" {
		return concealed, nil
	}
	plain, err := s.open(concealed, []byte(concealedPlace))
	return string(plain), err
}
