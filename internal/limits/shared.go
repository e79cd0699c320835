package limits

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"

	"linkledger/domain"
	"linkledger/internal/redisconn"
)

// sharedTimeout is short because the local counts can answer instead.
const sharedTimeout = 100 * time.Millisecond

var errPaused = errors.New("this part of Redis failed a moment ago")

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
	client  redis.UniversalClient
	epoch   domain.Epoch
	logger  *slog.Logger
	timeout time.Duration
	// prefixes begin the keys of each shard.
	prefixes []string
	outages  *redisconn.Outages
}

func newShared(client redis.UniversalClient, epoch domain.Epoch, logger *slog.Logger) *shared {
	prefixes := redisconn.ShardPrefixes(client)
	return &shared{
		client:   client,
		epoch:    epoch,
		logger:   logger,
		timeout:  sharedTimeout,
		prefixes: prefixes,
		outages:  redisconn.NewOutages(len(prefixes)),
	}
}

func (s *shared) usable() bool { return s.client != nil }

// count adds one for a subject, and gives the count of all processes and the time left in its window.
func (s *shared) count(
	ctx context.Context, name string, length time.Duration, subject string,
) (count int, left time.Duration, err error) {
	reply, err := s.run(ctx, countScript, name, length, subject).Int64Slice()
	if err != nil {
		return 0, 0, err
	}
	// Redis keeps a key through its last millisecond.
	return int(reply[0]), min(time.Duration(reply[1]+1)*time.Millisecond, length), nil
}

// uncount undoes count. If Redis fails, the subject only has one fewer until its window ends.
func (s *shared) uncount(ctx context.Context, name string, length time.Duration, subject string) {
	s.run(ctx, uncountScript, name, length, subject)
}

// run runs a script on a subject's key, unless the key's shard has just failed.
func (s *shared) run(ctx context.Context, script, name string, length time.Duration, subject string) *redis.Cmd {
	key := s.key(name, length, subject)
	shard := redisconn.ShardOf(key, len(s.prefixes))
	if s.outages.Paused(shard) {
		return redis.NewCmdResult(nil, errPaused)
	}
	// A client that hangs up is still counted, and is no fault of Redis.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.timeout)
	defer cancel()
	reply := s.client.Eval(ctx, script, []string{s.prefixes[shard] + key}, length.Milliseconds())
	s.noteOutcome(ctx, shard, reply.Err())
	return reply
}

// key is what follows the shard's prefix. It holds the window's length, so that a changed setting does not inherit a
// longer wait.
func (s *shared) key(name string, length time.Duration, subject string) string {
	hash := sha256.Sum256([]byte(string(s.epoch) + "\x00" + subject))
	return fmt.Sprintf("{%s}:limit:%s:%d:%x", s.epoch, name, length.Milliseconds(), hash[:16])
}

// noteOutcome logs the start and the end of an outage, once each.
func (s *shared) noteOutcome(ctx context.Context, shard int, err error) {
	if err != nil {
		if s.outages.NoteFailure(shard) {
			s.logger.WarnContext(ctx, "Redis failed, so limits are counted in this process alone", "error", err)
		}
	} else if s.outages.NoteSuccess(shard) {
		s.logger.InfoContext(ctx, "limits are shared through Redis again")
	}
}
