package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"linkledger/audit"
	postgrestree "linkledger/audit/postgres"
	sqlitetree "linkledger/audit/sqlite"
	"linkledger/domain"
	"linkledger/internal/jobs/signing"
)

func openTree(ctx context.Context, s Settings, epoch domain.Epoch) (*audit.Tree, error) {
	if s.Postgres == "" {
		return sqlitetree.Open(ctx, filepath.Join(s.DataDir, "audit.db"), epoch)
	}
	return postgrestree.Open(ctx, s.Postgres, epoch)
}

func (p *process) addProver(ctx context.Context) error {
	if err := p.addNotary(ctx); err != nil {
		return err
	}
	p.prover = audit.Prover{Reader: audit.NewReader(p.log), Tree: p.tree, Notary: p.notary}
	if !p.settings.Roles.Worker {
		return nil
	}
	if p.settings.CheckpointDir != "" {
		if err := os.MkdirAll(p.settings.CheckpointDir, 0o750); err != nil {
			return fmt.Errorf("--checkpoint-dir: %w", err)
		}
	}
	p.follow(auditName, unhinted{p.log}, p.modelWithinReserve(p.tree))
	job := &signing.Job{
		Notary: p.notary, Prover: p.prover, Log: p.log, Refusals: signing.Refusals{Table: p.side},
		CheckpointDir: p.settings.CheckpointDir, Logger: p.logger,
	}
	p.metrics.WatchSigning(job.PastChanged)
	p.jobs = append(p.jobs, job.Run)
	return nil
}
