package linkfile

import (
	"fmt"
	"strings"
	"time"
)

// A limit is what a start date or a visit limit, which do not exist here, means for a link.
type limit int

const (
	noLimit limit = iota
	notStarted
	spent
	// lifted means that the link redirects today, and will go on doing so.
	lifted
	limitCount
)

// readLimit disables a link that its limit keeps from redirecting. It needs the clicks and the state to have been read.
func (in *interpreter) readLimit(e *entry, r record) {
	start, most := in.time(e, r, fieldStartsAt), int64(0)
	if !oneOf(strings.ToLower(r.text(fieldMaxClicks)), "unlimited -1") {
		most = in.count(e, r, fieldMaxClicks)
	}
	switch {
	case start.After(time.Now()):
		e.limit, e.Disabled = notStarted, true
	case most > 0 && e.Clicks >= most:
		e.limit, e.Disabled = spent, true
	case (most > 0 || !start.IsZero()) && e.redirects():
		e.limit = lifted
	}
}

// limits count the links of each kind, and keep the line of the first.
type limits [limitCount]struct{ links, line int }

func (all *limits) add(e entry) {
	if e.Refusal != "" {
		return
	}
	if all[e.limit].links++; all[e.limit].links == 1 {
		all[e.limit].line = e.Line
	}
}

func (all *limits) notes() []string {
	var notes []string
	for kind, text := range [limitCount]string{
		notStarted: "Links whose start date is yet to come arrive disabled, and stay so until they are enabled",
		spent:      "Links whose visit limit is reached arrive disabled",
		lifted:     "Visit limits and start dates do not exist here, so links that the file does not show to be past theirs arrive open",
	} {
		if text != "" && all[kind].links > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d, the first on line %d.", text, all[kind].links, all[kind].line))
		}
	}
	return notes
}
