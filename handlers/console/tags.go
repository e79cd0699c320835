package console

import "context"

func (s *server) showTags(ctx context.Context, r *request) (reply, error) {
	const tagsOnAPage = 100
	found, err := s.Queries.Tags(ctx, r.caller, r.parameter("owner"), r.paging(tagsOnAPage))
	return page{view: "tags", Title: "Tags", Section: "/links", Stale: found.Stale, Data: found}, err
}
