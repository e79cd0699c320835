// Package reports does what follows from a reviewer's decision, in case its command stopped halfway.
package reports

import (
	"context"
	"errors"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/reactions"
	"linkledger/readmodels/dashboard"
)

var errDashboardBehind = errors.New("the dashboard is behind the log")

// Closer gives the reaction that closes the reports which a block or an unblock has answered.
// It waits for the dashboard, which finds each link's reports.
func Closer(service *commands.Service, lists *dashboard.Queries) reactions.Reaction {
	return func(ctx context.Context, records []eventstore.Record) error {
		for _, record := range records {
			if record.Type != (domain.LinkBlocked{}).Type() && record.Type != (domain.LinkUnblocked{}).Type() {
				continue
			}
			event, err := eventstore.Decode(record)
			if err != nil {
				return err
			}
			if !domain.MayAnswerReports(event.Body) {
				continue
			}
			if current, err := lists.AwaitPosition(ctx, record.Position); !current {
				return errors.Join(errDashboardBehind, err)
			}
			code, _ := record.Stream.Link()
			if err := service.CloseReports(ctx, code, event); err != nil {
				return err
			}
		}
		return nil
	}
}
