package app

import (
	"fmt"
	"strings"
)

// Roles say what a process does.
type Roles struct {
	// Redirect answers visits. API serves /api. Worker fills the read models, and records expiries and purges.
	Redirect, API, Worker bool
}

// UnmarshalText reads names joined by commas.
func (r *Roles) UnmarshalText(text []byte) error {
	*r = Roles{}
	roles := map[string]*bool{"redirect": &r.Redirect, "api": &r.API, "worker": &r.Worker}
	for name := range strings.SplitSeq(string(text), ",") {
		role, known := roles[strings.TrimSpace(name)]
		if !known {
			return fmt.Errorf("%q is not a role; they are redirect, api and worker", name)
		}
		*role = true
	}
	return nil
}

// split reports whether other processes must take the other roles.
func (r Roles) split() bool { return !r.Redirect || !r.API || !r.Worker }

func (r Roles) needDashboard() bool { return r.API || r.Worker }

func (r Roles) takeRequests() bool { return r.Redirect || r.API }
