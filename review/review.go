// Package review puts together what a reviewer needs to decide: queues from the
// dashboard, each link and its history from the log, and reporters' contacts.
package review

import (
	"context"
	"errors"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
)

const (
	// maxReports and maxHistory bound one case, however much has happened to its link.
	maxReports = 100
	maxHistory = 1000
)

// Contacts gives a reporter's contact, which is empty if there is none.
type Contacts interface {
	Contact(ctx context.Context, id domain.ReportID) (domain.Contact, error)
}

// A Desk answers reviewers' queries.
type Desk struct {
	Log       eventstore.StreamReader
	Dashboard *dashboard.Queries
	Audit     *audit.Reader
	Contacts  Contacts
}

// A Report is one with its reporter's contact, if the caller may see that.
type Report struct {
	domain.Report
	Contact domain.Contact
}

// A ReportCase is a link and its reports, oldest first.
type ReportCase struct {
	Link    domain.Link
	Reports []Report
}

// An AppealCase is an appeal and what there is to know of its link. An owner gets no reports.
type AppealCase struct {
	Appeal domain.Appeal
	ReportCase
	History []audit.Entry
}

// Reports gives the links that have reports with a status, the longest waiting first. Nobody but an admin is shown
// their own.
func (d Desk) Reports(
	ctx context.Context, caller domain.Caller, status domain.ReportStatus, cursor string, limit int,
) (dashboard.Page[ReportCase], error) {
	oldest, err := d.Dashboard.ReportedLinks(ctx, caller, status, cursor, limit)
	page := dashboard.Page[ReportCase]{Next: oldest.Next, Stale: oldest.Stale}
	for _, report := range oldest.Items {
		found, err := d.reportCase(ctx, caller, report.Code, status)
		if err != nil {
			return page, err
		}
		if len(found.Reports) > 0 {
			page.Items = append(page.Items, found)
		}
	}
	return page, err
}

func (d Desk) reportCase(
	ctx context.Context, caller domain.Caller, code domain.Code, status domain.ReportStatus,
) (found ReportCase, err error) {
	if found.Link, err = d.Audit.Link(ctx, caller, code); err == nil {
		found.Reports, err = d.reportsOn(ctx, caller, found.Link, status)
	}
	return found, err
}

func (d Desk) reportsOn(
	ctx context.Context, caller domain.Caller, link domain.Link, status domain.ReportStatus,
) (found []Report, err error) {
	if !caller.SeesNotes(link) {
		return nil, nil
	}
	reports, err := d.Dashboard.ReportsOn(ctx, link.Code, status, maxReports)
	for _, report := range reports {
		shown := Report{Report: report}
		if caller.Has(domain.RoleReviewer) && report.Source == domain.SourceReport && !report.Erased {
			if shown.Contact, err = d.Contacts.Contact(ctx, report.ID); err != nil {
				return found, err
			}
		}
		found = append(found, shown)
	}
	return found, err
}

// OpenBeside gives the open reports on the same link as a report, for deciding them together.
func (d Desk) OpenBeside(ctx context.Context, caller domain.Caller, id domain.ReportID) ([]domain.ReportID, error) {
	if err := caller.MayReview(); err != nil {
		return nil, err
	}
	report, err := eventstore.Load[domain.Report](ctx, d.Log, eventstore.ReportStream(id))
	if err == nil {
		_, err = d.Dashboard.Await(ctx)
	}
	if err != nil {
		return nil, err
	}
	reports, err := d.Dashboard.ReportsOn(ctx, report.Code, domain.ReportOpen, maxReports)
	var ids []domain.ReportID
	for _, other := range reports {
		ids = append(ids, other.ID)
	}
	return ids, err
}

// Appeals gives the appeals that a filter picks, oldest first.
func (d Desk) Appeals(
	ctx context.Context, caller domain.Caller, filter dashboard.AppealFilter, cursor string, limit int,
) (dashboard.Page[AppealCase], error) {
	appeals, err := d.Dashboard.Appeals(ctx, caller, filter, cursor, limit)
	page := dashboard.Page[AppealCase]{Next: appeals.Next, Stale: appeals.Stale}
	for _, appeal := range appeals.Items {
		found, err := d.appealCase(ctx, caller, appeal.ID)
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, found)
	}
	return page, err
}

// Appeal gives one appeal.
func (d Desk) Appeal(ctx context.Context, caller domain.Caller, id domain.AppealID) (AppealCase, error) {
	if _, err := d.Dashboard.Await(ctx); err != nil {
		return AppealCase{}, err
	}
	return d.appealCase(ctx, caller, id)
}

func (d Desk) appealCase(ctx context.Context, caller domain.Caller, id domain.AppealID) (found AppealCase, err error) {
	code, _ := id.Link()
	if found.ReportCase, err = d.reportCase(
		ctx, caller, code, "",
	); err != nil &&
		!errors.Is(err, domain.ErrLinkNotFound) {
		return AppealCase{}, err
	}
	var filed bool
	if found.Appeal, filed = found.Link.Appeal(id); !filed {
		return AppealCase{}, domain.ErrAppealNotFound
	}
	found.History, _, err = d.Audit.History(ctx, caller, code, 0, maxHistory)
	return found, err
}

// Sweep gives a sweep as the log has it.
func (d Desk) Sweep(ctx context.Context, caller domain.Caller, id domain.SweepID) (domain.Sweep, error) {
	if err := caller.MayReview(); err != nil {
		return domain.Sweep{}, err
	}
	sweep, err := eventstore.Load[domain.Sweep](ctx, d.Log, eventstore.SweepStream(id))
	if err == nil && !sweep.Exists() {
		err = domain.ErrSweepNotFound
	}
	return sweep, err
}

// Rules gives the blocklist.
func (d Desk) Rules(ctx context.Context, caller domain.Caller) (domain.Rules, error) {
	if err := caller.MayReview(); err != nil {
		return domain.Rules{}, err
	}
	return eventstore.Load[domain.Rules](ctx, d.Log, eventstore.RuleStream)
}

// Webhooks gives those in force. Their addresses may hold tokens, so only an admin may ask.
func (d Desk) Webhooks(ctx context.Context, caller domain.Caller) (domain.Webhooks, error) {
	if err := caller.Require(domain.RoleAdmin); err != nil {
		return domain.Webhooks{}, err
	}
	return eventstore.Load[domain.Webhooks](ctx, d.Log, eventstore.WebhookStream)
}
