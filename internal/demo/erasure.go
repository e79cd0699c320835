package demo

import (
	"context"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
)

// holdAndErasure leaves one of the sample owner's links on hold, and another erased.
func (s *seeder) holdAndErasure() []step {
	hold := func(ctx context.Context) error {
		change := s.change("survey", "a complaint about the survey is being looked into")
		return errorOf(s.commands.HoldLink(ctx, s.callers[reviewer], change))
	}
	erase := func(ctx context.Context) error {
		change := s.change("referral", "the link held a person's details, and they asked for them to go")
		return errorOf(s.commands.EraseLink(ctx, s.callers[admin], change, commands.EraseLink{}))
	}
	return []step{{4.2, hold}, {10.4, erase}}
}

// loggedReports finds a link's reports in the log, since there is no dashboard until the demo is served.
type loggedReports struct {
	log eventstore.Store
}

// AllReportsOn reads the whole log, which is short.
func (r loggedReports) AllReportsOn(ctx context.Context, code domain.Code) ([]domain.ReportID, error) {
	const pageSize = 500
	var ids []domain.ReportID
	var after eventstore.Position
	for {
		records, err := r.log.ReadAll(ctx, after, pageSize)
		if err != nil || len(records) == 0 {
			return ids, err
		}
		for _, record := range records {
			event, err := eventstore.Decode(record)
			if err != nil {
				return nil, err
			}
			if filed, isReport := event.Body.(domain.ReportFiled); isReport && filed.Code == code {
				ids = append(ids, filed.ReportID)
			}
			after = record.Position
		}
	}
}
