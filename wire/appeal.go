package wire

import (
	"time"

	"linkledger/domain"
)

// FileAppeal is the body of POST /links/{code}/appeals.
type FileAppeal struct {
	Statement string `json:"statement"`
	// BlockID is null to appeal against every block. An empty one is refused.
	BlockID *domain.BlockID `json:"blockId"`
}

// DecideAppeal is the body of POST /appeals/{id}/decision.
type DecideAppeal struct {
	Outcome string `json:"outcome"`
	Reason  string `json:"reason"`
	// All lifts a legal block along with the appeal's others.
	All bool `json:"all,omitempty"`
	// Revision is that of the link as the reviewer saw it.
	Revision *domain.Revision `json:"revision,omitzero"`
}

// An Appeal is an owner's request to have blocks lifted.
type Appeal struct {
	ID        domain.AppealID     `json:"id"`
	Code      domain.Code         `json:"code"`
	Status    domain.AppealStatus `json:"status"`
	Statement domain.Statement    `json:"statement"`
	BlockIDs  []domain.BlockID    `json:"blockIds"`
	CreatedAt time.Time           `json:"createdAt"`
	DecidedAt *time.Time          `json:"decidedAt"`
	DecidedBy string              `json:"decidedBy,omitempty"`
	Reason    domain.Reason       `json:"reason"`
	Link      Link                `json:"link"`
	// History and Reports are given when appeals are read, not when one is filed or decided.
	History []Entry  `json:"history,omitzero"`
	Reports []Report `json:"reports,omitzero"`
}

// NewAppeal shows an appeal with its link.
func NewAppeal(appeal domain.Appeal, link Link) Appeal {
	return Appeal{
		ID:        appeal.ID,
		Code:      link.Code,
		Status:    appeal.Status,
		Statement: appeal.Statement,
		BlockIDs:  appeal.BlockIDs,
		CreatedAt: appeal.FiledAt,
		DecidedAt: orNull(appeal.DecidedAt),
		DecidedBy: appeal.DecidedBy.ID,
		Reason:    appeal.Reason,
		Link:      link,
	}
}
