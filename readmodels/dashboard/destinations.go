package dashboard

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A link's row has its present URL. The table of former destinations has a row for each other one that it has had, and
// for each target and fallback from the moment when it is set. It has the same two columns to find them by: the
// reversed host, and a hash of the URL. Most links have none, so the table costs a rebuild little. No URL is kept, so a
// purged link leaves only its hosts behind, and an erasure takes those too.
//
// The columns are named unlike those of the links, so that a subquery can name a link's column without its table.
const formerSchema = `CREATE TABLE %s (
	link_code %s NOT NULL, former_domain %[2]s NOT NULL, former_address BIGINT NOT NULL,
	PRIMARY KEY (link_code, former_domain, former_address))`

func (t *Tables) former() string { return "dashboard_former" + t.suffix }

// A formerDestination is a row of that table.
type formerDestination struct {
	code    domain.Code
	domain  string
	address int64
}

// addressOf hashes a destination, alike for every way of writing it.
func (t *Tables) addressOf(destination domain.Destination) int64 {
	return t.hashOf(destination.Canonical())
}

// An evolvedLink is a link after some records, with what the tables need to know of the steps on the way.
type evolvedLink struct {
	link domain.Link
	// issuedAt is the time of its first event in Unix microseconds, or 0 if that is not among the records.
	issuedAt int64
	former   []formerDestination
	feed     []feedRow
	labels   labelChanges
}

func (t *Tables) evolveLink(changed change[domain.Link]) (evolvedLink, error) {
	evolved := evolvedLink{link: changed.state}
	for _, record := range changed.records {
		event, err := eventstore.Decode(record)
		if err != nil {
			return evolvedLink{}, err
		}
		if event.Revision == 0 {
			evolved.issuedAt = event.Time.UnixMicro()
		}
		before := evolved.link
		evolved.link = evolved.link.Evolve(event.Fact())
		evolved.labels.add(before, evolved.link)
		evolved.feed = append(evolved.feed, feedRowsOf(before, evolved.link, record.Position)...)
		if _, isErasure := event.Body.(domain.LinkErased); isErasure {
			// The link starts again from what it is now.
			evolved.former = nil
			before = domain.Link{}
		}
		for _, destination := range newlyFormer(before, evolved.link) {
			evolved.former = append(evolved.former, formerDestination{
				code: evolved.link.Code, domain: reversed(destination.Host()), address: t.addressOf(destination),
			})
		}
	}
	return evolved, nil
}

// newlyFormer gives the destinations that one step of a link adds to the table.
func newlyFormer(before, after domain.Link) []domain.Destination {
	known := otherDestinations(before)
	added := slices.DeleteFunc(otherDestinations(after), func(d domain.Destination) bool {
		return slices.Contains(known, d)
	})
	if before.URL != "" && before.URL != after.URL {
		added = append(added, before.URL)
	}
	return added
}

func (t *Tables) putFormer(ctx context.Context, tx *sql.Tx, erased []domain.Code, rows []formerDestination) error {
	if err := deleteRowsOf(ctx, tx, t.former(), erased); err != nil {
		return err
	}
	const rowsAtOnce = 50
	for part := range slices.Chunk(rows, rowsAtOnce) {
		var args arguments
		tuples := make([]string, len(part))
		for i, row := range part {
			tuples[i] = fmt.Sprintf("(%s, %s, %s)",
				args.add(string(row.code)), args.add(row.domain), args.add(row.address))
		}
		insert := "INSERT INTO " + t.former() + " VALUES " + strings.Join(tuples, ", ") + " ON CONFLICT DO NOTHING"
		if _, err := tx.ExecContext(ctx, insert, args...); err != nil {
			return err
		}
	}
	return nil
}

// A DestinationFilter picks one URL, however it is written, or else a domain with its subdomains.
type DestinationFilter struct {
	URL    domain.Destination
	Domain domain.Domain
}

func (f DestinationFilter) isZero() bool { return f == DestinationFilter{} }

func (t *Tables) destinationCondition(args *arguments, f DestinationFilter, domainColumn, addressColumn string) string {
	if f.URL == "" {
		return domainCondition(args, domainColumn, f.Domain)
	}
	return fmt.Sprintf("%s = %s AND %s = %s",
		domainColumn, args.add(reversed(f.URL.Host())), addressColumn, args.add(t.addressOf(f.URL)))
}

// everLedToCondition matches a link by its present destination or a former one.
func (t *Tables) everLedToCondition(args *arguments, filter DestinationFilter) string {
	// With the OFFSET, PostgreSQL asks about each link that it meets, and does not first gather every match.
	return fmt.Sprintf("(%s OR EXISTS (SELECT 1 FROM %s WHERE link_code = code AND %s LIMIT 1 OFFSET 0))",
		t.destinationCondition(args, filter, unindexedDomain, "address"),
		t.former(), t.destinationCondition(args, filter, "former_domain", "former_address"))
}

// entriesPerRow is about how many entries of an index are read, in order, for the cost of one link's row.
const entriesPerRow = 32

// everLedToLookup finds the links that have a destination, and those that had it.
func (t *Tables) everLedToLookup(filter DestinationFilter) Lookup {
	var args arguments
	present := fmt.Sprintf("SELECT %s AS link FROM %s WHERE %s ORDER BY domain",
		t.dialect.RowKey(), t.links(), t.destinationCondition(&args, filter, indexedDomain, "address"))
	former := fmt.Sprintf("SELECT link_code FROM %s WHERE %s ORDER BY former_domain",
		t.former(), t.destinationCondition(&args, filter, "former_domain", "former_address"))
	return t.unionLookup(present, former, args)
}

// unionLookup joins a query of the links table, which gives link, with one of another table, which gives link_code.
//
// One link can have thousands of rows in the other table. They are neighbours in an index, so they are counted as the
// little that they cost, and the link's row is read once.
func (t *Tables) unionLookup(ofLinks, ofOther string, args arguments) Lookup {
	query := fmt.Sprintf(`SELECT link FROM (%s) AS present UNION
		SELECT (SELECT %s FROM %s WHERE code = link_code) FROM (SELECT DISTINCT link_code FROM (%s) AS other) AS once`,
		ofLinks, t.dialect.RowKey(), t.links(), ofOther)
	costQuery := func(budget int) string {
		return fmt.Sprintf(`SELECT (SELECT count(*) FROM (%s LIMIT %d) AS present) +
			(SELECT count(DISTINCT link_code) + count(*) / %d FROM (%s LIMIT %d) AS other)`,
			ofLinks, budget+1, entriesPerRow, ofOther, entriesPerRow*(budget+1))
	}
	return Lookup{Query: query, Args: args, costQuery: costQuery}
}
