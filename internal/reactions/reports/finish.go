package reports

import (
	"context"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
)

// FinishDecisions carries out the decisions on reports among the records. It needs nothing but the log.
func FinishDecisions(ctx context.Context, service *commands.Service, records []eventstore.Record) error {
	for _, record := range records {
		if record.Type != (domain.CaseDecided{}).Type() && record.Type != (domain.ReportDecided{}).Type() {
			continue
		}
		event, err := eventstore.Decode(record)
		if err != nil {
			return err
		}
		switch decided := event.Body.(type) {
		case domain.CaseDecided:
			err = service.FinishDecision(ctx, decided, event.Envelope)
		case domain.ReportDecided:
			if id, _ := record.Stream.Report(); !decided.InCase {
				err = service.FinishReport(ctx, id, event.Envelope)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
