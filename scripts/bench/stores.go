//go:build linux

package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/redis/go-redis/v9"

	postgreslog "linkledger/eventstore/postgres"
	sqlitelog "linkledger/eventstore/sqlite"
)

// A backEnd is where the log and the dashboard are.
type backEnd string

const (
	onSQLite   backEnd = "SQLite"
	onPostgres backEnd = "PostgreSQL"
)

// stores are what the processes of one deployment share.
type stores struct {
	backEnd backEnd
	links   int
	dir     string
	// env holds the settings that lead linkledger to them. A later one wins.
	env   []string
	redis *redis.Client
}

// databaseName ties a database to a folder, so that kept data is found again.
func databaseName(dir, use string) string {
	sum := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("bench_%x_%s", sum[:6], use)
}

// emptyDatabase lasts until the scenario ends.
func (r *run) emptyDatabase(ctx context.Context, use string) (postgres, error) {
	name := databaseName(r.dir, use)
	r.atEnd.add(func() error { return r.postgres.drop(ctx, name) })
	if err := r.postgres.create(ctx, name); err != nil {
		return "", err
	}
	return r.postgres.sibling(name)
}

// freshStores last until the scenario ends.
func (r *run) freshStores(ctx context.Context, on backEnd, links int) (*stores, error) {
	s := &stores{backEnd: on, links: links, dir: filepath.Join(r.dir, fmt.Sprint(on, "-", links))}
	return s, r.openStores(ctx, s, &r.atEnd)
}

// largeStores are seeded once for all scenarios and, with -keep, for all runs. Nothing may add links to them.
func (r *run) largeStores(ctx context.Context, on backEnd, links int) (*stores, error) {
	s := &stores{backEnd: on, links: links, dir: filepath.Join(r.seeded, fmt.Sprint("bench-", on, "-", links))}
	if r.keep != "" {
		return s, r.openStores(ctx, s, new(cleanUps))
	}
	return s, r.openStores(ctx, s, &r.atExit)
}

func (r *run) openStores(ctx context.Context, s *stores, owner *cleanUps) error {
	marker := filepath.Join(s.dir, "seeded")
	_, err := os.Stat(marker)
	whole := err == nil
	s.env = []string{"LINKLEDGER_DATA_DIR=" + s.dir}
	var databases []string
	if s.backEnd == onPostgres {
		for _, use := range []struct{ name, setting string }{{"log", "EVENT_STORE"}, {"dashboard", "POSTGRES"}} {
			name := databaseName(s.dir, use.name)
			address, addressErr := r.postgres.sibling(name)
			found, err := r.postgres.has(ctx, name)
			if err := errors.Join(addressErr, err); err != nil {
				return err
			}
			whole = whole && found
			databases = append(databases, name)
			s.env = append(s.env, "LINKLEDGER_"+use.setting+"="+string(address))
		}
	}
	if whole {
		return nil
	}
	if err := errors.Join(os.RemoveAll(s.dir), os.MkdirAll(s.dir, 0o700)); err != nil {
		return err
	}
	for _, name := range databases {
		owner.add(func() error { return r.postgres.drop(ctx, name) })
		if err := r.postgres.create(ctx, name); err != nil {
			return err
		}
	}
	if err := r.fillLog(ctx, s); err != nil {
		return fmt.Errorf("seed %s: %w", s.backEnd, err)
	}
	return os.WriteFile(marker, nil, 0o600)
}

func (r *run) fillLog(ctx context.Context, s *stores) error {
	defer noteIfSlow(fmt.Sprintf("seeding %d links on %s", s.links, s.backEnd), time.Now())
	if s.backEnd == onSQLite {
		log, err := sqlitelog.Open(ctx, filepath.Join(s.dir, "events.db"))
		if err != nil {
			return err
		}
		return errors.Join(seed(ctx, log, s.links), log.Close())
	}
	address, err := r.postgres.sibling(databaseName(s.dir, "log"))
	if err != nil {
		return err
	}
	return seedPostgres(ctx, address, s.links)
}

func seedPostgres(ctx context.Context, address postgres, links int) error {
	log, err := postgreslog.Open(ctx, string(address))
	if err != nil {
		return err
	}
	if err := errors.Join(seed(ctx, log, links), log.Close()); err != nil {
		return err
	}
	// Otherwise autovacuum does this in the middle of a round.
	return address.exec(ctx, "VACUUM ANALYZE")
}

// A stack is the full one, but for its redirect processes.
type stack struct {
	*stores
	// backOffice has the roles api and worker.
	backOffice *product
}

// startStack adds Redis, ClickHouse and a worker to stores on PostgreSQL, and lets the projections catch up.
func (r *run) startStack(ctx context.Context, s *stores) (stack, error) {
	if err := errors.Join(r.startRedis(ctx, s), r.startClickHouse(ctx, s)); err != nil {
		return stack{}, err
	}
	backOffice, err := r.serve(ctx, s, helper, "--roles=api,worker", "--rate-limits=off")
	if err != nil {
		return stack{}, err
	}
	defer noteIfSlow(fmt.Sprintf("projecting %d links", s.links), time.Now())
	return stack{s, backOffice}, backOffice.catchUp(ctx)
}

func (r *run) freshStack(ctx context.Context, links int) (stack, error) {
	s, err := r.freshStores(ctx, onPostgres, links)
	if err != nil {
		return stack{}, err
	}
	return r.startStack(ctx, s)
}
