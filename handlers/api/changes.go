package api

import (
	"context"
	"net/http"

	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) listChanges(ctx context.Context, r request, paging queries.Paging) (response, error) {
	paging.Cursor = r.parameter("after")
	page, err := s.Queries.Changes(ctx, r.caller, r.parameter("owner"), paging)
	changes := wire.Changes{Items: wire.Map(page.Items, s.showChange), Cursor: page.Cursor, HasMore: page.HasMore}
	return response{status: http.StatusOK, body: changes, stale: page.Stale}, err
}

func (s *server) showChange(change queries.Change) wire.Change {
	shown := wire.Change{Entry: showEntry(change.Entry), Code: change.Code}
	if change.Link.Exists() {
		shown.Link = new(s.showLink(change.Link))
	}
	return shown
}
