package queries_test

import (
	"context"

	"linkledger/domain"
)

func (w *world) erasureRows() []access {
	return []access{
		{
			name:    "Holds",
			read:    func(ctx context.Context, c domain.Caller) (any, error) { return w.Holds(ctx, c, firstPage) },
			allowed: reviewers,
		},
		{
			name: "PreviewErasure",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.PreviewErasure(ctx, c, "own", false)
			},
			allowed: "admin",
			shown: map[string]string{
				"own URL": "admin", "note": "admin", "appeal": "admin", "report": "admin", "report ID": "admin",
			},
		},
		{
			name: "PreviewReportErasure",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.PreviewReportErasure(ctx, c, w.reportOnOwn)
			},
			allowed: "admin",
			shown: map[string]string{
				"own URL": "admin", "note": "admin", "appeal": "admin", "report": "admin", "report ID": "admin",
			},
		},
	}
}
