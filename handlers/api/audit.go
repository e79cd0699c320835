package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
)

type logEntryJSON struct {
	entryJSON
	Stream    eventstore.Stream `json:"stream"`
	Operation uuid.UUID         `json:"operation"`
}

type checkpointJSON struct {
	// Checkpoint is a signed note.
	Checkpoint string `json:"checkpoint"`
}

type publicKeyJSON struct {
	PublicKey domain.PublicKey `json:"publicKey"`
}

type signingKeyJSON struct {
	PublicKey  domain.PublicKey `json:"publicKey"`
	RecordedAt time.Time        `json:"recordedAt"`
	Current    bool             `json:"current"`
	Reason     domain.Reason    `json:"reason,omitempty"`
}

func (r request) logPaging() (after eventstore.Position, limit int, err error) {
	after, valid := eventstore.ParseCursor(r.parameter("cursor"))
	if !valid {
		return after, 0, dashboard.ErrBadCursor
	}
	limit, err = r.limit()
	return after, limit, err
}

// timeParameter gives the zero time if there is none. The + of an offset arrives as a space unless it was escaped.
func (r request) timeParameter(name string) (time.Time, error) {
	if text := r.parameter(name); text != "" {
		return domain.ParseTime(name, strings.ReplaceAll(text, " ", "+"))
	}
	return time.Time{}, nil
}

func (s *server) searchLog(ctx context.Context, r request) (response, error) {
	after, limit, pagingErr := r.logPaging()
	from, fromErr := r.timeParameter("from")
	to, toErr := r.timeParameter("to")
	var code domain.Code
	var linkErr error
	if text := r.parameter("link"); text != "" {
		code, linkErr = s.ShortURLs.Read(text, r.Host)
	}
	filter := audit.Filter{
		Actor: r.parameter("actor"),
		Type:  domain.EventType(r.parameter("type")),
		Link:  code,
		From:  from,
		To:    to,
	}
	switch err := cmp.Or(pagingErr, fromErr, toErr, linkErr); {
	case err != nil:
		return response{}, err
	case filter.Type != "" && !slices.Contains(eventstore.EventTypes(), filter.Type):
		return response{}, domain.InvalidValue("type", "must be the name of an event, such as LinkBlocked")
	}
	entries, next, err := s.Audit.Search(ctx, r.caller, filter, after, limit)
	return listResponse(
		dashboard.Page[audit.Entry]{Items: entries, Next: next.Cursor()},
		func(e audit.Entry) logEntryJSON {
			return logEntryJSON{entryJSON: showEntry(e), Stream: e.Stream, Operation: e.Operation}
		},
	), err
}

func (s *server) exportLog(ctx context.Context, r request) (response, error) {
	after, limit, err := r.logPaging()
	if err != nil {
		return response{}, err
	}
	events, next, err := s.Audit.Export(ctx, r.caller, after, limit)
	return listResponse(
		dashboard.Page[audit.Disclosure]{Items: events, Next: next.Cursor()},
		func(d audit.Disclosure) audit.Disclosure { return d },
	), err
}

func (s *server) getCheckpoint(ctx context.Context, r request) (response, error) {
	if err := r.caller.Require(domain.RoleAuditor); err != nil {
		return response{}, err
	}
	signed, err := s.Prover.Checkpoint(ctx)
	return response{status: http.StatusOK, body: checkpointJSON{signed}}, err
}

func (s *server) getPublicKey(ctx context.Context, _ request) (response, error) {
	key, err := s.Prover.PublicKey(ctx)
	return response{status: http.StatusOK, body: publicKeyJSON{key}}, err
}

func (s *server) listSigningKeys(ctx context.Context, r request) (response, error) {
	keys, err := s.Prover.Keys(ctx, r.caller)
	if err != nil {
		return response{}, err
	}
	shown := make([]signingKeyJSON, len(keys))
	for i, key := range keys {
		shown[i] = signingKeyJSON{
			PublicKey: key.PublicKey, RecordedAt: key.RecordedAt, Current: i == len(keys)-1, Reason: key.Reason,
		}
	}
	page, err := pageOf(r, shown)
	return listResponse(page, func(key signingKeyJSON) signingKeyJSON { return key }), err
}

func (s *server) changeSigningKey(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	reason := r.reason(body)
	var use domain.PublicKey
	if text := body.text("publicKey"); text != nil {
		use = domain.PublicKey(strings.TrimSpace(*text))
	}
	if err := cmp.Or(r.caller.Require(domain.RoleAdmin), body.finish()); err != nil {
		return response{}, err
	}
	key, err := s.ChangeSigningKey(ctx, r.key, use, reason)
	return response{status: http.StatusOK, body: publicKeyJSON{key}}, err
}

func (s *server) acknowledgeBreak(ctx context.Context, r request) (response, error) {
	reason, err := r.onlyReason()
	if err = cmp.Or(r.caller.Require(domain.RoleAdmin), err); err == nil {
		err = s.AcknowledgeBreak(ctx, r.key, reason)
	}
	if err != nil {
		return response{}, err
	}
	return s.getCheckpoint(ctx, r)
}

func (s *server) getEvidence(ctx context.Context, r request) (response, error) {
	code, err := r.code()
	if err != nil {
		return response{}, err
	}
	evidence, err := s.Prover.Evidence(ctx, r.caller, code)
	return response{status: http.StatusOK, body: evidence}, err
}
