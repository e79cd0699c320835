package redis

import (
	"context"
	"errors"
	"strings"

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
	at, err := parseScanCursor(cursor)
	if err != nil {
		return nil, "", err
	}
	live, err := m.livePrefixes(ctx)
	if err != nil {
		return nil, "", err
	}
	keys, at, err := m.scanPage(ctx, at, m.recordPattern(), limit)
	if err != nil {
		return nil, "", err
	}
	for i, s := range m.shards {
		var codes []string
		for _, key := range keys {
			if code, isLive := strings.CutPrefix(key, live[i]); isLive {
				codes = append(codes, code)
			}
		}
		records, err := s.inspect(ctx, codes)
		if err != nil {
			return nil, "", err
		}
		found = append(found, records...)
	}
	return found, at.text(), nil
}

func (s shard) inspect(ctx context.Context, codes []string) (found []StoredRecord, err error) {
	if len(codes) == 0 {
		return nil, nil
	}
	held, err := s.read(ctx, codes...)
	if err != nil {
		return nil, err
	}
	for i, value := range held.records {
		if value == "" { // evicted since the scan
			continue
		}
		stored := StoredRecord{Code: domain.Code(codes[i])}
		r, err := s.record(held, i, stored.Code)
		if errors.Is(err, sealing.ErrKeyMissing) {
			return nil, err
		}
		if err == nil {
			stored.Link = &r.link
			stored.Through = parsePosition(r.through)
		}
		found = append(found, stored)
	}
	return found, nil
}
