package console

import (
	"context"
	"errors"

	"linkledger/commands"
	"linkledger/domain"
)

func (s *server) showReportForm(_ context.Context, r *request) (reply, error) {
	link := s.linkName(domain.Code(r.parameter("link")))
	return page{
		view:  "report-form",
		Title: "Report a link",
		Alone: true,
		forms: formValues{"report": {"link": {link}}},
	}, nil
}

func (s *server) fileReport(ctx context.Context, r *request) (reply, error) {
	code, err := s.Queries.ResolveShortURL(r.Context(), r.form.get("link"), r.Host)
	if err == nil {
		err = s.Reports.Take(ctx, s.Gate.Address(r.Request))
	}
	var report domain.Report
	if err == nil {
		report, err = s.Commands.FileReport(ctx, code, commands.FileReport{
			Reason: r.form.get("reason"), Category: r.form.get("category"), Contact: r.form.get("contact"),
		})
	}
	if errors.Is(err, domain.ErrLinkNotFound) {
		err = domain.InvalidValue("link", "is not one of this service's; capital and small letters differ")
	}
	if err != nil {
		r.form.fail(err)
		return s.showReportForm(ctx, r)
	}
	thanks := "Thank you. A person will look at your report. Its reference is " + string(report.ID) + "."
	receipt := s.Queries.ReceiptOf(report)
	return redirect{path: receiptPath(receipt.Token), notice: notice{Text: thanks}, onRepeat: thanks}, nil
}
