package commands

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/sync/semaphore"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A cpuShare holds slow work to a quarter of the process's cores, so that the rest always serve visits.
// Those who wait for it are served in order of arrival.
type cpuShare struct {
	slots *semaphore.Weighted
	// rest is how long a slot stays idle after some work, as a multiple of the work's time. It is for a machine with
	// fewer than four cores, where one slot would be more than a quarter.
	rest float64
}

func newCPUShare() cpuShare {
	quarter := float64(runtime.GOMAXPROCS(0)) / 4
	return cpuShare{slots: semaphore.NewWeighted(max(1, int64(quarter))), rest: max(0, 1/quarter-1)}
}

func (c cpuShare) run(ctx context.Context, work func()) error {
	if err := c.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	began := time.Now()
	work()
	time.AfterFunc(time.Duration(c.rest*float64(time.Since(began))), func() { c.slots.Release(1) })
	return nil
}

// matches reports whether a guess is the password that has the hash. Nothing matches an empty hash.
func (c cpuShare) matches(ctx context.Context, hash domain.PasswordHash, guess string) (same bool, err error) {
	// bcrypt would ignore the end of a guess that is too long.
	if password, fault := domain.ParsePassword(guess); fault == nil {
		err = c.run(ctx, func() { same = bcrypt.CompareHashAndPassword([]byte(hash), []byte(password)) == nil })
	}
	return same, err
}

// A passwordMaker hashes the passwords that owners set. Each account has one at a time under way, so that one with
// many cannot keep the others waiting.
type passwordMaker struct {
	cpu      cpuShare
	accounts eventstore.Locks[domain.AccountID]
}

func newPasswordMaker() *passwordMaker { return &passwordMaker{cpu: newCPUShare()} }

func (m *passwordMaker) hash(
	ctx context.Context, account domain.AccountID, password domain.Password,
) (domain.PasswordHash, error) {
	unlock, _, err := m.accounts.Lock(ctx, account)
	if err != nil {
		return "", err
	}
	defer unlock()
	var hash []byte
	var hashErr error
	work := func() { hash, hashErr = bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost) }
	if err := m.cpu.run(ctx, work); err != nil {
		return "", err
	}
	return domain.PasswordHash(hash), hashErr
}

func (m *passwordMaker) matches(
	ctx context.Context, account domain.AccountID, hash domain.PasswordHash, guess string,
) (bool, error) {
	unlock, _, err := m.accounts.Lock(ctx, account)
	if err != nil {
		return false, err
	}
	defer unlock()
	return m.cpu.matches(ctx, hash, guess)
}
