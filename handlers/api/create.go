package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/problem"
)

const maxBulkItems = 1000

func readCreateLink(body *object) commands.CreateLink {
	return commands.CreateLink{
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

// bulkItems stops splitting an array once it is too long, since millions of tiny items fit in a body.
type bulkItems []json.RawMessage

func (b *bulkItems) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if open, _ := decoder.Token(); open != json.Delim('[') {
		return errors.New("not an array")
	}
	for decoder.More() && len(*b) <= maxBulkItems {
		*b = append(*b, nil)
		if err := decoder.Decode(&(*b)[len(*b)-1]); err != nil {
			return err
		}
	}
	return nil
}

func readBulkItems(body *object) bulkItems {
	items := orZero(field[bulkItems](body, "links", "an array of objects"))
	if len(items) == 0 || len(items) > maxBulkItems {
		body.fail(domain.InvalidValue("links", fmt.Sprintf("must hold 1 to %d items", maxBulkItems)))
	}
	return items
}

func (s *server) createLinks(ctx context.Context, r request) (response, error) {
	body := r.body(maxBulkBodyBytes)
	items := readBulkItems(body)
	key, err := r.idempotencyKey()
	body.fail(err)
	if err := body.finish(); err != nil {
		return response{}, err
	}

	outcomes := make([]commands.BulkResult, len(items))
	var inputs []commands.CreateLink
	var places []int
	for i, item := range items {
		fields := parseObject(item)
		input := readCreateLink(fields)
		if input.IdempotencyKey = orZero(fields.text("idempotencyKey")); input.IdempotencyKey == "" && key != "" {
			input.IdempotencyKey = key + ":" + strconv.Itoa(i)
		}
		if outcomes[i].Err = fields.finish(); outcomes[i].Err == nil {
			inputs, places = append(inputs, input), append(places, i)
		}
	}
	created, err := s.Commands.CreateMany(ctx, r.caller, inputs)
	if err != nil {
		return response{}, err
	}
	for i, place := range places {
		outcomes[place] = created[i]
	}

	results := make([]bulkResultJSON, len(outcomes))
	for i, outcome := range outcomes {
		if outcome.Err != nil {
			failure := s.problemOf(ctx, "POST /bulk/links", outcome.Err)
			results[i] = bulkResultJSON{Status: failure.Status, Problem: failure}
		} else {
			results[i] = bulkResultJSON{Status: createdStatus(outcome.Created), Link: new(s.linkAsOf(outcome.Link, time.Now()))}
		}
	}
	return response{status: http.StatusOK, body: bulkJSON{results}}, nil
}
