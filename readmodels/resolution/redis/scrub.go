package redis

import (
	"context"
	"regexp"

	"linkledger/domain"
)

// recordKey matches the key of a link's record in any shard, epoch, layout and generation, and gives its code.
var recordKey = regexp.MustCompile(`^linkledger:(?:\{\d+\}:)?\{[^}]*\}:links\d+:[^:]+:(.+)$`)

// Scrub deletes the records of some erased links that no projection keeps up to date: those of earlier epochs and of
// abandoned drafts. It is for once the live generation has applied the erasures. Any record can be read from the log
// again, so it does no harm to a rebuild.
func (m *Model) Scrub(ctx context.Context, erased map[domain.Code]domain.Erasure) error {
	if len(erased) == 0 {
		return nil
	}
	live, err := m.livePrefixes(ctx)
	if err != nil {
		return err
	}
	return m.deleteKeys(ctx, "linkledger:{*}:links*", func(key string) bool {
		parts := recordKey.FindStringSubmatch(key)
		if parts == nil {
			return false
		}
		code := domain.Code(parts[1])
		return erased[code].Exists() && key != live[m.shardOf(code).index]+parts[1]
	})
}
