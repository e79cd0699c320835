package api

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/gorilla/mux"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/handlers/problem"
	"linkledger/wire"
)

// A request is a call of a route. Its key and caller are empty if the route is public.
type request struct {
	*http.Request
	route  *route
	writer http.ResponseWriter
	key    domain.APIKey
	caller domain.Caller
	// body is set if it has been read already.
	body []byte
}

// id gives the {id} in the path.
func (r request) id() string { return mux.Vars(r.Request)["id"] }

// code gives the link named in the path.
func (r request) code() (domain.Code, error) { return params.Code(r.Request) }

// account gives the account named in the path, where "me" is the caller's.
func (r request) account() (domain.AccountID, error) {
	if r.id() == "me" {
		return r.caller.Account, nil
	}
	return params.Account(r.Request)
}

// report gives the report named in the path.
func (r request) report() (domain.ReportID, error) { return params.Report(r.Request) }

// malformed refuses a request that cannot be read.
func malformed(field, detail string) error {
	return problem.New(http.StatusBadRequest, "malformed", field, detail)
}

// unknown refuses a name that the route does not take. The kind is "field" or "parameter".
func unknown(kind, name string, known []string) error {
	name = strings.ToValidUTF8(name[:min(len(name), 64)], "")
	hint := "this route takes none"
	if len(known) > 0 {
		hint = "the known ones are " + strings.Join(known, ", ")
	}
	detail := fmt.Sprintf("unknown %s %q; %s", kind, name, hint)
	if kind == "parameter" {
		return problem.New(http.StatusBadRequest, "parameter-unknown", name, detail)
	}
	return problem.New(http.StatusBadRequest, "field-unknown", name, detail)
}

// notEmpty is wire.OrZero for a field that narrows what a request does. An empty one is more likely a script's unset
// variable than a wish to do more, so it is refused.
func notEmpty[T ~string](field string, pointer *T) (T, error) {
	if pointer != nil && *pointer == "" {
		return "", domain.InvalidValue(field, "must not be empty; give one, or leave it out")
	}
	return wire.OrZero(pointer), nil
}
