package backup

import "context"

// A batch gathers items, and stores them when it is full or flushed.
type batch[T any] struct {
	limit int
	store func(context.Context, []T) error
	items []T
}

func (b *batch[T]) add(ctx context.Context, item T) error {
	b.items = append(b.items, item)
	if len(b.items) < b.limit {
		return nil
	}
	return b.flush(ctx)
}

func (b *batch[T]) flush(ctx context.Context) error {
	if len(b.items) == 0 {
		return nil
	}
	items := b.items
	b.items = nil
	return b.store(ctx, items)
}
