package console

import (
	"context"
	"errors"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

const suspensionPath = "/suspension"

// showSuspension tells the caller that their account is suspended, since when and why.
func (s *server) showSuspension(ctx context.Context, r *request) (reply, error) {
	if !r.caller.Suspended {
		return redirect{path: "/"}, nil
	}
	return s.suspensionPage(ctx, r)
}

func (s *server) suspensionPage(ctx context.Context, r *request) (page, error) {
	account, err := s.Queries.Account(ctx, r.caller, r.caller.Account)
	return page{view: "suspension", Title: "Your account is suspended", Section: suspensionPath, Data: account}, err
}

// failurePage is errorPage, except that it explains a refusal which the caller's suspension caused.
func (s *server) failurePage(ctx context.Context, r *request, failure error) page {
	if !errors.Is(failure, domain.ErrSuspended) {
		return errorPage(r, failure)
	}
	explained, err := s.suspensionPage(ctx, r)
	if err != nil {
		return errorPage(r, failure)
	}
	explained.problem = problem.From(failure)
	return explained
}
