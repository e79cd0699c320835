package app

import (
	"context"
	"errors"

	"linkledger/audit"
	"linkledger/commands"
	"linkledger/internal/jobs/signing"
	"linkledger/internal/sidetable"
)

// newNotary finds or makes the signing key. It must come before the admin account is made, because that account is
// how the notary tells a used log from a new one.
func (b *builder) newNotary(
	ctx context.Context, log servedLog, changes *commands.Service, side *sidetable.Table,
) (*signing.Notary, error) {
	dir := b.settings.signingDir()
	notary := signing.New(signing.Config{
		Dir:          dir,
		Log:          log.guard,
		Commands:     changes,
		NeverSigned:  b.settings.SampleData,
		InheritedKey: side.InheritedSigningKey,
	})
	if err := b.waitForStore(ctx, "--audit-dir", notary.Start); err != nil {
		return nil, err
	}
	checkKey := keyCheck(notary)
	// A worker says this itself, when it first tries to sign.
	if err := checkKey(ctx); errors.Is(err, audit.ErrKeyMissing) && !b.settings.Roles.Worker {
		b.logger.ErrorContext(ctx, "refusing to sign", "folder", dir, "error", err)
	}
	b.metrics.WatchSigningKey(func() bool {
		return errors.Is(checkKey(context.WithoutCancel(ctx)), audit.ErrKeyMissing)
	})
	return notary, nil
}

// keyCheck gives the notary's CheckKey, with a time-out.
func keyCheck(notary *signing.Notary) func(context.Context) error {
	return func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		return notary.CheckKey(ctx)
	}
}
