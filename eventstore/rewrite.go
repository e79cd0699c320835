package eventstore

import (
	"context"

	"linkledger/domain"
)

// A Rewrite changes the private parts of records that have just been read, in place.
type Rewrite func(ctx context.Context, records []Record) error

// RewriteReads gives a store that passes every record that is read through rewrite.
func RewriteReads(store Store, rewrite Rewrite) Store { return rewritingStore{store, rewrite} }

type rewritingStore struct {
	Store
	rewrite Rewrite
}

func (s rewritingStore) ReadStream(ctx context.Context, stream Stream) ([]Record, error) {
	records, err := s.Store.ReadStream(ctx, stream)
	return s.rewritten(ctx, records, err)
}

func (s rewritingStore) ReadRange(
	ctx context.Context, stream Stream, from domain.Revision, limit int,
) ([]Record, error) {
	records, err := s.Store.ReadRange(ctx, stream, from, limit)
	return s.rewritten(ctx, records, err)
}

func (s rewritingStore) ReadAll(ctx context.Context, after Position, limit int) ([]Record, error) {
	records, err := s.Store.ReadAll(ctx, after, limit)
	return s.rewritten(ctx, records, err)
}

func (s rewritingStore) ReadLast(ctx context.Context, stream Stream) (Record, bool, error) {
	record, found, err := s.Store.ReadLast(ctx, stream)
	if err != nil || !found {
		return Record{}, false, err
	}
	records := []Record{record}
	if err := s.rewrite(ctx, records); err != nil {
		return Record{}, false, err
	}
	return records[0], true, nil
}

func (s rewritingStore) rewritten(ctx context.Context, records []Record, err error) ([]Record, error) {
	if err == nil && len(records) > 0 {
		err = s.rewrite(ctx, records)
	}
	if err != nil {
		return nil, err
	}
	return records, nil
}
