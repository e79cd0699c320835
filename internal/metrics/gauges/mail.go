package gauges

import (
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/internal/reactions/mail"
	"linkledger/projections"
	"linkledger/queries"
)

const mailPurpose = "Notices to owners, and outcomes to reporters"

// MailOff says that this process has no SMTP server.
func MailOff() queries.Gauge {
	read := func(context.Context) (queries.Reading, error) {
		return queries.Reading{Note: "Off, since --smtp is not set. The console and receipts still show them."}, nil
	}
	return queries.Gauge{Name: "mail", Purpose: mailPurpose, Read: read}
}

// Mail measures the outbox, and how far its collector is behind the log.
func Mail(config mail.Config) queries.Gauge {
	read := func(ctx context.Context) (queries.Reading, error) {
		collector, err := projections.StatusOf(ctx, config.Log, mail.NewCollector(config))
		if err != nil {
			return queries.Reading{}, err
		}
		outbox, err := mail.ReadStatus(ctx, config)
		reading := queries.Reading{
			Waiting: int64(outbox.Waiting),
			AtLeast: outbox.AtLeast,
			Lag:     max(outbox.Lag, collector.Lag),
			Halted:  collector.Halted,
		}
		if outbox.Limited > 0 {
			reading.Note = fmt.Sprintf("Held by the limits on mail to one recipient: %d.", outbox.Limited)
		}
		switch {
		case outbox.Paused:
			reading.Halted = "it is " + domain.PausedNotice
		case outbox.Failure != "":
			reading.Behind = true
			reading.Warning = "The SMTP server cannot be used, so mail waits: " + outbox.Failure + "."
		case outbox.Refused > 0:
			reading.Warning = fmt.Sprintf(
				"Refused by the SMTP server, and to be tried again: %d. One got %s.", outbox.Refused, outbox.Refusal)
		}
		return reading, err
	}
	return queries.Gauge{Name: "mail", Purpose: mailPurpose, Unit: "notice", Read: read}
}
