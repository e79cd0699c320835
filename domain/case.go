package domain

import (
	"cmp"
	"fmt"
	"slices"
)

// MaxReportsDecided bounds how many reports one decision covers, so that it fits in one event.
const MaxReportsDecided = 10_000

// CaseDecided is one decision on some of a link's reports. Of two reviewers who decide at once, the one whose event is
// appended wins. What it does to the link and to each report are later appends, which anyone can make from this one.
type CaseDecided struct {
	Code      Code         `json:"code"`
	ReportIDs []ReportID   `json:"reportIds"`
	Outcome   ReportStatus `json:"outcome"`
	By        AccountID    `json:"by"`
	// LinkRevision is that of the link when the decision was made.
	LinkRevision Revision `json:"linkRevision"`
	// BlockID is the block to make, unless the link has or had it. Lifts are the automatic blocks to lift.
	BlockID  BlockID   `json:"blockId,omitempty"`
	Lifts    []BlockID `json:"lifts,omitempty"`
	Evidence Evidence  `json:"evidence,omitempty"`
	Ground   Ground    `json:"ground,omitempty"`
	Reason   Reason    `json:"reason,omitempty"`
	Note     Note      `json:"-"`
	// Appeal is set if the reports are findings that were decided through the appeal against their blocks.
	Appeal *AppealDecided `json:"appeal,omitempty"`
}

func (CaseDecided) Type() EventType { return "CaseDecided" }

// A Case is the state of the decisions on one link's reports. Only the last can be unfinished, so it keeps no other.
type Case struct {
	StreamEnd
	Last CaseDecided
}

// Evolve applies a recorded event.
func (c Case) Evolve(fact Fact) Case {
	if decided, isDecision := fact.Event.(CaseDecided); isDecision {
		c.Last = decided
	}
	c.StreamEnd = endAfter(fact)
	return c
}

// CheckShown refuses a decision unless it covers as many open reports as its reviewer was shown. Zero passes.
func (c Case) CheckShown(open, shown int) error {
	switch {
	case shown == 0 || open == min(shown, MaxReportsDecided):
		return nil
	case open > shown || c.Events == 0:
		return ErrCaseChanged
	}
	first := Act{By: Actor{Kind: ActorAccount, ID: string(c.Last.By)}, At: c.UpdatedAt, Reason: c.Last.Reason}
	done := "some of the reports were already decided as " + string(c.Last.Outcome)
	return &RepeatError{First: first, done: done, refusal: ErrCaseChanged}
}

// A Verdict is what a reviewer says about reports.
type Verdict struct {
	Outcome ReportStatus
	By      AccountID
	Ground  Ground
	Reason  Reason
	Note    Note
}

// Check refuses a verdict that could decide no report.
func (v Verdict) Check() error {
	switch {
	case v.Outcome != ReportBlocked && v.Outcome != ReportDismissed:
		return InvalidValue("outcome", "must be blocked or dismissed")
	case v.Outcome == ReportBlocked && v.Reason == "":
		return required("reason")
	}
	return nil
}

// Refusals to decide a case.
var (
	// ErrCaseChanged means that the open reports are no longer those that the reviewer was shown.
	ErrCaseChanged = &Refusal{
		Kind:    Conflict,
		Cause:   "case-changed",
		Message: "the link's open reports are no longer those that you were shown",
	}
	ErrKeptOnAppeal = &Refusal{
		Kind:  Conflict,
		Cause: "kept-on-appeal",
		Message: "dismissing would lift a block that a reviewer kept when its owner appealed; " +
			"if you mean to, unblock the link",
	}
	// ErrBlockUnseen means that a dismissal would lift a block that its reviewer may not know of.
	ErrBlockUnseen = &Refusal{
		Kind:    Conflict,
		Cause:   "block-unseen",
		Field:   "revision",
		Message: "the link has a new block",
	}
	// ErrDestinationChanged means that the link leads elsewhere than at the revision that a decision names.
	ErrDestinationChanged = &Refusal{
		Kind:    Conflict,
		Cause:   "destination-changed",
		Field:   "revision",
		Message: "the link's destination has changed",
	}
)

