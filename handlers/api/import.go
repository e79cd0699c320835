package api

import (
	"context"
	"net/http"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/wire"
)

type importJSON struct {
	Results []importResultJSON `json:"results"`
}

type importResultJSON struct {
	Status   int                `json:"status"`
	Code     domain.Code        `json:"code,omitempty"`
	ShortURL string             `json:"shortUrl,omitempty"`
	URL      domain.Destination `json:"url,omitempty"`
	Problem  *problem.Problem   `json:"problem,omitempty"`
}

func readImportLink(_ int, item *object) wire.ImportLink {
	input := wire.ImportLink{
		Code:       orZero(item.text("code")),
		Occurrence: orZero(field[int](item, "occurrence", "a whole number")),
		URL:        orZero(item.text("url")),
		Title:      orZero(item.text("title")),
		Tags:       orZero(item.texts("tags")),
		CreatedAt: orZero(
			item.time("createdAt"),
		),
		ExpiresAt: orZero(item.time("expiresAt")),
		Clicks:    orZero(field[int64](item, "importedClicks", "a whole number")),
		Permanent: item.flag(
			"permanent",
		),
		Disabled:     item.flag("disabled"),
		Protected:    item.flag("protected"),
		Deleted:      item.flag("deleted"),
		Purged:       item.flag("purged"),
		Owner:        domain.AccountID(orZero(item.text("owner"))),
		Restrictions: orZero(item.texts("restrictions")),
	}
	for _, text := range orZero(field[bulkItems](item, "blocks", "an array of objects")) {
		block := parseObject(text)
		input.Blocks = append(
			input.Blocks,
			wire.ImportBlock{Reason: orZero(block.text("reason")), Ground: orZero(block.text("ground"))},
		)
		item.fail(block.finish())
	}
	return input
}

func (s *server) importLinks(ctx context.Context, r request) (response, error) {
	body := r.body(maxBulkBodyBytes)
	items, options := readBulkItems(body), wire.ImportOptions{Reason: r.reason(body), DryRun: body.flag("dryRun")}
	if text := orZero(body.text("owner")); text != "" {
		var valid bool
		if options.Owner, valid = domain.ParseAccountID(text); !valid {
			body.fail(domain.InvalidValue("owner", "must be an account's ID"))
		}
	}
	if err := body.finish(); err != nil {
		return response{}, err
	}
	inputs, faults := readEach(items, readImportLink)
	imported, err := s.Commands.Import(ctx, r.caller, options, inputs)
	if err != nil {
		return response{}, err
	}
	outcomes := withFaults(
		imported, faults, func(fault error) commands.ImportResult { return commands.ImportResult{Err: fault} },
	)
	return response{
		status: http.StatusOK,
		body: importJSON{showAll(outcomes, func(outcome commands.ImportResult) importResultJSON {
			if outcome.Err != nil {
				failure := s.problemOf(ctx, "POST /bulk/imports", outcome.Err)
				return importResultJSON{Status: failure.Status, Problem: failure}
			}
			status := createdStatus(commands.Created{Reused: outcome.Existed})
			return importResultJSON{
				Status:   status,
				Code:     outcome.Code,
				ShortURL: s.BaseURL + "/" + string(outcome.Code),
				URL:      outcome.URL,
			}
		})},
	}, nil
}
