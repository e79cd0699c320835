package api

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"linkledger/wire"

	"linkledger/commands"
	"linkledger/handlers/problem"
)

func readCreateLink(body *object) wire.CreateLink {
	return wire.CreateLink{
		URL: orZero(body.text("url")), Alias: orZero(body.text("alias")), ExpiresAt: orZero(body.time("expiresAt")),
		Permanent: body.flag("permanent"), Title: orZero(body.text("title")), Tags: orZero(body.texts("tags")),
		ReuseExisting: body.flag("reuseExisting"), Reason: orZero(body.text("reason")),
	}
}

func createdStatus(created commands.Created) int {
	if created.Reused {
		return http.StatusOK
	}
	return http.StatusCreated
}

func (s *server) createLink(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	input := readCreateLink(body)
	key, err := r.idempotencyKey()
	body.fail(err)
	if err := body.finish(); err != nil {
		return response{}, err
	}
	input.IdempotencyKey = key
	created, err := s.Commands.Create(ctx, r.caller, input)
	return s.linkResponse(createdStatus(created), created.Link), err
}

type bulkJSON struct {
	Results []bulkResultJSON `json:"results"`
}

type bulkResultJSON struct {
	Status  int              `json:"status"`
	Link    *linkJSON        `json:"link,omitempty"`
	Problem *problem.Problem `json:"problem,omitempty"`
}

func (s *server) createLinks(ctx context.Context, r request) (response, error) {
	body := r.body(maxBulkBodyBytes)
	items := readBulkItems(body)
	key, err := r.idempotencyKey()
	body.fail(err)
	if err := body.finish(); err != nil {
		return response{}, err
	}
	inputs, faults := readEach(items, func(i int, item *object) wire.CreateLink {
		input := readCreateLink(item)
		if input.IdempotencyKey = orZero(item.text("idempotencyKey")); input.IdempotencyKey == "" && key != "" {
			input.IdempotencyKey = key + ":" + strconv.Itoa(i)
		}
		return input
	})
	created, err := s.Commands.CreateMany(ctx, r.caller, inputs)
	if err != nil {
		return response{}, err
	}
	outcomes := withFaults(
		created, faults, func(fault error) commands.BulkResult { return commands.BulkResult{Err: fault} },
	)
	return response{
		status: http.StatusOK,
		body: bulkJSON{showAll(outcomes, func(outcome commands.BulkResult) bulkResultJSON {
			if outcome.Err != nil {
				failure := s.problemOf(ctx, "POST /bulk/links", outcome.Err)
				return bulkResultJSON{Status: failure.Status, Problem: failure}
			}
			return bulkResultJSON{
				Status: createdStatus(outcome.Created),
				Link:   new(s.linkAsOf(outcome.Link, time.Now())),
			}
		})},
	}, nil
}
