package wire

import (
	"time"

	"linkledger/domain"
)

// DecideReport is the body of POST /reports/{id}/decision.
type DecideReport struct {
	Outcome string `json:"outcome"`
	// All decides the link's other open reports too.
	All bool `json:"all"`
	// Through limits All to the reports up to this one.
	Through domain.ReportID `json:"through,omitempty"`
	// Revision is that of the link as the reviewer saw it.
	Revision *domain.Revision `json:"revision,omitzero"`
	Reason   string           `json:"reason"`
	// Ground is for a block.
	Ground *string `json:"ground,omitzero"`
	Note   *string `json:"note,omitzero"`
}

// A Report is one complaint about a link.
type Report struct {
	ID        domain.ReportID       `json:"id"`
	Code      domain.Code           `json:"code"`
	Status    domain.ReportStatus   `json:"status"`
	Source    domain.BlockSource    `json:"source"`
	Category  domain.ReportCategory `json:"category"`
	Reason    domain.Statement      `json:"reason"`
	Evidence  domain.Evidence       `json:"evidence,omitempty"`
	Contact   domain.Contact        `json:"contact,omitempty"`
	CreatedAt time.Time             `json:"createdAt"`
	// Erased means that the reporter's statement was erased, so that Reason is empty.
	Erased bool `json:"erased,omitempty"`

	// URL is where the link led when it was reported, and LinkRevision a revision at which it did.
	URL          domain.Destination `json:"url,omitempty"`
	LinkRevision *domain.Revision   `json:"linkRevision,omitempty"`
	// Destinations are all that it had then: URL, and those of its targets and its fallback.
	Destinations []domain.Destination `json:"destinations,omitempty"`
	// DestinationsErased means that it had others too, which were erased.
	DestinationsErased bool `json:"destinationsErased,omitempty"`

	DecidedAt      *time.Time         `json:"decidedAt,omitempty"`
	DecidedBy      domain.AccountID   `json:"decidedBy,omitempty"`
	DecidedByName  domain.AccountName `json:"decidedByName,omitempty"`
	DecisionReason domain.Reason      `json:"decisionReason,omitempty"`
	Note           domain.Note        `json:"note,omitempty"`

	// The answer to a decision counts the reports that it ended, and those of the link that are left, if known.
	Decided   *int `json:"decided,omitempty"`
	StillOpen *int `json:"stillOpen,omitempty"`
}

// NewReport shows what a report's own events say. A report from a read model lacks its statement, and will not do.
func NewReport(report domain.Report) Report {
	return Report{
		ID:             report.ID,
		Code:           report.Code,
		Status:         report.Status,
		Source:         report.Source,
		Category:       report.Category.OrOther(),
		Reason:         report.Statement,
		Evidence:       report.Evidence,
		CreatedAt:      report.FiledAt,
		Erased:         report.IsErased(),
		DecidedAt:      orNull(report.DecidedAt),
		DecidedBy:      report.Decision.By,
		Note:           report.Decision.Note,
		DecisionReason: report.Decision.Reason,
	}
}

// A ReportCase is a link with its oldest reports. It has the ID of the oldest, which is the one to decide.
type ReportCase struct {
	ID      domain.ReportID `json:"id"`
	Code    domain.Code     `json:"code"`
	Link    Link            `json:"link"`
	Reports []Report        `json:"reports"`
	// ReportCount counts them all, also those that Reports has no room for. LastReportID is the newest.
	ReportCount  int             `json:"reportCount"`
	LastReportID domain.ReportID `json:"lastReportId"`
}
