// Package params reads the parts of an address that the API and the console share.
package params

import (
	"errors"
	"net/http"

	"github.com/gorilla/mux"

	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

const maxFilterLength = 256

// Code gives the link named in the path. What cannot be a code was never issued.
func Code(r *http.Request) (domain.Code, error) {
	if code, ok := domain.ParseCode(mux.Vars(r)["code"]); ok {
		return code, nil
	}
	return "", domain.ErrLinkNotFound
}

// Owner reads ?owner=, which may be empty.
func Owner(text string, caller domain.Caller) (domain.AccountID, error) {
	if text == "me" {
		return caller.Account, nil
	}
	if id, ok := domain.ParseAccountID(text); ok || text == "" {
		return id, nil
	}
	return "", domain.InvalidValue("owner", "must be an account's ID, or me")
}

// Domain reads ?domain=, which may be empty.
func Domain(text string) (domain.Domain, error) {
	if text == "" {
		return "", nil
	}
	return domain.ParseDomain("domain", text)
}

// LinkFilter reads the filters of a list of links, and names every one that is wrong.
func LinkFilter(parameter func(name string) string, caller domain.Caller) (dashboard.Filter, error) {
	search, searchErr := domain.ParseLine("q", parameter("q"), maxFilterLength)
	tag, tagErr := domain.ParseLine("tag", parameter("tag"), maxFilterLength)
	owner, ownerErr := Owner(parameter("owner"), caller)
	name, domainErr := Domain(parameter("domain"))
	filter := dashboard.Filter{Search: search, Tag: domain.Tag(tag), Owner: owner, Domain: name}
	var statusErr error
	if status := parameter("status"); status != "" {
		filter.Status, statusErr = domain.ParseStatus(status)
	}
	return filter, errors.Join(searchErr, tagErr, ownerErr, statusErr, domainErr)
}
