package console

import (
	"context"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
)

type linksData struct {
	Rows     []linkRow
	Next     string
	Filtered bool
}

type linkRow struct {
	domain.Link
	// Clicks is empty if they are not counted, cannot be read just now, or are not the caller's to see.
	Clicks string
}

func (s *server) showLinks(ctx context.Context, r *request) (reply, error) {
	filter := params.LinkFilter(r.parameter)
	found, err := s.Queries.Links(ctx, r.caller, filter, r.paging(pageSize))
	data := linksData{
		Rows:     s.linkRows(ctx, r.caller, found.Items),
		Next:     found.Next,
		Filtered: filter != queries.LinkFilter{},
	}
	shown := page{view: "links", Title: "Links", Section: "/links", Stale: found.Stale, Data: data}
	return shown, r.form.failFilter(err)
}

func (s *server) linkRows(ctx context.Context, caller domain.Caller, links []domain.Link) []linkRow {
	totals := s.Queries.ClickTotals(ctx, caller, links)
	rows := make([]linkRow, len(links))
	for i, link := range links {
		rows[i].Link = link
		if total, known := totals.ByCode[link.Code]; known {
			rows[i].Clicks = number(total)
			if totals.Stale {
				rows[i].Clicks += " or more"
			}
		}
	}
	return rows
}

func linkPath(code domain.Code) string { return "/links/" + string(code) }
