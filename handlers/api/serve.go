package api

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/handlers/admission"
	"linkledger/handlers/problem"
)

const (
	requestTimeout = 10 * time.Second
	largeTimeout   = 45 * time.Second
)

var errKeyMissing = problem.New(http.StatusUnauthorized, "key-missing", "Authorization",
	"send an API key as Authorization: Bearer KEY")

// serve answers the requests of a route within its time limit, and records how each ended.
func (s *server) serve(route route) http.HandlerFunc {
	name := route.name()
	return func(w http.ResponseWriter, httpRequest *http.Request) {
		began := time.Now()
		r := request{Request: httpRequest, route: &route, writer: w}
		timeout := requestTimeout
		if r.lane() == admission.Large {
			timeout = largeTimeout
		}
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		defer cancel()
		status := s.admitAndAnswer(ctx, &r)
		took := time.Since(began)
		s.Observer.Request(name, status, took)
		// Log the route and not the URL, whose query may hold a destination.
		s.Logger.DebugContext(ctx, "request",
			"route", name, "status", status, "account", r.caller.Account, "took", took)
	}
}

func (s *server) admitAndAnswer(ctx context.Context, r *request) (status int) {
	leave, err := s.admit(ctx, r)
	if err != nil {
		admission.CloseIfUnread(r.writer, r.Request)
		return s.refuse(ctx, *r, err)
	}
	defer leave()
	answer, err := s.handleOnce(ctx, *r)
	if err != nil {
		return s.refuse(ctx, *r, err)
	}
	answer.write(r.writer)
	return answer.status
}

// admit finds the caller, checks the query and waits for a turn. It reads none of the body.
func (s *server) admit(ctx context.Context, r *request) (leave func(), err error) {
	if s.needsKey(*r) {
		if err := s.authenticate(ctx, r); err != nil {
			return nil, err
		}
	}
	if err := r.checkQuery(); err != nil {
		return nil, err
	}
	return s.Gate.Enter(ctx, r.Request, r.caller, r.lane())
}

// needsKey reports whether the request's key must be checked. Where a key is optional, one that is sent must be good:
// with a revoked key, an auditor must not be shown less, nor an owner make an anonymous link, without knowing it.
func (s *server) needsKey(r request) bool {
	isPublicAudit := r.route.lane == admission.PublicAudit && s.Queries.AuditIsPublic()
	if isPublicAudit || (r.route.anonymous && s.Commands.AllowsAnonymous()) {
		return r.Header.Get("Authorization") != ""
	}
	return !r.route.public
}

// lane says where the request waits for its turn. A page that is longer than usual can take megabytes.
func (r request) lane() admission.Lane {
	if r.route.bulk {
		return admission.Large
	}
	if !slices.Contains(r.route.parameters, "limit") {
		return r.route.lane
	}
	if paging, err := r.paging(); err == nil && paging.Limit > defaultLimit {
		return admission.Large
	}
	return admission.Lists
}

func (s *server) refuse(ctx context.Context, r request, err error) (status int) {
	failure := s.problemOf(ctx, r, err)
	failure.Write(r.writer)
	return failure.Status
}

// authenticate fills in the request's key and caller.
func (s *server) authenticate(ctx context.Context, r *request) (err error) {
	scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	r.key = domain.APIKey(strings.TrimSpace(key))
	if r.key == "" || !strings.EqualFold(scheme, "Bearer") {
		return errKeyMissing
	}
	r.caller, err = s.Gate.CheckKey(ctx, r.Request, r.key)
	return err
}

// problemOf maps an error, and logs it if it is ours rather than the client's, who may also have left.
func (s *server) problemOf(ctx context.Context, r request, err error) *problem.Problem {
	failure := problem.From(err)
	if failure.IsFault() && r.Context().Err() == nil {
		s.Logger.ErrorContext(ctx, "request failed", "route", r.route.name(), "status", failure.Status, "error", err)
	}
	return failure
}
