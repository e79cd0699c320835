package kafka

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"

	"linkledger/clicks"
)

// drainPoll is how often HoldsClicks looks again at messages that a worker may be storing.
const drainPoll = 50 * time.Millisecond

// A measurement is the backlog, without the poison queue.
type measurement struct {
	clicks.StreamBacklog

	// ends has the end offset of each partition in which something waits.
	ends map[int32]int64
}

// Lag implements clicks.Stream.
func (s *Stream) Lag() time.Duration { return time.Duration(s.lag.Load()) }

// Backlog implements clicks.Stream.
func (s *Stream) Backlog(ctx context.Context) (clicks.StreamBacklog, error) {
	measured, err := s.measure(ctx)
	if err == nil {
		measured.Poisoned, err = s.countPoisoned(ctx)
	}
	return measured.StreamBacklog, err
}

// HoldsClicks implements clicks.Stream.
func (s *Stream) HoldsClicks(ctx context.Context) bool {
	measured, err := s.measure(ctx)
	if err != nil {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, clicks.UsualLag-measured.Lag)
	defer cancel()
	for waiting := measured.ends; len(waiting) > 0; {
		if !pause(ctx, drainPoll) {
			return true
		}
		committed, err := s.committed(ctx)
		if err != nil {
			return true
		}
		maps.DeleteFunc(waiting, func(partition int32, end int64) bool { return committed[partition] >= end })
	}
	return false
}

func (s *Stream) measure(ctx context.Context) (measured measurement, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err = s.use(ctx, func() error {
		// The spans are read first. In the other order, a message that was stored and then deleted in between would
		// seem to have expired.
		spans, err := s.topics.spans(ctx, s.topics.clicks)
		if err != nil {
			return err
		}
		committed, err := s.committed(ctx)
		if err != nil {
			return err
		}
		measured.ends = map[int32]int64{}
		for partition, span := range spans {
			measured.Expired += max(span.start-committed[partition], 0)
			first := max(span.start, committed[partition])
			if first >= span.end {
				continue
			}
			age, err := s.ageAt(ctx, partition, first)
			if err != nil {
				return err
			}
			measured.Lag = max(measured.Lag, age)
			measured.Messages += span.end - first
			measured.ends[partition] = span.end
		}
		return nil
	})
	return measured, err
}

// committed gives the offset up to which each partition is stored. A partition of which nothing is stored is left out.
func (s *Stream) committed(ctx context.Context) (map[int32]int64, error) {
	offsets, err := s.topics.admin.FetchOffsets(ctx, s.group)
	if err := cmp.Or(err, offsets.Error()); err != nil && !errors.Is(err, kerr.GroupIDNotFound) {
		return nil, s.topics.explain("get the offsets of the group "+s.group+" in", s.topics.clicks, err)
	}
	committed := map[int32]int64{}
	for partition, offset := range offsets[s.topics.clicks] {
		committed[partition] = max(offset.At, 0)
	}
	return committed, nil
}

// ageAt gives the age of the message at an offset.
func (s *Stream) ageAt(ctx context.Context, partition int32, offset int64) (time.Duration, error) {
	topic, err := s.topics.describe(ctx, s.topics.clicks)
	if err != nil {
		return 0, err
	}
	records, _, err := s.topics.fetch(ctx, topic, partition, offset, 1)
	if err != nil || len(records) == 0 {
		return 0, err
	}
	return time.Since(records[0].Timestamp), nil
}
