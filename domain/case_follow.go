package domain

import "slices"

// A reviewer can also settle reports without opening their case: by blocking the link, by lifting a scanner's block, or
// by deciding the appeal against one. The case then follows, so that no second reviewer finds those reports open.

// MayAnswerReports reports whether an event of a link is of a kind that settles reports.
func MayAnswerReports(event Event) bool {
	switch e := event.(type) {
	case LinkBlocked:
		return e.Source == SourceReviewer
	case LinkUnblocked:
		return slices.ContainsFunc(e.BlockIDs, BlockID.isScanners)
	}
	return false
}

// AnsweredBy reports whether an event of the link settles the report. A block settles those filed before it.
func (r Report) AnsweredBy(fact Fact) bool {
	switch e := fact.Event.(type) {
	case LinkBlocked:
		return !r.FiledAt.After(fact.At)
	case LinkUnblocked:
		return slices.Contains(e.BlockIDs, r.AutoBlock)
	}
	return false
}

// BlockAnswering gives a reviewer's standing block that has settled a report, whether or not the report says so yet.
func (l Link) BlockAnswering(report Report) (Block, bool) {
	return find(l.Blocks, func(b Block) bool {
		return b.Source == SourceReviewer && !l.IsOwnLinkOf(b.By) && report.AnsweredBy(b.Fact())
	})
}

// Fact gives what the event that made the block says in public.
func (b Block) Fact() Fact {
	made := LinkBlocked{BlockID: b.ID, Source: b.Source, By: b.By, Ground: b.Ground, Reason: b.Reason}
	return Fact{Event: made, At: b.At, Actor: Actor{Kind: ActorAccount, ID: string(b.By)}}
}

// CloseReports gives the decision on the open reports that a reviewer's block or unblock has answered.
func (l Link) CloseReports(reports []Report, by AccountID, answer Event) []Event {
	if len(reports) == 0 {
		return nil
	}
	switch e := answer.(type) {
	case LinkBlocked:
		decided := l.newDecision(reports, Verdict{Outcome: ReportBlocked, By: by, Reason: e.Reason})
		decided.BlockID = e.BlockID
		decided.Ground = e.Ground
		return []Event{decided}
	case LinkUnblocked:
		return []Event{l.newDecision(reports, Verdict{Outcome: ReportDismissed, By: by, Reason: e.Reason})}
	}
	return nil
}

// FindingsBehind names the scanners' reports whose blocks an appeal is against.
func (l Link) FindingsBehind(id AppealID) []ReportID {
	appeal, _ := l.Appeal(id)
	var ids []ReportID
	for _, block := range l.BlocksNamedBy(appeal) {
		if block.ID.isScanners() {
			ids = append(ids, findingID(l.Code, block.Evidence))
		}
	}
	return ids
}

// DecideFindings gives the decision that both ends an appeal and settles the open findings behind it.
func (l Link) DecideFindings(findings []Report, by AccountID, appeal AppealDecided) []Event {
	if len(findings) == 0 {
		return nil
	}
	verdict := Verdict{Outcome: ReportBlocked, By: by, Reason: appeal.Reason}
	if appeal.Outcome == AppealUpheld {
		verdict.Outcome = ReportDismissed
	}
	decided := l.newDecision(findings, verdict)
	decided.Appeal = &appeal
	return []Event{decided}
}
