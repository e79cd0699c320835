package api

import (
	"context"
	"net/http"
	"time"

	"linkledger/domain"
)

type ruleJSON struct {
	ID        domain.RuleID      `json:"id"`
	Domain    domain.Domain      `json:"domain,omitempty"`
	URLPrefix domain.Destination `json:"urlPrefix,omitempty"`
	Reason    domain.Reason      `json:"reason"`
	CreatedAt time.Time          `json:"createdAt"`
}

func showRule(r domain.Rule) ruleJSON {
	return ruleJSON{ID: r.RuleID, Domain: r.Domain, URLPrefix: r.URLPrefix, Reason: r.Reason, CreatedAt: r.CreatedAt}
}

func (s *server) addRule(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	name, prefix, reason := orZero(body.text("domain")), orZero(body.text("urlPrefix")), r.reason(body)
	if err := body.finish(); err != nil {
		return response{}, err
	}
	rule, err := s.Commands.AddRule(ctx, r.caller, name, prefix, reason)
	return response{status: http.StatusCreated, body: showRule(rule)}, err
}

func (s *server) listRules(ctx context.Context, r request) (response, error) {
	paging, err := r.paging()
	if err != nil {
		return response{}, err
	}
	page, err := s.Queries.Rules(ctx, r.caller, paging)
	return listResponse(page, showRule), err
}

func (s *server) removeRule(ctx context.Context, r request) (response, error) {
	reason, err := r.onlyReason()
	if err != nil {
		return response{}, err
	}
	rule, err := s.Commands.RemoveRule(ctx, r.caller, domain.RuleID(r.id()), reason)
	return response{status: http.StatusOK, body: showRule(rule)}, err
}
