package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/google/uuid"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/readmodels/dashboard"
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
	limit, limitErr := r.limit()
	from, cursorErr := strconv.ParseUint(cmp.Or(r.parameter("cursor"), "0"), 10, 31)
	if cursorErr != nil {
		cursorErr = dashboard.ErrBadCursor
	}
	if err := errors.Join(codeErr, limitErr, cursorErr); err != nil {
		return response{}, err
	}
	entries, more, err := s.Audit.History(ctx, r.caller, code, domain.Revision(from), limit)
	page := dashboard.Page[audit.Entry]{Items: entries}
	if more {
		page.Next = strconv.Itoa(int(from) + len(entries))
	}
	return listResponse(page, func(e audit.Entry) entryJSON {
		return entryJSON{ID: e.ID, Revision: e.Revision, Type: e.Type, At: e.Time, Actor: actorJSON{e.Actor, e.ActorName}, Data: e.Data}
	}), err
}
