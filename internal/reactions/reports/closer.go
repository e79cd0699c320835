// Package reports closes the reports that a reviewer's block or unblock has answered, in case its command did not.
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

// Closer gives the reaction. It waits for the dashboard, which finds each link's reports.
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
