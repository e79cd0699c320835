package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

const (
	requestTimeout = 10 * time.Second
	bulkTimeout    = 45 * time.Second
)

var errKeyMissing = problem.New(http.StatusUnauthorized, "key-missing", "Authorization",
	"send an API key as Authorization: Bearer KEY")

// serve answers the requests of a route within its time limit, and records how each ended.
func (s *server) serve(route route) http.HandlerFunc {
	name := route.name()
	timeout := requestTimeout
	if route.bulk {
		timeout = bulkTimeout
	}
	return func(w http.ResponseWriter, httpRequest *http.Request) {
		began := time.Now()
		ctx, cancel := context.WithTimeout(httpRequest.Context(), timeout)
		defer cancel()
		r := request{Request: httpRequest, route: &route, writer: w}
		answer, err := s.admitAndHandle(ctx, &r)
		if err != nil {
			failure := s.problemOf(ctx, r, err)
			answer.status = failure.Status
			failure.Write(w)
		} else {
			answer.write(w)
		}
		took := time.Since(began)
		s.Observer.Request(name, answer.status, took)
		// Log the route and not the URL, whose query may hold a destination.
		s.Logger.DebugContext(ctx, "request",
			"route", name, "status", answer.status, "account", r.caller.Account, "took", took)
	}
}

// admitAndHandle waits for a turn, finds the caller and checks the query. Only then does it call the handler.
func (s *server) admitAndHandle(ctx context.Context, r *request) (response, error) {
	release, err := s.lanes.takeTurn(ctx, *r.route, r.Request)
	if err != nil {
		return response{}, err
	}
	defer release()
	if !r.route.public {
		if err := s.authenticate(ctx, r); err != nil {
			return response{}, err
		}
	}
	if err := r.checkQuery(); err != nil {
		return response{}, err
	}
	return s.handleOnce(ctx, *r)
}

// authenticate fills in the request's key and caller.
func (s *server) authenticate(ctx context.Context, r *request) (err error) {
	scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	r.key = domain.APIKey(strings.TrimSpace(key))
	if r.key == "" || !strings.EqualFold(scheme, "Bearer") {
		return errKeyMissing
	}
	r.caller, err = s.Gate.Admit(ctx, r.Request, r.key)
	return err
}

// problemOf maps an error, and logs it if it is ours rather than the client's.
// It does not log an overload, since a flood of requests would then flood the log too.
func (s *server) problemOf(ctx context.Context, r request, err error) *problem.Problem {
	failure := problem.From(err)
	if failure.Status >= http.StatusInternalServerError && failure != errOverloaded {
		s.Logger.ErrorContext(ctx, "request failed", "route", r.route.name(), "status", failure.Status, "error", err)
	}
	return failure
}
