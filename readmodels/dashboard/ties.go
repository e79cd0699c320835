package dashboard

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/internal/sqldb"
)

// A link's row has its present owner. The table of ties says who else it has had to do with. A link that has only ever
// belonged to the account that made it has no row there. No row is ever removed.
//
// The columns are named unlike those of the links, so that a join needs no prefixes.
const tiesSchema = `CREATE TABLE %s (
	party %s NOT NULL, tie TEXT NOT NULL, link_issued_at BIGINT NOT NULL, link_code %[2]s NOT NULL,
	PRIMARY KEY (party, tie, link_issued_at, link_code))`

func (t *Tables) ties() string { return "dashboard_ties" + t.suffix }

// A tieKind says what a party has to do with a link.
type tieKind string

const (
	// tieOwned is for every owner, past and present, of a link that was transferred.
	tieOwned tieKind = "owned"
	// tieMade is for its creator.
	tieMade tieKind = "made"
	// tieChanged is for each account that changed it for a team.
	tieChanged tieKind = "changed"
	// tieRetargeted is for each of those that changed its destination.
	tieRetargeted tieKind = "retargeted"
)

// A tie is a row of that table.
type tie struct {
	party domain.OwnerID
	kind  tieKind
	code  domain.Code
}

func tiesOf(link domain.Link) []tie {
	var ties []tie
	add := func(party domain.OwnerID, kind tieKind) { ties = append(ties, tie{party, kind, link.Code}) }
	wasTransferred := len(link.FormerOwners) > 0
	if wasTransferred {
		add(link.Owner, tieOwned)
	}
	if wasTransferred || link.Author != "" {
		add(link.Creator(), tieMade)
	}
	for _, owner := range link.FormerOwners {
		add(owner, tieOwned)
	}
	for _, editor := range link.Editors {
		add(editor.Owner(), tieChanged)
	}
	for _, editor := range link.Retargeters {
		add(editor.Owner(), tieRetargeted)
	}
	return ties
}

func newTies(before, after domain.Link) []tie {
	known := tiesOf(before)
	return slices.DeleteFunc(tiesOf(after), func(t tie) bool { return slices.Contains(known, t) })
}

// putTies comes after the links' rows, from which it takes the times.
func (t *Tables) putTies(ctx context.Context, tx *sql.Tx, ties []tie) error {
	for part := range slices.Chunk(ties, rowsPerStatement) {
		var args arguments
		rows := make([]string, len(part))
		for i, row := range part {
			rows[i] = fmt.Sprintf("(%s, '%s', (SELECT issued_at FROM %s WHERE code = %s), %s)",
				args.add(string(row.party)), row.kind, t.links(),
				args.add(string(row.code)), args.add(string(row.code)))
		}
		insert := "INSERT INTO " + t.ties() + " VALUES " + strings.Join(rows, ", ") + " ON CONFLICT DO NOTHING"
		if _, err := tx.ExecContext(ctx, insert, args...); err != nil {
			return err
		}
	}
	return nil
}

// tiedCondition matches the links that a party owns, or has a tie of one of the kinds to.
func (t *Tables) tiedCondition(args *arguments, party domain.OwnerID, kinds ...tieKind) string {
	return fmt.Sprintf("code IN (SELECT code FROM %s WHERE owner = %s UNION ALL SELECT link_code FROM %s WHERE %s)",
		t.links(), args.add(string(party)), t.ties(),
		"party = "+args.add(string(party))+" AND tie IN ("+addAll(args, kinds)+")")
}

// tiedLinks is the FROM and the start of the WHERE for the links to which the party $1 has a kind of tie.
// SQLite never reorders a CROSS JOIN, so it starts from the ties.
func (t *Tables) tiedLinks(kind tieKind) string {
	return fmt.Sprintf("%s CROSS JOIN %s WHERE party = $1 AND tie = '%s' AND code = link_code",
		t.ties(), t.links(), kind)
}

// Usage counts the links that an account made, wherever they have gone since, and how many of them are aliases.
// Purged ones do not count.
func (q *Queries) Usage(ctx context.Context, account domain.AccountID) (links, aliases int, err error) {
	if _, err := q.Await(ctx); err != nil {
		return 0, 0, err
	}
	t := q.tables
	// These are the links that it owns, plus those that it made for another, less those that another made.
	query := fmt.Sprintf(`SELECT coalesce(sum(links), 0), coalesce(sum(aliases), 0) FROM (
		SELECT count(*) AS links, sum(custom) AS aliases FROM %s WHERE owner = $1 AND standing <> 'purged'
		UNION ALL SELECT count(*), sum(custom) FROM %s AND standing <> 'purged' AND owner <> $1
		UNION ALL SELECT -count(*), -sum(custom) FROM %s AND standing <> 'purged' AND owner = $1 AND NOT EXISTS (
			SELECT 1 FROM %s AS made
			WHERE made.party = $1 AND made.tie = '%s' AND made.link_issued_at = issued_at AND made.link_code = code)
	) AS parts`, t.links(), t.tiedLinks(tieMade), t.tiedLinks(tieOwned), t.ties(), tieMade)
	err = t.db.QueryRowContext(ctx, query, string(account)).Scan(&links, &aliases)
	return links, aliases, unavailable(err)
}

// MovedLinks are the links that an owner has had, and that have had another owner too.
type MovedLinks struct {
	// Gained are the owner's now, and Lost are not.
	Gained, Lost []domain.Code
	// Stale means that recent transfers may be missing.
	Stale bool
}

// MovedLinks gives those of an owner.
func (q *Queries) MovedLinks(ctx context.Context, owner domain.OwnerID) (MovedLinks, error) {
	current, err := q.Await(ctx)
	if err != nil {
		return MovedLinks{}, err
	}
	rows, err := q.tables.db.QueryContext(ctx, "SELECT code, owner FROM "+q.tables.tiedLinks(tieOwned), string(owner))
	if err != nil {
		return MovedLinks{}, unavailable(err)
	}
	links, err := sqldb.Collect(rows, scanHolding)
	moved := MovedLinks{Stale: !current}
	for _, link := range links {
		if link.owner == owner {
			moved.Gained = append(moved.Gained, link.code)
		} else {
			moved.Lost = append(moved.Lost, link.code)
		}
	}
	return moved, unavailable(err)
}

// A holding is a link and its present owner.
type holding struct {
	code  domain.Code
	owner domain.OwnerID
}

func scanHolding(rows *sql.Rows, link *holding) error { return rows.Scan(&link.code, &link.owner) }

// CodesOf gives an owner's links, purged ones aside. It fails if the tables are behind the log.
func (q *Queries) CodesOf(ctx context.Context, owner domain.OwnerID) ([]domain.Code, error) {
	if err := q.requireCurrent(ctx); err != nil {
		return nil, err
	}
	query := "SELECT code FROM " + q.tables.links() + " WHERE owner = $1 AND standing <> 'purged'"
	return readColumn[domain.Code](ctx, q.tables.db, query, string(owner))
}
