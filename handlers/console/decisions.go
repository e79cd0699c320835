package console

import (
	"context"
	"strings"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/wire"
)

// decideReports decides the reports of one case together. Their IDs are separated by spaces.
func (s *server) decideReports(ctx context.Context, r *request, list string) error {
	var ids []domain.ReportID
	for text := range strings.FieldsSeq(list) {
		id, valid := domain.ParseReportID(text)
		if !valid {
			return domain.ErrReportNotFound
		}
		ids = append(ids, id)
	}
	input := commands.DecideReport{Outcome: r.form.action(), Reason: r.form.get("reason"), BlockLink: r.form.block()}
	return s.Commands.DecideOpenReports(ctx, r.caller, ids, input)
}

func (s *server) decideAppeal(ctx context.Context, r *request, id string) error {
	input := wire.DecideAppeal{Outcome: r.form.action(), Reason: r.form.get("reason"), All: r.form.get("all") != ""}
	_, err := s.Commands.DecideAppeal(ctx, r.caller, domain.AppealID(id), input)
	return err
}

func (s *server) decideReportCase(ctx context.Context, r *request, code domain.Code) (reply, error) {
	if r.form.name == "erase" {
		return s.eraseContact(ctx, r, code)
	}
	if err := s.decideReports(ctx, r, r.form.get("reports")); err != nil {
		return nil, err
	}
	filed, _ := r.time("filed")
	next, _ := s.nextReportCase(ctx, r, code, filed) // The decision stands, even if the queue cannot be read.
	return s.afterDecision(ctx, r, code, next, "/reports"), nil
}

func (s *server) decideAppealCase(ctx context.Context, r *request) (reply, error) {
	id := params.Appeal(r.Request)
	code, valid := id.Link()
	if !valid {
		return nil, domain.ErrAppealNotFound
	}
	if r.form.name == "erase" {
		return s.eraseContact(ctx, r, code)
	}
	if err := s.decideAppeal(ctx, r, string(id)); err != nil {
		return nil, err
	}
	filed, _ := r.time("filed")
	next, _ := s.nextAppealCase(ctx, r, id, filed) // The decision stands, even if the queue cannot be read.
	return s.afterDecision(ctx, r, code, next, "/appeals"), nil
}

// afterDecision leads to the next case, or back to the queue. It reads the link again to say how it stands, since that
// also depends on other blocks and other reviewers.
func (s *server) afterDecision(ctx context.Context, r *request, code domain.Code, next, queue string) redirect {
	text := "Your decision is recorded."
	if link, err := s.Queries.Link(ctx, r.caller, code); err == nil {
		text += " The link " + string(code) + " is " + string(link.Status(time.Now())) + "."
	}
	if next == "" {
		return done(queue, text)
	}
	return done(next, text+" This is the next case.")
}

func (s *server) eraseContact(ctx context.Context, r *request, code domain.Code) (reply, error) {
	id, valid := domain.ParseReportID(r.form.get("report"))
	if !valid {
		return nil, domain.ErrReportNotFound
	}
	_, err := s.Commands.EraseContact(ctx, r.caller, id, "")
	return done("/reports/"+string(code), "The contact is erased."), err
}
