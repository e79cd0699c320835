package queries

import (
	"cmp"
	"context"
	"errors"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
)

// maxPreviewed bounds the values whose text a preview has. It counts all.
const maxPreviewed = 200

// An ErasurePreview says what an erasure would do now. Nothing of it is recorded.
type ErasurePreview struct {
	Link domain.Link
	// Report is set for the erasure of one report.
	Report domain.ReportID
	// ID is for the erasure to name, so that it takes nothing else.
	ID domain.PreviewID
	// Purges means that the link would stop redirecting for good. KeepsCurrent means that it would stay as it is.
	Purges, KeepsCurrent bool
	// Values are the first of those that would go, and Counts has the number of all by name. Empty ones are left out.
	Values []PreviewedValue
	Counts map[string]int
	// Contacts counts the reporters' contacts that would go.
	Contacts int
	// Remains says what would stay, and where, a sentence each.
	Remains []string
	// Refusal, unless nil, is why the erasure would be refused.
	Refusal *domain.Refusal
}

// A PreviewedValue is one private value that would go.
type PreviewedValue struct {
	domain.ErasedValue
	Event domain.EventType
	// Text is empty for a password's hash.
	Text string
}

// PreviewErasure says what erasing a link would do.
func (s *Service) PreviewErasure(
	ctx context.Context, caller domain.Caller, code domain.Code, keepCurrent bool,
) (ErasurePreview, error) {
	if err := caller.MayErase(); err != nil {
		return ErasurePreview{}, err
	}
	link, plan, err := erasure.PlanLinkNow(ctx, s.config.Log, s.config.Dashboard, code, keepCurrent)
	if err == nil {
		err = caller.MayKnowOf(link)
	}
	if err != nil {
		return ErasurePreview{}, err
	}
	preview, err := s.preview(ctx, caller, link, plan)
	preview.KeepsCurrent = link.KeepsCurrent(keepCurrent)
	preview.Purges = !preview.KeepsCurrent && !link.Purged
	preview.ID = plan.ID(preview.KeepsCurrent)
	preview.Remains = append(remainsOfLink(link, preview.KeepsCurrent), s.remainsInStores()...)
	return preview, err
}

// PreviewReportErasure says what erasing one report would do.
func (s *Service) PreviewReportErasure(
	ctx context.Context, caller domain.Caller, id domain.ReportID,
) (ErasurePreview, error) {
	if err := caller.MayErase(); err != nil {
		return ErasurePreview{}, err
	}
	report, err := eventstore.Load[domain.Report](ctx, s.config.Log, eventstore.ReportStream(id))
	if err != nil || !report.Exists() {
		return ErasurePreview{}, cmp.Or[error](err, domain.ErrReportNotFound)
	}
	link, linkErr := eventstore.LoadLink(ctx, s.config.Log, report.Code)
	plan, planErr := erasure.PlanReport(ctx, s.config.Log, id)
	if err := cmp.Or(linkErr, planErr); err != nil {
		return ErasurePreview{}, err
	}
	preview, err := s.preview(ctx, caller, link, plan)
	preview.Report = id
	preview.Remains = append(remainsOfReport(), s.remainsInStores()...)
	return preview, err
}

func (s *Service) preview(
	ctx context.Context, caller domain.Caller, link domain.Link, plan erasure.Plan,
) (ErasurePreview, error) {
	visible := s.viewer(caller).linkVisibility(ctx, link)
	preview := ErasurePreview{Link: withhold(link, visible), Counts: map[string]int{}}
	if err := erasure.CheckErasable(ctx, s.config.Log, link); err != nil && !errors.As(err, &preview.Refusal) {
		return preview, err
	}
	for _, value := range plan.Values {
		if value.IsEmpty {
			continue
		}
		preview.Counts[value.Name]++
		if len(preview.Values) == maxPreviewed {
			continue
		}
		record, values, err := erasure.Read(ctx, s.config.Log, value.ErasedValue)
		if err != nil {
			return preview, err
		}
		previewed := PreviewedValue{ErasedValue: value.ErasedValue, Event: record.Type}
		if name := eventstore.PrivateName(value.Name); name != eventstore.PrivatePasswordHash {
			previewed.Text = values[name].Value
		}
		preview.Values = append(preview.Values, previewed)
	}
	for _, id := range plan.Reports {
		contact, err := s.config.Contacts.Contact(ctx, id)
		if err != nil {
			return preview, err
		}
		if contact != "" {
			preview.Contacts++
		}
	}
	return preview, nil
}
