package redis

import (
	"context"
	"fmt"
	"regexp"

	"linkledger/domain"
)

// recordKey matches the key of a link's record in any epoch, layout and generation, and gives its code.
var recordKey = regexp.MustCompile(`^linkledger:\{[^}]*\}:links\d+:[^:]+:(.+)$`)

// Scrub deletes the records of some erased links that no projection keeps up to date: those of earlier epochs and of
// abandoned drafts. It is for once the live generation has applied the erasures. Any record can be read from the log
// again, so it does no harm to a rebuild.
func (m *Model) Scrub(ctx context.Context, erased map[domain.Code]domain.Erasure) error {
	if len(erased) == 0 {
		return nil
	}
	live, err := m.livePrefix(ctx)
	if err != nil {
		return fmt.Errorf("redis: %w", err)
	}
	keys := m.client.Scan(ctx, 0, "linkledger:{*}:links*", 2000).Iterator()
	for key := range keys.Vals(ctx) {
		parts := recordKey.FindStringSubmatch(key)
		if parts == nil || !erased[domain.Code(parts[1])].Exists() || key == live+parts[1] {
			continue
		}
		if err := m.client.Unlink(ctx, key).Err(); err != nil {
			return fmt.Errorf("redis: %w", err)
		}
	}
	return keys.Err()
}
