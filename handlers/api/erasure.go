package api

import (
	"cmp"
	"context"
	"net/http"

	"linkledger/commands"
	"linkledger/handlers/problem"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) eraseLink(ctx context.Context, r request, input wire.EraseLink) (response, error) {
	change, changeErr := r.change(input.Reason)
	preview, previewErr := notEmpty("preview", input.Preview)
	if err := cmp.Or(changeErr, previewErr); err != nil {
		return response{}, err
	}
	erase := commands.EraseLink{KeepCurrent: input.KeepCurrent, Preview: preview}
	link, err := s.Commands.EraseLink(ctx, r.caller, change, erase)
	return s.linkResponse(http.StatusOK, link), err
}

func (s *server) previewLinkErasure(ctx context.Context, r request) (response, error) {
	code, codeErr := r.code()
	keepCurrent, keepErr := r.boolParameter("keepCurrent")
	if err := cmp.Or(codeErr, keepErr); err != nil {
		return response{}, err
	}
	preview, err := s.Queries.PreviewErasure(ctx, r.caller, code, keepCurrent)
	return okResponse(showErasurePreview(preview)), err
}

func (s *server) eraseReport(ctx context.Context, r request, reason string) (response, error) {
	id, err := r.report()
	if err != nil {
		return response{}, err
	}
	report, err := s.Commands.EraseReport(ctx, r.caller, id, reason)
	// A key with only the admin scope can erase a report, but cannot read it again.
	if err != nil || r.caller.MayReview() != nil {
		return okResponse(wire.NewReport(report)), err
	}
	return s.getReport(ctx, r)
}

func (s *server) previewReportErasure(ctx context.Context, r request) (response, error) {
	id, err := r.report()
	if err != nil {
		return response{}, err
	}
	preview, err := s.Queries.PreviewReportErasure(ctx, r.caller, id)
	return okResponse(showErasurePreview(preview)), err
}

func showErasurePreview(preview queries.ErasurePreview) wire.ErasurePreview {
	showValue := func(value queries.PreviewedValue) wire.PreviewedValue { return wire.PreviewedValue(value) }
	shown := wire.ErasurePreview{
		Code:         preview.Link.Code,
		Report:       preview.Report,
		Preview:      preview.ID,
		Purges:       preview.Purges,
		KeepsCurrent: preview.KeepsCurrent,
		Values:       wire.Map(preview.Values, showValue),
		Counts:       preview.Counts,
		Contacts:     preview.Contacts,
		Remains:      preview.Remains,
	}
	if preview.Refusal != nil {
		shown.Refusal = &problem.From(preview.Refusal).Problem
	}
	return shown
}
