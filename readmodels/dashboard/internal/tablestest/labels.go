package tablestest

import (
	"fmt"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
)

func labels(t *testing.T, f *fixture) {
	created := testlog.Created("menu")
	created.URL = "https://example.org/?utm_campaign=spring+%00sale"
	f.log.Write("menu", created, domain.LinkDescribed{Tags: []domain.Tag{"food", "new"}}, domain.LinkDisabled{})
	f.log.Write("plain", testlog.Created("plain"))
	f.catchUp()
	f.log.Write("menu", domain.LinkDescribed{}, domain.LinkDescribed{Tags: []domain.Tag{"food"}})
	f.catchUp()

	queries := dashboard.NewQueries(f.tables, f.log)
	text := func(value any) string {
		return strings.ReplaceAll(fmt.Sprint(value), fmt.Sprint(domain.LatestRevision), "on")
	}
	expect := func(filter dashboard.LabelFilter, want string) {
		t.Helper()
		got, err := queries.LabelledRevisions(t.Context(), filter)
		if err != nil || text(got) != want {
			t.Errorf("%+v gave %s, %v; want %s", filter, text(got), err, want)
		}
	}
	const campaign = "spring \ufffdsale"
	expect(dashboard.LabelFilter{Tag: "food", Owner: created.Owner}, "map[menu:[{1 2} {4 on}]]")
	expect(dashboard.LabelFilter{Tag: "new", Campaign: campaign, Code: "menu"}, "map[menu:[{1 2}]]")
	expect(dashboard.LabelFilter{Tag: "food", Owner: "another"}, "map[]")
	expect(dashboard.LabelFilter{Tag: "foo"}, "map[]")

	f.log.Write("menu", domain.LinkErased{KeepCurrent: true})
	f.catchUp()
	expect(dashboard.LabelFilter{Tag: "new"}, "map[]")
	expect(dashboard.LabelFilter{Tag: "food", Campaign: campaign}, "map[menu:[{5 on}]]")
	spans, err := queries.LabelSpans(t.Context(), []domain.Code{"menu", "plain"})
	if err != nil || text(spans) != "map[menu:[{menu {5 on} {[food] "+campaign+"}}]]" {
		t.Errorf("after an erasure, the spans are %s, %v", text(spans), err)
	}

	f.log.Write("menu", domain.LinkPurged{})
	f.catchUp()
	expect(dashboard.LabelFilter{Campaign: campaign}, "map[]")
	spans, err = queries.LabelSpans(t.Context(), []domain.Code{"menu", "plain"})
	if err != nil || len(spans) != 0 {
		t.Errorf("after a purge, the spans are %s, %v", text(spans), err)
	}
}
