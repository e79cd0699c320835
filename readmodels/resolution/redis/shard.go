package redis

import (
	"context"
	_ "embed" // for the script
	"errors"
	"fmt"
	"strconv"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/sealing"
	"linkledger/internal/redisconn"
	"linkledger/readmodels/resolution"
)

//go:embed model.lua
var source string

// A shard is some of the links' records, with a bookmark and a watermark of its own. All its keys are on one server.
type shard struct {
	client goredis.UniversalClient
	script *goredis.Script
	log    eventstore.StreamReader
	// sealer is nil unless links' private values are sealed.
	sealer *sealing.Sealer
	// failsOver means that the keys may pass to a server with another clock.
	failsOver bool
	// index is the shard's place among count.
	index, count int
	// key names the hash of bookmarks, and begins the name of every record.
	key   string
	draft string
}

func (s shard) holds(code domain.Code) bool {
	return redisconn.ShardOf(string(code), s.count) == s.index
}

// run runs one of model.lua's operations. The script gives nil if the shard is not where the caller expects it.
func (s shard) run(ctx context.Context, operation string, args ...string) ([]string, error) {
	keys := []string{s.key}
	if s.count > 1 {
		keys = append(keys, s.key+":never-set")
	}
	values := append(make([]any, 0, 2+len(args)), operation, s.draft)
	for _, arg := range args {
		values = append(values, arg)
	}
	reply, err := s.script.Run(ctx, s.client, keys, values...).StringSlice()
	if errors.Is(err, goredis.Nil) {
		return nil, eventstore.ErrBookmarkMoved
	}
	if err != nil {
		return nil, fmt.Errorf("redis: %w", err)
	}
	return reply, nil
}

// A snapshot is what a shard held at one instant, as model.lua's read gives it.
type snapshot struct {
	now, bookmark, position, halted string
	// clock names the server that now was read on. It is empty for one that never fails over.
	clock string
	// watermark is empty unless it is on the same clock.
	watermark string
	// records has a value for each code that was asked for, which is empty if Redis has none.
	records []string
}

func (s shard) read(ctx context.Context, codes ...string) (snapshot, error) {
	reply, err := s.run(ctx, "read", append([]string{strconv.FormatBool(s.failsOver)}, codes...)...)
	if err != nil {
		return snapshot{}, err
	}
	held := snapshot{
		now: reply[0], bookmark: reply[1], position: reply[2], halted: reply[4], clock: reply[5], records: reply[7:],
	}
	watermark, watermarkClock := reply[3], reply[6]
	clockUnknown := s.failsOver && held.clock == ""
	if watermarkClock == held.clock && !clockUnknown {
		held.watermark = watermark
	}
	return held, nil
}

func (s shard) progress(ctx context.Context) (eventstore.Progress, error) {
	held, err := s.read(ctx)
	if err != nil {
		return eventstore.Progress{}, err
	}
	bookmark, err := eventstore.ParseBookmark(held.bookmark)
	return eventstore.Progress{Bookmark: bookmark, Halted: held.halted}, err
}

func (s shard) lookup(ctx context.Context, code domain.Code) (resolution.Copy, error) {
	began := time.Now()
	held, err := s.read(ctx, string(code))
	if err != nil {
		return resolution.Copy{}, err
	}
	if held.halted != "" { // A halted model may hold events that the log has lost.
		return resolution.Copy{}, nil
	}
	mark, _ := eventstore.ParseBookmark(held.bookmark) // A damaged one proves nothing.
	found, err := s.record(held, 0, code)
	if err != nil {
		return resolution.Copy{Mark: mark}, nil //nolint:nilerr // The log is read instead.
	}
	shared := resolution.Copy{Link: &found.link, Through: parsePosition(found.through), Mark: mark}
	// Work out the record's age on Redis's clock, and count it back from began. Redis read its clock after began, so
	// this can only make the record seem older. A time that is missing, or is in Redis's future, proves nothing.
	now, asOf := parseMicros(held.now), parseMicros(found.asOf)
	if asOf > 0 && asOf <= now {
		shared.AsOf = began.Add(-time.Duration(now-asOf) * time.Microsecond)
	}
	return shared, nil
}

func (s shard) offer(ctx context.Context, offered resolution.Copy) error {
	state, err := s.stateText(*offered.Link)
	if err != nil {
		return err
	}
	asOf := "0"
	if !s.failsOver {
		if asOf, _, err = s.onRedisClock(ctx, offered.AsOf); err != nil {
			return err
		}
	}
	_, err = s.run(ctx, "offer", string(offered.Link.Code), revisionText(*offered.Link), positionText(offered.Through),
		asOf, state, lifetime())
	return err
}

func (s shard) markCurrent(ctx context.Context, at eventstore.Bookmark, asOf time.Time) error {
	watermark, clock, err := s.onRedisClock(ctx, asOf)
	if err == nil {
		_, err = s.run(ctx, "markCurrent", at.Text(), watermark, clock)
	}
	return err
}

// onRedisClock translates a past time of this process to the clock of the shard's server, and names that clock.
// The elapsed time is taken after Redis has read its own, so a pause anywhere only makes the result earlier.
func (s shard) onRedisClock(ctx context.Context, local time.Time) (micros, clock string, err error) {
	held, err := s.read(ctx)
	if err != nil {
		return "", "", err
	}
	translated := time.UnixMicro(parseMicros(held.now)).Add(-time.Since(local))
	return strconv.FormatInt(translated.UnixMicro(), 10), held.clock, nil
}
