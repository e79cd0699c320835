package erasure

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Reports finds the reports on a link.
type Reports interface {
	// AllReportsOn misses none that was filed before the call.
	AllReportsOn(ctx context.Context, code domain.Code) ([]domain.ReportID, error)
}

// A Plan is what an erasure has yet to take.
type Plan struct {
	// Values are those that no erasure has listed. Empty ones are among them, so that a blank does not tell an owner
	// that a reviewer wrote a note.
	Values []Value
	// Reports are those whose contacts go.
	Reports []domain.ReportID
}

// A Value is one private value.
type Value struct {
	domain.ErasedValue
	IsEmpty bool
}

// ID names the plan, with whether it leaves the link in service.
func (p Plan) ID(keepCurrent bool) domain.PreviewID {
	sum := sha256.Sum256(fmt.Append(nil, p, keepCurrent))
	return domain.PreviewID(hex.EncodeToString(sum[:16]))
}

// PlanLinkNow gives a link, and the plan for all that has been recorded about it.
func PlanLinkNow(
	ctx context.Context, log eventstore.Reader, reports Reports, code domain.Code, keepCurrent bool,
) (domain.Link, Plan, error) {
	link, err := eventstore.LoadLink(ctx, log, code)
	if err != nil {
		return link, Plan{}, err
	}
	head, err := log.Head(ctx)
	if err != nil {
		return link, Plan{}, err
	}
	own, err := PlanLink(ctx, log, code, link.KeepsCurrent(keepCurrent), head)
	if err != nil {
		return link, Plan{}, err
	}
	plan, err := PlanReportsOn(ctx, log, reports, code, head)
	plan.Values = append(own.Values, plan.Values...)
	return link, plan, err
}

// PlanLink gives the plan for a link's own stream and that of its case, up to a position of the log.
func PlanLink(
	ctx context.Context, log eventstore.StreamReader, code domain.Code, keepCurrent bool, through eventstore.Position,
) (Plan, error) {
	var plan Plan
	for _, stream := range []eventstore.Stream{eventstore.LinkStream(code), eventstore.CaseStream(code)} {
		if _, err := plan.add(ctx, log, stream, keepCurrent, through); err != nil {
			return Plan{}, err
		}
	}
	return plan, nil
}

// PlanReportsOn gives the plan for the reports on a link, up to a position of the log.
func PlanReportsOn(
	ctx context.Context, log eventstore.StreamReader, reports Reports, code domain.Code, through eventstore.Position,
) (Plan, error) {
	ids, err := reports.AllReportsOn(ctx, code)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	for _, id := range ids {
		wasFiled, err := plan.add(ctx, log, eventstore.ReportStream(id), false, through)
		if err != nil {
			return Plan{}, err
		}
		if wasFiled {
			plan.Reports = append(plan.Reports, id)
		}
	}
	return plan, nil
}

// PlanReport gives the plan for one reporter's statement and contact.
func PlanReport(ctx context.Context, log eventstore.StreamReader, id domain.ReportID) (Plan, error) {
	plan := Plan{Reports: []domain.ReportID{id}}
	filed, _, err := eventstore.ReadFirst(ctx, log, eventstore.ReportStream(id))
	if _, isErased := filed.Erasures[eventstore.PrivateStatement]; err == nil && !isErased {
		plan.Values = []Value{{ErasedValue: Name(filed, eventstore.PrivateStatement)}}
	}
	return plan, err
}

// add takes a stream's values, and reports whether it had begun by the position.
func (p *Plan) add(
	ctx context.Context, log eventstore.StreamReader, stream eventstore.Stream, keepCurrent bool,
	through eventstore.Position,
) (hadBegun bool, err error) {
	var selection Selection
	left := map[domain.ErasedValue]Value{}
	for record, err := range eventstore.Scan(ctx, log, stream, 0, eventstore.EndOfStream) {
		if err != nil {
			return false, err
		}
		if through.Before(record.Position) {
			break
		}
		hadBegun = true
		values, err := record.PrivateValues()
		if err != nil {
			return false, record.Fault(err)
		}
		selection.Add(record, values)
		for name, value := range values {
			if value.Blank == nil {
				left[Name(record, name)] = Value{ErasedValue: Name(record, name), IsEmpty: value.Value == ""}
			}
		}
	}
	for _, taken := range selection.Taken(keepCurrent) {
		if value, isLeft := left[taken]; isLeft {
			p.Values = append(p.Values, value)
		}
	}
	return hadBegun, nil
}

// Read gives the event that holds a value, with its private values.
func Read(
	ctx context.Context, log eventstore.StreamReader, value domain.ErasedValue,
) (eventstore.Record, eventstore.PrivateValues, error) {
	records, err := eventstore.ReadPage(ctx, log, eventstore.Stream(value.Stream), value.Revision, 1)
	if err != nil {
		return eventstore.Record{}, nil, err
	}
	if len(records) == 0 {
		return eventstore.Record{}, nil, fmt.Errorf("the log has no event %d of %s", value.Revision, value.Stream)
	}
	values, err := records[0].PrivateValues()
	return records[0], values, err
}
