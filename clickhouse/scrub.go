package clickhouse

import (
	"context"

	driver "github.com/ClickHouse/clickhouse-go/v2"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Scrub deletes the rows that some erasures have replaced, once the projection has applied those. The views hide such
// rows, but the table keeps them until it happens to merge. It also deletes the links from the generations of earlier
// epochs.
func (l *Links) Scrub(ctx context.Context, erased map[domain.Code]domain.Erasure) error {
	var codes []string
	var revisions []int64
	for code, erasure := range erased {
		codes = append(codes, string(code))
		revisions = append(revisions, int64(erasure.Revision))
	}
	if codes == nil {
		return nil
	}
	return l.inGeneration(ctx, func(live string, _ eventstore.Progress) error {
		earlier, err := l.db.texts(ctx, "SELECT DISTINCT generation FROM link_generations WHERE generation != ?", live)
		if err != nil {
			return err
		}
		const remove = `ALTER TABLE link_revisions DELETE
			WHERE code IN (?) AND (known_revision < arrayElement(?, indexOf(?, code)) OR has(?, generation))`
		awaited := driver.Context(ctx, driver.WithSettings(driver.Settings{"mutations_sync": 1}))
		return l.db.conn.Exec(awaited, remove, codes, revisions, codes, append(earlier, ""))
	})
}
