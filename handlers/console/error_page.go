package console

import (
	"cmp"
	"net/http"
	"net/url"

	"linkledger/handlers/problem"
)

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

func errorPage(r *request, err error) page {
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
