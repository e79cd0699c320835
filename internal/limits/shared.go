package limits

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"linkledger/domain"
)

const (
	// sharedTimeout is short because the local counts can answer instead.
	sharedTimeout = 100 * time.Millisecond
	// pauseAfterFailure is how long Redis is left alone after it fails, so that an outage slows few requests.
	pauseAfterFailure = time.Second
)

// countScript counts one, and gives the count and the milliseconds left. The key's life is the window.
const countScript = `
local count = redis.call('INCR', KEYS[1])
local left = redis.call('PTTL', KEYS[1])
if left < 0 then
	redis.call('PEXPIRE', KEYS[1], ARGV[1])
	left = tonumber(ARGV[1])
end
return {count, left}`

// uncountScript takes one off a count, unless its window has ended.
const uncountScript = `
if tonumber(redis.call('GET', KEYS[1]) or 0) > 0 then
	redis.call('DECR', KEYS[1])
end
return 0`

// shared counts in Redis, if there is one, in such a way that its faults cost little.
type shared struct {
	client   *redis.Client
	epoch    domain.Epoch
	logger   *slog.Logger
	timeout  time.Duration
	failedAt atomic.Pointer[time.Time]
}

func (s *shared) usable() bool {
	failedAt := s.failedAt.Load()
	return s.client != nil && (failedAt == nil || time.Since(*failedAt) >= pauseAfterFailure)
}

// count adds one for a subject, and gives the count of all processes and the time left in its window.
func (s *shared) count(
	ctx context.Context, name string, length time.Duration, subject string,
) (count int, left time.Duration, err error) {
	// A client that hangs up is still counted, and is no fault of Redis.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.timeout)
	defer cancel()
	keys := []string{s.key(name, length, subject)}
	reply, err := s.client.Eval(ctx, countScript, keys, length.Milliseconds()).Int64Slice()
	s.noteOutcome(ctx, err)
	if err != nil {
		return 0, 0, err
	}
	// Redis keeps a key through its last millisecond.
	return int(reply[0]), min(time.Duration(reply[1]+1)*time.Millisecond, length), nil
}

// uncount undoes count. If Redis fails, the subject only has one fewer until its window ends.
func (s *shared) uncount(ctx context.Context, name string, length time.Duration, subject string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.timeout)
	defer cancel()
	s.noteOutcome(ctx, s.client.Eval(ctx, uncountScript, []string{s.key(name, length, subject)}).Err())
}

// key holds the window's length, so that a changed setting does not inherit a longer wait.
func (s *shared) key(name string, length time.Duration, subject string) string {
	hash := sha256.Sum256([]byte(string(s.epoch) + "\x00" + subject))
	return fmt.Sprintf("linkledger:{%s}:limit:%s:%d:%x", s.epoch, name, length.Milliseconds(), hash[:16])
}

// noteOutcome logs the start and the end of an outage, once each.
func (s *shared) noteOutcome(ctx context.Context, err error) {
	if err != nil {
		if s.failedAt.Swap(new(time.Now())) == nil {
			s.logger.WarnContext(ctx, "Redis failed, so limits are counted in this process alone", "error", err)
		}
	} else if s.failedAt.Swap(nil) != nil {
		s.logger.InfoContext(ctx, "limits are shared through Redis again")
	}
}
