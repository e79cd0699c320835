package hosts

import (
	"context"
	"errors"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"linkledger/domain"
	"linkledger/internal/testing/fakedns"
)

func TestCheckDNS(t *testing.T) {
	resolver := NewResolver(fakedns.Start(t, map[string]string{
		"public.example":  "203.0.113.9 2001:db8::1",
		"private.example": "10.0.0.1",
		"mixed.example":   "203.0.113.9 fd00::1",
		"mapped.example":  "::ffff:192.168.0.1",
	}))
	for destination, want := range map[domain.Destination]error{
		"https://public.example/":        nil,
		"https://unknown.example/":       nil,
		"https://PRIVATE.example.:8443/": domain.ErrResolvesPrivately,
		"https://mixed.example/":         domain.ErrResolvesPrivately,
		"https://mapped.example/":        domain.ErrResolvesPrivately,
	} {
		if got := CheckDNS(t.Context(), patient{resolver}, destination); !errors.Is(got, want) {
			t.Errorf("%s: got %v, want %v", destination, got, want)
		}
	}
}

// patient keeps a slow machine from passing for a resolver that is down.
type patient struct{ Resolver }

func (p patient) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	return p.Resolver.LookupNetIP(context.WithoutCancel(ctx), network, host)
}

type silent struct{}

func (silent) LookupNetIP(ctx context.Context, _, _ string) ([]netip.Addr, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestCheckDNSWaitsASecondForANameAndNotAtAllForAnAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for destination, want := range map[domain.Destination]time.Duration{
			"https://a.example/": time.Second, "http://10.0.0.1/": 0, "http://[2001:db8::1]/": 0,
		} {
			began := time.Now()
			if err := CheckDNS(t.Context(), silent{}, destination); err != nil || time.Since(began) != want {
				t.Errorf("%s: got %v after %s on the fake clock", destination, err, time.Since(began))
			}
		}
	})
}
