package app

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/internal/jobs/signing"
	"linkledger/queries"
)

// inheritedKeyRow is where the side table names the key of a log from before logs recorded theirs.
const inheritedKeyRow = "audit/public-key"

// addNotary comes before the admin account is made, which is how the notary tells a new log from a used one.
func (p *process) addNotary(ctx context.Context) error {
	dir := cmp.Or(p.settings.AuditDir, filepath.Join(p.settings.DataDir, "audit"))
	p.notary = signing.New(signing.Config{
		Dir: dir, Log: p.log, Commands: p.commands, NeverSigned: p.settings.SampleData,
		InheritedKey: func(ctx context.Context) (domain.PublicKey, error) {
			key, err := p.side.Get(ctx, inheritedKeyRow)
			return domain.PublicKey(key), besideDashboard(err)
		},
	})
	start := func(ctx context.Context) (struct{}, error) { return struct{}{}, p.notary.Start(ctx) }
	if _, err := patiently(ctx, "--audit-dir", p.logger, start); err != nil {
		return err
	}
	// A worker says this itself, when it first tries to sign.
	if err := p.checkSigningKey(ctx); errors.Is(err, audit.ErrKeyMissing) && !p.settings.Roles.Worker {
		p.logger.ErrorContext(ctx, "refusing to sign", "folder", dir, "error", err)
	}
	p.metrics.WatchSigningKey(func() bool {
		return errors.Is(p.checkSigningKey(context.WithoutCancel(ctx)), audit.ErrKeyMissing)
	})
	return nil
}

func (p *process) checkSigningKey(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return p.notary.CheckKey(ctx)
}

func (p *process) acknowledgeBreak(ctx context.Context, adminKey domain.APIKey, reason string) error {
	return p.notary.Acknowledge(ctx, p.prover, adminKey, reason)
}

// withSigning adds to the audit tree's gauge why this process, or a worker, does not sign.
func (p *process) withSigning(gauge queries.Gauge) queries.Gauge {
	readTree := gauge.Read
	gauge.Read = func(ctx context.Context) (queries.Reading, error) {
		reading, err := readTree(ctx)
		if err == nil && reading.Halted == "" {
			reading.Halted, err = p.signingRefusal(ctx)
		}
		return reading, err
	}
	return gauge
}

func (p *process) signingRefusal(ctx context.Context) (string, error) {
	err := p.checkSigningKey(ctx)
	if refusal, refused := errors.AsType[*domain.Refusal](err); refused {
		return refusal.Message, nil
	}
	if err != nil {
		return "", err
	}
	message, err := signing.Refusals{Table: p.side}.Latest(ctx)
	if message != "" {
		message = "a worker refuses to sign, and tries again each minute: " + message
	}
	return message, err
}
