package mail

import (
	"context"
	"errors"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

const (
	// maxHoldTime is how long a letter is put off, by refusals or by its recipient's limits, before it is dropped.
	maxHoldTime = 3 * day
	// These are the waits after a first refusal. Each later wait is as long as all before it.
	temporaryRefusalWait = 5 * time.Second
	// A permanent refusal is tried again too, since its cause may be a mistake in the server's settings.
	permanentRefusalWait = time.Hour
)

// deliver sends a letter, puts it off or drops it. It fails only for what would stop any other letter too.
func (s *Sender) deliver(ctx context.Context, session *session, l *letter) error {
	reading, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	to, err := s.address(reading, l)
	if err != nil {
		return err
	}
	if to == "" {
		return s.replace(ctx, l)
	}
	allowed, err := s.loadAllowance(reading, l, to)
	if err != nil {
		return err
	}
	if next := allowed.next(); next.After(s.Now()) {
		l.Refusal = ""
		return s.hold(ctx, l, next)
	}
	history, err := allowed.spent(s.Now())
	if err != nil {
		return err
	}
	err = session.send(ctx, to, s.compose(l))
	refused, isRefused := errors.AsType[refusal](err)
	if isRefused {
		l.Refusal = refused.Error()
		s.Logger.WarnContext(ctx, "the SMTP server refused a mail", "owner", l.Owner, "error", refused)
	}
	switch {
	case isRefused && refused.permanent() && l.Owner == "":
		// It counts, or reporters could have one mailbox tried without end, and so spoil the sender's name.
		return s.hold(ctx, l, s.retryTime(l, refused), history)
	case isRefused:
		return s.hold(ctx, l, s.retryTime(l, refused))
	case err != nil:
		return err
	}
	return s.replace(ctx, l, history)
}

// address gives where the letter goes now, or "". It takes out the outcomes of reports whose contacts were erased.
func (s *Sender) address(ctx context.Context, l *letter) (domain.EmailAddress, error) {
	if l.Owner != "" {
		account, err := eventstore.LoadAccount(ctx, s.Log, l.Owner)
		if err != nil || account.Deactivated() {
			return "", err
		}
		return s.Side.Email(ctx, l.Owner)
	}
	var to domain.EmailAddress
	var kept []outcome
	for _, told := range l.Outcomes {
		address, err := s.reporterAddress(ctx, told.Report)
		if err != nil {
			return "", err
		}
		if address != "" {
			to = address
			kept = append(kept, told)
		}
	}
	l.Outcomes = kept
	return to, nil
}

func (s *Sender) retryTime(l *letter, refused refusal) time.Time {
	wait := temporaryRefusalWait
	if refused.permanent() {
		wait = permanentRefusalWait
	}
	now := s.Now()
	if !l.HeldSince.IsZero() {
		wait = max(wait, now.Sub(l.HeldSince))
	}
	return now.Add(wait)
}

// hold puts a letter off until a time, or drops it if that is too late. It stores some rows in the same commit.
func (s *Sender) hold(ctx context.Context, l *letter, until time.Time, rows ...sidetable.Row) error {
	if l.HeldSince.IsZero() {
		l.HeldSince = s.Now()
	}
	if until.Sub(l.HeldSince) > maxHoldTime {
		s.Logger.WarnContext(ctx, "a mail is dropped, since it is refused or its recipient has had too many",
			"owner", l.Owner, "notices", l.count())
		return s.replace(ctx, l, rows...)
	}
	l.DueAt = until
	row, err := l.row()
	if err != nil {
		return err
	}
	return s.replace(ctx, l, append(rows, row)...)
}

// replace takes a letter out of the outbox, and stores some rows in the same commit.
// It ignores a cancelled context, so that a mail sent at shutdown is not sent again.
func (s *Sender) replace(ctx context.Context, l *letter, rows ...sidetable.Row) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	return s.Side.PutRows(ctx, append(l.removal(), rows...))
}
