package console

import "context"

func (s *server) showNotices(ctx context.Context, r *request) (reply, error) {
	found, err := s.Queries.Notices(ctx, r.caller, r.parameter("owner"), r.paging(pageSize))
	return page{view: "notices", Title: "Notices", Section: "/notices", Stale: found.Stale, Data: found}, err
}
