package queries_test

import (
	"slices"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/queries"
	"linkledger/wire"
)

func TestLinksAreFoundByShortURLAndShortDomain(t *testing.T) {
	c, ctx := core.New(t), t.Context()
	admin := c.Admin.Caller
	settings := wire.EditShortDomain{Hosts: wire.Set([]string{"bolt.example"}), WideAliases: wire.Set(true)}
	must(c.Commands.AddShortDomain(ctx, admin, wire.AddShortDomain{Name: "bolt", EditShortDomain: settings}))
	long := strings.Repeat("ü", 100)
	for _, link := range []wire.CreateLink{
		{Alias: "menu"},
		{Alias: "menu", ShortDomain: "bolt"},
		{Alias: "docs/größe", ShortDomain: "bolt"},
		{Alias: long, ShortDomain: "bolt"},
		{Alias: "notes", Title: "About bolt.example/menu"},
	} {
		link.URL = "https://example.org/"
		must(c.Commands.Create(ctx, admin, link))
	}
	wide, longest := domain.NewCode("bolt", "docs/größe"), domain.NewCode("bolt", domain.Path(long))
	for filter, want := range map[queries.LinkFilter][]domain.Code{
		{Search: c.Queries.ShortLabel("menu")}:                {"menu"},
		{Search: "bolt.example/menu"}:                         {"bolt~menu", "notes"},
		{Search: "https://bolt.example/docs/gr%C3%B6%C3%9Fe"}: {wide},
		{Search: c.Queries.ShortURL(longest)}:                 {longest},
		{Search: "docs/größe"}:                                {wide},
		{Search: "other.example/menu"}:                        nil,
		{ShortDomain: "default"}:                              {"menu", "notes"},
		{ShortDomain: "bolt.example", Search: "menu"}:         {"bolt~menu"},
	} {
		var got []domain.Code
		for _, link := range must(c.Queries.Links(ctx, admin, filter, firstPage)).Items {
			got = append(got, link.Code)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", filter, got, want)
		}
	}
	_, err := c.Queries.Links(ctx, admin, queries.LinkFilter{ShortDomain: "other.example"}, firstPage)
	if err == nil || !strings.Contains(err.Error(), "shortDomain") {
		t.Errorf("an unknown short domain gives %v", err)
	}
}
