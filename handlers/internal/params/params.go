// Package params reads the parts of an address that the API and the console share.
package params

import (
	"net/http"

	"github.com/gorilla/mux"

	"linkledger/domain"
	"linkledger/queries"
)

// Code gives the link named in the path. What cannot be a code was never issued.
func Code(r *http.Request) (domain.Code, error) {
	if code, ok := domain.ParseCode(mux.Vars(r)["code"]); ok {
		return code, nil
	}
	return "", domain.ErrLinkNotFound
}

// Account gives the account named in the path.
func Account(r *http.Request) (domain.AccountID, error) {
	if id, ok := domain.ParseAccountID(mux.Vars(r)["id"]); ok {
		return id, nil
	}
	return "", domain.ErrAccountNotFound
}

// Report gives the report named in the path.
func Report(r *http.Request) (domain.ReportID, error) {
	if id, ok := domain.ParseReportID(mux.Vars(r)["id"]); ok {
		return id, nil
	}
	return "", domain.ErrReportNotFound
}

// Team gives the team named in the path.
func Team(r *http.Request) (domain.TeamID, error) {
	if id, ok := domain.ParseTeamID(mux.Vars(r)["id"]); ok {
		return id, nil
	}
	return "", domain.ErrTeamNotFound
}

// Sweep gives the sweep named in the path.
func Sweep(r *http.Request) (domain.SweepID, error) {
	if id, ok := domain.ParseSweepID(mux.Vars(r)["id"]); ok {
		return id, nil
	}
	return "", domain.ErrSweepNotFound
}

// Appeal gives the appeal named in the path. The command or query that is given it checks it.
func Appeal(r *http.Request) domain.AppealID { return domain.AppealID(mux.Vars(r)["id"]) }

// ShortDomain gives the short domain named in the path. The command or query that is given it checks it.
func ShortDomain(r *http.Request) domain.ShortDomainName {
	return domain.ShortDomainName(mux.Vars(r)["name"])
}

// LinkFilter gives the filters of a list of links, but for its time, which the API and the console read differently.
func LinkFilter(parameter func(name string) string) queries.LinkFilter {
	return queries.LinkFilter{
		Owner:       parameter("owner"),
		Status:      parameter("status"),
		Tag:         parameter("tag"),
		Domain:      parameter("domain"),
		ShortDomain: parameter("shortDomain"),
		Search:      parameter("q"),
		EverLedTo:   parameter("everLedTo"),
		EverOwnedBy: parameter("everOwnedBy"),
		ExternalID:  parameter("externalId"),
		Sort:        parameter("sort"),
	}
}

// Visitor gives the visitor whom a question about a link describes, and reports whether it describes one.
func Visitor(parameter func(name string) string) (visitor domain.Visitor, isAsked bool, err error) {
	text := domain.TraitsText{
		OS:       parameter("os"),
		Device:   parameter("device"),
		Country:  parameter("country"),
		Language: parameter("language"),
	}
	visitor.Traits, err = text.Parse("")
	return visitor, text != domain.TraitsText{}, err
}
