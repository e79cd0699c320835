//go:build linux

package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"linkledger/eventstore/sealing"
)

// sealedCreateCost is the most that a create may cost with encryption, in creates without it.
const sealedCreateCost = 1.1

// A side is the rows of the sealed scenario either with encryption or without.
type side struct {
	run                          *run
	redirects, onSQLite, onStack *contender
}

func sealedScenario(ctx context.Context, r *run) error {
	keyFile := filepath.Join(r.dir, "encryption-key")
	if err := os.WriteFile(keyFile, []byte(sealing.NewKey()), 0o600); err != nil {
		return err
	}
	plain, err := r.startSide(ctx, "plain")
	if err != nil {
		return err
	}
	sealed, err := r.startSide(ctx, "sealed", "LINKLEDGER_ENCRYPTION_KEY_FILE="+keyFile)
	if err != nil {
		return err
	}
	if err := errors.Join(plain.run.clearServerCore(ctx), sealed.run.clearServerCore(ctx)); err != nil {
		return err
	}
	// Redirects come first, so that both processes have followed the same number of events.
	if err := r.interleave(ctx, plain.redirects, sealed.redirects); err != nil {
		return err
	}
	if err := r.interleave(ctx, plain.onSQLite, sealed.onSQLite, plain.onStack, sealed.onStack); err != nil {
		return err
	}
	printRows(
		row{plain.redirects, 1, 0},
		row{sealed.redirects, sealed.redirects.byCPU(plain.redirects), sameSpeed},
		row{plain.onSQLite, 1, 0},
		row{sealed.onSQLite, sealed.onSQLite.byCPU(plain.onSQLite), 1 / sealedCreateCost},
		row{plain.onStack, 1, 0},
		row{sealed.onStack, sealed.onStack.byCPU(plain.onStack), 1 / sealedCreateCost},
	)
	return nil
}

// startSide gives every process the settings in env. The seeded events are plain on both sides, which a warm redirect
// cannot tell. The read models, and all that the rounds create, are sealed as env says.
func (r *run) startSide(ctx context.Context, name string, env ...string) (side, error) {
	own, err := r.part(name)
	if err != nil {
		return side{}, err
	}
	files, filesErr := own.freshStores(ctx, onSQLite, few)
	servers, serversErr := own.freshStores(ctx, onPostgres, few)
	if err := errors.Join(filesErr, serversErr); err != nil {
		return side{}, err
	}
	files.env = append(files.env, env...)
	servers.env = append(servers.env, env...)

	alone, err := own.serve(ctx, files, helper, "--rate-limits=off")
	if err != nil {
		return side{}, err
	}
	full, err := own.startStack(ctx, servers)
	if err != nil {
		return side{}, err
	}
	redirects, err := own.startRedirects(ctx, full)
	if err != nil {
		return side{}, err
	}
	creates := load{kind: create}
	return side{
		run:       own,
		redirects: own.contendForVisits("redirects, "+name, redirects, full.backOffice, few),
		onSQLite:  own.contend("creates on SQLite, "+name, alone, creates, alone.catchUp),
		onStack:   own.contend("creates on the full stack, "+name, full.backOffice, creates, full.backOffice.catchUp),
	}, alone.catchUp(ctx)
}
