//go:build linux

package main

import (
	"context"
	"fmt"
)

// measureStandbyCost compares the rate of creates on one PostgreSQL with that on the stack's primary. Its standbys
// share the machine, so a third row, in which commits do not wait for them, tells their work from the wait.
func (r *run) measureStandbyCost(ctx context.Context, h haStack) error {
	primary, err := h.database("postgres")
	if err != nil {
		return err
	}
	single, err := r.serveCreatesOn(ctx, "single", r.postgres)
	if err != nil {
		return err
	}
	replicated, err := r.serveCreatesOn(ctx, "replicated", primary)
	if err != nil {
		return err
	}
	creates := load{kind: create}
	alone := r.contend("no standby", single, creates, single.catchUp)
	async := r.contend("two standbys, asynchronous", replicated, creates, replicated.catchUp)
	async.configure(primary, "SET synchronous_standby_names = ''")
	quorum := r.contend("two standbys, either synchronous", replicated, creates, replicated.catchUp)
	quorum.configure(primary, "RESET synchronous_standby_names")
	rounds := min(r.rounds, failoverRounds)
	if err := r.interleaveFor(ctx, rounds, r.seconds, alone, async, quorum); err != nil {
		return err
	}
	fmt.Printf("Creates by %d clients, in %d rounds; ratios are by rate.\n", creators, rounds)
	printRows(row{alone, 1, 0}, row{async, async.byRate(alone), 0}, row{quorum, quorum.byRate(alone), 0})
	fmt.Printf("synchronous: %.3f of asynchronous\n", quorum.byRate(async))
	return nil
}

// serveCreatesOn starts a process as the creates scenario does, with databases of its own on the server.
func (r *run) serveCreatesOn(ctx context.Context, name string, server postgres) (*product, error) {
	own, err := r.part(name)
	if err != nil {
		return nil, err
	}
	own.postgres = server
	s, err := own.freshStores(ctx, onPostgres, few)
	if err != nil {
		return nil, err
	}
	p, err := own.serve(ctx, s, helper, "--rate-limits=off", "--roles=api,worker", "--clicks=off")
	if err != nil {
		return nil, err
	}
	return p, p.catchUp(ctx)
}

// configure changes a setting of the server before each of the contender's rounds.
func (c *contender) configure(server postgres, change string) {
	play := c.round
	c.round = func(ctx context.Context, seconds int) (sample, error) {
		for _, sql := range []string{"ALTER SYSTEM " + change, "SELECT pg_reload_conf()"} {
			if err := server.exec(ctx, sql); err != nil {
				return sample{}, err
			}
		}
		return play(ctx, seconds)
	}
}
