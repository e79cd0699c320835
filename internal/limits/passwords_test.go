package limits

import (
	"log/slog"
	"net/netip"
	"testing"
	"time"

	"linkledger/domain"
)

func TestOnlyWrongPasswordsCountAndNoAddressResetsTheCeiling(t *testing.T) {
	limiter := New(nil, "", slog.New(slog.DiscardHandler))
	tries := limiter.PasswordTries(Rate{Count: 2, Window: time.Hour}, Rate{Count: 5, Window: time.Hour})
	// The other is the same link, after its owner has changed it.
	menu, other := domain.LinkSeen{Code: "menu"}, domain.LinkSeen{Code: "menu", Revision: 1}
	address := func(n int) netip.Addr { return netip.AddrFrom4([4]byte{192, 0, 2, byte(n)}) }
	for range 10 {
		if err := tries.Take(t.Context(), address(1), menu); err != nil {
			t.Fatalf("a right password was refused: %v", err)
		}
		tries.GiveBack(t.Context(), address(1), menu)
	}
	judged := make([]int, 4)
	for n := range judged {
		for range 10 {
			if tries.Take(t.Context(), address(n), menu) == nil {
				judged[n]++
			}
		}
	}
	if [4]int(judged) != [4]int{2, 2, 1, 0} {
		t.Errorf("the addresses had %v of their guesses judged", judged)
	}
	if tries.Check(address(9), menu) == nil || tries.Check(address(0), other) == nil {
		t.Error("a link or an address that is past its limit passes the check")
	}
	if err := tries.Take(t.Context(), address(3), other); err != nil {
		t.Errorf("the ceiling of one link used up an address's tries: %v", err)
	}
}
