package redis

import (
	"context"
	"slices"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/domain"
	"linkledger/eventstore"
)

// ReadMarks gives the marks of each of the epochs whose model has followed a log. It changes nothing.
// It passes over a shard that does not answer, unless none does: every new connection to the others waits for this.
func ReadMarks(ctx context.Context, client goredis.UniversalClient, epochs []domain.Epoch) ([]eventstore.Mark, error) {
	var marks []eventstore.Mark
	for _, epoch := range epochs {
		bookmarks, err := New(client, epoch, nil, nil).bookmarks(ctx)
		if err != nil {
			return nil, err
		}
		for _, text := range bookmarks {
			at, _ := eventstore.ParseBookmark(text) // A damaged one proves nothing.
			marks = append(marks, eventstore.Mark{Epoch: epoch, Bookmark: at})
		}
	}
	return marks, nil
}

// bookmarks gives the different bookmarks of the shards that answer and have one.
func (all shards) bookmarks(ctx context.Context) ([]string, error) {
	ctx, cancel := all.leavingTime(ctx)
	defer cancel()
	texts := make([]string, len(all))
	errs := all.each(func(i int, s shard) error {
		held, err := s.read(ctx)
		texts[i] = held.bookmark
		return err
	})
	if !slices.Contains(errs, nil) {
		return nil, errs[0]
	}
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return text == "" }), nil
}
