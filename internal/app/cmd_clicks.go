package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"linkledger/clicks"
	"linkledger/internal/jobs/clickmove"
	"linkledger/internal/recovery"
)

// WithClickStream opens the click stream beside any running serve.
func WithClickStream(
	ctx context.Context, settings Settings, logger *slog.Logger, use func(clicks.Stream) error,
) (err error) {
	if !settings.hasClickStream() {
		return errors.New("there is a poison queue only when clicks go through Redis or Kafka; " +
			"pass the same --redis or --click-stream as to serve")
	}
	settings.Clicks = "on" // The queue outlasts the counting of clicks.
	in := wholeInstallation(settings, logger)
	defer func() { err = in.close(err) }()
	_, inspection, err := in.OpenExistingLog(ctx, settings.clickStreamKind())
	if err := cmp.Or(err, inspection.Problem(recovery.ErrUnreachable)); err != nil {
		return err
	}
	stream, err := in.openStream(inspection.Ledger, nil)
	if err != nil {
		return err
	}
	return use(stream)
}

// ForgetOtherClickStore stops statistics being marked stale for the clicks in the kind of store that the settings
// do not name. It gives that kind, or "" if none was known to hold clicks. It deletes no click.
func ForgetOtherClickStore(ctx context.Context, s Settings, logger *slog.Logger) (_ clickmove.Kind, err error) {
	in := wholeInstallation(s, logger)
	defer func() { err = in.close(err) }()
	_, inspection, err := in.OpenExistingLog(ctx, recovery.SideTable)
	if err != nil {
		return "", err
	}
	table, err := in.openExistingSideTable(ctx)
	if err != nil {
		return "", err
	}
	register := s.clickRegister(table, inspection.Ledger.Epoch)
	elsewhere, err := register.Elsewhere(ctx)
	if err != nil || !elsewhere {
		return "", err
	}
	return register.Other(), register.ForgetElsewhere(ctx)
}
