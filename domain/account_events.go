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

// KeyRevoked ends a key for good.
type KeyRevoked struct {
	KeyID  KeyID  `json:"keyId"`
	Reason Reason `json:"reason,omitempty"`
}

func (AccountCreated) Type() EventType { return "AccountCreated" }
func (AccountChanged) Type() EventType { return "AccountChanged" }
func (KeyAdded) Type() EventType       { return "KeyAdded" }
func (KeyRevoked) Type() EventType     { return "KeyRevoked" }
