// Package redis is the resolution model that all processes share: each link's whole state, in Redis.
//
// Redis may evict anything, start empty or go back to an old snapshot. None of that can make
// an answer wrong, because every record says how current it is; model.lua keeps that true.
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
	"linkledger/readmodels/resolution"
)

//go:embed model.lua
var source string

// layout is raised when records change. Each layout has keys of its own, which are filled from the log.
const layout = 1

// A Model is one log's records in Redis: the live generation, or a draft of the next.
type Model struct {
	client *goredis.Client
	script *goredis.Script
	log    eventstore.StreamReader
	// sealer is nil unless links' private values are sealed.
	sealer *sealing.Sealer
	// key names the hash of bookmarks, and begins the name of every record.
	key   string
	draft string
}

// New makes the live model of a log. It does not need Redis to be up.
func New(client *goredis.Client, epoch domain.Epoch, log eventstore.StreamReader, sealer *sealing.Sealer) *Model {
	return &Model{
		client: client,
		script: goredis.NewScript(source),
		log:    log,
		sealer: sealer,
		key:    fmt.Sprintf("linkledger:{%s}:links%d", epoch, layout),
	}
}

// run runs one of model.lua's operations. The script gives nil if the model is not where the caller expects it.
func (m *Model) run(ctx context.Context, operation string, args ...string) ([]string, error) {
	values := append(make([]any, 0, 2+len(args)), operation, m.draft)
	for _, arg := range args {
		values = append(values, arg)
	}
	reply, err := m.script.Run(ctx, m.client, []string{m.key}, values...).StringSlice()
	if errors.Is(err, goredis.Nil) {
		return nil, eventstore.ErrBookmarkMoved
	}
	if err != nil {
		return nil, fmt.Errorf("redis: %w", err)
	}
	return reply, nil
}

// A snapshot is what Redis held at one instant, as model.lua's read gives it.
type snapshot struct {
	now, bookmark, position, watermark, halted string
	// records has a value for each code that was asked for, which is empty if Redis has none.
	records []string
}

func (m *Model) read(ctx context.Context, codes ...string) (snapshot, error) {
	reply, err := m.run(ctx, "read", codes...)
	if err != nil {
		return snapshot{}, err
	}
	return snapshot{reply[0], reply[1], reply[2], reply[3], reply[4], reply[5:]}, nil
}

// Lookup implements resolution.Shared.
func (m *Model) Lookup(ctx context.Context, code domain.Code) (resolution.Copy, error) {
	began := time.Now()
	held, err := m.read(ctx, string(code))
	if err != nil {
		return resolution.Copy{}, err
	}
	found, err := m.record(held, 0, code)
	if err != nil || held.halted != "" { // A halted model may hold events that the log has lost.
		return resolution.Copy{}, nil //nolint:nilerr // The log is read instead.
	}
	shared := resolution.Copy{Link: &found.link, Through: parsePosition(found.through)}
	// Work out the record's age on Redis's clock, and count it back from began. Redis read its clock after began, so
	// this can only make the record seem older. A time that is missing, or is in Redis's future, proves nothing.
	now, asOf := parseMicros(held.now), parseMicros(found.asOf)
	if asOf > 0 && asOf <= now {
		shared.AsOf = began.Add(-time.Duration(now-asOf) * time.Microsecond)
	}
	return shared, nil
}

// Offer implements resolution.Shared.
func (m *Model) Offer(ctx context.Context, offered resolution.Copy) error {
	state, err := m.stateText(*offered.Link)
	if err != nil {
		return err
	}
	asOf, err := m.onRedisClock(ctx, offered.AsOf)
	if err != nil {
		return err
	}
	_, err = m.run(ctx, "offer", string(offered.Link.Code), revisionText(*offered.Link), positionText(offered.Through),
		asOf, state, lifetime())
	return err
}

// onRedisClock translates a past time of this process to the one clock that all processes share.
// The elapsed time is taken after Redis has read its own, so a pause anywhere only makes the result earlier.
func (m *Model) onRedisClock(ctx context.Context, local time.Time) (string, error) {
	now, err := m.client.Time(ctx).Result()
	if err != nil {
		return "", fmt.Errorf("redis: %w", err)
	}
	return strconv.FormatInt(now.Add(-time.Since(local)).UnixMicro(), 10), nil
}
