package domain

import (
	"encoding/hex"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestParseAlias(t *testing.T) {
	for alias, want := range map[string]Cause{
		"menu": "", "SpringFair": "", "a-_": "", "apis": "", "administration": "", strings.Repeat("a", 64): "",
		"": "alias-invalid", ".": "alias-invalid", "..": "alias-invalid", "/": "alias-invalid", "a": "",
		"a b": "alias-invalid", " menu": "alias-invalid", "menü": "alias-invalid", "menu+": "alias-invalid",
		strings.Repeat("a", 65): "alias-invalid",
		"api":                   "alias-reserved", "Admin": "alias-reserved", "adm1n": "alias-reserved",
		"adrnin":  "alias-reserved",
		"c0ns0le": "alias-reserved", "log-in": "alias-reserved", "Iogin": "alias-reserved",
		"_healthz_": "alias-reserved",
	} {
		code, err := ShortDomain{}.ParseAlias(alias)
		if causeOf(err) != want || err == nil && code != Path(alias) {
			t.Errorf("ParseAlias(%q) = %q, %v; want cause %q", alias, code, err, want)
		}
	}
}

func TestAVariantOfTheLongestAliasIsStillAnAlias(t *testing.T) {
	if _, err := (ShortDomain{}).ParseAlias(string(Path(strings.Repeat("a", 64)).Variant(1234))); err != nil {
		t.Error(err)
	}
}

func drawPermutation(t *rapid.T) Permutation {
	key := rapid.SliceOfN(rapid.Byte(), 32, 32).Draw(t, "key")
	permutation, err := NewPermutation(PermutationKey(hex.EncodeToString(key)))
	if err != nil {
		t.Fatal(err)
	}
	return permutation
}

func TestTheShuffleIsABijectionOnEverySmallSpace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawPermutation(t)
		highs, lows := rapid.Uint64Range(1, 62).Draw(t, "highs"), rapid.Uint64Range(1, 62).Draw(t, "lows")
		seen := make([]bool, highs*lows)
		for n := range highs * lows {
			image := p.shuffle(n, highs, lows)
			if image >= highs*lows || seen[image] {
				t.Fatalf("%d maps to %d, which is out of range or taken", n, image)
			}
			seen[image] = true
		}
	})
}

func TestEveryCodeLeadsBackToItsID(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawPermutation(t)
		id := rapid.Uint64Range(0, uint64(IDSpace)-1).Draw(t, "id")
		code := p.Code(ID(id))
		var n uint64
		for _, c := range code {
			n = n*62 + uint64(strings.IndexRune(codeAlphabet, c))
		}
		high, low := n/lowHalf, n%lowHalf
		for round := uint64(rounds); round > 0; round -= 2 {
			low = (low + lowHalf - p.mix(round-1, high)%lowHalf) % lowHalf
			high = (high + highHalf - p.mix(round-2, low)%highHalf) % highHalf
		}
		if len(code) != 7 || high*lowHalf+low != id {
			t.Fatalf("code %q of ID %d leads back to %d", code, id, high*lowHalf+low)
		}
	})
}

func TestThePermutationNeverChanges(t *testing.T) {
	p, err := NewPermutation(PermutationKey(strings.Repeat("0f", 32)))
	if err != nil {
		t.Fatal(err)
	}
	if got := p.Code(0) + " " + p.Code(1) + " " + p.Code(IDSpace-1); got != "3HF44c6 Vo6F68M hrI3bf2" {
		t.Errorf("codes are %s", got)
	}
}

func TestIDBlocksFollowEachOtherToTheEndOfTheSpace(t *testing.T) {
	first, _ := IDBlockReserved{}.Next(0)
	second, _ := first.Next(0)
	if first != (IDBlockReserved{0, 10_000, 0}) || second != (IDBlockReserved{10_000, 10_000, 0}) {
		t.Errorf("blocks are %v, %v", first, second)
	}
	last, err := IDBlockReserved{First: IDSpace - 10_005, Count: 10_000}.Next(0)
	if err != nil || last.Count != 5 {
		t.Errorf("the last block is %v, %v", last, err)
	}
	if _, err := last.Next(0); !errors.Is(err, ErrIDsExhausted) {
		t.Errorf("after the last block: %v", err)
	}
}

func TestTheMarginOfARestorePassesWhatWasReservedAfterPromotions(t *testing.T) {
	backedUp := IDBlockReserved{Count: 10_000}
	for _, promotions := range []int64{1, 10} {
		lost, _ := backedUp.Next(promotions)
		onNewServers, _ := backedUp.Margin(0).Next(0)
		if onNewServers.First < lost.End() {
			t.Errorf("after %d promotions, %v leads on to the lost %v", promotions, onNewServers, lost)
		}
	}
}

func TestEachPromotionOfAStandbyLeavesAGapOfIDsOnce(t *testing.T) {
	last := IDBlockReserved{First: 0, Count: 10_000, Promotions: 2}
	for promotions, want := range map[int64]ID{2: 10_000, 3: 100_010_000, 4: 200_010_000, 1: 100_010_000, 0: 10_000} {
		block, _ := last.Next(promotions)
		after, _ := block.Next(promotions)
		if block.First != want || after.First != block.End() {
			t.Errorf("after %d promotions: %v and %v, want the first at %d", promotions, block, after, want)
		}
	}
	if block, _ := last.Next(1 << 32); block.End() > IDSpace/2+20_000 {
		t.Errorf("an absurd count leaves only the IDs after %v", block)
	}
}
