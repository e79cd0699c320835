package clicks

import (
	"context"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
)

// A Stream carries one log's clicks between processes, and keeps them until they are stored.
// internal/testing/streamtest checks it.
type Stream interface {
	// Publisher takes Topic and PoisonTopic. It refuses with ErrFull a message for which it has no room.
	message.Publisher
	// Deliver gives the messages to consume until the context ends, through any outage. Any number of workers may
	// share the stream. A message that is not acknowledged is delivered again.
	Deliver(ctx context.Context, consume func(context.Context, <-chan *message.Message))

	// Lag is the age of the oldest message that is not yet stored, as last seen by Deliver.
	Lag() time.Duration
	// HoldsClicks is a Backlog. It gives a worker the usual time to store what was published before the call.
	HoldsClicks(ctx context.Context) bool
	// Backlog measures the stream. It needs no worker, so it also tells of a stream that has none.
	Backlog(ctx context.Context) (StreamBacklog, error)
	// WarnOfEviction logs a warning if the server's settings are known to let it delete what must be kept.
	WarnOfEviction(ctx context.Context)

	// Poisoned lists the poison queue, oldest first.
	Poisoned(ctx context.Context) ([]Poisoned, error)
	// Replay moves a message back to the stream. If it still cannot be read, it returns under a new ID.
	Replay(ctx context.Context, poisoned Poisoned) error
	// Discard deletes a message from the poison queue.
	Discard(ctx context.Context, poisoned Poisoned) error
}

// A StreamBacklog is what a Stream holds that no worker has stored.
type StreamBacklog struct {
	Messages, Poisoned int64
	// Expired counts the messages that the server has deleted unread, until a worker has gone past them.
	Expired int64
	// Lag is the age of the oldest message.
	Lag time.Duration
}

// A Poisoned message is one that a worker could not read.
type Poisoned struct {
	ID, Reason, Payload string
}
