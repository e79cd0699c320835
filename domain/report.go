package domain

import (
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
}

// ReportDecided ends a report. What it does to the link is a second append, which anyone can finish from this one.
type ReportDecided struct {
	Code    Code         `json:"code"`
	Outcome ReportStatus `json:"outcome"`
	By      AccountID    `json:"by"`
	// BlockID is the block to make. Reports that were decided together share one.
	BlockID BlockID `json:"blockId,omitempty"`
	Ground  Ground  `json:"ground,omitempty"`
	Reason  Reason  `json:"reason,omitempty"`
	Note    Note    `json:"-"`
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
	Statement Statement      `json:"statement"`
	FiledAt   time.Time      `json:"filedAt"`
	Status    ReportStatus   `json:"status"`
	Decision  ReportDecided  `json:"decision,omitzero"`
	Erased    bool           `json:"erased,omitempty"`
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
	return parseText[Contact]("contact", text, maxTitleLength, oneLine)
}

// Exists reports whether the report was ever filed.
func (r Report) Exists() bool { return r.ID != "" }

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
		}
	case ReportDecided:
		r.Status = e.Outcome
		r.Decision = e
	case ReportContactErased:
		r.Erased = true
	}
	r.StreamEnd = endAfter(fact)
	return r
}

// Decide blocks the reported link or dismisses the report.
func (r Report) Decide(decision ReportDecided) ([]Event, error) {
	switch {
	case !r.Exists():
		return nil, ErrReportNotFound
	case decision.Outcome != ReportBlocked && decision.Outcome != ReportDismissed:
		return nil, InvalidValue("outcome", "must be blocked or dismissed")
	case r.Status != ReportOpen:
		return nil, ErrReportEnded
	case decision.Outcome == ReportDismissed:
		decision.BlockID, decision.Ground = "", ""
	case decision.Reason == "":
		return nil, required("reason")
	}
	decision.Code = r.Code
	return []Event{decision}, nil
}

// EraseContact notes the erasure, once.
func (r Report) EraseContact(reason Reason) []Event {
	if r.Erased {
		return nil
	}
	return []Event{ReportContactErased{Reason: reason}}
}

// Enforce gives what a report's decision does to its link, if that is not done yet. Dismissing a scanner's report
// overrules the scanner, and lifts its block. A report that is open does nothing: a report alone never blocks.
func (l Link) Enforce(r Report) []Event {
	switch {
	case r.Status == ReportBlocked:
		return l.Impose(LinkBlocked{
			BlockID:  r.Decision.BlockID,
			Source:   SourceReport,
			By:       r.Decision.By,
			Ground:   r.Decision.Ground,
			Reason:   r.Decision.Reason,
			Note:     r.Decision.Note,
			Evidence: r.blockEvidence(),
		})
	case r.Status == ReportDismissed && r.AutoBlock != "":
		return l.Overrule(r.AutoBlock, "a reviewer overruled the scanner")
	}
	return nil
}

// blockEvidence names the report, unless it is a finding with an advisory, which the block must then show too.
func (r Report) blockEvidence() Evidence {
	if r.Evidence.Advisory() != nil {
		return r.Evidence
	}
	return Evidence("report:" + r.ID)
}
