package audit

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/eventstore"
)

const (
	// chunkLeaves is how many events share a row. A row for each hash would make the tree slower than the log.
	chunkLeaves   = 64
	positionBytes = 16
)

var errDamaged = errors.New("it is damaged; `projections rebuild audit` replaces it")

type database interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// A chunk is its leaves' positions in the log, and the hashes that tlog stores as each of them is added.
type chunk struct {
	positions, hashes []byte
}

// chunks reads and writes a tree's rows for one operation, whose context it holds because tlog.HashReader takes none.
type chunks struct {
	ctx        context.Context
	db         database
	generation string
	loaded     map[int64]*chunk
}

func newChunks(ctx context.Context, db database, generation string) chunks {
	return chunks{ctx: ctx, db: db, generation: generation, loaded: map[int64]*chunk{}}
}

func (c chunks) load(number int64) (*chunk, error) {
	if c.loaded[number] == nil {
		var row chunk
		const query = "SELECT positions, hashes FROM audit_chunks WHERE generation = $1 AND number = $2"
		err := c.db.QueryRowContext(c.ctx, query, c.generation, number).Scan(&row.positions, &row.hashes)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return nil, unavailable(err)
		}
		c.loaded[number] = &row
	}
	return c.loaded[number], nil
}

// ReadHashes implements tlog.HashReader.
func (c chunks) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		// A hash is stored with the last leaf of its subtree.
		level, n := tlog.SplitStoredHashIndex(index)
		number := ((n+1)<<level - 1) / chunkLeaves
		row, err := c.load(number)
		if err != nil {
			return nil, err
		}
		offset := (index - tlog.StoredHashIndex(0, number*chunkLeaves)) * tlog.HashSize
		if offset+tlog.HashSize > int64(len(row.hashes)) {
			return nil, unavailable(errDamaged)
		}
		hashes[i] = tlog.Hash(row.hashes[offset:])
	}
	return hashes, nil
}

// add stores the leaf at index, which must be the next one, with the hashes that it completes.
func (c chunks) add(index int64, position eventstore.Position, hashes []tlog.Hash) error {
	number, place := index/chunkLeaves, index%chunkLeaves
	if place == 0 {
		c.loaded[number] = &chunk{}
	}
	row, err := c.load(number)
	if err != nil {
		return err
	}
	if int64(len(row.positions)) != place*positionBytes {
		return unavailable(errDamaged)
	}
	row.positions = append(row.positions, encodePosition(position)...)
	for _, hash := range hashes {
		row.hashes = append(row.hashes, hash[:]...)
	}
	return nil
}

// save writes the rows of the leaves from first up to end.
func (c chunks) save(first, end int64) error {
	for number := first / chunkLeaves; first < end && number*chunkLeaves < end; number++ {
		row := c.loaded[number]
		_, err := c.db.ExecContext(c.ctx, `INSERT INTO audit_chunks VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (generation, number) DO UPDATE SET positions = excluded.positions, hashes = excluded.hashes`,
			c.generation, number, sortable(row.positions), row.positions, row.hashes)
		if err != nil {
			return err
		}
	}
	return nil
}

// numberAt gives the number of the last chunk that starts at or before a position, or 0 if none does.
func (c chunks) numberAt(position eventstore.Position) (int64, error) {
	var number int64
	const query = "SELECT number FROM audit_chunks WHERE generation = $1 AND start <= $2 ORDER BY start DESC LIMIT 1"
	err := c.db.QueryRowContext(c.ctx, query, c.generation, sortable(encodePosition(position))).Scan(&number)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, unavailable(err)
	}
	return number, nil
}

// positionBefore gives the position of the last event before a chunk.
func (c chunks) positionBefore(number int64) (eventstore.Position, error) {
	if number == 0 {
		return eventstore.Position{}, nil
	}
	row, err := c.load(number - 1)
	if err != nil {
		return eventstore.Position{}, err
	}
	if len(row.positions) != chunkLeaves*positionBytes {
		return eventstore.Position{}, unavailable(errDamaged)
	}
	return decodePosition(row.positions[len(row.positions)-positionBytes:]), nil
}

// indexOf gives the index of the leaf of the event at a position, or -1 if the tree has none.
func (c chunks) indexOf(position eventstore.Position) (int64, error) {
	number, err := c.numberAt(position)
	if err != nil {
		return 0, err
	}
	return c.indexIn(number, position)
}

// indexIn is indexOf, for the leaves of one row.
func (c chunks) indexIn(number int64, position eventstore.Position) (int64, error) {
	row, err := c.load(number)
	if err != nil {
		return 0, err
	}
	wanted := encodePosition(position)
	for i := range len(row.positions) / positionBytes {
		if bytes.HasPrefix(row.positions[i*positionBytes:], wanted) {
			return number*chunkLeaves + int64(i), nil
		}
	}
	return -1, nil
}

func encodePosition(p eventstore.Position) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, p.Commit), p.Prepare)
}

func decodePosition(encoded []byte) eventstore.Position {
	return eventstore.Position{Commit: binary.BigEndian.Uint64(encoded), Prepare: binary.BigEndian.Uint64(encoded[8:])}
}

// sortable writes the first of some encoded positions in digits alone, which sort alike in every collation.
func sortable(positions []byte) string {
	first := decodePosition(positions)
	return fmt.Sprintf("%020d%020d", first.Commit, first.Prepare)
}
