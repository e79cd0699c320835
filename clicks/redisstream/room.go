package redisstream

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/redis/go-redis/v9"

	"linkledger/clicks"
	"linkledger/internal/redisconn"
)

const (
	// measureInterval is how often a publisher asks Redis how large the stream is.
	measureInterval = time.Second
	// Refused visits are taken only while less than one part in refusedParts of the stream is in use.
	refusedParts = 16
)

// takeRoom counts a message against the room left in the stream, or refuses it if there is none.
func (s *Stream) takeRoom(msg *message.Message) error {
	ctx := msg.Context()
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.measured) >= measureInterval {
		redisLimit, _, err := s.memory(ctx)
		if err != nil {
			return err
		}
		limit := s.maxBytes
		if redisLimit > 0 {
			limit = min(limit, redisLimit/2)
		}
		size, err := s.client.MemoryUsage(ctx, s.key(clicks.Topic), 0).Result()
		if err != nil && !errors.Is(err, redis.Nil) {
			return err
		}
		if s.room > 0 && size >= limit {
			s.logger.WarnContext(ctx,
				"the click stream is full, so new clicks are dropped until a worker stores some", "bytes", size)
		}
		s.measured = time.Now()
		s.room = limit - size
		s.keptForClicks = limit - limit/refusedParts
	}
	if s.room <= 0 || clicks.IsRefusedVisits(msg) && s.room <= s.keptForClicks {
		return clicks.ErrFull
	}
	s.room -= int64(len(msg.Payload))
	return nil
}

// memory reads Redis's limit and eviction policy from INFO, since hosted servers often forbid CONFIG.
// If INFO is forbidden too it gives neither.
func (s *Stream) memory(ctx context.Context) (limit int64, policy string, err error) {
	primary, err := redisconn.PrimaryOf(ctx, s.client, s.key(clicks.Topic))
	if err != nil {
		return 0, "", err
	}
	info, err := s.info(ctx, primary, "Memory")
	limit, _ = strconv.ParseInt(info["maxmemory"], 10, 64)
	return limit, info["maxmemory_policy"], err
}

// info gives a section of INFO. If that is forbidden it gives nothing, and does not ask again, since Redis records
// each refusal.
func (s *Stream) info(ctx context.Context, server *redis.Client, section string) (fields map[string]string, err error) {
	if s.infoForbidden.Load() {
		return fields, nil
	}
	sections, err := server.InfoMap(ctx, section).Result()
	if redis.HasErrorPrefix(err, "NOPERM") || redis.HasErrorPrefix(err, "unknown command") {
		s.infoForbidden.Store(true)
		return fields, nil
	}
	return sections[section], err
}

// WarnOfEviction logs a warning if Redis is known to evict keys with no expiry, as the stream is.
func (s *Stream) WarnOfEviction(ctx context.Context) {
	_, policy, err := s.memory(ctx)
	if err != nil {
		s.logger.WarnContext(ctx, "the click stream's Redis cannot be used yet", "error", err)
	} else if strings.HasPrefix(policy, "allkeys") {
		s.logger.WarnContext(ctx, "Redis's eviction policy could remove the click stream, with every click in it; "+
			"use volatile-lru or noeviction", "maxmemory-policy", policy)
	}
}
