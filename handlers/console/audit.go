package console

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/queries"
)

type logData struct {
	Types  []option
	Events []event
	Next   string
	// Keys are oldest first, and PublicKey is the last of them.
	Keys      []queries.SigningKey
	PublicKey domain.PublicKey
}

func (s *server) logPage(ctx context.Context, r *request) (page, *logData, error) {
	keys, err := s.Queries.SigningKeys(ctx, r.caller, queries.Paging{})
	if err != nil {
		return page{}, nil, err
	}
	data := &logData{Keys: keys.Items}
	if len(data.Keys) > 0 {
		data.PublicKey = data.Keys[len(data.Keys)-1].PublicKey
	}
	for _, name := range queries.EventTypes() {
		data.Types = append(data.Types, option{string(name), string(name)})
	}
	return page{view: "audit", Title: "Audit log", Section: "/audit", Data: data}, data, nil
}

func (s *server) showLog(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.MayAudit(); err != nil {
		return nil, err
	}
	shown, data, err := s.logPage(ctx, r)
	if err != nil {
		return nil, err
	}
	from, fromErr := r.time("from")
	to, toErr := r.time("to")
	if err := errors.Join(fromErr, toErr); err != nil {
		r.form.fail(err)
		return shown, nil
	}
	filter := queries.LogFilter{
		Actor:       r.parameter("actor"),
		Type:        domain.EventType(r.parameter("type")),
		Link:        r.parameter("link"),
		RequestHost: r.Host,
		From:        from,
		To:          to,
	}
	found, err := s.Queries.SearchLog(ctx, r.caller, filter, r.paging(2*pageSize))
	for _, entry := range found.Items {
		data.Events = append(data.Events, describeEvent(entry, r.zone))
	}
	data.Next = found.Next
	return shown, r.form.failFilter(err)
}

// findPast serves the form that leads from the log to one link's past.
func (s *server) findPast(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.MayAudit(); err != nil {
		return nil, err
	}
	code, codeErr := s.Queries.ResolveShortURL(r.form.get("code"), r.Host)
	if codeErr == nil {
		if _, codeErr = s.Queries.Link(ctx, r.caller, code); errors.Is(codeErr, domain.ErrLinkNotFound) {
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
	if data.Link, err = s.Queries.LinkAt(ctx, r.caller, code, at); errors.Is(err, audit.ErrNotYetCreated) {
		return shown, nil
	} else if err != nil {
		return nil, err
	}
	status := problem.VisitStatus(data.Link.Status(at), data.Link.Permanent)
	data.Visit = strconv.Itoa(status) + " " + http.StatusText(status)
	entries, err := s.Queries.HistoryBefore(ctx, r.caller, code, data.Link.Revision+1, historyLength)
	data.Timeline = timeline(entries, r.zone)
	return shown, err
}

func (s *server) downloadEvidence(ctx context.Context, r *request) (reply, error) {
	code, err := r.code()
	if err != nil {
		return nil, err
	}
	evidence, err := s.Queries.Evidence(ctx, r.caller, code)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(evidence)
	return file{name: string(code) + "-evidence.json", contentType: "application/json", body: append(body, '\n')}, err
}
