package clickhouse

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// An itemKind says which view shows a step.
type itemKind string

const (
	reportKind itemKind = "report"
	blockKind  itemKind = "block"
	appealKind itemKind = "appeal"
)

// A step opens or closes a report, a block or an appeal. The fields that do not apply to it are empty.
// Analysts read it, so it names no person and has no text that a person wrote.
type step struct {
	kind      itemKind
	code      domain.Code
	id        string
	closing   bool
	at        time.Time
	source    domain.BlockSource
	category  domain.ReportCategory
	ground    domain.Ground
	automatic bool
	outcome   string
	blockIDs  []domain.BlockID
}

// stepsOf gives the steps of moderation among the records.
func stepsOf(ctx context.Context, log eventstore.StreamReader, records []eventstore.Record) ([]step, error) {
	events, err := decodeOnly(records,
		domain.ReportFiled{}, domain.ReportDecided{}, domain.LinkBlocked{}, domain.LinkUnblocked{},
		domain.AppealFiled{}, domain.AppealDecided{},
	)
	if err != nil {
		return nil, err
	}
	var steps []step
	for _, event := range events {
		code, _ := event.Stream.Link()
		report, _ := event.Stream.Report()
		switch e := event.Body.(type) {
		case domain.ReportFiled:
			steps = append(steps, step{
				kind: reportKind, code: e.Code, id: string(report), at: event.Time,
				source: e.Source, category: e.Category.OrOther(), blockIDs: blockIfAny(e.BlockID),
			})
		case domain.ReportDecided:
			steps = append(steps, reportDecision(report, e, event.Time))
		case domain.LinkBlocked:
			steps = append(steps, step{
				kind: blockKind, code: code, id: string(e.BlockID), at: event.Time,
				source: e.Source, ground: e.Ground, automatic: e.Automatic,
			})
		case domain.LinkUnblocked:
			for _, id := range e.BlockIDs {
				steps = append(steps, step{kind: blockKind, code: code, id: string(id), closing: true, at: event.Time})
			}
		case domain.AppealFiled:
			link, err := eventstore.LoadThrough[domain.Link](ctx, log, event.Stream, event.Revision)
			if err != nil {
				return nil, err
			}
			steps = append(steps, appealFiling(link, e.AppealID))
		case domain.AppealDecided:
			steps = append(steps, step{
				kind: appealKind, code: code, id: string(e.AppealID), closing: true, at: event.Time,
				outcome: string(e.Outcome),
			})
		}
	}
	return steps, nil
}

func reportDecision(id domain.ReportID, decided domain.ReportDecided, at time.Time) step {
	decision := step{
		kind: reportKind, code: decided.Code, id: string(id), closing: true, at: at, outcome: string(decided.Outcome),
	}
	if decided.Outcome == domain.ReportBlocked {
		decision.ground = decided.Ground
		decision.blockIDs = blockIfAny(decided.BlockID)
	}
	return decision
}

// appealFiling takes the link as it was just after the filing. An appeal against several blocks has the source and
// the ground of the first that rests on the law, or else of the first.
func appealFiling(link domain.Link, id domain.AppealID) step {
	appeal, _ := link.Appeal(id)
	filing := step{kind: appealKind, code: link.Code, id: string(id), at: appeal.FiledAt, blockIDs: appeal.BlockIDs}
	if blocks := link.BlocksNamedBy(appeal); len(blocks) > 0 {
		firstLegal := slices.IndexFunc(blocks, func(b domain.Block) bool { return b.Ground == domain.GroundLaw })
		chief := blocks[max(firstLegal, 0)]
		filing.source = chief.Source
		filing.ground = chief.Ground
	}
	return filing
}

func blockIfAny(id domain.BlockID) []domain.BlockID {
	if id == "" {
		return nil
	}
	return []domain.BlockID{id}
}

func (d *Database) insertSteps(ctx context.Context, generation string, steps []step) error {
	if len(steps) == 0 {
		return nil
	}
	return d.insert(ctx, "moderation_steps",
		column(steps, func(*step) string { return generation }),
		column(steps, func(s *step) string { return string(s.kind) }),
		column(steps, func(s *step) string { return string(s.code) }),
		column(steps, func(s *step) string { return s.id }),
		column(steps, func(s *step) bool { return s.closing }),
		column(steps, func(s *step) time.Time { return s.at }),
		column(steps, func(s *step) string { return string(s.source) }),
		column(steps, func(s *step) string { return string(s.category) }),
		column(steps, func(s *step) string { return string(s.ground) }),
		column(steps, func(s *step) bool { return s.automatic }),
		column(steps, func(s *step) string { return s.outcome }),
		column(steps, func(s *step) []string {
			return column(s.blockIDs, func(id *domain.BlockID) string { return string(*id) })
		}),
	)
}
