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

// The table of labels has a row for each revision at which a link's tags or campaign changed, so that statistics can
// tell what it had when it was clicked. A link that never had either has no row. tags is written as in a link's row.
const labelsSchema = `CREATE TABLE %s (
	link_code %s NOT NULL, revision BIGINT NOT NULL, tags TEXT NOT NULL, campaign TEXT NOT NULL,
	PRIMARY KEY (link_code, revision))`

func (t *Tables) labels() string { return "dashboard_labels" + t.suffix }

// A LabelSpan is the revisions through which a link kept the same labels.
type LabelSpan struct {
	Code      domain.Code
	Revisions domain.RevisionRange
	Labels    domain.Labels
}

// labelChanges are what a batch of events does to the table.
type labelChanges struct {
	// added have only the first of their revisions.
	added []LabelSpan
	// cleared are the links that were purged or erased. Their rows go, before the added ones are put in.
	cleared []domain.Code
}

// add takes the next step of the one link that the changes are of.
func (c *labelChanges) add(before, after domain.Link) {
	if after.Purged != before.Purged || after.Erasure.Revision != before.Erasure.Revision {
		*c = labelChanges{cleared: []domain.Code{after.Code}}
		before = domain.Link{}
	}
	if labels := after.Labels(); !labels.Equal(before.Labels()) {
		begun := domain.RevisionRange{First: after.Revision}
		c.added = append(c.added, LabelSpan{Code: after.Code, Revisions: begun, Labels: labels})
	}
}

func (t *Tables) putLabels(ctx context.Context, tx *sql.Tx, changes labelChanges) error {
	if err := deleteRowsOf(ctx, tx, t.labels(), changes.cleared); err != nil {
		return err
	}
	for part := range slices.Chunk(changes.added, rowsPerStatement) {
		var args arguments
		rows := make([]string, len(part))
		for i, span := range part {
			rows[i] = fmt.Sprintf("(%s, %s, %s, %s)", args.add(string(span.Code)),
				args.add(int64(span.Revisions.First)),
				args.add(tagText(span.Labels.Tags)), args.add(t.sealer.Conceal(string(span.Labels.Campaign))))
		}
		insert := "INSERT INTO " + t.labels() + " VALUES " + strings.Join(rows, ", ")
		if _, err := tx.ExecContext(ctx, insert, args...); err != nil {
			return err
		}
	}
	return nil
}

// A LabelFilter picks spans. Its zero parts match all.
type LabelFilter struct {
	Code domain.Code
	// Owner is the link's present one.
	Owner    domain.OwnerID
	Tag      domain.Tag
	Campaign domain.Campaign
}

// LabelledRevisions gives the links that have had the labels of a filter, each with those revisions in order.
// It does not wait for the tables.
func (q *Queries) LabelledRevisions(
	ctx context.Context, filter LabelFilter,
) (map[domain.Code][]domain.RevisionRange, error) {
	t := q.tables
	var args arguments
	conditions := []string{"TRUE"}
	if filter.Code != "" {
		conditions = append(conditions, "link_code = "+args.add(string(filter.Code)))
	}
	if filter.Owner != "" {
		owned := "SELECT code FROM " + t.links() + " WHERE owner = " + args.add(string(filter.Owner))
		conditions = append(conditions, "link_code IN ("+owned+")")
	}
	if filter.Tag != "" {
		conditions = append(conditions, t.dialect.TagCondition(args.add(string(filter.Tag))))
	}
	if filter.Campaign != "" {
		conditions = append(conditions, "campaign = "+args.add(t.sealer.Conceal(string(filter.Campaign))))
	}
	query := fmt.Sprintf(`SELECT link_code, revision, coalesce((SELECT min(later.revision) - 1 FROM %[1]s AS later
			WHERE later.link_code = span.link_code AND later.revision > span.revision), %[2]d)
		FROM %[1]s AS span WHERE %[3]s ORDER BY link_code, revision`,
		t.labels(), domain.LatestRevision, strings.Join(conditions, " AND "))
	rows, err := t.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, unavailable(err)
	}
	spans, err := sqldb.Collect(rows, func(rows *sql.Rows, span *LabelSpan) error {
		return rows.Scan(&span.Code, &span.Revisions.First, &span.Revisions.Last)
	})
	ranges := map[domain.Code][]domain.RevisionRange{}
	for _, span := range spans {
		ranges[span.Code] = append(ranges[span.Code], span.Revisions)
	}
	return ranges, unavailable(err)
}

// LabelSpans gives the spans of some links, each link's in order. It does not wait for the tables.
func (q *Queries) LabelSpans(ctx context.Context, codes []domain.Code) (map[domain.Code][]LabelSpan, error) {
	const codesAtOnce = 200
	byCode := map[domain.Code][]LabelSpan{}
	for part := range slices.Chunk(codes, codesAtOnce) {
		var args arguments
		query := "SELECT link_code, revision, tags, campaign FROM " + q.tables.labels() +
			" WHERE link_code IN (" + addAll(&args, part) + ") ORDER BY link_code, revision"
		rows, err := q.tables.db.QueryContext(ctx, query, args...)
		if err != nil {
			return nil, unavailable(err)
		}
		spans, err := sqldb.Collect(rows, q.tables.scanLabelSpan)
		if err != nil {
			return nil, unavailable(err)
		}
		for _, span := range spans {
			earlier := byCode[span.Code]
			if len(earlier) > 0 {
				earlier[len(earlier)-1].Revisions.Last = span.Revisions.First - 1
			}
			byCode[span.Code] = append(earlier, span)
		}
	}
	return byCode, nil
}

func (t *Tables) scanLabelSpan(rows *sql.Rows, span *LabelSpan) error {
	var tags, concealed string
	if err := rows.Scan(&span.Code, &span.Revisions.First, &tags, &concealed); err != nil {
		return err
	}
	campaign, err := t.sealer.Reveal(concealed)
	span.Labels.Campaign = domain.Campaign(campaign)
	span.Revisions.Last = domain.LatestRevision
	for tag := range strings.FieldsFuncSeq(tags, func(r rune) bool { return r == '\n' }) {
		span.Labels.Tags = append(span.Labels.Tags, domain.Tag(tag))
	}
	return err
}
