package webhooks

import (
	"context"
	"errors"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/pubsub/gochannel"
)

const deliveriesTopic = "webhooks"

// A courier carries one webhook's messages through Watermill, one at a time.
// The channel need not be durable, since the log and the cursor are.
type courier struct {
	channel  *gochannel.GoChannel
	outcomes chan error
}

// startCourier hands each message to post until stop is called. A message's own context cuts its attempt short.
func startCourier(ctx context.Context, post func(*message.Message) error) (*courier, error) {
	c := &courier{
		channel: gochannel.NewGoChannel(
			gochannel.Config{BlockPublishUntilSubscriberAck: true, PreserveContext: true}, watermill.NopLogger{},
		),
		outcomes: make(chan error, 1),
	}
	messages, err := c.channel.Subscribe(context.WithoutCancel(ctx), deliveriesTopic)
	if err != nil {
		return nil, err
	}
	go func() {
		for m := range messages {
			c.outcomes <- post(m)
			m.Ack() // Even after a failure: a nack would bring it back at once, with no back-off.
		}
	}()
	return c, nil
}

// deliver succeeds only if post did. Publish alone proves nothing: it also succeeds when no one is subscribed.
func (c *courier) deliver(m *message.Message) error {
	if err := c.channel.Publish(deliveriesTopic, m); err != nil {
		return err
	}
	select {
	case err := <-c.outcomes:
		return err
	default:
		return errors.New("the message was dropped before it was sent")
	}
}

func (c *courier) stop() { _ = c.channel.Close() }
