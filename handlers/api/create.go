package api

import (
	"context"
	"net/http"
	"strconv"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/wire"
)

var errKeyOrChallengeMissing = problem.New(http.StatusUnauthorized, "key-missing", "Authorization",
	"send an API key as Authorization: Bearer KEY, or else the solution of GET /challenge in the field challenge")

func (s *server) createLink(ctx context.Context, r request, input wire.Shorten) (response, error) {
	key, err := r.idempotencyKey()
	if err != nil {
		return response{}, err
	}
	input.IdempotencyKey = key
	switch {
	case r.key == "" && input.Challenge == "":
		return response{}, errKeyOrChallengeMissing
	case r.key == "":
		return s.createAnonymous(ctx, r, input)
	case input.Challenge != "":
		return response{}, domain.InvalidValue("challenge", "is only for a request that has no API key")
	}
	created, err := s.Commands.Create(ctx, r.caller, input.CreateLink)
	return s.linkResponse(createdStatus(created), created.Link), err
}

func (s *server) createLinks(ctx context.Context, r request, body bulkBody) (response, error) {
	key, err := r.idempotencyKey()
	if err != nil {
		return response{}, err
	}
	items, faults := decodeEach[wire.BulkLink](body.Links)
	outcomes, err := s.Commands.CreateMany(ctx, r.caller, withItemKeys(items, faults, key))
	if err != nil {
		return response{}, err
	}
	failed := func(err error) commands.BulkResult { return commands.BulkResult{Err: err} }
	results := wire.Map(withFaults(outcomes, faults, failed), func(outcome commands.BulkResult) wire.BulkResult {
		return s.bulkResult(ctx, r, createdStatus(outcome.Created), outcome.Link, outcome.Err)
	})
	return okResponse(wire.Results[wire.BulkResult]{Results: results}), nil
}

// bulkResult shows the problem of one item of a bulk request if it has one, and otherwise its link.
func (s *server) bulkResult(ctx context.Context, r request, status int, link domain.Link, err error) wire.BulkResult {
	if err != nil {
		failure := s.problemOf(ctx, r, err)
		return wire.BulkResult{Status: failure.Status, Problem: &failure.Problem}
	}
	return wire.BulkResult{Status: status, Link: new(s.showLink(link))}
}

// withItemKeys gives each item its idempotency key: its own, or else the request's followed by the item's index.
// The index counts the items that could not be decoded, so that mending one leaves the others' keys as they were.
func withItemKeys(items []wire.BulkLink, faults []error, requestKey string) []wire.CreateLink {
	inputs := make([]wire.CreateLink, 0, len(items))
	for i, fault := range faults {
		if fault != nil {
			continue
		}
		item := items[len(inputs)]
		item.IdempotencyKey = item.Key
		if item.Key == "" && requestKey != "" {
			item.IdempotencyKey = requestKey + ":" + strconv.Itoa(i)
		}
		inputs = append(inputs, item.CreateLink)
	}
	return inputs
}

func createdStatus(created commands.Created) int {
	if created.Reused {
		return http.StatusOK
	}
	return http.StatusCreated
}
