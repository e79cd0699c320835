package console

import (
	"context"
	"errors"
	"net/url"

	"linkledger/domain"
	"linkledger/queries"
)

type logData struct {
	Types  []option
	Events []event
	Next   string
	// Keys are oldest first, and PublicKey is the last of them.
	Keys      []queries.SigningKey
	PublicKey domain.PublicKey
	// Server and AuditIsPublic are for the instructions on `audit watch`.
	Server        string
	AuditIsPublic bool
}

func (s *server) logPage(ctx context.Context, r *request) (page, *logData, error) {
	keys, err := s.Queries.SigningKeys(ctx, r.caller, queries.Paging{})
	if err != nil {
		return page{}, nil, err
	}
	data := &logData{Keys: keys.Items, Server: s.BaseURL, AuditIsPublic: s.Queries.AuditIsPublic()}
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
	from, fromErr := r.queryTime("from")
	to, toErr := r.queryTime("to")
	if err := errors.Join(fromErr, toErr); err != nil {
		r.form.fail(err)
		return shown, nil
	}
	filter := queries.LogFilter{
		Actor:       r.parameter("actor"),
		Account:     r.parameter("account"),
		Type:        domain.EventType(r.parameter("type")),
		Link:        r.parameter("link"),
		RequestHost: r.Host,
		From:        from,
		To:          to,
	}
	found, err := s.Queries.SearchLog(ctx, r.caller, filter, r.paging(2*pageSize))
	for _, entry := range found.Items {
		data.Events = append(data.Events, newEvent(entry, entry.Describe(clock{Zone: r.zone}.exactText)))
	}
	data.Next = found.Next
	return shown, r.form.failFilter(err)
}

// findPast serves the form that leads from the log to one link's past.
func (s *server) findPast(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.MayAudit(); err != nil {
		return nil, err
	}
	code, codeErr := s.issuedCode(ctx, r, r.form.get("code"))
	_, timeErr := r.time("at")
	if err := errors.Join(renamed(codeErr, "code", "link"), timeErr); err != nil {
		r.form.fail(err)
		shown, _, err := s.logPage(ctx, r)
		return shown, err
	}
	query := url.Values{"at": {r.form.get("at")}, "zone": {r.formZone().String()}}
	return redirect{path: linkPath(code) + "/past?" + query.Encode()}, nil
}

// issuedCode reads a code or a short URL that a person typed, and checks that there is such a link.
func (s *server) issuedCode(ctx context.Context, r *request, text string) (domain.Code, error) {
	code, err := s.Queries.ResolveShortURL(r.Context(), text, r.Host)
	if err == nil {
		_, err = s.Queries.Link(ctx, r.caller, code)
		if errors.Is(err, domain.ErrLinkNotFound) {
			err = queries.ErrNeverIssued
		}
	}
	return code, err
}
