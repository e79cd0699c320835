package dashboard

import (
	"context"
	"database/sql"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A hold has an entry for as long as it stands. That of an account has the account as its owner.

// holdID begins with a word and a dot, as the key of a cursor may.
func holdID(hold domain.ListedHold) string {
	return "hold." + string(hold.Code) + "/" + string(hold.Account) + "/" + string(hold.By)
}

func (t *Tables) applyToHolds(ctx context.Context, tx *sql.Tx, records []eventstore.Record) error {
	for _, record := range records {
		if !record.Type.ChangesHolds() {
			continue
		}
		event, err := eventstore.Decode(record)
		if err != nil {
			return err
		}
		var on domain.ListedHold
		if code, isLink := record.Stream.Link(); isLink {
			on.Code = code
		} else {
			on.Account, _ = record.Stream.Account()
		}
		on.At = event.Time
		switch e := event.Body.(type) {
		case domain.LinkHeld:
			err = t.putHold(ctx, tx, on, e.By)
		case domain.AccountHeld:
			err = t.putHold(ctx, tx, on, e.By)
		case domain.LinkReleased:
			err = t.deleteHolds(ctx, tx, on, e.PlacedBy)
		case domain.AccountReleased:
			err = t.deleteHolds(ctx, tx, on, e.PlacedBy)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Tables) putHold(ctx context.Context, tx *sql.Tx, hold domain.ListedHold, by domain.AccountID) error {
	hold.By = by
	e := entry{kind: holdKind, id: holdID(hold), createdAt: hold.At, owner: hold.Account.Owner()}
	return putEntry(ctx, tx, t.entries(), e, hold)
}

func (t *Tables) deleteHolds(ctx context.Context, tx *sql.Tx, hold domain.ListedHold, by []domain.AccountID) error {
	for _, hold.By = range by {
		remove := "DELETE FROM " + t.entries() + " WHERE kind = $1 AND id = $2"
		if _, err := tx.ExecContext(ctx, remove, string(holdKind), holdID(hold)); err != nil {
			return err
		}
	}
	return nil
}

// noHeldAccountCondition matches the rows of links that are no held account's own. It restates Link.OwnAccounts.
func (t *Tables) noHeldAccountCondition() string {
	held := fmt.Sprintf("SELECT owner FROM %s WHERE kind = '%s' AND owner <> ''", t.entries(), holdKind)
	return fmt.Sprintf(
		"links.owner NOT IN (%s) AND links.code NOT IN (SELECT link_code FROM %s WHERE party IN (%[1]s))",
		held, t.ties())
}

// Holds lists those that stand, oldest first. They have no notes.
func (q *Queries) Holds(ctx context.Context, cursorText string, limit int) (Page[domain.ListedHold], error) {
	cursorOf := func(hold domain.ListedHold) string { return cursorAt(hold.At, holdID(hold)) }
	return listEntries(ctx, q, holdKind, "", nil, cursorText, limit, cursorOf)
}
