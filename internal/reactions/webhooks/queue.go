package webhooks

import (
	"context"
	"errors"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/pubsub/gochannel"
)

const deliveriesTopic = "webhooks"

// A queue carries one webhook's messages through Watermill, one at a time.
// The channel need not be durable, since the log and the cursor are.
type queue struct {
	channel  *gochannel.GoChannel
	outcomes chan error
}

// startQueue hands each message to post until stop is called. A message's own context cuts its attempt short.
func startQueue(ctx context.Context, post func(*message.Message) error) (*queue, error) {
	config := gochannel.Config{BlockPublishUntilSubscriberAck: true, PreserveContext: true}
	q := &queue{channel: gochannel.NewGoChannel(config, watermill.NopLogger{}), outcomes: make(chan error, 1)}
	messages, err := q.channel.Subscribe(context.WithoutCancel(ctx), deliveriesTopic)
	if err != nil {
		return nil, err
	}
	go func() {
		for m := range messages {
			q.outcomes <- post(m)
			m.Ack() // Even after a failure: a nack would bring it back at once, with no back-off.
		}
	}()
	return q, nil
}

// deliver succeeds only if post did. Publish alone proves nothing: it also succeeds when no one is subscribed.
func (q *queue) deliver(m *message.Message) error {
	if err := q.channel.Publish(deliveriesTopic, m); err != nil {
		return err
	}
	select {
	case err := <-q.outcomes:
		return err
	default:
		return errors.New("the message was dropped before it was sent")
	}
}

func (q *queue) stop() { _ = q.channel.Close() }
