//go:build linux

package e2e

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// removeLog starts a process that has the installation's other stores, and no log.
func (r *rig) removeLog() (mend func()) {
	if r.stack != nil {
		r.expectRefusal("has no log", "--event-store=", "--data-dir="+r.t.TempDir())
		return func() {}
	}
	r.apiNode.killing().inject()
	putBack := moveAway(r.t, r.disk.Dir, "events.db*")
	r.expectRefusal("has no log")
	return putBack
}

// swapFiles puts another installation's files in the data folder, one kind at a time.
func (r *rig) swapFiles() (mend func()) {
	r.apiNode.killing().inject()
	other := embedded(r.t)
	other.api.stop()
	for _, name := range []string{"events.db", "dashboard.db", "clicks.db"} {
		putBack := moveAway(r.t, r.disk.Dir, name+"*")
		copyFiles(r.t, other.dataDir(), r.disk.Dir, name+"*")
		r.expectRefusal("do not belong together")
		putBack()
	}
	return func() {}
}

func (r *rig) removeReadModelFiles() (mend func()) {
	r.apiNode.killing().inject()
	moveAway(r.t, r.disk.Dir, "dashboard.db*")
	moveAway(r.t, r.disk.Dir, "audit.db*")
	return func() {}
}

// swapRedis puts another log's Redis at the same address. Nothing may be written to that one.
func (r *rig) swapRedis() (mend func()) {
	reconnect := r.redisLink.Cut()
	r.redis.Do("CLIENT", "KILL", "TYPE", "normal")
	r.redis.Do("FLUSHALL")
	r.redis.Do("SET", "linkledger:served-log", `{"log":"another","epoch":"another"}`)
	reconnect()
	return func() {
		label := r.redis.Client.Get(r.t.Context(), "linkledger:served-log").Val()
		if keys := r.redis.Keys("*"); len(keys) != 1 || !strings.Contains(label, "another") {
			r.t.Errorf("another log's Redis was changed: it has the label %s, and the keys %.5q", label, keys)
		}
		r.redis.Do("FLUSHALL")
	}
}

func (r *rig) removeDashboard() (mend func()) {
	services.Exec(r.t, r.postgres.URL, "DROP TABLE IF EXISTS dashboard_progress, dashboard_links, dashboard_entries")
	return func() {}
}

func (r *rig) snapshotSQLite() (putBack func()) {
	copied := r.t.TempDir()
	db, err := sql.Open("sqlite", "file:"+filepath.Join(r.disk.Dir, "events.db"))
	noError(r.t, err)
	defer db.Close()
	_, err = db.ExecContext(r.t.Context(), "VACUUM INTO ?", filepath.Join(copied, "events.db"))
	noError(r.t, err)
	return func() {
		moveAway(r.t, r.disk.Dir, "events.db*")
		copyFiles(r.t, copied, r.disk.Dir, "events.db")
	}
}

// expectARewindToMisleadNobody puts the log back to before the faults, while clients go on visiting and creating.
// It comes last, since it takes away the histories by which everything else is judged.
func (r *rig) expectARewindToMisleadNobody(putBack func(), histories map[string][]event, seed uint64) {
	versions := verdict{}.replay(r.load.journal.commands, histories)
	codes := slices.Sorted(maps.Keys(histories))
	clients := &load{rig: r, journal: &journal{counts: map[string]int{}}}
	ctx, stop := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	for i, n := range r.redirectNodes {
		random := rand.New(rand.NewPCG(seed, uint64(2+i)))
		running.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(tick / 5) {
				clients.visit(n, codes[random.IntN(len(codes))])
			}
		})
	}
	running.Go(func() {
		for i := 0; ctx.Err() == nil; i++ {
			url := destination(fmt.Sprint("rewind-", i))
			clients.send(sentCommand{kind: creating, mark: url}, http.MethodPost, "/links", object{"url": url}, "")
			time.Sleep(tick)
		}
	})

	r.rewind(putBack)
	for _, n := range r.nodes {
		n.awaitRefusal()
	}
	if r.stack == nil {
		r.apiNode.killing().inject()
	}
	contains(r.t, r.run("recover", "--reason", "chaos"), "brought-back", "blocked-again")
	r.restartKilled()
	for _, n := range r.nodes {
		n.awaitReady()
	}
	clients.await(map[string]int{string(creating): clients.journal.count(string(creating)) + 50})
	stop()
	running.Wait()
	for _, code := range codes {
		for _, n := range r.redirectNodes {
			testlog.Eventually(r.t, "a visit is answered", func() bool {
				return !slices.Contains([]int{0, http.StatusServiceUnavailable}, clients.visit(n, code))
			})
		}
	}
	judgeRewind(clients.journal, histories, versions).report(r.t)
	r.t.Logf("through a rewind: %s", clients.journal)
}

// rewind takes as long as the quickest fail-over might.
func (r *rig) rewind(putBack func()) {
	if r.stack == nil {
		r.apiNode.killing().inject()
		putBack()
		r.restartKilled()
		return
	}
	reconnect := r.cutStore()
	time.Sleep(chaosBudget)
	putBack()
	reconnect()
}

// judgeRewind allows one answer that other faults do not: a link that the log had with another destination is 410.
func judgeRewind(j *journal, histories map[string][]event, versions map[string][]version) verdict {
	v := verdict{}
	for _, visit := range j.visits {
		states := versions[visit.code]
		last := states[len(states)-1]
		retargeted := states[0].url != last.url
		// A recovery lifts no block, so one that the snapshot has stands again.
		wasBlocked := slices.ContainsFunc(states, func(s version) bool { return s.blocked })
		switch {
		case visit.status == http.StatusGone && retargeted && !last.blocked:
		case visit.status == http.StatusUnavailableForLegalReasons && wasBlocked:
		default:
			v.judgeVisit(visit, states)
		}
	}
	issued := map[string]bool{}
	for _, c := range j.commands {
		if !c.acknowledged() {
			v.judgeCommand(c, nil, nil)
			continue
		}
		if code := c.result.Code; issued[code] || histories[code] != nil {
			v.add("a code was issued twice", "%s, the second time for %s", code, c.mark)
		}
		issued[c.result.Code] = true
	}
	return v
}
