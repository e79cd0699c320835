package kafka

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
)

const (
	// clickPartitions lets four workers share a topic that we create.
	clickPartitions = 4 * subscriptions
	clickRetention  = 7 * 24 * time.Hour
	maxReplicas     = 3
	unlimited       = "-1"
)

// createMissing creates whichever of the topics do not exist. It changes nothing about one that does.
func (t *Topics) createMissing(ctx context.Context) error {
	for _, topic := range []struct {
		name       string
		partitions int32
		policy     string
		retention  string
	}{
		{t.clicks, clickPartitions, "delete", fmt.Sprint(clickRetention.Milliseconds())},
		{t.poison, 1, "compact", unlimited},
		{t.label, 1, "delete", unlimited},
	} {
		_, err := t.describe(ctx, topic.name)
		if isMissing(err) {
			err = t.create(ctx, topic.name, topic.partitions, map[string]*string{
				"cleanup.policy": &topic.policy, "retention.ms": &topic.retention, "retention.bytes": new(unlimited),
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Topics) create(ctx context.Context, topic string, partitions int32, settings map[string]*string) error {
	cluster, err := t.admin.BrokerMetadata(ctx)
	if err != nil {
		return t.explain("create", topic, err)
	}
	replicas := int16(min(len(cluster.Brokers), maxReplicas))
	if replicas == maxReplicas {
		settings["min.insync.replicas"] = new("2")
	}
	_, err = t.admin.CreateTopic(ctx, partitions, replicas, settings, topic)
	if err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
		return fmt.Errorf("the Kafka topic %s does not exist, and could not be created: %w", topic, err)
	}
	// Brokers hear of a new topic a moment after it is made.
	for {
		if _, err := t.describe(ctx, topic); !isMissing(err) {
			return err
		}
		if !pause(ctx, metadataAge/4) {
			return t.explain("wait for", topic, ctx.Err())
		}
	}
}

// pause waits, and reports whether the context is still alive.
func pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}
