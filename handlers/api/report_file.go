package api

import (
	"context"

	"linkledger/commands"
	"linkledger/wire"
)

// fileReport reads the body itself, so that a request with a bad one counts against its address too.
func (s *server) fileReport(ctx context.Context, r request) (response, error) {
	if err := s.Reports.Take(ctx, s.Gate.Address(r.Request)); err != nil {
		return response{}, err
	}
	var input wire.FileReport
	if err := decodeBody(r, &input); err != nil {
		return response{}, err
	}
	code, err := s.Queries.ResolveShortURL(ctx, input.Link, r.Host)
	if err != nil {
		return response{}, err
	}
	report, err := s.Commands.FileReport(ctx, code, commands.FileReport{
		Reason: input.Reason, Category: input.Category, Contact: input.Contact,
	})
	return createdResponse(wire.Receipt{ID: report.ID, URL: s.Queries.ReceiptOf(report).URL}), err
}
