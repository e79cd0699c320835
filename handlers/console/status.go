package console

import (
	"context"
	"time"

	"linkledger/queries"
)

// A statusRow is one part of the service. Warning is what an operator should act on.
type statusRow struct {
	State                                      queries.PartState
	Name, Purpose, Waiting, Lag, Note, Warning string
}

func (s *server) showStatus(ctx context.Context, r *request) (reply, error) {
	parts, err := s.Queries.Status(ctx, r.caller)
	rows := make([]statusRow, len(parts))
	for i, part := range parts {
		rows[i] = s.describePart(ctx, part)
	}
	return page{view: "status", Title: "Status", Section: "/status", Data: rows}, err
}

func (s *server) describePart(ctx context.Context, part queries.PartStatus) statusRow {
	row := statusRow{Name: part.Name, Purpose: part.Purpose, State: part.State()}
	if part.Err != nil {
		s.Logger.WarnContext(ctx, "a store cannot be measured", "gauge", part.Name, "error", part.Err)
		row.Warning = "Its store did not answer. The server's log has the cause."
		return row
	}
	row.Note, row.Warning = part.Note, part.Warning
	if part.Unit != "" {
		row.Waiting = count(part.Waiting, part.Unit)
		row.Lag = part.Lag.Round(time.Millisecond).String()
	}
	if part.AtLeast {
		row.Waiting += " or more"
	}
	if part.Halted != "" {
		row.Warning = sentence(part.Halted)
	}
	return row
}
