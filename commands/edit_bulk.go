package commands

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/wire"
)

const maxBulkEdits = 1000

// An EditResult is the outcome of a bulk edit for one link.
type EditResult struct {
	Link domain.Link
	Err  error
}

// EditMany makes the same change to each link, with an append for each: one that is refused does not stop the rest.
func (s *Service) EditMany(ctx context.Context, caller domain.Caller, input wire.EditLinks) ([]EditResult, error) {
	if err := caller.MayCreate(); err != nil {
		return nil, err
	}
	edit, err := s.parseBulkEdit(input)
	if err != nil {
		return nil, err
	}
	enables := edit.Disabled != nil && !*edit.Disabled
	decide := func(link domain.Link, reason domain.Reason, now time.Time) ([]domain.Event, error) {
		events, err := link.EditInBulk(edit, reason, now)
		if err != nil || !enables {
			return events, err
		}
		return events, s.screenIfUnscreened(ctx, caller, link)
	}
	results := make([]EditResult, len(input.Codes))
	var workers errgroup.Group
	workers.SetLimit(bulkConcurrency)
	for i, text := range input.Codes {
		code, isCode := domain.ParseCode(text)
		if !isCode {
			results[i].Err = domain.ErrLinkNotFound
			continue
		}
		workers.Go(func() error {
			change := Change{Code: code, Reason: input.Reason}
			results[i].Link, results[i].Err = s.changeAsOwner(ctx, caller, change, decide)
			return nil
		})
	}
	return results, workers.Wait()
}

func (s *Service) parseBulkEdit(input wire.EditLinks) (domain.BulkEdit, error) {
	var faults fieldErrors
	if len(input.Codes) == 0 || len(input.Codes) > maxBulkEdits {
		faults.keep(domain.InvalidValue("codes", fmt.Sprintf("must hold 1 to %d codes", maxBulkEdits)))
	}
	parseTags := func(field string, texts []string) []domain.Tag {
		tags, err := domain.ParseTags(texts)
		faults.keep(domain.InField(field, err))
		return tags
	}
	edit := domain.BulkEdit{
		AddTags:    parseTags("addTags", input.AddTags),
		RemoveTags: parseTags("removeTags", input.RemoveTags),
		Disabled:   input.Disabled,
	}
	if input.ExpiresAt.Given {
		edit.ExpiresAt = new(domain.Instant(input.ExpiresAt.Value))
	}
	parse(&faults, domain.ParseReason, input.Reason)
	if faults.err != nil {
		return edit, faults.err
	}
	return edit, edit.Check(s.config.Now())
}
