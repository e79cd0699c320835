package api

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gorilla/mux"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
)

const (
	defaultLimit = 100
	maxLimit     = 1000
)

// checkQuery refuses what would otherwise be ignored: a misspelt filter must not look like an answer.
func checkQuery(query string, known []string) error {
	values, err := url.ParseQuery(query)
	if err != nil {
		return malformed("", "the query string is not valid: "+err.Error())
	}
	for name, given := range values {
		if !slices.Contains(known, name) {
			return unknown("parameter", name, known)
		}
		if len(given) > 1 {
			return malformed(name, "the parameter "+name+" is given twice")
		}
	}
	return nil
}

func (r request) parameter(name string) string { return r.URL.Query().Get(name) }

func (r request) paging() (queries.Paging, error) {
	limit, err := strconv.Atoi(cmp.Or(r.parameter("limit"), strconv.Itoa(defaultLimit)))
	if err != nil || limit < 1 || limit > maxLimit {
		return queries.Paging{}, domain.InvalidValue("limit", fmt.Sprintf("must be a whole number from 1 to %d", maxLimit))
	}
	return queries.Paging{Cursor: r.parameter("cursor"), Limit: limit}, nil
}

func (r request) code() (domain.Code, error) { return params.Code(r.Request) }

// account gives the account named in the path, where "me" is the caller's.
func (r request) account() (domain.AccountID, error) {
	text := r.id()
	if text == "me" {
		return r.caller.Account, nil
	}
	if id, ok := domain.ParseAccountID(text); ok {
		return id, nil
	}
	return "", domain.ErrAccountNotFound
}

func (r request) id() string { return mux.Vars(r.Request)["id"] }

// onlyReason reads a body that may hold nothing else.
func (r request) onlyReason() (string, error) {
	body := r.body(maxBodyBytes)
	reason := r.reason(body)
	return reason, body.finish()
}

// reason is in the body, or for a DELETE, which some clients cannot give a body, in the query.
func (r request) reason(body *object) string {
	if reason := body.text("reason"); reason != nil {
		return *reason
	}
	return r.parameter("reason")
}

// idempotencyKey reads the header, with or without the quotes that its specification asks for.
func (r request) idempotencyKey() (string, error) {
	values := r.Header.Values("Idempotency-Key")
	if len(values) == 0 {
		return "", nil
	}
	key := values[0]
	if unquoted, err := strconv.Unquote(key); err == nil && strings.HasPrefix(key, `"`) {
		key = unquoted
	}
	if key == "" || len(values) > 1 {
		return "", malformed("Idempotency-Key", "Idempotency-Key must be given once, and not be empty")
	}
	return key, nil
}

func etagOf(revision domain.Revision) string {
	return `"` + strconv.FormatInt(int64(revision), 10) + `"`
}

// ifMatch gives the revisions that If-Match accepts, or nil for any. A tag that we never gave out matches none.
func (r request) ifMatch() []domain.Revision {
	header := strings.Join(r.Header.Values("If-Match"), ",")
	if header == "" || header == "*" {
		return nil
	}
	revisions := []domain.Revision{}
	for tag := range strings.SplitSeq(header, ",") {
		// A proxy that compresses marks tags as weak; they still name the revision.
		tag = strings.Trim(strings.TrimPrefix(strings.TrimSpace(tag), "W/"), `"`)
		if revision, err := strconv.ParseInt(tag, 10, 64); err == nil {
			revisions = append(revisions, domain.Revision(revision))
		}
	}
	return revisions
}
