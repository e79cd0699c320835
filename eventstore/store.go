// Package eventstore is the contract of the log, and the stored form of events.
//
// The contract holds only what EventStoreDB can give, so that every back end
// behaves alike. storetest checks it.
package eventstore

import (
	"context"
	"errors"
	"math"

	"linkledger/domain"
)

// NoStream is the expected revision of a stream that must not exist yet.
const NoStream domain.Revision = -1

// EndOfStream is past the last revision of any stream.
const EndOfStream domain.Revision = math.MaxInt64

var (
	// ErrConflict means that the stream was not at the expected revision. Nothing was written.
	ErrConflict = errors.New("the stream is not at the expected revision")
	// ErrUnavailable means that the store gave no answer. An append may or may not have been written.
	ErrUnavailable = errors.New("the event store is unavailable")
)

// A Reader reads the log. A read sees every append that was acknowledged before
// it began. Failures wrap ErrUnavailable, and every call ends when its context does.
type Reader interface {
	// ReadStream gives a whole stream, oldest first. A missing stream has no records.
	ReadStream(ctx context.Context, stream Stream) ([]Record, error)
	// ReadRange gives a stream's records from a revision on, oldest first.
	// It gives fewer than limit, which must be positive, only at the end of the stream.
	ReadRange(ctx context.Context, stream Stream, from domain.Revision, limit int) ([]Record, error)
	// ReadLast gives the newest record of a stream, if it has one.
	ReadLast(ctx context.Context, stream Stream) (Record, bool, error)
	// ReadAll gives the records after a position, in commit order, skipping none.
	// It gives fewer than limit only at the end of the log.
	ReadAll(ctx context.Context, after Position, limit int) ([]Record, error)
	// ListLinks gives a page of the links that have a stream, in no particular order. The pages from the zero cursor
	// to the last hold every link that was issued before the first was read. It reads an index, if the store has one.
	ListLinks(ctx context.Context, after LinkCursor, limit int) (LinkPage, error)
	// Head gives the position of the newest record, or the zero Position.
	Head(ctx context.Context) (Position, error)
	// Newest is Head, with the event that is there.
	Newest(ctx context.Context) (Bookmark, error)
	// Holds reports whether the log has the bookmark's event, at its position. It is false only if
	// the store says so, which for an event that was once read means that the log was rewound.
	Holds(ctx context.Context, at Bookmark) (bool, error)
	// Changed gives a channel that is closed when the log may have grown. It is
	// a hint that can be lost or false, so followers also poll.
	Changed() <-chan struct{}
}

// A Store is a log that can be written. It is safe for concurrent use.
type Store interface {
	Reader
	// Append writes all of the records or none, after the expected revision, and gives
	// the position of the last. It returns only once they are durable. If records with
	// the same IDs are already in those places it succeeds and writes nothing, so an
	// append of unknown outcome can be repeated. Otherwise a stream at another revision
	// is ErrConflict. Records must pass CheckAppend.
	Append(ctx context.Context, stream Stream, expected domain.Revision, records ...Record) (Position, error)
	// AppendPair appends the first record of a stream, as Append would. If that is no repeat, it may also begin
	// another stream with the second record, in the same commit, and then says so and gives that one's position.
	// It is only a shortcut: otherwise the second is not written, and is left to the caller.
	AppendPair(ctx context.Context, first, second Record) (position Position, wroteBoth bool, err error)
	// AppendMany makes an append of each record, in order, at the revision that the record names. It is for filling
	// a log that nothing else writes to, and shares commits where the store can. After an error, some of the
	// records may have been written, and the call can be repeated.
	AppendMany(ctx context.Context, records []Record) error
	// UnfinishedRestore gives the backup that the store is being filled from, or "" if there is none.
	UnfinishedRestore(ctx context.Context) (BackupDigest, error)
	// MarkRestore durably sets what UnfinishedRestore gives. The mark is beside the log, and not an event
	// of it: a restored log must have the same events in the same order, or no old proof would hold.
	MarkRestore(ctx context.Context, backup BackupDigest) error
	// Promotions counts the times that a standby has become the primary. It stays 0 in a store that cannot lose
	// commits in that way.
	Promotions(ctx context.Context) (int64, error)
	Close() error
}

// A BackupDigest is the SHA-256 that names a backup, in hexadecimal. Other words may follow it.
type BackupDigest string
