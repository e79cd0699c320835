package domain

import (
	"cmp"
	"regexp"
	"time"
)

type (
	// A ReportID names a report.
	ReportID string
	// A ReportStatus is open, or what a reviewer decided.
	ReportStatus string
	// A Contact is how to reach a reporter. It is never in the log, so that it can be erased.
	Contact string
)

// The statuses of a report.
const (
	ReportOpen      ReportStatus = "open"
	ReportBlocked   ReportStatus = "blocked"
	ReportDismissed ReportStatus = "dismissed"
)

// ReportFiled puts a link before the reviewers, at the request of a member of the public or of a scanner.
type ReportFiled struct {
	ReportID ReportID    `json:"reportId"`
	Code     Code        `json:"code"`
	Source   BlockSource `json:"source"`
	// Category is empty if none was given.
	Category ReportCategory `json:"category,omitempty"`
	// Evidence is set for a scanner's report, and BlockID if the scanner also blocks the link.
	Evidence  Evidence  `json:"evidence,omitempty"`
	BlockID   BlockID   `json:"blockId,omitempty"`
	Statement Statement `json:"-"`
	// DestinationRevision is that of the link's event which set the destination that was reported. Reports in
	// format version 1 have none.
	DestinationRevision *Revision `json:"destinationRevision,omitempty"`
}

// ReportDecided ends a report.
type ReportDecided struct {
	Code    Code         `json:"code"`
	Outcome ReportStatus `json:"outcome"`
	By      AccountID    `json:"by"`
	// BlockID is the block that answers the report. Reports that were decided together share one.
	BlockID BlockID `json:"blockId,omitempty"`
	Ground  Ground  `json:"ground,omitempty"`
	Reason  Reason  `json:"reason,omitempty"`
	Note    Note    `json:"-"`
	// InCase means that it follows from a CaseDecided, so the link has been changed already.
	InCase bool `json:"inCase,omitempty"`
}

// ReportContactErased notes that the reporter's contact was erased.
type ReportContactErased struct {
	Reason Reason `json:"reason,omitempty"`
}

func (ReportFiled) Type() EventType         { return "ReportFiled" }
func (ReportDecided) Type() EventType       { return "ReportDecided" }
func (ReportContactErased) Type() EventType { return "ReportContactErased" }

// A Report is the state that a report's events add up to. The zero Report does not exist.
type Report struct {
	StreamEnd
	ID        ReportID       `json:"id"`
	Code      Code           `json:"code"`
	Source    BlockSource    `json:"source"`
	Category  ReportCategory `json:"category,omitempty"`
	Evidence  Evidence       `json:"evidence,omitempty"`
	AutoBlock BlockID        `json:"autoBlock,omitempty"`
	Statement Statement      `json:"-"` // stays out of read models
	FiledAt   time.Time      `json:"filedAt"`
	Status    ReportStatus   `json:"status"`
	Decision  ReportDecided  `json:"decision,omitzero"`
	DecidedAt time.Time      `json:"decidedAt,omitzero"`
	// ContactErased is not set by the erasure of its link, which takes the contact too.
	ContactErased bool `json:"contactErased,omitempty"`
	// DestinationRevision is as in ReportFiled.
	DestinationRevision *Revision `json:"destinationRevision,omitempty"`
}

// Refusals to decide a report.
var (
	ErrReportNotFound = &Refusal{Kind: NotFound, Cause: "report-not-found", Message: "there is no such report"}
	ErrReportEnded    = &Refusal{
		Kind:    Conflict,
		Cause:   "report-decided",
		Message: "the report has already been decided",
	}
)

var randomIDPattern = regexp.MustCompile(`^[0-9a-f]{1,32}$`)

// ParseReportID reads the ID of a report that may exist.
func ParseReportID(text string) (ReportID, bool) {
	return ReportID(text), randomIDPattern.MatchString(text)
}

// ParseContact checks a reporter's contact. It may be empty.
func ParseContact(text string) (Contact, error) {
	return parseText[Contact]("contact", text, MaxTitleLength, oneLine)
}

// Exists reports whether the report was ever filed.
func (r Report) Exists() bool { return r.ID != "" }

// Compare orders reports as the queue does: by when they were filed, and then by ID.
func (r Report) Compare(other Report) int {
	return cmp.Or(r.FiledAt.Compare(other.FiledAt), cmp.Compare(r.ID, other.ID))
}

// Evolve applies a recorded event.
func (r Report) Evolve(fact Fact) Report {
	switch e := fact.Event.(type) {
	case ReportFiled:
		r = Report{
			ID:        e.ReportID,
			Code:      e.Code,
			Source:    e.Source,
			Category:  e.Category,
			Evidence:  e.Evidence,
			AutoBlock: e.BlockID,
			Statement: e.Statement,
			FiledAt:   fact.At,
			Status:    ReportOpen,

			DestinationRevision: e.DestinationRevision,
		}
	case ReportDecided:
		r.Status = e.Outcome
		r.Decision = e
		r.DecidedAt = fact.At
	case ReportContactErased:
		r.ContactErased = true
	case ReportErased:
		r.ContactErased = true
		r.Statement = ""
	}
	r.StreamEnd = endAfter(fact)
	return r
}

// Ended refuses a decision on a report that is no longer open, and says who decided what.
func (r Report) Ended() error {
	first := Act{By: Actor{Kind: ActorAccount, ID: string(r.Decision.By)}, At: r.DecidedAt, Reason: r.Decision.Reason}
	done := "the report was already decided as " + string(r.Status)
	return &RepeatError{First: first, done: done, refusal: ErrReportEnded}
}

// Follow ends the report as its case was decided, if it is still open.
func (r Report) Follow(decided CaseDecided) []Event {
	if r.Status != ReportOpen {
		return nil
	}
	ended := ReportDecided{
		Code:    r.Code,
		Outcome: decided.Outcome,
		By:      decided.By,
		Ground:  decided.Ground,
		Reason:  decided.Reason,
		Note:    decided.Note,
		InCase:  true,
	}
	if decided.Outcome == ReportBlocked {
		ended.BlockID = cmp.Or(decided.BlockID, r.AutoBlock)
	}
	return []Event{ended}
}

// EraseContact notes the erasure, once.
func (r Report) EraseContact(reason Reason) []Event {
	if r.ContactErased {
		return nil
	}
	return []Event{ReportContactErased{Reason: reason}}
}

// AsCase gives a report's decision as that of a case with no other report. Format version 1 has no CaseDecided, so one
// of its decisions that a crash cut short is finished from this. An open report decides nothing: it never blocks.
func (r Report) AsCase() CaseDecided {
	decided := CaseDecided{
		Code:     r.Code,
		Outcome:  r.Status,
		By:       r.Decision.By,
		BlockID:  r.Decision.BlockID,
		Evidence: r.blockEvidence(),
		Ground:   r.Decision.Ground,
		Reason:   r.Decision.Reason,
		Note:     r.Decision.Note,
	}
	if r.Status == ReportDismissed && r.AutoBlock != "" {
		decided.Lifts = []BlockID{r.AutoBlock}
	}
	return decided
}

// blockEvidence names the report, unless it is a finding with an advisory, which the block must then show too.
func (r Report) blockEvidence() Evidence {
	if r.Evidence.Advisory() != nil {
		return r.Evidence
	}
	return Evidence("report:" + r.ID)
}
