package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"

	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/wire"
)

// visitorFlags describe a visitor, for asking what they get from a link.
type visitorFlags struct {
	OS       string `name:"os" placeholder:"OS" notempty:"" group:"Visitor" help:"ios, android, windows, macos or linux."`
	Device   string `placeholder:"DEVICE" notempty:"" group:"Visitor" help:"mobile, tablet, desktop or tv."`
	Country  string `placeholder:"CODE" notempty:"" group:"Visitor" help:"A country, such as DE."`
	Language string `placeholder:"TAG" notempty:"" group:"Visitor" help:"Their first choice of language, such as de-AT."`
}

func (f visitorFlags) isGiven() bool { return f != visitorFlags{} }

func (f visitorFlags) query() url.Values {
	query := url.Values{}
	for name, value := range map[string]string{
		"os": f.OS, "device": f.Device, "country": f.Country, "language": f.Language,
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return query
}

func (f visitorFlags) parse() (domain.Visitor, error) {
	traits, err := domain.TraitsText{OS: f.OS, Device: f.Device, Country: f.Country, Language: f.Language}.Parse("--")
	return domain.Visitor{Traits: traits}, err
}

// withheld stands for a destination that the reader may not see.
const withheld = "a destination that is withheld"

func printPastLink(term terminal, link wire.Link) {
	printTable(term.out, append(linkDetails(link), visitRows(link, "A visitor got")...))
}

// visitRows say what the visitor who was asked about gets from a link. There are none if nobody was.
func visitRows(link wire.Link, label string) [][]string {
	visit := link.Visit
	if visit == nil {
		return nil
	}
	var rows [][]string
	if visit.Visitor != (domain.Traits{}) {
		rows = append(rows, []string{"Visitor", domain.Condition(visit.Visitor).String()})
	}
	answer := domain.Visit{Status: link.Status, IsFallback: visit.Fallback, NeedsPassword: visit.NeedsPassword}
	status := problem.VisitStatus(answer, link.Permanent)
	text := fmt.Sprintf("%d %s", status, http.StatusText(status))
	destination := cmp.Or(string(wire.OrZero(visit.URL)), missingDestination(link))
	switch {
	case visit.Fallback:
		text += ", to " + destination + " (the fallback)"
	case link.Status != domain.StatusActive:
	case visit.NeedsPassword:
		text += ", with a form; the right password leads to " + destination
	default:
		text += ", to " + destination
	}
	if visit.Target != nil {
		text += fmt.Sprintf(" (target %d)", *visit.Target)
	}
	if visit.TakesVisit {
		text += ", using one of its visits"
	}
	return append(rows, []string{label, text})
}
