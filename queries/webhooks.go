package queries

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// WebhookStatus gives how a webhook's deliveries stand.
type WebhookStatus func(context.Context, domain.Webhook) (domain.WebhookStatus, error)

// A Webhook is one without its secrets, and with the state of its deliveries.
type Webhook struct {
	domain.Webhook
	// Status is nil if it cannot be read just now.
	Status *domain.WebhookStatus
}

// Webhooks lists an owner's. With no owner, it lists the caller's own, those of the teams that they manage and, for an
// admin, those of the whole service.
func (s *Service) Webhooks(
	ctx context.Context, caller domain.Caller, owner string, paging Paging,
) (Page[Webhook], error) {
	owners, err := s.webhookOwners(ctx, caller, owner)
	if err != nil {
		return Page[Webhook]{}, err
	}
	hooks, err := s.webhooksOf(ctx, owners)
	if err != nil {
		return Page[Webhook]{}, err
	}
	found, err := pageOf(hooks, paging)
	if err != nil {
		return Page[Webhook]{}, err
	}
	page := Page[Webhook]{Next: found.Next}
	for _, hook := range found.Items {
		shown := Webhook{Webhook: hook.WithoutSecrets()}
		if status, err := s.config.WebhookStatus(ctx, hook); err == nil {
			shown.Status = &status
		}
		page.Items = append(page.Items, shown)
	}
	return page, nil
}

func (s *Service) webhookOwners(ctx context.Context, caller domain.Caller, text string) ([]domain.OwnerID, error) {
	if err := caller.MayUseWebhooks(); err != nil {
		return nil, err
	}
	if text != "" {
		owner, err := s.FindOwner(ctx, caller, "owner", text)
		if err != nil {
			return nil, err
		}
		return []domain.OwnerID{owner}, caller.MayManageWebhooksOf(owner)
	}
	var owners []domain.OwnerID
	if caller.Administers() {
		owners = append(owners, domain.WholeService)
	}
	owners = append(owners, caller.Account.Owner())
	for _, team := range caller.Teams.Teams() {
		if caller.ActsFor(team.Owner(), domain.TeamManager) {
			owners = append(owners, team.Owner())
		}
	}
	return owners, nil
}

func (s *Service) webhooksOf(ctx context.Context, owners []domain.OwnerID) ([]domain.Webhook, error) {
	lists := make([][]domain.Webhook, len(owners))
	reading, ctx := errgroup.WithContext(ctx)
	reading.SetLimit(teamReads)
	for i, owner := range owners {
		reading.Go(func() error {
			hooks, err := eventstore.LoadWebhooks(ctx, s.config.Log, owner)
			lists[i] = hooks.List
			return err
		})
	}
	err := reading.Wait()
	return slices.Concat(lists...), err
}

// Webhook gives one webhook, with its undelivered events and recent deliveries. It fails if they cannot be read.
func (s *Service) Webhook(ctx context.Context, caller domain.Caller, id domain.WebhookID) (Webhook, error) {
	if err := caller.MayManageWebhooksOf(id.Owner()); err != nil {
		return Webhook{}, err
	}
	hooks, err := eventstore.LoadWebhooks(ctx, s.config.Log, id.Owner())
	if err != nil {
		return Webhook{}, err
	}
	hook, found := hooks.Webhook(id)
	if !found {
		return Webhook{}, domain.ErrWebhookNotFound
	}
	status, err := s.config.WebhookStatus(ctx, hook)
	return Webhook{Webhook: hook.WithoutSecrets(), Status: &status}, err
}

// WebhookDeliveries lists a webhook's latest attempts, the newest first.
func (s *Service) WebhookDeliveries(
	ctx context.Context, caller domain.Caller, id domain.WebhookID, paging Paging,
) (Page[domain.Delivery], error) {
	hook, err := s.Webhook(ctx, caller, id)
	if err != nil {
		return Page[domain.Delivery]{}, err
	}
	return pageOf(hook.Status.Recent, paging)
}
