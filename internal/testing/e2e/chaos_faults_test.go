//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9"

	"linkledger/internal/testing/services"
)

// A fault lasts until the function that inject returns is called.
type fault struct {
	name   string
	inject func() (mend func())
}

func namesOf(faults []fault) (names []string) {
	for _, f := range faults {
		names = append(names, f.name)
	}
	return names
}

// frontFaults strike what commands and visits need. They come one at a time, since one would hide
// another: a process that is cut off can only miss a block if the API is there to make it.
func (r *rig) frontFaults() []fault {
	if r.ha != nil {
		return r.replicatedFrontFaults()
	}
	faults := []fault{
		r.apiNode.killing(), pausing(r.apiNode.name, r.apiNode.signalNow), {"drop-api-acks", r.apiLink.DropReplies},
		{"pause-store", r.pauseStore}, {"fill-disk", r.fillDisk}, {"overload", r.overload},
		{"remove-log", r.removeLog},
	}
	if r.stack == nil {
		return append(faults,
			fault{"cut-api", r.apiLink.Cut},
			delaying("api", r.apiLink),
			fault{"swap-files", r.swapFiles},
			fault{"remove-read-models", r.removeReadModelFiles},
		)
	}
	first, second := r.redirectNodes[0], r.redirectNodes[1]
	faults = append(faults,
		first.killing(),
		second.killing(),
		pausing(second.name, second.signalNow),
		fault{"cut-" + first.name, r.loneStoreLink.Cut},
		fault{"isolate-" + first.name, r.isolate},
		fault{"kill-store", r.killStore},
		fault{"cut-store", r.storeLink.Cut},
		delaying("store", r.storeLink),
		fault{"drop-store-acks", r.storeLink.DropReplies},
	)
	if r.adapter {
		faults = append(faults, fault{"kill-dashboard", r.killPostgres}, fault{"pause-dashboard", r.postgres.Pause})
	}
	return faults
}

// backFaults strike what commands and visits should do without. Each overlaps a front fault.
func (r *rig) backFaults() []fault {
	if r.ha != nil {
		return r.replicatedBackFaults()
	}
	if r.stack == nil {
		return nil
	}
	return []fault{
		r.workerNode.killing(), pausing(r.workerNode.name, r.workerNode.signalNow), {"repeat-clicks", r.repeatClicks},
		{"kill-redis", r.killRedis}, pausing("redis", r.redis.Signal), {"flush-redis", r.flushRedis},
		{"cut-redis", r.redisLink.Cut}, delaying("redis", r.redisLink), {"drop-redis-acks", r.redisLink.DropReplies},
		{"swap-redis", r.swapRedis}, {"remove-dashboard", r.removeDashboard},
		{"kill-clickhouse", r.killClickHouse}, pausing("clickhouse", r.clickhouse.Signal),
		{"cut-clickhouse", r.clickhouseLink.Cut}, {"drop-clickhouse-acks", r.clickhouseLink.DropReplies},
	}
}

// killing leaves the mending to restartKilled.
func (n *node) killing() fault {
	return fault{"kill-" + n.name, func() func() {
		n.kill()
		n.killed = true
		return func() {}
	}}
}

// signalNow signals whichever process the node has when it is called.
func (n *node) signalNow(signal os.Signal) { n.signal(signal) }

func pausing(name string, signal func(os.Signal)) fault {
	return fault{"pause-" + name, func() func() {
		signal(syscall.SIGSTOP)
		return func() { signal(syscall.SIGCONT) }
	}}
}

// delaying makes answers older than the budget when they arrive.
func delaying(name string, link *services.Proxy) fault {
	return fault{"delay-" + name, func() func() { return link.DelayReplies(int(chaosBudget.Milliseconds()) * 12 / 10) }}
}

// isolate leaves a redirect process nothing but its own cache. With only the store cut off, Redis would tell it of
// blocks. A link that it has cached is then blocked, and visited when the budget is over, so that this is never left to
// chance.
func (r *rig) isolate() (mend func()) {
	number, lone := r.load.ticks.Add(1), r.redirectNodes[0]
	url, reason := destination(number), fmt.Sprint("reason ", number)
	created := r.load.send(sentCommand{kind: creating, mark: url}, http.MethodPost, "/links", object{"url": url}, "")
	code := created.result.Code
	if created.acknowledged() {
		r.load.visit(lone, code)
	}
	reconnect := r.cutOffFirst()
	if created.acknowledged() {
		command := sentCommand{kind: blocking, mark: reason}
		r.load.send(command, http.MethodPost, "/links/"+code+"/block", object{"reason": reason}, "")
	}
	return func() {
		if created.acknowledged() {
			r.load.visit(lone, code)
		}
		reconnect()
	}
}

// killRedis brings it back from a snapshot that is out of date.
func (r *rig) killRedis() (restart func()) {
	r.redis.Do("SAVE")
	time.Sleep(chaosBudget / 2)
	r.redis.Kill()
	return r.redis.Start
}

func (r *rig) flushRedis() (mend func()) {
	r.redis.Do("FLUSHALL")
	return func() {}
}

func (r *rig) killClickHouse() (restart func()) {
	r.clickhouse.Kill()
	return r.clickhouse.Start
}

// repeatClicks lets clicks gather in the stream, and then has each delivered twice.
func (r *rig) repeatClicks() (mend func()) {
	stream := r.clickStream()
	r.workerNode.signal(syscall.SIGSTOP)
	return func() {
		for _, entry := range r.redis.Client.XRange(r.t.Context(), stream, "-", "+").Val() {
			if r.redis.Client.XAdd(r.t.Context(), &redis.XAddArgs{Stream: stream, Values: entry.Values}).Err() == nil {
				r.load.journal.note("click batch repeated")
			}
		}
		r.workerNode.signal(syscall.SIGCONT)
	}
}

func (r *rig) fillDisk() (mend func()) {
	if r.stack == nil {
		return r.disk.Fill(services.Writer{PIDs: func() []int { return []int{r.apiNode.cmd.Process.Pid} }})
	}
	free := r.disk.Fill(r.postgres.Writer())
	return func() {
		free()
		r.postgres.Start() // It gives up if it cannot write its own log.
	}
}
