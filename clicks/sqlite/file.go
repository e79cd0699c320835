package sqlite

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
)

const (
	dayMillis = 86_400_000
	// maxBlock bounds what must be read to check one late click.
	maxBlock = 20_000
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

// eachUnfiled visits the inbox's clicks a link at a time, in order of code and time, and is where repeats are dropped.
// The slice is never empty, and is reused.
func eachUnfiled(ctx context.Context, tx *sql.Tx, state storeState, visit func(ofLink []clicks.Click) error) error {
	waiting := make([]clicks.Click, 0, state.waiting)
	var payload sql.RawBytes
	err := eachRow(ctx, tx, "SELECT payload FROM click_inbox ORDER BY id", nil, []any{&payload}, func() (err error) {
		waiting, err = clicks.Decode(waiting, payload)
		return err
	})
	if err != nil {
		return err
	}
	byLink := map[domain.Code][]int32{}
	for i := range waiting {
		byLink[waiting[i].Code] = append(byLink[waiting[i].Code], int32(i))
	}
	var ofLink []clicks.Click
	// In the index's order, neighbours land on the same page.
	for _, code := range slices.Sorted(maps.Keys(byLink)) {
		places := byLink[code]
		slices.SortFunc(places, func(a, b int32) int {
			return cmp.Or(waiting[a].Time.Compare(waiting[b].Time), bytes.Compare(waiting[a].ID[:], waiting[b].ID[:]))
		})
		ofLink = ofLink[:0]
		for _, i := range slices.CompactFunc(places, func(a, b int32) bool { return waiting[a].ID == waiting[b].ID }) {
			ofLink = append(ofLink, waiting[i])
		}
		ofLink, err = withoutFiled(ctx, tx, ofLink, state.newest)
		if err == nil && len(ofLink) > 0 {
			err = visit(ofLink)
		}
		if err != nil {
			return err
		}
	}
	return nil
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

// firstBlock gives the leading clicks that share a UTC day and an owner, up to maxBlock, and how many are people's.
func firstBlock(ofLink []clicks.Click) (block []clicks.Click, people int) {
	day := ofLink[0].Time.UnixMilli() / dayMillis
	for i := range ofLink {
		c := &ofLink[i]
		if i == maxBlock || c.Time.UnixMilli()/dayMillis != day || c.Owner != ofLink[0].Owner {
			return ofLink[:i], people
		}
		if c.IsPersonsClick() {
			people++
		}
	}
	return ofLink, people
}
