package console

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/handlers/problem"
	"linkledger/readmodels/dashboard"
)

type logData struct {
	Types  []option
	Events []event
	Next   string
	// Keys are oldest first, and PublicKey is the last of them.
	Keys      []domain.SigningKey
	PublicKey domain.PublicKey
}

func (s *server) logPage(ctx context.Context, r *request) (page, *logData, error) {
	keys, err := s.Prover.Keys(ctx, r.caller)
	if err != nil {
		return page{}, nil, err
	}
	data := &logData{Keys: keys}
	if len(keys) > 0 {
		data.PublicKey = keys[len(keys)-1].PublicKey
	}
	for _, name := range eventstore.EventTypes() {
		data.Types = append(data.Types, option{string(name), string(name)})
	}
	return page{view: "audit", Title: "Audit log", Section: "/audit", Data: data}, data, nil
}

func (s *server) showLog(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.Require(domain.RoleAuditor); err != nil {
		return nil, err
	}
	shown, data, err := s.logPage(ctx, r)
	if err != nil {
		return nil, err
	}
	filter, err := s.logFilter(r)
	if err != nil {
		r.form.fail(err)
		return shown, nil
	}
	after, valid := eventstore.ParseCursor(r.parameter("cursor"))
	if !valid {
		return nil, dashboard.ErrBadCursor
	}
	entries, next, err := s.Audit.Search(ctx, r.caller, filter, after, 2*pageSize)
	for _, entry := range entries {
		data.Events = append(data.Events, describeEvent(entry, r.zone))
	}
	data.Next = next.Cursor()
	return shown, err
}

func (s *server) logFilter(r *request) (audit.Filter, error) {
	from, fromErr := r.time("from")
	to, toErr := r.time("to")
	filter := audit.Filter{Actor: r.parameter("actor"), Type: domain.EventType(r.parameter("type")), From: from, To: to}
	var linkErr, typeErr error
	if text := r.parameter("link"); text != "" {
		filter.Link, linkErr = s.ShortURLs.Read(text, r.Host)
	}
	if filter.Type != "" && !slices.Contains(eventstore.EventTypes(), filter.Type) {
		typeErr = domain.InvalidValue("type", "must be the name of an event, such as LinkBlocked")
	}
	if !to.IsZero() && !from.Before(to) {
		toErr = domain.InvalidValue("to", "must be after the start")
	}
	return filter, errors.Join(fromErr, toErr, linkErr, typeErr)
}

// findPast serves the form that leads from the log to one link's past.
func (s *server) findPast(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.Require(domain.RoleAuditor); err != nil {
		return nil, err
	}
	code, codeErr := s.ShortURLs.Read(r.form.get("code"), r.Host)
	if codeErr == nil {
		if _, codeErr = s.Audit.Link(ctx, r.caller, code); errors.Is(codeErr, domain.ErrLinkNotFound) {
			codeErr = domain.InvalidValue("link", "was never issued; capital and small letters differ")
		}
	}
	_, timeErr := r.time("at")
	if err := errors.Join(renamed(codeErr, "code", "link"), timeErr); err != nil {
		r.form.fail(err)
		shown, _, err := s.logPage(ctx, r)
		return shown, err
	}
	return redirect{
		path: linkPath(code) + "/past?" + url.Values{"at": {r.form.get("at")}, "zone": {r.form.get("zone")}}.Encode(),
	}, nil
}

type pastData struct {
	Code domain.Code
	At   time.Time
	// Link does not exist if At is before its first event.
	Link  domain.Link
	Visit string
	// Timeline is the events up to then.
	Timeline []event
}

func (s *server) showPast(ctx context.Context, r *request) (reply, error) {
	code, err := r.code()
	if err != nil {
		return nil, err
	}
	at, err := r.time("at")
	if r.form.fail(err); at.IsZero() {
		at = time.Now()
	} else if !strings.Contains(r.form.get("at"), ".") {
		at = at.Add(
			time.Second - time.Microsecond,
		) // Times are shown to the second, and one that is typed in must include its event.
	}
	data := pastData{Code: code, At: at}
	shown := page{view: "past", Title: string(code) + " in the past", Section: "/links", Data: &data}
	if !r.form.Failed() {
		r.form.values.Set("at", inputTime(at, r.zone))
	}
	if data.Link, err = s.Audit.LinkAt(ctx, r.caller, code, at); errors.Is(err, audit.ErrNotYetCreated) {
		return shown, nil
	} else if err != nil {
		return nil, err
	}
	status := problem.VisitStatus(data.Link.Status(at), data.Link.Permanent)
	data.Visit = strconv.Itoa(status) + " " + http.StatusText(status)
	from := max(0, data.Link.Revision+1-historyLength)
	entries, _, err := s.Audit.History(ctx, r.caller, code, from, int(data.Link.Revision+1-from))
	data.Timeline = timeline(entries, r.zone)
	return shown, err
}

func (s *server) downloadEvidence(ctx context.Context, r *request) (reply, error) {
	code, err := r.code()
	if err != nil {
		return nil, err
	}
	evidence, err := s.Prover.Evidence(ctx, r.caller, code)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(evidence)
	return file{name: string(code) + "-evidence.json", contentType: "application/json", body: append(body, '\n')}, err
}
