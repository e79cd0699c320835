package commands

import (
	"context"
	"errors"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A ReportCeiling bounds the reports of one link, so that someone with many addresses cannot bury its case.
type ReportCeiling interface {
	// Take counts one report, and refuses it if that is past the ceiling.
	Take(ctx context.Context, code domain.Code) error
}

// FileReport is what a reporter says. Only the reason is required.
type FileReport struct {
	Reason, Category, Contact string
}

// FileReport takes anyone's report of a link. It blocks nothing.
func (s *Service) FileReport(ctx context.Context, code domain.Code, input FileReport) (domain.Report, error) {
	filed := domain.ReportFiled{
		ReportID: domain.ReportID(newID(ctx, "report", 10)),
		Code:     code,
		Source:   domain.SourceReport,
	}
	var faults fieldErrors
	filed.Statement, faults.err = domain.ParseStatement("reason", input.Reason)
	filed.Category = parse(&faults, domain.ParseReportCategory, input.Category)
	contact := parse(&faults, domain.ParseContact, input.Contact)
	if faults.err != nil {
		return domain.Report{}, faults.err
	}
	link, err := eventstore.LoadLink(ctx, s.store, code)
	if err != nil {
		return domain.Report{}, err
	}
	if !link.Exists() {
		return domain.Report{}, domain.ErrLinkNotFound
	}
	filed.DestinationRevision = &link.DestinationRevision
	return s.recordReport(ctx, filed, contact)
}

// recordReport stores the contact first and then the report, so that a filed report is never without its contact.
func (s *Service) recordReport(
	ctx context.Context, filed domain.ReportFiled, contact domain.Contact,
) (domain.Report, error) {
	contactKept := false
	file := func(domain.Report) ([]domain.Event, error) {
		if ceiling := s.config.ReportCeiling; ceiling != nil {
			if err := ceiling.Take(ctx, filed.Code); err != nil {
				return nil, err
			}
		}
		if contact == "" {
			return []domain.Event{filed}, nil
		}
		contactKept = true
		return []domain.Event{filed}, s.config.Contacts.KeepContact(ctx, filed.ReportID, contact)
	}
	op := newOperation(domain.JobReports.Actor())
	report, err := changeStream(ctx, s, op, eventstore.ReportStream(filed.ReportID), file)
	switch {
	case err != nil && contactKept:
		err = errors.Join(err, s.dropContactUnlessFiled(ctx, filed.ReportID))
	case err == nil && contact != "" && !contactKept && !Finished(ctx):
		// This is a repeat. The first sending may have dropped the contact, not knowing that its report was filed.
		err = s.keepContactUnlessErased(ctx, filed.ReportID, contact)
	}
	return report, err
}

// dropContactUnlessFiled erases a contact whose report failed to be filed, since nobody could ever erase it later.
// It runs even if the request's context has ended.
func (s *Service) dropContactUnlessFiled(ctx context.Context, id domain.ReportID) error {
	const timeout = time.Second
	reading, cancelRead := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancelRead()
	if _, filed, err := s.store.ReadLast(reading, eventstore.ReportStream(id)); err == nil && filed {
		return nil
	}
	dropping, cancelDrop := context.WithTimeout(context.WithoutCancel(ctx), 2*timeout)
	defer cancelDrop()
	return s.config.Contacts.KeepContact(dropping, id, "")
}

func (s *Service) keepContactUnlessErased(ctx context.Context, id domain.ReportID, contact domain.Contact) error {
	report, err := eventstore.Load[domain.Report](ctx, s.store, eventstore.ReportStream(id))
	if err != nil || report.ContactErased || report.IsErased() {
		return err
	}
	return s.config.Contacts.KeepContact(ctx, id, contact)
}
