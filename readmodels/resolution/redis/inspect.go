package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/sealing"
)

// A StoredRecord is a link's record as it was found, for checking against the log.
type StoredRecord struct {
	Code domain.Code
	// Link is nil if the record cannot be read.
	Link *domain.Link
	// Through is the position through which the record claims to be complete.
	Through eventstore.Position
}

// Inspect gives about limit live records, and the cursor of the next page. The first cursor and the last are empty.
// As with SCAN, a page may be empty and a record may come twice.
func (m *Model) Inspect(ctx context.Context, cursor string, limit int) (found []StoredRecord, next string, err error) {
	codes, next, err := m.scan(ctx, cursor, limit)
	if err != nil {
		return nil, "", fmt.Errorf("redis: %w", err)
	}
	held, err := m.read(ctx, codes...)
	if err != nil {
		return nil, "", err
	}
	for i, value := range held.records {
		if value == "" { // evicted since the scan
			continue
		}
		stored := StoredRecord{Code: domain.Code(codes[i])}
		r, err := m.record(held, i, stored.Code)
		if errors.Is(err, sealing.ErrKeyMissing) {
			return nil, "", err
		}
		if err == nil {
			stored.Link = &r.link
			stored.Through = parsePosition(r.through)
		}
		found = append(found, stored)
	}
	return found, next, nil
}

func (m *Model) scan(ctx context.Context, cursor string, limit int) (codes []string, next string, err error) {
	from, err := strconv.ParseUint(cmp.Or(cursor, "0"), 10, 64)
	if err != nil {
		return nil, "", err
	}
	prefix, err := m.livePrefix(ctx)
	if err != nil {
		return nil, "", err
	}
	keys, to, err := m.client.Scan(ctx, from, prefix+"*", int64(limit)).Result()
	for _, key := range keys {
		codes = append(codes, strings.TrimPrefix(key, prefix))
	}
	if to != 0 {
		next = strconv.FormatUint(to, 10)
	}
	return codes, next, err
}

// livePrefix begins the keys of the live generation's records, as model.lua names them.
func (m *Model) livePrefix(ctx context.Context) (string, error) {
	live, err := m.client.HGet(ctx, m.key, "live").Result()
	if err != nil && !errors.Is(err, goredis.Nil) {
		return "", err
	}
	return m.key + ":" + cmp.Or(live, "first") + ":", nil
}
