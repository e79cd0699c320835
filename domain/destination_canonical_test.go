package domain_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"linkledger/domain"
)

// Only the full parser reads a scheme in capitals.
func TestAPlainURLHasTheCanonicalFormThatTheFullParserGives(t *testing.T) {
	pieces := strings.Fields(`/ / / // . .. %2e %2E %2F %2 % %41 %zz %FF ? ? # a B 2 e & = + \ " ' < { ^ | ` +
		"` é : @ ;")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		rest := "://example.org" + []string{"/", "/", "?", "#"}[random.IntN(4)]
		for range random.IntN(7) {
			rest += pieces[random.IntN(len(pieces))]
		}
		got, want := domain.Destination("https"+rest).Canonical(), domain.Destination("HTTPS"+rest).Canonical()
		if got != want {
			t.Fatalf("https%s gives %q, want %q", rest, got, want)
		}
	}
}
