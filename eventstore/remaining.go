package eventstore

import "context"

// ApplyRemaining gives a model that is at from the records that it still lacks, if there are any, and gives the
// bookmark that it has then.
func ApplyRemaining(
	ctx context.Context, from Bookmark,
	read func(context.Context) ([]Record, error), apply func(context.Context, Bookmark, []Record) error,
) (Bookmark, error) {
	records, err := read(ctx)
	if err != nil || len(records) == 0 {
		return from, err
	}
	return records[len(records)-1].Bookmark(), apply(ctx, from, records)
}
