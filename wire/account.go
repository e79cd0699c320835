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

// Deactivate is the body of POST /accounts/{id}/deactivate.
type Deactivate struct {
	Reason string `json:"reason"`
	// To, unless empty, is the ID of the account or team that gets every link.
	To string `json:"to,omitempty"`
}

// An Account is an account as the API shows it.
type Account struct {
	ID                 domain.AccountID   `json:"id"`
	Name               domain.AccountName `json:"name"`
	Roles              []domain.Role      `json:"roles"`
	Tier               domain.Tier        `json:"tier"`
	CreatedAt          time.Time          `json:"createdAt"`
	Suspended          bool               `json:"suspended"`
	SuspensionReason   domain.Reason      `json:"suspensionReason,omitempty"`
	Deactivated        bool               `json:"deactivated"`
	DeactivationReason domain.Reason      `json:"deactivationReason,omitempty"`
	Keys               []Key              `json:"keys"`
	Teams              domain.Memberships `json:"teams,omitempty"`
	// Held is false for a reader who may not know of the account's holds.
	Held bool `json:"held,omitempty"`
	// SignedInAt is the latest single sign-on. An account that an admin made has none.
	SignedInAt *time.Time `json:"signedInAt,omitempty"`
	// Transfer is the latest of all the account's links.
	Transfer *AccountTransfer `json:"transfer,omitempty"`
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
		Roles:            orEmpty(account.Roles),
		Tier:             account.Tier,
		Email:            account.Email,
		CreatedAt:        account.CreatedAt,
		Suspended:        account.Suspension != "",
		SuspensionReason: account.Suspension,
		Keys:             Map(account.Keys, newKey),
		Teams:            account.Teams,
		Held:             len(account.Holds) > 0,
		SignedInAt:       orNull(account.SignedInAt),
		Transfer:         newAccountTransfer(account.Transfer),

		Deactivated:        account.Deactivated(),
		DeactivationReason: account.Deactivation,
	}
}

// An AccountTransfer gives all of an account's links to another owner.
type AccountTransfer struct {
	To        domain.OwnerID `json:"to"`
	StartedAt time.Time      `json:"startedAt"`
	// FinishedAt is null while links may be left to give.
	FinishedAt *time.Time `json:"finishedAt"`
}

func newAccountTransfer(transfer domain.AccountTransfer) *AccountTransfer {
	if transfer.To == "" {
		return nil
	}
	return &AccountTransfer{To: transfer.To, StartedAt: transfer.StartedAt, FinishedAt: orNull(transfer.FinishedAt)}
}
