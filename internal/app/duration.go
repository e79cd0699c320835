package app

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Duration is a length of time that is not negative, written as Go does (90s, 12h) or in days (30d).
type Duration time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if count, inDays := strings.CutSuffix(string(text), "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		parsed = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a length of time such as 90s, 12h or 30d", text)
	}
	*d = Duration(parsed)
	return nil
}
