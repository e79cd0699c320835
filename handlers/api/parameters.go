package api

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/queries"
)

const (
	defaultLimit = 100
	maxLimit     = 1000
)

// checkQuery refuses what would otherwise be ignored: a misspelt filter must not look like an answer.
func (r request) checkQuery() error {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return malformed("", "the query string is not valid: "+err.Error())
	}
	for name, given := range values {
		if !slices.Contains(r.route.parameters, name) {
			return unknown("parameter", name, r.route.parameters)
		}
		if len(given) > 1 {
			return malformed(name, "the parameter "+name+" is given twice")
		}
	}
	return nil
}

func (r request) parameter(name string) string { return r.URL.Query().Get(name) }

// boolParameter gives false if there is none.
func (r request) boolParameter(name string) (bool, error) {
	text := r.parameter(name)
	if r.URL.Query().Has(name) && text != "true" && text != "false" {
		return false, domain.InvalidValue(name, "must be true or false")
	}
	return text == "true", nil
}

// timeParameter gives the zero time if there is none. The + of an offset arrives as a space unless it was escaped.
func (r request) timeParameter(name string) (time.Time, error) {
	if text := r.parameter(name); text != "" {
		return domain.ParseTime(name, strings.ReplaceAll(text, " ", "+"))
	}
	return time.Time{}, nil
}

func (r request) paging() (queries.Paging, error) {
	limit, err := strconv.Atoi(cmp.Or(r.parameter("limit"), strconv.Itoa(defaultLimit)))
	if err != nil || limit < 1 || limit > maxLimit {
		err = domain.InvalidValue("limit", fmt.Sprintf("must be a whole number from 1 to %d", maxLimit))
	}
	return queries.Paging{Cursor: r.parameter("cursor"), Limit: limit}, err
}

// withPaging makes the handler of a list, which is given the limit and cursor.
func withPaging(handle func(context.Context, request, queries.Paging) (response, error)) handler {
	return func(ctx context.Context, r request) (response, error) {
		paging, err := r.paging()
		if err != nil {
			return response{}, err
		}
		return handle(ctx, r, paging)
	}
}
