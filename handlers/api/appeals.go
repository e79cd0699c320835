package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/readmodels/dashboard"
	"linkledger/review"
)

type appealJSON struct {
	ID        domain.AppealID     `json:"id"`
	Code      domain.Code         `json:"code"`
	Status    domain.AppealStatus `json:"status"`
	Statement domain.Statement    `json:"statement"`
	BlockIDs  []domain.BlockID    `json:"blockIds"`
	CreatedAt time.Time           `json:"createdAt"`
	DecidedAt *time.Time          `json:"decidedAt"`
	Reason    domain.Reason       `json:"reason"`
	Link      linkJSON            `json:"link"`
	// History and Reports are given when appeals are read, not when one is filed or decided.
	History []entryJSON  `json:"history,omitzero"`
	Reports []reportJSON `json:"reports,omitzero"`
}

func (s *server) showAppeal(link domain.Link, a domain.Appeal) appealJSON {
	return appealJSON{
		ID: a.ID, Code: link.Code, Status: a.Status, Statement: a.Statement, BlockIDs: a.BlockIDs,
		CreatedAt: a.FiledAt, DecidedAt: orNull(a.DecidedAt), Reason: a.Reason, Link: s.linkAsOf(link, time.Now()),
	}
}

func (s *server) showAppealCase(c review.AppealCase) appealJSON {
	shown := s.showAppeal(c.Link, c.Appeal)
	shown.History, shown.Reports = showAll(c.History, showEntry), showAll(c.Reports, showReport)
	return shown
}

func (s *server) fileAppeal(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	statement, only := orZero(body.text("statement")), readBlockID(body)
	code, err := r.code()
	if err = cmp.Or(body.finish(), err); err != nil {
		return response{}, err
	}
	filed, err := s.Commands.FileAppeal(ctx, r.caller, code, only, statement)
	if err != nil {
		return response{}, err
	}
	return response{status: http.StatusCreated, body: s.showAppeal(filed.Link, filed.Appeal)}, nil
}

func (s *server) decideAppeal(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	id := domain.AppealID(r.id())
	input := commands.DecideAppeal{Outcome: orZero(body.text("outcome")), Reason: r.reason(body), All: body.flag("all")}
	if err := body.finish(); err != nil {
		return response{}, err
	}
	link, err := s.Commands.DecideAppeal(ctx, r.caller, id, input)
	appeal, _ := link.Appeal(id)
	return response{status: http.StatusOK, body: s.showAppeal(link, appeal)}, err
}

func (s *server) getAppeal(ctx context.Context, r request) (response, error) {
	found, err := s.Desk.Appeal(ctx, r.caller, domain.AppealID(r.id()))
	return response{status: http.StatusOK, body: s.showAppealCase(found)}, err
}

func (s *server) listAppeals(ctx context.Context, r request) (response, error) {
	limit, limitErr := r.limit()
	owner, ownerErr := r.ownerParameter()
	name, domainErr := r.domainParameter()
	if err := cmp.Or(limitErr, ownerErr, domainErr); err != nil {
		return response{}, err
	}
	sweep, isID := domain.ParseSweepID(r.parameter("sweep"))
	filter := dashboard.AppealFilter{
		Status: domain.AppealStatus(r.parameter("status")),
		Owner:  owner,
		Domain: name,
		Sweep:  sweep,
	}
	if !slices.Contains(
		[]domain.AppealStatus{"", domain.AppealOpen, domain.AppealUpheld, domain.AppealRejected, domain.AppealClosed},
		filter.Status,
	) {
		return response{}, domain.InvalidValue("status", "must be open, upheld, rejected or closed")
	}
	if sweep != "" && !isID {
		return response{}, domain.InvalidValue("sweep", "must be a sweep's ID")
	}
	page, err := s.Desk.Appeals(ctx, r.caller, filter, r.parameter("cursor"), limit)
	return listResponse(page, s.showAppealCase), err
}
