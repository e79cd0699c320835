package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/ext"

	"linkledger/clicks"
	"linkledger/domain"
)

// firstRawDay is the boundary, in SQL.
const firstRawDay = "(SELECT max(boundary) FROM click_boundaries)"

// A selection is the SQL that picks a scope's rows, in click_events and click_rollups alike, whatever their time.
type selection struct {
	// join follows the table's name.
	join      string
	condition string
	args      []any
	// tables are sent beside the query, whose text could not hold so many codes.
	tables []*ext.Table
}

func selectionOf(scope clicks.Scope) (*selection, error) {
	s := &selection{condition: "true"}
	switch {
	case scope.Code != "":
		s.require("code = " + s.bind(string(scope.Code)))
	case len(scope.Gained)+len(scope.Lost) > 0:
		if err := s.requireOwnerWithMoved(scope); err != nil {
			return nil, err
		}
	case scope.Owner != "":
		s.require("owner = " + s.bind(string(scope.Owner)))
	}
	if scope.ShortDomain == domain.DefaultShortDomain {
		s.require("position(code, '~') <= 1")
	} else if scope.ShortDomain != "" {
		s.require("startsWith(code, " + s.bind(string(scope.ShortDomain)+"~") + ")")
	}
	for _, filter := range scope.Keys {
		if filter.IgnoresCase() {
			s.require("lower(" + string(filter.Dimension) + ") = lower(" + s.bind(filter.Key) + ")")
		} else {
			s.require(string(filter.Dimension) + " = " + s.bind(filter.Key))
		}
	}
	if scope.Versions == nil {
		return s, nil
	}
	return s, s.requireVersions(scope.Versions)
}

func (s *selection) require(condition string) { s.condition += " AND " + condition }

// bind gives the placeholder of a value.
func (s *selection) bind(value string) string {
	s.args = append(s.args, value)
	return "$" + strconv.Itoa(len(s.args))
}

func (s *selection) requireOwnerWithMoved(scope clicks.Scope) error {
	table, err := ext.NewTable("moved", ext.Column("moved_code", "String"), ext.Column("gained", "Bool"))
	if err != nil {
		return err
	}
	for i, code := range slices.Concat(scope.Gained, scope.Lost) {
		if err := table.Append(string(code), i < len(scope.Gained)); err != nil {
			return err
		}
	}
	s.tables = append(s.tables, table)
	s.require("(owner = " + s.bind(string(scope.Owner)) + ` AND code NOT IN (SELECT moved_code FROM moved)
		OR code IN (SELECT moved_code FROM moved WHERE gained))`)
	return nil
}

func (s *selection) requireVersions(versions map[domain.Code][]domain.RevisionRange) error {
	if len(versions) == 0 {
		s.require("false")
		return nil
	}
	table, err := ext.NewTable("versions",
		ext.Column("version_code", "String"), ext.Column("first_revision", "UInt32"),
		ext.Column("last_revision", "UInt32"))
	if err != nil {
		return err
	}
	for code, ranges := range versions {
		for _, revisions := range ranges {
			if err := table.Append(string(code), uint32(revisions.First), uint32(revisions.Last)); err != nil {
				return err
			}
		}
	}
	s.tables = append(s.tables, table)
	// Each row meets the last range that begins at or before its revision. The IN lets the index skip other links.
	s.join = "ASOF JOIN versions ON toString(code) = version_code AND revision >= first_revision"
	s.require("revision <= last_revision AND code IN (SELECT version_code FROM versions)")
	return nil
}

// in gives the context in which the selection's query must run.
func (s *selection) in(ctx context.Context) context.Context {
	return clickhouse.Context(ctx, clickhouse.WithExternalTable(s.tables...))
}

// events is the FROM and the WHERE of the single clicks in some spans, each of them once.
func (s *selection) events(spans []span) string { return s.eventsOf("click_events FINAL", spans) }

// eventsWithRepeats is quicker than events, for a query that repeats cannot mislead.
func (s *selection) eventsWithRepeats(spans []span) string { return s.eventsOf("click_events", spans) }

func (s *selection) eventsOf(table string, spans []span) string {
	return fmt.Sprintf("FROM %s %s WHERE %s AND toDate(time) >= %s AND (%s)",
		table, s.join, s.condition, firstRawDay, timeIsIn(spans))
}

// rollups is the FROM and the WHERE of the daily totals in some spans of whole days.
func (s *selection) rollups(spans []span) string {
	days := []string{"false"}
	for _, in := range spans {
		days = append(days, fmt.Sprintf("day >= '%s' AND day < '%s'", date(in.start), date(in.end)))
	}
	return fmt.Sprintf("FROM click_rollups FINAL %s WHERE %s AND day < %s AND (%s)",
		s.join, s.condition, firstRawDay, strings.Join(days, " OR "))
}

// A span is some time. It includes its start, but not its end.
type span struct {
	start, end time.Time
}

func timeIsIn(spans []span) string {
	conditions := []string{"false"}
	for _, s := range spans {
		conditions = append(conditions, fmt.Sprintf("time >= %s AND time < %s", timeValue(s.start), timeValue(s.end)))
	}
	return strings.Join(conditions, " OR ")
}

func timeValue(t time.Time) string {
	return fmt.Sprintf("fromUnixTimestamp64Milli(toInt64(%d))", t.UnixMilli())
}
