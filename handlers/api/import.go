package api

import (
	"context"

	"linkledger/commands"
	"linkledger/wire"
)

// importBody is a wire.Import whose links are not yet decoded.
type importBody struct {
	bulkBody
	wire.ImportOptions
}

func (s *server) importLinks(ctx context.Context, r request, body importBody) (response, error) {
	inputs, faults := decodeEach[wire.ImportLink](body.Links)
	outcomes, err := s.Commands.Import(ctx, r.caller, body.ImportOptions, inputs)
	if err != nil {
		return response{}, err
	}
	failed := func(err error) commands.ImportResult { return commands.ImportResult{Err: err} }
	results := wire.Map(withFaults(outcomes, faults, failed), func(outcome commands.ImportResult) wire.ImportResult {
		if outcome.Err != nil {
			failure := s.problemOf(ctx, r, outcome.Err)
			return wire.ImportResult{Status: failure.Status, Problem: &failure.Problem}
		}
		result := wire.NewImportResult(outcome.Code, outcome.URL, outcome.Existed, s.Queries.ShortURL(outcome.Code))
		result.Notice = outcome.Notice
		return result
	})
	return okResponse(wire.Results[wire.ImportResult]{Results: results}), nil
}
