package console

import (
	"context"

	"github.com/gorilla/mux"

	"linkledger/domain"
)

func receiptPath(token domain.ReceiptToken) string { return "/receipts/" + string(token) }

func (s *server) showReceipt(ctx context.Context, r *request) (reply, error) {
	// The page's address is its secret, so not even a request for our own style sheet may repeat it.
	r.writer.Header().Set("Referrer-Policy", "no-referrer")
	outcome, err := s.Queries.ReportOutcome(ctx, domain.ReceiptToken(mux.Vars(r.Request)["token"]))
	return page{view: "receipt", Title: "Your report", Alone: true, Data: outcome}, err
}
