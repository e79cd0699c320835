package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/queries"
)

type reportJSON struct {
	ID             domain.ReportID     `json:"id"`
	Code           domain.Code         `json:"code"`
	Status         domain.ReportStatus `json:"status"`
	Source         domain.BlockSource  `json:"source"`
	Reason         domain.Statement    `json:"reason"`
	Evidence       domain.Evidence     `json:"evidence,omitempty"`
	Contact        domain.Contact      `json:"contact,omitempty"`
	CreatedAt      time.Time           `json:"createdAt"`
	DecidedBy      domain.AccountID    `json:"decidedBy,omitempty"`
	DecisionReason domain.Reason       `json:"decisionReason,omitempty"`
}

// reportCaseJSON has the ID of its oldest report, which is the one to decide.
type reportCaseJSON struct {
	ID      domain.ReportID `json:"id"`
	Code    domain.Code     `json:"code"`
	Link    linkJSON        `json:"link"`
	Reports []reportJSON    `json:"reports"`
}

type receiptJSON struct {
	ID domain.ReportID `json:"id"`
}

func showReport(r queries.Report) reportJSON {
	return reportJSON{
		ID:             r.ID,
		Code:           r.Code,
		Status:         r.Status,
		Source:         r.Source,
		Reason:         r.Statement,
		Evidence:       r.Evidence,
		Contact:        r.Contact,
		CreatedAt:      r.FiledAt,
		DecidedBy:      r.Decision.By,
		DecisionReason: r.Decision.Reason,
	}
}

func reportResponse(report domain.Report, err error) (response, error) {
	return response{status: http.StatusOK, body: showReport(queries.Report{Report: report})}, err
}

func (s *server) fileReport(ctx context.Context, r request) (response, error) {
	if err := s.Reports.Take(ctx, s.Gate.Proxies.Address(r.Request)); err != nil {
		return response{}, err
	}
	body := r.body(maxBodyBytes)
	link, reason, contact := orZero(body.text("link")), orZero(body.text("reason")), orZero(body.text("contact"))
	code, err := s.Queries.ResolveShortURL(link, r.Host)
	body.fail(err)
	if err := body.finish(); err != nil {
		return response{}, err
	}
	report, err := s.Commands.FileReport(ctx, code, reason, contact)
	return response{status: http.StatusCreated, body: receiptJSON{report.ID}}, err
}

func (s *server) listReports(ctx context.Context, r request) (response, error) {
	paging, err := r.paging()
	if err != nil {
		return response{}, err
	}
	page, err := s.Queries.Reports(ctx, r.caller, domain.ReportStatus(r.parameter("status")), paging)
	return listResponse(page, func(c queries.ReportCase) reportCaseJSON {
		return reportCaseJSON{
			ID:      c.Reports[0].ID,
			Code:    c.Link.Code,
			Link:    s.linkAsOf(c.Link, time.Now()),
			Reports: showAll(c.Reports, showReport),
		}
	}), err
}

func (r request) report() (domain.ReportID, error) {
	if id, ok := domain.ParseReportID(r.id()); ok {
		return id, nil
	}
	return "", domain.ErrReportNotFound
}

// outcomeVerbs are accepted too, since they are what a reviewer does.
var outcomeVerbs = map[string]domain.ReportStatus{"block": domain.ReportBlocked, "dismiss": domain.ReportDismissed}

func (s *server) decideReport(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	outcome, all := orZero(body.text("outcome")), body.flag("all")
	input := commands.DecideReport{
		Outcome:   cmp.Or(string(outcomeVerbs[outcome]), outcome),
		Reason:    r.reason(body),
		BlockLink: readBlock(body),
	}
	id, err := r.report()
	if err = cmp.Or(body.finish(), err); err != nil {
		return response{}, err
	}
	var others []domain.ReportID
	if all {
		if others, err = s.Queries.OpenReportsBeside(ctx, r.caller, id); err != nil {
			return response{}, err
		}
	}
	return reportResponse(s.Commands.DecideReport(ctx, r.caller, id, others, input))
}

func (s *server) eraseContact(ctx context.Context, r request) (response, error) {
	reason, bodyErr := r.onlyReason()
	id, idErr := r.report()
	if err := cmp.Or(bodyErr, idErr); err != nil {
		return response{}, err
	}
	return reportResponse(s.Commands.EraseContact(ctx, r.caller, id, reason))
}
