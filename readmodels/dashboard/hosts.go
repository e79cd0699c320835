package dashboard

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
)

// A link's row has the host of its URL. The table of other hosts has those that its targets and its fallback lead to
// now, reversed in the same way. A plain link has no row there.
//
// The columns are named unlike those of the links, so that a subquery can name a link's column without its table.
const otherHostsSchema = `CREATE TABLE %s (
	link_code %s NOT NULL, other_domain %[2]s NOT NULL, PRIMARY KEY (link_code, other_domain))`

func (t *Tables) otherHosts() string { return "dashboard_hosts" + t.suffix }

// An otherHost is a row of that table.
type otherHost struct {
	code   domain.Code
	domain string
}

// otherDestinations gives a link's destinations, but for its URL.
func otherDestinations(link domain.Link) []domain.Destination {
	if link.IsPlain() {
		return nil
	}
	return slices.DeleteFunc(link.Destinations(), func(d domain.Destination) bool { return d == link.URL })
}

// hostChanges are what a batch of events does to the table.
type hostChanges struct {
	// cleared are the links whose rows are removed, before the added ones are put in.
	cleared []domain.Code
	added   []otherHost
}

func (c *hostChanges) add(before, after domain.Link) {
	had, has := otherDestinations(before), otherDestinations(after)
	if slices.Equal(had, has) {
		return
	}
	if len(had) > 0 {
		c.cleared = append(c.cleared, after.Code)
	}
	for _, destination := range has {
		c.added = append(c.added, otherHost{code: after.Code, domain: reversed(destination.Host())})
	}
}

func (t *Tables) putOtherHosts(ctx context.Context, tx *sql.Tx, changes hostChanges) error {
	if err := deleteRowsOf(ctx, tx, t.otherHosts(), changes.cleared); err != nil {
		return err
	}
	for part := range slices.Chunk(changes.added, rowsPerStatement) {
		var args arguments
		rows := make([]string, len(part))
		for i, row := range part {
			rows[i] = fmt.Sprintf("(%s, %s)", args.add(string(row.code)), args.add(row.domain))
		}
		insert := "INSERT INTO " + t.otherHosts() + " VALUES " + strings.Join(rows, ", ") + " ON CONFLICT DO NOTHING"
		if _, err := tx.ExecContext(ctx, insert, args...); err != nil {
			return err
		}
	}
	return nil
}

// deleteRowsOf removes some links from a table that has the column link_code.
func deleteRowsOf(ctx context.Context, tx *sql.Tx, table string, codes []domain.Code) error {
	for part := range slices.Chunk(codes, rowsPerStatement) {
		var args arguments
		remove := "DELETE FROM " + table + " WHERE link_code IN (" + addAll(&args, part) + ")"
		if _, err := tx.ExecContext(ctx, remove, args...); err != nil {
			return err
		}
	}
	return nil
}

// leadsToCondition matches the links that have any destination on a domain.
func (t *Tables) leadsToCondition(args *arguments, column string, name domain.Domain) string {
	if column == indexedDomain {
		return fmt.Sprintf("code IN (SELECT code FROM %s WHERE %s UNION ALL SELECT link_code FROM %s WHERE %s)",
			t.links(), domainCondition(args, column, name), t.otherHosts(), domainCondition(args, "other_domain", name))
	}
	return fmt.Sprintf("(%s OR (branches = 1 AND %s))",
		domainCondition(args, column, name), t.otherHostCondition(args, name))
}

// otherHostCondition matches the rows whose column code names a link with a target or a fallback on a domain.
func (t *Tables) otherHostCondition(args *arguments, name domain.Domain) string {
	// With the OFFSET, PostgreSQL asks about each link that it meets, and does not first gather every match.
	return fmt.Sprintf("EXISTS (SELECT 1 FROM %s WHERE link_code = code AND %s LIMIT 1 OFFSET 0)",
		t.otherHosts(), domainCondition(args, "other_domain", name))
}

// leadsToLookup finds the links that have any destination on a domain.
func (t *Tables) leadsToLookup(name domain.Domain) Lookup {
	var args arguments
	byURL := fmt.Sprintf("SELECT %s AS link FROM %s WHERE %s ORDER BY domain",
		t.dialect.RowKey(), t.links(), domainCondition(&args, indexedDomain, name))
	byOthers := fmt.Sprintf("SELECT link_code FROM %s WHERE %s ORDER BY other_domain",
		t.otherHosts(), domainCondition(&args, "other_domain", name))
	return t.unionLookup(byURL, byOthers, args)
}
