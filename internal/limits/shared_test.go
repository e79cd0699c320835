package limits

import (
	"bytes"
	"context"
	"log/slog"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// sharing gives a Limiter that does not mistake a busy machine for an outage.
func sharing(server *services.Redis, epoch domain.Epoch) *Limiter {
	limiter := New(server.Client, epoch, slog.New(slog.DiscardHandler))
	limiter.shared.timeout = time.Minute
	return limiter
}

func TestProcessesShareAnAllowance(t *testing.T) {
	server, rate := services.StartRedis(t), Rate{20, time.Hour}
	var passed atomic.Int64
	var group sync.WaitGroup
	for range 2 {
		limit := sharing(server, "epoch").ByAddress("misses", rate)
		for range 8 {
			group.Go(func() { passed.Add(int64(takes(t, limit, scanner(), 5))) })
		}
	}
	group.Wait()
	if passed.Load() != 20 {
		t.Errorf("allowed %d", passed.Load())
	}
	allowed(t, sharing(server, "epoch").ByAddress("reports", rate).Take(t.Context(), scanner()))
	allowed(t, sharing(server, "other").ByAddress("misses", rate).Take(t.Context(), scanner()))
}

func TestProcessesShareTheRateOfCreates(t *testing.T) {
	server, tiers := services.StartRedis(t), Tiers{domain.DefaultTier: {Rate: Rate{1, time.Hour}}}
	allowed(t, sharing(server, "epoch").Quota(tiers, &ledger{}).Admit(t.Context(), owner(), false))
	limited(t, sharing(server, "epoch").Quota(tiers, &ledger{}).Admit(t.Context(), owner(), false))
}

func TestTheWaitIsLearntFromRedisOnce(t *testing.T) {
	server, rate := services.StartRedis(t), Rate{1, 24 * time.Hour}
	takes(t, sharing(server, "epoch").ByAddress("misses", rate), scanner(), 1)
	key := server.Keys("*")[0]
	server.Do("EXPIRE", key, 3600)

	limit := sharing(server, "epoch").ByAddress("misses", rate)
	allowed(t, limit.Check(scanner()))
	took, checked := limited(t, limit.Take(t.Context(), scanner())), limited(t, limit.Check(scanner()))
	wait := max(took.RetryAfter, checked.RetryAfter, server.Client.PTTL(t.Context(), key).Val())
	if wait > 2*time.Hour {
		t.Errorf("the wait grew to %s", wait)
	}

	server.Do("FLUSHALL")
	limited(t, limit.Take(t.Context(), scanner()))
	if len(server.Keys("*")) != 0 {
		t.Error("Redis was asked about an address known to be limited")
	}
}

func TestKeysExpireAndHoldNoAddress(t *testing.T) {
	server := services.StartRedis(t)
	hungUp, cancel := context.WithCancel(t.Context())
	cancel()
	allowed(t, sharing(server, "epoch").ByAddress("misses", Rate{1, time.Hour}).Take(hungUp, scanner()))
	keys := server.Keys("*")
	if len(keys) != 1 ||
		!regexp.MustCompile(`^linkledger:\{epoch\}:limit:misses:3600000:[0-9a-f]{32}$`).MatchString(keys[0]) {
		t.Fatalf("the keys are %v", keys)
	}
	if server.Client.PTTL(t.Context(), keys[0]).Val() <= 0 {
		t.Error("the key does not expire")
	}
}

func TestAnOutageIsNoFreshAllowance(t *testing.T) {
	server, rate := services.StartRedis(t), Rate{10, time.Hour}
	var log bytes.Buffer
	limiter := sharing(server, "epoch")
	limiter.shared.logger = slog.New(slog.NewTextHandler(&log, nil))
	limit := limiter.ByAddress("misses", rate)
	takes(t, sharing(server, "epoch").ByAddress("misses", rate), scanner(), 3)
	takes(t, limit, scanner(), 1)

	server.Kill()
	if got := takes(t, limit, scanner(), 3); got != 3 {
		t.Errorf("allowed %d during the outage", got)
	}

	server.Start()
	probe := scanner()
	testlog.Eventually(t, "counts reach Redis again", func() bool {
		probe = probe.Next()
		takes(t, limit, probe, 1)
		return len(server.Keys("*")) > 0
	})
	if got := takes(t, limit, scanner(), 10); got != 3 {
		t.Errorf("allowed %d after the outage", got)
	}
	if text := log.String(); strings.Count(text, "\n") != 2 || strings.Contains(text, "192.0.") {
		t.Errorf("want a line for each end of the outage and no client address, got %s", text)
	}
}

func TestAFrozenRedisIsNotWaitedFor(t *testing.T) {
	server := services.StartRedis(t)
	limit := New(server.Client, "epoch", slog.New(slog.DiscardHandler)).ByAddress("misses", Rate{3, time.Hour})
	server.Signal(syscall.SIGSTOP)
	if got := takes(t, limit, scanner(), 5); got != 3 {
		t.Errorf("allowed %d", got)
	}
}
