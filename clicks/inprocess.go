package clicks

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/pubsub/gochannel"
)

var errClosed = errors.New("the process has stopped storing clicks")

// InProcess is the transport of a process that stores its own clicks. It is a message.Publisher.
type InProcess struct {
	channel  *gochannel.GoChannel
	messages <-chan *message.Message
	closed   atomic.Bool
}

// NewInProcess makes the transport. A publisher waits until Deliver has had its message stored.
func NewInProcess(ctx context.Context) (*InProcess, error) {
	// Waiting for each acknowledgement is the back pressure: without it, every queued message is a goroutine.
	channel := gochannel.NewGoChannel(gochannel.Config{BlockPublishUntilSubscriberAck: true}, nil)
	// The subscription comes before any click, because a message that nobody is subscribed to is discarded.
	messages, err := channel.Subscribe(context.WithoutCancel(ctx), Topic)
	return &InProcess{channel: channel, messages: messages}, err
}

// Deliver gives the messages to consume until the context ends, and then closes the transport.
func (p *InProcess) Deliver(ctx context.Context, consume func(context.Context, <-chan *message.Message)) {
	context.AfterFunc(ctx, func() { _ = p.Close() }) // It never fails.
	consume(ctx, p.messages)
}

// Publish implements message.Publisher. It succeeds only if the messages were acknowledged.
func (p *InProcess) Publish(topic string, messages ...*message.Message) error {
	err := p.channel.Publish(topic, messages...)
	// Closing the channel ends the wait for an acknowledgement, and Watermill reports that as success.
	if p.closed.Load() {
		return errClosed
	}
	return err
}

// Close implements message.Publisher.
func (p *InProcess) Close() error {
	p.closed.Store(true)
	return p.channel.Close()
}
