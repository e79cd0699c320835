package resolution

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// followerWait is how long a 404 waits for the follower to reach the head, before it reads the stream instead.
const followerWait = 50 * time.Millisecond

// confirmAbsent reports whether a code is sure not to have been issued, without reading its stream.
//
// The cache may believe that a code is absent while another process has just issued it. So this reads the log's head,
// lets the follower reach it, and asks the cache again: any create before the call would have shown by then.
func (r *Resolver) confirmAbsent(ctx context.Context, code domain.Code) (bool, error) {
	seenBefore, absent := r.cache.absentThrough(code)
	if !absent {
		return false, nil
	}
	head, err := r.heads.read(ctx)
	if err != nil {
		return false, err
	}
	if err := r.awaitFollower(ctx, head); err != nil {
		return false, err
	}
	seen, absent := r.cache.absentThrough(code)
	// If the follower had seen more than the log now holds, the log was rewound, and the follower proves nothing.
	rewound := head.Before(seenBefore)
	return absent && !seen.Before(head) && !rewound, nil
}

// awaitFollower waits up to followerWait for the follower to reach a position. Running out of time is not an error.
// On a busy log the follower is nearly always a few events short.
func (r *Resolver) awaitFollower(ctx context.Context, position eventstore.Position) error {
	var timeout <-chan time.Time
	for moved := r.cache.nextMoveBefore(position); moved != nil; moved = r.cache.nextMoveBefore(position) {
		if timeout == nil {
			timeout = time.After(followerWait)
		}
		select {
		case <-moved:
		case <-timeout:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
