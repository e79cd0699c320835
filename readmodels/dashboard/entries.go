package dashboard

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A kind says what an entry is. The things that are few beside links share one table.
type kind string

const (
	accountKind kind = "account"
	appealKind  kind = "appeal"
	reportKind  kind = "report"
	sweepKind   kind = "sweep"
)

// unsettled is the status of a sweep's entry while a worker has something to do.
const unsettled = "unsettled"

// An entry is the columns that one such thing is found by. Those that do not apply are empty.
type entry struct {
	kind      kind
	id        string
	createdAt time.Time
	status    string
	code      domain.Code
	owner     domain.AccountID
	domain    string
	blocks    []domain.BlockID
}

func putEntry[S any](ctx context.Context, tx *sql.Tx, table string, e entry, state S) error {
	text, err := json.Marshal(state)
	if err != nil {
		return err
	}
	var blocks strings.Builder
	for _, id := range e.blocks {
		blocks.WriteString(" " + string(id) + " ")
	}
	_, err = tx.ExecContext(
		ctx,
		"INSERT INTO "+table+` VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (kind, id) DO UPDATE SET status = excluded.status, domain = excluded.domain, state = excluded.state`,
		string(
			e.kind,
		),
		e.id,
		e.createdAt.UnixMicro(),
		e.status,
		string(e.code),
		string(e.owner),
		e.domain,
		blocks.String(),
		string(text),
	)
	return err
}

func (t *Tables) putAppeals(ctx context.Context, tx *sql.Tx, link domain.Link) error {
	for _, appeal := range link.Appeals {
		e := entry{
			kind: appealKind, id: string(appeal.ID), createdAt: appeal.FiledAt, status: string(appeal.Status),
			code: link.Code, owner: link.Owner, domain: reversed(link.URL.Host()), blocks: appeal.BlockIDs,
		}
		if err := putEntry(ctx, tx, t.entries(), e, appeal); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tables) applyToEntries(ctx context.Context, tx *sql.Tx, records []eventstore.Record) error {
	accounts := func(a domain.Account) (entry, domain.Revision) {
		return entry{id: string(a.ID), createdAt: a.CreatedAt}, a.Revision
	}
	reports := func(r domain.Report) (entry, domain.Revision) {
		revision, _ := r.End()
		return entry{id: string(r.ID), createdAt: r.FiledAt, status: string(r.Status), code: r.Code}, revision
	}
	sweeps := func(s domain.Sweep) (entry, domain.Revision) {
		e := entry{id: string(s.SweepID), createdAt: s.StartedAt}
		if !s.Settled {
			e.status = unsettled
		}
		revision, _ := s.End()
		return e, revision
	}
	err := applyKind(ctx, tx, t.entries(), accountKind, records, eventstore.Stream.Account, accounts)
	if err == nil {
		err = applyKind(ctx, tx, t.entries(), reportKind, records, eventstore.Stream.Report, reports)
	}
	if err == nil {
		err = applyKind(ctx, tx, t.entries(), sweepKind, records, eventstore.Stream.Sweep, sweeps)
	}
	return err
}

func applyKind[K ~string, S eventstore.State[S]](
	ctx context.Context, tx *sql.Tx, table string, of kind, records []eventstore.Record,
	keyOf func(eventstore.Stream) (K, bool), describe func(S) (entry, domain.Revision),
) error {
	changes, err := changesIn(
		ctx,
		tx,
		"SELECT state FROM "+table+" WHERE kind = '"+string(of)+"' AND id",
		records,
		keyOf,
		func(state S) (K, domain.Revision) {
			e, revision := describe(state)
			return K(e.id), revision
		},
	)
	if err != nil {
		return err
	}
	for _, changed := range changes {
		state, err := changed.result()
		if err != nil {
			return err
		}
		e, _ := describe(state)
		e.kind = of
		if err := putEntry(ctx, tx, table, e, state); err != nil {
			return err
		}
	}
	return nil
}
