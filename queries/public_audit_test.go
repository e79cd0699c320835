package queries

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"linkledger/domain"
)

// These tests run on synctest's clock, so they count work and measure no speed.

func TestAFloodOfOutsidersSharesFewSignaturesAndNoneIsStale(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var logSize, signatures atomic.Int64
		signer := sharedSigner{pacer: newPacer(publicSignInterval), sign: func(ctx context.Context) (string, error) {
			signatures.Add(1)
			size := logSize.Load()
			time.Sleep(30 * time.Millisecond)
			return strconv.FormatInt(size, 10), ctx.Err()
		}}
		var callers sync.WaitGroup
		for i := range 2000 {
			time.Sleep(time.Millisecond)
			written := logSize.Add(1)
			callers.Go(func() {
				impatient := i%2 == 0
				patience := time.Minute
				if impatient {
					patience = 10 * time.Millisecond
				}
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				defer cancel()
				signed, err := signer.checkpoint(ctx)
				if size, _ := strconv.ParseInt(signed, 10, 64); !impatient && (err != nil || size < written) {
					t.Errorf("after %d events, the checkpoint is of %q: %v", written, signed, err)
				}
			})
		}
		callers.Wait()
		if got, most := signatures.Load(), int64(2*time.Second/publicSignInterval)+2; got > most {
			t.Errorf("2,000 requests in two seconds made %d signatures, want at most %d", got, most)
		}
	})
}

func TestStrangersReadAtABoundedRateAndAccountsDoNotWaitForThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service := New(Config{PublicAudit: true})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var reads atomic.Int64
		var callers sync.WaitGroup
		for range 1000 {
			callers.Go(func() {
				if done, err := service.paceStranger(ctx, domain.Caller{}); err == nil {
					reads.Add(1)
					done()
				}
			})
		}
		synctest.Wait()
		asked := time.Now()
		if _, err := service.paceStranger(ctx, domain.Caller{Account: "shop"}); err != nil || time.Since(asked) > 0 {
			t.Errorf("an account waited %s: %v", time.Since(asked), err)
		}
		callers.Wait()
		if got, want := reads.Load(), int64(time.Second/publicReadInterval); got < want || got > want+1 {
			t.Errorf("strangers made %d reads in a second, want %d", got, want)
		}
	})
}

func TestStrangersAreRefusedUnlessTheAuditIsPublic(t *testing.T) {
	service := New(Config{})
	_, keyErr := service.PublicKey(t.Context(), domain.Caller{})
	_, checkpointErr := service.Checkpoint(t.Context(), domain.Caller{})
	_, proofErr := service.Consistency(t.Context(), domain.Caller{}, 1, 1)
	_, restartsErr := service.Restarts(t.Context(), domain.Caller{}, 0)
	if keyErr == nil || checkpointErr == nil || proofErr == nil || restartsErr == nil {
		t.Errorf("the refusals are %v, %v, %v and %v", keyErr, checkpointErr, proofErr, restartsErr)
	}
}
