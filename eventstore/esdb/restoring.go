package esdb

import (
	"context"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/google/uuid"

	"linkledger/eventstore"
)

// restoreStream has none of the log's prefixes, so its events are not part of the log.
// The data of its last event is the digest of the backup that is being restored, or is empty.
const restoreStream = "linkledger-restore"

// UnfinishedRestore implements eventstore.Store.
func (s *Store) UnfinishedRestore(ctx context.Context) (eventstore.BackupDigest, error) {
	last, _, err := s.ReadLast(ctx, restoreStream)
	return eventstore.BackupDigest(last.Data), err
}

// MarkRestore implements eventstore.Store.
func (s *Store) MarkRestore(ctx context.Context, backup eventstore.BackupDigest) error {
	event := client.EventData{
		EventID: uuid.New(), EventType: "RestoreMarked", ContentType: client.ContentTypeBinary, Data: []byte(backup),
	}
	_, err := ask(ctx, s, func(ctx context.Context, c *client.Client) (*client.WriteResult, error) {
		return c.AppendToStream(ctx, restoreStream, client.AppendToStreamOptions{ExpectedRevision: client.Any{}}, event)
	})
	return err
}
