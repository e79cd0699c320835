package console

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/handlers/problem"
)

// A trial is what one visitor gets from a link at a time. Working it out takes no visit, and counts no click.
type trial struct {
	domain.Visit
	// Who describes the visitor, in words that follow "a visitor". It is empty if nothing is known of them.
	Who string
	// Answer is the HTTP status, with its name.
	Answer string
}

// tryVisit tries the visitor whom the page's address describes. If that is refused, it says why on the form and gives
// nil.
func (r *request) tryVisit(link domain.Link, at time.Time) *trial {
	visitor, _, err := params.Visitor(r.parameter)
	if err != nil {
		if r.form.name == "" {
			r.form.fail(err)
		}
		return nil
	}
	route := link.Route()
	visit := route.Visit(at, visitor)
	status := problem.VisitStatus(visit, link.Permanent)
	return &trial{
		Visit:  visit,
		Who:    domain.Condition(visitor.Traits).String(),
		Answer: strconv.Itoa(status) + " " + http.StatusText(status),
	}
}

// otherLeads gives a link's destinations besides its main one.
// An erasure can take the main one and leave the rest, so it need not be among them.
func otherLeads(leads []domain.Lead) []domain.Lead {
	return slices.DeleteFunc(slices.Clone(leads), func(lead domain.Lead) bool { return lead.Field == "url" })
}

// hostsOf gives the hosts of some destinations, each once. One such as tel: has none.
func hostsOf(leads []domain.Lead) []string {
	var hosts []string
	for _, lead := range leads {
		if host := lead.URL.Host(); host != "" && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}
