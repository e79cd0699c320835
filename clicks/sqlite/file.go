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

// file moves the inbox into blocks.
func file(ctx context.Context, tx *sql.Tx, held *state) error {
	if held.waiting == 0 {
		return nil
	}
	insert, err := tx.PrepareContext(ctx, "INSERT INTO click_blocks VALUES (NULL, ?, ?, ?, ?, ?, ?)")
	if err != nil {
		return err
	}
	defer insert.Close()
	err = eachUnfiled(ctx, tx, *held, func(ofLink []clicks.Click) error {
		held.newest = max(held.newest, ofLink[len(ofLink)-1].Time.UnixMilli())
		return writeBlocks(ctx, insert, ofLink)
	})
	if err != nil {
		return err
	}
	held.waiting = 0
	_, err = tx.ExecContext(ctx, "DELETE FROM click_inbox")
	return err
}

// eachUnfiled visits the inbox's clicks a link at a time, in order of code and time, and is where repeats are dropped.
// The slice is never empty, and is reused.
func eachUnfiled(ctx context.Context, tx *sql.Tx, held state, visit func(ofLink []clicks.Click) error) error {
	waiting := make([]clicks.Click, 0, held.waiting)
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
		ofLink, err = withoutFiled(ctx, tx, ofLink, held.newest)
		if err == nil && len(ofLink) > 0 {
			err = visit(ofLink)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withoutFiled drops those of a link's clicks, in order of time, that a block has already. A repeat has
// the time of the first, so one that is later than every filed click, as nearly all are, needs no look.
func withoutFiled(ctx context.Context, tx *sql.Tx, ofLink []clicks.Click, filedUntil int64) ([]clicks.Click, error) {
	first, last := ofLink[0].Time.UnixMilli(), ofLink[len(ofLink)-1].Time.UnixMilli()
	if first > filedUntil {
		return ofLink, nil
	}
	fresh := make(map[uuid.UUID]bool)
	for i := 0; i < len(ofLink) && ofLink[i].Time.UnixMilli() <= filedUntil; i++ {
		fresh[ofLink[i].ID] = true
	}
	err := eachClick(
		ctx,
		tx,
		"code = ? AND last >= ? AND last < ? AND first <= ?",
		[]any{string(ofLink[0].Code), first, last + dayMillis, last},
		func(c *clicks.Click) error {
			delete(fresh, c.ID)
			return nil
		},
	)
	return slices.DeleteFunc(
		ofLink, func(c clicks.Click) bool { return c.Time.UnixMilli() <= filedUntil && !fresh[c.ID] },
	), err
}

func writeBlocks(ctx context.Context, insert *sql.Stmt, ofLink []clicks.Click) error {
	for len(ofLink) > 0 {
		first, size, people := &ofLink[0], 0, 0
		for day := first.Time.UnixMilli() / dayMillis; size < min(len(ofLink), maxBlock); size++ {
			if c := &ofLink[size]; c.Time.UnixMilli()/dayMillis != day || c.Owner != first.Owner {
				break
			} else if !c.Bot {
				people++
			}
		}
		_, err := insert.ExecContext(
			ctx,
			string(first.Code),
			string(first.Owner),
			first.Time.UnixMilli(),
			ofLink[size-1].Time.UnixMilli(),
			people,
			clicks.Encode(ofLink[:size]),
		)
		if err != nil {
			return err
		}
		ofLink = ofLink[size:]
	}
	return nil
}
