package commands

import (
	"context"
	"errors"

	"linkledger/eventstore"
)

// maxRecentRecords bounds how much of the log a command reads to make up for a finder that is behind.
const maxRecentRecords = 10_000

// ErrFinderBehind means that a command could not know its answer, and changed nothing.
var ErrFinderBehind = errors.New("the dashboard is too far behind the log")

// recordsAfter gives all that the log holds after the position that a finder had reached.
func (s *Service) recordsAfter(ctx context.Context, position eventstore.Position) ([]eventstore.Record, error) {
	records, err := s.store.ReadAll(ctx, position, maxRecentRecords)
	if err != nil {
		return nil, err
	}
	if len(records) == maxRecentRecords {
		return nil, ErrFinderBehind
	}
	return records, nil
}
