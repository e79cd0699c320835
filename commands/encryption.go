package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// RecordEncryptionKeys notes the keys that are new to a log, so that no process starts without them. It comes before
// anything but the log's first event is sealed with one.
func RecordEncryptionKeys(ctx context.Context, store eventstore.Store, keys []domain.EncryptionKeyID) error {
	if len(keys) == 0 {
		return nil
	}
	s := &Service{store: store, config: Config{Now: time.Now}}
	adopt := func(log domain.Encryption) ([]domain.Event, error) { return log.Adopt(keys), nil }
	_, err := changeStream(ctx, s, newOperation(domain.JobSetup.Actor()), eventstore.EncryptionStream, adopt)
	return err
}
