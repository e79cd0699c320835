package sqlite

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
)

// An inbox is the unfiled clicks, in memory and by link. They take a quarter of the room of as many clicks.Clicks, and
// give the garbage collector nothing to follow.
type inbox struct {
	byLink map[domain.Code]*[]waitingClick
	// traits are numbered in order of first use.
	traits  []traits
	numbers map[traits]int32
}

type waitingClick struct {
	id       uuid.UUID
	millis   int64
	revision domain.Revision
	visitor  clicks.VisitorID
	traits   int32
}

// traits are what many clicks have in common.
type traits struct {
	owner    domain.OwnerID
	audience clicks.Audience
	outcome  clicks.Outcome
}

func (in *inbox) add(c *clicks.Click) {
	shared := traits{owner: c.Owner, audience: c.Audience, outcome: c.Outcome}
	number, known := in.numbers[shared]
	if !known {
		number = int32(len(in.traits))
		in.numbers[shared] = number
		in.traits = append(in.traits, shared)
	}
	ofLink := in.byLink[c.Code]
	if ofLink == nil {
		ofLink = new([]waitingClick)
		in.byLink[c.Code] = ofLink
	}
	*ofLink = append(*ofLink, waitingClick{
		id: c.ID, millis: c.Time.UnixMilli(), revision: c.Revision, visitor: c.Visitor, traits: number,
	})
}

// distinct gives a link's clicks in order of time, without repeats.
func (in *inbox) distinct(code domain.Code) []waitingClick {
	ofLink := *in.byLink[code]
	slices.SortFunc(ofLink, func(a, b waitingClick) int {
		if a.millis != b.millis {
			return cmp.Compare(a.millis, b.millis)
		}
		return bytes.Compare(a.id[:], b.id[:])
	})
	return slices.CompactFunc(ofLink, func(a, b waitingClick) bool { return a.id == b.id })
}

func (in *inbox) appendWhole(whole []clicks.Click, code domain.Code, waiting []waitingClick) []clicks.Click {
	for _, c := range waiting {
		shared := &in.traits[c.traits]
		whole = append(whole, clicks.Click{
			ID:       c.id,
			Code:     code,
			Owner:    shared.owner,
			Revision: c.revision,
			Time:     time.UnixMilli(c.millis).UTC(),
			Visitor:  c.visitor,
			Audience: shared.audience,
			Outcome:  shared.outcome,
		})
	}
	return whole
}

func readInbox(ctx context.Context, tx *sql.Tx, pace *pacer) (*inbox, error) {
	in := &inbox{byLink: map[domain.Code]*[]waitingClick{}, numbers: map[traits]int32{}}
	var payload sql.RawBytes
	var batch []clicks.Click
	err := eachRow(ctx, tx, "SELECT payload FROM click_inbox ORDER BY id", nil, []any{&payload}, func() (err error) {
		batch, err = clicks.Decode(batch[:0], payload)
		for i := range batch {
			in.add(&batch[i])
		}
		pace.restIfDue()
		return err
	})
	return in, err
}

// eachUnfiled visits the inbox's clicks in order of code and time, and is where repeats are dropped.
// The slice holds up to maxBlock clicks of one link. It is never empty, and is reused.
func eachUnfiled(ctx context.Context, tx *sql.Tx, state storeState, visit func(ofLink []clicks.Click) error) error {
	pace := newPacer()
	in, err := readInbox(ctx, tx, pace)
	if err != nil {
		return err
	}
	var ofLink []clicks.Click
	// In the index's order, neighbours land on the same page.
	for _, code := range slices.Sorted(maps.Keys(in.byLink)) {
		for part := range slices.Chunk(in.distinct(code), maxBlock) {
			ofLink, err = withoutFiled(ctx, tx, in.appendWhole(ofLink[:0], code, part), state.newest)
			if err == nil && len(ofLink) > 0 {
				err = visit(ofLink)
			}
			if err != nil {
				return err
			}
			pace.restIfDue()
		}
	}
	return nil
}
