package wire

import (
	"time"

	"linkledger/domain"
)

// CreateAccount is the body of POST /accounts.
type CreateAccount struct {
	Name   string   `json:"name"`
	Roles  []string `json:"roles"`
	Tier   string   `json:"tier"`
	Email  string   `json:"email,omitempty"`
	Reason string   `json:"reason"`
}

// EditAccount is the body of PATCH /accounts/{id}.
type EditAccount struct {
	Name   Optional[string]   `json:"name,omitzero"`
	Roles  Optional[[]string] `json:"roles,omitzero"`
	Tier   Optional[string]   `json:"tier,omitzero"`
	Email  Optional[string]   `json:"email,omitzero"`
	Reason string             `json:"reason"`
}

// AddKey is the body of POST /accounts/{id}/keys. The answer is an AddedKey.
type AddKey struct {
	Label  string `json:"label"`
	Reason string `json:"reason"`
}

// An Account is an account as the API shows it.
type Account struct {
	ID               domain.AccountID   `json:"id"`
	Name             domain.AccountName `json:"name"`
	Roles            []domain.Role      `json:"roles"`
	Tier             domain.Tier        `json:"tier"`
	CreatedAt        time.Time          `json:"createdAt"`
	Suspended        bool               `json:"suspended"`
	SuspensionReason domain.Reason      `json:"suspensionReason,omitempty"`
	Keys             []Key              `json:"keys"`
	// Email is empty if there is none, and nil if it is withheld or cannot be read just now.
	Email *domain.EmailAddress `json:"email,omitempty"`
	// Key is given once, when the account is made.
	Key domain.APIKey `json:"key,omitempty"`
	// Notice takes the key's place in the answer to a repeat.
	Notice string `json:"notice,omitempty"`
}

// NewAccount shows an account.
func NewAccount(account domain.Account) Account {
	return Account{
		ID:               account.ID,
		Name:             account.Name,
		Roles:            account.Roles,
		Tier:             account.Tier,
		Email:            account.Email,
		CreatedAt:        account.CreatedAt,
		Suspended:        account.Suspension != "",
		SuspensionReason: account.Suspension,
		Keys:             Map(account.Keys, newKey),
	}
}

// A Key describes an API key, without the key itself.
type Key struct {
	ID        domain.KeyID    `json:"id"`
	Label     domain.KeyLabel `json:"label"`
	CreatedAt time.Time       `json:"createdAt"`
	RevokedAt *time.Time      `json:"revokedAt"`
}

func newKey(key domain.Key) Key {
	return Key{ID: key.ID, Label: key.Label, CreatedAt: key.CreatedAt, RevokedAt: orNull(key.RevokedAt)}
}

// An AddedKey is a new API key.
type AddedKey struct {
	ID  domain.KeyID  `json:"id"`
	Key domain.APIKey `json:"key,omitempty"`
	// Notice takes the key's place in the answer to a repeat.
	Notice string `json:"notice,omitempty"`
}
