package clicks

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"log/slog"
	"maps"
	"sync"
	"time"
)

const (
	visitorBytes = 8

	// keyMargin is how long before its UTC day a key is agreed on, and how long afterwards it is destroyed.
	keyMargin = 5 * time.Minute
	// shareInterval is how often a process offers its keys again, in case the place that holds them has lost them.
	shareInterval = 30 * time.Second
	shareRetry    = 2 * time.Second
	shareTimeout  = time.Second
)

// A VisitorID is a keyed hash of a link, an address and a user agent. Each UTC day has a key of its own, so an ID
// stands for one person, on one link, on one day. It is 0 for a bot, a refused visit, and a click that was stored
// without one.
type VisitorID uint64

// A VisitorKey is the secret behind one day's VisitorIDs. Once it is destroyed, nobody can test a guess against them.
type VisitorKey [32]byte

// A KeyStore is where processes agree on each day's key. No backup includes it.
type KeyStore interface {
	// ShareKey gives the key that was offered first for a UTC day. It destroys each key once KeyExpiry has passed.
	ShareKey(ctx context.Context, day time.Time, offered VisitorKey) (VisitorKey, error)
}

// KeyExpiry gives the time at which a day's key is destroyed.
func KeyExpiry(day time.Time) time.Time { return day.Add(oneDay + keyMargin) }

// A visitorHasher gives visitors their IDs.
//
// While the KeyStore is down it uses keys of its own, so that no click waits. A person who reaches two processes on
// such a day may count twice.
type visitorHasher struct {
	store  KeyStore
	logger *slog.Logger
	// nextShare and failing belong to whoever renews the keys.
	nextShare time.Time
	failing   bool

	mu sync.Mutex
	// keys is by the day's start in Unix seconds.
	keys  map[int64]*dayKey
	input []byte
}

type dayKey struct {
	key VisitorKey
	mac hash.Hash
}

func newDayKey(key VisitorKey) *dayKey { return &dayKey{key: key, mac: hmac.New(sha256.New, key[:])} }

// keyOf gives the key of a time's day, and makes one up if there is none yet. The caller holds mu.
func (h *visitorHasher) keyOf(at time.Time) *dayKey {
	day := at.Truncate(oneDay).Unix()
	if h.keys[day] == nil {
		var key VisitorKey
		_, _ = rand.Read(key[:]) // It never fails.
		h.keys[day] = newDayKey(key)
	}
	return h.keys[day]
}

// keepRenewing renews the keys until the context ends, or stop is called.
func (h *visitorHasher) keepRenewing(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for {
			select {
			case <-time.After(flushInterval):
				h.renewKeys(ctx)
			case <-ctx.Done():
				return
			}
		}
	})
	return func() {
		cancel()
		renewing.Wait()
	}
}

func (h *visitorHasher) renewKeys(ctx context.Context) {
	now := time.Now()
	h.shareIfDue(ctx, now)
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.keys, func(day int64, _ *dayKey) bool { return KeyExpiry(time.Unix(day, 0)).Before(now) })
}

// shareIfDue agrees on the keys of today and, shortly before midnight, of tomorrow.
func (h *visitorHasher) shareIfDue(ctx context.Context, now time.Time) {
	if now.Before(h.nextShare) {
		return
	}
	sharing, cancel := context.WithTimeout(ctx, shareTimeout)
	defer cancel()
	today := now.Truncate(oneDay)
	err := h.share(sharing, today)
	if soon := now.Add(keyMargin).Truncate(oneDay); err == nil && soon.After(today) {
		err = h.share(sharing, soon)
	}
	h.nextShare = now.Add(shareInterval)
	if err != nil {
		h.nextShare = now.Add(shareRetry)
	}
	if err != nil && !h.failing && ctx.Err() == nil {
		h.logger.WarnContext(ctx, "the key for counting visitors cannot be shared, so some may count twice",
			"error", err)
	}
	h.failing = err != nil
}

func (h *visitorHasher) share(ctx context.Context, day time.Time) error {
	h.mu.Lock()
	offered := h.keyOf(day).key
	h.mu.Unlock()
	key, err := h.store.ShareKey(ctx, day.UTC(), offered)
	if err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.keys[day.Unix()] = newDayKey(key)
	return nil
}

func (h *visitorHasher) idOf(visit *Visit) VisitorID {
	h.mu.Lock()
	defer h.mu.Unlock()
	address := visit.Address.As16()
	h.input = append(h.input[:0], address[:]...)
	h.input = appendText(h.input, visit.Code)
	h.input = append(h.input, visit.Agent.UserAgent...)
	mac := h.keyOf(visit.Time).mac
	mac.Reset()
	mac.Write(h.input)
	clear(h.input)
	h.input = mac.Sum(h.input[:0])
	return max(1, VisitorID(binary.BigEndian.Uint64(h.input)))
}
