package app

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/readmodels/shortdomains"
)

// addresses are the base URL, alone and with the short domains.
type addresses struct {
	base    domain.ShortURLs
	domains *shortdomains.Table
}

func (b *builder) loadAddresses(ctx context.Context, log servedLog) (addresses, error) {
	base, err := domain.NewShortURLs(b.baseURL)
	if err != nil {
		return addresses{}, flagError("--base-url", err)
	}
	ctx, cancel := context.WithTimeout(ctx, slowProbeTimeout)
	defer cancel()
	domains, err := shortdomains.Load(ctx, log.guard, base, time.Duration(b.settings.TakedownBudget))
	if err != nil {
		return addresses{}, err
	}
	if err := domains.Knowing(domain.DefaultShortDomain).CheckBase(); err != nil {
		return addresses{}, flagError("--base-url", err)
	}
	return addresses{base: base, domains: domains}, nil
}
