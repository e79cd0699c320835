package app

import (
	"context"
	"errors"

	"linkledger/audit"
	"linkledger/commands"
	"linkledger/internal/jobs/signing"
	"linkledger/internal/sidetable"
)

// newSigner finds or makes the signing key. It must come before the admin account is made, because that account is
// how the signer tells a used log from a new one.
func (b *builder) newSigner(
	ctx context.Context, log servedLog, changes *commands.Service, side *sidetable.Table,
) (*signing.Notary, error) {
	dir := b.settings.signingDir()
	signer := signing.New(signing.Config{
		Dir:          dir,
		Log:          log.guard,
		Commands:     changes,
		NeverSigned:  b.settings.SampleData,
		InheritedKey: side.InheritedSigningKey,
	})
	if err := b.waitForStore(ctx, "--audit-dir", signer.Start); err != nil {
		return nil, err
	}
	checkKey := keyCheck(signer)
	// A worker says this itself, when it first tries to sign.
	if err := checkKey(ctx); errors.Is(err, audit.ErrKeyMissing) && !b.settings.Roles.Worker {
		b.logger.ErrorContext(ctx, "refusing to sign", "folder", dir, "error", err)
	}
	b.metrics.WatchSigningKey(func() bool {
		return errors.Is(checkKey(context.WithoutCancel(ctx)), audit.ErrKeyMissing)
	})
	return signer, nil
}

// keyCheck gives the signer's CheckKey, with a time-out.
func keyCheck(signer *signing.Notary) func(context.Context) error {
	return func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		return signer.CheckKey(ctx)
	}
}
