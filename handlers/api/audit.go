package api

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) getEvidence(ctx context.Context, r request) (response, error) {
	code, err := r.code()
	if err != nil {
		return response{}, err
	}
	evidence, err := s.Queries.Evidence(ctx, r.caller, code)
	send := func(w io.Writer) error { return evidence.Write(ctx, w, false) }
	return okResponse(streamedBody(send)), err
}

func (s *server) exportLog(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.ExportLog(ctx, r.caller, paging)
	return listResponse(page, func(event audit.Disclosure) audit.Disclosure { return event }), err
}

func (s *server) getCheckpoint(ctx context.Context, r request) (response, error) {
	signed, err := s.Queries.Checkpoint(ctx, r.caller)
	return okResponse(wire.Checkpoint{Checkpoint: signed}), err
}

func (s *server) getConsistency(ctx context.Context, r request) (response, error) {
	from, fromErr := parseTreeSize("from", r.parameter("from"))
	to, toErr := parseTreeSize("to", r.parameter("to"))
	if err := cmp.Or(fromErr, toErr); err != nil {
		return response{}, err
	}
	proof, err := s.Queries.Consistency(ctx, r.caller, from, to)
	return okResponse(proof), err
}

func (s *server) listRestarts(ctx context.Context, r request) (response, error) {
	size, err := parseTreeSize("size", cmp.Or(r.parameter("size"), "0"))
	if err != nil {
		return response{}, err
	}
	restarts, err := s.Queries.Restarts(ctx, r.caller, size)
	return okResponse(restarts), err
}

func parseTreeSize(name, text string) (int64, error) {
	size, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, domain.InvalidValue(name, "must be a number of events, as on the second line of a checkpoint")
	}
	return size, nil
}

func (s *server) acknowledgeBreak(ctx context.Context, r request, reason string) (response, error) {
	if err := s.AcknowledgeBreak(ctx, r.key, reason); err != nil {
		return response{}, err
	}
	return s.getCheckpoint(ctx, r)
}

func (s *server) getPublicKey(ctx context.Context, r request) (response, error) {
	key, err := s.Queries.PublicKey(ctx, r.caller)
	return okResponse(wire.PublicKey{PublicKey: key}), err
}

func (s *server) listSigningKeys(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.SigningKeys(ctx, r.caller, paging)
	return listResponse(page, showSigningKey), err
}

func (s *server) changeSigningKey(ctx context.Context, r request, input wire.ChangeSigningKey) (response, error) {
	use := domain.PublicKey(strings.TrimSpace(input.PublicKey))
	key, err := s.ChangeSigningKey(ctx, r.key, use, input.Reason)
	return okResponse(wire.PublicKey{PublicKey: key}), err
}

func showSigningKey(key queries.SigningKey) wire.SigningKey {
	return wire.SigningKey{
		PublicKey:  key.PublicKey,
		RecordedAt: key.RecordedAt,
		Current:    key.Current,
		Reason:     key.Reason,
	}
}
