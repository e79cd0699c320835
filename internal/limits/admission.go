package limits

import "time"

// settleTime is how long a create is thought to take at most.
const settleTime = 2 * time.Second

// totals are how many links an account has, and how many of them are aliases.
type totals struct{ links, aliases int }

func (t totals) plus(other totals) totals {
	return totals{t.links + other.links, t.aliases + other.aliases}
}

func (t totals) minus(other totals) totals {
	return totals{t.links - other.links, t.aliases - other.aliases}
}

func (t totals) atLeast(other totals) totals {
	return totals{max(t.links, other.links), max(t.aliases, other.aliases)}
}

func (t totals) atMost(other totals) totals {
	return totals{min(t.links, other.links), min(t.aliases, other.aliases)}
}

// An admission is a create that was let through, and whose outcome is not reported back.
type admission struct {
	alias bool
	at    time.Time
	done  <-chan struct{}
}

func (a *admission) size() totals {
	if a.alias {
		return totals{links: 1, aliases: 1}
	}
	return totals{links: 1}
}

// settled reports whether the create is over, so that Usage holds it if it succeeded.
func (a *admission) settled() bool {
	select {
	case <-a.done:
		return true
	default:
		return time.Since(a.at) >= settleTime
	}
}
