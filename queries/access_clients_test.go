package queries_test

import (
	"context"

	"linkledger/domain"
	"linkledger/queries"
)

func listOf(links ...domain.Link) queries.LinkList {
	return queries.LinkList{Page: queries.Page[domain.Link]{Items: links}}
}

func (w *world) clientRows() []access {
	const readers = reviewers + " owner"
	page := queries.Paging{Limit: 100}
	return []access{
		{
			name:    "Changes",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Changes(ctx, c, "", page) },
			allowed: readers + " stranger",
			shown: map[string]string{
				"plain URL": readers, "own URL": reviewers, "purged URL": auditors,
				"note": reviewers, "appeal": readers,
			},
		},
		{
			name:    "Tags",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Tags(ctx, c, "", page) },
			allowed: readers + " stranger",
		},
		{
			name:    "PrintableURL",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.PrintableURL(ctx, c, "plain") },
			allowed: readers, hidden: "stranger",
		},
	}
}
