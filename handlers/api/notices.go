package api

import (
	"context"

	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) listNotices(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.Notices(ctx, r.caller, r.parameter("owner"), paging)
	return listResponse(page, wire.NewNotice), err
}
