package console

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
)

type linksData struct {
	Rows     []linkRow
	Next     string
	Filtered bool
	// CanTick means that some row can be ticked.
	CanTick bool
	// ShortDomains are all of them, and OpenShortDomains those on which the caller can make links.
	ShortDomains, OpenShortDomains []option
	// At is the time as of which the links are shown, or zero for the present.
	At time.Time
}

type linkRow struct {
	domain.Link
	// Clicks is empty if they are not counted, cannot be read just now, or are not the caller's to see.
	Clicks string
	// At is the time as of which the link is shown, or zero for the present.
	At time.Time
	// CanTick means that it is in a list whose links can be changed together, and that the caller can change it.
	CanTick bool
}

func (s *server) showLinks(ctx context.Context, r *request) (reply, error) {
	filter := params.LinkFilter(r.parameter)
	var found queries.LinkList
	var err error
	if filter.At, err = r.pastTime(); err == nil {
		found, err = s.Queries.Links(ctx, r.caller, filter, r.paging(pageSize))
	}
	data := linksData{Next: found.Next, Filtered: err != nil || filter != queries.LinkFilter{}, At: filter.At}
	data.ShortDomains, data.OpenShortDomains = s.shortDomainChoices(ctx, r.caller)
	var subjects []subject
	if filter.At.IsZero() {
		data.Rows = s.linkRows(ctx, r.caller, found)
		subjects = allowTicking(r.caller, data.Rows)
		data.CanTick = len(subjects) > 0
	} else {
		for _, link := range found.Items {
			data.Rows = append(data.Rows, linkRow{Link: link, At: filter.At})
		}
	}
	shown := page{view: "links", Title: "Links", Section: "/links", Stale: found.Stale, Data: data, subjects: subjects}
	// Someone who is looking at a team's links, or a short domain's, most likely makes the next one there.
	shown.forms = formValues{"create": {"owner": {filter.Owner}, "shortDomain": {filter.ShortDomain}}}
	return shown, r.form.failFilter(err)
}

// postLinks serves both forms of the list.
func (s *server) postLinks(ctx context.Context, r *request) (reply, error) {
	if r.form.name == bulkForm {
		return s.editTickedLinks(ctx, r)
	}
	return s.createLink(ctx, r)
}

func (s *server) linkRows(ctx context.Context, caller domain.Caller, list queries.LinkList) []linkRow {
	totals := s.Queries.ClickTotals(ctx, caller, list)
	rows := make([]linkRow, len(list.Items))
	for i, link := range list.Items {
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
