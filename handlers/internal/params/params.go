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

// LinkFilter gives the filters of a list of links.
func LinkFilter(parameter func(name string) string) queries.LinkFilter {
	return queries.LinkFilter{
		Owner:  parameter("owner"),
		Status: parameter("status"),
		Tag:    parameter("tag"),
		Domain: parameter("domain"),
		Search: parameter("q"),
	}
}
