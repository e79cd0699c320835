package console

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

// A page is a view and what it shows.
type page struct {
	view  string
	Title string
	// Section is the path of the navigation entry that the page is under.
	Section string
	// Alone leaves the navigation out.
	Alone bool
	// Stale means that recent changes may be missing.
	Stale bool
	// Data is of the type that the view expects; html/template has no way to say which.
	Data  any
	forms formValues
	// subjects are the links or accounts that the page shows, and that its forms act on.
	subjects []subject
	problem  *problem.Problem
	// notice says what a form did, if this page is its answer.
	notice notice
}

// A screen is all that a template can reach.
type screen struct {
	page
	clock
	request    *request
	server     *server
	Caller     domain.Caller
	Sections   []section
	Notice     notice
	Contact    string
	SampleData bool
}

// OwnerName gives the name of an owner that the page is about.
func (s screen) OwnerName(id domain.OwnerID) string {
	ctx, cancel := context.WithTimeout(s.request.Context(), time.Second)
	defer cancel()
	return s.server.ownerName(ctx, id)
}

// Teams gives the choice among the teams in which the caller has at least a role.
func (s screen) Teams(least domain.TeamRole) []option {
	ctx, cancel := context.WithTimeout(s.request.Context(), time.Second)
	defer cancel()
	return s.server.teamChoices(ctx, s.request, least)
}

// Sent gives what was posted, or the query.
func (s screen) Sent() *form { return s.request.form }

// Form gives a form as it was sent, if it was, and otherwise as it starts.
func (s screen) Form(name formName) *form {
	shown := newForm(name, s.forms[name])
	switch {
	case s.request.form.name == name:
		shown = s.request.form
	case name == "":
		shown = newForm(name, s.request.URL.Query())
	}
	shown.digests = digestsFor(name, s.subjects)
	if sent := shown.values[shownField]; len(sent) > 0 && !shown.Failed() {
		shown.digests = sent // Its user has not been told of any change, and so still relies on what they first saw.
	}
	return shown
}

// Refused reports whether a form was sent, and is being shown again.
func (s screen) Refused(name formName) bool { return s.Sent().name == name && s.Sent().Failed() }

// HasFormErrors reports whether to list what is wrong with a refused form. An error page has its own words.
func (s screen) HasFormErrors() bool { return s.problem == nil && s.Sent().Failed() }

// With gives this page's query with one parameter changed. The list then starts again, unless that is the cursor.
func (s screen) With(name, value string) string {
	query := s.request.URL.Query()
	query.Del("cursor")
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	return "?" + query.Encode()
}

func (p page) send(s *server, r *request) int {
	failure := p.problem
	if failure == nil && r.form.Failed() {
		failure = problem.From(r.form.failure)
	}
	status := http.StatusOK
	if failure != nil {
		status = failure.Status
		failure.SetLimitHeaders(r.writer.Header())
	}
	shown := screen{
		page: p, clock: clock{Zone: r.zone, Now: time.Now()}, request: r, server: s, Caller: r.caller,
		Sections: sectionsOf(r.caller), Contact: s.Contact, SampleData: s.SampleData, Notice: p.notice,
	}
	shown.Alone = p.Alone || r.caller.Account == ""
	if pending, found := getCookie[notice](s.cookies, r, noticeCookie); found {
		shown.Notice = pending
		s.cookies.clear(r, noticeCookie)
	}
	// Rendered whole before any is sent, so that a fault cannot leave half a page that looks like all of it.
	var body bytes.Buffer
	if err := s.views[p.view].ExecuteTemplate(&body, "layout", shown); err != nil {
		s.Logger.ErrorContext(r.Context(), "a page cannot be rendered", "view", p.view, "error", err)
		problem.From(err).Write(r.writer)
		return http.StatusInternalServerError
	}
	return write(r.writer, status, "text/html; charset=utf-8", body.Bytes())
}
