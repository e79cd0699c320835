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

// A kind says what an entry is. All kinds are usually far fewer than links, and share one table.
type kind string

const (
	accountKind kind = "account"
	appealKind  kind = "appeal"
	holdKind    kind = "hold"
	reportKind  kind = "report"
	sweepKind   kind = "sweep"
	teamKind    kind = "team"

	shortDomainsKind kind = "short-domains"
)

// unsettled is the status of a sweep's entry, or of an account's, while a worker has something to do.
const unsettled = "unsettled"

// An entry is the columns that an account, team, appeal, hold, report or sweep is found by.
// Those that do not apply are empty.
type entry struct {
	kind      kind
	id        string
	createdAt time.Time
	status    string
	code      domain.Code
	owner     domain.OwnerID
	domain    string
	blocks    []domain.BlockID
	name      string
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
	upsert := "INSERT INTO " + table + ` VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
		ON CONFLICT (kind, id) DO UPDATE
		SET status = excluded.status, domain = excluded.domain, state = excluded.state,
			owner = excluded.owner, name = excluded.name, search = excluded.search`
	_, err = tx.ExecContext(ctx, upsert, string(e.kind), e.id, e.createdAt.UnixMicro(), e.status,
		string(e.code), string(e.owner), e.domain, blocks.String(), string(text),
		foldCase(e.name), foldForSearch(e.name))
	return err
}

func (t *Tables) putAppeals(ctx context.Context, tx *sql.Tx, links []domain.Link) error {
	for _, link := range links {
		for _, appeal := range link.Appeals {
			e := entry{
				kind: appealKind, id: string(appeal.ID), createdAt: appeal.FiledAt, status: string(appeal.Status),
				code: link.Code, owner: link.Owner, domain: reversed(link.URL.Host()), blocks: appeal.BlockIDs,
			}
			if err := putEntry(ctx, tx, t.entries(), e, appeal); err != nil {
				return err
			}
		}
	}
	return nil
}

func accountEntry(a domain.Account) (entry, domain.Revision) {
	e := entry{id: string(a.ID), createdAt: a.CreatedAt, name: string(a.Name)}
	if a.Transfer.Running() {
		e.status = unsettled
	}
	return e, a.Revision
}

func teamEntry(team domain.Team) (entry, domain.Revision) {
	return entry{id: string(team.ID), createdAt: team.CreatedAt, name: string(team.Name)}, team.Revision
}

func reportEntry(r domain.Report) (entry, domain.Revision) {
	revision, _ := r.End()
	return entry{id: string(r.ID), createdAt: r.FiledAt, status: string(r.Status), code: r.Code}, revision
}

func sweepEntry(s domain.Sweep) (entry, domain.Revision) {
	e := entry{id: string(s.SweepID), createdAt: s.StartedAt}
	if !s.Settled {
		e.status = unsettled
	}
	revision, _ := s.End()
	return e, revision
}

func (t *Tables) applyToEntries(ctx context.Context, tx *sql.Tx, records []eventstore.Record) error {
	table := t.entries()
	if err := applyKind(ctx, tx, table, accountKind, records, eventstore.Stream.Account, accountEntry); err != nil {
		return err
	}
	if err := applyKind(ctx, tx, table, teamKind, records, eventstore.Stream.Team, teamEntry); err != nil {
		return err
	}
	if err := applyKind(ctx, tx, table, reportKind, records, eventstore.Stream.Report, reportEntry); err != nil {
		return err
	}
	if err := applyKind(ctx, tx, table, shortDomainsKind, records, shortDomainsKey, shortDomainsEntry); err != nil {
		return err
	}
	return applyKind(ctx, tx, table, sweepKind, records, eventstore.Stream.Sweep, sweepEntry)
}

// applyKind updates the entries of one kind. keyOf picks out its streams, and describe gives a state's columns.
func applyKind[K ~string, S eventstore.State[S]](
	ctx context.Context, tx *sql.Tx, table string, of kind, records []eventstore.Record,
	keyOf func(eventstore.Stream) (K, bool), describe func(S) (entry, domain.Revision),
) error {
	identify := func(state S) (K, domain.Revision) {
		e, revision := describe(state)
		return K(e.id), revision
	}
	selectByKey := "SELECT state FROM " + table + " WHERE kind = '" + string(of) + "' AND id"
	changes, err := changesIn(ctx, tx, readStates[S], selectByKey, records, keyOf, identify)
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
