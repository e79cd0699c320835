package console

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/handlers/problem"
)

type pastData struct {
	Code domain.Code
	At   time.Time
	// Link does not exist if At is before its first event.
	Link  domain.Link
	Visit string
	// Timeline is the events up to then.
	Timeline []event
}

func (s *server) showPast(ctx context.Context, r *request, code domain.Code) (reply, error) {
	at, err := r.time("at")
	r.form.fail(err)
	if at.IsZero() {
		at = time.Now()
	} else if !strings.Contains(r.form.get("at"), ".") {
		// Times are shown to the second. Read to the end of that second, so that an event's time includes the event.
		at = at.Add(time.Second - time.Microsecond)
	}
	data := pastData{Code: code, At: at}
	shown := page{view: "past", Title: string(code) + " in the past", Section: "/links", Data: &data}
	if !r.form.Failed() {
		r.form.values.Set("at", inputTime(at, r.zone))
	}
	data.Link, err = s.Queries.LinkAt(ctx, r.caller, code, at)
	if errors.Is(err, audit.ErrNotYetCreated) {
		return shown, nil
	}
	if err != nil {
		return nil, err
	}
	status := problem.VisitStatus(data.Link.Status(at), data.Link.Permanent)
	data.Visit = strconv.Itoa(status) + " " + http.StatusText(status)
	entries, err := s.Queries.HistoryBefore(ctx, r.caller, code, data.Link.Revision+1, historyLength)
	data.Timeline = timeline(entries, r.zone)
	return shown, err
}

func (s *server) downloadEvidence(ctx context.Context, r *request, code domain.Code) (reply, error) {
	evidence, err := s.Queries.Evidence(ctx, r.caller, code)
	if err != nil {
		return nil, err
	}
	write := func(w io.Writer) error { return evidence.Write(ctx, w, true) }
	return file{name: string(code) + "-evidence.json", contentType: "application/json", stream: write}, nil
}
