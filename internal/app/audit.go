package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"linkledger/audit"
	postgrestree "linkledger/audit/postgres"
	sqlitetree "linkledger/audit/sqlite"
	"linkledger/domain"
	"linkledger/internal/notary"
)

// publicKeyRow is where processes find out that they sign with different keys.
const publicKeyRow = "audit/public-key"

func openTree(ctx context.Context, s Settings, epoch domain.Epoch) (*audit.Tree, error) {
	if s.Postgres == "" {
		return sqlitetree.Open(ctx, filepath.Join(s.DataDir, "audit.db"), epoch)
	}
	return postgrestree.Open(ctx, s.Postgres, epoch)
}

func (p *process) addProver(ctx context.Context) error {
	var err error
	if p.notary, err = notary.Open(ctx, cmp.Or(p.settings.AuditDir, filepath.Join(p.settings.DataDir, "audit"))); err != nil {
		return fmt.Errorf("--audit-dir: %w", err)
	}
	p.prover = audit.Prover{Reader: audit.NewReader(p.log), Tree: p.tree, Notary: p.notary}
	if other, err := p.side.Get(ctx, publicKeyRow); err == nil && other != p.notary.PublicKey() {
		if other != "" {
			p.logger.WarnContext(ctx, "this process signs with another key than the last one started; api and worker processes should share --audit-dir")
		}
		_ = p.side.Put(ctx, publicKeyRow, p.notary.PublicKey()) // It serves only that warning.
	}
	if !p.settings.Roles.Worker {
		return nil
	}
	if p.settings.CheckpointDir != "" {
		if err := os.MkdirAll(p.settings.CheckpointDir, 0o750); err != nil {
			return fmt.Errorf("--checkpoint-dir: %w", err)
		}
	}
	p.follow(auditName, unhinted{p.log}, p.guardModel(p.tree))
	watch := &notary.Watch{Notary: p.notary, Prover: p.prover, Log: p.log, CheckpointDir: p.settings.CheckpointDir, Logger: p.logger}
	p.metrics.WatchSigning(watch.Refusing)
	p.jobs = append(p.jobs, watch.Run)
	return nil
}

// acknowledgeBreak lets signing go on after a break, and only then.
func (p *process) acknowledgeBreak(ctx context.Context, adminKey domain.APIKey, reason string) error {
	if _, err := p.prover.Checkpoint(ctx); !errors.Is(err, audit.ErrPastChanged) {
		return cmp.Or[error](err, notary.ErrNoBreak)
	}
	return p.notary.Acknowledge(ctx, func(checkpoint string) error { return p.commands.AcknowledgeBreak(ctx, adminKey, checkpoint, reason) })
}