// CheckSeen refuses a decision by someone who saw the link at a revision, if its destination has changed since.
// A nil revision passes.
func (l Link) CheckSeen(seen *Revision) error {
	switch {
	case seen == nil:
		return nil
	case *seen < 0 || *seen > l.Revision:
		return InvalidValue("revision", fmt.Sprintf("must be one that the link has had: it is at %d", l.Revision))
	case *seen >= l.DestinationRevision || l.Purged:
		return nil
	}
	refusal := *ErrDestinationChanged
	refusal.Message = fmt.Sprintf("the destination changed after revision %d, so nothing was done. "+
		"At revision %d the link leads to %s", *seen, l.Revision, joined(l.Destinations(), " and "))
	return &refusal
}

// CheckLiftsSeen refuses to dismiss findings whose blocks were made after the revision that the reviewer saw.
// A nil revision passes.
func (l Link) CheckLiftsSeen(findings []Report, seen *Revision) error {
	for _, finding := range findings {
		made := l.BlockTrail.Revisions([]BlockID{finding.AutoBlock})
		if seen == nil || len(made) == 0 || made[0] <= *seen {
			continue
		}
		refusal := *ErrBlockUnseen
		refusal.Message = fmt.Sprintf("a scanner blocked the link after revision %d (report %s), and dismissing would "+
			"lift that block for good, so nothing was done. The link is at revision %d", *seen, finding.ID, l.Revision)
		return &refusal
	}
	return nil
}

// DecideReports gives a checked verdict to some open reports of the link, of which there must be one.
// Dismissing a scanner's report overrules the scanner, and lifts its block.
func (l Link) DecideReports(reports []Report, verdict Verdict) ([]Event, error) {
	decided := l.newDecision(reports, verdict)
	if verdict.Outcome == ReportBlocked {
		decided.BlockID = cmp.Or(l.blockSaying(verdict), BlockID("report-"+reports[0].ID))
		decided.Evidence = reports[0].blockEvidence()
		decided.Ground = verdict.Ground
		return []Event{decided}, nil
	}
	for _, report := range reports {
		if block, answered := l.BlockAnswering(report); answered {
			first := Act{By: Actor{Kind: ActorAccount, ID: string(block.By)}, At: block.At, Reason: block.Reason}
			return nil, &RepeatError{First: first, done: "the link was already blocked", refusal: ErrReportEnded}
		}
		if l.keptOnAppeal(report.AutoBlock) {
			return nil, ErrKeptOnAppeal
		}
		if report.AutoBlock != "" {
			decided.Lifts = append(decided.Lifts, report.AutoBlock)
		}
	}
	return []Event{decided}, nil
}

func (l Link) newDecision(reports []Report, verdict Verdict) CaseDecided {
	ids := make([]ReportID, len(reports))
	for i, report := range reports {
		ids[i] = report.ID
	}
	return CaseDecided{
		Code:         l.Code,
		ReportIDs:    ids,
		Outcome:      verdict.Outcome,
		By:           verdict.By,
		LinkRevision: l.Revision,
		Reason:       verdict.Reason,
		Note:         verdict.Note,
	}
}

// blockSaying gives a standing block that a verdict would only repeat, if there is one. Later reports then join it.
func (l Link) blockSaying(verdict Verdict) BlockID {
	same, _ := find(l.Blocks, func(b Block) bool {
		return b.Source == SourceReport && b.Ground == verdict.Ground && b.Reason == verdict.Reason
	})
	return same.ID
}

func (l Link) keptOnAppeal(id BlockID) bool {
	block, stands := find(l.Blocks, func(b Block) bool { return b.ID == id })
	return stands && slices.ContainsFunc(l.Appeals, func(a Appeal) bool {
		return a.Status == AppealRejected && a.names(block)
	})
}

// Enforce gives what a decision does to its link, if that is not done yet.
func (l Link) Enforce(decided CaseDecided) []Event {
	switch {
	case decided.Appeal != nil:
		return l.endAppeal(*decided.Appeal)
	case decided.BlockID != "":
		return l.Impose(LinkBlocked{
			BlockID:  decided.BlockID,
			Source:   SourceReport,
			By:       decided.By,
			Ground:   decided.Ground,
			Reason:   decided.Reason,
			Note:     decided.Note,
			Evidence: decided.Evidence,
		})
	}
	return l.Overrule("a reviewer overruled the scanner", decided.Lifts...)
}
