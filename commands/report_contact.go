package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// EraseContact erases a reporter's contact for good. The log keeps only that it was done.
func (s *Service) EraseContact(
	ctx context.Context, caller domain.Caller, id domain.ReportID, reasonText string,
) (domain.Report, error) {
	op, reason, err := permit(caller, domain.Caller.MayModerate, reasonText)
	if err != nil {
		return domain.Report{}, err
	}
	if _, err := s.visibleReport(ctx, caller, id); err != nil {
		return domain.Report{}, err
	}
	return changeStream(ctx, s, op, eventstore.ReportStream(id), func(report domain.Report) ([]domain.Event, error) {
		if report.ContactErased {
			return nil, s.config.Contacts.KeepContact(ctx, id, "")
		}
		// An open appeal needs the link's record, but not who reported it.
		if err := s.checkNotHeld(ctx, report.Code); err != nil {
			return nil, err
		}
		return report.EraseContact(reason), s.config.Contacts.KeepContact(ctx, id, "")
	})
}
