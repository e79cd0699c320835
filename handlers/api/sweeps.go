package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"linkledger/domain"
)

type sweepJSON struct {
	ID domain.SweepID `json:"id"`
	domain.SweepTarget
	Status    domain.SweepStatus `json:"status"`
	Links     int                `json:"links"`
	Reason    domain.Reason      `json:"reason"`
	Ground    domain.Ground      `json:"ground"`
	By        domain.AccountID   `json:"by"`
	CreatedAt time.Time          `json:"createdAt"`
}

// dryRunJSON is the first page of the links; GET /links gives the rest from its cursor.
type dryRunJSON struct {
	listJSON[linkJSON]
	Count int `json:"count"`
}

func showSweep(s domain.Sweep) sweepJSON {
	return sweepJSON{
		ID:          s.SweepID,
		SweepTarget: s.SweepTarget,
		Status:      s.Status,
		Links:       s.Links,
		Reason:      s.Reason,
		Ground:      s.Ground,
		By:          s.By,
		CreatedAt:   s.StartedAt,
	}
}

func (s *server) startSweep(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	target, err := domain.ParseSweepTarget(orZero(body.text("domain")), orZero(body.text("account")))
	reason, block, dryRun := r.reason(body), readBlock(body), body.flag("dryRun")
	if err = cmp.Or(body.finish(), err); err != nil {
		return response{}, err
	}
	if dryRun {
		return s.previewSweep(ctx, r, target)
	}
	sweep, err := s.Commands.StartSweep(ctx, r.caller, target, reason, block)
	return response{status: http.StatusCreated, body: showSweep(sweep)}, err
}

func (s *server) previewSweep(ctx context.Context, r request, target domain.SweepTarget) (response, error) {
	preview, err := s.Queries.PreviewSweep(ctx, r.caller, target, maxLimit)
	links := listJSON[linkJSON]{
		Items:      showAll(preview.Items, func(link domain.Link) linkJSON { return s.linkAsOf(link, preview.AsOf) }),
		NextCursor: orNull(preview.Next),
	}
	return response{status: http.StatusOK, body: dryRunJSON{links, preview.Count}, stale: preview.Stale}, err
}

func (s *server) listSweeps(ctx context.Context, r request) (response, error) {
	paging, err := r.paging()
	if err != nil {
		return response{}, err
	}
	page, err := s.Queries.Sweeps(ctx, r.caller, paging)
	return listResponse(page, showSweep), err
}

func (r request) sweep() (domain.SweepID, error) {
	if id, ok := domain.ParseSweepID(r.id()); ok {
		return id, nil
	}
	return "", domain.ErrSweepNotFound
}

func (s *server) getSweep(ctx context.Context, r request) (response, error) {
	id, err := r.sweep()
	if err != nil {
		return response{}, err
	}
	sweep, err := s.Queries.Sweep(ctx, r.caller, id)
	return response{status: http.StatusOK, body: showSweep(sweep)}, err
}

func (s *server) undoSweep(ctx context.Context, r request) (response, error) {
	reason, bodyErr := r.onlyReason()
	id, idErr := r.sweep()
	if err := cmp.Or(bodyErr, idErr); err != nil {
		return response{}, err
	}
	sweep, err := s.Commands.UndoSweep(ctx, r.caller, id, reason)
	return response{status: http.StatusOK, body: showSweep(sweep)}, err
}
