package queries_test

import (
	"context"
	"errors"
	"testing"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/queries"
	"linkledger/wire"
)

func TestASortByClicksSaysWhenItsTotalsAreLowOrOff(t *testing.T) {
	t.Parallel()
	c, ctx := core.New(t), t.Context()
	must(c.Commands.Create(ctx, c.Admin.Caller, wire.CreateLink{URL: "https://example.org/"}))
	byClicks, page := queries.LinkFilter{Sort: "clicks"}, queries.Paging{Limit: 10}

	config := c.QueriesConfig
	isBehind := func(context.Context) bool { return true }
	config.Clicks = &clicks.Reader{Store: c.Clicks, Backlogs: []clicks.Backlog{isBehind}}
	behind := queries.New(config)
	list := must(behind.Links(ctx, c.Admin.Caller, byClicks, page))
	if totals := behind.ClickTotals(ctx, c.Admin.Caller, list); !totals.Stale || len(totals.ByCode) != 1 {
		t.Errorf("with clicks on their way, the totals are %+v", totals)
	}

	config.Clicks = nil
	_, err := queries.New(config).Links(ctx, c.Admin.Caller, byClicks, page)
	if !errors.Is(err, &domain.Refusal{Cause: "clicks-off"}) {
		t.Errorf("with clicks off: %v", err)
	}
}
