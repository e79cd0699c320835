package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/wire"
)

// destinationsOf gives everywhere that a link can lead.
func destinationsOf(link wire.Link) []domain.Destination {
	route := domain.Route{URL: wire.OrZero(link.URL)}
	route.Targets = link.Targets
	route.FallbackURL = wire.OrZero(link.FallbackURL)
	return domain.URLsOf(route.Leads())
}

// missingDestination says why a link is shown without one of its destinations.
func missingDestination(link wire.Link) string {
	switch {
	case link.Erased:
		return erased
	case link.Status == domain.StatusPurged:
		return "(purged)"
	}
	return withheld
}

// destinationsCell lists them all for a row of a table, each cut to a length. None is cut inside its host, since the
// end of a host is what says whose it is.
func destinationsCell(link wire.Link, length int) string {
	clipped := wire.Map(destinationsOf(link), func(url domain.Destination) string {
		return clip(url, max(length, len("https://"+url.Host()+"./.")))
	})
	if link.Erased && link.URL == nil {
		clipped = slices.Insert(clipped, 0, erased)
	}
	return strings.Join(clipped, " ")
}

// reportedDestinations gives everywhere that a link could lead when it was reported.
func reportedDestinations(report wire.Report) string {
	known := cmp.Or(join(report.Destinations, " "), string(report.URL))
	if report.DestinationsErased {
		return strings.TrimSpace(known + " " + erased)
	}
	return known
}

// behaviourRows say what a link does besides sending everyone to its URL. A row with nothing to say has no value.
func behaviourRows(link wire.Link) [][]string {
	var rows [][]string
	for i, target := range link.Targets {
		text := fmt.Sprintf("%s for visitors %s", cmp.Or(string(target.URL), missingDestination(link)), target.When)
		rows = append(rows, []string{fmt.Sprintf("Target %d", i+1), text})
	}
	rows = append(rows, []string{"Fallback", string(wire.OrZero(link.FallbackURL))})
	rows = append(rows, []string{"Starts", timeText(wire.OrZero(link.StartsAt))})
	if link.MaxVisits != nil {
		limit := fmt.Sprint(*link.MaxVisits)
		if link.VisitsTaken != nil {
			limit += fmt.Sprintf(" (%d taken)", *link.VisitsTaken)
		}
		rows = append(rows, []string{"Visit limit", limit})
	}
	if link.HasPassword {
		rows = append(rows, []string{"Password", "yes"})
	}
	if link.ForwardQuery {
		rows = append(rows, []string{"Forwards query", "yes"})
	}
	return rows
}
