package limits

import (
	"context"
	"log/slog"
	"time"

	"github.com/maypok86/otter/v2"

	"linkledger/domain"
)

// usageTimeout bounds how long an account's creates wait for a dashboard that is behind.
const usageTimeout = 2 * time.Second

// Usage counts what an account has, including every create that finished before the call. It is costly and may fail.
type Usage interface {
	Usage(ctx context.Context, owner domain.AccountID) (links, aliases int, err error)
}

// A Quota holds accounts to the limits of their tiers. It is best effort: no fault of its own stops a create.
type Quota struct {
	tiers   Tiers
	usage   Usage
	logger  *slog.Logger
	creates counter[domain.AccountID]
	tallies *otter.Cache[domain.AccountID, *tally]
}

// Quota makes a Quota.
func (l *Limiter) Quota(tiers Tiers, usage Usage) *Quota {
	return &Quota{
		tiers:   tiers,
		usage:   usage,
		logger:  l.logger,
		creates: newCounter[domain.AccountID]("creates", l.shared),
		tallies: otter.Must(&otter.Options[domain.AccountID, *tally]{MaximumSize: maxSubjects}),
	}
}

// Admit counts one create, or refuses it. The end of ctx is taken as a sign that the create is over,
// so passing the request's context frees the place of a failed create at once.
func (q *Quota) Admit(ctx context.Context, caller domain.Caller, alias bool) error {
	if caller.Has(domain.RoleAdmin) {
		return nil
	}
	tier := q.tiers.of(caller.Tier)
	if !tier.limitsTotal(alias) {
		return q.takeRate(ctx, caller.Account, tier.Rate)
	}
	account, _ := q.tallies.ComputeIfAbsent(caller.Account, func() (*tally, bool) { return newTally(), false })
	create := &admission{alias: alias, done: ctx.Done()}
	readUsage := func() (totals, error) { return q.read(ctx, caller.Account) }
	if err := account.reserve(create, caller.Tier, tier, readUsage); err != nil {
		return err
	}
	err := q.takeRate(ctx, caller.Account, tier.Rate)
	if err != nil {
		account.release(create)
	}
	return err
}

// Allowance counts what the caller has, if that is limited.
func (q *Quota) Allowance(ctx context.Context, caller domain.Caller) (domain.Allowance, error) {
	tier := q.tiers.of(caller.Tier)
	if caller.Has(domain.RoleAdmin) || (tier.Links == 0 && tier.Aliases == 0) {
		return domain.Allowance{Tier: caller.Tier}, nil
	}
	links, aliases, err := q.usage.Usage(ctx, caller.Account)
	return tier.allowance(caller.Tier, totals{links, aliases}), err
}

func (q *Quota) takeRate(ctx context.Context, account domain.AccountID, rate Rate) error {
	return q.creates.refusal(rate, q.creates.take(ctx, account, rate))
}

func (q *Quota) read(ctx context.Context, account domain.AccountID) (totals, error) {
	// Other requests share the answer, so one that hangs up must not spoil it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), usageTimeout)
	defer cancel()
	links, aliases, err := q.usage.Usage(ctx, account)
	if err != nil {
		q.logger.WarnContext(ctx, "an account's usage is unknown, so its totals are not enforced for now",
			"account", account, "error", err)
	}
	return totals{links: links, aliases: aliases}, err
}
