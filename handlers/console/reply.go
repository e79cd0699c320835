package console

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"net/url"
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
}

// A screen is all that a template can reach.
type screen struct {
	page
	clock
	request    *request
	Caller     domain.Caller
	Name       domain.AccountName
	Sections   []section
	Notice     notice
	Contact    string
	SampleData bool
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
	return shown
}

// Refused reports whether a form was sent, and is being shown again.
func (s screen) Refused(name formName) bool { return s.Sent().name == name && s.Sent().Failed() }

// Complains reports whether there is a refused form to speak of. An error page has its own words.
func (s screen) Complains() bool { return s.problem == nil && s.Sent().Failed() }

// Reviews reports whether the caller may read the reviewers' queues.
func (s screen) Reviews() bool { return s.Caller.MayReview() == nil }

// Is reports whether the caller has a role.
func (s screen) Is(role domain.Role) bool { return s.Caller.Has(role) }

// With gives this page's query with one parameter changed. The list then starts again, unless that is the cursor.
func (s screen) With(name, value string) string {
	query := s.request.URL.Query()
	query.Del("cursor")
	if query.Del(name); value != "" {
		query.Set(name, value)
	}
	return "?" + query.Encode()
}

func (p page) send(s *server, r *request) int {
	failure, status := p.problem, http.StatusOK
	if failure == nil && r.form.Failed() {
		failure = problem.From(r.form.failure)
	}
	if failure != nil {
		status = failure.Status
		failure.SetLimitHeaders(r.writer.Header())
	}
	shown := screen{
		page: p, clock: clock{Zone: r.zone, Now: time.Now()}, request: r, Caller: r.caller, Name: r.Name,
		Sections: sectionsOf(r.caller), Contact: s.Contact, SampleData: s.SampleData,
	}
	shown.Alone = p.Alone || r.caller.Account == ""
	var found bool
	if shown.Notice, found = getCookie[notice](s.cookies, r, noticeCookie); found {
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

func write(w http.ResponseWriter, status int, contentType string, body []byte) int {
	problem.SetHeaders(w.Header(), status)
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // It fails only if the client has gone.
	return status
}

// A notice says, once, what a form did.
type notice struct {
	Text string
	// Key is a new one, which can never be shown again.
	Key domain.APIKey `json:",omitempty"`
}

// A redirect leads to a path under the console's root.
type redirect struct {
	path   string
	notice notice
	// onRepeat is what remains to be said if the form had been sent before.
	onRepeat string
}

func done(path, text string) redirect { return redirect{path: path, notice: notice{Text: text}} }

func (to redirect) send(s *server, r *request) int {
	if to.notice != (notice{}) {
		putCookie(s.cookies, r, noticeCookie, to.notice, time.Now().Add(time.Minute))
	}
	problem.SetHeaders(r.writer.Header(), http.StatusSeeOther)
	r.writer.Header().Set("Location", s.root+cmp.Or(to.path, "/"))
	r.writer.WriteHeader(http.StatusSeeOther)
	return http.StatusSeeOther
}

// A file is an image or a download.
type file struct {
	name, contentType string
	body              []byte
}

func (f file) send(_ *server, r *request) int {
	r.writer.Header().
		Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": f.name}))
	return write(r.writer, http.StatusOK, f.contentType, f.body)
}

type errorData struct {
	Detail string
	// Unsent is a form whose own page cannot be shown, kept so that it can be sent again.
	Unsent           url.Values
	Retry, SignedOut bool
}

var errorTitles = map[int]string{
	http.StatusForbidden:          "This is not allowed",
	http.StatusNotFound:           "There is nothing here",
	http.StatusTooManyRequests:    "Please wait a moment",
	http.StatusServiceUnavailable: "Please try again in a moment",
}

func (s *server) errorPage(r *request, err error) page {
	failure := problem.From(err)
	data := errorData{Detail: sentence(failure.Detail), Retry: failure.Status >= http.StatusTooManyRequests}
	if data.Retry && r.form.name != "" {
		data.Unsent = r.form.values
	}
	return page{
		view:    "error",
		Title:   cmp.Or(errorTitles[failure.Status], "That did not work"),
		Data:    data,
		problem: failure,
	}
}
