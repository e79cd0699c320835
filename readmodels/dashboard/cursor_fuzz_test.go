package dashboard

import (
	"encoding/base64"
	"errors"
	"regexp"
	"testing"
	"time"
)

var (
	// itemKey is a code or an ID, which may name its link first.
	itemKey = regexp.MustCompile(`^[A-Za-z0-9_-]{1,100}(\.[A-Za-z0-9_-]+)?$`)
	// safeKey cannot make a database refuse its query, as a NUL or broken UTF-8 would.
	safeKey = regexp.MustCompile(`^[!-~]+$`)
)

func FuzzACursorKeepsItsPlaceAndIsSafeToQuery(f *testing.F) {
	const noon = int64(1_773_230_400_000_000)
	keys := []string{"menu", "menu.1", "", ".", "a b", "menu.\x00", "menu.\xff", "menu.é", "menu.' OR 1=1"}
	for _, key := range keys {
		f.Add(cursorAt(time.UnixMicro(noon), key), noon, key)
	}
	for _, text := range []string{"", "!", "1 menu", "-1 menu", "+01 menu", "9223372036854775808 menu", "1"} {
		f.Add(text, int64(0), "menu")
		f.Add(base64.RawURLEncoding.EncodeToString([]byte(text)), int64(-1), "menu")
	}
	f.Fuzz(func(t *testing.T, text string, micros int64, key string) {
		given := cursorAt(time.UnixMicro(micros), key)
		got, err := parseCursor(given)
		misread := err == nil && got != cursor{createdAt: micros, key: key}
		if misread || (err != nil && itemKey.MatchString(key)) {
			t.Errorf("the cursor of %d and %q gives %+v, %v", micros, key, got, err)
		}
		for _, text := range []string{text, given} {
			switch got, err := parseCursor(text); {
			case err != nil && !errors.Is(err, ErrBadCursor):
				t.Errorf("%q is refused with %v", text, err)
			case err == nil && text != "" && !safeKey.MatchString(got.key):
				t.Errorf("%q is accepted, as %+v", text, got)
			}
		}
	})
}
