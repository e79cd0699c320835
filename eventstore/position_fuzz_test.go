package eventstore

import (
	"math"
	"regexp"
	"testing"
)

var plainCursor = regexp.MustCompile(`^((0|[1-9][0-9]*)-(0|[1-9][0-9]*))?$`)

func FuzzEachPositionHasExactlyOneCursor(f *testing.F) {
	for _, text := range []string{
		"", "7-0", "12-11", "0-0", "07-0", "+7-0", "7--1", " 7-0", "7-0\n", "7", "1_0-0",
		"9223372036854775808-0", "1-18446744073709551616",
	} {
		f.Add(text, uint64(7), uint64(0))
	}
	f.Add("", uint64(0), uint64(0))
	f.Add("", uint64(math.MaxInt64), uint64(math.MaxUint64))
	f.Add("", uint64(math.MaxInt64)+1, uint64(0))
	f.Fuzz(func(t *testing.T, text string, commit, prepare uint64) {
		// The SQL stores take the commit as a signed number.
		p, valid := ParseCursor(text)
		if valid && (!plainCursor.MatchString(text) || p.Cursor() != text || p.Commit > math.MaxInt64) {
			t.Errorf("%q is accepted, as %+v", text, p)
		}
		given := Position{Commit: commit, Prepare: prepare}
		if p, valid := ParseCursor(given.Cursor()); valid != (commit <= math.MaxInt64) || valid && p != given {
			t.Errorf("the cursor of %d and %d gives %+v, %t", commit, prepare, p, valid)
		}
	})
}
