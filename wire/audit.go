package wire

import (
	"time"

	"linkledger/domain"
)

// Evidence and the events of GET /audit/log are signed file formats. Package audit states them, beside their proofs.

// A Checkpoint holds a signed note of the audit tree.
type Checkpoint struct {
	Checkpoint string `json:"checkpoint"`
}

// A PublicKey holds the key that the log is signed with.
type PublicKey struct {
	PublicKey domain.PublicKey `json:"publicKey"`
}

// A SigningKey is one of the keys that the log has had.
type SigningKey struct {
	PublicKey  domain.PublicKey `json:"publicKey"`
	RecordedAt time.Time        `json:"recordedAt"`
	Current    bool             `json:"current"`
	Reason     domain.Reason    `json:"reason,omitempty"`
}

// ChangeSigningKey is the body of POST /audit/change-key.
type ChangeSigningKey struct {
	Reason string `json:"reason"`
	// PublicKey names the key to use. It is empty to have a new one made.
	PublicKey string `json:"publicKey,omitempty"`
}
