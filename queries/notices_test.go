package queries_test

import (
	"context"

	"linkledger/domain"
	"linkledger/wire"
)

const ownersEmail = "olive@example.net"

func (w *world) noticeRows() []access {
	receipt := func() domain.Receipt { return w.ReceiptOf(domain.Report{ID: w.reportOnOwn}) }
	email := map[string]string{"email": "admin owner"}
	return []access{
		{
			name: "Notices",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.Notices(ctx, c, "", firstPage)
			},
			allowed: "admin insider owner stranger",
		},
		{
			name: "ShowAccount with its address",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				return w.ShowAccount(ctx, c, w.ownersAccount).Email, nil
			},
			allowed: everyone,
			shown:   email,
		},
		{
			name: "Account with its address",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				account, err := w.Account(ctx, c, w.ownersAccount.ID)
				return account.Email, err
			},
			allowed: auditors + " owner",
			shown:   email,
		},
		{
			name: "Accounts with their addresses",
			read: func(ctx context.Context, c domain.Caller) (any, error) {
				page, err := w.Accounts(ctx, c, "", firstPage)
				return wire.Map(page.Items, func(a domain.Account) *domain.EmailAddress { return a.Email }), err
			},
			allowed: auditors,
			shown:   map[string]string{"email": "admin"},
		},
		{
			name:    "ReceiptOf",
			read:    func(context.Context, domain.Caller) (any, error) { return receipt(), nil },
			allowed: everyone,
			shown:   map[string]string{"report ID": everyone},
		},
		{
			name: "ReportOutcome",
			read: func(ctx context.Context, _ domain.Caller) (any, error) {
				return w.ReportOutcome(ctx, receipt().Token)
			},
			allowed: everyone,
			shown:   map[string]string{"report ID": everyone},
		},
		{
			name: "ReportOutcome for a report's ID",
			read: func(ctx context.Context, _ domain.Caller) (any, error) {
				return w.ReportOutcome(ctx, domain.ReceiptToken(w.reportOnOwn))
			},
			hidden: everyone,
		},
	}
}
