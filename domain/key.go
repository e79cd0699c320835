package domain

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"strings"
)

type (
	// An APIKey is a secret of the form ll_ACCOUNT_KEY_RANDOM. It is shown once and never stored.
	APIKey string
	// A KeyID names one of an account's keys. It is not secret.
	KeyID string
	// A KeyHash is the SHA-256 of an APIKey, in hexadecimal. Keys are long and random, so a fast hash will do.
	KeyHash string
)

const keyPrefix = "ll"

// ConfiguredKeyID names, in the log, the admin key that a server is started with.
const ConfiguredKeyID KeyID = "configured"

// ErrBadKey refuses a key without saying what is wrong with it.
var ErrBadKey = &Refusal{
	Kind:    Unauthenticated,
	Cause:   "key-invalid",
	Message: "the API key is not known, or was revoked",
}

// NewAPIKey joins the parts of a key. None of them may hold an underscore.
func NewAPIKey(account AccountID, id KeyID, random string) APIKey {
	return APIKey(strings.Join([]string{keyPrefix, string(account), string(id), random}, "_"))
}

// Claims gives the account and key that the key says it belongs to.
func (k APIKey) Claims() (AccountID, KeyID, bool) {
	parts := strings.SplitN(string(k), "_", 4)
	if len(parts) != 4 || parts[0] != keyPrefix {
		return "", "", false
	}
	account, ok := ParseAccountID(parts[1])
	return account, KeyID(parts[2]), ok
}

// Hash gives the form in which the key is stored.
func (k APIKey) Hash() KeyHash {
	sum := sha256.Sum256([]byte(k))
	return KeyHash(hex.EncodeToString(sum[:]))
}

// Equal compares hashes in constant time.
func (h KeyHash) Equal(other KeyHash) bool {
	return subtle.ConstantTimeCompare([]byte(h), []byte(other)) == 1
}
