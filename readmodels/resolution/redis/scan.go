package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/internal/redisconn"
)

// scanSize is about how many keys a page of a scan looks at, where the caller does not choose.
const scanSize = 2000

var errScanDisturbed = errors.New("redis: a server was replaced or a slot was moved during the scan; try again")

// A scanCursor is a place in a scan of every primary. The zero value is both the start and the end.
type scanCursor struct {
	primary int
	next    uint64
	// placement is what Model.placement gave when the scan began.
	placement uint32
}

func (c scanCursor) text() string {
	if c == (scanCursor{}) {
		return ""
	}
	return fmt.Sprint(c.primary, c.next, c.placement)
}

func parseScanCursor(text string) (c scanCursor, err error) {
	if text != "" {
		_, err = fmt.Sscan(text, &c.primary, &c.next, &c.placement)
	}
	return c, err
}

// scanPage gives some of the keys that match a pattern. It fails if a shard has changed servers since the scan began,
// as the scan may then miss keys.
func (m *Model) scanPage(ctx context.Context, at scanCursor, pattern string, size int) ([]string, scanCursor, error) {
	var err error
	if at == (scanCursor{}) {
		if at.placement, err = m.placement(ctx); err != nil {
			return nil, scanCursor{}, err
		}
	}
	primaries, err := redisconn.Primaries(ctx, m.client)
	if err != nil {
		return nil, scanCursor{}, fmt.Errorf("redis: %w", err)
	}
	if at.primary >= len(primaries) {
		return nil, scanCursor{}, errScanDisturbed
	}
	keys, next, err := primaries[at.primary].Scan(ctx, at.next, pattern, int64(size)).Result()
	if err != nil {
		return nil, scanCursor{}, fmt.Errorf("redis: %w", err)
	}
	at.next = next
	if next != 0 {
		return keys, at, nil
	}
	placement, err := m.placement(ctx)
	if err != nil || placement != at.placement {
		return nil, scanCursor{}, cmp.Or(err, errScanDisturbed)
	}
	at.primary++
	if at.primary == len(primaries) {
		return keys, scanCursor{}, nil
	}
	return keys, at, nil
}

// placement gives a checksum of which server has each shard. It fails while a shard is moving.
func (all shards) placement(ctx context.Context) (uint32, error) {
	servers := make([]string, len(all))
	errs := all.each(func(i int, s shard) error {
		s.draft = "" // A draft that has gone live can no longer be read under its name.
		held, err := s.read(ctx)
		servers[i] = held.clock
		return err
	})
	return crc32.ChecksumIEEE([]byte(strings.Join(servers, " "))), cmp.Or(errs...)
}

// deleteKeys deletes the keys, on every primary, that match a pattern and are not wanted.
func (m *Model) deleteKeys(ctx context.Context, pattern string, unwanted func(key string) bool) error {
	for at := (scanCursor{}); ; {
		keys, next, err := m.scanPage(ctx, at, pattern, scanSize)
		if err != nil {
			return err
		}
		deletions := m.client.Pipeline()
		for _, key := range keys {
			if unwanted(key) {
				deletions.Unlink(ctx, key)
			}
		}
		if _, err := deletions.Exec(ctx); err != nil {
			return fmt.Errorf("redis: %w", err)
		}
		if next == (scanCursor{}) {
			return nil
		}
		at = next
	}
}

// recordPattern matches the model's records, in every shard and generation.
func (m *Model) recordPattern() string { return "linkledger:*" + m.name + ":*" }

// livePrefixes gives, for each shard, what begins the keys of its live generation's records, as model.lua names them.
func (all shards) livePrefixes(ctx context.Context) ([]string, error) {
	prefixes := make([]string, len(all))
	errs := all.each(func(i int, s shard) error {
		live, err := s.client.HGet(ctx, s.key, "live").Result()
		if err != nil && !errors.Is(err, goredis.Nil) {
			return fmt.Errorf("redis: %w", err)
		}
		prefixes[i] = s.key + ":" + cmp.Or(live, "first") + ":"
		return nil
	})
	return prefixes, cmp.Or(errs...)
}
