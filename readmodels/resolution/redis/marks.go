package redis

import (
	"context"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/domain"
	"linkledger/eventstore"
)

// ReadMarks gives a mark for each of the epochs whose model has followed a log. It changes nothing.
func ReadMarks(ctx context.Context, client *goredis.Client, epochs []domain.Epoch) ([]eventstore.Mark, error) {
	var marks []eventstore.Mark
	for _, epoch := range epochs {
		held, err := New(client, epoch, nil, nil).read(ctx)
		if err != nil {
			return nil, err
		}
		if held.bookmark != "" {
			at, _ := eventstore.ParseBookmark(held.bookmark) // A damaged one proves nothing.
			marks = append(marks, eventstore.Mark{Epoch: epoch, Bookmark: at})
		}
	}
	return marks, nil
}
