package clicks

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
)

const (
	// PoisonReason is the metadata key that says why a message could not be read.
	PoisonReason = "reason"
	storeTimeout = 30 * time.Second
)

// ConsumerCounts counts deliveries. A click that is delivered twice is in Stored twice, and in the store once.
type ConsumerCounts struct {
	Stored, TooLate, PoisonMessages atomic.Uint64
	// Refused counts refused visits, which are in none of the others.
	Refused atomic.Uint64
}

// A Consumer moves published clicks into a store.
type Consumer struct {
	Counts ConsumerCounts

	Store  Store
	Poison message.Publisher
	Logger *slog.Logger
}

// Consume handles messages until their channel closes. It acknowledges one only when
// it is in the store or the poison queue, and waits out any outage of either.
func (c *Consumer) Consume(ctx context.Context, messages <-chan *message.Message) {
	var clicks []Click
	for msg := range messages {
		var err error
		clicks, err = Decode(clicks[:0], msg.Payload)
		if err != nil {
			err = c.poison(ctx, msg, err)
		} else {
			err = c.store(ctx, clicks)
		}
		if err == nil {
			msg.Ack()
		}
	}
}

// poison puts a message that cannot be read in the poison queue. It fails only when the context ends.
func (c *Consumer) poison(ctx context.Context, msg *message.Message, reason error) error {
	publish := func(ctx context.Context) error {
		poisoned := message.NewMessageWithContext(ctx, msg.UUID, msg.Payload)
		poisoned.Metadata.Set(PoisonReason, reason.Error())
		err := c.Poison.Publish(PoisonTopic, poisoned)
		if err == nil {
			c.Counts.PoisonMessages.Add(1)
			c.Logger.ErrorContext(ctx, "a click message went to the poison queue", "error", reason)
		}
		return err
	}
	return keepTrying(ctx, c.Logger, "setting a bad click message aside", publishTimeout, publish)
}

// store adds clicks to the store. It fails only when the context ends.
func (c *Consumer) store(ctx context.Context, clicks []Click) error {
	return keepTrying(ctx, c.Logger, "storing clicks", storeTimeout, func(ctx context.Context) error {
		late, err := c.Store.Add(ctx, clicks)
		switch {
		case err != nil:
		case len(clicks) > 0 && clicks[0].Refused != "": // A batch is all of one kind.
			c.Counts.Refused.Add(uint64(len(clicks) - late))
		default:
			c.Counts.Stored.Add(uint64(len(clicks) - late))
			c.Counts.TooLate.Add(uint64(late))
		}
		return err
	})
}
