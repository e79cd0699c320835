package console

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
	"linkledger/wire"
)

// openReports are those of a link that a page showed.
type openReports queries.ReportList

// Text is how a form names them: the oldest, the newest and their number. So none that is filed later is decided
// unread.
func (o openReports) Text() string { return fmt.Sprintf("%s %s %d", o.Oldest, o.Newest, o.Total) }

func parseOpenReports(text string) (openReports, error) {
	var open openReports
	_, err := fmt.Sscan(text, &open.Oldest, &open.Newest, &open.Total)
	if _, valid := domain.ParseReportID(string(open.Oldest)); err != nil || !valid || open.Total < 1 {
		return openReports{}, domain.ErrReportNotFound
	}
	return open, nil
}

// decideReports decides the reports of one case together, and gives how many of the link's are still open.
func (s *server) decideReports(ctx context.Context, r *request, reports string) (stillOpen int, err error) {
	shown, err := parseOpenReports(reports)
	if err != nil {
		return 0, err
	}
	decision, err := s.Commands.DecideReport(ctx, r.caller, shown.Oldest, commands.DecideReport{
		Outcome:   r.form.action(),
		Reason:    r.form.get("reason"),
		BlockLink: r.form.block(),
		All:       true,
		Through:   shown.Newest,
		Shown:     shown.Total,
	})
	if err == nil && decision.StillOpen == nil {
		return shown.Total - decision.Decided, nil // The dashboard could not tell of later ones.
	}
	return *cmp.Or(decision.StillOpen, new(0)), err
}

func (s *server) decideAppeal(ctx context.Context, r *request, id string) (stillOpen int, err error) {
	input := wire.DecideAppeal{Outcome: r.form.action(), Reason: r.form.get("reason"), All: r.form.get("all") != ""}
	_, err = s.Commands.DecideAppeal(ctx, r.caller, domain.AppealID(id), input)
	return 0, err
}

func (s *server) decideReportCase(ctx context.Context, r *request, code domain.Code) (reply, error) {
	if r.form.get("erase") != "" {
		return nil, s.eraseContact(ctx, r)
	}
	if r.form.changesHold() {
		return s.changeLinkHold(ctx, r, code, "/reports/"+string(code))
	}
	stillOpen, err := s.decideReports(ctx, r, r.form.get("reports"))
	if err != nil {
		return nil, err
	}
	if stillOpen > 0 {
		text := s.decisionText(ctx, r, code) + " It leaves " + count(stillOpen, "other report") + " open, shown here."
		return done("/reports/"+string(code), text), nil
	}
	next, _ := s.nextReportCase(ctx, r, code, r.queuePlace()) // The decision stands, even if the queue cannot be read.
	return s.afterDecision(ctx, r, code, next, "/reports"), nil
}

func (s *server) decideAppealCase(ctx context.Context, r *request) (reply, error) {
	id := params.Appeal(r.Request)
	code, valid := id.Link()
	if !valid {
		return nil, domain.ErrAppealNotFound
	}
	if r.form.get("erase") != "" {
		return nil, s.eraseContact(ctx, r)
	}
	if r.form.changesHold() {
		return s.changeLinkHold(ctx, r, code, "/appeals/"+string(id))
	}
	if _, err := s.decideAppeal(ctx, r, string(id)); err != nil {
		return nil, err
	}
	next, _ := s.nextAppealCase(ctx, r, r.queuePlace()) // The decision stands, even if the queue cannot be read.
	return s.afterDecision(ctx, r, code, next, "/appeals"), nil
}

// queuePlace gives the place of the form's case. Without one, the queue starts again.
func (r *request) queuePlace() queries.QueuePlace {
	filed, err := time.Parse(time.RFC3339Nano, r.form.get("filed"))
	if err != nil {
		return queries.QueuePlace{}
	}
	return queries.QueuePlace{FiledAt: filed, ID: r.form.get("place")}
}

// afterDecision leads to the next case, or back to the queue.
func (s *server) afterDecision(ctx context.Context, r *request, code domain.Code, next, queue string) redirect {
	text := s.decisionText(ctx, r, code)
	if next == "" {
		return done(queue, text)
	}
	return done(next, text+" This is the next case.")
}

// decisionText reads the link again to say how it stands, since that also depends on other blocks and other reviewers.
func (s *server) decisionText(ctx context.Context, r *request, code domain.Code) string {
	text := "Your decision is recorded."
	if link, err := s.Queries.Link(ctx, r.caller, code); err == nil {
		text += " The link " + s.linkName(code) + " is " + string(link.Status(time.Now())) + "."
	}
	return text
}

// eraseContact is a button of the decision's form. It has no reply of its own, so the case is shown again with what
// has been typed.
func (s *server) eraseContact(ctx context.Context, r *request) error {
	id, valid := domain.ParseReportID(r.form.get("erase"))
	if !valid {
		return domain.ErrReportNotFound
	}
	_, err := s.Commands.EraseContact(ctx, r.caller, id, "")
	return err
}
