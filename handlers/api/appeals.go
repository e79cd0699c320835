package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/queries"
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

func (s *server) showAppealCase(c queries.AppealCase) appealJSON {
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
	found, err := s.Queries.Appeal(ctx, r.caller, domain.AppealID(r.id()))
	return response{status: http.StatusOK, body: s.showAppealCase(found)}, err
}

func (s *server) listAppeals(ctx context.Context, r request) (response, error) {
	paging, err := r.paging()
	if err != nil {
		return response{}, err
	}
	filter := queries.AppealFilter{
		Status: domain.AppealStatus(r.parameter("status")),
		Owner:  r.parameter("owner"),
		Domain: r.parameter("domain"),
		Sweep:  r.parameter("sweep"),
	}
	page, err := s.Queries.Appeals(ctx, r.caller, filter, paging)
	return listResponse(page, s.showAppealCase), err
}
