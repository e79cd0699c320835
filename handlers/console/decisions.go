package console

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/problem"
)

// maxBatch bounds how many cases one form decides.
const maxBatch = 4 * pageSize

// decideReports decides the reports of one case together. One that somebody else has decided does not hold up the rest.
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
	err := error(domain.ErrReportEnded)
	for ; len(ids) > 0 && errors.Is(err, domain.ErrReportEnded); ids = ids[1:] {
		_, err = s.Commands.DecideReport(ctx, r.caller, ids[0], ids[1:], input)
	}
	return err
}

func (s *server) decideAppeal(ctx context.Context, r *request, id string) error {
	input := commands.DecideAppeal{Outcome: r.form.action(), Reason: r.form.get("reason"), All: r.form.get("all") != ""}
	_, err := s.Commands.DecideAppeal(ctx, r.caller, domain.AppealID(id), input)
	return err
}

func (s *server) decideReportBatch(ctx context.Context, r *request) (reply, error) {
	return s.decideBatch(ctx, r, s.decideReports)
}

func (s *server) decideAppealBatch(ctx context.Context, r *request) (reply, error) {
	return s.decideBatch(ctx, r, s.decideAppeal)
}

// decideBatch decides each ticked case on its own. A tick box holds a link's code, a colon, and what there is to
// decide.
func (s *server) decideBatch(
	ctx context.Context, r *request, decide func(context.Context, *request, string) error,
) (reply, error) {
	if err := r.caller.Require(domain.RoleReviewer); err != nil {
		return nil, err
	}
	ticked := r.form.list("case")
	if len(ticked) == 0 || len(ticked) > maxBatch {
		return nil, &domain.Refusal{
			Kind:    domain.Invalid,
			Cause:   "required",
			Message: fmt.Sprintf("tick the cases to decide, up to %d", maxBatch),
		}
	}
	var failures []error
	var blocked []domain.Code
	for _, value := range ticked {
		code, subject, _ := strings.Cut(value, ":")
		err := decide(ctx, r, subject)
		if err == nil {
			if link, err := s.Queries.Link(ctx, r.caller, domain.Code(code)); err == nil && len(link.Blocks) > 0 {
				blocked = append(blocked, link.Code)
			}
			continue
		}
		failure := problem.From(err)
		if r.form.values.Has(failure.Field) {
			return nil, err // It is wrong for every case.
		}
		failures = append(
			failures,
			&domain.Refusal{
				Kind:    domain.Conflict,
				Message: fmt.Sprintf("not decided: %.100s, since %s", code, failure.Detail),
			},
		)
	}
	decided := count(len(ticked)-len(failures), "case") + " decided"
	if len(blocked) > 0 {
		decided += fmt.Sprintf(". Of those links, these are blocked: %.1000s", join(blocked))
	}
	if len(failures) > 0 {
		return nil, errors.Join(append(failures, &domain.Refusal{Kind: domain.Conflict, Message: decided})...)
	}
	return done(strings.TrimPrefix(r.URL.RequestURI(), "/console"), decided+"."), nil
}

func (s *server) decideReportCase(ctx context.Context, r *request) (reply, error) {
	code, err := r.code()
	if err != nil {
		return nil, err
	}
	if r.form.name == "erase" {
		return s.eraseContact(ctx, r, "/reports/"+string(code))
	}
	if err := s.decideReports(ctx, r, r.form.get("reports")); err != nil {
		return nil, err
	}
	filed, _ := r.time("filed")
	next, _ := s.nextReportCase(ctx, r, code, filed) // The decision stands, even if the queue cannot be read.
	return s.onTo(ctx, r, code, next, "/reports"), nil
}

func (s *server) decideAppealCase(ctx context.Context, r *request) (reply, error) {
	id := domain.AppealID(r.id())
	code, valid := id.Link()
	if !valid {
		return nil, domain.ErrAppealNotFound
	}
	if r.form.name == "erase" {
		return s.eraseContact(ctx, r, "/reports/"+string(code))
	}
	if err := s.decideAppeal(ctx, r, string(id)); err != nil {
		return nil, err
	}
	filed, _ := r.time("filed")
	next, _ := s.nextAppealCase(ctx, r, id, filed) // The decision stands, even if the queue cannot be read.
	return s.onTo(ctx, r, code, next, "/appeals"), nil
}

// onTo says how the link stands, which other blocks and other reviewers have a part in, and leads to the next case.
func (s *server) onTo(ctx context.Context, r *request, code domain.Code, next, queue string) redirect {
	text := "Your decision is recorded."
	if link, err := s.Queries.Link(ctx, r.caller, code); err == nil {
		text += " The link " + string(code) + " is " + string(link.Status(time.Now())) + "."
	}
	if next == "" {
		return done(queue, text)
	}
	return done(next, text+" This is the next case.")
}

func (s *server) eraseContact(ctx context.Context, r *request, back string) (reply, error) {
	id, valid := domain.ParseReportID(r.form.get("report"))
	if !valid {
		return nil, domain.ErrReportNotFound
	}
	_, err := s.Commands.EraseContact(ctx, r.caller, id, "")
	return done(back, "The contact is erased."), err
}
