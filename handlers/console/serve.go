package console

import (
	"context"
	"errors"
	"net/http"
	"time"

	"linkledger/domain"
	"linkledger/handlers/admission"
	"linkledger/handlers/problem"
)

// handle answers the requests of a route within its time limit, and records how each ended.
func (s *server) handle(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		ctx, cancel := context.WithTimeout(r.Context(), max(route.timeout, requestTimeout))
		defer cancel()
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "same-origin")
		req := &request{Request: r, writer: w, zone: time.UTC, form: newForm("", r.URL.Query())}
		status := s.admitAndAnswer(ctx, route, req)
		s.Observer.Request(route.name(), status, time.Since(began))
	}
}

// admitAndAnswer reads none of the body until the request has its turn.
func (s *server) admitAndAnswer(ctx context.Context, route route, r *request) (status int) {
	if s.origins.Check(r.Request) != nil {
		admission.CloseIfUnread(r.writer, r.Request)
		return errorPage(r, errCrossOrigin).send(s, r)
	}
	sender, senderErr := s.identify(ctx, r)
	leave, err := s.Gate.Enter(ctx, r.Request, sender.caller, route.admissionLane())
	if err == nil && senderErr == nil {
		senderErr = s.resume(ctx, r, sender.session)
		if senderErr != nil {
			// A cookie that was signed out must not hold the account's turn while its body stalls.
			leave()
			leave, err = s.Gate.Enter(ctx, r.Request, domain.Caller{}, route.admissionLane())
		}
	}
	if err != nil {
		admission.CloseIfUnread(r.writer, r.Request)
		return errorPage(r, err).send(s, r)
	}
	defer leave()
	answer, err := s.call(ctx, route, r, senderErr)
	if err != nil {
		answer = s.failurePage(ctx, r, err)
	}
	for _, failure := range []error{err, r.form.failure} {
		if failure != nil && problem.From(failure).IsFault() && !r.hasLeft() {
			s.Logger.ErrorContext(ctx, "request failed", "route", route.name(), "error", failure)
		}
	}
	return answer.send(s, r)
}

// call reads the form even if its sender is signed out or could not be checked, so that what was typed is kept.
func (s *server) call(ctx context.Context, route route, r *request, senderErr error) (reply, error) {
	if r.Method == http.MethodPost && route.lane != admission.Uploads {
		if err := r.readForm(); err != nil {
			admission.CloseIfUnread(r.writer, r.Request)
			return nil, err
		}
	}
	// A public page shows who is signed in, but does not depend on it.
	switch {
	case errors.Is(senderErr, errSignedOut) && !route.public:
		return s.signInFirst(r), nil
	case senderErr != nil && !route.public:
		return nil, senderErr
	}
	return s.serveForm(ctx, route, r)
}
