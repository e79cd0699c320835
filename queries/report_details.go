package queries

import (
	"context"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Contacts gives a reporter's contact, which is empty if there is none.
type Contacts interface {
	Contact(ctx context.Context, id domain.ReportID) (domain.Contact, error)
}

// A Report is one with all that the caller may see of it.
type Report struct {
	domain.Report
	Contact domain.Contact
	// URL is where the link led when the report was filed, and LinkRevision a revision at which it did.
	URL          domain.Destination
	LinkRevision domain.Revision
	// Leads are all the destinations that it had then.
	Leads []domain.Lead
	// LeadsErased means that some of those were erased, and are not in Leads.
	LeadsErased bool
	// DeciderName is the present name of whoever decided it.
	DeciderName domain.AccountName
}

// A reportReader adds to one link's reports what the dashboard does not hold. Many reports share a destination or
// a decision, so it reads each of those once.
type reportReader struct {
	*Service
	caller domain.Caller
	link   domain.Link
	routes map[domain.Revision]domain.Route
	names  map[domain.AccountID]domain.AccountName
	// retargets are the link's changes of destination, oldest first, once they have been needed.
	retargets []eventstore.Envelope
}

func (s *Service) newReportReader(caller domain.Caller, link domain.Link) *reportReader {
	return &reportReader{
		Service: s,
		caller:  caller,
		link:    link,
		routes:  map[domain.Revision]domain.Route{link.DestinationRevision: link.Route()},
		names:   map[domain.AccountID]domain.AccountName{},
	}
}

func (r *reportReader) complete(ctx context.Context, report domain.Report) (completed Report, err error) {
	// The statement, and the note of a decision, stay out of read models.
	logged, err := eventstore.Load[domain.Report](ctx, r.config.Log, eventstore.ReportStream(report.ID))
	if err != nil {
		return Report{}, err
	}
	if report.Status != domain.ReportOpen {
		report = logged
	}
	report.Statement = logged.Statement
	completed.Report = report
	completed.Contact, err = r.contactOf(ctx, report)
	if err != nil {
		return Report{}, err
	}
	completed.LinkRevision, err = r.revisionReported(ctx, report)
	if err != nil {
		return Report{}, err
	}
	route, err := r.routeAt(ctx, completed.LinkRevision)
	if err != nil {
		return Report{}, err
	}
	completed.URL = route.URL
	completed.Leads = route.Leads()
	isShown := r.caller.SeesDestinations(r.link) || r.link.IsErased()
	completed.LeadsErased = r.link.Erasure.Exists() && isShown && route.LacksDestination()
	completed.DeciderName, err = r.nameOf(ctx, report.Decision.By)
	return completed, err
}

func (r *reportReader) contactOf(ctx context.Context, report domain.Report) (domain.Contact, error) {
	if !r.caller.SeesContacts() || report.Source != domain.SourceReport || report.ContactErased || report.IsErased() {
		return "", nil
	}
	return r.config.Contacts.Contact(ctx, report.ID)
}

// revisionReported gives the revision of the event that set the reported destination.
// A report in format version 1 names none, so its time has to tell.
func (r *reportReader) revisionReported(ctx context.Context, report domain.Report) (domain.Revision, error) {
	if report.DestinationRevision != nil {
		return *report.DestinationRevision, nil
	}
	if r.link.DestinationRevision == 0 || report.FiledAt.After(r.link.UpdatedAt) {
		return r.link.DestinationRevision, nil
	}
	if r.retargets == nil {
		if err := r.readRetargets(ctx); err != nil {
			return 0, err
		}
	}
	for _, retarget := range slices.Backward(r.retargets) {
		if !retarget.Time.After(report.FiledAt) {
			return retarget.Revision, nil
		}
	}
	return 0, nil
}

func (r *reportReader) readRetargets(ctx context.Context) error {
	stream := eventstore.LinkStream(r.link.Code)
	for record, err := range eventstore.Scan(ctx, r.config.Log, stream, 0, r.link.DestinationRevision+1) {
		if err != nil {
			return err
		}
		if record.Type != (domain.LinkRetargeted{}).Type() {
			continue
		}
		retarget, err := eventstore.DecodeEnvelope(record)
		if err != nil {
			return err
		}
		r.retargets = append(r.retargets, retarget)
	}
	return nil
}

// routeAt gives where the link led at a revision. It is zero if the caller may not see that.
func (r *reportReader) routeAt(ctx context.Context, revision domain.Revision) (domain.Route, error) {
	if r.routes[revision].URL == "" && r.caller.SeesDestinations(r.link) {
		stream := eventstore.LinkStream(r.link.Code)
		then, err := eventstore.LoadThrough[domain.Link](ctx, r.config.Log, stream, revision)
		if err != nil {
			return domain.Route{}, err
		}
		r.routes[revision] = then.Route()
	}
	return r.routes[revision], nil
}

func (r *reportReader) nameOf(ctx context.Context, id domain.AccountID) (domain.AccountName, error) {
	if _, known := r.names[id]; !known && id != "" {
		account, err := eventstore.LoadAccount(ctx, r.config.Log, id)
		if err != nil {
			return "", err
		}
		r.names[id] = account.Name
	}
	return r.names[id], nil
}
