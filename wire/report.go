package wire

import (
	"time"

	"linkledger/domain"
)

// DecideReport is the body of POST /reports/{id}/decision.
type DecideReport struct {
	Outcome string `json:"outcome"`
	// All decides the link's other open reports too.
	All    bool   `json:"all"`
	Reason string `json:"reason"`
	// Ground and Note are for a block. A dismissal leaves them out.
	Ground *string `json:"ground,omitzero"`
	Note   *string `json:"note,omitzero"`
}

// A Report is one complaint about a link.
type Report struct {
	ID             domain.ReportID       `json:"id"`
	Code           domain.Code           `json:"code"`
	Status         domain.ReportStatus   `json:"status"`
	Source         domain.BlockSource    `json:"source"`
	Category       domain.ReportCategory `json:"category"`
	Reason         domain.Statement      `json:"reason"`
	Evidence       domain.Evidence       `json:"evidence,omitempty"`
	Contact        domain.Contact        `json:"contact,omitempty"`
	CreatedAt      time.Time             `json:"createdAt"`
	DecidedBy      domain.AccountID      `json:"decidedBy,omitempty"`
	DecisionReason domain.Reason         `json:"decisionReason,omitempty"`
}

// NewReport shows a report. The contact is kept outside the log, and may be empty.
func NewReport(report domain.Report, contact domain.Contact) Report {
	return Report{
		ID:             report.ID,
		Code:           report.Code,
		Status:         report.Status,
		Source:         report.Source,
		Category:       report.Category.OrOther(),
		Reason:         report.Statement,
		Evidence:       report.Evidence,
		Contact:        contact,
		CreatedAt:      report.FiledAt,
		DecidedBy:      report.Decision.By,
		DecisionReason: report.Decision.Reason,
	}
}

// A ReportCase is a link with its reports. It has the ID of the oldest, which is the one to decide.
type ReportCase struct {
	ID      domain.ReportID `json:"id"`
	Code    domain.Code     `json:"code"`
	Link    Link            `json:"link"`
	Reports []Report        `json:"reports"`
}
