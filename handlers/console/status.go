package console

import (
	"context"
	"time"

	"linkledger/queries"
)

// usualLag is how long things wait in a healthy system, where followers poll and clicks go in batches.
const usualLag = 2 * time.Second

type gaugeRow struct {
	Name, Purpose, State, Waiting, Lag, Note, Remark string
}

func (s *server) showStatus(ctx context.Context, r *request) (reply, error) {
	parts, err := s.Queries.Status(ctx, r.caller)
	rows := make([]gaugeRow, len(parts))
	for i, part := range parts {
		rows[i] = s.describePart(ctx, part)
	}
	return page{view: "status", Title: "Status", Section: "/status", Data: rows}, err
}

func (s *server) describePart(ctx context.Context, part queries.PartStatus) gaugeRow {
	row := gaugeRow{Name: part.Name, Purpose: part.Purpose, State: "current"}
	if part.Err != nil {
		s.Logger.WarnContext(ctx, "a store cannot be measured", "gauge", part.Name, "error", part.Err)
		row.State, row.Remark = "unavailable", "Its store did not answer. The server's log has the cause."
		return row
	}
	row.Note, row.Remark = part.Note, part.Warning
	if part.Unit != "" {
		row.Waiting, row.Lag = count(part.Waiting, part.Unit), part.Lag.Round(time.Millisecond).String()
	}
	if part.AtLeast {
		row.Waiting += " or more"
	}
	if part.Halted != "" {
		row.State, row.Remark = "halted", sentence(part.Halted)
	} else if part.Behind || part.Lag > usualLag {
		row.State = "behind"
	}
	return row
}
