package sqlite

import (
	"context"
	"database/sql"
	"slices"

	"github.com/google/uuid"

	"linkledger/clicks"
)

const (
	dayMillis = 86_400_000
	// maxBlock bounds what must be read to check one late click.
	maxBlock = 4000
)

// fileInbox moves the inbox into blocks.
func fileInbox(ctx context.Context, tx *sql.Tx, state *storeState) error {
	if state.waiting == 0 {
		return nil
	}
	insert, err := tx.PrepareContext(ctx, "INSERT INTO click_blocks VALUES (NULL, ?, ?, ?, ?, ?, ?)")
	if err != nil {
		return err
	}
	defer insert.Close()
	err = eachUnfiled(ctx, tx, *state, func(ofLink []clicks.Click) error {
		state.newest = max(state.newest, ofLink[len(ofLink)-1].Time.UnixMilli())
		return writeBlocks(ctx, insert, ofLink)
	})
	if err != nil {
		return err
	}
	state.waiting = 0
	state.waitingBytes = 0
	_, err = tx.ExecContext(ctx, "DELETE FROM click_inbox")
	return err
}

// withoutFiled takes a link's clicks in order of time, and drops those that a block has already. A repeated click has
// the same time as the original, so only clicks up to filedUntil need to be looked up. Nearly all are later.
func withoutFiled(ctx context.Context, tx *sql.Tx, ofLink []clicks.Click, filedUntil int64) ([]clicks.Click, error) {
	first, last := ofLink[0].Time.UnixMilli(), ofLink[len(ofLink)-1].Time.UnixMilli()
	if first > filedUntil {
		return ofLink, nil
	}
	unfiled := make(map[uuid.UUID]bool)
	for i := 0; i < len(ofLink) && ofLink[i].Time.UnixMilli() <= filedUntil; i++ {
		unfiled[ofLink[i].ID] = true
	}
	args := []any{string(ofLink[0].Code), first, last + dayMillis, last}
	err := eachClick(ctx, tx, "code = ? AND last >= ? AND last < ? AND first <= ?", args, func(c *clicks.Click) error {
		delete(unfiled, c.ID)
		return nil
	})
	isFiled := func(c clicks.Click) bool { return c.Time.UnixMilli() <= filedUntil && !unfiled[c.ID] }
	return slices.DeleteFunc(ofLink, isFiled), err
}

// writeBlocks stores a link's clicks, which are in order of time.
func writeBlocks(ctx context.Context, insert *sql.Stmt, ofLink []clicks.Click) error {
	for len(ofLink) > 0 {
		block, people := firstBlock(ofLink)
		first, last := &block[0], &block[len(block)-1]
		_, err := insert.ExecContext(ctx, string(first.Code), string(first.Owner),
			first.Time.UnixMilli(), last.Time.UnixMilli(), people, clicks.Encode(block))
		if err != nil {
			return err
		}
		ofLink = ofLink[len(block):]
	}
	return nil
}

// firstBlock gives the leading clicks that share a UTC day and an owner, and how many are people's.
func firstBlock(ofLink []clicks.Click) (block []clicks.Click, people int) {
	day := ofLink[0].Time.UnixMilli() / dayMillis
	for i := range ofLink {
		c := &ofLink[i]
		if c.Time.UnixMilli()/dayMillis != day || c.Owner != ofLink[0].Owner {
			return ofLink[:i], people
		}
		if c.IsPersonsClick() {
			people++
		}
	}
	return ofLink, people
}
