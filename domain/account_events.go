package domain

// AccountCreated opens an account.
type AccountCreated struct {
	AccountID AccountID `json:"accountId"`
	Profile
	Reason Reason `json:"reason,omitempty"`
}

// AccountChanged replaces an account's name, roles and tier.
type AccountChanged struct {
	Profile
	Reason Reason `json:"reason,omitempty"`
}

// KeyAdded lets one more key act for an account.
type KeyAdded struct {
	KeyID  KeyID    `json:"keyId"`
	Label  KeyLabel `json:"label,omitempty"`
	Hash   KeyHash  `json:"-"`
	Reason Reason   `json:"reason,omitempty"`
}

// LimitedKeyAdded is KeyAdded for a key with scopes or an expiry.
// It is a type of its own, so that a program which does not know of limits cannot take it for a key with none.
type LimitedKeyAdded struct {
	KeyAdded
	KeyLimits
}

// Event gives what to record: a plain KeyAdded, if there are no limits.
func (k LimitedKeyAdded) Event() Event {
	if k.unlimited() {
		return k.KeyAdded
	}
	return k
}

// KeyRevoked ends a key for good.
type KeyRevoked struct {
	KeyID  KeyID  `json:"keyId"`
	Reason Reason `json:"reason,omitempty"`
}

func (AccountCreated) Type() EventType  { return "AccountCreated" }
func (AccountChanged) Type() EventType  { return "AccountChanged" }
func (KeyAdded) Type() EventType        { return "KeyAdded" }
func (KeyRevoked) Type() EventType      { return "KeyRevoked" }
func (LimitedKeyAdded) Type() EventType { return "LimitedKeyAdded" }
