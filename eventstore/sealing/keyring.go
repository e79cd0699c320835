// Package sealing encrypts private values at rest: in the log, in backups and in the read models that hold links.
// Hashes cover the plain values, so no proof depends on it.
package sealing

import (
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/chacha20poly1305"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"linkledger/domain"
)

const (
	keyPrefix = "linkledger-encryption-key-"
	keyBytes  = 32
	idBytes   = 8
	// maxFileBytes has room for hundreds of keys.
	maxFileBytes = 64 << 10
	// rereadPause bounds how often values that name an unknown key have the file read again.
	rereadPause = time.Second
)

// ErrKeyMissing means that something is sealed with a key that the process does not have.
var ErrKeyMissing = errors.New("an encryption key is missing")

// NewKey gives a new key, as a line of a key file.
func NewKey() string {
	secret := make([]byte, keyBytes)
	_, _ = rand.Read(secret) // It never fails.
	return keyPrefix + base64.RawURLEncoding.EncodeToString(secret)
}

// A key has a separate secret for each of its uses.
type key struct {
	id   domain.EncryptionKeyID
	aead cipher.AEAD
	// macSecret makes keyed digests.
	macSecret []byte
}

func parseKey(line string) (key, bool) {
	encoded, hasPrefix := strings.CutPrefix(line, keyPrefix)
	secret, err := base64.RawURLEncoding.Strict().DecodeString(encoded)
	if !hasPrefix || err != nil || len(secret) != keyBytes {
		return key{}, false
	}
	derive := func(use string, length int) []byte {
		derived, _ := hkdf.Expand(sha256.New, secret, use, length) // Only a far greater length fails.
		return derived
	}
	aead, err := chacha20poly1305.NewX(derive("seal", chacha20poly1305.KeySize))
	id := domain.EncryptionKeyID(hex.EncodeToString(derive("id", idBytes)))
	return key{id: id, aead: aead, macSecret: derive("mac", keyBytes)}, err == nil
}

// A Keyring is the keys of a file. A nil Keyring has none.
type Keyring struct {
	path string
	// ids are those that the file had at first, in its order.
	ids []domain.EncryptionKeyID

	mu     sync.RWMutex
	keys   map[domain.EncryptionKeyID]key
	reread time.Time
}

// ReadKeyring reads a file with a key on each line. It passes over empty lines and those that begin with #.
func ReadKeyring(path string) (*Keyring, error) {
	keys, err := readKeys(path)
	if err != nil {
		return nil, err
	}
	ring := &Keyring{path: path, keys: map[domain.EncryptionKeyID]key{}}
	for _, k := range keys {
		ring.ids = append(ring.ids, k.id)
		ring.keys[k.id] = k
	}
	return ring, nil
}

func readKeys(path string) ([]key, error) {
	file, err := os.Open(path) //nolint:gosec // The operator's own file.
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It is only read.
	decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s has over %d bytes, so it is no file of keys", path, maxFileBytes)
	}
	var keys []key
	for i, line := range strings.Split(string(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		parsed, isKey := parseKey(line)
		if !isKey {
			// The line is not quoted, since it may be most of a key.
			return nil, fmt.Errorf("line %d of %s is not a key as `linkledger encryption-key` prints one", i+1, path)
		}
		keys = append(keys, parsed)
	}
	if keys == nil {
		return nil, fmt.Errorf("%s holds no key; `linkledger encryption-key` prints one", path)
	}
	return keys, nil
}

// IDs names the file's keys, in its order.
func (r *Keyring) IDs() []domain.EncryptionKeyID {
	if r == nil {
		return nil
	}
	return r.ids
}

// find reads the file again if it lacks the key, since another process may have started with one that was added.
func (r *Keyring) find(id domain.EncryptionKeyID) (key, error) {
	if r == nil {
		return key{}, fmt.Errorf("%w: the key %.16q is needed, and no --encryption-key-file is given",
			ErrKeyMissing, id)
	}
	r.mu.RLock()
	found, known := r.keys[id]
	r.mu.RUnlock()
	if !known {
		found, known = r.findAdded(id)
	}
	if !known {
		return key{}, fmt.Errorf("%w: the key %.16q is needed, and is not in %s (--encryption-key-file), which has %q",
			ErrKeyMissing, id, r.path, r.ids)
	}
	return found, nil
}

func (r *Keyring) findAdded(id domain.EncryptionKeyID) (key, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.reread) >= rereadPause {
		r.reread = time.Now()
		keys, _ := readKeys(r.path) // If it fails, the key stays missing.
		for _, k := range keys {
			r.keys[k.id] = k
		}
	}
	found, known := r.keys[id]
	return found, known
}
