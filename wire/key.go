package wire

import (
	"time"

	"linkledger/domain"
)

// AddKey is the body of POST /accounts/{id}/keys. The answer is an AddedKey.
type AddKey struct {
	Label     string    `json:"label"`
	Reason    string    `json:"reason"`
	Scopes    []string  `json:"scopes,omitempty"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

// A Key describes an API key, without the key itself.
type Key struct {
	ID        domain.KeyID    `json:"id"`
	Label     domain.KeyLabel `json:"label"`
	CreatedAt time.Time       `json:"createdAt"`
	RevokedAt *time.Time      `json:"revokedAt"`
	// Scopes is empty for a key that can do all that the account's roles allow.
	Scopes     []domain.Scope `json:"scopes"`
	ExpiresAt  *time.Time     `json:"expiresAt"`
	LastUsedAt *time.Time     `json:"lastUsedAt"`
	MadeBy     domain.Actor   `json:"madeBy,omitzero"`
}

func newKey(key domain.Key) Key {
	return Key{
		ID:         key.ID,
		Label:      key.Label,
		CreatedAt:  key.CreatedAt,
		RevokedAt:  orNull(key.RevokedAt),
		Scopes:     orEmpty(key.Scopes),
		ExpiresAt:  orNull(key.ExpiresAt),
		LastUsedAt: orNull(key.LastUsedAt),
		MadeBy:     key.MadeBy,
	}
}

// An AddedKey is a new API key.
type AddedKey struct {
	ID  domain.KeyID  `json:"id"`
	Key domain.APIKey `json:"key,omitempty"`
	// Notice takes the key's place in the answer to a repeat.
	Notice string `json:"notice,omitempty"`
}
