package console

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
)

type linksData struct {
	Rows     []linkRow
	Next     string
	Filtered bool
	Creates  bool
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
		Creates:  r.caller.MayCreate() == nil,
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

const schemeAdded = " We put https:// in front of the destination."

// destination gives the url field, and a remark if it had to be given a scheme. The form keeps the addition too.
func (f *form) destination() (url, remark string) {
	url, added := domain.CompleteURL(f.get("url"))
	if !added {
		return url, ""
	}
	f.values.Set("url", url)
	return url, schemeAdded
}

func (f *form) tags() []string {
	var tags []string
	for tag := range strings.SplitSeq(f.get("tags"), ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

func (s *server) createLink(ctx context.Context, r *request) (reply, error) {
	url, remark := r.form.destination()
	expiry, err := r.time("expiresAt")
	if err != nil {
		return nil, err
	}
	input := commands.CreateLink{
		URL:       url,
		Alias:     r.form.get("alias"),
		Title:     r.form.get("title"),
		Tags:      r.form.tags(),
		ExpiresAt: expiry,
		Permanent: r.form.get("permanent") != "",
	}
	// One showing of the form makes one link, however often it is sent. Changed and sent again, as after Back, it makes
	// another.
	if token := r.form.get(tokenField); token != "" {
		input.IdempotencyKey = fmt.Sprintf(
			"console:%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", token, r.form.values.Encode())),
		)
	}
	created, err := s.Commands.Create(ctx, r.caller, input)
	return done(linkPath(created.Link.Code), "Your link is ready."+remark), err
}

func linkPath(code domain.Code) string { return "/links/" + string(code) }
