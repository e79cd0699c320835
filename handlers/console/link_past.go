package console

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"linkledger/audit"
	"linkledger/domain"
)

type pastData struct {
	Code domain.Code
	At   time.Time
	// Link does not exist if At is before its first event.
	Link  domain.Link
	Trial *trial
	historyPart
}

func (s *server) showPast(ctx context.Context, r *request, code domain.Code) (reply, error) {
	at, err := r.pastTime()
	r.form.fail(err)
	if at.IsZero() {
		at = time.Now()
	}
	data := pastData{Code: code, At: at}
	shown := page{view: "past", Title: s.linkName(code) + " in the past", Section: "/links", Data: &data}
	if !r.form.Failed() {
		r.showTime("at", at)
	}
	data.Link, err = s.Queries.LinkAt(ctx, r.caller, code, at)
	if errors.Is(err, audit.ErrNotYetCreated) {
		return shown, nil
	}
	if err != nil {
		return nil, err
	}
	data.Trial = r.tryVisit(data.Link, at)
	data.historyPart, err = s.readHistory(ctx, r, data.Link)
	return shown, err
}

// pastTime reads the time at which to show links, which is zero if there is none. Times are shown to the second.
// So it reads to the end of that second, and the time shown for an event includes the event.
func (r *request) pastTime() (time.Time, error) {
	isExact := strings.Contains(r.form.get("at"), ".")
	at, err := r.queryTime("at")
	if at.IsZero() || isExact {
		return at, err
	}
	return at.Add(time.Second - time.Microsecond), err
}

func (s *server) downloadEvidence(ctx context.Context, r *request, code domain.Code) (reply, error) {
	evidence, err := s.Queries.Evidence(ctx, r.caller, code)
	if err != nil {
		return nil, err
	}
	write := func(w io.Writer) error { return evidence.Write(ctx, w, true) }
	return file{name: s.fileName(code) + "-evidence.json", contentType: "application/json", stream: write}, nil
}
