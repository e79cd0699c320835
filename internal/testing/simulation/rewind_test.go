package simulation

import (
	"context"
	"maps"
	"slices"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
)

// A rewind is a fail-over that lost commits, and the recovery from it.
type rewind struct {
	// epoch is the one that the recovery ended.
	epoch domain.Epoch
	// at is when the commits were lost, and back is when the log answered again.
	at, back time.Time
	// These mean that the read model's mark was a lost event, from when the log was back until the recovery.
	shownByDashboard, shownByRedis bool
	// noticedBy is a time by which every process has had the chance to check the log. It is zero if the recovery came
	// first.
	noticedBy time.Time
	// lostStates are those that the recovery found in the read models, and recovered is when it ended.
	lostStates map[domain.Code]domain.Link
	recovered  time.Time
}

// rewindAndRecover fails over to a standby that lacks the last commits. The operator recovers soon, or only after the
// processes have been left to themselves for longer than the budget.
func (in *injector) rewindAndRecover(ctx context.Context) {
	in.primary.down.waitOut()
	time.Sleep(in.dice.between(0, 2*time.Second))
	if in.dice.oneIn(2) {
		in.awaitReservation()
	}

	ledger, _ := eventstore.LoadLedger(ctx, in.primary.log.Open()) // A store in memory cannot fail.
	r := &rewind{epoch: ledger.Epoch, at: time.Now(), back: in.outage()}
	if in.dice.oneIn(2) {
		in.standby.catchUp(&in.primary)
	}
	in.primary.failOver(r.back)
	lost := in.primary.loseSince(in.primary.lastCommitAt().Add(-in.dice.between(1, 2*time.Second)))
	in.journal.count("fault: rewind")
	in.journal.note("the log loses its last %d events, and is down for %s", lost, time.Until(r.back))

	in.primary.down.waitOut()
	dashboardSaw := in.showsRewind(in.dashboard, r.epoch)
	redisSaw := in.showsRewind(in.redis, r.epoch)
	in.inject(pick(in.dice, faults()))
	if in.dice.oneIn(2) {
		in.over.waitOut()
		time.Sleep(settleTime)
		r.noticedBy = time.Now()
	}
	time.Sleep(in.dice.between(500*time.Millisecond, 2*time.Second))
	r.shownByDashboard = dashboardSaw && in.showsRewind(in.dashboard, r.epoch)
	r.shownByRedis = redisSaw && in.showsRewind(in.redis, r.epoch)

	operator := in.newMachine("the operator", roles{api: true})
	for tries := 0; tries < 100 && r.recover(ctx, operator) != nil; tries++ {
		time.Sleep(500 * time.Millisecond)
	}
	in.journal.note("the recovery ends, having found %d lost states", len(r.lostStates))
	in.journal.write(func() { in.journal.rewind = r })
	if in.dice.oneIn(2) {
		in.standby.rebuild()
	}
}

// awaitReservation restarts the machines that make links, and waits for the first of them to reserve IDs. If the log
// loses that reservation, the next machine would be given the same IDs.
func (in *injector) awaitReservation() {
	for _, m := range in.apis {
		m.kill()
	}
	in.journal.note("restart: every machine that takes commands")
	reservations := func() int {
		records, _ := in.primary.log.Open().ReadStream(context.Background(), eventstore.IDStream)
		return len(records)
	}
	before := reservations()
	pause := in.dice.between(10*time.Millisecond, 500*time.Millisecond)
	for giveUp := time.Now().Add(budget); reservations() == before && time.Now().Before(giveUp); {
		time.Sleep(pause)
	}
}

// showsRewind reports whether any shard's bookmark is an event that the log has lost.
func (in *injector) showsRewind(model *readModel, epoch domain.Epoch) bool {
	return slices.ContainsFunc(model.shards, func(s *shard) bool {
		data := s.snapshot()
		mark := data.in(epoch).progress.Bookmark
		return mark.Stream != "" && !holds(in.primary.log.Records(), mark)
	})
}

// recover takes the steps of `linkledger recover --force`. recovery.Recover itself needs the SQL stores.
func (r *rewind) recover(ctx context.Context, operator *machine) error {
	log := operator.openLog(ctx)
	models := operator.openModels(ctx)
	inspection, err := recovery.CheckExisting(ctx, recovery.Log{Store: log}, storesOf(models))
	if err != nil {
		return err
	}
	if err := inspection.Problem(recovery.ErrUnreachable); err != nil {
		return err
	}
	writer, err := commands.NewRecovery(log, inspection.Ledger)
	if err != nil {
		return err
	}
	if _, err := writer.SkipCodes(ctx, inspection.Ledger); err != nil {
		return err
	}
	if r.lostStates, err = findLostStates(operator.world, r.epoch); err != nil {
		return err
	}
	for _, code := range slices.Sorted(maps.Keys(r.lostStates)) {
		if _, err := writer.MendLink(ctx, r.lostStates[code]); err != nil {
			return err
		}
	}
	if err := writer.BeginEpoch(ctx, inspection.Ledger, commands.NewEpoch(), "a simulated fail-over"); err != nil {
		return err
	}
	ledger, err := eventstore.LoadLedger(ctx, log)
	if err != nil {
		return err
	}
	r.recovered = time.Now()
	return inspection.Label(ctx, ledger)
}

// findLostStates gives each link's newest state that a read model knows and the log has lost.
func findLostStates(w *world, epoch domain.Epoch) (map[domain.Code]domain.Link, error) {
	lost := map[domain.Code]domain.Link{}
	for _, s := range slices.Concat(w.dashboard.shards, w.redis.shards) {
		data := s.snapshot()
		for code, held := range data.in(epoch).records {
			known := held.link
			logged, err := eventstore.LoadThrough[domain.Link](
				context.Background(), w.primary.log.Open(), eventstore.LinkStream(code), known.Revision)
			if err != nil {
				return nil, err
			}
			isLost := logged.Revision != known.Revision || !logged.UpdatedAt.Equal(known.UpdatedAt)
			if isLost && known.UpdatedAt.After(lost[code].UpdatedAt) {
				lost[code] = known
			}
		}
	}
	return lost, nil
}
