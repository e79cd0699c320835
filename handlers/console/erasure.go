package console

import (
	"cmp"
	"context"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/queries"
)

// erasureTimeout allows for a link with a long history, and is within the time that the server gives any answer.
const erasureTimeout = 45 * time.Second

type erasureData struct {
	queries.ErasurePreview
}

var privateLabels = map[string]string{
	"url":          "Destination",
	"targetUrls":   "Targets' destinations",
	"fallbackUrl":  "Fallback",
	"title":        "Title",
	"passwordHash": "Password",
	"externalId":   "External ID",
	"note":         "Private note",
	"statement":    "Statement",
}

// Label gives what people call a private value.
func (erasureData) Label(name string) string { return cmp.Or(privateLabels[name], name) }

// Total counts all the values that would go, also those that the page has no room for.
func (d erasureData) Total() (total int) {
	for _, count := range d.Counts {
		total += count
	}
	return total
}

// WhyRefused is empty unless the erasure would be refused.
func (d erasureData) WhyRefused() string {
	if d.Refusal == nil {
		return ""
	}
	return sentence(d.Refusal.Message)
}

// keepsCurrent reports which erasure the page is for. Unless its address asks for everything, it is the lesser one.
func (r *request) keepsCurrent() bool { return r.parameter("erase") != "everything" }

func (s *server) showLinkErasure(ctx context.Context, r *request, code domain.Code) (reply, error) {
	preview, err := s.Queries.PreviewErasure(ctx, r.caller, code, r.keepsCurrent())
	return page{view: "erasure", Title: "Erase " + s.linkName(code), Section: "/links", Data: erasureData{preview}}, err
}

func (s *server) eraseLink(ctx context.Context, r *request, code domain.Code) (reply, error) {
	if err := s.checkConfirmed(r, code); err != nil {
		return nil, err
	}
	erase := commands.EraseLink{KeepCurrent: r.keepsCurrent(), Preview: domain.PreviewID(r.form.get("preview"))}
	link, err := s.Commands.EraseLink(ctx, r.caller, commands.Change{Code: code, Reason: r.form.get("reason")}, erase)
	if link.IsErased() {
		return done(linkPath(code), "The link is erased."), err
	}
	return done(linkPath(code), "The link's past is erased. It stays as it is now."), err
}

func (s *server) showReportErasure(ctx context.Context, r *request, id domain.ReportID) (reply, error) {
	preview, err := s.Queries.PreviewReportErasure(ctx, r.caller, id)
	title := "Erase a report on " + s.linkName(preview.Link.Code)
	return page{view: "erasure", Title: title, Section: "/reports", Data: erasureData{preview}}, err
}

func (s *server) eraseReport(ctx context.Context, r *request, id domain.ReportID) (reply, error) {
	report, err := s.Commands.EraseReport(ctx, r.caller, id, r.form.get("reason"))
	return done("/reports/"+string(report.Code), "The reporter's statement and contact are erased."), err
}
