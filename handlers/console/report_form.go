package console

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"linkledger/domain"
)

func showReportForm(_ context.Context, r *request) (reply, error) {
	return page{view: "report-form", Title: "Report a link", Alone: true, forms: formValues{"report": {"link": {r.parameter("link")}}}}, nil
}

func (s *server) fileReport(ctx context.Context, r *request) (reply, error) {
	code, err := s.reportedCode(r)
	if err == nil {
		err = s.Reports.Take(ctx, s.Gate.Proxies.Address(r.Request))
	}
	var report domain.Report
	if err == nil {
		report, err = s.Commands.FileReport(ctx, code, r.form.get("reason"), r.form.get("contact"))
	}
	if errors.Is(err, domain.ErrLinkNotFound) {
		err = domain.InvalidValue("link", "is not one of this service's; capital and small letters differ")
	}
	if err != nil {
		r.form.fail(err)
		return showReportForm(ctx, r)
	}
	return done("/report", "Thank you. A person will look at your report. Its reference is "+string(report.ID)+"."), nil
}

// reportedCode refuses another site's link, whose code may by chance be one of ours. An old domain may
// lead here too, and we cannot know which do, so the refusal says how to report such a link.
func (s *server) reportedCode(r *request) (domain.Code, error) {
	link := r.form.get("link")
	code, err := domain.FindCode(link)
	if host := hostOf(link); err == nil && host != "" && !strings.EqualFold(host, s.host) && !strings.EqualFold(host, r.Host) {
		return "", domain.InvalidValue("link", fmt.Sprintf(
			"is not at %s. If it is another site's, report it there. If it is an older address of this service, give only its code, %s", s.host, code))
	}
	return code, err
}

// hostOf gives the host of a pasted link, with or without its scheme. A code alone has none.
func hostOf(link string) string {
	if end := strings.IndexAny(link, "?#"); end >= 0 {
		link = link[:end]
	}
	parts := strings.FieldsFunc(link, func(r rune) bool { return r == '/' })
	if len(parts) > 0 && strings.HasSuffix(parts[0], ":") {
		parts = parts[1:]
	}
	if len(parts) < 2 {
		return ""
	}
	return parts[0]
}
