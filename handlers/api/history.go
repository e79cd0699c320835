package api

import (
	"cmp"
	"context"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) getHistory(ctx context.Context, r request) (response, error) {
	code, codeErr := r.code()
	paging, pagingErr := r.paging()
	if err := cmp.Or(codeErr, pagingErr); err != nil {
		return response{}, err
	}
	page, err := s.Queries.History(ctx, r.caller, code, paging)
	return listResponse(page, showEntry), err
}

func (s *server) searchLog(ctx context.Context, r request, paging queries.Paging) (response, error) {
	from, fromErr := r.timeParameter("from")
	to, toErr := r.timeParameter("to")
	if err := cmp.Or(fromErr, toErr); err != nil {
		return response{}, err
	}
	filter := queries.LogFilter{
		Actor:       r.parameter("actor"),
		Account:     r.parameter("account"),
		Type:        domain.EventType(r.parameter("type")),
		Link:        r.parameter("link"),
		RequestHost: r.Host,
		From:        from,
		To:          to,
	}
	page, err := s.Queries.SearchLog(ctx, r.caller, filter, paging)
	return listResponse(page, showLogEntry), err
}

func showEntry(entry audit.Entry) wire.Entry {
	return wire.Entry{
		ID:       entry.ID,
		Revision: entry.Revision,
		Type:     entry.Type,
		At:       entry.Time,
		Actor:    wire.Actor{Actor: entry.Actor, Name: entry.ActorName},
		Data:     entry.Data,
		Withheld: entry.Withheld,
		Erased:   entry.Erased,
	}
}

func showLogEntry(entry audit.Entry) wire.LogEntry {
	return wire.LogEntry{Entry: showEntry(entry), Stream: string(entry.Stream), Operation: entry.Operation}
}
