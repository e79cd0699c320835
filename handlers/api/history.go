package api

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/google/uuid"

	"linkledger/audit"
	"linkledger/domain"
)

type entryJSON struct {
	ID       uuid.UUID                  `json:"id"`
	Revision domain.Revision            `json:"revision"`
	Type     domain.EventType           `json:"type"`
	At       time.Time                  `json:"at"`
	Actor    actorJSON                  `json:"actor"`
	Data     map[string]json.RawMessage `json:"data"`
}

type actorJSON struct {
	domain.Actor
	Name domain.AccountName `json:"name,omitempty"`
}

func (s *server) getHistory(ctx context.Context, r request) (response, error) {
	code, codeErr := r.code()
	paging, pagingErr := r.paging()
	if err := errors.Join(codeErr, pagingErr); err != nil {
		return response{}, err
	}
	page, err := s.Queries.History(ctx, r.caller, code, paging)
	return listResponse(page, showEntry), err
}

func showEntry(e audit.Entry) entryJSON {
	return entryJSON{
		ID:       e.ID,
		Revision: e.Revision,
		Type:     e.Type,
		At:       e.Time,
		Actor:    actorJSON{e.Actor, e.ActorName},
		Data:     e.Data,
	}
}
