package queries

import (
	"context"
	"errors"
	"slices"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

// maxAppealsBytes bounds the histories in one page of appeals. Each appeal gets an equal part.
const maxAppealsBytes = 4 << 20

var appealStatuses = []domain.AppealStatus{
	domain.AppealOpen, domain.AppealUpheld, domain.AppealRejected, domain.AppealClosed,
}

// An AppealFilter picks appeals. Its empty parts match all.
type AppealFilter struct {
	Status domain.AppealStatus
	// Owner is as for FindOwner.
	Owner, Domain, Sweep string
}

// An AppealCase is an appeal and what there is to know of its link. An owner gets no reports.
type AppealCase struct {
	Appeal domain.Appeal
	ReportCase
	// History is the link's latest events and the blocks at issue, oldest first. Service.History pages through all.
	History []audit.Entry
}

// Appeals lists the appeals that a filter picks, oldest first, among those that the caller may see.
func (s *Service) Appeals(
	ctx context.Context, caller domain.Caller, input AppealFilter, paging Paging,
) (Page[AppealCase], error) {
	if err := caller.MayReadLinks(); err != nil {
		return Page[AppealCase]{}, err
	}
	filter, err := s.parseAppealFilter(ctx, caller, input)
	if err != nil {
		return Page[AppealCase]{}, err
	}
	owner, visible := visibleOwner(caller, filter.Owner)
	if !visible {
		return Page[AppealCase]{}, dashboard.CheckCursor(paging.Cursor)
	}
	filter.Owner = owner
	appeals, err := s.config.Dashboard.Appeals(ctx, filter, paging.Cursor, paging.Limit)
	page := Page[AppealCase]{Next: appeals.Next, Stale: appeals.Stale}
	for _, appeal := range appeals.Items {
		found, err := s.appealCase(ctx, caller, appeal.ID, min(maxHistoryBytes, maxAppealsBytes/len(appeals.Items)))
		if errors.Is(err, domain.ErrAppealNotFound) {
			continue // Its link has just gone to another owner.
		}
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, found)
	}
	return page, err
}

// Appeal gives one appeal.
func (s *Service) Appeal(ctx context.Context, caller domain.Caller, id domain.AppealID) (AppealCase, error) {
	if err := caller.MayReadLinks(); err != nil && caller.OnlyLink == "" {
		return AppealCase{}, err
	}
	if _, err := s.config.Dashboard.Await(ctx); err != nil {
		return AppealCase{}, err
	}
	return s.appealCase(ctx, caller, id, maxHistoryBytes)
}

func (s *Service) appealCase(
	ctx context.Context, caller domain.Caller, id domain.AppealID, historyBytes int,
) (AppealCase, error) {
	code, _ := id.Link()
	found, err := s.reportCase(ctx, caller, code, firstPages(reportStatuses...))
	if err != nil && !errors.Is(err, domain.ErrLinkNotFound) {
		return AppealCase{}, err
	}
	appeal, filed := found.Link.Appeal(id)
	if !filed {
		return AppealCase{}, domain.ErrAppealNotFound
	}
	history, err := s.caseHistory(ctx, caller, found.Link, historyBytes)
	return AppealCase{Appeal: appeal, ReportCase: found, History: history}, err
}

// parseAppealFilter names every part that is wrong.
func (s *Service) parseAppealFilter(
	ctx context.Context, caller domain.Caller, f AppealFilter,
) (dashboard.AppealFilter, error) {
	owner, ownerErr := s.parseOwner(ctx, caller, "owner", f.Owner)
	name, domainErr := parseDomain(f.Domain)
	err := errors.Join(ownerErr, domainErr)
	if f.Status != "" && !slices.Contains(appealStatuses, f.Status) {
		err = errors.Join(err, domain.InvalidValue("status", "must be open, upheld, rejected or closed"))
	}
	sweep, valid := domain.ParseSweepID(f.Sweep)
	if f.Sweep != "" && !valid {
		err = errors.Join(err, domain.InvalidValue("sweep", "must be a sweep's ID"))
	}
	return dashboard.AppealFilter{Status: f.Status, Owner: owner, Domain: name, Sweep: sweep}, err
}
