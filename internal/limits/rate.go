package limits

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Rate allows Count in a Window, which opens with the first of them. The zero Rate is no limit.
type Rate struct {
	Count  int
	Window time.Duration
}

func units() map[string]time.Duration {
	return map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}
}

// UnmarshalText reads a rate such as "10/s", "60/m", "20/h" or "1000/d", or "off".
func (r *Rate) UnmarshalText(text []byte) error {
	if string(text) == "off" {
		*r = Rate{}
		return nil
	}
	number, unit, _ := strings.Cut(string(text), "/")
	window, known := units()[unit]
	count, err := strconv.Atoi(number)
	if !known || err != nil || count < 1 {
		return fmt.Errorf("the rate %q must be a count of 1 or more per s, m, h or d, such as 60/m, or off", text)
	}
	*r = Rate{Count: count, Window: window}
	return nil
}

func (r Rate) String() string {
	if r.off() {
		return "off"
	}
	for unit, window := range units() {
		if window == r.Window {
			return fmt.Sprintf("%d/%s", r.Count, unit)
		}
	}
	return fmt.Sprintf("%d/%s", r.Count, r.Window)
}

func (r Rate) off() bool { return r.Count <= 0 || r.Window <= 0 }
