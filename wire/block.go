package wire

import (
	"time"

	"linkledger/domain"
)

// BlockLink is the body of POST /links/{code}/block.
type BlockLink struct {
	Ground string `json:"ground"`
	Note   string `json:"note"`
	Reason string `json:"reason"`
	// Revision is that of the link as the reviewer saw it. Without one, the link is blocked wherever it leads.
	Revision *domain.Revision `json:"revision,omitzero"`
}

// UnblockLink is the body of POST /links/{code}/unblock.
type UnblockLink struct {
	All bool `json:"all"`
	// BlockID is null to name no block. An empty one is refused.
	BlockID *domain.BlockID `json:"blockId"`
	Reason  string          `json:"reason"`
}

// A Block is one reason for which a link does not redirect.
type Block struct {
	ID        domain.BlockID     `json:"id"`
	Source    domain.BlockSource `json:"source"`
	Ground    domain.Ground      `json:"ground"`
	Reason    domain.Reason      `json:"reason"`
	At        time.Time          `json:"at"`
	Automatic bool               `json:"automatic"`
	Evidence  domain.Evidence    `json:"evidence,omitempty"`
	// Unverified means that its reason and ground came in a file, and may be the owner's own.
	Unverified bool `json:"unverified,omitempty"`
	// Advisory must be shown with the reason, if there is one.
	Advisory string `json:"advisory,omitempty"`
}

func newBlock(block domain.Block) Block {
	return Block{
		ID:         block.ID,
		Source:     block.Source,
		Ground:     block.Ground,
		Reason:     block.Reason,
		At:         block.At,
		Automatic:  block.Automatic,
		Evidence:   block.Evidence,
		Unverified: block.Unverified(),
		Advisory:   block.Evidence.Advisory().Text(),
	}
}
