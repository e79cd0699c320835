package kafka

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

const (
	dialTimeout = 2 * time.Second
	// metadataAge is how long the client trusts what it knows of topics and their leaders.
	metadataAge = 100 * time.Millisecond
	// retries is low because every caller tries again itself, and wants to know the cause meanwhile.
	retries = 2
)

// Topics is a connection to the three topics of an address: the clicks, their poison queue, and the label that says
// whose they are. The last two use only their first partition.
type Topics struct {
	address               Address
	clicks, poison, label string

	client *kgo.Client
	admin  *kadm.Client
}

// Open does not contact Kafka.
func Open(address Address) (*Topics, error) {
	t := &Topics{
		address: address,
		clicks:  address.Topic,
		poison:  address.Topic + ".poison",
		label:   address.Topic + ".label",
	}
	var err error
	t.client, err = t.newClient(
		kgo.RequiredAcks(kgo.AllISRAcks()),
		// A repeat counts once anyway. Without idempotence a write can be given up, and needs no right on the cluster.
		kgo.DisableIdempotentWrite(),
		kgo.ProducerLinger(0),
		kgo.RecordPartitioner(partitioner{spread: t.clicks}),
		kgo.RecordRetries(retries),
		kgo.RequestRetries(retries),
	)
	t.admin = kadm.NewClient(t.client)
	return t, err
}

func (t *Topics) newClient(options ...kgo.Opt) (*kgo.Client, error) {
	common := []kgo.Opt{
		kgo.SeedBrokers(t.address.Brokers...),
		kgo.ClientID("linkledger"),
		kgo.DialTimeout(dialTimeout),
		kgo.MetadataMinAge(metadataAge),
		kgo.DisableClientMetrics(),
	}
	return kgo.NewClient(slices.Concat(common, t.address.security, options)...)
}

// Close closes the connections.
func (t *Topics) Close() error {
	t.client.Close()
	return nil
}

// A partitioner spreads one topic's records over the partitions that are up. Other records go to the first partition.
type partitioner struct {
	spread string
}

func (p partitioner) ForTopic(topic string) kgo.TopicPartitioner {
	if topic == p.spread {
		return kgo.RoundRobinPartitioner().ForTopic(topic)
	}
	return kgo.ManualPartitioner().ForTopic(topic)
}

// write returns once every in-sync replica has the record. It sets the record's partition and offset.
func (t *Topics) write(ctx context.Context, record *kgo.Record) error {
	err := t.client.ProduceSync(ctx, record).FirstErr()
	if isMissing(err) {
		// The client would go on writing to the ID of a topic that has been deleted, even once it is made again.
		t.client.PurgeTopicsFromProducing(record.Topic)
	}
	return t.explain("write to", record.Topic, err)
}

func (t *Topics) describe(ctx context.Context, topic string) (kadm.TopicDetail, error) {
	details, err := t.admin.ListTopics(ctx, topic)
	if err == nil {
		err = details[topic].Err
	}
	return details[topic], t.explain("look up", topic, err)
}

func isMissing(err error) bool {
	return errors.Is(err, kerr.UnknownTopicOrPartition) || errors.Is(err, kerr.UnknownTopicID)
}

// explain says what could not be done to which topic, and what to check if that is not plain. It gives nil for nil.
func (t *Topics) explain(verb, topic string, err error) error {
	const credentials = "the user, the password and the option sasl"
	const wantsTLS = "that it uses TLS, as is expected with a password unless the address has tls=false"
	switch {
	case err == nil:
		return nil
	case errors.Is(err, kerr.SaslAuthenticationFailed), errors.Is(err, kerr.UnsupportedSaslMechanism):
		err = fmt.Errorf("the broker refused to sign us in; check %s: %w", credentials, err)
	case errors.Is(err, io.EOF) && t.address.hasUser:
		err = fmt.Errorf("the broker hung up; if it is running, check %s, and %s: %w", credentials, wantsTLS, err)
	case errors.Is(err, context.DeadlineExceeded) && t.address.hasUser:
		err = fmt.Errorf("no answer; if the broker is running, check %s: %w", wantsTLS, err)
	}
	return fmt.Errorf("%s the Kafka topic %s: %w", verb, topic, err)
}
