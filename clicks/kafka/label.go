package kafka

import (
	"context"
	"errors"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"

	"linkledger/domain"
)

// labelPrefix begins the key of a label's record. The log's identity follows it.
const labelPrefix = "log:"

// Label gives the newest label of the log that labelled the topics first, or nil if none has. It changes nothing.
func (t *Topics) Label(ctx context.Context) ([]byte, error) {
	newest, err := t.newestLabel(ctx)
	if isMissing(err) {
		return nil, nil
	}
	return newest.Value, err
}

// SetLabel records the log that the topics serve, and creates any that are missing. It fails if another log was first.
func (t *Topics) SetLabel(ctx context.Context, log domain.LogID, label []byte) error {
	if err := t.createMissing(ctx); err != nil {
		return err
	}
	key := labelPrefix + string(log)
	if err := t.write(ctx, &kgo.Record{Topic: t.label, Key: []byte(key), Value: label}); err != nil {
		return err
	}
	newest, err := t.newestLabel(ctx)
	if err == nil && string(newest.Key) != key {
		return errors.New("it now serves another log")
	}
	return err
}

// newestLabel lets the partition's order decide between two logs that wrote at once, as Kafka has no conditional write.
func (t *Topics) newestLabel(ctx context.Context) (newest kgo.Record, err error) {
	err = t.readAll(ctx, t.label, func(record *kgo.Record) {
		key := string(record.Key)
		if strings.HasPrefix(key, labelPrefix) && (newest.Key == nil || key == string(newest.Key)) {
			newest = *record
		}
	})
	return newest, err
}
